package io.dateline.landing.ledger;

import io.dateline.api.Replay;
import io.dateline.api.metrics.Incident;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Notices what somebody has deleted of a ledger or of its staged files, and reports it. */
record Deletions(Ledgers ledgers, Ledger ledger, Staging staging, Consumer<Incident> incidents) {
  /** The state must have been read first: a file that it lists as open was there by then. */
  Optional<LedgerState> writeOffLostFiles(LedgerState seen) throws IOException {
    Set<String> missing = staging.missing(seen.files().toList());
    if (seen.files().noneMatch(file -> !file.closed() && missing.contains(file.name()))) {
      return Optional.empty();
    }
    // No second reading brings back an earlier writer's events.
    List<PendingAction> lostOrphans =
        holdsFor(seen.orphans().stream().filter(StagedFile::closed).toList(), missing);
    AtomicLong events = new AtomicLong();
    LedgerState after =
        ledger.update(
            current -> {
              events.set(
                  current
                      .files()
                      .filter(file -> !file.closed() && missing.contains(file.name()))
                      .mapToLong(StagedFile::events)
                      .sum());
              return LostFiles.writeOff(current, missing)
                  .withCompletion(completion -> completion.with(lostOrphans));
            });
    report(events.get());
    return Optional.of(after);
  }

  /** Stops listing closed files that were deleted, and holds their partitions. */
  void writeOffVanished(Membership member, List<StagedFile> vanished) throws IOException {
    if (vanished.isEmpty()) {
      return;
    }
    AtomicLong events = new AtomicLong();
    member.update(
        current -> {
          // One that is not listed any more was another writer's to publish or to write off.
          List<StagedFile> lost = current.files().filter(StagedFile.among(vanished)).toList();
          events.set(lost.stream().mapToLong(StagedFile::events).sum());
          return current
              .withoutFiles(lost)
              .withCompletion(completion -> completion.with(LostFiles.holdsFor(lost)));
        });
    report(events.get());
  }

  private void report(long lostEvents) {
    if (lostEvents > 0) {
      incidents.accept(
          new Incident(
              Incident.Kind.FILES_LOST,
              "Staged files of the ledger %s were deleted, with %d events. Their partitions are held unless those are read again."
                  .formatted(ledger.name(), lostEvents)));
    }
  }

  /** The holds for those of the closed files that are missing, with no sign of being published. */
  private List<PendingAction> holdsFor(List<StagedFile> closed, Set<String> missing)
      throws IOException {
    List<StagedFile> gone = closed.stream().filter(file -> missing.contains(file.name())).toList();
    // Another writer may have published it, or a publisher deleted it and then lost the answer.
    LedgerState state = gone.isEmpty() ? LedgerState.EMPTY : ledger.read();
    List<StagedFile> lost = new ArrayList<>();
    for (StagedFile file : gone) {
      if (state.isOrphan(file.name())
          && !state.recordsPublished(file.name())
          && !ledgers.storage().exists(file.publishedPath())) {
        lost.add(file);
      }
    }
    return LostFiles.holdsFor(lost);
  }

  /**
   * If the ledger has been lost under a sink, puts back what its last writer saw there.
   *
   * @param published that writer's files that were published and still listed
   */
  LedgerState restoreIfLost(
      LedgerState current,
      String writer,
      LedgerState seen,
      Set<StagedFile> published,
      Replay replay,
      Consumer<Incident> found) {
    if (seen.id().equals(current.id())) {
      return current;
    }
    // Only Kafka keeps events that it has been told are stored. Its receipts cover the orphans.
    boolean isReread = replay == Replay.SHARED;
    List<StagedFile> staged =
        Stream.concat(
                seen.filesOf(writer).stream(), seen.orphans().stream().filter(unused -> !isReread))
            .filter(file -> !published.contains(file))
            .filter(file -> !file.target().partition().equals(Partition.NONE))
            .toList();
    found.accept(
        new Incident(
            Incident.Kind.LEDGER_LOST,
            "The ledger %s was deleted, with %d events staged."
                .formatted(ledger.name(), staged.stream().mapToLong(StagedFile::events).sum())));
    Completion remembered = seen.completion().afterPublishing(published);
    List<PendingAction> owed =
        staged.stream()
            .filter(file -> !isReread || file.target().partition().marks())
            .map(
                file ->
                    isReread
                        ? PendingAction.of(PendingAction.Kind.BACKFILL, file.target().partition())
                        : LostFiles.holdFor(file))
            .toList();
    return current.withCompletion(
        completion -> completion.restoring(remembered).with(owed).with(ledgers.rememberedHolds()));
  }
}
