package io.dateline.landing.ledger;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides, inside the update that first lists a file, what its partition's state means for it. */
record Lateness(LedgerState state, Enrolment enrolment, MarkedPartitions marked) {
  /** A seal from before the ledger's records may have been lost, so there a marker counts too. */
  boolean isLate(Partition partition) throws IOException {
    return partition.endMillis() <= state.completion().sealedMillis(enrolment.template())
        || (partition.marks()
            && partition.endMillis() <= state.completion().unrecordedUntilMillis()
            && marked.contains(partition));
  }

  /**
   * An action for each of these partitions of late files that has never been on its way to a
   * marker.
   */
  List<PendingAction> backfillsAmong(Collection<Partition> partitions) throws IOException {
    Participant participant = state.completion().participants().get(enrolment.participant());
    if (partitions.isEmpty() || participant == null) {
      return List.of();
    }
    Set<String> expected =
        Stream.concat(
                state.files().filter(file -> !file.late()).map(file -> file.target().partition()),
                state.completion().actions().stream()
                    .filter(
                        action ->
                            action.kind() == PendingAction.Kind.MARK
                                || action.kind() == PendingAction.Kind.BACKFILL)
                    .map(PendingAction::partition))
            .map(Partition::directory)
            .collect(Collectors.toSet());
    List<PendingAction> backfills = new ArrayList<>();
    for (Partition partition : partitions) {
      // A stray event must not complete a day that a job may have loaded before there were records.
      boolean isStray =
          partition.endMillis()
              <= Math.min(state.completion().unrecordedUntilMillis(), participant.readyMillis());
      if (partition.marks()
          && !isStray
          && !expected.contains(partition.directory())
          && !marked.contains(partition)) {
        backfills.add(PendingAction.of(PendingAction.Kind.BACKFILL, partition));
      }
    }
    return backfills;
  }
}
