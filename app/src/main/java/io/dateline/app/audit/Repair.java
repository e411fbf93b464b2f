package io.dateline.app.audit;

import static java.util.Objects.requireNonNull;

import io.dateline.api.FatalException;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import io.dateline.landing.compact.Compactor;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.StreamState;
import io.dateline.landing.mend.Mending;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.sink.CommandWriter;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lands what one tree lacks.
 *
 * <p>It claims the root before it audits. Whatever an earlier run has committed is then in the
 * files that it reads, and a run that is still going can commit nothing more. Agents never land the
 * same events, because only those before their stored positions count as missing.
 */
final class Repair {
  private static final String COMMAND = "repair";

  /**
   * @param missing counted as by an audit, and so is {@code landed}
   * @param looksMoved whether it has no files but late ones, as after a load
   * @param obstacle why some stay missing
   * @param doubt why it may lack more
   */
  record Row(
      String partition,
      long missing,
      long landed,
      boolean looksMoved,
      @Nullable String obstacle,
      @Nullable String doubt) {}

  /**
   * @param cleared the partitions whose hold after a loss is lifted
   * @param held those that this run leaves held
   */
  record Result(
      List<String> sinks,
      String path,
      long sent,
      List<Row> partitions,
      long quarantined,
      List<String> cleared,
      List<String> held,
      Mending.Outcome completion) {}

  private final Tree tree;
  private final Request request;
  private final boolean allowsForeign;
  private final Map<Tally, Long> landed = new HashMap<>();

  /** Refuses what cannot be repaired, and connects to nothing yet. */
  Repair(Tree tree, Request request, boolean allowsForeign) {
    tree.requireAuditable();
    if (tree.inputs().stream().anyMatch(input -> !input.origin().isDirect())) {
      throw new FatalException(
          "Cannot repair %s: with spool = always, an event that looks missing may be waiting in some agent's file channel."
              .formatted(String.join(" and ", tree.sinks())));
    }
    this.tree = tree;
    this.request = request;
    this.allowsForeign = allowsForeign;
  }

  /** Changes nothing. */
  Result list() throws IOException {
    Destination destination = tree.destination();
    try (Shortfall shortfall = new Shortfall(request.tempDirectory());
        Audit audit = new Audit(tree, request, Optional.of(shortfall));
        Storage storage = destination.connect()) {
      Ledgers ledgers = destination.ledgersOn(storage);
      RepairPlan plan = RepairPlan.of(audit.run(), shortfall, allowsForeign, ledgers.read());
      Mending.Outcome nothing = new Mending.Outcome(List.of(), List.of(), List.of());
      return result(
          plan, rows(plan, ledgers, /* hasLanded= */ false), 0, List.of(), List.of(), nothing);
    }
  }

  Result land() throws IOException {
    try (Shortfall shortfall = new Shortfall(request.tempDirectory());
        Audit audit = new Audit(tree, request, Optional.of(shortfall));
        Mending mending = new Mending(tree.destination(), Mending.ROOT_SCOPE, COMMAND)) {
      mending.writer().claim(stream -> false);
      // The audit says nothing of a loss that comes after its start.
      Set<PendingAction> losses =
          mending
              .ledgers()
              .read()
              .actions()
              .filter(action -> action.kind().isLoss())
              .collect(Collectors.toSet());
      RepairPlan plan =
          RepairPlan.of(audit.run(), shortfall, allowsForeign, mending.ledgers().read());
      Set<Tally> open =
          plan.findings().partitions().stream()
              .filter(partition -> plan.obstacleTo(partition).isEmpty())
              .collect(Collectors.toSet());
      audit.readMissing((stream, events) -> write(stream, events, open, mending));
      return finish(plan, losses, audit.streamNames(), mending);
    }
  }

  private void write(String stream, List<Picker.Picked> events, Set<Tally> open, Mending mending)
      throws IOException {
    List<Picker.Picked> allowed =
        events.stream().filter(each -> open.contains(each.partition())).toList();
    mending.enterToRestore(
        allowed.stream()
            .map(Picker.Picked::partition)
            .distinct()
            .flatMap(each -> each.place().stream())
            .toList());
    // It needs no position: the files themselves tell the next run what is left.
    Batch batch =
        Batch.of(stream, Position.FORGOTTEN, allowed.stream().map(Picker.Picked::event).toList());
    mending.writer().write(List.of(batch), List.of());
    allowed.forEach(each -> landed.merge(each.partition(), (long) each.records(), Long::sum));
  }

  private Result finish(
      RepairPlan plan, Set<PendingAction> losses, Set<String> streams, Mending mending)
      throws IOException {
    Map<Tally, Row> rows = rows(plan, mending.ledgers(), /* hasLanded= */ true);
    Set<String> filled = new HashSet<>();
    Map<String, OutputPath> whole = new HashMap<>();
    rows.forEach(
        (partition, row) -> {
          if (row.obstacle() == null) {
            filled.add(partition.directory());
            if (row.doubt() == null) {
              whole.put(partition.directory(), partition.place().orElseThrow());
            }
          }
        });
    Predicate<PendingAction> isMadeGood =
        action -> losses.contains(action) && whole.containsKey(action.partition().directory());
    Map<String, LedgerState> ledgers = ledgersOfOnly(streams, mending.ledgers().read(), plan);
    List<String> cleared =
        ledgers.values().stream()
            .flatMap(state -> state.completion().actions().stream())
            .filter(isMadeGood)
            .map(action -> action.partition().directory())
            .distinct()
            .sorted()
            .toList();
    // Its own hold takes the place of the agent's, so that a crash cannot lose the marker.
    mending.enterToRestore(cleared.stream().map(each -> requireNonNull(whole.get(each))).toList());
    mending.writer().release();
    for (String ledger : ledgers.keySet()) {
      Mending.drop(
          mending.ledgers().at(ledger),
          isMadeGood.and(action -> cleared.contains(action.partition().directory())));
    }
    // A doubt keeps a partition from a new marker, and takes none away.
    Mending.Outcome outcome =
        mending.finish(each -> (each.marks() ? whole.keySet() : filled).contains(each.directory()));
    List<String> held = mending.held().stream().map(Partition::directory).sorted().toList();
    return result(plan, rows, mending.writer().quarantined(), cleared, held, outcome);
  }

  /** Those whose losses here can only be of these streams. */
  private Map<String, LedgerState> ledgersOfOnly(
      Set<String> streams, Overview all, RepairPlan plan) {
    Map<String, LedgerState> ledgers = tree.ownLedgers(all);
    ledgers
        .values()
        .removeIf(
            state -> {
              Map<String, StreamState> own = new HashMap<>(state.streams());
              own.values().removeIf(stream -> !tree.lands(stream));
              return own.isEmpty() || !streams.containsAll(own.keySet());
            });
    // A merge or a repair loses what any input has landed.
    all.ledgers()
        .forEach(
            (directory, state) -> {
              boolean isCommands =
                  state.streams().isEmpty()
                      || Ledger.nameOf(directory)
                          .equals(CommandWriter.ledgerName(Mending.ROOT_SCOPE));
              if (isCommands && plan.otherInputs().isEmpty()) {
                ledgers.put(directory, state);
              }
            });
    return ledgers;
  }

  private Map<Tally, Row> rows(RepairPlan plan, Ledgers ledgers, boolean hasLanded)
      throws IOException {
    Map<Tally, Row> rows = new LinkedHashMap<>();
    for (Tally partition : plan.findings().partitions()) {
      Optional<OutputPath> place = partition.place();
      if (place.isPresent()) {
        long missing = RepairPlan.missingIn(partition);
        long restored = landed.getOrDefault(partition, 0L);
        Optional<String> obstacle = plan.obstacleTo(partition);
        if (obstacle.isEmpty() && hasLanded && restored < missing) {
          obstacle =
              Optional.of(
                  "Kafka has just deleted the rest, or they are lines of events that are partly there. Run this again.");
        }
        boolean hasMarker = Compactor.hasMarker(ledgers.storage(), partition.directory());
        boolean wasMarked =
            ledgers.marked().contains(tree.destination().options().partitionAt(place.get(), true));
        rows.put(
            partition,
            new Row(
                plan.findings().nameOf(partition),
                missing,
                restored,
                partition.count(Outcome.MOVED) > 0,
                obstacle.orElse(null),
                plan.doubtOn(partition, place.get(), hasMarker, wasMarked).orElse(null)));
      }
    }
    return rows;
  }

  private Result result(
      RepairPlan plan,
      Map<Tally, Row> rows,
      long quarantined,
      List<String> cleared,
      List<String> held,
      Mending.Outcome outcome) {
    return new Result(
        tree.sinks(),
        tree.destination().location().describe(),
        plan.findings().total(Outcome.SENT),
        List.copyOf(rows.values()),
        quarantined,
        cleared,
        held,
        outcome);
  }
}
