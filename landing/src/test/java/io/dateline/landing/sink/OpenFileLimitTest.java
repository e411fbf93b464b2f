package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Claim;
import io.dateline.api.Host;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.config.Problems;
import io.dateline.api.config.Settings;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.storage.MemoryStorage;
import java.io.IOException;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OpenFileLimitTest {
  private static final int ROOM_FOR_FILES = 70;
  private static final int DAYS = 200;

  /** Like a small cluster, which has room to reserve only so many blocks. */
  private static final class CrampedStorage extends MemoryStorage {
    private final Set<String> open = new HashSet<>();

    @Override
    public Output create(String path) throws IOException {
      if (path.contains("/_staging/") && open.size() >= ROOM_FOR_FILES) {
        throw new IOException("could only be written to 0 nodes");
      }
      Output output = super.create(path);
      open.add(path);
      return new Output() {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          output.write(bytes, offset, length);
        }

        @Override
        public void sync() {}

        @Override
        public void finish() {
          abandon();
        }

        @Override
        public void abandon() {
          open.remove(path);
        }
      };
    }
  }

  @Test
  void aReplayThatFailsForWantOfRoomGoesOnWithFewerFiles() throws IOException {
    Map<String, String> settings =
        Map.of("hdfs.path", "file:///out/%Y-%m-%d", "hdfs.fileType", "DataStream");
    Destination sink =
        Fixtures.configure(
                Settings.of("test", settings, new Problems()), new Host(List.of(), Map.of()))
            .orElseThrow();
    Environment environment = Environments.inline("test", InstantSource.system(), new Random(1));
    CrampedStorage storage = new CrampedStorage();
    Counters counters = new Counters(Counters.Kind.SINK, "k1");
    LandingStore store =
        new LandingStore(
            sink.options(),
            () -> storage,
            environment,
            new Sink.Context(counters, 64 << 20, Replay.LOCAL));
    List<Event> days =
        LongStream.range(0, DAYS)
            .mapToObj(
                day ->
                    Event.read(
                        new byte[1], day, TimeUnit.DAYS.toMillis(19_000 + day), Headers.NONE))
            .toList();

    int failures = 0;
    for (boolean landed = false; !landed && failures < 10; ) {
      Sink.Writer writer = store.claim(Claim.resuming("scope", Set.of("s")));
      try {
        writer.write(Batch.of("s", Position.at(DAYS), days));
        writer.checkpointIfDue(Sink.Urgency.REQUESTED);
        writer.release();
        landed = true;
      } catch (IOException e) {
        writer.abandon();
        failures++;
      }
    }
    assertThat(failures).isBetween(2, 4);
    assertThat(storage.paths()).filteredOn(path -> path.startsWith("/out/20")).hasSize(DAYS);
  }
}
