package io.dateline.landing.admin;

import io.dateline.api.admin.HoldRow;
import io.dateline.api.admin.Recovery;
import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.admin.SinkStatus;
import io.dateline.api.completion.Hold;
import io.dateline.api.metrics.Incident;
import io.dateline.api.support.Failures;
import io.dateline.landing.compact.Compactor;
import io.dateline.landing.complete.TableSignals;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Merge;
import io.dateline.landing.ledger.Newcomer;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.path.PartitionFinder;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.quarantine.QuarantineDirectory;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.TableRefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The operator's commands, on the ledgers under one root. */
record LandingConnection(Destination destination, Ledgers ledgers) implements SinkAdmin.Connection {
  @Override
  public SinkStatus status(int periods, OptionalLong untilMillis) throws IOException {
    CompletionView view = CompletionView.read(destination, ledgers);
    PartitionRows rows = new PartitionRows(view, ledgers.storage());
    return new StatusReader(view).read(rows.latest(periods, untilMillis), rows.refusals());
  }

  @Override
  public SinkAdmin.Completeness completeness(long untilMillis, boolean isOnlySink)
      throws IOException {
    CompletionView view = CompletionView.read(destination, ledgers);
    List<HoldRow> holds = view.holdsBefore(untilMillis);
    if (holds.isEmpty() && isOnlySink) {
      holds = view.unstarted().stream().toList();
    }
    if (holds.isEmpty()) {
      holds = holdsOnTables(view, untilMillis);
    }
    List<String> notes = new ArrayList<>(view.notesOnRetiredSenders());
    List<Hold> moved = holds.isEmpty() ? view.formerPaths(untilMillis) : List.of();
    PathTemplate template = destination.template();
    long lastEndMillis = template.endMillisAt(untilMillis - 1);
    if (moved.stream().anyMatch(path -> template.endMillisAt(path.millis()) >= lastEndMillis)
        && !new PartitionFinder(template, ledgers.storage())
            .latest(1, untilMillis - 1)
            .containsValue(lastEndMillis)) {
      holds = moved.stream().map(view::rowOf).toList();
    } else {
      moved.forEach(
          path -> notes.add("Note: " + destination.completion().text().causeOf(path) + "."));
    }
    return new SinkAdmin.Completeness(holds, notes);
  }

  @Override
  public SinkAdmin.Quarantined quarantined(long untilMillis, List<SinkAdmin> siblings)
      throws IOException {
    long sinceMillis = destination.template().startMillisAt(untilMillis - 1);
    long landedEvents =
        new PartitionRows(CompletionView.read(destination, ledgers), ledgers.storage())
            .eventsAt(untilMillis - 1);
    QuarantineDirectory.Count count =
        QuarantineDirectory.of(destination, ledgers)
            .count(
                sinceMillis,
                untilMillis,
                event -> event.isFrom(destination.options().pathOnAnyHost()));
    long events = count.within();
    long laterEvents = count.later();
    Set<String> counted = new HashSet<>(Set.of(destination.location().toString()));
    for (SinkAdmin sibling : siblings) {
      if (sibling instanceof LandingAdmin landing
          && counted.add(landing.destination().location().toString())) {
        QuarantineDirectory.Count rejected =
            rejectedIn(landing.destination(), sinceMillis, untilMillis);
        events += rejected.within();
        laterEvents += rejected.later();
      }
    }
    return new SinkAdmin.Quarantined(sinceMillis, events, laterEvents, landedEvents);
  }

  private static QuarantineDirectory.Count rejectedIn(
      Destination sibling, long sinceMillis, long untilMillis) throws IOException {
    String path = sibling.options().pathOnAnyHost();
    try (Storage storage = sibling.connect()) {
      return QuarantineDirectory.of(sibling, sibling.ledgersOn(storage))
          .count(
              sinceMillis,
              untilMillis,
              event -> event.isFrom(path) && Boolean.FALSE.equals(event.bySink()));
    }
  }

  @Override
  public SinkAdmin.Recovered recover() throws IOException {
    SinkAdmin.Recovered report = new SinkAdmin.Recovered(new ArrayList<>(), new ArrayList<>());
    for (Ledger ledger : ledgers.list()) {
      try {
        if (!Newcomer.keeps(ledger.directory())) {
          recover(ledger, report);
        }
      } catch (IOException e) {
        // One ledger's trouble must not hold up the others.
        report.errors().add(ledger.name() + " keeps files staged. " + Failures.describe(e));
      }
    }
    return report;
  }

  private void recover(Ledger ledger, SinkAdmin.Recovered report) throws IOException {
    LedgerState state = ledger.read();
    List<Merge> merges = state.completion().merges();
    if (!state.writers().isEmpty() || !state.orphans().isEmpty() || !merges.isEmpty()) {
      List<Incident> losses = new ArrayList<>();
      destination.recover(ledgers, ledger, state.writers().keySet(), losses::add);
      if (!merges.isEmpty()) {
        new Compactor(ledgers, destination.options().writerTimeout()).finishAbandoned();
      }
      losses.forEach(loss -> report.errors().add(loss.evidence()));
      if (losses.isEmpty()) {
        Stream<StagedFile> merged = merges.stream().flatMap(merge -> merge.output().stream());
        report
            .recovered()
            .add(
                recoveryOf(
                    ledger, state.writers().size(), Stream.concat(state.files(), merged).toList()));
      }
    }
  }

  @Override
  public List<String> changeZone() throws IOException {
    List<String> losses = new ArrayList<>();
    new ZoneChange(destination, ledgers).run(loss -> losses.add(loss.evidence()));
    return losses;
  }

  @Override
  public SinkAdmin.Retired retire(String name, boolean completes, Consumer<String> news)
      throws IOException, InterruptedException {
    List<String> candidates = new ArrayList<>(ledgers.list().stream().map(Ledger::name).toList());
    if (candidates.contains(Ledger.nameOf(name))) {
      Retirement retirement =
          new Retirement(destination, ledgers, ledgers.named(Ledger.nameOf(name)));
      return new SinkAdmin.Retired(
          Optional.of(retirement.run(news)),
          completes ? retirement.complete() : List.of(),
          candidates);
    }
    HoldRelease release = new HoldRelease(destination, ledgers);
    candidates.addAll(release.candidates());
    return new SinkAdmin.Retired(
        Optional.empty(),
        release.run(name, news).stream().map(line -> "Retired: " + line).toList(),
        candidates);
  }

  @Override
  public void close() throws IOException {
    ledgers.storage().close();
  }

  /** The ledgers learn that a table has lost commits only while an agent runs, so it asks each. */
  private List<HoldRow> holdsOnTables(CompletionView view, long untilMillis) throws IOException {
    List<HoldRow> holds = new ArrayList<>();
    Optional<TableSignals> signals =
        ledgers.storage().tables().map(each -> new TableSignals(ledgers, each, view.all()));
    for (String name : view.all().tablesUnder(view.template())) {
      try {
        signals.orElseThrow().holdOn(name, untilMillis).map(view::rowOf).ifPresent(holds::add);
      } catch (TableRefusedException e) {
        holds.add(view.rowOf(new Hold(Hold.Kind.UNREADABLE, name, e.fault().detail(), 0)));
      }
    }
    return holds;
  }

  static Recovery recoveryOf(Ledger ledger, int writers, List<StagedFile> files) {
    return new Recovery(
        ledger.name(), writers, files.size(), files.stream().mapToLong(StagedFile::events).sum());
  }
}
