package io.dateline.landing.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.landing.storage.MemoryStorage;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A writer may live for months, so it must not keep copies of orphans that came to nothing. */
class SpareCopiesTest {
  private static final String STAGING =
      "/state/k1-" + UUID.nameUUIDFromBytes("k1\n".getBytes(UTF_8)) + "/_staging";

  private final Environment environment =
      Environments.inline("test", InstantSource.system(), new Random(1));
  private Environment.Step<String> afterOpeningOrphan = path -> {};
  private boolean readsFail;
  private final MemoryStorage storage =
      new MemoryStorage() {
        @Override
        public InputStream open(String path) throws IOException {
          InputStream in = super.open(path);
          if (!path.startsWith(STAGING)) {
            return in;
          }
          Environment.Step<String> once = afterOpeningOrphan;
          afterOpeningOrphan = unused -> {};
          once.apply(path);
          return readsFail ? InputStream.nullInputStream() : in;
        }
      };
  private String orphan = "";

  @BeforeEach
  void leaveAnOpenOrphan() throws IOException {
    Membership dead = join();
    orphan = dead.freshStagedName();
    Storage.Output output = dead.create(orphan);
    output.write(new byte[] {'a', '\n'}, 0, 2);
    output.sync();
    Target target = new Target("/day/log", "", Partition.NONE);
    dead.checkpoint(
        Map.of(),
        List.of(new StagedFile(orphan, target, 2, 1, 0, false, "", false)),
        Evidence.NONE);
    dead.leave();
  }

  @Test
  void theWriterThatLosesARaceDeletesItsCopy() throws IOException {
    Membership slow = join();
    Membership quick = join();
    afterOpeningOrphan = path -> quick.recover();

    slow.recover();

    assertThat(storage.list("/day")).containsExactly("log-1");
    assertThat(storage.list(STAGING)).isEmpty();
  }

  @Test
  void failedCopiesDoNotPileUp() throws IOException {
    Membership writer = join();
    readsFail = true;
    writer.recover();
    writer.recover();
    assertThat(storage.list(STAGING)).containsExactly(orphan);

    readsFail = false;
    writer.recover();
    assertThat(storage.list("/day")).containsExactly("log-1");
    assertThat(storage.list(STAGING)).isEmpty();
  }

  private Membership join() throws IOException {
    return new StateDirectory(
            new Ledgers(storage, "/state", environment), "k1", Duration.ofHours(1), incident -> {})
        .join(Claim.resuming("", Set.of()), Enrolment.NONE, Replay.LOCAL);
  }
}
