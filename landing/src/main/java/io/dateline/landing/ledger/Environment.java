package io.dateline.landing.ledger;

import io.dateline.api.support.Timer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * Time, chance and threads, passed in so that a simulation can own them.
 *
 * @param io runs calls to the storage side by side
 * @param compression encodes blocks
 * @param background runs checkpoints and recoveries
 */
public record Environment(
    String name,
    InstantSource clock,
    Timer timer,
    RandomGenerator random,
    LongConsumer pauseMillis,
    Executor io,
    Executor compression,
    Background background) {
  /** One pool for all sinks: there are only so many cores. */
  private static final Executor COMPRESSION = compressionPool();

  /** One whose writers do all their work on their own threads. */
  public Environment(
      String name,
      InstantSource clock,
      Timer timer,
      RandomGenerator random,
      LongConsumer pauseMillis,
      Executor io,
      Executor compression) {
    this(name, clock, timer, random, pauseMillis, io, compression, Background.NONE);
  }

  /** The same, with a clock that never jumps, and so serves as its timer. */
  public Environment(
      String name,
      InstantSource clock,
      RandomGenerator random,
      LongConsumer pauseMillis,
      Executor io,
      Executor compression) {
    this(name, clock, clock::millis, random, pauseMillis, io, compression);
  }

  /** A step that may fail. */
  public interface Step<T> {
    void apply(T item) throws IOException;
  }

  public Environment with(Background other) {
    return new Environment(name, clock, timer, random, pauseMillis, io, compression, other);
  }

  public String freshId() {
    return HexFormat.of().toHexDigits(random.nextLong());
  }

  /** Applies a step to every item on the I/O threads, waits for all, and returns the failures. */
  public <T> Map<T, IOException> tryEach(Collection<T> items, Step<T> step) {
    Map<T, IOException> failures = Collections.synchronizedMap(new LinkedHashMap<>());
    List<CompletableFuture<Void>> running = new ArrayList<>();
    for (T item : items) {
      running.add(
          CompletableFuture.runAsync(
              () -> {
                try {
                  step.apply(item);
                } catch (IOException e) {
                  failures.put(item, e);
                }
              },
              io));
    }
    running.forEach(CompletableFuture::join);
    return failures;
  }

  /** Like {@link #tryEach}, but throws the first failure. */
  public <T> void forEach(Collection<T> items, Step<T> step) throws IOException {
    Optional<IOException> failure = tryEach(items, step).values().stream().findFirst();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /** The real clock and real threads, for one sink. */
  public static Environment system(String sinkName, int ioThreads) {
    return new Environment(
        ManagementFactory.getRuntimeMXBean().getName(),
        InstantSource.system(),
        Timer.SYSTEM,
        new SecureRandom(),
        millis -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis)),
        pool("io-" + sinkName, ioThreads),
        COMPRESSION,
        Executors.newCachedThreadPool(daemons("checkpoint-" + sinkName))::execute);
  }

  /** Its threads stay, because each holds a native compressor. */
  private static Executor compressionPool() {
    ThreadPoolExecutor pool = pool("compression", Runtime.getRuntime().availableProcessors());
    pool.allowCoreThreadTimeOut(false);
    return pool;
  }

  /** Idle threads end, so a sink that a reload has replaced leaves none behind. */
  private static ThreadPoolExecutor pool(String name, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), daemons(name));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
