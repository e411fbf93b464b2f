package io.dateline.landing.ledger;

import static java.util.Objects.requireNonNull;

import io.dateline.api.completion.Hold;
import io.dateline.api.config.Secrets;
import io.dateline.api.metrics.Fault;
import io.dateline.api.metrics.FaultException;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes some files of one table through the steps of {@link TablePublisher}, in order. */
final class TableCommit {
  private static final Logger LOG = LoggerFactory.getLogger(TableCommit.class);
  private static final int MAX_ATTEMPTS = 30;

  /** An earlier batch is left to its own writer for so long, since helping copies it again. */
  private static final int PATIENT_ATTEMPTS = 5;

  private static final int MAX_PAUSE_MILLIS = 500;

  private final Tables tables;
  private final Ledgers ledgers;
  private final Ledger ledger;
  private final String name;
  private final List<StagedFile> files;
  private final Set<Tables.File> prepared = new HashSet<>();
  private Tables.@Nullable Table table;
  private String ledgerId = "";
  private long committedBatch;

  TableCommit(Tables tables, Ledgers ledgers, Ledger ledger, String name, List<StagedFile> files) {
    this.tables = tables;
    this.ledgers = ledgers;
    this.ledger = ledger;
    this.name = name;
    this.files = files;
  }

  List<StagedFile> files() {
    return files;
  }

  void prepare(LedgerState state) throws IOException {
    ledgerId = state.id();
    long marker = read(state).batchOf(ledgerId);
    Map<String, Long> batches = batchesIn(state);
    copy(
        ownIn(state)
            .filter(file -> batches.getOrDefault(file.name(), Long.MAX_VALUE) > marker)
            .toList());
  }

  LedgerState number(LedgerState state) {
    Tables.Table seen = requireNonNull(table);
    TableState known =
        state
            .tables()
            .getOrDefault(name, new TableState(seen.id(), "", 0, 0, Map.of(), Optional.empty()));
    Set<String> listed = state.files().map(StagedFile::name).collect(Collectors.toSet());
    return isAsRead(state, known)
        ? state.withTable(
            name, known.committedUpTo(seen.batchOf(ledgerId)).numbering(files, listed))
        : state;
  }

  /** {@code numbered} lists all files of each batch after the one that it knows to be committed. */
  void commit(LedgerState numbered) throws IOException {
    TableState known = requireAsRead(numbered);
    Map<String, Long> batches = known.batches();
    LongSummaryStatistics own =
        ownIn(numbered)
            .mapToLong(file -> requireNonNull(batches.get(file.name())))
            .summaryStatistics();
    for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      Tables.Table current = attempt == 1 ? requireNonNull(table) : readAfterPause(numbered);
      long marker = current.batchOf(ledgerId);
      if (marker >= own.getMax()) {
        committedBatch = marker;
        return;
      }
      boolean isTurn = marker + 1 >= own.getMin() || attempt > PATIENT_ATTEMPTS;
      if (isTurn && marker >= known.committedBatch()) {
        List<StagedFile> due =
            numbered
                .files()
                .filter(file -> batches.getOrDefault(file.name(), 0L) > marker)
                .filter(file -> batches.getOrDefault(file.name(), 0L) <= own.getMax())
                .toList();
        if (current.commit(
            copyOrWriteOff(due), Map.of(ledgerId, own.getMax()), current.completeMillis())) {
          committedBatch = own.getMax();
          return;
        }
      }
    }
    throw failure(
        "Cannot commit to %s: other writers came first %d times.".formatted(name, MAX_ATTEMPTS));
  }

  LedgerState record(LedgerState state) {
    TableState known = state.tables().get(name);
    return known != null && isAsRead(state, known)
        ? state.withTable(name, known.committedUpTo(committedBatch))
        : state;
  }

  void cleanUp(LedgerState recorded) throws IOException {
    requireAsRead(recorded);
    prepared.forEach(tables::forget);
    for (StagedFile file : files) {
      ledgers.storage().delete(file.stagedPath(ledger.directory()));
    }
  }

  /** Returns those that could be copied. The others are gone from staging. */
  private List<StagedFile> copy(List<StagedFile> some) throws IOException {
    List<StagedFile> copied = new ArrayList<>();
    for (StagedFile file : some) {
      try {
        if (requireNonNull(table).prepare(describe(file))) {
          prepared.add(describe(file));
          copied.add(file);
        } else {
          LOG.error(
              "{} was dropped before it could take {} events. They are kept as Parquet in {}{}. From Kafka, `repair` lands them again once the table is retired. Otherwise have an engine insert that file.",
              name,
              file.events(),
              Secrets.redact(ledgers.storage().root().orElse("")),
              new Staging(ledgers.storage(), ledger).setAside(file.name()));
        }
      } catch (NoSuchFileException committedOrDeleted) {
        // The ledger tells which, when the file is due.
      }
    }
    return copied;
  }

  /** A file that is gone before its batch is committed holds its partition, and not the table. */
  private List<Tables.File> copyOrWriteOff(List<StagedFile> due) throws IOException {
    List<StagedFile> copied = copy(due);
    Set<StagedFile> gone = new HashSet<>(due);
    copied.forEach(gone::remove);
    if (!gone.isEmpty()) {
      ledger.update(
          state -> {
            TableState known = requireAsRead(state);
            List<PendingAction> holds =
                gone.stream()
                    .filter(
                        file ->
                            known.batches().getOrDefault(file.name(), 0L) > known.committedBatch())
                    .map(LostFiles::holdFor)
                    .toList();
            return state.withCompletion(completion -> completion.with(holds));
          });
    }
    return copied.stream().map(this::describe).toList();
  }

  private Tables.Table readAfterPause(LedgerState earlier) throws IOException {
    Environment environment = ledgers.environment();
    environment.pauseMillis().accept(environment.random().nextLong(MAX_PAUSE_MILLIS));
    return read(earlier);
  }

  private Tables.Table read(LedgerState earlier) throws IOException {
    Optional<Tables.Table> found = tables.find(name);
    Optional<Hold> stop = TableState.stopOf(name, found, List.of(earlier));
    if (stop.isPresent() || found.isEmpty()) {
      throw TableState.failureOf(stop.orElse(Hold.of(Hold.Kind.TABLE_DROPPED, name)), tables);
    }
    table = found.get();
    return found.get();
  }

  private boolean isAsRead(LedgerState state, TableState known) {
    return state.id().equals(ledgerId) && known.id().equals(requireNonNull(table).id());
  }

  private TableState requireAsRead(LedgerState state) throws IOException {
    TableState known = state.tables().get(name);
    if (known == null || !isAsRead(state, known)) {
      throw failure("Cannot commit to " + name + ": it, or the ledger, was made again meanwhile.");
    }
    return known;
  }

  private Stream<StagedFile> ownIn(LedgerState state) {
    return state.files().filter(StagedFile.among(files));
  }

  private Map<String, Long> batchesIn(LedgerState state) {
    return Optional.ofNullable(state.tables().get(name)).map(TableState::batches).orElse(Map.of());
  }

  private Tables.File describe(StagedFile file) {
    return new Tables.File(
        file.stagedPath(ledger.directory()), file.length(), file.publishedPath());
  }

  private static IOException failure(String detail) {
    return new FaultException(Fault.of(Fault.Code.CATALOG, detail));
  }
}
