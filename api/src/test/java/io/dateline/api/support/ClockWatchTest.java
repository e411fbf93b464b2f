package io.dateline.api.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockWatchTest {
  private long clockMillis = 1_000_000_000;
  private long timerMillis;
  private int steps;

  @Test
  void noticesEachLongStepBackOnceAndNothingElse() {
    try (ClockWatch watch = new ClockWatch(() -> clockMillis, () -> timerMillis, () -> steps++)) {
      pass(watch, 60_000, 0);
      pass(watch, 1_000, -9_000);
      pass(watch, 1_000, 900_000);
      assertThat(steps).isZero();

      pass(watch, 1_000, -900_000);
      pass(watch, 1_000, 0);
      assertThat(steps).isEqualTo(1);

      // A frozen process wakes to a later time than it last saw, and Kafka's deadlines are still
      // off.
      pass(watch, 60_000, -30_000);
      assertThat(steps).isEqualTo(2);
    }
  }

  private void pass(ClockWatch watch, long millis, long jumpMillis) {
    timerMillis += millis;
    clockMillis += millis + jumpMillis;
    watch.look();
  }
}
