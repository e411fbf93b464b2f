package io.dateline.kafka.client;

import static java.util.Objects.requireNonNull;

import io.dateline.api.support.ClockWatch;
import io.dateline.api.support.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeFeaturesOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTransactionsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Questions to the brokers. Unlike the consumer it is thread-safe, so a claim can ask them too. */
public final class Cluster {
  public static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
  private static final int TIMEOUT_MILLIS = (int) TIMEOUT.toMillis();
  private static final int COORDINATOR_WAIT_MILLIS = 3000;
  private static final int RETRY_MILLIS = 100;

  private final ClockWatch clockWatch;
  private final Connection connection;
  private final String group;
  private volatile Admin admin;
  private boolean isClosed;

  /** {@code group} is empty for a writer. */
  public Cluster(Connection connection, String group) {
    this.admin = Admin.create(connection.commonSettings());
    this.connection = connection;
    this.group = group;
    this.clockWatch = ClockWatch.start(this::renewClient);
  }

  public Connection connection() {
    return connection;
  }

  /** Names the agents that can take over each other's partitions. */
  public String scope() throws IOException {
    return "kafka\n" + id() + "\n" + group;
  }

  /** The cluster's id in such a scope. */
  public static String idIn(String scope) {
    return scope.split("\n", -1)[1];
  }

  /** Throws if the brokers are away. */
  public void requireAnswer() throws IOException {
    id();
  }

  String id() throws IOException {
    return await(
        admin.describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS)).clusterId());
  }

  public Set<String> topicNames() throws IOException {
    return await(admin.listTopics(new ListTopicsOptions().timeoutMs(TIMEOUT_MILLIS)).names());
  }

  /** The id of each of the topics that exists. */
  public Map<String, String> topicIds(Collection<String> topics) throws IOException {
    Map<String, String> ids = new HashMap<>();
    streamsOf(topics).forEach(stream -> ids.put(stream.partition().topic(), stream.topicId()));
    return ids;
  }

  /** Every partition of those of the topics that exist. */
  public List<KafkaStream> streamsOf(Collection<String> topics) throws IOException {
    List<KafkaStream> streams = new ArrayList<>();
    for (var answer :
        admin
            .describeTopics(topics, new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
            .topicNameValues()
            .values()) {
      awaitUnless(UnknownTopicOrPartitionException.class, answer)
          .ifPresent(
              topic -> {
                String id =
                    topic.topicId() == null || topic.topicId().equals(Uuid.ZERO_UUID)
                        ? ""
                        : topic.topicId().toString();
                topic
                    .partitions()
                    .forEach(
                        each ->
                            streams.add(
                                new KafkaStream(
                                    new TopicPartition(topic.name(), each.partition()), id)));
              });
    }
    return streams;
  }

  /** The group's offset for each of the partitions that has one. */
  public Map<TopicPartition, OffsetAndMetadata> committed(Collection<TopicPartition> partitions)
      throws IOException {
    var request = Map.of(group, new ListConsumerGroupOffsetsSpec().topicPartitions(partitions));
    Map<TopicPartition, OffsetAndMetadata> offsets =
        new HashMap<>(
            await(
                admin
                    .listConsumerGroupOffsets(
                        request, new ListConsumerGroupOffsetsOptions().timeoutMs(TIMEOUT_MILLIS))
                    .partitionsToOffsetAndMetadata()));
    offsets.values().removeIf(Objects::isNull);
    return offsets;
  }

  public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which)
      throws IOException {
    return offsets(partitions, which, IsolationLevel.READ_COMMITTED);
  }

  /** -1 if the partition has none of that kind. */
  public long offset(TopicPartition partition, OffsetSpec which) throws IOException {
    return requireNonNull(offsets(List.of(partition), which).get(partition));
  }

  /** For those of the partitions whose brokers tell it. */
  public Map<TopicPartition, Integer> leaderEpochs(Collection<TopicPartition> partitions)
      throws IOException {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, OffsetSpec.latest()));
    Map<TopicPartition, Integer> epochs = new HashMap<>();
    await(admin.listOffsets(request, new ListOffsetsOptions().timeoutMs(TIMEOUT_MILLIS)).all())
        .forEach(
            (partition, end) -> end.leaderEpoch().ifPresent(epoch -> epochs.put(partition, epoch)));
    return epochs;
  }

  /** Under KRaft, which has this feature, a topic's id never changes. */
  public boolean keepsTopicIds() throws IOException {
    var options = new DescribeFeaturesOptions().timeoutMs(TIMEOUT_MILLIS);
    return await(admin.describeFeatures(options).featureMetadata())
        .finalizedFeatures()
        .containsKey("metadata.version");
  }

  /** One broker's settings, or none if this agent may not read them. */
  public Map<String, String> brokerConfig() throws IOException {
    var options = new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS);
    String broker = await(admin.describeCluster(options).nodes()).iterator().next().idString();
    return configOf(new ConfigResource(ConfigResource.Type.BROKER, broker));
  }

  public long highWatermark(TopicPartition partition) throws IOException {
    return requireNonNull(highWatermarks(List.of(partition)).get(partition));
  }

  public Map<TopicPartition, Long> highWatermarks(Collection<TopicPartition> partitions)
      throws IOException {
    return offsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** Returns at once. If the brokers answer, another thread hands on the high watermarks. */
  public void askForEnds(
      Collection<TopicPartition> partitions, Consumer<Map<TopicPartition, Long>> receiver) {
    var unused =
        askForOffsets(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
            .toCompletionStage()
            .thenAccept(receiver);
  }

  /** Whether this user has the permission that brokers before 2.8 ask of such a producer. */
  public boolean allowsIdempotence() throws IOException {
    var options =
        new DescribeClusterOptions().includeAuthorizedOperations(true).timeoutMs(TIMEOUT_MILLIS);
    Set<AclOperation> allowed = await(admin.describeCluster(options).authorizedOperations());
    return allowed != null && allowed.contains(AclOperation.IDEMPOTENT_WRITE);
  }

  /** How many brokers are running. */
  public int brokers() throws IOException {
    return await(
            admin.describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS)).nodes())
        .size();
  }

  /** Nothing if there is no such topic. */
  public Optional<TopicDescription> describe(String topic) throws IOException {
    var options = new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS);
    return awaitUnless(
            UnknownTopicOrPartitionException.class,
            admin.describeTopics(List.of(topic), options).allTopicNames())
        .map(topics -> topics.get(topic));
  }

  /** Whether the topic exists, and this agent may know of it. */
  public boolean shows(String topic) throws IOException {
    try {
      return describe(topic).isPresent();
    } catch (IOException e) {
      if (e.getCause() instanceof TopicAuthorizationException) {
        return false;
      }
      throw e;
    }
  }

  /** Waits for a topic that is being created. */
  public Optional<TopicDescription> awaitTopic(String topic, Duration patience) throws IOException {
    long deadlineNanos = System.nanoTime() + patience.toNanos();
    Optional<TopicDescription> found = describe(topic);
    while (found.isEmpty() && System.nanoTime() - deadlineNanos < 0) {
      try {
        Thread.sleep(RETRY_MILLIS);
      } catch (InterruptedException e) {
        throw failure(e);
      }
      found = describe(topic);
    }
    return found;
  }

  /** A topic's settings, or none if this agent may not read them. */
  public Map<String, String> configOf(String topic) throws IOException {
    return configOf(new ConfigResource(ConfigResource.Type.TOPIC, topic));
  }

  private Map<String, String> configOf(ConfigResource resource) throws IOException {
    var request = List.of(resource);
    var options = new DescribeConfigsOptions().timeoutMs(TIMEOUT_MILLIS);
    return awaitUnless(AuthorizationException.class, admin.describeConfigs(request, options).all())
        .stream()
        .flatMap(configs -> configs.values().stream())
        .flatMap(config -> config.entries().stream())
        .filter(entry -> entry.value() != null)
        .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
  }

  /** Another agent may be quicker, which is as good. */
  public void create(NewTopic topic) throws IOException {
    var options = new CreateTopicsOptions().timeoutMs(TIMEOUT_MILLIS);
    var unused =
        awaitUnless(TopicExistsException.class, admin.createTopics(List.of(topic), options).all());
  }

  /** Has the brokers look for a transaction's coordinator, which makes them create its log. */
  public void askForCoordinator(String transactionalId) throws IOException {
    var options = new DescribeTransactionsOptions().timeoutMs(COORDINATOR_WAIT_MILLIS);
    var unused =
        awaitUnless(
            KafkaException.class,
            admin.describeTransactions(List.of(transactionalId), options).all());
  }

  public synchronized void close() {
    isClosed = true;
    clockWatch.close();
    admin.close(Duration.ZERO);
  }

  /** A client from before the clock was set back would not reconnect until it had caught up. */
  private void renewClient() {
    Admin old = admin;
    synchronized (this) {
      if (isClosed) {
        return;
      }
      try {
        admin = Admin.create(connection.commonSettings());
      } catch (KafkaException e) {
        LOG.warn("Cannot connect anew to Kafka at {}: {}", connection, connection.causeOf(e));
        return;
      }
    }
    old.close(TIMEOUT);
  }

  public IOException failure(Throwable cause) {
    boolean silent =
        cause instanceof TimeoutException
            || cause instanceof org.apache.kafka.common.errors.TimeoutException;
    return connection.failure(
        "Cannot query Kafka at "
            + connection.servers()
            + ": "
            + (silent
                ? "no answer. Check that the brokers are up, and the address and security settings."
                : Failures.describe(cause)),
        cause);
  }

  private Map<TopicPartition, Long> offsets(
      Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation)
      throws IOException {
    return await(askForOffsets(partitions, which, isolation));
  }

  private KafkaFuture<Map<TopicPartition, Long>> askForOffsets(
      Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    partitions.forEach(partition -> request.put(partition, which));
    return admin
        .listOffsets(request, new ListOffsetsOptions(isolation).timeoutMs(TIMEOUT_MILLIS))
        .all()
        .thenApply(
            answers -> {
              Map<TopicPartition, Long> offsets = new HashMap<>();
              answers.forEach((partition, found) -> offsets.put(partition, found.offset()));
              return offsets;
            });
  }

  private <T> Optional<T> awaitUnless(Class<? extends Exception> harmless, KafkaFuture<T> answer)
      throws IOException {
    try {
      return Optional.ofNullable(await(answer));
    } catch (IOException e) {
      if (harmless.isInstance(e.getCause())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private <T> T await(KafkaFuture<T> answer) throws IOException {
    try {
      return answer.get(2L * TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      throw failure(e.getCause() == null ? e : e.getCause());
    }
  }
}
