package io.dateline.kafka.sink;

import io.dateline.api.FatalException;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Rejected;
import io.dateline.api.metrics.Counters;
import io.dateline.api.support.Failures;
import io.dateline.engine.quarantine.LocalQuarantine;
import io.dateline.kafka.client.Cluster;
import io.dateline.kafka.client.KafkaStream;
import io.dateline.kafka.record.TopicChoice;
import io.dateline.kafka.record.UnsendableException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.errors.UnsupportedForMessageFormatException;
import org.jspecify.annotations.Nullable;

/** One session's producer. It sends what Kafka will take, and quarantines the rest. */
public final class EventProducer {
  public static final String SEND_TIMER = "KafkaEventSendTimer";
  public static final String ROLLBACKS = "RollbackCount";

  /** Long enough for the producer to abort its transaction, which frees readers at once. */
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(2);

  private static final int MAX_HEADER_BYTES = 1024;
  private static final int SMALL_RECORD_BYTES = 4096;

  /**
   * Below this, the producer's objects for a record take as much memory as the bytes that its
   * buffer counts.
   */
  private static final int TINY_RECORD_BYTES = 512;

  private final KafkaSink sink;

  private final StallGuard stallGuard;
  private final Topics topics;
  private final LocalQuarantine quarantine;
  private final Counters counters;
  private final boolean readsSameCluster;
  private final boolean mayReveal;
  private final Optional<ReportWriter> reports;
  private final TopicChoice.Picker picker;
  private final long maxRecordBytes;
  private final long maxTinyRecords;
  private final Map<String, Long> largestBytes = new HashMap<>();
  private final CheckpointPolicy policy = new CheckpointPolicy(System.nanoTime());

  private final SendFailures failures = new SendFailures();
  private @Nullable Throwable fault;
  private boolean isDirty;
  private long tinyRecords;

  EventProducer(
      KafkaSink sink,
      Producer<byte[], byte[]> producer,
      Topics topics,
      LocalQuarantine quarantine,
      Sink.Context context,
      boolean readsSameCluster,
      Optional<ReportWriter> reports,
      boolean mayReveal) {
    this.sink = sink;
    this.mayReveal = mayReveal;
    this.reports = reports;

    this.topics = topics;
    this.quarantine = quarantine;
    this.counters = context.counters();
    this.maxTinyRecords = Math.max(1, context.memoryBytes() / TINY_RECORD_BYTES);
    this.readsSameCluster = readsSameCluster;
    this.picker = sink.topic().picker();
    this.maxRecordBytes = sink.producer().maxRecordBytes();
    this.stallGuard = new StallGuard(producer, Cluster.TIMEOUT);
  }

  /** Whether anything was written since the last checkpoint. */
  boolean isDirty() {
    return isDirty;
  }

  /** Why the brokers have refused its idempotence, if that is what it failed on. Told once. */
  Optional<Fallback.Refusal> takeRefusal(Cluster cluster) throws IOException {
    Optional<String> topic = failures.first().map(SendFailures.Failure::topic);
    // Brokers give no reason when such a format cannot hold a transaction or a header.
    boolean isOld =
        fault instanceof UnsupportedForMessageFormatException
            || (fault instanceof UnknownServerException
                && topic.isPresent()
                && Fallback.isOldFormat(cluster.configOf(topic.get())));
    boolean isDenied = fault instanceof ClusterAuthorizationException;
    fault = null;
    if (isOld) {
      return topic.map(Fallback.OldFormat::new);
    }
    return isDenied ? Optional.of(new Fallback.Denied()) : Optional.empty();
  }

  void write(Batch batch) throws IOException {
    long startNanos = System.nanoTime();
    isDirty = true;
    quarantine.addRejected(batch);
    String origin = readsSameCluster ? topicBehind(batch.stream()) : null;
    long bytes = 0;
    for (Event event : batch.events()) {
      try {
        bytes += send(event, origin);
      } catch (UnsendableException e) {
        quarantine.add(batch.stream(), e.rejecting(event));
      }
    }
    policy.sent(bytes, startNanos);
    counters.add(SEND_TIMER, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
  }

  /** Makes the sink known to the readers of its usual topic, even if it never has an event. */
  void enrol() throws IOException {
    Optional<String> topic = sink.topic().fixed();
    if (reports.isPresent() && topic.isPresent()) {
      run(to -> reports.get().enrol(to, topic.get()));
    }
  }

  /** {@code begin} comes first if nothing has been written since the last checkpoint. */
  void reportIfDue(Step begin) throws IOException {
    if (reports.isPresent() && reports.get().isDue()) {
      if (!isDirty) {
        run(begin);
        isDirty = true;
      }
      enrol();
      run(reports.get()::report);
    }
  }

  /**
   * Comes after the last checkpoint. If the source has ended for good, readers stop waiting for it.
   */
  void signOffIfEnded(Step begin, Step commit) throws IOException {
    if (reports.isPresent() && reports.get().hasEnded()) {
      run(begin);
      run(reports.get()::signOff);
      run(commit);
      reports.get().signedOff();
    }
  }

  /** Makes everything durable with {@code commit} if that is due, and tells whether it all is. */
  boolean checkpointIfDue(Sink.Urgency urgency, Step commit) throws IOException {
    long startNanos = System.nanoTime();
    if (isDirty && policy.isDue(urgency, startNanos)) {
      quarantine.sync();
      run(commit);
      isDirty = false;
      policy.checkpointed(System.nanoTime());
      counters.add(SEND_TIMER, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
    }
    return !isDirty;
  }

  /** Calls to the producer. */
  interface Step {
    void on(Producer<byte[], byte[]> producer);
  }

  void run(Step step) throws IOException {
    try {
      stallGuard.run(step);
    } catch (KafkaException | IllegalStateException e) {
      throwIfFailed();
      throw explain(e);
    }
    throwIfFailed();
  }

  void close() {
    counters.add(ROLLBACKS, isDirty ? 1 : 0);
    stallGuard.closeProducer(CLOSE_WAIT);
  }

  private long send(Event event, @Nullable String origin) throws UnsendableException, IOException {
    String topic = picker.topicOf(event);
    if (topic.equals(origin)) {
      throw new FatalException(Loops.describe(sink, topic));
    }
    ProducerRecord<byte[], byte[]> record = sink.layout().recordOf(topic, event);
    long bytes = sink.layout().bytesOf(record);
    if (bytes > maxRecordBytes) {
      throw new UnsendableException(
          Rejected.Reason.TOO_LARGE,
          "the record takes %d bytes, and kafka.producer.max.request.size and buffer.memory allow %d"
              .formatted(bytes, maxRecordBytes));
    }
    topics.check(record, bytes);
    if (reports.isPresent() && reports.get().owesHeader(topic)) {
      reveal(reports.get(), record, bytes);
    }
    Callback callback = failures.callbackFor(topic, bytes, record.timestamp());
    boolean travelsAlone = isLargestYet(topic, bytes);
    if (travelsAlone) {
      run(Producer::flush);
    }
    run(
        to -> {
          var unused = to.send(record, callback);
        });
    if (travelsAlone || (bytes < TINY_RECORD_BYTES && ++tinyRecords % maxTinyRecords == 0)) {
      run(Producer::flush);
    }
    return bytes;
  }

  private void reveal(ReportWriter writer, ProducerRecord<byte[], byte[]> record, long bytes)
      throws IOException {
    run(to -> writer.enrol(to, record.topic()));
    if (mayReveal
        && bytes + MAX_HEADER_BYTES
            <= Math.min(maxRecordBytes, topics.maxBytesOf(record.topic()))) {
      record.headers().add(writer.takeHeader(record.topic()));
    }
  }

  /**
   * Such a record may be past a limit that this agent cannot read. The producer never manages to
   * split it from a tiny one in the same batch, and would retry the pair until it times out.
   */
  private boolean isLargestYet(String topic, long bytes) {
    if (bytes <= SMALL_RECORD_BYTES || bytes <= largestBytes.getOrDefault(topic, 0L)) {
      return false;
    }
    largestBytes.put(topic, bytes);
    return true;
  }

  private void throwIfFailed() throws IOException {
    if (failures.isEmpty()) {
      return;
    }
    // Closing waits for the producer's thread, which may still be reporting on the same batch.
    stallGuard.closeProducer(CLOSE_WAIT);
    failures.first().ifPresent(topics::learn);
    throw explain(failures.cause());
  }

  private IOException explain(Exception failure) {
    Throwable cause = failure;
    while (!(cause instanceof ApiException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    fault = cause;
    String hint = "";
    if (cause instanceof ProducerFencedException
        || cause instanceof InvalidProducerEpochException) {
      hint =
          " The transaction outlasted its timeout, or a copy of this agent runs with the same positionFile or dataDirs.";
    } else if (cause instanceof TimeoutException) {
      hint = " Check that the brokers are up and the topic has enough replicas in sync.";
    } else if (cause instanceof InvalidTimestampException) {
      hint = " If this goes on, set this machine's clock right.";
    } else if (cause instanceof UnknownServerException) {
      hint =
          " The broker's log says why. If the topic has a format from before Kafka 0.11, allow DescribeConfigs on it, and the sink adapts.";
    }
    return sink.producer()
        .connection()
        .failure(
            "Cannot write to Kafka at %s: %s%s"
                .formatted(sink.producer().connection(), Failures.describe(cause), hint),
            cause);
  }

  private static @Nullable String topicBehind(String stream) {
    return KafkaStream.parse(stream).map(read -> read.partition().topic()).orElse(null);
  }
}
