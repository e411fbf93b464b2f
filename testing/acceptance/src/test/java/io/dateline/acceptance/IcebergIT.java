package io.dateline.acceptance;

import static io.dateline.acceptance.Traffic.MIDNIGHT;
import static io.dateline.acceptance.Traffic.TODAY;
import static io.dateline.acceptance.Traffic.YESTERDAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.testkit.Checker;
import io.dateline.testkit.Findings;
import io.dateline.testkit.IcebergCatalog;
import io.dateline.testkit.IcebergFile;
import io.dateline.testkit.IcebergTable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Real agents and commands on Iceberg's reference REST catalog, the real metastore, and S3. */
@ExtendWith(Scenarios.class)
@Order(2)
class IcebergIT {
  private static final String TOMORROW = "2022-06-09";
  private static final String COMPLETE_UNTIL = "dateline.complete-until";
  private static final String END_OF_YESTERDAY = TODAY + "T00:00:00+08:00";
  private static final List<String> TABLES = List.of("table_0_inc", "table_1_inc");
  private static final int EVENTS = 1200;

  /** From ten minutes before midnight to half an hour after it, and then late ones. */
  private static final Traffic TRAFFIC =
      Traffic.changesByTable(2, id -> id < EVENTS ? MIDNIGHT + (id - 300) * 2000L : MIDNIGHT - 1);

  private Scenario scenario;

  @BeforeEach
  void keep(Scenario own) {
    scenario = own;
  }

  @Test
  void landsOnceThroughKillsAFrozenCommitAndAFailingCatalog() throws Exception {
    Map<String, String> settings =
        new HashMap<>(IcebergCatalog.demandingTokens(Duration.ofHours(1)));
    settings.put("warehouse", scenario.hdfs().uri() + "/" + scenario.name());
    IcebergCatalog catalog =
        scenario.own(IcebergCatalog.start(scenario.dir().resolve("catalog"), settings));
    S3Front front = scenario.own(new S3Front(URI.create(catalog.uri()).getPort()));
    Feed feed = scenario.feed(Traffic.changesByTable(2, id -> MIDNIGHT - 30_000 + id % 60_000));
    AgentConfig config =
        config(catalog.uri())
            .withShortSession()
            .sink("iceberg.catalog.token", IcebergCatalog.TOKEN);
    feed.startFlowing();

    // Its commit reaches the catalog only after another agent has taken over and committed.
    Semaphore held = new Semaphore(0);
    AtomicBoolean isHolding = new AtomicBoolean();
    AtomicReference<String> lateAnswer = new AtomicReference<>();
    front.handleWith(
        request -> {
          if (!request.body().contains("dateline.batch.") || isHolding.getAndSet(true)) {
            return front.forward(request);
          }
          held.acquire();
          lateAnswer.set(front.forward(request));
          return lateAnswer.get();
        });
    RunningAgent sleeper = scenario.start(config.sink("iceberg.catalog.uri", front.endpoint()));
    sleeper.awaitUntil("committing", isHolding::get);
    sleeper.process().freeze();
    RunningAgent other = scenario.start(config);
    awaitMoreRows(other, catalog);
    held.release();
    other.awaitUntil("hearing the late commit", () -> lateAnswer.get() != null);
    assertThat(lateAnswer.get()).startsWith("HTTP/1.1 409");
    sleeper.process().thaw();

    catalog.loseAnswers(4);
    other.awaitUntil("losing answers", () -> catalog.answersToLose() == 0);
    other.kill();
    catalog.process().kill();
    sleeper.awaitFinding("Check that the catalog is up");
    catalog.restart();
    awaitMoreRows(sleeper, catalog);

    sleeper.finish(scenario.group(), feed);
    assertExact(feed, catalog);
    assertThat(sleeper.log() + other.log()).doesNotContain("\tat ", IcebergCatalog.TOKEN);
    assertThat(
            scenario
                .hdfs()
                .fileSystem()
                .globStatus(
                    new org.apache.hadoop.fs.Path(
                        "/" + scenario.name() + "/ods/_dateline-iceberg/_ledgers/*/_staging/*")))
        .isEmpty();
  }

  @Test
  void saysWhenADayIsCompleteAndTakesItBackAfterARollback() throws Exception {
    IcebergCatalog catalog = scenario.own(IcebergCatalog.start(scenario.dir().resolve("catalog")));
    Feed feed = scenario.feed(TRAFFIC);
    Path calls = scenario.dir().resolve("calls");
    AgentConfig config =
        config(catalog.uri())
            .sink(
                "iceberg.complete.command",
                "echo $DATELINE_EVENT $DATELINE_TABLE $DATELINE_PARTITION $DATELINE_LATE_EVENTS >> "
                    + calls);
    RunningAgent agent = scenario.start(config);
    feed.send(120);
    agent.awaitUntil("committing the first rows", () -> rowsIn(catalog, "table_0_inc") == 60);
    long early = table(catalog, "table_0_inc").metadata().path("current-snapshot-id").asLong();
    assertThat(table(catalog, "table_0_inc").property(COMPLETE_UNTIL).orElse("")).isLessThan(TODAY);

    feed.send(EVENTS - 120);
    scenario.run(config, 0, "wait", "--until", TODAY);
    for (String name : TABLES) {
      assertThat(table(catalog, name).property(COMPLETE_UNTIL)).contains(END_OF_YESTERDAY);
      assertThat(table(catalog, name).summary(COMPLETE_UNTIL)).contains(END_OF_YESTERDAY);
      agent.awaitUntil(
          "compacting " + name,
          () ->
              table(catalog, name).files().stream()
                  .filter(file -> file.partition().equals(YESTERDAY))
                  .map(IcebergFile::records)
                  .toList()
                  .equals(List.of(150L)));
    }
    awaitCall(agent, calls, "complete ods.table_0_inc dt=" + YESTERDAY + " 0");
    agent.awaitCaughtUp(scenario.group(), feed);
    feed.send(1);
    awaitCall(agent, calls, "late ods.table_0_inc dt=" + YESTERDAY + " 1");
    assertThat(scenario.run(config, 0, "status"))
        .containsPattern("ods.table_0_inc/dt=" + YESTERDAY + " +complete +2 +151 +1 ");

    catalog.send(
        "POST",
        IcebergCatalog.pathOf("ods.table_0_inc"),
        """
        {"requirements":[],"updates":[{"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":%d}]}"""
            .formatted(early));
    assertThat(scenario.run(config, 3, "wait", "--until", TODAY, "--timeout", "0"))
        .contains("ods.table_0_inc was rolled back", "retire");
    agent.awaitFinding("ods.table_0_inc was rolled back");
    agent.awaitUntil(
        "taking it back",
        () ->
            table(catalog, "table_0_inc").property(COMPLETE_UNTIL).orElse("").compareTo(TODAY) < 0);
    feed.send(12);
    agent.awaitUntil("going on with the other table", () -> rowsIn(catalog, "table_1_inc") == 606);
    assertThat(rowsIn(catalog, "table_0_inc")).isEqualTo(60);

    scenario.run(config, 0, "retire", "ods.table_0_inc");
    agent.awaitUntil("committing what has waited", () -> rowsIn(catalog, "table_0_inc") == 66);
    agent.awaitCaughtUp(scenario.group(), feed);
    assertThat(scenario.run(config, 3, "wait", "--until", TODAY, "--timeout", "0"))
        .contains("may lack events", "repair");
    assertThat(table(catalog, "table_0_inc").property(COMPLETE_UNTIL).orElse("")).isLessThan(TODAY);
    scenario.run(config, 0, "repair", "--yes", "--from", YESTERDAY, "--to", TOMORROW);
    agent.awaitUntil(
        "completing it again",
        () ->
            table(catalog, "table_0_inc")
                .property(COMPLETE_UNTIL)
                .equals(Optional.of(END_OF_YESTERDAY)));
    agent.finish(scenario.group(), feed);
    scenario.run(config, 0, "audit", "--from", YESTERDAY, "--to", TOMORROW);
    assertExact(feed, catalog);
    assertThat(agent.log()).doesNotContain("\tat ");
  }

  @Test
  void commitsThroughTheMetastoreUnderItsLock() throws Exception {
    StockMetastore metastore =
        StockMetastore.launch(
            scenario, scenario.siteFiles(), Map.of("metastore.try.direct.sql", "true"));
    Feed feed = scenario.feed(TRAFFIC);
    feed.send(EVENTS / 2);
    HiveTables hive = HiveTables.create(scenario.own(metastore.connect()));
    long lock = hive.lock("table_0_inc", "spark");
    if (Boolean.getBoolean("dateline.slow")) {
      // A dead agent's, which is lifted after half a minute.
      hive.lock("table_1_inc", "dateline");
    }
    AgentConfig config = config(metastore.uri()).sink("iceberg.catalog.type", "hive");

    RunningAgent agent = scenario.start(config);
    agent.awaitLog("another writer holds its lock");
    hive.unlock(lock);
    feed.send(EVENTS / 2);
    agent.awaitUntil(
        "completing yesterday",
        () -> END_OF_YESTERDAY.equals(hive.parameters("table_0_inc").get(COMPLETE_UNTIL)));
    agent.finish(scenario.group(), feed);

    Map<String, IcebergTable> tables = new HashMap<>();
    for (String name : TABLES) {
      assertThat(hive.parameters(name))
          .containsEntry("table_type", "ICEBERG")
          .containsEntry("numRows", "600");
      tables.put(
          name,
          IcebergTable.at(hive.parameters(name).get("metadata_location"), IcebergTable.HADOOP));
    }
    assertExact(feed.placesChecker().check(tables));
    assertThat(agent.log()).doesNotContain("\tat ");
  }

  @Test
  void landsFilesOnS3WithIcebergsOwnKeys() throws Exception {
    Bucket bucket = scenario.own(Bucket.create());
    Traffic traffic =
        Traffic.aroundMidnight().spoiling(id -> id == 7, id -> "no time".getBytes(UTF_8));
    Path log = scenario.dir().resolve("app.log");
    traffic.append(log, IntStream.range(0, EVENTS));
    AgentConfig config =
        config("")
            .source("interceptors", "plain")
            .source("interceptors.plain.type", "event_time")
            .sink("iceberg.table", "ods.logs")
            .sink("iceberg.catalog.type", "hadoop")
            .sink("iceberg.catalog.warehouse", "s3://" + bucket.name() + "/warehouse")
            .sink("iceberg.catalog.s3.endpoint", bucket.front().endpoint())
            .sink("iceberg.catalog.s3.path-style-access", true)
            .sink("iceberg.catalog.s3.access-key-id", S3Server.ACCESS_KEY)
            .sink("iceberg.catalog.s3.secret-access-key", S3Server.SECRET_KEY);

    scenario.run(config, 0, "land", log.toString());

    IcebergTable.Storage storage =
        location ->
            bucket
                .client()
                .getObject(request -> request.bucket(bucket.name()).key(location.split("/", 4)[3]));
    String newest =
        bucket.keys().stream()
            .filter(key -> key.endsWith(".metadata.json"))
            .max(String::compareTo)
            .orElseThrow();
    assertExact(
        new Checker(EVENTS, traffic.partition())
            .check(IcebergTable.at("s3://" + bucket.name() + "/" + newest, storage)));
    assertThat(bucket.keys())
        .anyMatch(key -> key.startsWith("warehouse/ods/_dateline-iceberg/_quarantine/"))
        .noneMatch(key -> key.contains("/_staging/"));
  }

  private AgentConfig config(String uri) throws IOException {
    return scenario
        .example("changes-to-iceberg.conf")
        .source("kafka.topics", scenario.name())
        .consumer("group.id", scenario.name())
        .sink("iceberg.catalog.uri", uri)
        .sink("iceberg.commitInterval", 1)
        .sink("iceberg.tableProperties.history.expire.max-snapshot-age-ms", Traffic.HOUR_MILLIS);
  }

  private static void awaitCall(RunningAgent agent, Path calls, String line) {
    agent.awaitUntil(
        "running " + line, () -> Files.exists(calls) && Files.readAllLines(calls).contains(line));
  }

  private static void awaitMoreRows(RunningAgent agent, IcebergCatalog catalog) throws IOException {
    for (String name : TABLES) {
      long before = rowsIn(catalog, name);
      agent.awaitUntil("committing to " + name, () -> rowsIn(catalog, name) > before);
    }
  }

  private static long rowsIn(IcebergCatalog catalog, String name) throws IOException {
    return catalog.table("ods." + name).map(IcebergTable::totalRecords).orElse(0L);
  }

  private static IcebergTable table(IcebergCatalog catalog, String name) throws IOException {
    return catalog.table("ods." + name).orElseThrow();
  }

  private static void assertExact(Feed feed, IcebergCatalog catalog) throws IOException {
    Map<String, IcebergTable> tables = new HashMap<>();
    for (String name : TABLES) {
      tables.put(name, table(catalog, name));
    }
    assertExact(feed.placesChecker().check(tables));
  }

  private static void assertExact(Findings findings) {
    assertThat(findings.isExact()).as("%s", findings).isTrue();
    assertThat(findings.lines()).isPositive();
  }
}
