package io.dateline.app.audit;

import static io.dateline.app.ops.Days.day;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.Claim;
import io.dateline.api.Interceptor;
import io.dateline.api.Replay;
import io.dateline.api.Selector;
import io.dateline.api.completion.HoldText;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Position;
import io.dateline.api.event.Rejected;
import io.dateline.app.land.LandCommand;
import io.dateline.app.ops.Days;
import io.dateline.app.ops.Interruption;
import io.dateline.app.ops.SinkRoute;
import io.dateline.engine.quarantine.QuarantineLine;
import io.dateline.landing.LandingSink;
import io.dateline.landing.compact.Compactor;
import io.dateline.landing.ledger.Completion;
import io.dateline.landing.ledger.Enrolment;
import io.dateline.landing.ledger.Evidence;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.Progress;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.ledger.StateDirectory;
import io.dateline.landing.ledger.Target;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Days 2 and 3 are repaired. An agent has stored the whole topic, and sealed the days before 5. */
class RepairTest {
  @TempDir Path dir;
  private Topic topic;
  private Days days;
  private Storage storage;
  private int roots;
  private boolean isBucket;
  private List<Interceptor> interceptors = List.of();
  private List<Destination> siblings = List.of();
  private boolean allowsForeign;

  @BeforeEach
  void startAfresh() {
    topic = new Topic();
    storage = Days.inMemory(isBucket);
    days = new Days(dir.resolve("root" + roots++), storage);
  }

  private void send(int day, String... bodies) {
    Stream.of(bodies).forEach(body -> topic.send(body, day(day)));
  }

  private Ledger store() throws IOException {
    topic.acknowledgeAll();
    return days.store(topic.subject(), Topic.STREAM, topic.events.size(), 5);
  }

  private Repair repair(Interruption interruption) {
    SinkRoute.Origin origin =
        new SinkRoute.Origin("r", topic, interceptors, Selector.replicating(List.of("c")), true);
    SinkRoute route =
        new SinkRoute("a.k", interruption.around(days.sink()), "c", 1, List.of(origin), List.of());
    Request request =
        new Request(day(2), day(4), Duration.ofDays(1), 0, Optional.empty(), dir, siblings);
    return new Repair(new Tree(List.of(route)), request, allowsForeign);
  }

  private String land() throws IOException {
    return report(repair(Interruption.none()).land(), true);
  }

  private static String report(Repair.Result result, boolean hasLanded) {
    StringWriter text = new StringWriter();
    RepairReport report =
        new RepairReport(
            result, hasLanded, new HoldText(ZoneOffset.UTC, "-f job.conf"), /* hasTables= */ false);
    report.print(new PrintWriter(text));
    return text + "exit " + report.verdict().exitCode();
  }

  /** Day 2 is deleted with its marker, and day 3 has lost a file with one of two twins. */
  private void loseADayAndAFile() throws IOException {
    send(1, "outside");
    send(2, "a", "b", "c");
    send(3, "twin", "kept", "twin", "lost");
    store();
    send(3, "unread");
    days.mark(2);
    days.unmark(2);
    days.write(3, "old", "twin", "kept");
    days.mark(3);
  }

  private void assertRestored() throws IOException {
    assertThat(days.lines(1)).isEmpty();
    assertThat(days.lines(2)).containsExactlyInAnyOrder("a", "b", "c");
    assertThat(days.lines(3)).containsExactlyInAnyOrder("twin", "kept", "twin", "lost");
    assertThat(days.isMarked(2)).isTrue();
    assertThat(days.owed()).isEmpty();
  }

  @Test
  void listsAndThenLandsExactlyWhatIsMissing() throws IOException {
    days.announcing();
    loseADayAndAFile();

    assertThat(report(repair(Interruption.none()).list(), false))
        .containsPattern("20220602 +3 +0\\s+20220603 +2 +0")
        .contains("LOAD DATA", "Missing: 5 events. Nothing was changed", "exit 3");
    assertThat(days.lines(2)).isEmpty();

    assertThat(land()).contains("Marked: " + days.directory(2), "Landed 5 events.", "exit 0");
    assertThat(land()).contains("Landed 0 events. Nothing is missing.").doesNotContain("Warning");
    assertRestored();
    assertThat(days.announcements()).containsExactly("complete 20220602", "late 20220603");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void addsNothingTwiceWhereverItIsKilled(boolean inBucket) throws IOException {
    isBucket = inBucket;
    int change = 0;
    for (boolean wasKilled = true; wasKilled; change++) {
      startAfresh();
      days.announcing().set("hdfs.rollCount", 2);
      loseADayAndAFile();

      wasKilled = Interruption.kill(faults -> repair(faults).land(), change);
      assertThat(!days.isMarked(2) || days.lines(2).size() == 3)
          .as("marked only when whole")
          .isTrue();
      land();

      assertRestored();
      assertThat(days.announcements()).containsOnly("complete 20220602", "late 20220603");
    }
    assertThat(change).isGreaterThan(20);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void addsNothingTwiceWhereverAnotherRunOvertakesIt(boolean inBucket) throws IOException {
    isBucket = inBucket;
    Interruption.Command command = faults -> repair(faults).land();
    for (int change = 0; ; change++) {
      startAfresh();
      loseADayAndAFile();
      if (!Interruption.overtake(command, change, command)) {
        break;
      }
      assertThat(days.lines(2)).hasSize(3);
      land();
      assertRestored();
    }
  }

  @Test
  void addsNothingTwiceInAFormatThatCommitsOnRoll() throws IOException {
    for (int change = 0; ; change += 2) {
      startAfresh();
      days.set("hdfs.fileType", "Parquet").set("hdfs.rollCount", 2);
      send(2, "{\"id\":1}", "{\"id\":1}", "not a row", "{\"id\":2}");
      store();

      boolean wasKilled = Interruption.kill(faults -> repair(faults).land(), change);

      assertThat(land()).contains("exit 0");
      assertThat(days.records(2)).containsExactlyInAnyOrder(".id=1:1", ".id=1:1", ".id=1:2");
      assertThat(days.quarantine()).as("a replay may have mended what is no row").isEmpty();
      if (!wasKilled) {
        break;
      }
    }
  }

  @Test
  void takesNothingForMissingWhereverAMergeHasStopped() throws IOException {
    Interruption.Command merge =
        faults -> {
          Destination sink = ((LandingSink) faults.around(days.sink())).destination();
          new Compactor(sink.ledgersOn(sink.connect()), Duration.ofHours(1))
              .compact(days.partition(2), Compactor.Files.of(sink.format(), "").orElseThrow());
        };
    int refusals = 0;
    for (int change = 0; ; change++) {
      startAfresh();
      send(2, "a", "b");
      store();
      days.write(2, "FlumeData.1654000000001", "a");
      days.write(2, "FlumeData.1654000000002", "b");
      days.mark(2);
      boolean wasKilled = Interruption.kill(merge, change);
      try {
        assertThat(land()).contains("Landed 0 events. Nothing is missing.");
      } catch (IOException e) {
        assertThat(e).hasMessageContaining("are being merged");
        refusals++;
      }
      if (!wasKilled) {
        break;
      }
    }
    assertThat(refusals).isPositive();
  }

  @Test
  void leavesTheCommandToARunningAgent() throws IOException {
    send(2, "a");
    days.announcing().run(topic.subject(), Topic.STREAM, 1, 5);

    land();

    assertThat(days.announcements()).isEmpty();
    assertThat(days.owed()).containsExactly(PendingAction.Kind.ANNOUNCE_COMPLETE);
  }

  @Test
  void landsEventsOfSeveralLinesWholeThoughOthersShareTheirLines() throws IOException {
    send(2, "first\nat x\nat y", "second\nat x\nat y", "at x", "third\nat x");
    store();
    days.write(2, "old", "first", "at x", "at y", "third", "at x");

    assertThat(land()).contains("exit 0");

    assertThat(String.join("\n", days.lines(2)))
        .contains("second\nat x\nat y\nat x")
        .containsOnlyOnce("first")
        .hasLineCount(9);
  }

  @Test
  void clearsTheHoldOfALossAndSettlesWhatMayHaveLanded() throws IOException {
    send(2, "published", "lost");
    Ledger agent = store();
    days.write(2, "old", "published");
    quarantine(days, Rejected.Reason.MAYBE_LANDED, topic.events);
    PendingAction loss = new PendingAction(PendingAction.Kind.LOST, days.partition(2), "", 1);
    agent.update(state -> state.withCompletion(each -> each.with(List.of(loss))));

    assertThat(land()).contains("No longer held: " + days.directory(2), "exit 0");

    assertThat(days.lines(2)).containsExactlyInAnyOrder("published", "lost");
    assertThat(days.isMarked(2)).isTrue();
    assertThat(days.owed()).isEmpty();
  }

  @Test
  void leavesWhatIsInItsOwnQuarantineOrASiblings() throws IOException {
    send(2, "own", "sibling's", "lost");
    store();
    Days sibling = new Days(dir.resolve("sibling"), storage);
    siblings = List.of(((LandingSink) sibling.sink()).destination());
    quarantine(days, Rejected.Reason.NO_TIME, topic.events.subList(0, 1));
    quarantine(sibling, Rejected.Reason.NO_TIME, topic.events.subList(1, 2));

    land();

    assertThat(days.lines(2)).containsExactly("lost");
  }

  @Test
  void landsNothingThatAnAgentMayStillLand() throws IOException {
    send(2, "a");
    topic.acknowledgeAll();
    assertThat(land()).as("its ledger is gone").contains("An agent has yet to read t-0", "exit 4");

    Membership agent = days.run(topic.subject(), Topic.STREAM, 1, 5);
    Target target = new Target(days.directory(2) + "/log.1-" + agent.id(), "", days.partition(2));
    agent.create("_" + agent.id() + "-1").finish();
    StagedFile file =
        new StagedFile("_" + agent.id() + "-1", target, 2, 1, day(2), false, "", false);
    agent.checkpoint(Map.of(), List.of(file), Evidence.NONE);
    storage.delete(file.stagedPath(agent.ledger().directory()));

    assertThat(land()).contains("neither staged nor published", "exit 3");
    assertThat(days.lines(2)).isEmpty();
  }

  @Test
  void holdsBackWhereTheMissingEventsMayBeThereInAnotherForm() throws IOException {
    send(2, "phone 555");
    send(3, "torn");
    store();
    days.write(2, "old", "phone ***");
    days.write(3, "FlumeData.1654000000000.tmp");

    assertThat(land())
        .contains("add --allow-foreign", "Flume has not closed", "Still missing: 2 events");
    allowsForeign = true;
    assertThat(land()).contains("Landed 1 event. Still missing: 1 event");
  }

  @Test
  void marksNoDayThatMayStillLackEvents() throws IOException {
    send(2, "deleted from Kafka", "a");
    send(3, "b");
    store();
    topic.deleted = 1;
    days.store("another agent", "other", 0, 5);
    days.mark(3);
    days.unmark(3);

    assertThat(land())
        .contains(
            "20220602: Kafka may have deleted some",
            "20220603: Events from another agent land here too",
            "`dateline retire -f job.conf " + days.directory(2) + "`",
            "exit 4");
    assertThat(days.lines(2)).containsExactly("a");
    assertThat(days.isMarked(2) || days.isMarked(3)).isFalse();
  }

  @Test
  void leavesTheMarkerOfAnOpenDayToTheAgent() throws IOException {
    send(2, "a");
    topic.acknowledgeAll();
    days.store(topic.subject(), Topic.STREAM, 1, 2);

    assertThat(land()).contains("An agent marks it once it is complete", "exit 0");
    assertThat(days.isMarked(2)).isFalse();
    assertThat(days.owed()).containsExactly(PendingAction.Kind.MARK);
  }

  @Test
  void refusesInterceptorsThatNoLaterRunCouldFollow() throws IOException {
    send(2, "a");
    store();
    interceptors =
        List.of(
            new Interceptor() {
              @Override
              public String describe() {
                return "a random id";
              }

              @Override
              public Batch intercept(Batch batch) {
                byte[] id = UUID.randomUUID().toString().getBytes(UTF_8);
                return batch.intercepted(
                    batch.events().stream()
                        .map(each -> each.rewritten(id, each.copyHeaders()))
                        .toList(),
                    List.of(),
                    0);
              }
            });

    assertThatThrownBy(this::land).hasMessageContaining("change an event differently each time");
    assertThat(days.lines(2)).isEmpty();
  }

  private static void quarantine(Days root, Rejected.Reason reason, List<Event> events)
      throws IOException {
    List<String> lines = new ArrayList<>();
    for (Event event : events) {
      QuarantineLine.Keeper keeper = new QuarantineLine.Keeper("", false);
      lines.add(
          new String(
              QuarantineLine.encode(Topic.STREAM, new Rejected(event, reason, ""), keeper), UTF_8));
    }
    root.quarantine("_quarantine.1-a-1.jsonl", lines);
  }

  @Test
  void marksNoDeletedDayThatAReplayMayHaveAddedTo() throws IOException {
    send(2, "a", "broken");
    send(3, "broken", "b");
    store();
    interceptors =
        List.of(
            new Interceptor() {
              @Override
              public String describe() {
                return "rejects what is broken";
              }

              @Override
              public Batch intercept(Batch batch) {
                Predicate<Event> isBroken = each -> each.body().length > 1;
                return batch.intercepted(
                    batch.events().stream().filter(isBroken.negate()).toList(),
                    batch.events().stream()
                        .filter(isBroken)
                        .map(each -> new Rejected(each, Rejected.Reason.NO_TIME, ""))
                        .toList(),
                    0);
              }
            });
    quarantine(days, Rejected.Reason.NO_TIME, topic.events.subList(2, 3));
    for (int day : List.of(2, 3)) {
      days.mark(day);
      days.unmark(day);
    }

    assertThat(land()).contains("20220602: The route rejects 1 event", "Landed 2 events", "exit 4");
    assertThat(days.isMarked(2)).isFalse();
    assertThat(days.isMarked(3)).isTrue();
  }

  @Test
  void marksNoEmptiedDayOfOtherSourcesThoughItsMarkerWasNeverRecorded() throws IOException {
    send(2, "a");
    store()
        .update(
            state ->
                state.withCompletion(
                    each ->
                        new Completion(
                            each.participants(),
                            each.retiredSeals(),
                            each.actions(),
                            each.unfitTables(),
                            day(5),
                            each.merges())));
    days.store("another agent", "other", 0, 5);

    assertThat(land()).contains("Events from another agent land here too", "exit 4");
    assertThat(land()).contains("exit 4");
    assertThat(days.lines(2)).containsExactly("a");
    assertThat(days.isMarked(2)).isFalse();
  }

  @Test
  void marksNoDeletedDayThatLandMayHaveAddedTo() throws IOException {
    send(2, "a");
    send(3, "b");
    store();
    String stream = LandCommand.STREAM_PREFIX + "0123";
    Membership land =
        new StateDirectory(days.ledgers(), "land", Duration.ofHours(1), incident -> {})
            .join(Claim.resuming("files", Set.of(stream)), Enrolment.NONE, Replay.LOCAL);
    land.checkpoint(
        Map.of(stream, new Progress(Position.at(1), day(2) + 1)), List.of(), Evidence.NONE);
    land.leave();
    for (int day = 2; day <= 3; day++) {
      days.mark(day);
      days.unmark(day);
    }

    assertThat(land()).contains("20220602: `land` may have added events", "exit 4");
    assertThat(days.lines(2)).containsExactly("a");
    assertThat(days.isMarked(2)).isFalse();
    assertThat(days.isMarked(3)).as("after all that it has landed").isTrue();
  }
}
