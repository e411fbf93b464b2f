package io.dateline.landing.sink;

import static io.dateline.landing.sink.Landing.DAY;
import static io.dateline.landing.sink.Landing.JUNE_7;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Replay;
import io.dateline.api.completion.Hold;
import io.dateline.api.metrics.Incident;
import io.dateline.landing.compact.Compactor;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.ledger.StateDirectory;
import io.dateline.rows.RowFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators and their scripts do to a sink's state, each against the real sink. */
class SlipsTest {
  private static final List<String> STREAMS = List.of("t-0@id", "t-1@id");
  private static final String ROLLING = "hdfs.rollCount=70";

  private final Landing.World world = new Landing.World();

  private Landing agent(String group, String settings) {
    return new Landing(world, group, STREAMS, settings);
  }

  private void produce(int eventsPerStream, long timeMillis) {
    STREAMS.forEach(stream -> world.produce(stream, eventsPerStream, timeMillis));
  }

  private void assertEachEventOnceUnder(String root) throws IOException {
    assertThat(world.linesUnder(root))
        .containsExactlyInAnyOrderElementsOf(
            world.topics.values().stream()
                .flatMap(List::stream)
                .map(event -> new String(event.body(), UTF_8))
                .toList());
  }

  /**
   * The straggler's file stays open while later ones are published, so no one offset divides them.
   */
  @ParameterizedTest
  @ValueSource(strings = {"/_dateline/", "/_staging/", "/_ledger/"})
  void whatIsDeletedUnderARunningAgentIsReadAgainExactly(String deleted) throws IOException {
    produce(1, JUNE_7 - DAY);
    produce(45, JUNE_7);
    Landing agent = agent("g", ROLLING).run(Duration.ofSeconds(5));

    world.delete(path -> path.contains(deleted));
    produce(20, JUNE_7);
    produce(200, JUNE_7 + DAY);
    agent.run().run().stop();

    assertEachEventOnceUnder("/out");
    assertThat(world.isMarked("/out/2022-06-06")).isTrue();
    assertThat(world.isMarked("/out/2022-06-07")).isTrue();
    assertThat(agent.incidents())
        .containsAnyOf(Incident.Kind.LEDGER_LOST, Incident.Kind.FILES_LOST);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/_dateline/", "/_staging/"})
  void anotherAgentReadsAgainWhatWasNeverPublished(String deleted) throws IOException {
    produce(45, JUNE_7);
    agent("g", "").run();

    world.delete(path -> path.contains(deleted));
    produce(200, JUNE_7 + DAY);
    agent("g", "").run().stop();

    assertEachEventOnceUnder("/out");
    assertThat(world.isMarked("/out/2022-06-07")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/_dateline/", "/_staging/"})
  void anotherAgentHoldsThePartitionsThatItCouldDouble(String deleted) throws IOException {
    produce(1, JUNE_7 - DAY);
    produce(45, JUNE_7);
    agent("g", ROLLING).run(Duration.ofSeconds(5));

    world.delete(path -> path.contains(deleted));
    produce(200, JUNE_7 + 2 * DAY);
    produce(200, JUNE_7 + 3 * DAY);
    Landing successor = agent("g", ROLLING).run().run();

    assertThat(world.linesUnder("/out")).doesNotHaveDuplicates();
    assertThat(world.isMarked("/out/2022-06-07")).isFalse();
    assertThat(successor.holdsOn(JUNE_7))
        .anyMatch(
            hold ->
                hold.kind() == Hold.Kind.LOST_FILES
                    && hold.detail().equals("t-0@id from offset 0 to 46"));
    assertThat(successor.holdsOn(JUNE_7 + 2 * DAY)).as("later days go on").isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"/_dateline/,false", "/_dateline/,true", "/_staging/,false", "/_staging/,true"})
  void aDeadAgentsFileThatCouldNotBePublishedIsMissed(String deleted, boolean restarts)
      throws IOException {
    Landing heir = heirOfAHeldUpFile();
    world.delete(path -> path.contains(deleted));
    world.denied.clear();
    produce(200, JUNE_7 + 3 * DAY);

    Landing last = (restarts ? agent("g", "") : heir).run().run();

    assertThat(last.holdsOn(JUNE_7)).anyMatch(hold -> hold.kind() == Hold.Kind.LOST_FILES);
    assertThat(world.linesUnder("/out/2022-06-09")).hasSize(400).doesNotHaveDuplicates();
    assertThat(last.holdsOn(JUNE_7 + 2 * DAY)).as("later days go on").isEmpty();
  }

  @Test
  void aDeadAgentsFileIsMissedAlsoIfNothingElseIsDeleted() throws IOException {
    assertThatADeletedOrphanIsMissedBy(heirOfAHeldUpFile());
  }

  @Test
  void aDeadAgentsFileIsMissedAlsoByAnAgentThatNeverTriedIt() throws IOException {
    deleteTheClosedFilesOf(heirOfAHeldUpFile());

    assertThatTheDayIsHeldBy(agent("g", ""));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatItsWriterCouldNotPublishIsMissedByTheNextAgent(boolean stops) throws IOException {
    Landing writer = writerOfAHeldUpFile();
    if (stops) {
      writer.stop();
    }
    deleteTheClosedFilesOf(writer);

    assertThatTheDayIsHeldBy(agent("g", ""));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHeldUpFileThatIsDeletedDuringATryIsMissed(boolean isOrphan) throws IOException {
    Landing agent = isOrphan ? heirOfAHeldUpFile() : writerOfAHeldUpFile();
    world.deletesDeniedFiles = true;

    assertThatTheDayIsHeldBy(agent.run());
    assertThat(agent.incidents()).contains(Incident.Kind.FILES_LOST);
  }

  @Test
  void otherDaysLandWhileADeletedFilesDirectoryCannotBeSearched() throws IOException {
    deleteTheClosedFilesOf(writerOfAHeldUpFile());
    world.unsearchable.add("/out/2022-06-07");
    produce(200, JUNE_7 + 3 * DAY);
    produce(200, JUNE_7 + 4 * DAY);

    Landing next = agent("g", "").run().run();

    assertThat(world.linesUnder("/out/2022-06-10")).hasSize(400);
    world.unsearchable.clear();
    assertThatTheDayIsHeldBy(next);
  }

  @Test
  void aDeadAgentsFileIsMissedAlsoInAnotherLedger() throws IOException {
    produce(45, JUNE_7);
    agent("g", "").run();
    world.denied.add("/out/2022-06-07");
    world.produce("u-0@id", 200, JUNE_7 + 2 * DAY);

    assertThatADeletedOrphanIsMissedBy(
        new Landing(world, "other", List.of("u-0@id"), "").run(Duration.ofMinutes(15)));
  }

  private void assertThatADeletedOrphanIsMissedBy(Landing heir) throws IOException {
    deleteTheClosedFilesOf(heir);
    assertThatTheDayIsHeldBy(heir);
  }

  private void deleteTheClosedFilesOf(Landing agent) throws IOException {
    List<StagedFile> closed =
        agent.ledgers().read().ledgers().values().stream()
            .flatMap(LedgerState::files)
            .filter(StagedFile::closed)
            .toList();
    assertThat(closed).isNotEmpty();
    world.delete(path -> closed.stream().anyMatch(file -> path.endsWith(file.name())));
  }

  private void assertThatTheDayIsHeldBy(Landing agent) throws IOException {
    world.denied.clear();
    produce(200, JUNE_7 + 3 * DAY);

    assertThat(agent.run().run().holdsOn(JUNE_7))
        .anyMatch(hold -> hold.kind() == Hold.Kind.LOST_FILES && hold.name().endsWith("06-07"));
    assertThat(world.isMarked("/out/2022-06-07")).isFalse();
  }

  @Test
  void aHoldInTheLedgerOfAFormerGroupOutlastsADeletion() throws IOException {
    Landing heir = heirOfAHeldUpFile();
    world.delete(path -> path.contains("/_dateline/"));
    world.denied.clear();
    produce(200, JUNE_7 + 3 * DAY);
    heir.run().stop();
    Landing renamed = agent("new", "").run();
    world.delete(path -> path.contains("/_dateline/"));
    produce(200, JUNE_7 + 4 * DAY);

    assertThat(renamed.run().run().holdsOn(JUNE_7))
        .anyMatch(hold -> hold.kind() == Hold.Kind.LOST_FILES);
  }

  @Test
  void aDeadAgentsFileIsMissedAlsoIfItsSourceCannotGoBack() throws IOException {
    world.replay = Replay.LOCAL;
    Landing heir = heirOfAHeldUpFile();
    world.delete(path -> path.contains("/_dateline/"));
    world.denied.clear();
    produce(200, JUNE_7 + 3 * DAY);

    assertThat(heir.run().run().holdsOn(JUNE_7))
        .anyMatch(hold -> hold.kind() == Hold.Kind.LOST_FILES && hold.name().endsWith("06-07"));
  }

  @Test
  void aDeadAgentsHeldUpFileLeavesASecondReadingExact() throws IOException {
    world.denied.add("/out/2022-06-07");
    produce(35, JUNE_7);
    agent("g", ROLLING).run();
    produce(200, JUNE_7 + 2 * DAY);
    Landing heir = agent("g", ROLLING).run();
    List<StagedFile> open =
        heir.ledgers().read().ledgers().values().stream()
            .flatMap(LedgerState::files)
            .filter(file -> !file.closed())
            .toList();
    world.delete(path -> open.stream().anyMatch(file -> path.endsWith(file.name())));
    produce(200, JUNE_7 + 3 * DAY);
    heir.run();
    world.denied.clear();
    heir.run().stop();

    assertThat(heir.incidents()).contains(Incident.Kind.FILES_LOST);
    assertEachEventOnceUnder("/out");
    assertThat(world.isMarked("/out/2022-06-07")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/_dateline/", "/_ledger/"})
  void aFileAfterTheMarkerIsLateAlsoIfNoAgentRemembersTheSeal(String deleted) throws IOException {
    produce(45, JUNE_7);
    produce(200, JUNE_7 + 2 * DAY);
    agent("g", "").run().stop();
    assertThat(world.isMarked("/out/2022-06-07")).isTrue();
    List<String> before = world.disk.list("/out/2022-06-07");
    world.delete(path -> path.contains(deleted));
    produce(1, JUNE_7);

    agent("g", "").run().stop();

    assertThat(world.disk.list("/out/2022-06-07"))
        .filteredOn(name -> !before.contains(name))
        .singleElement()
        .asString()
        .endsWith("-2-late");
    assertEachEventOnceUnder("/out");
  }

  private Landing writerOfAHeldUpFile() throws IOException {
    world.denied.add("/out/2022-06-07");
    produce(45, JUNE_7);
    produce(200, JUNE_7 + 2 * DAY);
    return agent("g", "").run();
  }

  private Landing heirOfAHeldUpFile() throws IOException {
    produce(45, JUNE_7);
    agent("g", "").run();
    world.denied.add("/out/2022-06-07");
    produce(200, JUNE_7 + 2 * DAY);
    return agent("g", "").run();
  }

  @Test
  void aFileThatALoadTakesBeforeItsRenameIsAnsweredIsNotMissed() throws IOException {
    world.answersToLose = 1;
    produce(100, JUNE_7);
    produce(200, JUNE_7 + DAY);

    Landing agent = agent("g", ROLLING).run().run();

    assertThat(world.answersToLose).isZero();
    assertThat(agent.holdsOn(JUNE_7)).isEmpty();
  }

  @Test
  void filesThatWereMergedBeforeTheLedgerWasDeletedAreNotDoubled() throws IOException {
    produce(45, JUNE_7);
    Landing dead = agent("g", "").run();
    world.disk.write("/out/2022-06-07/FlumeData.1654600000000-0123456789abcdef-0", new byte[0]);
    for (Ledger ledger : dead.ledgers().list()) {
      new StateDirectory(dead.ledgers(), "", Duration.ofMinutes(1), incident -> {})
          .recover(ledger, ledger.read().writers().keySet());
    }
    new Compactor(dead.ledgers(), Duration.ofMinutes(1))
        .compact(
            Partition.owingNothing("/out/2022-06-07", "", 0),
            Compactor.Files.of(RowFormat.lines(), "").orElseThrow());
    assertThat(world.disk.list("/out/2022-06-07")).singleElement().asString().endsWith("-merged");

    world.delete(path -> path.contains("/_dateline/"));
    agent("g", "").run().stop();

    assertEachEventOnceUnder("/out");
  }

  @Test
  void filesThatWereRecoveredBeforeTheLedgerWasDeletedAreNotDoubled() throws IOException {
    produce(45, JUNE_7);
    Landing dead = agent("g", "").run();
    Ledger ledger =
        dead.ledgers().list().stream()
            .filter(each -> each.name().startsWith("k1"))
            .findFirst()
            .orElseThrow();
    new StateDirectory(dead.ledgers(), "", Duration.ofMinutes(1), incident -> {})
        .recover(ledger, ledger.read().writers().keySet());

    world.delete(path -> path.contains("/_dateline/"));
    agent("g", "").run().stop();

    assertEachEventOnceUnder("/out");
  }

  @Test
  void productionGoesOnFromItsOwnLedgerAfterATestInItsGroup() throws IOException {
    produce(50, JUNE_7);
    agent("g", "").run().stop();
    produce(50, JUNE_7);
    Landing test = agent("g", "hdfs.path=file:///test/%Y-%m-%d").run();
    test.stop();
    produce(50, JUNE_7);

    Landing production = agent("g", "").run();
    production.stop();

    assertEachEventOnceUnder("/out");
    assertThat(List.of(test.incidents(), production.incidents()))
        .containsOnly(List.of(Incident.Kind.FOREIGN_OFFSETS));
  }

  @Test
  void aRenamedGroupGoesOnWhereItsPathStandsAlsoAfterACrashAndBack() throws IOException {
    produce(50, JUNE_7);
    agent("old", "").run();
    produce(50, JUNE_7);

    Landing renamed = agent("new", "").run().run();
    renamed.stop();
    produce(200, JUNE_7 + DAY);
    agent("old", "").run().stop();

    assertEachEventOnceUnder("/out");
    assertThat(renamed.incidents()).containsExactly(Incident.Kind.GROUP_RENAMED);
    assertThat(world.isMarked("/out/2022-06-07")).isTrue();
  }

  @Test
  void aRenamedGroupWaitsWhileTheOldOneRuns() throws IOException {
    produce(50, JUNE_7);
    Landing old = agent("old", "").run();
    Landing renamed = agent("new", "");
    for (int step = 0; step < 20; step++) {
      produce(5, JUNE_7);
      renamed.run(Duration.ofSeconds(5));
      old.run(Duration.ofSeconds(5));
    }
    old.stop();
    produce(5, JUNE_7);
    renamed.run().stop();

    assertEachEventOnceUnder("/out");
  }

  @Test
  void aRootThatIsMovedAfterACrashKeepsItsStagedEvents() throws IOException {
    produce(50, JUNE_7);
    agent("g", "").run();
    for (String path : world.disk.paths()) {
      world.disk.move(path, path.replaceFirst("^/out", "/moved"));
    }
    produce(200, JUNE_7 + DAY);

    Landing agent = agent("g", "hdfs.path=file:///moved/%Y-%m-%d").run();
    agent.stop();

    assertEachEventOnceUnder("/moved");
    assertThat(world.disk.list("/out")).isEmpty();
    assertThat(world.isMarked("/moved/2022-06-07")).isTrue();
    assertThat(agent.incidents()).isEmpty();
  }

  @Test
  void aClockThatIsOffFencesNobody() throws IOException {
    Landing right = new Landing(world, "g", STREAMS.subList(0, 1), "");
    Landing wrong = new Landing(world, "g", STREAMS.subList(1, 2), "");
    wrong.skewMillis = Duration.ofMinutes(15).toMillis();
    for (int step = 0; step < 10; step++) {
      produce(5, JUNE_7);
      right.run(Duration.ofSeconds(5));
      wrong.run(Duration.ofSeconds(5));
    }
    right.stop();
    wrong.stop();

    assertEachEventOnceUnder("/out");
    assertThat(world.disk.list("/out/2022-06-07"))
        .as("one file from each, so one writer each")
        .hasSize(2);
    assertThat(wrong.incidents()).containsExactly(Incident.Kind.CLOCK_SKEW);
    assertThat(right.incidents()).isEmpty();
  }

  @Test
  void noWildcardOfAQueryFindsAnythingButEvents() throws IOException {
    produce(10, JUNE_7);
    produce(1, 5);
    produce(200, JUNE_7 + DAY);
    agent("g", "hdfs.rollInterval=30").run();
    produce(1, JUNE_7 + DAY);
    agent("g", "").run(Duration.ofSeconds(5));

    for (String path : world.disk.paths()) {
      boolean isHidden = path.substring(path.lastIndexOf('/') + 1).startsWith("_");
      if (path.startsWith("/out/_") && !isHidden) {
        assertThat(world.disk.open(path).readAllBytes()).as(path).isEmpty();
      }
    }
    assertThat(world.disk.list("/out/_quarantine")).isNotEmpty();
  }
}
