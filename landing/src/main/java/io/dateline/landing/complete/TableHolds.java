package io.dateline.landing.complete;

import io.dateline.api.completion.Hold;
import io.dateline.api.support.Text;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.storage.Tables;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** Makes one hold of the actions that have one cause in a table, however many periods they hold. */
final class TableHolds {
  private final List<PendingAction> actions;
  private final Map<List<Object>, Hold> holds = new HashMap<>();

  TableHolds(List<PendingAction> actions) {
    this.actions = actions;
  }

  Hold holdFor(PendingAction action) {
    String table = tableOf(action);
    return holds.computeIfAbsent(
        List.of(action.kind(), table), unused -> sumUp(action.kind(), table));
  }

  private Hold sumUp(PendingAction.Kind kind, String table) {
    List<PendingAction> alike =
        actions.stream()
            .filter(action -> action.kind() == kind && tableOf(action).equals(table))
            .toList();
    if (kind == PendingAction.Kind.QUARANTINED) {
      return new Hold(
          Hold.Kind.TABLE_REFUSED,
          table,
          Text.count(alike.stream().mapToLong(PendingAction::events).sum(), "event"),
          0);
    }
    LongSummaryStatistics ends =
        alike.stream().mapToLong(action -> action.partition().endMillis()).summaryStatistics();
    return new Hold(
        Hold.Kind.TABLE_INCOMPLETE,
        table,
        Instant.ofEpochMilli(ends.getMax()).toString(),
        ends.getMin());
  }

  private static String tableOf(PendingAction action) {
    return Tables.nameOf(action.partition().directory());
  }
}
