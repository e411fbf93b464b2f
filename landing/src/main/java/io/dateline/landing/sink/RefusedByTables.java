package io.dateline.landing.sink;

import io.dateline.api.event.Rejected;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.storage.TableRefusedException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The events that a writer has quarantined through their tables' fault since its last commit. That
 * commit holds their partitions. For one thread.
 */
final class RefusedByTables {
  private final boolean hasOneTable;
  private final Map<Partition, Long> events = new LinkedHashMap<>();

  RefusedByTables(PathTemplate template) {
    this.hasOneTable = template.headerNames().isEmpty();
  }

  /** Throws if no other table would gain by it, so that the sink waits and nobody has to replay. */
  void add(Rejected rejected, Partition partition) throws TableRefusedException {
    if (hasOneTable && rejected.reason() == Rejected.Reason.TABLE_REFUSED) {
      throw new TableRefusedException(rejected.detail());
    }
    events.merge(partition, 1L, Long::sum);
  }

  List<PendingAction> takeHolds() {
    List<PendingAction> holds =
        events.entrySet().stream()
            .map(
                each ->
                    new PendingAction(
                        PendingAction.Kind.QUARANTINED, each.getKey(), "", each.getValue()))
            .toList();
    events.clear();
    return holds;
  }
}
