package io.dateline.landing.ledger;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Runs a writer's slow work while the writer's own thread goes on. */
public interface Background extends Executor {
  /** Does the work at once, on the caller's thread. */
  Background NONE = Runnable::run;

  /** Returns once the work has ended, whether or not it has failed. */
  default void await(CompletableFuture<Void> work) {
    work.exceptionally(failure -> null).join();
  }
}
