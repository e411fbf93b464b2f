package io.dateline.landing.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.landing.storage.MemoryObjectStore;
import io.dateline.landing.storage.MemoryStorage;
import io.dateline.landing.storage.ObjectStorage;
import io.dateline.landing.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AbortedUploadTest {
  private static final Partition YEAR =
      new Partition("/out/2022", "/out/%Y", 5000, "", Map.of(), true, false);

  private final MemoryStorage objects = new MemoryStorage();
  private boolean isDown = true;
  private final MemoryObjectStore bucket =
      new MemoryObjectStore(objects) {
        @Override
        public boolean completeUpload(PendingUpload upload, String source) throws IOException {
          if (isDown) {
            throw new IOException("timed out");
          }
          return super.completeUpload(upload, source);
        }
      };

  @Test
  void holdsThePartitionOfAFileWhoseOwnUploadAloneIsGone(@TempDir Path spool) throws IOException {
    Environment environment = Environments.inline("host", () -> Instant.EPOCH, new Random(1));
    Ledgers ledgers = new Ledgers(new ObjectStorage(bucket, spool), "/out/_dateline", environment);
    StateDirectory directory =
        new StateDirectory(ledgers, "k1", Duration.ofMinutes(10), incident -> {});
    Membership crashed =
        directory.join(Claim.resuming("group", Set.of("s")), Enrolment.NONE, Replay.LOCAL);
    String name = crashed.freshStagedName();
    StagedFile file =
        new StagedFile(name, new Target("/out/2022/log", "", YEAR), 1, 12, 0, true, "", false);
    objects.write(file.stagedPath(crashed.ledger().directory()), new byte[1]);
    crashed.checkpoint(Map.of(), List.of(file), Evidence.NONE);
    Upload listed = crashed.ledger().read().files().findFirst().orElseThrow().upload();

    bucket.abortUpload(new ObjectStore.PendingUpload(file.publishedPath(), listed.id()));
    isDown = false;
    directory.settle();

    assertThat(objects.paths())
        .doesNotContain(file.publishedPath())
        .anyMatch(path -> path.contains("/_unlisted/"));
    assertThat(ledgers.read().actions())
        .anyMatch(
            action -> action.kind() == PendingAction.Kind.LOST && action.partition().equals(YEAR));
  }
}
