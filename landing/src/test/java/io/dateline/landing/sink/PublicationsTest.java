package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.format.CommitMode;
import io.dateline.api.metrics.Counters;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.path.Rounding;
import io.dateline.landing.storage.MemoryStorage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PublicationsTest {
  private final Counters counters = new Counters(Counters.Kind.SINK, "k1");
  private boolean isUnwritable;
  private final MemoryStorage disk =
      new MemoryStorage() {
        @Override
        public Output create(String path) throws IOException {
          if (isUnwritable) {
            throw new AccessDeniedException(path);
          }
          return super.create(path);
        }
      };

  @Test
  void aFileThatIsPublishedAgainAfterAFailureCountsOnce() throws IOException {
    LandingStore store =
        new LandingStore(
            Fixtures.options(
                new PathTemplate("/out/%Y", "log", ZoneOffset.UTC, Rounding.NONE),
                CommitMode.SYNC,
                new RollPolicy(0, 0, 1, 0),
                10,
                Duration.ofSeconds(60),
                Fixtures.completion(false, Duration.ZERO, false, Optional.empty())),
            () -> disk,
            Environments.inline("test", InstantSource.system(), new Random(1)),
            new Sink.Context(counters, 1 << 20, Replay.LOCAL));

    for (int round = 1; round <= 2; round++) {
      Sink.Writer writer = store.claim(Claim.resuming("scope", Set.of("s")));
      Event event = Event.read(new byte[] {'x'}, round, System.currentTimeMillis(), Headers.NONE);
      writer.write(Batch.of("s", Position.at(round), List.of(event)));
      writer.checkpointIfDue(Sink.Urgency.REQUESTED);
      isUnwritable = true;
      assertThatIOException().isThrownBy(() -> writer.checkpointIfDue(Sink.Urgency.REQUESTED));
      writer.abandon();
      isUnwritable = false;
    }
    store.claim(Claim.resuming("scope", Set.of("s")));

    assertThat(disk.paths()).filteredOn(path -> path.startsWith("/out/20")).hasSize(2);
    assertThat(counters.value(Counters.FILES_PUBLISHED)).isEqualTo(2);
    assertThat(counters.value(Counters.BYTES_PUBLISHED)).isEqualTo(4);
  }
}
