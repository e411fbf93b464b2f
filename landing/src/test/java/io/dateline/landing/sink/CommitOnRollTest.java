package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.format.CommitMode;
import io.dateline.api.metrics.Counters;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.path.Rounding;
import io.dateline.landing.storage.MemoryObjectStore;
import io.dateline.landing.storage.MemoryStorage;
import io.dateline.landing.storage.ObjectStorage;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A writer whose files are durable only once they are closed. */
class CommitOnRollTest {
  private static final long NOON = Instant.parse("2022-06-07T12:00:00Z").toEpochMilli();
  private static final long DAY = Duration.ofDays(1).toMillis();

  private static final Claim CLAIM = Claim.resuming("scope", Set.of("s"));

  private final MemoryStorage disk = new MemoryStorage();
  private final Random random = new Random(1);
  private long nowMillis = NOON;
  private long offset;

  @Test
  void positionsMoveOnlyWhenEveryFileIsClosed() throws IOException {
    RollPolicy roll = new RollPolicy(300_000, 0, 0, 0);
    Sink.Writer writer = claim(roll);
    write(writer, NOON, NOON - DAY);

    assertThat(secondsUntilCommit(writer)).isEqualTo(300);
    assertThat(published()).hasSize(2);

    write(writer, NOON);
    nowMillis += 200_000;
    assertThat(writer.commitIsDue()).isFalse();
    assertThat(writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP)).isFalse();
    Sink.Writer afterCrash = claim(roll);
    assertThat(afterCrash.startPositions()).containsEntry("s", Position.at(2));
    assertThat(published()).hasSize(2);
    assertThat(disk.paths()).noneMatch(path -> path.contains("/_staging/"));
  }

  @Test
  void saysWhenItsCommitIsDue() throws IOException {
    Sink.Writer writer = claim(new RollPolicy(300_000, 0, 0, 0));
    write(writer, NOON);

    nowMillis += 300_000;

    assertThat(writer.commitIsDue()).isTrue();
  }

  @Test
  void afterAFailureItSoonShowsThatItCanCommit() throws IOException {
    LandingStore store = open(new RollPolicy(300_000, 0, 0, 0));
    store.claim(CLAIM).abandon();
    Sink.Writer writer = store.claim(CLAIM);
    write(writer, NOON);
    assertThat(secondsUntilCommit(writer)).isEqualTo(10);

    write(writer, NOON);
    nowMillis += 200_000;
    assertThat(writer.commitIsDue()).isFalse();
  }

  @Test
  void aFullFileDoesNotCutTheOthersShort() throws IOException {
    Sink.Writer writer = claim(new RollPolicy(300_000, 0, 2, 0));
    write(writer, NOON - DAY, NOON, NOON);

    assertThat(secondsUntilCommit(writer)).isEqualTo(300);
    assertThat(published()).hasSize(2);
  }

  @Test
  void withNoIntervalAFullFileCommits() throws IOException {
    Sink.Writer writer = claim(new RollPolicy(0, 0, 2, 0));
    write(writer, NOON - DAY, NOON, NOON);

    assertThat(secondsUntilCommit(writer)).isOne();
    assertThat(published()).hasSize(2);
  }

  @Test
  void aFileOnAnObjectStoreMayOutgrowTheSinksMemory(@TempDir Path spool) throws IOException {
    RollPolicy roll = new RollPolicy(300_000, 0, 0, 0);
    Sink.Writer writer =
        open(roll, new ObjectStorage(new MemoryObjectStore(disk), spool)).claim(CLAIM);
    byte[] body = new byte[1 << 19];
    for (; offset < 8; offset++) {
      writer.write(
          Batch.of(
              "s", Position.at(offset + 1), List.of(Event.read(body, offset, NOON, Headers.NONE))));
    }
    writer.release();
    assertThat(published()).singleElement().asString().endsWith("-8");
  }

  private Sink.Writer claim(RollPolicy roll) throws IOException {
    return open(roll).claim(CLAIM);
  }

  private LandingStore open(RollPolicy roll) {
    return open(roll, disk);
  }

  private LandingStore open(RollPolicy roll, Storage storage) {
    SinkOptions options =
        Fixtures.options(
            new PathTemplate("/out/%Y-%m-%d", "log", ZoneOffset.UTC, Rounding.NONE),
            CommitMode.ON_ROLL,
            roll,
            10,
            Duration.ofSeconds(60),
            Fixtures.completion(false, Duration.ZERO, false, Optional.empty()));
    Environment environment =
        Environments.inline("test", () -> Instant.ofEpochMilli(nowMillis), random);
    return new LandingStore(
        options,
        () -> storage,
        environment,
        new Sink.Context(new Counters(Counters.Kind.SINK, "k1"), 1 << 20, Replay.LOCAL));
  }

  private void write(Sink.Writer writer, long... timesMillis) throws IOException {
    for (long millis : timesMillis) {
      writer.write(
          Batch.of(
              "s",
              Position.at(offset + 1),
              List.of(Event.read(new byte[] {'x'}, offset++, millis, Headers.NONE))));
    }
  }

  private int secondsUntilCommit(Sink.Writer writer) throws IOException {
    int seconds = 0;
    do {
      assertThat(published()).isEmpty();
      nowMillis += 1000;
    } while (++seconds < 1000 && !writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP));
    return seconds;
  }

  private List<String> published() {
    return disk.paths().stream().filter(path -> path.startsWith("/out/2022")).toList();
  }
}
