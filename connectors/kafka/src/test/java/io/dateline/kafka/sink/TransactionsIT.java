package io.dateline.kafka.sink;

import static io.dateline.api.Sink.Urgency.REQUESTED;
import static io.dateline.kafka.sink.Writing.STREAM;
import static io.dateline.kafka.sink.Writing.batch;
import static io.dateline.kafka.sink.Writing.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class TransactionsIT extends WritingFixture {
  @Test
  void aNewWriterFencesTheOldOneAndStartsAtItsLastCommit() throws Exception {
    Sink.Writer old = out.claim(out.start(Replay.LOCAL));
    old.write(batch(2, "a", "b"));
    assertThat(old.checkpointIfDue(REQUESTED)).isTrue();
    old.write(batch(3, "c"));
    await().atMost(Duration.ofMinutes(1)).until(() -> uncommitted().contains("c"));

    Sink.Writer fresh = out.claim(out.start(Replay.LOCAL));

    assertThat(fresh.startPositions()).isEqualTo(Map.of(STREAM, Position.at(2)));
    assertThatThrownBy(old::release)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("a copy of this agent");
    fresh.write(batch(4, "c", "d"));
    fresh.release();
    assertThat(out.committed()).containsExactly("a", "b", "c", "d");
    assertThat(uncommitted()).containsExactly("a", "b", "c", "c", "d");
    assertThat(out.counter(KafkaStore.TRANSACTIONAL)).isEqualTo(1);
  }

  @Test
  void thePositionsTopicTakesRecordsFromAClockThatIsAhead() throws Exception {
    out.set("positionsTopic", "ahead");
    out.claim(out.start(Replay.LOCAL)).release();
    long tomorrowMillis = System.currentTimeMillis() + Duration.ofDays(1).toMillis();

    try (var producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", kafka.bootstrapServers()),
            new StringSerializer(),
            new StringSerializer())) {
      assertThat(
              producer
                  .send(new ProducerRecord<>("ahead", 0, tomorrowMillis, "k", "v"))
                  .get()
                  .timestamp())
          .isLessThan(tomorrowMillis);
    }
  }

  @Test
  void keepsFingerprintsAndDropsForgottenAndVanishedStreams() throws Exception {
    Sink.Store store = out.start(Replay.LOCAL);
    Sink.Writer writer = out.claim(store);
    Position kept = new Position(7, "inode 12\n/var/日志");
    writer.write(Batch.of("kept", kept, List.of()));
    writer.write(Batch.of("forgotten", Position.at(8), List.of()));
    writer.write(Batch.of("vanished", Position.at(9), List.of()));
    writer.checkpointIfDue(REQUESTED);
    writer.write(Batch.of("forgotten", Position.FORGOTTEN, List.of()));
    writer.release();

    assertThat(storedIn(store, Set.of("vanished"))).containsOnlyKeys(STREAM, "kept", "vanished");
    assertThat(storedIn(store, Set.of())).isEqualTo(Map.of(STREAM, Position.at(0), "kept", kept));
  }

  @Test
  void findsItsLastCommitBehindAnotherAgentsOpenTransaction() throws Exception {
    out.set("positionsTopic", "crowded");
    kafka
        .admin()
        .createTopics(
            List.of(
                new NewTopic("crowded", 1, (short) 1).configs(Map.of("cleanup.policy", "compact"))))
        .all()
        .get();
    Sink.Store store = out.start(Replay.LOCAL);
    Sink.Writer writer = out.claim(store);
    try (var other = kafka.producer(Map.of("transactional.id", "other"))) {
      other.initTransactions();
      other.beginTransaction();
      for (int agent = 0; agent < 1000; agent++) {
        byte[] key = PositionFormat.of("agent " + agent, "out").key(STREAM);
        var unused =
            other.send(new ProducerRecord<>("crowded", key, PositionFormat.value(Position.at(99))));
      }
      other.flush();
      writer.write(batch(5, "a"));
      writer.release();

      FutureTask<Sink.Writer> claim = new FutureTask<>(() -> out.claim(store));
      new Thread(claim).start();
      assertThatThrownBy(() -> claim.get(1, TimeUnit.SECONDS))
          .isInstanceOf(java.util.concurrent.TimeoutException.class);
      other.commitTransaction();

      assertThat(claim.get().startPositions()).isEqualTo(Map.of(STREAM, Position.at(5)));
    }
  }

  @Test
  void startsEvenIfTheProducerIsToldNeverToBlock() throws Exception {
    out.set("kafka.producer.max.block.ms", 0).deliver(Replay.LOCAL, event("a"));

    assertThat(out.committed()).containsExactly("a");
  }

  @Test
  void oneKeyTurnsThemOff() throws Exception {
    out.set("transactions", false).deliver(Replay.LOCAL, event("a"));

    // A transaction would have left its marker at offset 1.
    assertThat(kafka.endOffsets(out.name()).values()).containsExactly(1L);
  }

  @Test
  void aPositionsTopicThatExpiresIsNotTrusted() throws Exception {
    kafka.createTopic("expiring", 1);

    assertThat(out.set("positionsTopic", "expiring").deliver(Replay.LOCAL, event("a"))).isEmpty();

    assertThat(out.committed()).containsExactly("a");
    assertThat(out.counter(KafkaStore.TRANSACTIONAL)).isZero();
  }

  private Map<String, Position> storedIn(Sink.Store store, Set<String> vanished)
      throws IOException {
    Map<String, Position> seen = new HashMap<>();
    Claim.Resolver resolver =
        stored -> {
          seen.putAll(stored);
          return new Claim.Starts(Map.of(STREAM, stored.get(STREAM)), Set.of(), vanished);
        };
    out.claim(store, new Claim(out.name(), Set.of(STREAM), resolver)).release();
    return seen;
  }

  private List<String> uncommitted() throws Exception {
    List<String> bodies = new ArrayList<>();
    kafka.read(
        out.name(),
        IsolationLevel.READ_UNCOMMITTED,
        record -> bodies.add(new String(record.value(), UTF_8)));
    return bodies;
  }
}
