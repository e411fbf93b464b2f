package io.dateline.landing.sink;

import io.dateline.landing.ledger.Background;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * Runs actors on threads of which only one is ever awake, so that a seed fixes the interleaving.
 */
final class Scheduler implements Background {
  private static final class Actor {
    final Semaphore turn = new Semaphore(0);
    long pausedUntilStep;
    BooleanSupplier canGoOn = () -> true;
  }

  private final Random random;
  private final List<Actor> actors = new ArrayList<>();
  private final Semaphore finished = new Semaphore(0);
  private Actor current;
  private long step;
  private Throwable failure;

  Scheduler(Random random) {
    this.random = random;
  }

  void runAll(List<Runnable> bodies) {
    bodies.forEach(this::start);
    wakeNext();
    finished.acquireUninterruptibly();
    if (failure != null) {
      throw new AssertionError("an actor failed: " + failure, failure);
    }
  }

  /** The work becomes one more actor. Outside {@link #runAll} it is done at once. */
  @Override
  public void execute(Runnable work) {
    if (current == null) {
      work.run();
    } else {
      start(work);
    }
  }

  @Override
  public void await(CompletableFuture<Void> work) {
    if (!work.isDone()) {
      current.canGoOn = work::isDone;
      pauseFor(0);
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** A point at which the running actor may be overtaken, briefly or for a long time. */
  void mayPause() {
    step++;
    if (current == null || random.nextInt(20) != 0) {
      return;
    }
    pauseFor(random.nextInt(random.nextBoolean() ? 10 : 400));
  }

  /** Lets the others have so many steps. */
  void pauseFor(int steps) {
    Actor paused = current;
    paused.pausedUntilStep = step + steps;
    wakeNext();
    paused.turn.acquireUninterruptibly();
  }

  private void start(Runnable body) {
    Actor actor = new Actor();
    actor.pausedUntilStep = step;
    actors.add(actor);
    new Thread(() -> run(actor, body)).start();
  }

  private void run(Actor actor, Runnable body) {
    actor.turn.acquireUninterruptibly();
    try {
      body.run();
    } catch (RuntimeException | AssertionError e) {
      failure = e;
    } finally {
      actors.remove(actor);
      wakeNext();
    }
  }

  private void wakeNext() {
    current =
        actors.stream()
            .filter(actor -> actor.canGoOn.getAsBoolean())
            .min(Comparator.comparingLong(actor -> actor.pausedUntilStep))
            .orElse(null);
    if (current == null) {
      finished.release();
    } else {
      step = Math.max(step, current.pausedUntilStep);
      current.turn.release();
    }
  }
}
