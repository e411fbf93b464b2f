package io.dateline.engine.route;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.event.Rejected;
import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.QuarantineCounts;
import io.dateline.api.metrics.RejectionStreak;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SinkTaskCountsTest {
  private final Counters sink = new Counters(Counters.Kind.SINK, "k");
  private final QuarantineCounts quarantine = sink.readings().quarantine();
  private final SinkTaskCounts counts =
      new SinkTaskCounts(sink, new Counters(Counters.Kind.CHANNEL, "c"), Optional.empty());

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eventsCountOnceWhetherOrNotAFailedCommitTookEffect(boolean tookEffect) {
    writeThreeAndRefuse(1);
    assertThat(quarantine.rows()).as("at once").hasSize(1);
    counts.failed();
    // The first try to claim again fails too.
    counts.failed();

    counts.claimed(Map.of("s", Position.at(tookEffect ? 3 : 0)));
    if (!tookEffect) {
      writeThreeAndRefuse(1);
      counts.stored(0, 1);
    }

    assertThat(sink.value(Counters.DRAINS)).isEqualTo(3);
    assertThat(sink.value(Counters.QUARANTINED)).isOne();
    assertThat(quarantine.rows())
        .containsExactly(new QuarantineCounts.Row("/q", Rejected.Reason.NO_TIME, 1));
  }

  @Test
  void oneEventThatTheSinkTakesEndsAStreakOfRefusals() {
    writeThreeAndRefuse(3);
    writeThreeAndRefuse(3);
    assertThat(sink.readings().streak().current().quarantined()).isEqualTo(6);

    writeThreeAndRefuse(2);

    assertThat(sink.readings().streak().current()).isEqualTo(RejectionStreak.Streak.NONE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCheckpointCountsOnlyTheBatchesBeforeIt(boolean isReported) {
    writeThreeAndRefuse(1, 3);
    writeThreeAndRefuse(2, 6);
    if (isReported) {
      counts.stored(1, 1);
    }
    counts.failed();
    counts.claimed(Map.of("s", Position.at(3)));

    assertThat(sink.value(Counters.DRAINS)).isEqualTo(3);
    assertThat(sink.value(Counters.QUARANTINED)).isOne();
    assertThat(quarantine.rows()).extracting(QuarantineCounts.Row::events).containsExactly(1L);
  }

  private void writeThreeAndRefuse(int refusals) {
    writeThreeAndRefuse(refusals, 3);
  }

  private void writeThreeAndRefuse(int refusals, long end) {
    Batch batch =
        Batch.of(
            "s",
            Position.at(end),
            Collections.nCopies(3, Event.read(new byte[1], 0, 0, Headers.NONE)));
    counts.writing(batch);
    for (int i = 0; i < refusals; i++) {
      quarantine.addRefused("/q", Rejected.Reason.NO_TIME);
    }
    counts.written(batch);
  }
}
