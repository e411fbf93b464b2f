package io.dateline.api.support;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Notices when the time of day is set back. Kafka's clients time their heartbeats, polls and
 * reconnections by it, and so stand still until it has caught up.
 */
public final class ClockWatch implements AutoCloseable {
  /** Waiting out a shorter step is cheaper than a restart, and costs no Kafka session. */
  private static final long MIN_STEP_MILLIS = 10_000;

  private final LongSupplier clock;
  private final Timer timer;
  private final Runnable onStepBack;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread daemon = new Thread(task, "clock-watch");
            daemon.setDaemon(true);
            return daemon;
          });
  private long offsetMillis;

  ClockWatch(LongSupplier clock, Timer timer, Runnable onStepBack) {
    this.clock = clock;
    this.timer = timer;
    this.onStepBack = onStepBack;
    this.offsetMillis = clock.getAsLong() - timer.millis();
  }

  /** {@code onStepBack} runs on a thread of the watch's own, within a second of each step. */
  public static ClockWatch start(Runnable onStepBack) {
    ClockWatch watch = new ClockWatch(System::currentTimeMillis, Timer.SYSTEM, onStepBack);
    var unused = watch.thread.scheduleWithFixedDelay(watch::look, 1, 1, TimeUnit.SECONDS);
    return watch;
  }

  void look() {
    long beforeMillis = offsetMillis;
    offsetMillis = clock.getAsLong() - timer.millis();
    if (beforeMillis - offsetMillis >= MIN_STEP_MILLIS) {
      onStepBack.run();
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
