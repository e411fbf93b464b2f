package io.dateline.testkit;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.Feature;
import org.apache.kafka.server.common.MetadataVersion;

/** A real single-node KRaft broker in this JVM. */
public final class KafkaBroker implements AutoCloseable {
  /** The one account of {@link #saslServers()}. */
  public static final String SASL_USER = "lander";

  public static final String SASL_PASSWORD = "open-sesame-4711";

  /** That account as a client's {@code sasl.jaas.config}. */
  public static final String SASL_LOGIN =
      "%s required username=\"%s\" password=\"%s\";"
          .formatted(PlainLoginModule.class.getName(), SASL_USER, SASL_PASSWORD);

  private static final int NODE_ID = 1;
  private static final String CONTROLLER = "CONTROLLER";

  private final KafkaConfig config;
  private final String bootstrapServers;
  private final String saslServers;
  private final Admin admin;
  private KafkaRaftServer server;

  private KafkaBroker(KafkaConfig config, String bootstrapServers, String saslServers) {
    this.saslServers = saslServers;
    this.config = config;
    this.server = launch(config);
    this.bootstrapServers = bootstrapServers;
    this.admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers));
  }

  /** Starts a new cluster that keeps its logs in {@code dir}. */
  public static KafkaBroker start(Path dir) throws Exception {
    return start(dir, Map.of());
  }

  /** {@code overrides} are settings of the broker. */
  public static KafkaBroker start(Path dir, Map<String, String> overrides) throws Exception {
    String broker = Loopback.address(Loopback.freePort());
    String sasl = Loopback.address(Loopback.freePort());
    String logDir = dir.toAbsolutePath().toString();
    format(logDir, Uuid.randomUuid(), NODE_ID);
    Map<String, String> settings = settings(logDir, broker, sasl, Loopback.freeAddress());
    settings.putAll(overrides);
    return new KafkaBroker(new KafkaConfig(settings, false), broker, sasl);
  }

  /** Stops the broker, runs {@code meanwhile}, and starts it again on the same ports and logs. */
  public void restart(Callable<?> meanwhile) throws Exception {
    server.shutdown();
    server.awaitShutdown();
    meanwhile.call();
    server = launch(config);
  }

  /**
   * Formats {@code dir} for one node of a new cluster, and gives its settings. The caller names the
   * quorum's voters.
   */
  public static Map<String, String> prepareNode(
      Path dir, Uuid cluster, int nodeId, String broker, String controller) throws Exception {
    String logDir = dir.toAbsolutePath().toString();
    format(logDir, cluster, nodeId);
    Map<String, String> settings = settings(logDir, broker, Loopback.freeAddress(), controller);
    settings.put("node.id", String.valueOf(nodeId));
    return settings;
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** The same broker, for clients that log in with SASL_PLAINTEXT and the PLAIN mechanism. */
  public String saslServers() {
    return saslServers;
  }

  /** A shared client, closed with the broker. */
  public Admin admin() {
    return admin;
  }

  /** Returns once every partition has a leader that answers. */
  public void createTopic(String name, int partitions)
      throws ExecutionException, InterruptedException {
    Uuid id =
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).topicId(name).get();
    await("the leaders of " + name)
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptionsInstanceOf(ExecutionException.class)
        .dontCatchUncaughtExceptions()
        // The broker may still serve a deleted topic of the same name.
        .until(() -> idOf(name).equals(id) && endOffsets(name).size() == partitions);
  }

  private Uuid idOf(String topic) throws ExecutionException, InterruptedException {
    return requireNonNull(admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic))
        .topicId();
  }

  /** A new producer, which the caller closes. */
  public KafkaProducer<byte[], byte[]> producer() {
    return producer(Map.of());
  }

  public KafkaProducer<byte[], byte[]> producer(Map<String, ?> overrides) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("bootstrap.servers", bootstrapServers);
    settings.put("batch.size", 256 * 1024);
    settings.putAll(overrides);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public Map<TopicPartition, Long> endOffsets(String topic)
      throws ExecutionException, InterruptedException {
    return endOffsets(topic, IsolationLevel.READ_UNCOMMITTED);
  }

  private Map<TopicPartition, Long> endOffsets(String topic, IsolationLevel isolation)
      throws ExecutionException, InterruptedException {
    Map<TopicPartition, OffsetSpec> query = new HashMap<>();
    for (var description : admin.describeTopics(List.of(topic)).allTopicNames().get().values()) {
      for (var partition : description.partitions()) {
        query.put(new TopicPartition(topic, partition.partition()), OffsetSpec.latest());
      }
    }
    Map<TopicPartition, Long> ends = new HashMap<>();
    admin
        .listOffsets(query, new ListOffsetsOptions(isolation))
        .all()
        .get()
        .forEach((p, end) -> ends.put(p, end.offset()));
    return ends;
  }

  /** Hands over every record that the topic now holds for a reader of this isolation level. */
  public void read(
      String topic, IsolationLevel isolation, Consumer<ConsumerRecord<byte[], byte[]>> reader)
      throws ExecutionException, InterruptedException {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            bootstrapServers,
            "isolation.level",
            isolation.toString(),
            "fetch.max.wait.ms",
            10);
    try (var consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(endOffsets(topic).keySet());
      consumer.seekToBeginning(consumer.assignment());
      for (var end : consumer.endOffsets(consumer.assignment()).entrySet()) {
        while (consumer.position(end.getKey()) < end.getValue()) {
          consumer.poll(Duration.ofMillis(100)).forEach(reader);
        }
      }
    }
  }

  /** The topic's committed records, once no transaction in it is undecided. */
  public void readCommitted(String topic, Consumer<ConsumerRecord<byte[], byte[]>> reader)
      throws ExecutionException, InterruptedException {
    await("the end of the transactions in " + topic)
        .atMost(Duration.ofMinutes(2))
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .until(() -> endOffsets(topic, IsolationLevel.READ_COMMITTED).equals(endOffsets(topic)));
    read(topic, IsolationLevel.READ_COMMITTED, reader);
  }

  /** How many of the topic's offsets the group has yet to commit. */
  public long lag(String group, String topic) throws ExecutionException, InterruptedException {
    Map<TopicPartition, OffsetAndMetadata> committed =
        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get();
    long lag = 0;
    for (var end : endOffsets(topic).entrySet()) {
      OffsetAndMetadata reached = committed.get(end.getKey());
      lag += end.getValue() - (reached == null ? 0 : reached.offset());
    }
    return lag;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    server.shutdown();
    server.awaitShutdown();
  }

  private static KafkaRaftServer launch(KafkaConfig config) {
    var server = new KafkaRaftServer(config, Time.SYSTEM);
    server.startup();
    return server;
  }

  private static void format(String logDir, Uuid cluster, int nodeId) throws Exception {
    new Formatter()
        .setPrintStream(
            new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
        .setNodeId(nodeId)
        .setClusterId(cluster.toString())
        .setSupportedFeatures(Feature.PRODUCTION_FEATURES)
        .setReleaseVersion(MetadataVersion.latestProduction())
        .setControllerListenerName(CONTROLLER)
        .setMetadataLogDirectory(logDir)
        .addDirectory(logDir)
        .run();
  }

  private static Map<String, String> settings(
      String logDir, String broker, String sasl, String controller) {
    String listeners = "PLAINTEXT://" + broker + ",SASL_PLAINTEXT://" + sasl;
    Map<String, String> settings = new HashMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", String.valueOf(NODE_ID));
    settings.put("log.dirs", logDir);
    settings.put("listeners", listeners + "," + CONTROLLER + "://" + controller);
    settings.put("advertised.listeners", listeners);
    settings.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT," + CONTROLLER + ":PLAINTEXT");
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put(
        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
        "%s required user_%s=\"%s\";"
            .formatted(PlainLoginModule.class.getName(), SASL_USER, SASL_PASSWORD));
    settings.put("controller.listener.names", CONTROLLER);
    settings.put("controller.quorum.voters", NODE_ID + "@" + controller);
    settings.put("controlled.shutdown.enable", "false");
    // A busy machine must not make the controller fence its only broker.
    settings.put("broker.session.timeout.ms", "120000");
    settings.put("auto.create.topics.enable", "false");
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("group.min.session.timeout.ms", "500");
    settings.put("group.consumer.min.heartbeat.interval.ms", "500");
    settings.put("group.consumer.heartbeat.interval.ms", "500");
    settings.put("offsets.topic.replication.factor", "1");
    settings.put("offsets.topic.num.partitions", "1");
    settings.put("transaction.state.log.replication.factor", "1");
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("transaction.state.log.num.partitions", "1");
    settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(4 << 20));
    // Records carry old timestamps, which would expire at once.
    settings.put("log.retention.ms", "-1");
    return settings;
  }
}
