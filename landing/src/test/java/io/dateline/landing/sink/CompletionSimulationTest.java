package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.engine.testing.Mutant;
import io.dateline.landing.sink.CompletionSimulation.Scenario;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionSimulationTest {
  private static final int SEEDS = Integer.getInteger("dateline.seeds", 40);

  /** A run stops at the first seed that catches the mutant. Each starts where one is known to. */
  private static final int MUTANT_SEEDS = 200;

  @Test
  void noMarkerIsEarlyAndEveryOneComes() {
    LongStream.range(0, SEEDS).forEach(new CompletionSimulation());
    LongStream.range(0, SEEDS / 5).forEach(new CompletionSimulation.InBackground());
    LongStream.range(0, CompletionRaces.SCRIPTS).forEach(new CompletionRaces());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a stream is stored up to its end | APPS | 1 | StreamProbe | now.acknowledged() < then.end() | false
          a stream that a listing misses is waited for | APPS | 3 | StreamProbe | nowMillis - absent.getValue() < ABSENCE_MILLIS | false
          a silent sender is waited for | SENDERS | 69 | Sealer | excuses.unexcused(round.missing(), senders).isEmpty() | true
          a sender that has more is waited for | SENDERS | 27 | SenderProbe | !hasAnswered(answer, earlier) && !answer.isSilent() | false
          only an answer after the moment counts | SENDERS | 27 | SenderTable | unanswered.element().number() <= report.answers() | true
          a relay tells whom it lacks | SENDERS | 85 | SenderProbe | missing.addAll(answer.report().missing()); | ;
          time is judged again after it | LAGGING_BINLOG | 102 | Sealer | Math.min(round.token().millis(), nowReachedMillis) | round.token().millis()
          most events decide | LAGGING_BINLOG | 12 | EventTimes | recent[(recent.length - 1) / 2] | recent[recent.length - 1]
          an event from the future is no evidence | LAGGING_BINLOG | 50 | EventTimes | event.timeMillis() <= arrivalMillis + MAX_AHEAD_MILLIS | true
          a snapshot row is no evidence | LAGGING_BINLOG | 95 | EventTimes | if (!isSnapshot) | if (timeMillis > 0)
          the slowest stream decides | LAGGING_BINLOG | 38 | ParticipantTime | .min(Comparator | .max(Comparator
          a stream is idle only after the delay | LAGGING_BINLOG | 115 | EventClock | nowMillis - first.sinceMillis() >= options.idleAfter().toMillis() | true
          the file system has a say on the time | WRONG_CLOCKS | 26 | EventClock | millis = Math.min(millis, trustedMillis); | ;
          other ledgers count | APPS | 1 | CompletionRule | mapToLong(millis).min() | mapToLong(millis).max()
          files are published first | APPS | 0 | CompletionRule | !unfinished.contains(partition.directory()) | true
          a repeated local time ends the second time | APPS | 8 | Period | .withLaterOffsetAtOverlap() | .withEarlierOffsetAtOverlap()
          files of sealed partitions are late | APPS | 39 | Lateness | partition.endMillis() <= state.completion().sealedMillis(enrolment.template()) | false
          """)
  void removingARuleIsCaught(
      String rule,
      Scenario scenario,
      int firstSeed,
      String className,
      String original,
      String replacement,
      @TempDir Path scratch)
      throws Exception {
    try (Mutant mutant = Mutant.of(className, original, replacement, scratch)) {
      LongConsumer simulation = mutant.simulation(CompletionSimulation.class);
      assertThatThrownBy(
              () ->
                  LongStream.range(firstSeed, firstSeed + MUTANT_SEEDS)
                      .map(scenario::seed)
                      .forEach(simulation),
              rule)
          .hasMessageMatching("(?s)seed \\d+:\\s*\\[(early|unmarked late file).*");
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          time is noted before the round | Math.min(round.token().millis(), nowReachedMillis) | nowReachedMillis
          an unread stream is not idle | idle.keySet().removeAll(progress.unread()); | ;
          """)
  void removingARuleAgainstARaceIsCaught(
      String rule, String original, String replacement, @TempDir Path scratch) throws Exception {
    try (Mutant mutant = Mutant.of("Sealer", original, replacement, scratch)) {
      LongConsumer races = mutant.simulation(CompletionRaces.class);
      assertThatThrownBy(() -> LongStream.range(0, CompletionRaces.SCRIPTS).forEach(races), rule)
          .hasMessageContaining("early marker");
    }
  }
}
