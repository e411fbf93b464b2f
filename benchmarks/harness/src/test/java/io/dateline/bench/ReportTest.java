package io.dateline.bench;

import static io.dateline.bench.Contender.DATELINE;
import static io.dateline.bench.Contender.FLINK;
import static io.dateline.bench.Contender.FLUME;
import static io.dateline.bench.Contender.LOOP_JACKSON;
import static io.dateline.bench.Contender.LOOP_SCAN;
import static io.dateline.bench.Scenario.KAFKA_TO_HDFS;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.testkit.Findings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class ReportTest {
  private static final Findings EXACT = new Findings(0, 0, 0, 0, new TreeMap<>(), List.of());
  private static final Findings ONE_LOST =
      new Findings(1, 0, 0, 0, new TreeMap<>(), List.of("event 7 is missing"));

  private final Report report = new Report();

  @Test
  void goalsHoldAtTheirLimits() {
    addRivals();
    add(KAFKA_TO_HDFS, DATELINE, 10, 20, 102);

    assertThat(text())
        .contains(
            "at least 8 times as fast as Flume 1.11, by wall time | 8.000 | yes",
            "at least 8 times as fast as Flume 1.11, by CPU time | 8.000 | yes",
            "at least 1.4 times as fast as Flink 2.2, by wall time | 1.400 | yes",
            "at least 1.9 times as fast as Flink 2.2, by CPU time | 1.900 | yes",
            "at most 1.25 times the CPU time of the bare loop with a byte scan | 1.250 | yes",
            "at most 1.02 times the output of Flume 1.11 | 1.020 | yes");
  }

  @Test
  void goalsFailJustPastTheirLimits() {
    addRivals();
    add(KAFKA_TO_HDFS, DATELINE, 10.01, 20.01, 102.01);

    assertThat(text().lines().filter(line -> line.endsWith("| NO |"))).hasSize(6);
  }

  @Test
  void eachScenarioHasItsOwnGoalsAndOnlyAgainstRivalsThatRan() {
    for (Scenario scenario : List.of(KAFKA_TO_HDFS, Scenario.LOG_FILES, Scenario.COLLECTORS)) {
      add(scenario, DATELINE, 1, 25, 1);
      add(scenario, FLUME, 1, 50, 1);
    }
    add(Scenario.UNMONITORED, DATELINE, 1, 100, 1);
    add(Scenario.MONITORING, DATELINE, 1, 103, 1);

    assertThat(text())
        .contains(
            "`log-files` | at least 1.8 times as fast as Flume 1.11, by CPU time | 2.000 | yes",
            "`collectors` | at least 3 times as fast as Flume 1.11, by CPU time | 2.000 | NO",
            "`monitoring` | at most 1.02 times the CPU time of `unmonitored` | 1.030 | NO")
        .doesNotContain("Flink", "loop");
  }

  @Test
  void aVariantIsAMultipleOfThePlainRunsMedian() {
    add(KAFKA_TO_HDFS, DATELINE, 90, 20, 100);
    add(KAFKA_TO_HDFS, DATELINE, 9, 20, 100);
    add(KAFKA_TO_HDFS, DATELINE, 10, 20, 100);
    add(Scenario.LEVEL_1, DATELINE, 8, 12, 136);

    assertThat(text())
        .contains(
            "| Dateline | 3 | 10.0 (9.0–90.0) |", "| `level-1` | 1,000 | 1 | 0.80 | 0.60 | 1.36 |");
  }

  @Test
  void aFaultInAnyRunVoidsTheFiguresOfItsContender() {
    for (Contender faulty : List.of(DATELINE, FLUME)) {
      Report voided = new Report();
      for (Findings findings : List.of(EXACT, ONE_LOST, EXACT)) {
        for (Contender contender : List.of(DATELINE, FLUME)) {
          voided.add(
              new Entry(KAFKA_TO_HDFS, contender),
              result(1, 1, 1, contender == faulty ? findings : EXACT));
        }
      }

      assertThat(voided.isVerified()).isFalse();
      assertThat(voided.markdown())
          .contains("event 7 is missing")
          .doesNotContain("Goals", "| " + faulty.title(), "each event once");
    }
  }

  @Test
  void theChartsBarsAreToOneScale(@TempDir Path dir) throws Exception {
    add(KAFKA_TO_HDFS, FLUME, 80, 125, 1);
    add(KAFKA_TO_HDFS, DATELINE, 10, 20, 1);

    report.writeTo(dir);

    var parser = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
    var shapes = parser.parse(dir.resolve("chart.svg").toFile()).getElementsByTagName("rect");
    assertThat(IntStream.range(1, shapes.getLength()).mapToObj(i -> (Element) shapes.item(i)))
        .extracting(bar -> bar.getAttribute("width"))
        .containsExactly("20.0", "40.0", "160.0", "250.0");
  }

  private void addRivals() {
    add(KAFKA_TO_HDFS, FLUME, 80, 160, 100);
    add(KAFKA_TO_HDFS, FLINK, 14, 38, 100);
    add(KAFKA_TO_HDFS, LOOP_JACKSON, 18, 19, 100);
    add(KAFKA_TO_HDFS, LOOP_SCAN, 15, 16, 100);
  }

  private void add(Scenario scenario, Contender contender, double wall, double cpu, double mb) {
    report.add(new Entry(scenario, contender), result(wall, cpu, mb, EXACT));
  }

  private static Result result(double wall, double cpu, double megabytes, Findings findings) {
    Input input = new Input("input", KAFKA_TO_HDFS.workload(1000), 627_000);
    Cost cost = new Cost(seconds(wall), seconds(cpu), 0, 0);
    return new Result(input, cost, Math.round(megabytes * 1e6), 2, findings);
  }

  private static Duration seconds(double seconds) {
    return Duration.ofMillis(Math.round(seconds * 1000));
  }

  private String text() {
    return report.markdown().replaceAll(" +", " ");
  }
}
