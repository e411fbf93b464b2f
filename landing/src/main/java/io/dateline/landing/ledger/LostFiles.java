package io.dateline.landing.ledger;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a ledger does about files that it lists and that somebody has deleted. Their partitions are
 * held at once. The hold is lifted only when every stream of their writer is being read again.
 */
final class LostFiles {
  private LostFiles() {}

  /** Fences the files' writers and stops listing the files, unless they have been closed since. */
  static LedgerState writeOff(LedgerState state, Set<String> missing) {
    List<StagedFile> lost =
        state.files().filter(file -> !file.closed() && missing.contains(file.name())).toList();
    Set<String> writers =
        lost.stream().map(file -> StagedFile.writerOf(file.name())).collect(Collectors.toSet());
    LedgerState fenced = state.fence(writers);
    List<StagedFile> kept = fenced.orphans().stream().filter(file -> !lost.contains(file)).toList();
    // Reading again would double the events of a file that is still there.
    Set<String> rereadable = new HashSet<>(writers);
    rereadable.retainAll(
        fenced.streams().values().stream().map(StreamState::writer).collect(Collectors.toSet()));
    kept.stream()
        .filter(file -> !missing.contains(file.name()))
        .forEach(file -> rereadable.remove(StagedFile.writerOf(file.name())));
    List<PendingAction> holds =
        lost.stream()
            .filter(file -> !file.target().partition().equals(Partition.NONE))
            .map(
                file -> {
                  String writer = StagedFile.writerOf(file.name());
                  return rereadable.contains(writer)
                      ? new PendingAction(
                          PendingAction.Kind.REREAD,
                          file.target().partition(),
                          writer,
                          file.events())
                      : holdFor(file);
                })
            .toList();
    return fenced
        .withOrphans(kept)
        .mapStreams(
            stream -> rereadable.contains(stream.writer()),
            stream -> stream.with(StreamState.Status.LOST, stream.writer()))
        .withCompletion(completion -> completion.with(holds));
  }

  static PendingAction holdFor(StagedFile lost) {
    return new PendingAction(PendingAction.Kind.LOST, lost.target().partition(), "", lost.events());
  }

  /** One for each partition, since equal holds would count as one. */
  static List<PendingAction> holdsFor(List<StagedFile> lost) {
    Map<Partition, Long> events = new LinkedHashMap<>();
    lost.forEach(file -> events.merge(file.target().partition(), file.events(), Long::sum));
    events.remove(Partition.NONE);
    return events.entrySet().stream()
        .map(each -> new PendingAction(PendingAction.Kind.LOST, each.getKey(), "", each.getValue()))
        .toList();
  }

  /** {@code beyondRereading} are the writers of which a stream has gone on without going back. */
  static LedgerState afterClaim(LedgerState state, Set<String> beyondRereading) {
    Set<String> awaited =
        state.streams().values().stream()
            .filter(stream -> stream.status() == StreamState.Status.LOST)
            .map(StreamState::writer)
            .collect(Collectors.toSet());
    List<PendingAction> settled =
        state.completion().actions().stream()
            .filter(action -> action.kind() == PendingAction.Kind.REREAD)
            .filter(
                action ->
                    beyondRereading.contains(action.detail()) || !awaited.contains(action.detail()))
            .toList();
    List<PendingAction> following =
        settled.stream()
            .filter(
                action -> beyondRereading.contains(action.detail()) || action.partition().marks())
            .map(
                action ->
                    beyondRereading.contains(action.detail())
                        ? new PendingAction(
                            PendingAction.Kind.LOST, action.partition(), "", action.events())
                        : PendingAction.of(PendingAction.Kind.BACKFILL, action.partition()))
            .toList();
    return state.withCompletion(completion -> completion.without(settled).with(following));
  }
}
