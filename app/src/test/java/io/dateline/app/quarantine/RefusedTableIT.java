package io.dateline.app.quarantine;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.app.Run;
import io.dateline.app.ops.Days;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The way on, by commands alone, after one of two Iceberg tables has been dropped. */
class RefusedTableIT {
  @TempDir Path dir;

  @Test
  void aReplayLiftsTheHoldOfATableOnlyOnceItHasTakenItsEvents() throws IOException {
    Files.writeString(
        dir.resolve("job.conf"),
        """
   sources = r1
   channels = c1
   sinks = k1
   channels.c1.type = memory
   sources.r1.type = TAILDIR
   sources.r1.channels = c1
   sources.r1.filegroups = f1
   sources.r1.filegroups.f1 = DIR/not-here/app.*
   sources.r1.interceptors = time
   sources.r1.interceptors.time.type = event_time
   sources.r1.interceptors.time.field = ts
   sources.r1.interceptors.time.headers.app = app
   sinks.k1.type = iceberg
   sinks.k1.channel = c1
   sinks.k1.iceberg.catalog.type = hadoop
   sinks.k1.iceberg.catalog.warehouse = file://DIR
   sinks.k1.iceberg.table = ods.%{app}
   sinks.k1.iceberg.timeZone = UTC
   """
            .replace("DIR", dir.toString())
            .replaceAll("(?m)^(?=.)", "a1."));
    land(2);
    for (String table : List.of("a", "b")) {
      Files.move(dir.resolve("ods/" + table), dir.resolve("gone-" + table));
    }
    land(3);
    assertThat(run(0, "status"))
        .contains("ods.a could not be written", "ods.b could not be written");

    Files.move(dir.resolve("gone-a"), dir.resolve("ods/a"));
    assertThat(run(3, "quarantine", "replay")).contains("removed 1 event; kept 1");

    assertThat(run(0, "status"))
        .containsPattern("ods.a/dt=2022-06-03 +\\w+ +1 +1 ")
        .contains("ods.b could not be written")
        .doesNotContain("ods.a could not");
    assertThat(run(0, "retire", "ods.b/*"))
        .contains("/ods.b/dt=2022-06-03 completes with the events that it has");
    assertThat(run(0, "status")).doesNotContain("could not be written");
  }

  private void land(int day) throws IOException {
    Path file =
        Files.write(
            dir.resolve(day + ".log"),
            Stream.of("a", "b", "fine")
                .map(app -> "{\"ts\":%d,\"app\":\"%s\"}".formatted(Days.day(day), app))
                .toList());
    run(0, "land", file.toString());
  }

  private String run(int exitCode, String... words) {
    Run run =
        Run.of(
            Stream.concat(Stream.of(words), Stream.of("-f", dir.resolve("job.conf").toString()))
                .toArray(String[]::new));
    assertThat(run.exitCode()).as(run.output()).isEqualTo(exitCode);
    return run.output();
  }
}
