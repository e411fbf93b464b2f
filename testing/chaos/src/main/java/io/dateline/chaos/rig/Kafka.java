package io.dateline.chaos.rig;

import io.dateline.testkit.KafkaBroker;
import io.dateline.testkit.Loopback;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Brokers in their own processes, with the topic that the tailers fill. Each is a controller too.
 *
 * @param address all the brokers', with commas
 */
public record Kafka(List<Node> brokers, String address, Admin admin) implements Closeable {
  static final String TOPIC = "logs";

  private static final int PARTITIONS = 6;

  private static final Map<String, String> QUICK_RESTARTS =
      Map.of(
          // A broker that was killed cannot register again until its old session has ended.
          "broker.session.timeout.ms", "3000",
          "broker.heartbeat.interval.ms", "300",

          // After kill -9 it reads again every segment that is not known to be flushed.
          "log.segment.bytes", String.valueOf(4 << 20),
          "log.flush.offset.checkpoint.interval.ms", "2000",
          "transaction.abort.timed.out.transaction.cleanup.interval.ms", "500");

  private static final Map<String, String> ALONE =
      Map.of("controller.quorum.election.timeout.ms", "200");

  private static final Map<String, String> REPLICATED =
      Map.of(
          "min.insync.replicas", "2",
          "offsets.topic.replication.factor", "3",
          "transaction.state.log.replication.factor", "3",
          "transaction.state.log.min.isr", "2",
          // A broker that is back soon leads again, so that its next fault moves leaders too.
          "leader.imbalance.check.interval.seconds", "5");

  /** Returns before the brokers answer. */
  static Kafka launch(Path dir, int count) throws Exception {
    List<String> addresses = new ArrayList<>();
    List<String> controllers = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      addresses.add(Loopback.freeAddress());
      controllers.add(Loopback.freeAddress());
    }
    String voters =
        IntStream.range(0, count)
            .mapToObj(id -> id + "@" + controllers.get(id))
            .collect(Collectors.joining(","));
    Uuid cluster = Uuid.randomUuid();
    List<Node> brokers = new ArrayList<>();
    for (int id = 0; id < count; id++) {
      Properties settings = new Properties();
      settings.putAll(
          KafkaBroker.prepareNode(
              dir.resolve("data/" + id), cluster, id, addresses.get(id), controllers.get(id)));
      settings.put("controller.quorum.voters", voters);
      settings.putAll(QUICK_RESTARTS);
      settings.putAll(count == 1 ? ALONE : REPLICATED);
      Path file = dir.resolve("broker-" + id + ".properties");
      try (OutputStream out = Files.newOutputStream(file)) {
        settings.store(out, null);
      }
      brokers.add(ServerJvm.start("broker", id, dir, kafka.Kafka.class, List.of(file.toString())));
    }
    String address = String.join(",", addresses);
    return new Kafka(
        brokers,
        address,
        Admin.create(Map.of("bootstrap.servers", address, "reconnect.backoff.max.ms", 200)));
  }

  void createTopic() throws IOException, InterruptedException {
    Wait.until(
        "the brokers to register",
        () -> resultOf(admin.describeCluster().nodes()).size() == brokers.size());
    // The check of completion needs to know when each record arrived.
    NewTopic topic =
        new NewTopic(TOPIC, PARTITIONS, (short) brokers.size())
            .configs(Map.of("message.timestamp.type", "LogAppendTime"));
    resultOf(admin.createTopics(List.of(topic)).all());
  }

  /** Whether every broker has caught up, so that any one can be spared. */
  boolean isInSync() throws IOException, InterruptedException {
    return brokers.size() == 1
        || resultOf(admin.describeTopics(List.of(TOPIC)).allTopicNames()).values().stream()
            .flatMap(topic -> topic.partitions().stream())
            .allMatch(partition -> partition.isr().size() == brokers.size());
  }

  /** Hands over the topic's committed records, each partition's in order. */
  public void readCommitted(Consumer<ConsumerRecord<String, String>> reader) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", address, "isolation.level", "read_committed");
    List<TopicPartition> partitions =
        IntStream.range(0, PARTITIONS).mapToObj(each -> new TopicPartition(TOPIC, each)).toList();
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      Set<TopicPartition> unread = new HashSet<>(partitions);
      while (!unread.isEmpty()) {
        consumer.poll(Duration.ofMillis(100)).forEach(reader);
        unread.removeIf(each -> consumer.position(each) >= ends.getOrDefault(each, 0L));
      }
    }
  }

  @Override
  public void close() throws IOException {
    admin.close(Duration.ZERO);
    Node.closeAll(brokers);
  }

  private static <T> T resultOf(Future<T> request) throws IOException, InterruptedException {
    try {
      return request.get();
    } catch (ExecutionException e) {
      throw new IOException("Cannot ask the brokers: " + e.getCause(), e);
    }
  }
}
