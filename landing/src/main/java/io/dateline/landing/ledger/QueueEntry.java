package io.dateline.landing.ledger;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file in a {@link CheckpointQueue}, as its name tells of it.
 *
 * @param ticket higher than any that its writer saw in the queue, so that a newcomer does not
 *     displace the writer that is committing
 */
record QueueEntry(String name, String writer, long beat, long ticket) {
  private static final String BEING_WRITTEN = ".aside";
  private static final Pattern NAME =
      Pattern.compile("_(\\w+)-(\\d{1,18})(?:\\.(\\d{1,18}))?\\.queued(?:\\.aside)?");

  /** In the queue's order. */
  static List<QueueEntry> among(List<String> names) {
    return names.stream()
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .map(
            name ->
                new QueueEntry(
                    name.group(),
                    name.group(1),
                    Long.parseLong(name.group(2)),
                    name.group(3) == null ? 0 : Long.parseLong(name.group(3))))
        .sorted(Comparator.comparingLong(QueueEntry::ticket).thenComparing(QueueEntry::name))
        .toList();
  }

  static QueueEntry behind(List<QueueEntry> queue, Checkpoint checkpoint) {
    long beat = checkpoint.heartbeat().beat();
    long ticket = queue.stream().mapToLong(QueueEntry::ticket).max().orElse(0) + 1;
    String name = "_" + checkpoint.writer() + "-" + beat + "." + ticket + ".queued";
    return new QueueEntry(name, checkpoint.writer(), beat, ticket);
  }

  boolean isWhole() {
    return !name.endsWith(BEING_WRITTEN);
  }

  boolean isNextIn(LedgerState state) {
    WriterState listed = state.writers().get(writer);
    return isWhole() && listed != null && listed.beat() + 1 == beat;
  }

  /** Whether it is committed or void. */
  boolean isSpentIn(LedgerState state) {
    WriterState listed = state.writers().get(writer);
    return listed == null || listed.beat() >= beat;
  }
}
