package io.dateline.taildir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.FatalException;
import io.dateline.api.event.Position;
import io.dateline.engine.lineage.Lineage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PositionsTest extends WithRig {
  @Test
  void takesOverFromFlumeAndKeepsItsFileCurrent() throws Exception {
    rig.append("app.log", "old\nnew\n");
    rig.writePositions("[" + rig.entry("app.log", 4) + "]");
    rig.rename("app.log", "app.1.log");
    assertThat(rig.start().runSeconds(4)).containsExactly("new");
    assertThat(rig.positionFile).hasContent("[" + rig.entry("app.1.log", 8) + "]");

    rig.rename("app.1.log", "app.2.log");
    rig.sink.stalled = true;
    rig.append("app.2.log", "unstored\n");
    rig.runSeconds(4);
    assertThat(rig.positionFile).hasContent("[" + rig.entry("app.2.log", 8) + "]");
  }

  @Test
  void finishesAFileThatLeftItsGroupAfterFlumeStopped() throws Exception {
    rig.pattern("app.log").append("app.log", "old\nnew\n");
    rig.writePositions("[" + rig.entry("app.log", 4) + "]");
    rig.rename("app.log", "app.log.1");
    assertThat(rig.start().run()).containsExactly("new");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 100})
  void aPositionThatDoesNotFitTheFileIsNotFollowed(int offset) throws Exception {
    rig.append("app.log", "other\n");
    rig.writePositions("[" + rig.entry("app.log", offset) + "]");
    assertThat(rig.start().run()).containsExactly("other");
  }

  @Test
  void goesOnFromWhereFlumeOrTheSinkHasGotFurther() throws Exception {
    rig.append("app.1.log", "a\n");
    rig.append("app.2.log", "b\nc\n");
    assertThat(
            across(
                Meanwhile.KILLED,
                () -> {
                  rig.append("app.1.log", "flume\nd\n");
                  rig.append("app.3.log", "flume's\ne\n");
                  rig.writePositions(
                      "[%s,%s,%s]"
                          .formatted(
                              rig.entry("app.1.log", 8),
                              rig.entry("app.2.log", 2),
                              rig.entry("app.3.log", 8)));
                }))
        .containsExactly("a", "b", "c", "d", "e");
    assertThat(rig.sink.scopes()).hasSize(1);
  }

  @Test
  void itsOwnPositionFileIsNotAppliedToAReplacedFile() throws Exception {
    rig.append("app.log", "a\n");
    assertThat(across(Meanwhile.STOPPED, () -> rig.overwrite("app.log", "b\nc\n")))
        .containsExactly("a", "b", "c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[{\"inode\":12,\"po", "\0\0\0\0\0", "[", "[{}]"})
  void anEmptyOrTornPositionFileGivesWayToTheLastGoodPositions(String text) throws Exception {
    rig.sink.storesPositions = false;
    rig.append("app.log", "a\n");
    assertThat(
            across(
                Meanwhile.STOPPED,
                () -> {
                  rig.writePositions(text);
                  rig.append("app.log", "b\n");
                }))
        .containsExactly("a", "b");
  }

  @Test
  void aTornPositionFileWithNothingToFallBackOnStopsTheStart() throws Exception {
    String torn = "[{\"inode\":12,\"po";
    rig.writePositions(torn);
    assertThatThrownBy(rig::start)
        .isInstanceOf(FatalException.class)
        .hasMessageContaining(rig.positionFile + " is cut off");
    assertThat(rig.positionFile).hasContent(torn);
    rig.writePositions("");
    rig.append("app.log", "a\n");
    assertThat(rig.start().run()).containsExactly("a");
  }

  @Test
  void aSinkThatStoresNoPositionsGetsOnlyTheUnacknowledgedAgain() throws Exception {
    rig.sink.storesPositions = false;
    rig.append("app.log", "a\n");
    rig.start().runSeconds(4);
    rig.sink.mute = true;
    rig.append("app.log", "b\n");
    rig.run();
    rig.kill();
    assertThat(rig.start().run()).containsExactly("a", "b", "b");
  }

  @Test
  void aReplacedFileIsANewStreamEvenIfOnlyOneOfTwoSinksCanTell() throws Exception {
    rig.sink.hasLaggard = true;
    rig.set("writePosInterval", 60_000).start().append("app.log", "");
    rig.run();
    rig.sink.mute = true;
    rig.append("app.log", "a\n");
    rig.run();
    rig.kill();
    assertThat(rig.stateFile).content().contains("0:00000000 0:00000000 0:00000000");
    rig.overwrite("app.log", "b\nc\n");

    assertThat(rig.start().run()).containsExactly("a", "b", "c");
    assertThat(rig.sink.positions()).containsOnlyKeys(Tailer.LOCK_STREAM, "app.log#2");
  }

  @Test
  void skipToEndSkipsOnlyAtTheFirstStart() throws Exception {
    rig.set("skipToEnd", true).append("app.log", "old\nha");
    rig.start().kill();
    rig.append("app.log", "lf\n");
    rig.append("app.2.log", "while down\n");
    assertThat(rig.start().run()).containsExactly("half", "while down");
  }

  @Test
  void aSecondSourceOnThePositionFileIsRefused() {
    rig.start();
    assertThatThrownBy(rig::start)
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("is in use by another source");
  }

  @Test
  void aPatternThatCoversThePositionFileDoesNotReadIt() throws Exception {
    rig.pattern(".*")
        .set("positionFile", rig.logs.resolve("p.json"))
        .set("idleTimeout", 0)
        .append("app.log", "a\n");
    assertThat(rig.start().runSeconds(5)).containsExactly("a");
  }

  @Test
  void deliveryGoesOnWhileThePositionFileCannotBeWritten() throws Exception {
    rig.start().run();
    Path obstacle = Files.createDirectory(Path.of(rig.stateFile + ".tmp"));
    rig.append("app.log", "a\n");
    assertThat(rig.runSeconds(4)).containsExactly("a");
    assertThat(rig.positionFile).hasContent("[]");
    Files.delete(obstacle);
    rig.runSeconds(4);
    assertThat(rig.positionFile).hasContent("[" + rig.entry("app.log", 2) + "]");
  }

  @Test
  void theStateFileAndFingerprintsKeepTheirBytes() throws Exception {
    Sample sample = new Sample(9, Sample.checksumOf("123456789".getBytes(UTF_8)));
    Fingerprint fingerprint =
        new Fingerprint(
            3,
            42,
            1000,
            12,
            Sample.NONE,
            sample,
            sample,
            List.of(sample),
            false,
            Path.of("/my logs/app.log"),
            Path.of("/pods/0.log"));
    Lineage lineage = Lineage.of("x").followedBy(new Lineage.Run(255, 0), List.of(77L));
    SourceState state =
        new SourceState(
            lineage,
            7,
            List.of(0, -5),
            Map.of("app.log#7", new Position(9, fingerprint.text())),
            Map.of());
    String pinned =
        "{\"version\":2,\"lineage\":\"v1 1 [77] [00000000000000ff:0] x\",\"lastNumber\":7,\"ownChecksums\":[0,-5],\"streams\":{\"app.log#7\":"
            + "[9,\"v2 12 9:e3069283 3 42 1000 0:00000000 9:e3069283 9:e3069283 open /my logs/app.log//pods/0.log\"]},\"shelf\":{}}";

    ByteArrayOutputStream written = new ByteArrayOutputStream();
    state.write(written);
    assertThat(written.toString(UTF_8)).isEqualTo(pinned);
    assertThat(read(pinned)).isEqualTo(state);
    assertThat(Fingerprint.parse(fingerprint.text())).isEqualTo(fingerprint);
    assertThatThrownBy(() -> read(pinned.replace("n\":2", "n\":3")))
        .hasMessageContaining("another version");
    for (int length = 0; length < pinned.length() - 1; length++) {
      String torn = pinned.substring(0, length);
      assertThatThrownBy(() -> read(torn)).hasMessage("it is damaged");
    }
  }

  @Test
  void whatVersionOneStoredGoesOnUnderItsId() throws Exception {
    Path file = rig.append("app.log", "12345678\nin the sink\nnew\n");
    String line =
        "9:" + HexFormat.of().toHexDigits(Sample.checksumOf("12345678\n".getBytes(UTF_8)));
    String both =
        "21:"
            + HexFormat.of()
                .toHexDigits(Sample.checksumOf("12345678\nin the sink\n".getBytes(UTF_8)));
    Object inode = Files.getAttribute(file, "unix:ino");
    rig.writePositions("");
    Files.writeString(
        rig.stateFile,
        "{\"version\":1,\"id\":\"x\",\"lastNumber\":7,\"ownChecksums\":[0,-5],\"streams\":{\"app.log#7\":[9,\"v1 3 %s 1000 %s %s %s open %s\"]}}"
            .formatted(inode, line, line, line, file));
    rig.sink
        .positionsOf("taildir x")
        .putAll(
            Map.of(
                Tailer.LOCK_STREAM,
                Position.at(0),
                "app.log#7",
                new Position(
                    21, "v1 4 %s 1000 %s %s %s open %s".formatted(inode, line, both, both, file))));

    assertThat(rig.start().run()).containsExactly("new");
    assertThat(rig.sink.scopes()).containsExactly("taildir x");
  }

  @Test
  void aRestartOnAFullDiskRepeatsNothing() throws Exception {
    rig.append("app.log", "a\n");
    rig.start().run();
    rig.stop();
    for (String aside : List.of(".tmp", PreallocatedFile.SPARE)) {
      Files.deleteIfExists(Path.of(rig.stateFile + aside));
      Files.createSymbolicLink(Path.of(rig.stateFile + aside), Path.of("/dev/full"));
    }
    for (String line : List.of("b", "c")) {
      rig.append("app.log", line + "\n");
      rig.append("app." + line, line + line + "\n");
      rig.start().run();
      rig.kill();
    }
    assertThat(rig.sink.bodies()).containsExactlyInAnyOrder("a", "b", "bb", "c", "cc");
    assertThat(rig.sink.scopes()).hasSize(1);
  }

  private static SourceState read(String text) throws IOException {
    return SourceState.read(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  /** After a restart, a collector could not tell its lines from those that it has. */
  @Test
  void aNewLogIsNotedWhileNoNewFileHasRoom() throws Exception {
    rig.append("app.log", "one\n");
    rig.start().run();
    Files.createSymbolicLink(Path.of(rig.stateFile + ".tmp"), Path.of("/dev/full"));
    rig.rename("app.log", "app.log.1");
    rig.append("app.log", "two\n");

    assertThat(rig.run()).containsExactly("one", "two");
    assertThat(rig.state().positions()).hasSize(2);
  }
}
