package io.dateline.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckerIT {
  private static final Checker FOUR_EVENTS =
      new Checker(4, id -> id < 2 ? "t/mon" : "t/tue").withBodies(CheckerIT::body);

  @TempDir Path root;

  @Test
  void acceptsEveryEventOnceAndIgnoresHiddenFiles() throws IOException {
    write("t/mon/a", lines(0, 1));
    write("t/tue/b.gz", gzip(lines(2), lines(3)));
    write("t/tue/.b.crc", lines(3));
    write("_dateline/staged", lines(3));

    assertThat(check().isExact()).isTrue();
    assertThat(check().linesByPartition()).isEqualTo(Map.of("t/mon", 2L, "t/tue", 2L));
  }

  @Test
  void catchesALostEvent() throws IOException {
    write("t/mon/a", lines(0, 1));
    write("t/tue/b", lines(2));

    assertFaults(1, 0, 0, 0);
    assertThat(check().examples()).containsExactly("event 3 is missing from t/tue");
  }

  @Test
  void catchesADoubledEvent() throws IOException {
    write("t/mon/a", lines(0, 1));
    write("t/tue/b", lines(2, 3));
    write("t/tue/c", lines(2));

    assertFaults(0, 1, 0, 0);
  }

  @Test
  void catchesAMisfiledEvent() throws IOException {
    write("t/mon/a", lines(0));
    write("t/tue/b", lines(1, 2, 3));

    assertFaults(0, 0, 1, 0);
  }

  @Test
  void catchesAlteredAndForeignLines() throws IOException {
    write("t/mon/a", lines(0, 1, 4));
    write("t/tue/b", lines(2));
    write("t/tue/c", "{\"id\":3}\nchatter\n".getBytes(UTF_8));

    assertFaults(1, 0, 0, 3);
  }

  @Test
  void catchesAGzipFileCutAnywhereButBetweenMembers() throws IOException {
    byte[] whole = gzip(lines(0), lines(1));
    int boundary = gzip(lines(0)).length;
    for (int length = 0; length < whole.length; length++) {
      if (length != boundary) {
        write("t/mon/a.gz", Arrays.copyOf(whole, length));
        assertThatThrownBy(this::check, "cut at %d", length).hasMessageContaining("t/mon/a.gz");
      }
    }
  }

  @Test
  void catchesAMissingFinalNewline() throws IOException {
    write("t/mon/a", body(0));
    assertThatThrownBy(this::check).hasMessageContaining("t/mon/a as a whole file");

    write("t/mon/a", lines(0));
    write("t/mon/b.gz", gzip(body(1)));
    assertThatThrownBy(this::check).hasMessageContaining("t/mon/b.gz as a whole file");
    assertThatThrownBy(this::checkInParallel).hasMessageContaining("t/mon/b.gz as a whole file");
  }

  @Test
  void readsTheQuarantine() throws IOException {
    String line =
        """
        {"version":1,"reason":"no_time","detail":"no ts","stream":"logs-0","place":7,\
        "headers":{"topic":"logs"},"body":"/wA="}
        """;
    write("_quarantine/q.jsonl", line.getBytes(UTF_8));

    List<Quarantined> events = LandedTree.local(root).quarantine();

    assertThat(events)
        .containsExactly(
            new Quarantined("no_time", "no ts", "logs-0", "7", Map.of("topic", "logs"), "/wA="));
    assertThat(events.get(0).body()).containsExactly(0xff, 0);
  }

  private void assertFaults(long lost, long doubled, long misfiled, long unexpected)
      throws IOException {
    for (Findings found : List.of(check(), checkInParallel())) {
      assertThat(found.isExact()).isFalse();
      assertThat(List.of(found.lost(), found.doubled(), found.misfiled(), found.unexpected()))
          .containsExactly(lost, doubled, misfiled, unexpected);
    }
  }

  private Findings checkInParallel() throws IOException {
    LandedTree tree = LandedTree.local(root);
    return FOUR_EVENTS.checkInParallel(tree, tree::forEachLineOf);
  }

  private Findings check() throws IOException {
    return FOUR_EVENTS.check(LandedTree.local(root));
  }

  private void write(String name, byte[] content) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.write(root.resolve(name), content);
  }

  private static byte[] body(int id) {
    return id % 2 == 0 ? new AppLogs(1).line(id, 1000) : new MaxwellChanges(1).line(id, "t", 1000);
  }

  private static byte[] lines(int... ids) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (int id : ids) {
      text.writeBytes(body(id));
      text.write('\n');
    }
    return text.toByteArray();
  }

  private static byte[] gzip(byte[]... members) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (byte[] member : members) {
      try (OutputStream out = new GZIPOutputStream(file)) {
        out.write(member);
      }
    }
    return file.toByteArray();
  }
}
