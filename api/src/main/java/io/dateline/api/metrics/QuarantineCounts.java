package io.dateline.api.metrics;

import io.dateline.api.event.Rejected;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a sink has put into its quarantine, by reason. Thread-safe.
 *
 * <p>An event shows at once. It belongs to the thread that added it until that thread commits, or
 * fails and takes it back, so an event that is read again is counted once.
 */
public final class QuarantineCounts {
  public record Row(String directory, Rejected.Reason reason, long events) {}

  private record Kind(String directory, Rejected.Reason reason) {}

  private static final class Tally {
    final Map<Kind, Long> events = new HashMap<>();
    long refused;
  }

  /** One tally for each batch, oldest first. */
  private static final class Uncommitted {
    final Deque<Tally> batches = new ArrayDeque<>();
    long refused;

    Tally latest() {
      if (batches.isEmpty()) {
        batches.add(new Tally());
      }
      return batches.getLast();
    }
  }

  private final RejectionStreak streak;
  private final Map<Kind, Long> committed = new HashMap<>();
  private final Map<Thread, Uncommitted> uncommitted = new HashMap<>();

  QuarantineCounts(RejectionStreak streak) {
    this.streak = streak;
  }

  /** For an event that was rejected on its way to the sink. */
  public synchronized void add(String directory, Rejected.Reason reason) {
    own().latest().events.merge(new Kind(directory, reason), 1L, Long::sum);
  }

  /** For an event that the sink itself refuses. */
  public synchronized void addRefused(String directory, Rejected.Reason reason) {
    add(directory, reason);
    own().latest().refused++;
    own().refused++;
    streak.rejected(reason);
  }

  /** How many events the sink has refused on this thread, since it last committed or failed. */
  public synchronized long uncommittedRefusals() {
    return own().refused;
  }

  /** What this thread adds from now on belongs to the next batch. */
  public synchronized void beginBatch() {
    own().batches.add(new Tally());
  }

  /** Commits all but the last few batches, and returns how many events the sink refused in them. */
  public synchronized long commitAllBut(int laterBatches) {
    Uncommitted own = own();
    long before = own.refused;
    while (own.batches.size() > laterBatches) {
      Tally oldest = own.batches.remove();
      oldest.events.forEach((kind, events) -> committed.merge(kind, events, Long::sum));
      own.refused -= oldest.refused;
    }
    return before - own.refused;
  }

  public synchronized void rollBack() {
    uncommitted.remove(Thread.currentThread());
  }

  /** The most frequent first. */
  public synchronized List<Row> rows() {
    Map<Kind, Long> all = new HashMap<>(committed);
    uncommitted.values().stream()
        .flatMap(each -> each.batches.stream())
        .forEach(each -> each.events.forEach((kind, events) -> all.merge(kind, events, Long::sum)));
    return all.entrySet().stream()
        .map(each -> new Row(each.getKey().directory(), each.getKey().reason(), each.getValue()))
        .sorted(Comparator.comparingLong(Row::events).reversed().thenComparing(Row::reason))
        .toList();
  }

  private Uncommitted own() {
    return uncommitted.computeIfAbsent(Thread.currentThread(), unused -> new Uncommitted());
  }
}
