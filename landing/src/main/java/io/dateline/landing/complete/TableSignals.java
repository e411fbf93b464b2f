package io.dateline.landing.complete;

import static java.util.Objects.requireNonNull;

import io.dateline.api.completion.Hold;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.TableState;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Tells tables' readers how far each is complete, by one reading of the ledgers. A table has one
 * time for that, so it stops before its earliest partition that is owed anything, and with the
 * slowest template that fills it.
 */
public final class TableSignals {
  private static final int MAX_ATTEMPTS = 10;

  private interface Move {
    long from(long millis) throws IOException;
  }

  private final Ledgers ledgers;
  private final Tables tables;
  private final Overview all;
  private final Map<String, Long> limits = new HashMap<>();

  public TableSignals(Ledgers ledgers, Tables tables, Overview all) {
    this(ledgers, tables, all, partition -> false);
  }

  /** {@code isWhole} tells partitions whose holds the caller is about to lift. */
  TableSignals(Ledgers ledgers, Tables tables, Overview all, Predicate<Partition> isWhole) {
    this.ledgers = ledgers;
    this.tables = tables;
    this.all = all;
    new CompletionRule(all, "", 0, 0)
        .earliestOwedEnds(isWhole)
        .forEach((name, endMillis) -> limits.put(name, endMillis - 1));
    for (String template : all.templatesOfTables()) {
      CompletionRule rule = new CompletionRule(all, template, 0, 0);
      if (!rule.participants().isEmpty()) {
        long answeredMillis = rule.answeredMillis();
        all.tablesUnder(template).forEach(name -> limits.merge(name, answeredMillis, Math::min));
      }
    }
  }

  /**
   * What keeps a table from showing its events before a time for which the inputs have answered.
   */
  public Optional<Hold> holdOn(String name, long answeredMillis) throws IOException {
    Optional<Tables.Table> table = tables.find(name);
    return TableState.stopOf(name, table, all.ledgers().values())
        .or(
            () ->
                table
                    .filter(each -> each.completeMillis() < dueMillis(name, answeredMillis))
                    .map(each -> Hold.of(Hold.Kind.UNSIGNALLED, name)));
  }

  /**
   * For a template that no agent is left to signal for. A table that has lost commits stays held.
   */
  public void raiseToSeal(String template) throws IOException {
    PostCommitTasks.tryAll(
        List.copyOf(all.tablesUnder(template)),
        name -> raise(name, all.sealedAnywhereMillis(template)));
  }

  long dueMillis(String name, long answeredMillis) {
    long millis = Math.min(answeredMillis, limits.getOrDefault(name, Long.MAX_VALUE));
    return millis <= 0 ? 0 : tables.periodStartAt(millis);
  }

  /** Returns why it cannot, if the table has lost commits. The ledgers then show that. */
  Optional<Hold> raise(String name, long answeredMillis) throws IOException {
    long dueMillis = dueMillis(name, answeredMillis);
    return signal(
        name,
        before ->
            dueMillis <= before
                ? before
                : Math.max(
                    before, dueMillis(name, Math.min(answeredMillis, firstLossMillis(name)))));
  }

  /**
   * Its periods that may lack lost commits, by the ledgers as they are now. They are held before
   * the table goes on, so this sees them if it comes after a reading of the table.
   */
  List<Partition> lossesOf(String name) throws IOException {
    List<Partition> losses = new ArrayList<>();
    for (String ledger : all.knowing(name).keySet()) {
      ledgers.at(ledger).read().completion().actions().stream()
          .filter(action -> action.kind() == PendingAction.Kind.LOST_COMMITS)
          .map(PendingAction::partition)
          .filter(partition -> Tables.nameOf(partition.directory()).equals(name))
          .forEach(losses::add);
    }
    return losses;
  }

  private long firstLossMillis(String name) throws IOException {
    return lossesOf(name).stream()
        .mapToLong(partition -> partition.endMillis() - 1)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Takes back what a wrong clock has made it say. */
  void lower(String name, long millis) throws IOException {
    signal(name, before -> Math.min(before, tables.periodStartAt(millis)));
  }

  private Optional<Hold> signal(String name, Move move) throws IOException {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Optional<Tables.Table> table = tables.find(name);
      Optional<Hold> stop = TableState.stopOf(name, table, all.ledgers().values());
      change(name, known -> known.withStop(stop));
      if (table.isEmpty()) {
        return stop;
      }
      if (stop.isPresent()) {
        table.get().retractCompletion();
        return stop;
      }
      long millis = move.from(table.get().completeMillis());
      if (millis == table.get().completeMillis()
          || table.get().commit(List.of(), Map.of(), millis)) {
        return stop;
      }
    }
    throw TableState.contended(name);
  }

  private void change(String name, UnaryOperator<TableState> change) throws IOException {
    for (Map.Entry<String, LedgerState> ledger : all.knowing(name).entrySet()) {
      TableState seen = stateOf(name, ledger.getValue());
      if (!change.apply(seen).equals(seen)) {
        ledgers
            .at(ledger.getKey())
            .update(
                state ->
                    state.tables().containsKey(name)
                        ? state.withTable(name, change.apply(stateOf(name, state)))
                        : state);
      }
    }
  }

  private static TableState stateOf(String name, LedgerState state) {
    return requireNonNull(state.tables().get(name));
  }
}
