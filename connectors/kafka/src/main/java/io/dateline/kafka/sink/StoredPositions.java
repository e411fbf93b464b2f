package io.dateline.kafka.sink;

import io.dateline.api.event.Position;
import io.dateline.api.support.ClockWatch;
import io.dateline.kafka.client.Cluster;
import io.dateline.kafka.client.Connection;
import io.dateline.kafka.client.TransactionsRefusedException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** One owner's positions in the compacted topic that all agents share. */
record StoredPositions(
    Cluster cluster, Connection connection, TopicPartition partition, PositionFormat format) {
  private static final int PARTITIONS = 16;
  private static final int REPLICAS = 3;

  /**
   * Every commit leaves a record and a marker, and a start reads all that its partition holds. By
   * default Kafka would compact only whole gigabytes, and keep the markers for a day.
   */
  private static final Map<String, String> TOPIC_CONFIG =
      Map.of(
          "cleanup.policy",
          "compact",
          "segment.bytes",
          Integer.toString(4 << 20),
          "min.compaction.lag.ms",
          "0",
          // From Kafka 4 on, a broker refuses a sender's own time if that is an hour ahead.
          "message.timestamp.type",
          "LogAppendTime",
          "delete.retention.ms",
          Long.toString(Duration.ofMinutes(5).toMillis()));

  private static final Duration POLL_WAIT = Duration.ofMillis(100);
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(15);

  /** Creates the topic if it is missing. */
  static StoredPositions in(
      String topic, Cluster cluster, Connection connection, PositionFormat format)
      throws IOException {
    Optional<TopicDescription> found = cluster.describe(topic);
    if (found.isEmpty()) {
      short replicas = (short) Math.min(REPLICAS, cluster.brokers());
      cluster.create(new NewTopic(topic, PARTITIONS, replicas).configs(TOPIC_CONFIG));
      found = cluster.awaitTopic(topic, Cluster.TIMEOUT);
    }
    int partitions =
        found
            .orElseThrow(() -> new IOException("The topic " + topic + " is still being created."))
            .partitions()
            .size();
    String policy = cluster.configOf(topic).getOrDefault("cleanup.policy", "compact");
    if (!policy.equals("compact")) {
      throw new TransactionsRefusedException(
          "the topic %s has cleanup.policy=%s, so positions would expire".formatted(topic, policy),
          "Set its cleanup.policy to compact");
    }
    return new StoredPositions(
        cluster, connection, new TopicPartition(topic, format.partitionAmong(partitions)), format);
  }

  ProducerRecord<byte[], byte[]> recordOf(String stream, Position position) {
    return new ProducerRecord<>(
        partition.topic(),
        partition.partition(),
        format.key(stream),
        PositionFormat.value(position));
  }

  /**
   * Reads up to the high watermark. The last stable offset will not do: another agent's open
   * transaction can hold it below this owner's last commit.
   */
  Map<String, Position> read() throws IOException {
    long end = cluster.highWatermark(partition);
    Map<String, Position> positions = new HashMap<>();
    if (end == 0) {
      return positions;
    }
    try (Consumer<byte[], byte[]> consumer =
            connection.positionsConsumer("read_committed", POLL_WAIT);
        ClockWatch unused = ClockWatch.start(consumer::wakeup)) {
      consumer.assign(List.of(partition));
      long reached = consumer.position(partition, Cluster.TIMEOUT);
      long movedNanos = System.nanoTime();
      while (reached < end) {
        consumer.poll(POLL_WAIT).forEach(record -> format.apply(record, positions));
        long now = consumer.position(partition, Cluster.TIMEOUT);
        if (now > reached) {
          reached = now;
          movedNanos = System.nanoTime();
        } else if (System.nanoTime() - movedNanos > STALL_NANOS) {
          throw stalledAt(reached);
        }
      }
    } catch (KafkaException e) {
      throw cluster.failure(e);
    }
    return positions;
  }

  private IOException stalledAt(long offset) {
    return new IOException(
        "Cannot read the stored positions past offset %d of %s: another agent's transaction is open there, or the broker is away. Kafka ends it at its timeout; if not, see kafka-transactions.sh find-hanging."
            .formatted(offset, partition));
  }
}
