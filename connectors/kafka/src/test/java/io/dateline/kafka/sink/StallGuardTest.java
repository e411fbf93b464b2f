package io.dateline.kafka.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class StallGuardTest {
  @Test
  @Timeout(60)
  void aCallThatWaitsForSilentBrokersFailsAndItsProducerIsClosed() throws Exception {
    Producer<byte[], byte[]> producer;
    Thread watch;
    try (ServerSocket broker = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      // These timeouts stand in for a clock that has an hour to catch up.
      producer =
          new KafkaProducer<>(
              Map.of(
                  "bootstrap.servers",
                  "127.0.0.1:" + broker.getLocalPort(),
                  "max.block.ms",
                  3_600_000,
                  "request.timeout.ms",
                  3_600_000),
              new ByteArraySerializer(),
              new ByteArraySerializer());
      StallGuard guard = new StallGuard(producer, Duration.ofMillis(20));
      watch = new Thread(guard::closeOnceStalled);
      watch.start();

      assertThatThrownBy(() -> guard.run(to -> to.partitionsFor("t")))
          .isInstanceOf(KafkaException.class)
          .hasMessageContaining("clock was set back");
      assertThat(Thread.currentThread().isInterrupted()).isFalse();
      assertThatThrownBy(() -> guard.run(Producer::flush)).isInstanceOf(KafkaException.class);
      guard.closeProducer(Duration.ofHours(1));
    }
    watch.join();
    assertThatThrownBy(() -> producer.send(new ProducerRecord<>("t", new byte[0])))
        .hasMessageContaining("closed");
  }
}
