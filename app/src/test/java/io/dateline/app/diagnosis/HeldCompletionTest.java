package io.dateline.app.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.admin.SinkSummary;
import io.dateline.api.completion.Hold;
import io.dateline.app.PrintedCommands;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeldCompletionTest extends DiagnosisCase {
  private static final Hold STOPPED = new Hold(Hold.Kind.NO_WRITER, "k1-west", "clicks", 0);

  @ParameterizedTest
  @CsvSource({
    "BEHIND, logs-0 is behind, hdfs.complete.delay = ",
    "NO_LATER_EVENT, no later event has arrived, hdfs.complete.followClock = true",
    "BLIND_SOURCE, hdfs.complete.trustSenders is not set, hdfs.complete.trustSenders = true"
  })
  void namesWhatHoldsAnOverduePartitionAlsoRightAfterARestart(
      Hold.Kind kind, String holder, String setting) {
    agent.hold = Hold.of(kind, "logs-0");
    agent.addPartition("/logs/2022-06-06", 0, 1);
    staysWellFor(1195);
    agent.run(10);

    Finding finding = expect(Finding.Kind.COMPLETION_HELD).get(0);
    assertThat(finding.evidence()).contains("/logs/2022-06-06 ended 20 min ago", holder);
    assertThat(finding.toString()).contains("a1.sinks.k1." + setting);

    agent.producedPerSecond = 0;
    agent.run(5).startMillis = agent.nowMillis;
    assertThat(agent.findings()).containsExactly(finding);
  }

  @ParameterizedTest
  @EnumSource(Hold.Kind.class)
  void everyHoldOfAnOverduePartitionIsAFinding(Hold.Kind kind) {
    agent.hold =
        new Hold(
            kind, "it's", kind == Hold.Kind.TABLE_INCOMPLETE ? "2022-06-08T16:00:00Z" : "db.t", 1);
    agent.addPartition("/logs/2022-06-06", 60, 1);
    agent.run(70);
    expect(kind == Hold.Kind.LOST_FILES ? Finding.Kind.EVENTS_LOST : Finding.Kind.COMPLETION_HELD);
  }

  @ParameterizedTest
  @ValueSource(ints = {-600, 60})
  void aStoppedAgentIsTheCauseAndNotTheQuietThatItLeaves(int endedMinutesAgo) {
    agent.hold = Hold.of(Hold.Kind.NO_LATER_EVENT, "");
    agent.otherHolds.add(STOPPED);
    agent.addPartition("/logs/2022-06-06", endedMinutesAgo, 1);

    assertThat(expect(Finding.Kind.COMPLETION_HELD).toString())
        .contains(
            "no agent is writing k1-west (clicks)", "`dateline retire -f job.conf -n a1 k1-west`")
        .doesNotContain("followClock");
  }

  @Test
  void aMarkerThatNobodyWillWriteIsAFinding() {
    SinkSummary.Share share = new SinkSummary.Share(58, 60);
    agent.yesterday =
        Optional.of(
            new SinkSummary.Day(
                LocalDate.parse("2022-06-06"),
                share,
                share,
                0,
                100,
                0,
                List.of(),
                List.of("t1/2022-06-06", "t2/2022-06-06")));

    Finding finding = expect(Finding.Kind.MARKER_MISSING).get(0);

    assertThat(finding.evidence()).contains("t1/2022-06-06, t2/2022-06-06");
    assertThat(finding.fix())
        .contains("`dateline repair -f job.conf -n a1 --from 2022-06-06 --to 2022-06-07`");
  }

  @ParameterizedTest
  @EnumSource(names = {"BEHIND", "NO_WRITER", "STRANDED", "LOST_FILES"})
  void aCommandLeavesOtherAgentsAndSinksOfTheConfigAlone(Hold.Kind kind) {
    agent.hasSecondSink = true;
    agent.hold = new Hold(kind, "logs-0", "", 1);
    agent.addPartition("/logs/2022-06-06", 60, 1);

    assertThat(PrintedCommands.in(agent.findings().get(0).fix()))
        .isNotEmpty()
        .allSatisfy(words -> assertThat(words).containsSequence("-n", "a1", "--sink", "k1"));
  }

  @Test
  void itsOwnRebalanceIsNoStoppedAgent() {
    agent.hold = new Hold(Hold.Kind.NO_WRITER, "k1-own", "logs", 0);
    agent.addPartition("/logs/2022-06-07", -600, 1);
    staysWellFor(5);
  }

  @Test
  void aSilentSenderIsNamedAtOnceWithItsCommand() {
    agent.hold = new Hold(Hold.Kind.SENDER_SILENT, "web-07@3fa9", "log files", 1_654_642_680_000L);

    Finding finding = expect(Finding.Kind.COMPLETION_HELD).get(0);

    assertThat(finding.evidence()).contains("waiting for web-07 (log files): silent since 22:58");
    assertThat(finding.fix()).contains("`dateline retire -f job.conf -n a1 web-07@3fa9`");
  }

  @Test
  void aPartitionWithinALongDelayIsNotOverdue() {
    agent.completeDelayMillis = 7_200_000;
    agent.addPartition("/logs/2022-06-06", 100, 1);
    staysWellFor(120);
  }

  @Test
  void aWatermarkThatGainsOnTheClockHoldsNothingBack() {
    agent.addPartition("/logs/2022-06-01", 9000, 1);
    for (int hours = 200; hours > 170; hours--) {
      agent.watermarkDelayMillis = hours * 3_600_000L;
      if (hours > 198) {
        agent.run(5);
      } else {
        staysWellFor(5);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "58, 60, 58, 60, true, '58 of 60 tables complete; no agent is writing k1-west (clicks)', false",
    "58, 60, 58, 60, false, '58 of 60 tables complete; no _SUCCESS in 2 partitions', false",
    "60, 60, 1440, 1440, false, 60 of 60 tables complete, true",
    "0, 1, 23, 24, true, '23 of 24 partitions complete; no agent is writing k1-west (clicks)', false",
    "1, 1, 1, 1, false, complete, true",
    "1, 1, 1, 1, true, 'not complete; no agent is writing k1-west (clicks)', false",
    "0, 0, 0, 0, false, no events, false"
  })
  void theHeadlineSaysWhetherYesterdayIsAllThere(
      long completeTables,
      long tables,
      long completePartitions,
      long partitions,
      boolean isHeld,
      String text,
      boolean isComplete) {
    agent.yesterday =
        Optional.of(
            new SinkSummary.Day(
                LocalDate.parse("2022-06-06"),
                new SinkSummary.Share(completeTables, tables),
                new SinkSummary.Share(completePartitions, partitions),
                0,
                100,
                0,
                isHeld ? List.of(Hold.of(Hold.Kind.UNPUBLISHED, "/logs"), STOPPED) : List.of(),
                List.of()));

    assertThat(agent.diagnosis().yesterday())
        .containsExactly(new Headline("k1", "2022-06-06: " + text, isComplete));
  }
}
