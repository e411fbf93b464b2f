package io.dateline.landing.complete;

import static java.util.Objects.requireNonNull;

import io.dateline.api.completion.Hold;
import io.dateline.landing.ledger.Completion;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Merges;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.ReadingPace;
import io.dateline.landing.ledger.TableState;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.Tables;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes {@code _SUCCESS} into the partitions that the {@link CompletionRule} finds complete. */
public record Marker(Ledgers ledgers) {
  private static final Logger LOG = LoggerFactory.getLogger(Marker.class);

  /**
   * Marks complete partitions, side by side. Returns those that it could not, each with its reason.
   */
  public Map<Partition, IOException> mark(List<Partition> partitions) throws IOException {
    Map<String, IOException> unsignalled = signal(partitions);
    return ledgers
        .environment()
        .tryEach(
            partitions,
            partition -> {
              IOException failure =
                  unsignalled.isEmpty()
                      ? null
                      : unsignalled.get(Tables.nameOf(partition.directory()));
              if (failure != null) {
                throw failure;
              }
              mark(partition.directory());
            });
  }

  /** Whoever is told of a marker finds its table saying the same. Returns the failures by table. */
  private Map<String, IOException> signal(List<Partition> partitions) throws IOException {
    Tables tables = ledgers.storage().tables().orElse(null);
    if (tables == null) {
      return Map.of();
    }
    Set<String> directories =
        partitions.stream().map(Partition::directory).collect(Collectors.toSet());
    TableSignals signals =
        new TableSignals(
            ledgers, tables, ledgers.read(), each -> directories.contains(each.directory()));
    Map<String, Long> ends =
        partitions.stream()
            .collect(
                Collectors.toMap(
                    each -> Tables.nameOf(each.directory()), Partition::endMillis, Math::max));
    return ledgers
        .environment()
        .tryEach(
            ends.keySet(),
            name -> {
              Optional<Hold> stop = signals.raise(name, requireNonNull(ends.get(name)));
              if (stop.isPresent()) {
                throw TableState.failureOf(stop.get(), tables);
              }
              for (Partition lossy : signals.lossesOf(name)) {
                if (directories.contains(lossy.directory())) {
                  throw new IOException(
                      "Cannot mark " + lossy.directory() + ": its table has lost commits.");
                }
              }
            });
  }

  /** Writes the marker into a directory, unless it is there. Fails while it is being merged. */
  public void mark(String directory) throws IOException {
    Storage storage = ledgers.storage();
    String marker = directory + "/" + Partition.MARKER;
    // Another agent, or another action of this one, may be marking the same directory.
    if (!storage.exists(marker) && !tryMarking(directory) && !storage.exists(marker)) {
      throw new IOException("Cannot mark " + directory + " yet: its files are being merged.");
    }
    if (storage.objectStore().isEmpty()) {
      deleteDrafts(storage, directory);
    }
  }

  /** Whoever wrote one of them can no longer make it the marker. */
  public static void deleteDrafts(Storage storage, String directory) throws IOException {
    for (String name : storage.list(directory)) {
      if (name.startsWith(Partition.MARKER_DRAFT)) {
        storage.delete(directory + "/" + name);
      }
    }
  }

  /**
   * It writes a draft and then looks for a merge; a merge is listed and then deletes the drafts. So
   * one sees the other, however long either freezes. An object store cannot rename a draft.
   */
  private boolean tryMarking(String directory) throws IOException {
    Storage storage = ledgers.storage();
    String marker = directory + "/" + Partition.MARKER;
    if (storage.objectStore().isPresent()) {
      boolean isFree = !Merges.isMerging(ledgers, directory);
      if (isFree) {
        storage.write(marker, new byte[0]);
      }
      return isFree;
    }
    String draft = directory + "/" + Partition.MARKER_DRAFT + ledgers.environment().freshId();
    try (Closeable unlessRenamed = () -> storage.delete(draft)) {
      storage.write(draft, new byte[0]);
      return !Merges.isMerging(ledgers, directory) && storage.nameExclusively(draft, marker);
    }
  }

  public void markComplete(CompletionContext context, ReadingPace pace) throws IOException {
    // Read before the others: a ledger that they do not show yet will inherit this one's seal.
    LedgerState own = pace.isDue() ? context.readIfLeading().orElse(null) : null;
    if (own == null) {
      return;
    }
    long ownSealedMillis = own.completion().sealedMillis(context.enrolment().template());
    Map<String, List<PendingAction>> byTemplate =
        context.actionsIn(own, PendingAction.Kind.MARK).stream()
            .filter(action -> action.partition().endMillis() <= ownSealedMillis)
            .collect(Collectors.groupingBy(action -> action.partition().template()));
    if (byTemplate.isEmpty()) {
      return;
    }
    Overview all = pace.read();
    for (Map.Entry<String, List<PendingAction>> sealed : byTemplate.entrySet()) {
      String template = sealed.getKey();
      boolean isFormer = !template.equals(context.enrolment().template());
      // Whoever still lands under a former path takes its actions over.
      if (!isFormer || all.participants(template).findAny().isEmpty()) {
        Predicate<Partition> isComplete = new CompletionRule(all, template, 0, 0).completeness();
        List<PendingAction> complete =
            sealed.getValue().stream()
                .filter(action -> isComplete.test(action.partition()))
                .toList();
        if (isFormer && !complete.isEmpty()) {
          context.change(completion -> completion.sealingRetired(template, ownSealedMillis));
        }
        mark(context.ledger(), complete);
      }
    }
  }

  /** Side by side, as files are written, or a replay would pile up actions faster than they go. */
  public void mark(Ledger ledger, List<PendingAction> actions) throws IOException {
    PostCommitTasks.inChunks(
        actions,
        chunk -> {
          Map<Partition, IOException> failures =
              mark(chunk.stream().map(PendingAction::partition).toList());
          List<PendingAction> done =
              chunk.stream().filter(action -> !failures.containsKey(action.partition())).toList();
          if (!done.isEmpty()) {
            ledgers.marked().add(done.stream().map(PendingAction::partition).toList());
            ledger.update(
                state -> state.withCompletion(completion -> afterMarking(completion, done)));
            done.forEach(action -> LOG.info("Complete: {}", action.partition().directory()));
          }
          if (!failures.isEmpty()) {
            throw failures.values().iterator().next();
          }
        });
  }

  /** Whoever is told that a partition is complete finds its late files so far among the others. */
  private static Completion afterMarking(Completion completion, List<PendingAction> done) {
    Set<PendingAction> listed = new HashSet<>(completion.actions());
    List<Partition> announced =
        done.stream()
            .filter(listed::contains)
            .map(PendingAction::partition)
            .filter(Partition::announces)
            .toList();
    Set<String> directories =
        announced.stream().map(Partition::directory).collect(Collectors.toSet());
    return completion
        .without(done)
        .without(
            action ->
                action.kind() == PendingAction.Kind.ANNOUNCE_LATE
                    && directories.contains(action.partition().directory()))
        .with(
            announced.stream()
                .map(partition -> PendingAction.of(PendingAction.Kind.ANNOUNCE_COMPLETE, partition))
                .toList());
  }
}
