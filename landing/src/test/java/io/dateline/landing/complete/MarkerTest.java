package io.dateline.landing.complete;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.storage.MemoryStorage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.InstantSource;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MarkerTest {
  private static void mark(MemoryStorage storage) throws IOException {
    Environment environment = Environments.inline("7@host", InstantSource.system(), new Random(1));
    new Marker(new Ledgers(storage, "/out/_dateline", environment)).mark("/out/day");
  }

  @Test
  void removesTheDraftOfOneThatDied() throws IOException {
    MemoryStorage storage = new MemoryStorage();
    storage.write("/out/day/_MARKING.1", new byte[0]);

    mark(storage);

    assertThat(storage.paths()).containsExactly("/out/day/_SUCCESS");
  }

  @Test
  void losingTheRaceToMarkIsNoFailure() throws IOException {
    MemoryStorage storage =
        new MemoryStorage() {
          @Override
          public Output create(String path) throws IOException {
            super.create("/out/day/_SUCCESS").finish();
            return super.create(path);
          }
        };

    mark(storage);

    assertThat(storage.paths()).containsExactly("/out/day/_SUCCESS");
  }

  @Test
  void aMarkerThatNobodyWroteIsAFailure() {
    MemoryStorage storage =
        new MemoryStorage() {
          @Override
          public Output create(String path) throws IOException {
            throw new AccessDeniedException(path);
          }
        };

    assertThatThrownBy(() -> mark(storage))
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageStartingWith("/out/day/_");
  }
}
