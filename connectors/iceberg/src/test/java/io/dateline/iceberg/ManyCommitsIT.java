package io.dateline.iceberg;

import static io.dateline.iceberg.Rig.MIDNIGHT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.testkit.AppLogs;
import io.dateline.testkit.IcebergCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** What a commit reads and writes must not grow with the commits before it. */
class ManyCommitsIT {
  private static final int COMMITS = Integer.getInteger("dateline.commits", 0);
  private static final int KEPT_SNAPSHOTS = Integer.getInteger("dateline.snapshots", 120);
  private static final int COMMITS_PER_MAINTENANCE = 20;
  private static final int COMMITS_PER_DAY = 1440;
  private static final int SAMPLES = 40;

  @TempDir Path dir;

  @Test
  void snapshotsMetadataAndManifestsStayFew() throws IOException {
    try (Rig rig = rigKeeping(5).start()) {
      for (int commit = 1; commit <= 60; commit++) {
        commit(rig, "t", commit);
      }

      assertThat(rig.read("t").totalRecords()).isEqualTo(60);
      assertThat(rig.engine("t").snapshots()).hasSize(5);
      assertThat(rig.engine("t").currentSnapshot().allManifests(rig.engine("t").io()))
          .hasSizeLessThanOrEqualTo(30);
      assertThat(dir.resolve("ods/t/metadata").toFile().list())
          .filteredOn(name -> name.endsWith(".json"))
          .hasSize(21);
      assertThat(dir.resolve("ods/t/metadata").toFile().list())
          .filteredOn(name -> name.startsWith("snap-"))
          .hasSize(5);
    }
  }

  /**
   * It prints times and asserts none. Young tables take turns with the old one, so that noise hits
   * both.
   */
  @Test
  @EnabledIfSystemProperty(named = "dateline.commits", matches = "\\d+")
  void printsWhatTheTenthAndTheLastCommitsCost() throws IOException {
    try (IcebergCatalog catalog = IcebergCatalog.start(dir);
        Rig rig =
            rigKeeping(KEPT_SNAPSHOTS, "catalog.type", "rest", "catalog.uri", catalog.uri())
                .start()) {
      long[] young = new long[SAMPLES];
      long[] old = new long[SAMPLES];
      for (int commit = 1; commit <= COMMITS; commit++) {
        commit(rig, "old", commit);
      }
      for (int sample = 0; sample < SAMPLES; sample++) {
        for (int commit = 1; commit <= 10; commit++) {
          young[sample] = commit(rig, "young" + sample, commit);
        }
        old[sample] = commit(rig, "old", COMMITS + 1 + sample);
      }
      Arrays.sort(young);
      Arrays.sort(old);
      System.out.printf(
          "Medians: a tenth commit %.1f ms; one after %d %.1f ms. Metadata: %d KiB.%n",
          young[SAMPLES / 2] / 1e6,
          COMMITS,
          old[SAMPLES / 2] / 1e6,
          rig.read("old").metadata().toString().length() >> 10);
      assertThat(rig.read("old").totalRecords()).isEqualTo(COMMITS + SAMPLES);
    }
  }

  /** An agent's tables keep their snapshots by age, and here no time passes between two. */
  private Rig rigKeeping(int snapshots, String... more) {
    return new Rig(
        dir,
        Stream.concat(
                Stream.of(
                    "tableProperties.history.expire.max-snapshot-age-ms",
                    "1",
                    "tableProperties.history.expire.min-snapshots-to-keep",
                    "" + snapshots),
                Stream.of(more))
            .toArray(String[]::new));
  }

  /** Returns the nanoseconds from the event to the end of its commit. */
  private static long commit(Rig rig, String table, int number) throws IOException {
    long millis = MIDNIGHT + Duration.ofMinutes(number).toMillis();
    long startNanos = System.nanoTime();
    rig.land(table, millis, new String(new AppLogs(1).line(1, millis), UTF_8));
    long nanos = System.nanoTime() - startNanos;
    if (number % COMMITS_PER_DAY == 0) {
      rig.completeUntil(table, millis);
    }
    if (number % COMMITS_PER_MAINTENANCE == 0) {
      rig.maintain(table);
    }
    return nanos;
  }
}
