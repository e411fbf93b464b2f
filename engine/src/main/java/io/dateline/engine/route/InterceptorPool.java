package io.dateline.engine.route;

import io.dateline.api.Interceptor;
import io.dateline.api.event.Batch;
import io.dateline.engine.platform.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * A hop's interceptors, and the threads that run them beside the source.
 *
 * <p>The pool runs the chain up to the first interceptor that takes one batch at a time. That one,
 * and all after it, see every batch in order on the source's thread. A thread starts when the
 * others are all busy, so a quiet route has none.
 */
final class InterceptorPool {
  /** Waking a thread costs more than Dateline's own interceptors spend on a smaller batch. */
  static final long MIN_POOLED_BYTES = 128 << 10;

  private static final Duration IDLE_WAIT = Duration.ofHours(1);

  private final List<Interceptor> pooled;
  private final List<Interceptor> ordered;
  private final int maxThreads;
  private final long minPooledBytes;
  private final Scheduler scheduler;
  private final String threadName;
  private final Runnable onResult;

  /** Guards the fields below. Apart from the hop's, so that the sinks do not wake idle threads. */
  private final Monitor monitor;

  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private int threads;
  private int unfinished;
  private boolean isClosed;

  /** {@code onResult} runs on a thread of the pool, whenever it has finished a batch. */
  InterceptorPool(Hop hop, Scheduler scheduler, Runnable onResult) {
    List<Interceptor> chain = hop.interceptors();
    this.pooled = chain.stream().takeWhile(each -> each.parallelism() > 1).toList();
    this.ordered = chain.subList(pooled.size(), chain.size());
    int allowed = pooled.stream().mapToInt(Interceptor::parallelism).min().orElse(1);
    boolean isAskedFor = allowed != Interceptor.EVERY_CORE;
    this.maxThreads = isAskedFor ? allowed : scheduler.cores();
    this.minPooledBytes = isAskedFor ? 0 : MIN_POOLED_BYTES;
    this.scheduler = scheduler;
    this.threadName = "intercept-" + hop.name();
    this.onResult = onResult;
    this.monitor = new Monitor(scheduler);
  }

  int maxThreads() {
    return maxThreads;
  }

  /** Whether it pays to hand a batch of this size to another thread. */
  boolean isWorthAThread(long heapBytes) {
    return maxThreads > 1 && heapBytes >= minPooledBytes;
  }

  /** Runs the first part of the chain on the caller's thread. */
  Batch runPooled(Batch batch) {
    return run(pooled, batch);
  }

  /** Runs the rest of the chain. For the source's thread, in the order of reading. */
  Batch runOrdered(Batch batch) {
    return run(ordered, batch);
  }

  /** Runs the first part of the chain on the pool. */
  Future<Batch> submit(Batch batch) {
    FutureTask<Batch> task = new FutureTask<>(() -> runPooled(batch));
    synchronized (monitor) {
      waiting.add(task);
      unfinished++;
      if (threads < Math.min(unfinished, maxThreads)) {
        threads++;
        scheduler.start(threadName, this::work);
      }
      monitor.changed();
    }
    return task;
  }

  /** Ends its threads. It waits for calls that a release has left behind. */
  void close() throws InterruptedException {
    synchronized (monitor) {
      isClosed = true;
      monitor.changed();
      while (unfinished > 0) {
        monitor.await(() -> unfinished == 0, IDLE_WAIT);
      }
    }
  }

  private void work() {
    for (Runnable task = take(); task != null; task = take()) {
      task.run();
      synchronized (monitor) {
        unfinished--;
        if (isClosed) {
          monitor.changed();
        }
      }
      onResult.run();
    }
  }

  /** Null once it is closed. */
  private @Nullable Runnable take() {
    synchronized (monitor) {
      while (waiting.isEmpty() && !isClosed) {
        try {
          monitor.await(() -> !waiting.isEmpty() || isClosed, IDLE_WAIT);
        } catch (InterruptedException e) {
          // Only a plugin sets the flag, and the source may be waiting for this thread.
        }
      }
      return waiting.poll();
    }
  }

  private static Batch run(List<Interceptor> interceptors, Batch read) {
    Batch batch = read;
    for (Interceptor interceptor : interceptors) {
      batch = interceptor.intercept(batch);
    }
    return batch;
  }
}
