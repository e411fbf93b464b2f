package io.dateline.kafka.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.SessionLoop;
import io.dateline.engine.testing.ManualRoute;
import io.dateline.kafka.Brokers;
import io.dateline.testkit.KafkaBroker;
import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Brokers.class)
class PollIT {
  private Duration lastTimeout;

  @Test
  void aBatchWithTheInterceptorsDoesNotWaitOutAWholePoll(KafkaBroker kafka) throws Exception {
    kafka.createTopic("polled", 1);
    MockConsumer<byte[], byte[]> consumer =
        new MockConsumer<>("earliest") {
          @Override
          public synchronized ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
            lastTimeout = timeout;
            return super.poll(timeout);
          }
        };
    ManualRoute route = new ManualRoute();
    KafkaReader reader = MockReaders.on(consumer, kafka, "polled", route);
    try {
      reader.step();
      reader.step();
      assertThat(lastTimeout).isEqualTo(SessionLoop.STEP_WAIT);
      route.isIntercepting = true;
      reader.step();
      assertThat(lastTimeout).isPositive().isLessThan(SessionLoop.STEP_WAIT.dividedBy(10));
    } finally {
      reader.close();
    }
  }
}
