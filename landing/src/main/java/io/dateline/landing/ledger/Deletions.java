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
    if (events.get() > 0) {
      incidents.accept(
          new Incident(
              Incident.Kind.FILES_LOST,
              "Staged files of the ledger %s were deleted, with %d events. Their partitions are held unless those are read again."
                  .formatted(ledger.name(), events.get())));
    }
    return Optional.of(after);
  }

  /** The holds for closed files that were deleted while they could not be published. */
  List<PendingAction> holdsFor(List<StagedFile> heldUp, Set<String> missing) throws IOException {
    List<StagedFile> gone =
        heldUp.stream()
            .filter(file -> missing.contains(file.name()))
            .filter(file -> !file.target().partition().equals(Partition.NONE))
            .toList();
    // Another writer may have published it, or a publisher deleted it and then lost the answer.
    LedgerState state = gone.isEmpty() ? LedgerState.EMPTY : ledger.read();
    List<PendingAction> lost = new ArrayList<>();
    for (StagedFile file : gone) {
      if (state.files().anyMatch(listed -> listed.name().equals(file.name()))
          && !state.recordsPublished(file.name())
          && !ledgers.storage().exists(file.publishedPath())) {
        lost.add(LostFiles.holdFor(file));
      }
    }
    return lost;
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
