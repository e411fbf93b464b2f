package io.dateline.iceberg;

import static io.dateline.iceberg.Rig.MIDNIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableCompactionIT {
  private static final String DAY = "/ods.t/dt=2022-06-07";

  @TempDir Path dir;

  @Test
  void aCompleteDayBecomesOneFileWithFewRowGroupsAndTheSameRows() throws IOException {
    Random random = new Random(19);
    List<String> bodies = new ArrayList<>();
    try (Rig rig = new Rig(dir).start()) {
      for (int file = 0; file < 12; file++) {
        String[] some = new String[file == 5 ? 6000 : 300];
        int noiseBytes = file == 5 ? 800 : 4;
        Arrays.setAll(some, i -> bodyOf(bodies.size() + i, noiseBytes, random));
        rig.land("t", MIDNIGHT - 1, some);
        bodies.addAll(List.of(some));
      }
      rig.land("t", MIDNIGHT, "{'id':-1}");
      rig.land("t", MIDNIGHT, "{'id':-2}");
      List<String> before = rig.rows("t", "to_json(file)");
      rig.maintain("t");
      assertThat(rig.list(DAY)).hasSize(12);

      rig.completeUntil("t", MIDNIGHT);
      rig.maintain("t");

      assertThat(rig.list(DAY)).singleElement().asString().endsWith("-9300-merged.parquet");
      assertThat(rig.list("/ods.t/dt=2022-06-08")).hasSize(2);
      assertThat(OtherEngine.filesOf(rig.engine("t")))
          .map(file -> file.splitOffsets().size())
          .containsExactlyInAnyOrder(2, 1, 1);
      assertThat(sorted(rig.rows("t", "to_json(file)"))).isEqualTo(sorted(before));
      assertThat(sorted(rig.recordsIn(DAY)))
          .isEqualTo(sorted(rig.recordsOf(bodies.toArray(String[]::new))));
      assertThat(rig.read("t").summary("dateline.complete-until"))
          .contains("2022-06-08T00:00:00+08:00");
    }
  }

  @Test
  void filesStopAtTheTargetSizeAndOutlastExpiryForJobsThatReadThem() throws IOException {
    try (Rig rig =
        new Rig(
                dir,
                "tableProperties.history.expire.max-snapshot-age-ms",
                "1",
                "tableProperties.history.expire.min-snapshots-to-keep",
                "1")
            .start()) {
      for (int id = 0; id < 6; id++) {
        rig.land("t", MIDNIGHT - 1, "{'id':" + id + "}");
      }
      List<DataFile> small = OtherEngine.filesOf(rig.engine("t"));
      rig.engine("t")
          .updateProperties()
          .set(
              TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
              "" + (small.get(0).fileSizeInBytes() * 7 / 2))
          .commit();
      rig.completeUntil("t", MIDNIGHT);
      rig.maintain("t");

      assertThat(OtherEngine.filesOf(rig.engine("t")))
          .map(DataFile::recordCount)
          .containsExactly(3L, 3L);
      assertThat(rig.engine("t").snapshots()).hasSize(2);
      assertThat(small)
          .allMatch(file -> Files.exists(Path.of(file.location().replace("file://", ""))));
    }
  }

  @Test
  void rowsThatADeleteFileHidesDoNotComeBack() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      for (long millis : List.of(MIDNIGHT - 1, MIDNIGHT - 1, MIDNIGHT, MIDNIGHT)) {
        rig.land("t", millis, "{'id':1}");
      }
      BaseTable table = rig.engine("t");
      table
          .newRowDelta()
          .addDeletes(
              FileMetadata.deleteFileBuilder(table.spec())
                  .ofPositionDeletes()
                  .withPath("file://" + dir + "/deletes.parquet")
                  .withPartitionPath("dt=2022-06-07")
                  .withFileSizeInBytes(1)
                  .withRecordCount(1)
                  .build())
          .commit();
      rig.completeUntil("t", MIDNIGHT + Duration.ofDays(1).toMillis());
      rig.maintain("t");

      assertThat(rig.list(DAY)).hasSize(2);
      assertThat(rig.list("/ods.t/dt=2022-06-08")).hasSize(1);
    }
  }

  private static String bodyOf(int id, int noiseBytes, Random random) {
    byte[] noise = new byte[noiseBytes];
    random.nextBytes(noise);
    return "{'id':%d,'ok':%b,'price':%d.25,'big':1%020d,'items':[%s],'noise':'%s','shop':%s}"
        .formatted(
            id,
            random.nextBoolean(),
            random.nextInt(100),
            id,
            String.join(
                ",", Collections.nCopies(id % 3, "{'sku':'s" + id % 7 + "','tags':[1,null]}")),
            Base64.getEncoder().encodeToString(noise),
            id % 5 == 0 ? "null" : id % 11 == 0 ? "'closed'" : "{'city':'上海'}");
  }

  private static List<String> sorted(List<String> all) {
    return all.stream().sorted().toList();
  }

  @Test
  void rowsOfFormatThreeKeepTheirIds() throws IOException {
    try (Rig rig = new Rig(dir, "tableProperties.format-version", "3").start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      rig.land("t", MIDNIGHT - 1, "{'id':2}");
      rig.completeUntil("t", MIDNIGHT);
      rig.maintain("t");
      assertThat(OtherEngine.filesOf(rig.engine("t")))
          .map(DataFile::firstRowId)
          .containsExactlyInAnyOrder(0L, 1L);
    }
  }

  @Test
  void aDayThatWasPassedIsLookedAtAgainOnlyWithNewFiles() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      rig.land("t", MIDNIGHT - 1, "{'id':2,'other':2}");
      rig.completeUntil("t", MIDNIGHT);
      rig.maintain("t");
      Path files = dir.resolve("ods/t/data");
      Path away = Files.move(files, dir.resolve("away"));
      rig.maintain("t");
      Files.move(away, files);
      assertThat(rig.list(DAY)).hasSize(2);

      rig.land("t", MIDNIGHT - 1, "{'id':3,'other':3}");
      rig.maintain("t");

      assertThat(rig.list(DAY)).hasSize(2).anyMatch(name -> name.endsWith("-2-merged.parquet"));
    }
  }
}
