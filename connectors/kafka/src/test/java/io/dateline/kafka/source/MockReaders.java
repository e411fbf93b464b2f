package io.dateline.kafka.source;

import io.dateline.api.Host;
import io.dateline.api.config.Problems;
import io.dateline.api.config.Settings;
import io.dateline.engine.testing.ManualRoute;
import io.dateline.kafka.KafkaSourceType;
import io.dateline.kafka.client.BoundedValues;
import io.dateline.kafka.client.Cluster;
import io.dateline.testkit.KafkaBroker;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.MockConsumer;

/** Readers whose consumer is a mock, while the rest talks to a real broker. */
final class MockReaders {
  private MockReaders() {}

  static KafkaReader on(
      MockConsumer<byte[], byte[]> consumer, KafkaBroker kafka, String topic, ManualRoute route)
      throws Exception {
    consumer.subscribe(List.of(topic));
    consumer.rebalance(kafka.endOffsets(topic).keySet());
    consumer.updateBeginningOffsets(kafka.endOffsets(topic));
    Settings settings =
        Settings.of(
            "test",
            Map.of("kafka.bootstrap.servers", kafka.bootstrapServers(), "kafka.topics", topic),
            new Problems());
    KafkaSource source =
        (KafkaSource)
            new KafkaSourceType()
                .configure("in", settings, new Host(List.of(), Map.of()))
                .orElseThrow();
    return new KafkaReader(
        source,
        consumer,
        new MetadataWatch(),
        new BoundedValues(1),
        new ReplayPace(),
        new Cluster(source.clients().connection(), topic),
        route,
        route.counters(),
        1);
  }
}
