package io.dateline.parquet;

import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/**
 * The right to keep a row group in memory, which all sinks share. Half of the permits are for files
 * that are open, and half for those that are being closed, so that a close never waits for a roll.
 * An instance counts what one writer's open files hold. Thread-safe.
 */
final class RowGroupPermits {
  /** A small heap has none for open files. */
  private static final int PER_HALF = (int) (Runtime.getRuntime().maxMemory() / (200 << 20));

  private static final Semaphore FOR_OPEN_FILES = new Semaphore(PER_HALF);
  private static final Semaphore FOR_CLOSING_FILES =
      new Semaphore(Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), PER_HALF)));

  interface Closing {
    void run() throws IOException;
  }

  private final Set<Object> holders = ConcurrentHashMap.newKeySet();

  static void whileClosing(Closing work) throws IOException {
    FOR_CLOSING_FILES.acquireUninterruptibly();
    try {
      work.run();
    } finally {
      FOR_CLOSING_FILES.release();
    }
  }

  /** The result gives the permit back, on any thread. */
  Optional<Runnable> tryTake() {
    if (!FOR_OPEN_FILES.tryAcquire()) {
      return Optional.empty();
    }
    Object holder = new Object();
    holders.add(holder);
    return Optional.of(() -> giveBack(holder));
  }

  /** Those of files that were abandoned. */
  void giveAllBack() {
    holders.forEach(this::giveBack);
  }

  private void giveBack(Object holder) {
    if (holders.remove(holder)) {
      FOR_OPEN_FILES.release();
    }
  }
}
