package io.dateline.landing.sink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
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
import io.dateline.landing.storage.LocalStorage;
import io.dateline.rows.BlockEncoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink on the local disk, with a clock that the test moves. */
class LandingSinkTest {
  private static final long DAY_MILLIS = TimeUnit.DAYS.toMillis(1);
  private static final long JUNE_7 = Instant.parse("2022-06-07T12:00:00Z").toEpochMilli();

  @TempDir Path root;
  private long nowMillis = JUNE_7;
  private long offset;
  private LandingStore store;

  private Sink.Writer claim(String... settings) throws IOException {
    Map<String, String> values =
        new HashMap<>(
            Map.of(
                "hdfs.path",
                "file://" + root + "/%Y-%m-%d",
                "hdfs.fileType",
                "DataStream",
                "hdfs.timeZone",
                "UTC"));
    Stream.of(settings)
        .map(setting -> setting.split("=", 2))
        .forEach(setting -> values.put(setting[0], setting[1]));
    Problems problems = new Problems();
    Destination sink =
        Fixtures.configure(Settings.of("test", values, problems), new Host(List.of(), Map.of()))
            .orElseThrow();
    assertThat(problems.hasErrors()).isFalse();
    Environment environment =
        Environments.inline("test", () -> Instant.ofEpochMilli(nowMillis), new Random(nowMillis++));
    store =
        new LandingStore(
            sink.options(),
            sink.location().connector(),
            environment,
            new Sink.Context(new Counters(Counters.Kind.SINK, "k1"), 4 << 20, Replay.LOCAL));
    return store.claim(Claim.resuming("scope", Set.of("s")));
  }

  private void write(Sink.Writer writer, long timeMillis, byte[] body) throws IOException {
    writer.write(
        Batch.of(
            "s",
            Position.at(offset + 1),
            List.of(Event.read(body, offset++, timeMillis, Headers.NONE))));
  }

  private void write(Sink.Writer writer, long timeMillis, String... bodies) throws IOException {
    for (String body : bodies) {
      write(writer, timeMillis, body.getBytes(UTF_8));
    }
  }

  private void pass(Sink.Writer writer, int seconds) throws IOException {
    nowMillis += seconds * 1000L;
    writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP);
  }

  /** Each file's bytes, as Latin-1. */
  private List<String> contents(String directory) throws IOException {
    List<String> contents = new ArrayList<>();
    for (String name : new LocalStorage().list(root + "/" + directory).stream().sorted().toList()) {
      try (InputStream in = Files.newInputStream(root.resolve(directory).resolve(name))) {
        contents.add(
            new String(
                (name.endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes(), ISO_8859_1));
      }
    }
    return contents;
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs.rollCount=2", "hdfs.rollSize=4"})
  void rollsWhenFull(String setting) throws IOException {
    Sink.Writer writer = claim(setting);
    write(writer, JUNE_7, "aa", "bb", "cc");
    pass(writer, 1);
    assertThat(contents("2022-06-07")).containsExactly("aa\nbb\n");
  }

  @ParameterizedTest
  @CsvSource({"hdfs.rollInterval=20,11", "hdfs.idleTimeout=20,20"})
  void showsNothingUntilItsTimeHasCome(String setting, int secondsAfterLastEvent)
      throws IOException {
    Sink.Writer writer = claim(setting);
    write(writer, JUNE_7, "a");
    pass(writer, 9);
    write(writer, JUNE_7, "b");
    pass(writer, secondsAfterLastEvent - 1);
    assertThat(contents("2022-06-07")).isEmpty();
    pass(writer, 1);
    assertThat(contents("2022-06-07")).containsExactly("a\nb\n");
  }

  @Test
  void gzipKeepsEveryByteOfSmallAndHugeBodiesAcrossACrash() throws IOException {
    String[] gzip = {"hdfs.fileType=CompressedStream", "hdfs.codeC=GzipCodec"};
    Sink.Writer crashed = claim(gzip);
    Random random = new Random(1);
    StringBuilder expected = new StringBuilder();
    for (int size :
        new int[] {
          0, 100, BlockEncoder.BLOCK_BYTES - 102, 1, BlockEncoder.BLOCK_BYTES - 1, 3 << 20, 5
        }) {
      byte[] body = new byte[size];
      random.nextBytes(body);
      write(crashed, JUNE_7, body);
      expected.append(new String(body, ISO_8859_1)).append('\n');
    }
    pass(crashed, 5);
    write(crashed, JUNE_7, new byte[5 << 20]);
    write(crashed, JUNE_7, "after the checkpoint");

    assertThat(claim(gzip).startPositions()).containsEntry("s", Position.at(7));
    assertThat(contents("2022-06-07")).containsExactly(expected.toString());
    assertThatThrownBy(crashed::release).isInstanceOf(IOException.class);
    assertThat(contents("2022-06-07")).hasSize(1);
  }

  @Test
  void alternatingDaysMakeOneFileEach() throws IOException {
    Sink.Writer writer = claim();
    for (int i = 0; i < 1000; i++) {
      write(writer, JUNE_7 + i % 2 * DAY_MILLIS, "" + i % 2);
    }
    writer.release();
    assertThat(contents("2022-06-07")).containsExactly("0\n".repeat(500));
    assertThat(contents("2022-06-08")).containsExactly("1\n".repeat(500));
  }

  @Test
  void theLeastRecentlyUsedFileMakesRoom() throws IOException {
    Sink.Writer writer = claim("hdfs.maxOpenFiles=2");
    for (int day : new int[] {0, 1, 0, 2}) {
      write(writer, JUNE_7 + day * DAY_MILLIS, "x");
    }
    pass(writer, 1);
    assertThat(contents("2022-06-07")).isEmpty();
    assertThat(contents("2022-06-08")).containsExactly("x\n");
  }

  @Test
  void aBlockedDayHoldsUpNoOtherAndResumesUnaided() throws IOException {
    Path obstacle = Files.createFile(root.resolve("2022-06-07"));
    Sink.Writer writer = claim("hdfs.rollCount=1");
    write(writer, JUNE_7, "blocked");
    write(writer, JUNE_7 + DAY_MILLIS, "free");
    pass(writer, 1);
    assertThat(contents("2022-06-08")).containsExactly("free\n");
    writer.release();
    assertThatThrownBy(store::settle)
        .hasMessageContaining("staged")
        .hasMessageContaining(obstacle.toString());

    Sink.Writer next = claim();
    Files.delete(obstacle);
    pass(next, 5);
    assertThat(contents("2022-06-07")).containsExactly("blocked\n");
    assertThat(contents("2022-06-08")).containsExactly("free\n");
  }

  @Test
  void anEventWithNoPlaceIsQuarantinedByteForByte() throws IOException {
    Sink.Writer writer = claim();
    byte[] body = {(byte) 0xFF, '\n', 0};
    write(writer, 0, body);
    writer.release();
    JsonNode line = new ObjectMapper().readTree(contents("_quarantine").get(0));
    assertThat(line.get("version").asInt()).isEqualTo(1);
    assertThat(line.get("reason").asText()).isEqualTo("bad_time");
    assertThat(line.get("stream").asText()).isEqualTo("s");
    assertThat(line.get("body").binaryValue()).isEqualTo(body);
    assertThat(new LocalStorage().list(root.toString()))
        .containsExactlyInAnyOrder("_dateline", "_quarantine");
  }

  @Test
  void honoursTheClockPrefixSuffixAndStateDirectory() throws IOException {
    Sink.Writer writer =
        claim(
            "hdfs.useLocalTimeStamp=true",
            "hdfs.filePrefix=app-%H",
            "hdfs.fileSuffix=.log",
            "serializer.appendNewline=false",
            "hdfs.stateDir=" + root + "/state");
    write(writer, 0, "a", "b");
    writer.release();
    assertThat(contents("2022-06-07")).containsExactly("ab");
    assertThat(new LocalStorage().list(root + "/2022-06-07").get(0))
        .matches("app-12\\.\\d{13}-[0-9a-f]{16}-2\\.log");
    assertThat(new LocalStorage().list(root.toString()))
        .containsExactlyInAnyOrder("state", "2022-06-07");
  }
}
