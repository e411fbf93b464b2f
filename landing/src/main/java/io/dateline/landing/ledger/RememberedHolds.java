package io.dateline.landing.ledger;

import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The holds that a process has seen in any ledger under its root. Nobody else would put back those
 * of a ledger that has no writer, once it is deleted. Thread-safe.
 */
final class RememberedHolds {
  private static final Set<PendingAction.Kind> LACKING_EVENTS =
      EnumSet.of(
          PendingAction.Kind.LOST, PendingAction.Kind.LOST_COMMITS, PendingAction.Kind.QUARANTINED);

  private final Map<String, List<PendingAction>> byLedgerId = new HashMap<>();

  /** Those of a deleted ledger are kept until another ledger has them. */
  synchronized void note(Collection<LedgerState> states) {
    Map<String, List<PendingAction>> standing = new HashMap<>();
    for (LedgerState state : states) {
      standing.put(
          state.id(),
          state.completion().actions().stream()
              .filter(action -> LACKING_EVENTS.contains(action.kind()))
              .toList());
    }
    byLedgerId.values().removeIf(Set.copyOf(allOf(standing))::containsAll);
    byLedgerId.putAll(standing);
  }

  synchronized List<PendingAction> all() {
    return allOf(byLedgerId);
  }

  private static List<PendingAction> allOf(Map<String, List<PendingAction>> holds) {
    return holds.values().stream().flatMap(List::stream).toList();
  }
}
