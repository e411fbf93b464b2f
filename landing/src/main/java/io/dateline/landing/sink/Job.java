package io.dateline.landing.sink;

import io.dateline.landing.ledger.Background;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Work that one thread does once, and whose outcome another can wait for. */
final class Job {
  interface Work {
    void run() throws IOException;
  }

  private final Background background;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private @Nullable Throwable failure;

  Job(Background background) {
    this.background = background;
  }

  /** Whatever the work throws is kept for {@link #await}. */
  void run(Work work) {
    try {
      work.run();
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
    ended.complete(null);
  }

  boolean hasEnded() {
    return ended.isDone();
  }

  /** Waits for its end, and throws what it threw. */
  void await() throws IOException {
    background.await(ended);
    if (failure instanceof IOException fault) {
      throw fault;
    } else if (failure instanceof RuntimeException bug) {
      throw bug;
    } else if (failure instanceof Error error) {
      throw error;
    }
  }
}
