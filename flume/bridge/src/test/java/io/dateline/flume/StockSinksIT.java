package io.dateline.flume;

import static io.dateline.flume.BridgeAgent.eventually;
import static io.dateline.flume.BridgeAgent.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.metrics.Counters;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StockSinksIT {
  private final BridgeAgent agent = new BridgeAgent();
  @TempDir Path directory;

  @AfterEach
  void stop() {
    agent.stop();
  }

  @ParameterizedTest
  @ValueSource(strings = {"logger", "null"})
  void sinksThatKeepNothingDrainAndSaySo(String type) {
    agent.counting(250).sink("type = ?", type);

    assertThat(agent.check()).contains("best effort");
    agent.start().awaitDrained(250);
  }

  @Test
  void fileRollHasWrittenWhatCountsAsDrainedAndRollsWhileIdle() throws Exception {
    agent
        .counting(250)
        .sink("type = file_roll\nsink.directory = ?/new\nsink.rollInterval = 1", directory)
        .start();

    agent.awaitDrained(250);
    assertThat(linesIn(directory.resolve("new"))).isEqualTo(numbers(250));
    agent.awaitCounter("SINK.k1", Counters.FILES_CLOSED, 1);
    agent.stop();

    assertThat(filesIn(directory.resolve("new"))).allMatch(file -> file.toFile().length() > 0);
    assertThat(
            ManagementFactory.getPlatformMBeanServer()
                .queryNames(new ObjectName("io.dateline.hosted.sink:*"), null))
        .isEmpty();
  }

  @Test
  void fileRollKeepsPrettyJsonOnOneLine() throws IOException {
    agent
        .counting(1)
        .source(
            """
            interceptors = i1
            interceptors.i1.type = search_replace
            interceptors.i1.searchPattern = 0
            interceptors.i1.replaceString = [\\n  0\\n]
            """)
        .sink("type = file_roll\nsink.directory = ?", directory);

    agent.start().awaitDrained(1);

    assertThat(linesIn(directory)).containsExactly("[0]");
  }

  @Test
  void fileRollNeverOverwrites() throws IOException {
    Files.writeString(directory.resolve("1"), "old\n");
    agent
        .counting(1)
        .sink(
            "type = file_roll\nsink.directory = ?\nsink.pathManager = ?Extensions$Numbered",
            directory,
            BridgeAgent.PLUGINS);

    agent.start().awaitDrained(1);

    assertThat(linesIn(directory)).containsExactly("old", "0");
  }

  @Test
  void fileRollCutsOffWhatAFailedSerializerWrote() throws IOException {
    agent
        .counting(250)
        .sink(
            "type = file_roll\nsink.directory = ?\nsink.serializer = ?Extensions$FailsOnce\nsink.serializer.at = 150",
            directory,
            BridgeAgent.PLUGINS);

    agent.start().awaitDrained(250);

    assertThat(agent.counter("SINK.k1", Counters.WRITE_FAILURES)).isEqualTo(1);
    assertThat(linesIn(directory)).isEqualTo(numbers(250));
  }

  @Test
  void fileRollWritesAvroContainers() throws IOException {
    agent
        .counting(250)
        .sink(
            "type = file_roll\nsink.directory = ?\nsink.serializer = AVRO_EVENT\nsink.serializer.compressionCodec = deflate",
            directory);
    agent.start().awaitDrained(250);
    agent.stop();

    try (var records =
        new DataFileReader<>(filesIn(directory).get(0).toFile(), new GenericDatumReader<>())) {
      assertThat((Iterable<Object>) records).hasSize(250);
    }
  }

  @Test
  void anUnwritableDirectoryFailsOver() throws IOException {
    agent
        .counting(250)
        .sink(
            "type = file_roll\nsink.directory = ?/out", Files.createFile(directory.resolve("file")))
        .set(
            """
            sinks = k1 k2
            sinks.k2.type = received
            sinks.k2.channel = c1
            sinkgroups = g1
            sinkgroups.g1.sinks = k1 k2
            sinkgroups.g1.processor.type = failover
            """)
        .start();

    eventually(
        () ->
            assertThat(agent.received("k2").bodies())
                .containsExactlyInAnyOrderElementsOf(numbers(250)));
    assertThat(agent.counter("SINK.k1", Counters.WRITE_FAILURES)).isPositive();
  }

  private static List<Path> filesIn(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }

  private static List<String> linesIn(Path directory) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : filesIn(directory)) {
      lines.addAll(Files.readAllLines(file));
    }
    return lines;
  }
}
