package io.dateline.landing.sink;

import io.dateline.api.metrics.SinkActivity;
import io.dateline.landing.ledger.Background;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A writer's work in the background: one job at a time, in order. For the writer's thread.
 *
 * <p>A job's follow-up runs on the writer's thread, before the next job starts. A job's failure is
 * thrown there instead, and the writer is then abandoned.
 */
final class JobQueue {
  private record Entry(Job.Work work, Job.Work followUp) {}

  private final Background background;
  private final SinkActivity activity;

  /** The first is the one that runs. */
  private final Deque<Entry> entries = new ArrayDeque<>();

  private @Nullable Job running;

  /** {@code activity} shows a job that hangs. */
  JobQueue(Background background, SinkActivity activity) {
    this.background = background;
    this.activity = activity;
  }

  void add(Job.Work work, Job.Work followUp) throws IOException {
    entries.add(new Entry(work, followUp));
    advance();
  }

  /** Follows up a job that has ended, and starts the next. It does not wait. */
  void advance() throws IOException {
    while (!entries.isEmpty() && (running == null || running.hasEnded())) {
      if (running == null) {
        running = start(entries.element().work());
      } else {
        finishRunning();
      }
    }
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  void awaitAll() throws IOException {
    while (!entries.isEmpty()) {
      finishRunning();
      advance();
    }
  }

  /** Waits for the job that runs, and drops the others. */
  void abandon() {
    try {
      finishRunning();
    } catch (IOException e) {
      // The writer has failed already, and the next claim finds out what took effect.
    }
    entries.clear();
  }

  private Job start(Job.Work work) {
    Job job = new Job(background);
    activity.callBegins();
    background.execute(() -> job.run(work));
    return job;
  }

  private void finishRunning() throws IOException {
    Job job = running;
    if (job != null) {
      running = null;
      Entry entry = entries.remove();
      try {
        job.await();
      } finally {
        activity.callEnds();
      }
      entry.followUp().run();
    }
  }
}
