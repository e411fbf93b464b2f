package io.dateline.landing.ledger;

import io.dateline.api.event.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Everything that a ledger knows. Immutable, with pure transitions.
 *
 * @param id random, and empty until the first update
 * @param scope that of its latest claim
 * @param tables by name, if its files are published by commits
 */
public record LedgerState(
    String id,
    String scope,
    Map<String, StreamState> streams,
    Map<String, WriterState> writers,
    List<StagedFile> orphans,
    Completion completion,
    Map<String, TableState> tables) {
  static final LedgerState EMPTY =
      new LedgerState("", "", Map.of(), Map.of(), List.of(), Completion.EMPTY, Map.of());

  public LedgerState {
    // A map that is known to be sorted is copied without comparing its keys.
    streams = Collections.unmodifiableSortedMap(new TreeMap<>(streams));
    writers = Collections.unmodifiableSortedMap(new TreeMap<>(writers));
    orphans = List.copyOf(orphans);
    tables = Collections.unmodifiableMap(new TreeMap<>(tables));
  }

  /** Every listed file: the writers' and the orphans. */
  public Stream<StagedFile> files() {
    return Stream.concat(
        writers.values().stream().flatMap(writer -> writer.files().stream()), orphans.stream());
  }

  /** The ids of a participant's writers, in order. */
  public List<String> writersOf(String participant) {
    return writers.entrySet().stream()
        .filter(writer -> writer.getValue().participant().equals(participant))
        .map(Map.Entry::getKey)
        .toList();
  }

  public LedgerState withCompletion(UnaryOperator<Completion> change) {
    return new LedgerState(id, scope, streams, writers, orphans, change.apply(completion), tables);
  }

  public LedgerState withTable(String name, TableState table) {
    Map<String, TableState> next = new TreeMap<>(tables);
    next.put(name, table);
    return new LedgerState(id, scope, streams, writers, orphans, completion, next);
  }

  /** Fences the participants' writers, and lets completion go on without those participants. */
  public LedgerState retire(Set<String> participants) {
    return fence(
            participants.stream()
                .flatMap(participant -> writersOf(participant).stream())
                .collect(Collectors.toSet()))
        .withCompletion(before -> before.retiring(participants));
  }

  Map<String, Position> positions() {
    Map<String, Position> positions = new TreeMap<>();
    streams.forEach((name, stream) -> positions.put(name, stream.position()));
    return positions;
  }

  Set<String> ownersOf(Set<String> claimed) {
    return known(claimed).map(StreamState::owner).collect(Collectors.toSet());
  }

  /** Whether a writer may still need this staged file, or it is an orphan or ends a merge. */
  boolean accountsFor(String stagedName) {
    return writers.containsKey(StagedFile.writerOf(stagedName))
        || isMergeOutput(stagedName)
        || isOrphan(stagedName);
  }

  private boolean isMergeOutput(String stagedName) {
    return completion.merges().stream()
        .flatMap(merge -> merge.output().stream())
        .anyMatch(output -> output.name().equals(stagedName));
  }

  /** Whether a listed file's upload is completed, or its batch is committed to its table. */
  boolean recordsPublished(String stagedName) {
    return files().anyMatch(file -> file.name().equals(stagedName) && file.upload().isCompleted())
        || tables.values().stream()
            .anyMatch(
                table ->
                    table.batches().getOrDefault(stagedName, Long.MAX_VALUE)
                        <= table.committedBatch());
  }

  boolean isOrphan(String stagedName) {
    return orphans.stream().anyMatch(orphan -> orphan.name().equals(stagedName));
  }

  List<StagedFile> filesOf(String writerId) {
    WriterState writer = writers.get(writerId);
    return writer == null ? List.of() : writer.files();
  }

  LedgerState withId(String newId) {
    return new LedgerState(newId, scope, streams, writers, orphans, completion, tables);
  }

  LedgerState withScope(String newScope) {
    return new LedgerState(id, newScope, streams, writers, orphans, completion, tables);
  }

  LedgerState withStreams(Map<String, StreamState> next) {
    return new LedgerState(id, scope, next, writers, orphans, completion, tables);
  }

  LedgerState withOrphans(List<StagedFile> next) {
    return new LedgerState(id, scope, streams, writers, next, completion, tables);
  }

  LedgerState withWriter(String writerId, WriterState writer) {
    Map<String, WriterState> next = new TreeMap<>(writers);
    next.put(writerId, writer);
    return new LedgerState(id, scope, streams, next, orphans, completion, tables);
  }

  /** Changes the streams that are chosen. */
  LedgerState mapStreams(Predicate<StreamState> chosen, UnaryOperator<StreamState> change) {
    Map<String, StreamState> next = new TreeMap<>(streams);
    next.replaceAll((name, stream) -> chosen.test(stream) ? change.apply(stream) : stream);
    return withStreams(next);
  }

  /** Removes writers, frees their streams and makes their files orphans. */
  LedgerState fence(Set<String> ids) {
    if (Collections.disjoint(ids, writers.keySet())) {
      return this;
    }
    Map<String, WriterState> remaining = new TreeMap<>(writers);
    remaining.keySet().removeAll(ids);
    List<StagedFile> allOrphans = new ArrayList<>(orphans);
    writers.keySet().stream()
        .filter(ids::contains)
        .forEach(each -> allOrphans.addAll(filesOf(each)));
    return new LedgerState(id, scope, streams, remaining, allOrphans, completion, tables)
        .mapStreams(
            stream -> stream.status() == StreamState.Status.OWNED && ids.contains(stream.writer()),
            stream -> stream.with(StreamState.Status.FREE, stream.writer()));
  }

  LedgerState advance(String writerId, String participant, Map<String, Progress> progress) {
    Map<String, StreamState> next = new TreeMap<>(streams);
    progress.forEach(
        (name, reached) -> {
          if (reached.position().isForgotten()) {
            next.remove(name);
          } else {
            next.put(
                name,
                streams
                    .getOrDefault(name, StreamState.NEW)
                    .at(reached.position(), reached.watermarkMillis())
                    .ownedBy(writerId, participant));
          }
        });
    return withStreams(next);
  }

  /**
   * The participants that have neither a writer nor a stream left, because the config has changed.
   * One with a stream that nobody has claimed is still waited for.
   */
  Set<String> desertedParticipants() {
    Set<String> deserted = new TreeSet<>(completion.participants().keySet());
    streams.values().forEach(stream -> deserted.remove(stream.participant()));
    writers.values().forEach(writer -> deserted.remove(writer.participant()));
    return deserted;
  }

  /** Changes the entries of listed files, whoever they belong to. */
  LedgerState mapFiles(UnaryOperator<StagedFile> change) {
    return withFiles(files -> files.map(change));
  }

  private LedgerState withFiles(UnaryOperator<Stream<StagedFile>> change) {
    Map<String, WriterState> next = new TreeMap<>(writers);
    next.replaceAll(
        (unused, writer) -> writer.withFiles(change.apply(writer.files().stream()).toList()));
    return new LedgerState(
        id, scope, streams, next, change.apply(orphans.stream()).toList(), completion, tables);
  }

  /** Swaps open orphans for their closed copies, each only if it is still listed. */
  LedgerState swapOrphans(Map<StagedFile, StagedFile> copies) {
    return withOrphans(
        orphans.stream().map(orphan -> copies.getOrDefault(orphan, orphan)).toList());
  }

  /** Notes that a try to publish them has failed. */
  LedgerState holdingUp(List<StagedFile> files) {
    Predicate<StagedFile> isHeldUp = StagedFile.among(files);
    return mapFiles(file -> isHeldUp.test(file) ? file.asHeldUp() : file);
  }

  /** For files that have left staging, whoever they belong to. */
  LedgerState withoutFiles(Collection<StagedFile> gone) {
    Predicate<StagedFile> isGone = StagedFile.among(gone);
    return withFiles(files -> files.filter(isGone.negate()))
        .withCompletion(before -> before.afterPublishing(files().filter(isGone).toList()));
  }

  Stream<StreamState> known(Set<String> names) {
    return names.stream().flatMap(name -> Stream.ofNullable(streams.get(name)));
  }
}
