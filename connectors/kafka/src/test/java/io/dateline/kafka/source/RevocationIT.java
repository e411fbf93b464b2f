package io.dateline.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.engine.testing.ManualRoute;
import io.dateline.kafka.Brokers;
import io.dateline.testkit.KafkaBroker;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Under the new group protocol, the client's own thread drops a revoked partition at any moment.
 * Here it goes just before a call that names it, and the client's real state then throws.
 */
@ExtendWith(Brokers.class)
class RevocationIT {
  enum Call {
    PAUSE,
    SEEK
  }

  @ParameterizedTest
  @EnumSource
  void goesOnWithTheOtherPartitions(Call overtaken, KafkaBroker kafka) throws Exception {
    String topic = "revoked-" + overtaken;
    kafka.createTopic(topic, 2);
    TopicPartition kept = new TopicPartition(topic, 0);
    Racing consumer = new Racing(overtaken, kept);
    ManualRoute route = new ManualRoute();
    KafkaReader reader = MockReaders.on(consumer, kafka, topic, route);

    try {
      for (int step = 0; step < 3; step++) {
        reader.step();
      }

      assertThat(route.claims()).hasSize(overtaken == Call.SEEK ? 2 : 1);
      assertThat(route.claims().get(route.claims().size() - 1).streams())
          .singleElement()
          .asString()
          .startsWith(kept + "@");
      assertThat(consumer.paused()).isEmpty();
      assertThat(route.counters().readings().failure()).isEmpty();
    } finally {
      reader.close();
    }
  }

  private static final class Racing extends MockConsumer<byte[], byte[]> {
    private final Call overtaken;
    private final TopicPartition kept;

    Racing(Call overtaken, TopicPartition kept) {
      super("earliest");
      this.overtaken = overtaken;
      this.kept = kept;
    }

    @Override
    public synchronized void pause(Collection<TopicPartition> partitions) {
      revokeBefore(Call.PAUSE);
      super.pause(partitions);
    }

    @Override
    public synchronized void seek(TopicPartition partition, OffsetAndMetadata offset) {
      revokeBefore(Call.SEEK);
      super.seek(partition, offset);
    }

    @Override
    public synchronized Set<TopicPartition> paused() {
      return super.paused().stream().filter(assignment()::contains).collect(Collectors.toSet());
    }

    private void revokeBefore(Call call) {
      if (call == overtaken && assignment().size() > 1) {
        rebalance(List.of(kept));
      }
    }
  }
}
