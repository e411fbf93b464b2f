package io.dateline.kafka.source;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Claim;
import io.dateline.api.Session;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.Incident;
import io.dateline.kafka.client.Cluster;
import io.dateline.kafka.client.KafkaStream;
import io.dateline.kafka.client.OffsetMark;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The consumer's partitions during one session: where they stand in the consumer and the group. */
public final class Assignment {
  public static final String COMMIT_TIMER = "KafkaCommitTimer";

  private static final Logger LOG = LoggerFactory.getLogger(Assignment.class);
  private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(10);

  private final Consumer<byte[], byte[]> consumer;
  private final Cluster cluster;
  private final Map<TopicPartition, KafkaStream> streams;
  private final String clusterId;
  private final Claim claim;
  private final Counters counters;

  private final Map<TopicPartition, Position> stored = new HashMap<>();
  private final Map<TopicPartition, Long> handedOn = new HashMap<>();
  private final Map<TopicPartition, LogFingerprint> fingerprints = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> acknowledged = new HashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> committedAtClaim;
  private Map<String, List<String>> receipts = Map.of();
  private @Nullable Session session;
  private boolean started;
  private boolean commitIsOwed;

  /** Takes the consumer's partitions, which must be paused. */
  Assignment(
      Consumer<byte[], byte[]> consumer,
      Cluster cluster,
      KafkaSourceKeys.StartPolicy policy,
      Counters counters)
      throws IOException {
    this.consumer = consumer;
    this.cluster = cluster;
    this.counters = counters;
    this.streams = identify(consumer.assignment(), cluster);
    this.committedAtClaim = cluster.committed(streams.keySet());
    // Only a current member may commit. An agent that was frozen learns here that it is not one,
    // before its claim fences the agent that took over.
    consumer.commitSync(committedAtClaim, COMMIT_TIMEOUT);
    Set<String> names =
        streams.values().stream().map(KafkaStream::name).collect(Collectors.toSet());
    String scope = cluster.scope();
    this.clusterId = Cluster.idIn(scope);
    this.claim =
        new Claim(
            scope,
            names,
            new StartResolver(cluster, clusterId, streams, policy, counters.readings()));
  }

  Claim claim() {
    return claim;
  }

  String clusterId() {
    return clusterId;
  }

  boolean isStarted() {
    return started;
  }

  /** How far each stream is known to be stored, even while the sink fails its claim. */
  Map<KafkaStream, Long> storedOffsets() {
    Map<KafkaStream, Long> offsets = new HashMap<>();
    streams.forEach(
        (partition, stream) -> {
          OffsetAndMetadata known =
              acknowledged.getOrDefault(partition, committedAtClaim.get(partition));
          if (known != null) {
            offsets.put(stream, known.offset());
          }
        });
    return offsets;
  }

  String streamOf(TopicPartition partition) {
    return requireNonNull(streams.get(partition)).name();
  }

  /**
   * Seeks to the claimed positions. Marking them in the group comes before any reading: an offset
   * that stayed unmarked would win again at the next claim, and repeat what was read.
   */
  void start(Session granted) throws IOException {
    session = granted;
    acknowledge(granted.startPositions());
    stored.forEach(
        (partition, start) ->
            fingerprints.put(partition, LogFingerprint.parse(start.fingerprint())));
    // Before the commit, which would hide that the group has lost its offsets.
    Map<TopicPartition, Long> cuts = findCuts();
    consumer.commitSync(acknowledged, COMMIT_TIMEOUT);
    stored.forEach(
        (partition, start) -> {
          if (!cuts.containsKey(partition)) {
            // With an epoch, the client first asks the leader whether the log was cut since.
            Optional<Integer> epoch = fingerprintOf(partition).leaderEpoch();
            consumer.seek(partition, new OffsetAndMetadata(start.offset(), epoch, ""));
          }
        });
    cuts.forEach((partition, next) -> goOnAfterCut(partition, startOf(partition), next));
    started = true;
  }

  /** The position that these records reach. */
  Position advance(
      TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> read, OffsetAndMetadata next) {
    LogFingerprint fingerprint = fingerprintOf(partition).after(read, next.leaderEpoch());
    fingerprints.put(partition, fingerprint);
    return new Position(next.offset(), fingerprint.fingerprint());
  }

  void put(TopicPartition partition, Batch batch) {
    handedOn.put(partition, batch.reached().offset());
    requireNonNull(session).put(batch);
  }

  boolean isIntercepting() {
    return requireNonNull(session).isIntercepting();
  }

  /** Whether the sinks have all that was read of the partition. */
  boolean isStored(TopicPartition partition) {
    Long offset = handedOn.get(partition);
    return offset == null || offset == startOf(partition);
  }

  String describePositions() {
    return acknowledged.entrySet().stream()
        .map(entry -> entry.getKey() + " from " + entry.getValue().offset())
        .sorted()
        .collect(Collectors.joining(", "));
  }

  /** Tells the group what the sink has stored. The ledger does not depend on it; lag tools do. */
  void commitIfOwed() {
    if (commitIsOwed) {
      commitIsOwed = false;
      long startNanos = System.nanoTime();
      consumer.commitAsync(
          Map.copyOf(acknowledged),
          (offsets, failure) -> {
            commitIsOwed |= failure != null;
            counters.add(
                COMMIT_TIMER, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));
          });
    }
  }

  void commitLast() {

    if (started) {
      consumer.commitSync(acknowledged, COMMIT_TIMEOUT);
    }
  }

  /**
   * Whether no claimed topic has been replaced by a new one of the same name. One that is merely
   * gone must not hold up the others.
   */
  boolean isCurrent() throws IOException {
    Map<String, String> ids = cluster.topicIds(topicsOf(streams.keySet()));
    return streams.values().stream()
        .allMatch(
            stream ->
                ids.getOrDefault(stream.partition().topic(), stream.topicId())
                    .equals(stream.topicId()));
  }

  /** Moves partitions whose position Kafka no longer holds to the nearest one that it does. */
  void skipGaps(OffsetOutOfRangeException outOfRange) throws IOException {
    Map<TopicPartition, Long> positions = outOfRange.offsetOutOfRangePartitions();
    Map<TopicPartition, Long> oldest = cluster.offsets(positions.keySet(), OffsetSpec.earliest());
    Map<TopicPartition, OffsetAndMetadata> divergences =
        outOfRange instanceof LogTruncationException cut ? cut.divergentOffsets() : Map.of();
    for (Map.Entry<TopicPartition, Long> each : positions.entrySet()) {
      TopicPartition partition = each.getKey();
      long position = each.getValue();
      long first = requireNonNull(oldest.get(partition));
      if (position < first) {
        counters.add(Counters.OFFSET_GAPS, first - position);
        LOG.error(
            "Kafka deleted {} offsets of {} before they were read ({} to {}). Going on from the oldest record. Raise the topic's retention.",
            first - position,
            partition,
            position,
            first - 1);
        move(partition, first);
      } else {
        Optional<Long> divergence =
            Optional.ofNullable(divergences.get(partition)).map(OffsetAndMetadata::offset);
        goOnAfterCut(partition, position, resumeFrom(partition, position, divergence));
      }
    }
  }

  /** Where to go on in those logs whose cut the client would not notice. */
  private Map<TopicPartition, Long> findCuts() throws IOException {
    LogCuts logs = new LogCuts(cluster);
    Map<TopicPartition, Long> cuts = new HashMap<>();
    for (TopicPartition partition : logs.rewritten(fingerprints)) {
      cuts.put(partition, resumeFrom(partition, startOf(partition), Optional.empty()));
    }
    Map<TopicPartition, Integer> epochs = new HashMap<>();
    for (KafkaStream stream : streams.values()) {
      TopicPartition partition = stream.partition();
      if (stream.topicId().isEmpty() && stored.containsKey(partition)) {
        fingerprintOf(partition)
            .leaderEpoch()
            .filter(epoch -> epoch > 0)
            .ifPresent(epoch -> epochs.put(partition, epoch));
        if (startOf(partition) > 0
            && !committedAtClaim.containsKey(partition)
            && startOf(partition) > cluster.highWatermark(partition)) {
          cuts.put(partition, resumeFrom(partition, startOf(partition), Optional.empty()));
        }
      }
    }
    // Given an epoch that the brokers have not reached, the client refuses their metadata as stale.
    for (TopicPartition partition : logs.restarted(epochs)) {
      cuts.put(partition, cluster.offset(partition, OffsetSpec.earliest()));
    }
    return cuts;
  }

  private long resumeFrom(TopicPartition partition, long position, Optional<Long> divergence)
      throws IOException {
    return new LogCuts(cluster)
        .resumeFrom(
            requireNonNull(streams.get(partition)), position, fingerprintOf(partition), divergence);
  }

  private long startOf(TopicPartition partition) {
    return requireNonNull(stored.get(partition)).offset();
  }

  private void goOnAfterCut(TopicPartition partition, long position, long next) {
    counters
        .readings()
        .report(
            new Incident(
                Incident.Kind.LOG_CUT,
                "%s was read up to offset %d, but Kafka has cut or replaced its log. Going on from %d."
                    .formatted(partition, position, next)));
    move(partition, next);
  }

  private void move(TopicPartition partition, long offset) {
    fingerprints.remove(partition);
    consumer.seek(partition, offset);
    put(partition, Batch.of(streamOf(partition), Position.at(offset), List.of()));
  }

  private LogFingerprint fingerprintOf(TopicPartition partition) {
    return fingerprints.getOrDefault(partition, LogFingerprint.NONE);
  }

  void acknowledge(Map<String, Position> positions) {
    Map<String, List<String>> latest = session == null ? receipts : session.receipts();
    if (positions.isEmpty() && latest.equals(receipts)) {
      return;
    }
    receipts = latest;
    for (KafkaStream stream : streams.values()) {
      Position position = positions.getOrDefault(stream.name(), stored.get(stream.partition()));
      if (position != null) {
        stored.put(stream.partition(), position);
        List<String> own = latest.getOrDefault(stream.name(), List.of());
        acknowledged.put(
            stream.partition(),
            new OffsetMark(stream.topicId(), clusterId, position.fingerprint(), own)
                .on(position.offset()));
      }
    }
    commitIsOwed = started;
  }

  private static Set<String> topicsOf(Set<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet());
  }

  private static Map<TopicPartition, KafkaStream> identify(
      Set<TopicPartition> partitions, Cluster cluster) throws IOException {
    Map<String, String> ids = cluster.topicIds(topicsOf(partitions));
    Map<TopicPartition, KafkaStream> streams = new HashMap<>();
    for (TopicPartition partition : partitions) {
      String id = ids.get(partition.topic());
      if (id == null) {
        throw new IOException("The topic " + partition.topic() + " no longer exists.");
      }
      streams.put(partition, new KafkaStream(partition, id));
    }
    return streams;
  }
}
