package io.dateline.landing.ledger;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Publishes the files of fenced writers. Of an open one it copies the committed length, and the
 * copy counts only if an update swaps it in while the orphan is still listed.
 */
record OrphanRecovery(
    Membership member, Staging staging, Publishing publishing, Environment environment) {
  /** Orphans are recovered a few at a time, so that the heartbeat keeps up. */
  private static final int ORPHANS_PER_UPDATE = 32;

  /** Publishes every orphan that can be, and sweeps. */
  void run() throws IOException {
    List<StagedFile> orphans = member.lastSeen().orphans();
    Set<String> spare = new HashSet<>();
    for (int from = 0; from < orphans.size(); from += ORPHANS_PER_UPDATE) {
      int to = Math.min(orphans.size(), from + ORPHANS_PER_UPDATE);
      publish(close(orphans.subList(from, to), spare));
    }
    staging.sweep(spare);
  }

  /** Adds to {@code spare} its copies that failed, or that another writer's came before. */
  private List<StagedFile> close(List<StagedFile> orphans, Set<String> spare) throws IOException {
    Map<StagedFile, StagedFile> copies = new LinkedHashMap<>();
    List<StagedFile> closed = new ArrayList<>();
    for (StagedFile orphan : orphans) {
      if (orphan.closed()) {
        closed.add(orphan);
      } else if (member.lastSeen().isOrphan(orphan.name())) {
        copies.put(orphan, orphan.asFinishedCopy(member.freshStagedName()));
      }
    }
    copies.values().forEach(copy -> spare.add(copy.name()));
    Map<StagedFile, IOException> failures =
        environment.tryEach(
            copies.keySet(),
            orphan -> staging.copyCommitted(orphan, requireNonNull(copies.get(orphan)).name()));
    copies.keySet().retainAll(publishing.succeeding(copies.keySet(), failures));
    if (!copies.isEmpty()) {
      LedgerState state = member.update(current -> current.swapOrphans(copies));
      // Another writer may have swapped in its own copy first.
      copies.values().stream().filter(copy -> state.isOrphan(copy.name())).forEach(closed::add);
    }
    closed.forEach(file -> spare.remove(file.name()));
    return closed;
  }

  private void publish(List<StagedFile> closed) throws IOException {
    Set<StagedFile> recovered = publishing.publish(closed);
    List<StagedFile> newlyHeldUp =
        closed.stream().filter(file -> !recovered.contains(file) && !file.heldUp()).toList();
    if (!recovered.isEmpty() || !newlyHeldUp.isEmpty()) {
      member.update(current -> current.withoutFiles(recovered).holdingUp(newlyHeldUp));
    }
  }
}
