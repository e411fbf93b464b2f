package io.dateline.acceptance;

import static io.dateline.acceptance.SmallHeap.MIB;
import static io.dateline.acceptance.SmallHeap.TIME;
import static io.dateline.acceptance.SmallHeap.blank;
import static io.dateline.acceptance.SmallHeap.broken;
import static io.dateline.acceptance.SmallHeap.digest;
import static io.dateline.acceptance.SmallHeap.digests;
import static io.dateline.acceptance.SmallHeap.noise;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.testkit.ChildProcess;
import io.dateline.testkit.DuckDb;
import io.dateline.testkit.Loopback;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

/** The limits on what is read from files, at and past each, in the smallest heap. */
@ExtendWith(Scenarios.class)
@EnabledIfSystemProperty(named = "dateline.limits", matches = "true")
class FileLimitsIT {
  /** A twelfth of the heap, which is the most that can be set. */
  private static final int MAX_LINE_BYTES = 5 * MIB;

  @Test
  void longLinesPassThroughAFileChannel(Scenario scenario) throws Exception {
    List<byte[]> fitting = new ArrayList<>();
    IntStream.range(0, 8).forEach(id -> fitting.add(noise(id, MAX_LINE_BYTES)));
    List<byte[]> malformed =
        List.of(broken(8, MAX_LINE_BYTES), broken(9, MAX_LINE_BYTES), nested(100_001));
    byte[] tooLong = noise(10, 8 * MAX_LINE_BYTES);
    byte[] longTime = timeOf(201);
    fitting.addAll(List.of(nested(100_000), timeOf(200)));
    Path logs = Files.createDirectories(scenario.dir().resolve("shop/logs"));
    write(
        logs.resolve("app.log"),
        Stream.of(malformed, List.of(tooLong, longTime), fitting).flatMap(List::stream).toList());
    // More files than it keeps open.
    for (int id = 100; id < 700; id++) {
      fitting.add(noise(id, 100));
      write(logs.resolve("app." + id), List.of(noise(id, 100)));
    }
    AgentConfig config = throughDisk(scenario).source("maxLineBytes", MAX_LINE_BYTES);

    RunningAgent agent = SmallHeap.launch(scenario).agent(config);
    agent.awaitUntil("landing every line", () -> agent.drained() >= fitting.size());
    agent.stop();

    Output output = scenario.output(config);
    assertThat(SmallHeap.landed(output)).containsExactlyInAnyOrderElementsOf(digests(fitting));
    assertThat(SmallHeap.quarantined(output, "malformed")).isEqualTo(digests(malformed));
    assertThat(SmallHeap.quarantined(output, "bad_time")).containsExactly(digest(longTime));
    assertThat(SmallHeap.pieces(output)).isEqualTo(digest(tooLong));
  }

  @Test
  void millionsOfTinyLinesReachKafka(Scenario scenario) throws Exception {
    int lines = 5_000_000;
    Path log = Files.writeString(scenario.dir().resolve("app.log"), "x\n".repeat(lines));
    scenario.kafka().createTopic(scenario.name(), 6);
    AgentConfig config =
        new Wiring(scenario.kafka().bootstrapServers())
            .kafkaChannel("c1", scenario.name())
            .with("parseAsFlumeEvent", false)
            .tail("c1", log)
            .config();

    RunningAgent agent = SmallHeap.launch(scenario).agent(config);
    agent.awaitUntil(
        "sending every line", () -> agent.counter("CHANNEL.c1", "EventPutSuccessCount") >= lines);
    agent.stop();

    AtomicInteger records = new AtomicInteger();
    scenario.kafka().readCommitted(scenario.name(), record -> records.incrementAndGet());
    assertThat(records).hasValue(lines);
  }

  @Test
  void aBacklogFromALargerHeapIsRefusedInWords(Scenario scenario) throws Exception {
    write(
        Files.createDirectories(scenario.dir().resolve("shop/logs")).resolve("app.log"),
        List.of(blank(0, 30 * MIB)));
    AgentConfig stuck =
        throughDisk(scenario)
            .sink("type", "avro")
            .sink("hostname", Loopback.HOST)
            .sink("port", Loopback.freePort());
    RunningAgent large = scenario.start(stuck.source("maxLineBytes", 30 * MIB));
    large.awaitUntil(
        "storing the line", () -> large.counter(RunningAgent.CHANNEL, "EventPutSuccessCount") > 0);
    large.kill();

    RunningAgent small = SmallHeap.launch(scenario).agent(stuck);

    assertThat(small.awaitExit()).isEqualTo(1);
    assertThat(small.log()).contains("is too large for this heap. Raise -Xmx");
  }

  @Test
  void landTakesLongLinesLongNamesAndManyTables(Scenario scenario) throws Exception {
    List<byte[]> fitting =
        new ArrayList<>(
            List.of(
                inTable("t".repeat(255), 400),
                inTable("large", 8 * MIB),
                inTable("large", 8 * MIB)));
    // More tables than it keeps files open.
    IntStream.range(0, 600).forEach(table -> fitting.add(inTable("t" + table, 100)));
    List<byte[]> badNames =
        List.of(inTable("t".repeat(256), 400), inTable("t".repeat(MIB), MIB + 100));
    byte[] tooLong = noise(0, 8 * MAX_LINE_BYTES);
    Path input = scenario.dir().resolve("dump.json");
    write(input, Stream.of(badNames, List.of(tooLong), fitting).flatMap(List::stream).toList());
    Output output =
        new Output(FileSystem.getLocal(new Configuration()).getRaw(), scenario.dir() + "/out");

    String[] command = {
      "land",
      input.toString(),
      "--to",
      output.root() + "/%{tableName}/%Y",
      "--preset",
      "maxwell",
      "--codec",
      "gzip"
    };
    ChildProcess refused = SmallHeap.launch(scenario).command(command);
    assertThat(refused.awaitExit(Scenario.PATIENCE)).isEqualTo(1);
    assertThat(refused.output())
        .contains("at line 3, an event of 8388608 bytes is past the limit of 3 MiB");
    ChildProcess land = scenario.launch().flags("-Xmx144m").command(command);
    land.awaitExit(Scenario.PATIENCE);

    assertThat(SmallHeap.landed(output))
        .as(land.output())
        .containsExactlyInAnyOrderElementsOf(digests(fitting));
    assertThat(SmallHeap.quarantined(output, "bad_header")).isEqualTo(digests(badNames));
    assertThat(SmallHeap.pieces(output)).isEqualTo(digest(tooLong));
  }

  @Test
  void parquetTakesAThousandColumnsAndAMillionValues(Scenario scenario) throws Exception {
    Random random = new Random(1);
    List<byte[]> lines = new ArrayList<>();
    for (int row = 0; row < 10_000; row++) {
      lines.add(
          IntStream.range(0, 990)
              .mapToObj(column -> "\"c" + column + "\":" + random.nextInt(100_000))
              .collect(Collectors.joining(",", "{\"table\":\"wide\"," + TIME + ",", "}"))
              .getBytes(UTF_8));
    }
    lines.add(
        ("{\"table\":\"long\"," + TIME + ",\"a\":[" + "1,".repeat(999_000) + "1]}")
            .getBytes(UTF_8));
    Path input = scenario.dir().resolve("app.log");
    write(input, lines);
    Path root = scenario.dir().resolve("out");

    ChildProcess land =
        SmallHeap.launch(scenario)
            .command(
                "land",
                input.toString(),
                "--to",
                root + "/%{table}/%Y",
                "--header",
                "table=table",
                "--format",
                "parquet");

    assertThat(land.awaitExit(Scenario.PATIENCE)).as(land.output()).isZero();
    try (Connection duckDb = DuckDb.connect();
        Statement sql = duckDb.createStatement();
        ResultSet found =
            sql.executeQuery(
                "select count(c989), sum(len(a)) from read_parquet('"
                    + root
                    + "/[lw]*/2*/*.parquet', union_by_name = true)")) {
      assertThat(found.next()).isTrue();
      assertThat(List.of(found.getLong(1), found.getLong(2))).containsExactly(10_000L, 999_001L);
    }
  }

  @Test
  void checkRefusesAConfigPastItsLimits(Scenario scenario) throws Exception {
    Files.createDirectories(scenario.dir().resolve("shop/logs"));
    String valid = scenario.example("logs-to-hdfs.conf").text();
    String full = valid + "\n".repeat(4 * MIB - valid.getBytes(UTF_8).length);
    int settings = (int) valid.lines().filter(line -> line.startsWith("agent.")).count();
    String crowded =
        valid
            + IntStream.range(settings, 20_000)
                .mapToObj(i -> "agent.sources.in.headers.shop.h" + i + " = v\n")
                .collect(Collectors.joining());

    assertThat(check(scenario, full)).contains("0 errors");
    assertThat(check(scenario, full + "\n")).contains("is larger than 4 MiB");
    assertThat(check(scenario, crowded)).contains("0 errors");
    assertThat(check(scenario, crowded + "a\n".repeat(MIB)))
        .contains("has more than 20000 settings");
    assertThat(
            check(
                scenario,
                valid
                    + "b="
                    + "b".repeat(MIB)
                    + "\nagent.sinks.out.hdfs.filePrefix="
                    + "${b}".repeat(1000)))
        .contains("grows past 4 MiB");
    assertThat(check(scenario, valid + "agent.sinks.out.hdfs.rollSize=" + "9".repeat(MIB)))
        .contains("is not a whole number");
  }

  private static AgentConfig throughDisk(Scenario scenario) throws IOException {
    return scenario
        .example("logs-to-hdfs.conf")
        .channel("type", "file")
        .channel("dataDirs", scenario.dir().resolve("data"))
        .channel("checkpointDir", scenario.dir().resolve("cursor"))
        .sink("hdfs.checkpointInterval", 1);
  }

  private static String check(Scenario scenario, String config) throws Exception {
    ChildProcess check = SmallHeap.launch(scenario).check(new AgentConfig("a.conf", config));
    check.awaitExit(Scenario.PATIENCE);
    return check.output();
  }

  private static byte[] nested(int levels) {
    return ("{" + TIME + ",\"a\":" + "[".repeat(levels - 1) + "]".repeat(levels - 1) + "}")
        .getBytes(UTF_8);
  }

  private static byte[] timeOf(int characters) {
    return ("{\"ts\":1654617599." + "0".repeat(characters - 11) + "}").getBytes(UTF_8);
  }

  private static byte[] inTable(String table, int bytes) {
    String member = "{\"table\":\"" + table + "\",";
    return (member + new String(noise(0, bytes - member.length() + 1), UTF_8).substring(1))
        .getBytes(UTF_8);
  }

  private static void write(Path file, List<byte[]> lines) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      for (byte[] line : lines) {
        out.write(line);
        out.write('\n');
      }
    }
  }
}
