package io.dateline.kafka.source;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Claim;
import io.dateline.api.FatalException;
import io.dateline.api.Session;
import io.dateline.api.SessionLoop;
import io.dateline.api.SourceContext;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.Fault;
import io.dateline.api.support.ClockWatch;
import io.dateline.api.support.Failures;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.kafka.client.BoundedValues;
import io.dateline.kafka.client.Cluster;
import io.dateline.kafka.client.Placeholder;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls Kafka without pause, so that the agent stays in its group however long the sink stalls, and
 * reads only while a session is open and has room. Any change of partitions ends the session.
 */
public final class KafkaReader extends SessionLoop implements ConsumerRebalanceListener {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaReader.class);

  private static final Duration FAULT_WAIT = Duration.ofSeconds(1);

  /** Only this thread can queue a batch that the interceptors have finished. */
  private static final Duration SHORT_POLL = Duration.ofMillis(10);

  private static final Duration CLOSE_WAIT = Duration.ofSeconds(10);

  /** The group waits too. Past this, the next owner fences this agent's writer instead. */
  private static final Duration REBALANCE_WAIT = Duration.ofSeconds(30);

  private static final long TOPIC_CHECK_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final String EMPTY_COUNT = "KafkaEmptyCount";
  public static final String GET_TIMER = "KafkaEventGetTimer";

  private final KafkaSource source;
  private final Consumer<byte[], byte[]> consumer;
  private final PolledRecords polled;
  private final BoundedValues values;
  private final Cluster cluster;

  private final Counters counters;
  private final int batchEvents;
  private final LagGauge lag;
  private final HeldPartitions held;
  private final ReplayPace pace;
  private final RepeatingWarning faults = new RepeatingWarning(LOG);
  private final MissingTopics missingTopics;
  private final ClockWatch clockWatch;

  private @Nullable Assignment assignment;
  private @Nullable OversizeRecord oversize;
  private long topicCheckNanos = System.nanoTime();
  private String announcedStart = "";
  private final AtomicLong steps = new AtomicLong();

  KafkaReader(
      KafkaSource source,
      Consumer<byte[], byte[]> consumer,
      MetadataWatch metadata,
      BoundedValues values,
      ReplayPace pace,
      Cluster cluster,
      SourceContext context,
      Counters counters,
      int batchEvents) {
    super(context);
    this.source = source;
    this.consumer = consumer;
    this.polled = new PolledRecords(source, consumer, metadata, values);
    this.values = values;
    this.pace = pace;
    this.cluster = cluster;

    this.counters = counters;
    this.batchEvents = batchEvents;
    this.held = new HeldPartitions(source.clients(), counters.readings(), this::isStored);
    this.missingTopics = new MissingTopics(source.subscription(), cluster);
    this.lag = new LagGauge(cluster, counters.readings());
    this.clockWatch = ClockWatch.start(this::endStep);
    counters.declare(EMPTY_COUNT, GET_TIMER, Assignment.COMMIT_TIMER, Counters.OFFSET_GAPS);
  }

  @Override
  public boolean step() throws InterruptedException {
    steps.incrementAndGet();
    try {
      super.step();
      showLag();
    } catch (CommitFailedException | RebalanceInProgressException e) {
      LOG.debug("The group has moved on; the next poll joins it again", e);
    } catch (IllegalStateException e) {
      throwUnlessRevoked(e);
      LOG.debug("A partition has gone; the next claim leaves it out", e);
      endSession(REBALANCE_WAIT);
    } catch (WakeupException e) {
      LOG.debug("The clock was set back", e);
    } catch (FencedInstanceIdException e) {
      throw new FatalException(
          "Another agent has the same kafka.consumer.group.instance.id. Give each its own.", e);
    } catch (KafkaException e) {
      backOff(e);
    }
    return true;
  }

  @Override
  protected void onError(IOException cause) throws InterruptedException {
    backOff(cause);
  }

  /**
   * For another thread, once the clock is set back: a poll that brings no records would last until
   * it had caught up, and hold up a stop. A poll can outlast one wakeup, so this repeats it.
   */
  private void endStep() {
    long step = steps.get();
    while (steps.get() == step && !Thread.currentThread().isInterrupted()) {
      consumer.wakeup();
      LockSupport.parkNanos(FAULT_WAIT.toNanos());
    }
  }

  private void backOff(Exception e) throws InterruptedException {
    counters.add(Counters.READ_FAILURES, 1);
    counters
        .readings()
        .failing(this, Fault.of(source.clients().connection().failure(Failures.describe(e), e)));
    faults.warn("Cannot read " + source.describe() + "; trying again. " + Failures.describe(e));
    Thread.sleep(FAULT_WAIT.toMillis());
  }

  @Override
  public void close() throws InterruptedException {
    clockWatch.close();
    release();
    try {
      consumer.close(CloseOptions.timeout(CLOSE_WAIT));
    } catch (KafkaException e) {
      LOG.warn("Cannot leave the consumer group: {}", Failures.describe(e));
    }
    cluster.close();
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    endSession(REBALANCE_WAIT);
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    endSession(Duration.ZERO);
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    if (!partitions.isEmpty()) {
      endSession(REBALANCE_WAIT);
      // A placeholder until the claim answers: a poll refuses partitions that have no position.
      partitions.forEach(partition -> consumer.seek(partition, 0));
      pauseAll();
    }
  }

  @Override
  protected Optional<Claim> claim() throws IOException {
    if (consumer.assignment().isEmpty()) {
      return Optional.empty();
    }
    assignment = new Assignment(consumer, cluster, source.startPolicy(), counters);
    return Optional.of(assignment.claim());
  }

  @Override
  protected void start(Session session) throws IOException {
    requireNonNull(assignment).start(session);
    announce(assignment.describePositions());
  }

  @Override
  protected void read(Session session) throws IOException, InterruptedException {
    Assignment reading = requireNonNull(assignment);
    reading.commitIfOwed();
    held.showIfSkippable();
    poll(session.awaitRoom(batchEvents, stepWait) ? reading : null);
    checkTopicsIfDue();
  }

  @Override
  protected void idle() throws IOException {
    poll(null);
    checkTopicsIfDue();
  }

  @Override
  protected void acknowledge(Map<String, Position> positions) {
    requireNonNull(assignment).acknowledge(positions);
  }

  @Override
  protected void ended(Session session) {
    Assignment ending = requireNonNull(assignment);
    assignment = null;
    oversize = null;
    held.clear();
    pace.clear();
    pauseAll();
    try {
      ending.commitLast();
    } catch (KafkaException e) {
      LOG.debug("The group's offsets stay behind the ledger until the next claim", e);
    }
  }

  private boolean isStored(TopicPartition partition) {
    return assignment != null && assignment.isStored(partition);
  }

  /** A sink that keeps failing sends the source back to the same start, time after time. */
  private void announce(String start) {
    if (!start.equals(announcedStart)) {
      LOG.info("Reading {}", start);
      announcedStart = start;
    }
  }

  private void showLag() {
    if (assignment == null) {
      lag.clear();
    } else {
      lag.refreshIfDue(assignment);
    }
  }

  /** With nothing to put records into, it only keeps the agent in its group. */
  private void poll(@Nullable Assignment open) throws IOException {
    Assignment reading = assignment;
    try {
      if (open == null) {
        pauseAll();
        consumer.poll(reading == null ? stepWait : Duration.ZERO);
      } else {
        fetch(open);
      }
    } catch (OffsetOutOfRangeException e) {
      // The client holds a position against its leader epoch also while the partition is paused.
      if (reading != null && reading == assignment && reading.isStarted() && reading.isCurrent()) {
        reading.skipGaps(e);
      } else {
        endSession(REBALANCE_WAIT);
        e.partitions().stream()
            .filter(consumer.assignment()::contains)
            .forEach(partition -> consumer.seek(partition, 0));
      }
    }
  }

  private void fetch(Assignment reading) throws IOException {
    if (oversize != null) {
      reading.put(oversize.partition(), oversize.nextPiece(reading.streamOf(oversize.partition())));
      oversize = oversize.hasMore() ? oversize : null;
      return;
    }
    values.startPoll();
    consumer.pause(pace.chooseWaiting(each -> consumer.currentLag(each).orElse(1) > 0));
    consumer.resume(
        consumer.paused().stream()
            .filter(each -> !held.partitions().contains(each) && !pace.isAhead(each))
            .toList());
    long startNanos = System.nanoTime();
    try {
      ConsumerRecords<byte[], byte[]> records =
          consumer.poll(reading.isIntercepting() ? SHORT_POLL : stepWait);
      long pollMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
      counters.add(GET_TIMER, pollMillis);
      counters.add(EMPTY_COUNT, records.isEmpty() ? 1 : 0);
      // After a rebalance inside the poll, the next claim reads these records again.
      if (reading == assignment) {
        pace.note(records, pollMillis, System.currentTimeMillis());
        if (!polled.put(reading, records)) {
          endSession(REBALANCE_WAIT);
        }
      }
    } catch (RecordDeserializationException e) {
      Optional<Placeholder> unread = Placeholder.of(e.topicPartition(), e.offset(), e.headers());
      if (unread.isEmpty() && !OversizeRecord.caused(e)) {
        throw e;
      }
      if (reading != assignment || !reading.isCurrent()) {
        endSession(REBALANCE_WAIT);
      } else if (unread.isPresent()) {
        held.add(unread.get());
        consumer.pause(held.partitions());
      } else {
        oversize = new OversizeRecord(e);
        consumer.seek(e.topicPartition(), e.offset() + 1);
      }
    }
  }

  /** It also detects that the brokers are down, which a poll does not report. */
  private void checkTopicsIfDue() throws IOException {
    if (System.nanoTime() - topicCheckNanos < TOPIC_CHECK_NANOS) {
      return;
    }
    topicCheckNanos = System.nanoTime();
    held.show();
    if (assignment != null && !assignment.isCurrent()) {
      endSession(REBALANCE_WAIT);
    }
    cluster.requireAnswer();
    Optional<Fault> absence = missingTopics.check(/* isReading= */ assignment != null);
    faults.clear("Kafka answers again.");
    absence.ifPresentOrElse(
        fault -> counters.readings().failing(this, fault), () -> counters.readings().working(this));
  }

  private void pauseAll() {
    try {
      consumer.pause(consumer.assignment());
    } catch (IllegalStateException e) {
      throwUnlessRevoked(e);
      // This ends, since each further try has fewer partitions.
      pauseAll();
    }
  }

  /**
   * With {@code group.protocol = consumer}, Kafka's own thread drops a revoked partition at any
   * moment. The client has no type of exception for that.
   */
  private static void throwUnlessRevoked(IllegalStateException e) {
    if (!String.valueOf(e.getMessage()).startsWith("No current assignment for partition")) {
      throw e;
    }
  }

  /** For Kafka's callbacks, which cannot throw an {@link InterruptedException}. */
  private void endSession(Duration wait) {
    try {
      release(wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
