package io.dateline.landing.sink;

import io.dateline.api.Claim;
import io.dateline.api.Sink;
import io.dateline.api.metrics.Readings;
import io.dateline.api.support.Backoff;
import io.dateline.api.support.Failures;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.landing.ledger.Environment;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a store's tasks beside it, each on its own thread, so that a failing one holds up neither
 * landing nor another. Only markers share landing's I/O threads.
 */
public final class TaskRunner implements Sink.Store {
  private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);
  private static final Duration MAX_RETRY_PAUSE = Duration.ofMinutes(1);
  private static final long LAST_ROUND_MILLIS = 20_000;

  private final LandingStore store;
  private final Readings readings;
  private final String sinkName;
  private final Duration period;
  private final Backoff backoff;
  private final ScheduledThreadPoolExecutor threads;
  private final Map<LandingStore.Task, Semaphore> turns = new ConcurrentHashMap<>();

  public TaskRunner(LandingStore store, Readings readings, String sinkName, Duration period) {
    this.store = store;
    this.readings = readings;
    this.sinkName = sinkName;
    this.period = period;
    this.backoff = new Backoff(period, Collections.max(List.of(period, MAX_RETRY_PAUSE)));
    this.threads =
        new ScheduledThreadPoolExecutor(
            LandingStore.Task.values().length,
            Environment.daemons(sinkName + "-tasks"),
            new ThreadPoolExecutor.DiscardPolicy());
    threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    for (LandingStore.Task task : LandingStore.Task.values()) {
      // A sink must count before any other can seal without it.
      schedule(
          task, new RepeatingWarning(LOG), task == LandingStore.Task.SEAL ? Duration.ZERO : period);
    }
  }

  @Override
  public Sink.Writer claim(Claim claim) throws IOException {
    return store.claim(claim);
  }

  /** What the last files are owed gets one more try, and otherwise waits for the next start. */
  @Override
  public void close() throws IOException {
    try {
      store.settle();
    } finally {
      stop();
      store.disconnect();
    }
  }

  private void schedule(LandingStore.Task task, RepeatingWarning failures, Duration pause) {
    var unused =
        threads.schedule(
            () -> {
              if (!turnOf(task).tryAcquire()) {
                return;
              }
              boolean worked = false;
              try {
                worked = attempt(task, failures);
              } catch (RuntimeException | Error bug) {
                // The executor would keep it to itself.
                Thread.currentThread()
                    .getUncaughtExceptionHandler()
                    .uncaughtException(Thread.currentThread(), bug);
              }
              turnOf(task).release();
              schedule(task, failures, worked ? period : backoff.after(pause));
            },
            pause.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  /** Held while the task runs. The last round keeps it. */
  private Semaphore turnOf(LandingStore.Task task) {
    return turns.computeIfAbsent(task, unused -> new Semaphore(1));
  }

  private boolean attempt(LandingStore.Task task, RepeatingWarning failures) {
    try {
      store.run(task);
      readings.working(failures);
      failures.clear("Sink " + sinkName + " can " + task.purpose() + " again.");
      return true;
    } catch (IOException e) {
      readings.failingAside(
          failures, task.faultOf(e).after("It cannot " + task.purpose() + "; landing goes on."));
      failures.warn(
          "Sink "
              + sinkName
              + " cannot "
              + task.purpose()
              + " and will try again; landing goes on. "
              + Failures.describe(e));
      return false;
    }
  }

  private void lastRound() {
    try {

      for (LandingStore.Task task : LandingStore.Task.values()) {
        // Task by task, so that a slow command does not hold up the markers before it.
        turnOf(task).acquire();
        if (task != LandingStore.Task.SEAL) {
          attempt(task, new RepeatingWarning(LOG));
        }
      }
      store.withdraw();
    } catch (IOException e) {
      LOG.debug("Sink {} counts for completion until hdfs.writerTimeout has passed", sinkName, e);
    } catch (InterruptedException outOfTime) {
      Thread.currentThread().interrupt();
    }
  }

  private void stop() throws InterruptedIOException {
    threads.shutdown();
    store.beginLastRound(Duration.ofMillis(LAST_ROUND_MILLIS / 4));
    Thread lastRound = Environment.daemons(sinkName + "-last-round").newThread(this::lastRound);
    lastRound.start();
    try {
      lastRound.join(LAST_ROUND_MILLIS);
      lastRound.interrupt();
      threads.shutdownNow();
      // Long enough for a command to be killed.
      lastRound.join(period.toMillis());
      var unused = threads.awaitTermination(period.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
  }
}
