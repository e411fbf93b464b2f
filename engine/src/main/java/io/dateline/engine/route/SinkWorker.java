package io.dateline.engine.route;

import io.dateline.api.FatalException;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.metrics.Fault;
import io.dateline.api.metrics.SinkActivity;
import io.dateline.api.support.Backoff;
import io.dateline.api.support.Failures;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.engine.platform.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread of one sink task. For each session it opens a fresh writer, and drains that session's
 * queue.
 */
final class SinkWorker {
  static final Duration DEFAULT_MAX_BACK_OFF = Duration.ofSeconds(15);

  private static final Logger LOG = LoggerFactory.getLogger(SinkWorker.class);
  private static final Duration IDLE_WAIT = Duration.ofMillis(200);
  private static final Duration FIRST_BACK_OFF = Duration.ofMillis(500);

  /** A sink that gets no events counts as healthy again once it has held its claim this long. */
  private static final long IDLE_RECOVERY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Hop.SinkTask task;
  private final Sink.Context context;
  private final SinkTaskCounts counts;
  private final QueueAudit queueAudit;
  private final Scheduler scheduler;
  private final Backoff backoff;
  private final Consumer<FatalException> cannotStart;
  private final RepeatingWarning failures = new RepeatingWarning(LOG);

  /**
   * Guards the next two fields. Apart from the hop's, so that busy sinks do not wake an idle one.
   */
  private final Monitor monitor;

  private final Deque<SinkQueue> unserved = new ArrayDeque<>();
  private boolean isFinished;

  private final SinkActivity activity;

  private boolean hasStarted;

  private Duration pause = Duration.ZERO;
  private volatile boolean failing;

  SinkWorker(
      Hop.SinkTask task,
      Scheduler scheduler,
      Sink.Context context,
      SinkTaskCounts counts,
      QueueAudit queueAudit,
      Duration maxBackOff,
      Consumer<FatalException> cannotStart) {
    this.cannotStart = cannotStart;
    this.task = task;
    this.context = context;
    this.counts = counts;
    this.queueAudit = queueAudit;
    this.scheduler = scheduler;
    this.monitor = new Monitor(scheduler);
    this.backoff = new Backoff(FIRST_BACK_OFF, maxBackOff);
    this.activity = new SinkActivity(scheduler);
    task.counters().readings().showActivity(activity);
  }

  String name() {
    return task.name();
  }

  boolean isFailing() {
    return failing;
  }

  /** For any thread. What keeps it from storing events. */
  Optional<Obstacle> obstacle() {
    return task.counters()
        .readings()
        .failureOf(this)
        .map(failure -> Obstacle.of(task.title() + " fails.", task.counters(), failure));
  }

  QueueAudit queueAudit() {
    return queueAudit;
  }

  void enqueue(SinkQueue queue) {
    synchronized (monitor) {
      unserved.add(queue);
      monitor.changed();
    }
  }

  void finish() {
    synchronized (monitor) {
      isFinished = true;
      monitor.changed();
    }
  }

  void run() throws InterruptedException, IOException {
    Sink.Store store = null;
    Optional<SinkQueue> next = Optional.empty();
    try {
      store = task.sink().open(context);
      for (next = nextQueue(); next.isPresent(); next = nextQueue()) {
        serve(next.get(), store);
      }
    } catch (FatalException e) {
      if (hasStarted) {
        throw e;
      }
      cannotStart.accept(e);
      standBy(next.isPresent() ? next : nextQueue());
    }
    if (store != null) {
      store.close();
    }
  }

  /** Nothing once the source has closed. */
  private Optional<SinkQueue> nextQueue() throws InterruptedException {
    synchronized (monitor) {
      while (unserved.isEmpty() && !isFinished) {
        monitor.await(() -> isFinished || !unserved.isEmpty(), DEFAULT_MAX_BACK_OFF);
      }
      return Optional.ofNullable(unserved.poll());
    }
  }

  /** Opens no queue, and lets the source withdraw each, so that it can close. */
  private void standBy(Optional<SinkQueue> first) throws InterruptedException {
    for (Optional<SinkQueue> next = first; next.isPresent(); next = nextQueue()) {
      boolean withdrawn = false;
      while (!withdrawn) {
        withdrawn = next.get().awaitWithdrawal(DEFAULT_MAX_BACK_OFF);
      }
      next.get().released();
    }
  }

  private void serve(SinkQueue queue, Sink.Store store) throws InterruptedException {
    if (queue.awaitWithdrawal(pause)) {
      queue.released();
      return;
    }
    Sink.Writer writer = null;
    try {
      activity.callBegins();
      writer = store.claim(queue.claim());
      activity.callEnds();
      hasStarted = true;
      queue.keep(writer.receipts());
      counts.claimed(writer.startPositions());
      queue.open(writer.startPositions());
      drain(queue, writer);
      long startNanos = scheduler.nanos();
      activity.callBegins();
      writer.release();
      stored(queue, writer, wholeCheckpointSince(startNanos));
      queue.released();
    } catch (IOException e) {
      task.counters().readings().failing(this, Fault.of(e));
      counts.failed();
      failures.warn(
          task.title() + " stopped, and goes on from its last checkpoint. " + Failures.describe(e));
      LOG.debug("{} failed", task.title(), e);
      failing = true;
      queue.fail(e);
      if (writer != null) {
        writer.abandon();
      }
      pause = backoff.after(pause);
    } finally {
      activity.callEnds();
      activity.holdsNothing();
    }
  }

  private void drain(SinkQueue queue, Sink.Writer writer) throws IOException, InterruptedException {
    long claimedNanos = scheduler.nanos();
    while (!queue.isReadyForRelease()) {
      Batch batch = queue.take(IDLE_WAIT);
      activity.callBegins();
      if (batch == null) {
        counts.foundNothing();
        if (!counts.hasUnstoredEvents()
            && scheduler.nanos() - claimedNanos >= IDLE_RECOVERY_NANOS) {
          task.counters().readings().working(this);
        }
      } else {
        write(batch, writer);
      }
      Sink.Urgency urgency = queue.takeUrgency();
      long startNanos = scheduler.nanos();
      boolean isStored = writer.checkpointIfDue(urgency);
      activity.callEnds();
      Optional<Sink.Checkpointed> ended = writer.takeCheckpointed();
      if (ended.isPresent() || isStored) {
        activity.holdsNothing();
        stored(queue, writer, ended.orElseGet(() -> wholeCheckpointSince(startNanos)));
      } else {
        queue.keep(writer.receipts());
      }
      if (counts.holdsAnything()) {
        activity.holdsEvents(writer.commitIsDue());
      }
    }
  }

  private void write(Batch batch, Sink.Writer writer) throws IOException {
    counts.writing(batch);
    try {
      writer.write(batch);
    } catch (IOException e) {
      counts.refused(batch);
      throw e;
    }
    counts.written(batch);
  }

  private Sink.Checkpointed wholeCheckpointSince(long startNanos) {
    return new Sink.Checkpointed(0, Duration.ofNanos(scheduler.nanos() - startNanos));
  }

  private void stored(SinkQueue queue, Sink.Writer writer, Sink.Checkpointed checkpoint) {
    // A sink that connects and then refuses every batch is not healthy yet.
    if (counts.stored(checkpoint.laterBatches(), checkpoint.duration().toNanos()) > 0) {
      pause = Duration.ZERO;
      failing = false;
      task.counters().readings().working(this);
      failures.clear(task.title() + " works again.");
    }

    queue.keep(writer.receipts());
    queue.storedAllTakenBut(checkpoint.laterBatches());
  }
}
