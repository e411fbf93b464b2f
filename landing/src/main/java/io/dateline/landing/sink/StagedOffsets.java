package io.dateline.landing.sink;

import static java.util.Objects.requireNonNull;

import io.dateline.landing.ledger.Enrolment;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.Receipt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Follows which offsets of a writer's streams are in files that are still staged. Its receipts are
 * made from that, and so is an exact second reading if those files are deleted.
 */
final class StagedOffsets {
  private record Entry(String stem, long number, EventOffsets offsets) {}

  private final Map<String, Entry> byStagedName = new HashMap<>();
  private final Map<String, Long> pastLastPublished = new HashMap<>();
  private long lastNumber;
  private long lastCutNumber;

  EventOffsets open(String stagedName, String stem, long number) {
    Entry entry = new Entry(stem, number, new EventOffsets());
    byStagedName.put(stagedName, entry);
    lastNumber = number;
    return entry.offsets();
  }

  /** A checkpoint begins, with the files that have been opened so far. */
  void cut() {
    lastCutNumber = lastNumber;
  }

  /** Comes after that checkpoint. Every other file of it has been published. */
  void retainStaged(Set<String> names) {
    List<String> published =
        byStagedName.entrySet().stream()
            .filter(
                each -> each.getValue().number() <= lastCutNumber && !names.contains(each.getKey()))
            .map(Map.Entry::getKey)
            .toList();
    published.forEach(
        name ->
            requireNonNull(byStagedName.remove(name)).offsets().raisePastLast(pastLastPublished));
  }

  /** One for each stream of the writer, as of its last checkpoint. */
  Map<String, String> receipts(Membership member, Enrolment enrolment) {
    Map<String, Long> firstStaged = new HashMap<>();
    byStagedName.values().forEach(entry -> entry.offsets().lowerToFirst(firstStaged));
    long firstNumber =
        byStagedName.values().stream().mapToLong(Entry::number).min().orElse(lastNumber + 1);
    LedgerState state = member.lastSeen();
    Map<String, String> receipts = new HashMap<>();
    state
        .streams()
        .forEach(
            (name, stream) -> {
              if (stream.owner().equals(member.id())) {
                long offset = stream.position().offset();
                long rereadEnd =
                    stream
                        .reread()
                        .map(lost -> Math.max(lost.offset(), lost.mixedOffset()))
                        .orElse(0L);
                long published = Math.min(offset, firstStaged.getOrDefault(name, offset));
                long mixed = Math.max(published, pastLastPublished.getOrDefault(name, 0L));
                receipts.put(
                    name,
                    new Receipt(
                            enrolment.path(),
                            member.ledger().name(),
                            state.id(),
                            member.id(),
                            offset,
                            published,
                            // What is being read again may have been published by the writer that
                            // lost it.
                            Math.max(mixed, rereadEnd),
                            firstNumber,
                            stream.watermarkMillis(),
                            member.inheritance().orphanedOffset(name, published, state))
                        .text());
              }
            });
    return receipts;
  }

  /** For each stem, where each stream's events in its staged files begin. */
  Map<String, Map<String, Long>> firstOffsetsByStem() {
    Map<String, Map<String, Long>> byStem = new HashMap<>();
    byStagedName
        .values()
        .forEach(
            entry ->
                entry
                    .offsets()
                    .lowerToFirst(byStem.computeIfAbsent(entry.stem(), stem -> new HashMap<>())));
    return byStem;
  }
}
