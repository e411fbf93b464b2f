package io.dateline.kafka.sink;

import io.dateline.api.support.ClockWatch;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Ends a producer's call that hangs after the clock was set back. A producer times its
 * reconnections and its timeouts by the time of day, so it would neither go on nor fail until that
 * had caught up. One that goes on working is left alone, since closing it could repeat events.
 */
final class StallGuard {
  private static final long STALLED = -2;

  private final Producer<byte[], byte[]> producer;
  private final Duration patience;
  private final ClockWatch clockWatch;

  /** Counts the beginnings and ends of calls, so it is odd during one, until it is STALLED. */
  private final AtomicLong edges = new AtomicLong();

  /** Published by {@link #edges}. */
  private Thread caller = Thread.currentThread();

  StallGuard(Producer<byte[], byte[]> producer, Duration patience) {
    this.producer = producer;
    this.patience = patience;
    this.clockWatch = ClockWatch.start(this::closeOnceStalled);
  }

  /** Throws {@link KafkaException} if this call or an earlier one has stalled. */
  void run(EventProducer.Step step) {
    if (!runUnlessStalled(step)) {
      throw new KafkaException("no answer since this machine's clock was set back.");
    }
  }

  /** A close waits for the producer's thread, so it too can stall. */
  void closeProducer(Duration wait) {
    try {
      var unused = runUnlessStalled(to -> to.close(wait));
    } finally {
      clockWatch.close();
    }
  }

  /** For another thread. Returns once it has closed the producer, or is interrupted. */
  void closeOnceStalled() {
    try {
      long seen;
      do {
        seen = edges.get();
        Thread.sleep(patience.toMillis());
      } while (seen % 2 == 0 || !interruptCallIfStillAt(seen));
      producer.close(Duration.ZERO);
    } catch (InterruptedException | InterruptException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean runUnlessStalled(EventProducer.Step step) {
    long before = edges.get();
    if (before == STALLED) {
      return false;
    }
    caller = Thread.currentThread();
    edges.setRelease(before + 1);
    RuntimeException failure = null;
    try {
      step.on(producer);
    } catch (RuntimeException e) {
      failure = e;
    }
    if (!edges.compareAndSet(before + 1, before + 2)) {
      clearInterrupt();
      return false;
    }
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  /** Closing alone would not do: the producer's thread may itself be waiting for the clock. */
  private synchronized boolean interruptCallIfStillAt(long seen) {
    boolean isStalled = edges.compareAndSet(seen, STALLED);
    if (isStalled) {
      caller.interrupt();
    }
    return isStalled;
  }

  private synchronized void clearInterrupt() {
    var unused = Thread.interrupted();
  }
}
