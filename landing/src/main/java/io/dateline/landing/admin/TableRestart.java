package io.dateline.landing.admin;

import static java.util.Objects.requireNonNull;

import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.TableState;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lets a table that has lost commits go on as it is. First it holds every period after the time up
 * to which that version is complete, in each ledger that has fed the table. So the table is never
 * running and unheld, and a repair from one source does not speak for another.
 */
record TableRestart(Destination destination, Ledgers ledgers, Tables tables, String name) {
  private static final int MAX_ATTEMPTS = 10;

  /** One that is missing is made again. Returns false if it has lost no commits. */
  boolean run() throws IOException {
    Overview all = ledgers.read();
    if (TableState.stopOf(name, tables.find(name), all.ledgers().values()).isEmpty()) {
      return false;
    }
    tables.create(name);
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      read().retractCompletion();
      Tables.Table table = read();
      holdAfter(table.completeMillis());
      Map<String, Long> batches = new HashMap<>();
      for (LedgerState state : all.knowing(name).values()) {
        batches.put(
            state.id(), Math.max(table.batchOf(state.id()), stateIn(state).committedBatch()));
      }
      if (table.commit(List.of(), batches, table.completeMillis())) {
        for (String ledger : all.knowing(name).keySet()) {
          ledgers
              .at(ledger)
              .update(
                  state ->
                      state.tables().containsKey(name)
                          ? state.withTable(name, stateIn(state).continuedBy(table.id()))
                          : state);
        }
        return true;
      }
    }
    throw TableState.contended(name);
  }

  /** A period without its marker gets a new one, and is announced again, once it is whole. */
  private void holdAfter(long completeMillis) throws IOException {
    if (!destination.completion().takesPart()) {
      return;
    }
    // The ledgers first: a period leaves them only once it has its marker.
    Overview all = ledgers.read();
    Map<String, Long> ends = new TreeMap<>(tables.periodsOf(name));
    Stream.concat(
            all.files().map(file -> file.target().partition()),
            all.actions().map(PendingAction::partition))
        .filter(partition -> partition.directory().startsWith("/" + name + "/"))
        .forEach(partition -> ends.put(partition.directory(), partition.endMillis()));
    ends.values().removeIf(endMillis -> endMillis <= completeMillis);
    List<PendingAction> holds =
        ends.entrySet().stream().map(end -> holdOn(end.getKey(), end.getValue())).toList();
    Predicate<PendingAction> isOutdated =
        action ->
            ends.containsKey(action.partition().directory())
                && (action.kind() == PendingAction.Kind.LOST_COMMITS
                    || action.kind() == PendingAction.Kind.ANNOUNCE_COMPLETE);
    for (String ledger : all.knowing(name).keySet()) {
      ledgers
          .at(ledger)
          .update(
              state ->
                  state.withCompletion(completion -> completion.without(isOutdated).with(holds)));
    }
    ledgers
        .environment()
        .forEach(
            ends.keySet(),
            directory -> ledgers.storage().delete(directory + "/" + Partition.MARKER));
  }

  private PendingAction holdOn(String directory, long endMillis) {
    OutputPath period = new OutputPath(directory + "/", directory, endMillis, Map.of());
    return PendingAction.of(
        PendingAction.Kind.LOST_COMMITS,
        destination.options().partitionAt(period, /* marks= */ true));
  }

  private Tables.Table read() throws IOException {
    return tables.find(name).orElseThrow(() -> TableState.contended(name));
  }

  private TableState stateIn(LedgerState state) {
    return requireNonNull(state.tables().get(name));
  }
}
