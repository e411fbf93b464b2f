package io.dateline.kafka.sink;

import io.dateline.api.Guarantee;
import io.dateline.api.Interceptor;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.Source;
import io.dateline.api.config.Key;
import io.dateline.api.config.Settings;
import io.dateline.api.config.ValueType;
import io.dateline.kafka.record.RecordLayout;
import io.dateline.kafka.record.TopicChoice;
import io.dateline.kafka.source.KafkaSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A configured Kafka sink, or the side of a Kafka channel that writes.
 *
 * @param positionsTopic for its reports and, with transactions, its positions
 */
public record KafkaSink(
    String name,
    ProducerSettings producer,
    TopicChoice topic,
    RecordLayout layout,
    String positionsTopic,
    boolean allowsTransactions,
    Path quarantineDirectory)
    implements Sink {
  public static final Key<TopicChoice> TOPIC =
      Key.withDefault(
              "kafka.topic",
              new ValueType<>("topic", TopicChoice::parse),
              "default-flume-topic",
              "The topic. It may hold the escapes of `hdfs.path`; dates are in the JVM's zone.")
          .formerly("topic");
  public static final Key<Boolean> ALLOW_OVERRIDE =
      Key.withDefault(
          "allowTopicOverride",
          ValueType.BOOLEAN,
          "true",
          "Lets an event's headers choose its topic, through `topicHeader` or escapes.");

  @Override
  public String describe() {
    return "Kafka %s at %s%s"
        .formatted(
            topic.text(),
            producer.connection(),
            topic.header() == null ? "" : ", or the topic in the header " + topic.header());
  }

  @Override
  public Guarantee guarantee(Replay replay) {
    if (!producer.waitsForAllReplicas()) {
      return Guarantee.BEST_EFFORT;
    }
    return usesTransactions(replay)
        ? Guarantee.EXACTLY_ONCE_WHEN_READ_COMMITTED
        : Guarantee.AT_LEAST_ONCE;
  }

  @Override
  public Optional<String> describeCompletion(List<Source> sources) {
    return Optional.of(
        "reports to "
            + positionsTopic
            + " how far it has got, so Dateline agents that read its topics wait for it");
  }

  @Override
  public void verifyFeed(Source source, List<Interceptor> interceptors, Settings settings) {
    if (source instanceof KafkaSource kafka) {
      Loops.verify(kafka, interceptors, this, settings);
    }
  }

  @Override
  public Store open(Context context) {
    return new KafkaStore(this, context);
  }

  @Override
  public boolean stallsIfClockIsSetBack() {
    return true;
  }

  /** A shared source's streams move between agents, so no one producer could fence their writer. */
  boolean usesTransactions(Replay replay) {
    return replay == Replay.LOCAL && allowsTransactions && producer.allowsIdempotence();
  }
}
