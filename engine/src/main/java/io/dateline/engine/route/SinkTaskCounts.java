package io.dateline.engine.route;

import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.QuarantineCounts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Counts what a task's writers are given and what becomes of it. For the task's thread. */
final class SinkTaskCounts {
  private record Written(String stream, long endOffset, int events, int rejections) {}

  private record Total(long events, long rejections) {}

  private final Counters sink;
  private final Counters channel;
  private final Optional<LogAudit> log;
  private final QuarantineCounts quarantine;
  private long refusalsBeforeBatch;

  /**
   * Oldest first. Those of a writer that failed, perhaps after a commit, stay until the next claim.
   */
  private final Deque<Written> unstored = new ArrayDeque<>();

  private long unstoredEvents;
  private long unstoredRejections;
  private long checkpointNanos;

  /** {@code log} is the audit of the log that the task writes to, if it does. */
  SinkTaskCounts(Counters sink, Counters channel, Optional<LogAudit> log) {
    this.sink = sink;
    this.channel = channel;
    this.log = log;
    this.quarantine = sink.readings().quarantine();
  }

  boolean hasUnstoredEvents() {
    return unstoredEvents > 0;
  }

  /** Also those that are on their way to the quarantine. */
  boolean holdsAnything() {
    return unstoredEvents + unstoredRejections > 0;
  }

  void foundNothing() {
    sink.add(Counters.BATCHES_EMPTY, 1);
  }

  void writing(Batch batch) {
    unstored.add(
        new Written(
            batch.stream(),
            batch.reached().offset(),
            batch.events().size(),
            batch.rejected().size()));
    quarantine.beginBatch();
    channel.add(Counters.TAKE_ATTEMPTS, batch.events().size());
    sink.add(Counters.DRAIN_ATTEMPTS, batch.events().size());
    refusalsBeforeBatch = quarantine.uncommittedRefusals();
    unstoredEvents += batch.events().size();
    unstoredRejections += batch.rejected().size();
    log.ifPresent(audit -> audit.offered(batch.size()));
  }

  void written(Batch batch) {
    channel.add(Counters.TAKES, batch.events().size());
    if (batch.events().size() > quarantine.uncommittedRefusals() - refusalsBeforeBatch) {
      sink.readings().streak().passed();
    }
  }

  void refused(Batch batch) {
    channel.add(Counters.REWOUND, batch.events().size());
  }

  /**
   * A checkpoint that took this long has stored everything written, except the last few batches.
   * Returns how many events those are.
   */
  long stored(int laterBatches, long nanos) {
    Total total = countAsStored(laterBatches);
    long events = total.events() + total.rejections();
    if (events == 0) {
      return 0;
    }
    long millisBefore = TimeUnit.NANOSECONDS.toMillis(checkpointNanos);
    checkpointNanos += nanos;
    sink.add(
        Counters.CHECKPOINT_TIMER, TimeUnit.NANOSECONDS.toMillis(checkpointNanos) - millisBefore);
    sink.add(Counters.CHECKPOINTS, 1);
    unstoredEvents -= total.events();
    unstoredRejections -= total.rejections();
    log.ifPresent(audit -> audit.confirmed(events));
    return total.events();
  }

  void failed() {
    sink.add(Counters.WRITE_FAILURES, 1);
    long events = unstoredEvents + unstoredRejections;
    unstoredEvents = 0;
    unstoredRejections = 0;
    log.ifPresent(audit -> audit.abandoned(events));
  }

  /** The positions of a new claim tell whether the last commit of a failed writer took effect. */
  void claimed(Map<String, Position> starts) {
    Set<String> elsewhere = new HashSet<>();
    int later = unstored.size();
    int lost = later;
    for (Written batch : unstored) {
      later--;
      Position start = starts.get(batch.stream());
      if (start != null && start.offset() == batch.endOffset()) {
        elsewhere.remove(batch.stream());
      } else {
        elsewhere.add(batch.stream());
      }
      lost = elsewhere.isEmpty() ? later : lost;
    }
    if (log.isEmpty() && lost < unstored.size()) {
      countAsStored(lost);
    }
    quarantine.rollBack();
    unstored.clear();
  }

  private Total countAsStored(int laterBatches) {
    long events = 0;
    long rejections = 0;
    while (unstored.size() > laterBatches) {
      Written oldest = unstored.remove();
      events += oldest.events();
      rejections += oldest.rejections();
    }
    long refused = quarantine.commitAllBut(laterBatches);
    if (refused > 0) {
      sink.add(Counters.QUARANTINED, refused);
    }
    sink.add(Counters.DRAINS, events);
    return new Total(events, rejections);
  }
}
