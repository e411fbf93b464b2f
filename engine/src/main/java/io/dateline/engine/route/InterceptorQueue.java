package io.dateline.engine.route;

import io.dateline.api.event.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;

/**
 * A session's batches between the source and the selector. For the source's thread.
 *
 * <p>The pool finishes batches in any order, but they leave this queue in the order in which they
 * came. So a position never reaches a sink before the events that precede it. A batch on which an
 * interceptor has thrown stays at the front, and nothing can pass it.
 */
final class InterceptorQueue {
  /** One for each thread to work on, and one that waits for it. */
  private static final int BATCHES_PER_THREAD = 2;

  private record Pending(Future<Batch> result, int received, long bytes) {}

  private final InterceptorPool pool;
  private final long maxBytes;
  private final ObjIntConsumer<Batch> next;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private long events;
  private long bytes;

  /** {@code next} gets each intercepted batch, with the number of events that were read for it. */
  InterceptorQueue(InterceptorPool pool, long maxBytes, ObjIntConsumer<Batch> next) {
    this.pool = pool;
    this.maxBytes = maxBytes;
    this.next = next;
  }

  void add(Batch read) {
    int received = read.size() + read.filtered();
    long heapBytes = read.heapBytes();
    if (pending.isEmpty() && !pool.isWorthAThread(heapBytes)) {
      next.accept(pool.runOrdered(pool.runPooled(read)), received);
    } else {
      Pending added = new Pending(pool.submit(read), received, heapBytes);
      pending.addLast(added);
      events += added.received();
      bytes += added.bytes();
    }
  }

  boolean isEmpty() {
    return pending.isEmpty();
  }

  boolean isFull() {
    return bytes >= maxBytes || pending.size() >= BATCHES_PER_THREAD * pool.maxThreads();
  }

  long events() {
    return events;
  }

  long bytes() {
    return bytes;
  }

  /** Whether the pool has finished the oldest batch, and {@code hasRoom} takes its size. */
  boolean canHandOn(IntPredicate hasRoom) {
    Pending oldest = pending.peek();
    return oldest != null && oldest.result().isDone() && hasRoom.test(oldest.received());
  }

  /** Hands on the oldest batch, which must be finished. Throws what its interceptor threw. */
  void handOn() {
    Pending oldest = pending.element();
    next.accept(pool.runOrdered(resultOf(oldest.result())), oldest.received());
    pending.remove();
    events -= oldest.received();
    bytes -= oldest.bytes();
  }

  /** Drops every batch, and tells whether there was one. A call that has begun runs to its end. */
  boolean discard() {
    boolean hadAny = !pending.isEmpty();
    pending.forEach(each -> each.result().cancel(/* mayInterruptIfRunning= */ false));
    pending.clear();
    events = 0;
    bytes = 0;
    return hadAny;
  }

  private static Batch resultOf(Future<Batch> finished) {
    try {
      return finished.get();
    } catch (ExecutionException | InterruptedException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(e);
    }
  }
}
