package io.dateline.chaos;

import io.dateline.chaos.fault.Kind;
import io.dateline.chaos.rig.Setup;
import java.time.Duration;
import java.util.Set;

/**
 * Faults go on until the duration, the faults and the events are all reached.
 *
 * @param kinds the faults to inject, of those that are planned
 * @param minRate the least number of events a second
 */
record Goal(
    Setup setup,
    Set<Kind> kinds,
    long seed,
    Duration duration,
    int faults,
    int events,
    int minRate) {
  static final int DEFAULT_RATE = 4_000;

  /** The duration is met by the end of whichever round comes nearest to it. */
  boolean isMet(int rounds, Duration elapsed, int faultsSoFar, int eventsSoFar) {
    return rounds > 0
        && elapsed.plus(elapsed.dividedBy(2L * rounds)).compareTo(duration) >= 0
        && faultsSoFar >= faults
        && eventsSoFar >= events;
  }

  /** Enough to write the events in the time. */
  int eventsPerSecond() {
    return (int) Math.max(minRate, events * 1000L / duration.toMillis());
  }
}
