package io.dateline.engine.route;

import static io.dateline.engine.testing.TestAgent.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.Channel;
import io.dateline.api.FatalException;
import io.dateline.api.Interceptor;
import io.dateline.api.Source;
import io.dateline.api.event.Batch;
import io.dateline.engine.plan.Hops;
import io.dateline.engine.platform.Scheduler;
import io.dateline.engine.testing.CollectingSink;
import io.dateline.engine.testing.Numbered;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class InterceptorPoolTest {
  private static final int THREADS = 3;

  private final CollectingSink sink = new CollectingSink(70);

  @Test
  void batchesAreInterceptedSideBySideAndWhatFollowsSeesThemInOrder() {
    Phaser together = new Phaser(THREADS);
    List<Long> seen = new ArrayList<>();
    Numbers source = new Numbers(10 * THREADS * Numbers.BATCH);
    Agent agent =
        agent(
            source,
            new Watching(THREADS, batch -> together.arriveAndAwaitAdvance()),
            new Watching(1, batch -> batch.events().forEach(event -> seen.add(event.offset()))));
    CompletableFuture<Void> end = agent.start();
    until(() -> source.acknowledged.get() == source.limit.get());
    agent.stop();
    end.join();
    assertThat(sink.numbers()).isEqualTo(seen).isEqualTo(Numbers.below(source.limit.get()));
  }

  /** Kafka expels a consumer that does not poll. */
  @Test
  void theSourceGetsATurnBetweenBatchesThatOutlastItsWait() {
    Phaser together = new Phaser(THREADS);
    List<Long> steps = new CopyOnWriteArrayList<>();
    Numbers source = new Numbers(1000 * THREADS * Numbers.BATCH);
    Agent agent =
        agent(
            source,
            new Watching(THREADS, batch -> together.arriveAndAwaitAdvance()),
            new Watching(
                1,
                batch -> {
                  steps.add(source.steps.get());
                  new CompletableFuture<>()
                      .completeOnTimeout(batch, 2 * Numbers.WAIT.toMillis(), TimeUnit.MILLISECONDS)
                      .join();
                }));
    CompletableFuture<Void> end = agent.start();
    until(() -> steps.size() >= THREADS);
    together.forceTermination();
    agent.stop();
    end.join();
    assertThat(steps.subList(0, THREADS)).doesNotHaveDuplicates();
  }

  @Test
  void aStopDeliversWhatIsOnThePool() {
    CompletableFuture<Void> begun = new CompletableFuture<>();
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    Agent agent =
        agent(
            new Numbers(1000),
            new Watching(
                THREADS,
                batch -> {
                  begun.complete(null);
                  stopped.join();
                }));
    CompletableFuture<Void> end = agent.start();
    begun.join();
    agent.stop();
    stopped.complete(null);
    end.join();
    assertThat(sink.numbers()).startsWith(0L);
  }

  /** Kafka gives a rebalance only so long. */
  @Test
  @Timeout(60)
  void aReleaseLeavesWhatOutlastsItToBeReadAgain() {
    CompletableFuture<Void> released = new CompletableFuture<>();
    Numbers source = new Numbers(3 * Numbers.BATCH);
    source.afterFirstBatch =
        wasPublished -> {
          assertThat(wasPublished).isFalse();
          released.complete(null);
        };
    Agent agent = agent(source, new Watching(THREADS, batch -> released.join()));
    CompletableFuture<Void> end = agent.start();
    until(() -> source.acknowledged.get() == source.limit.get());
    agent.stop();
    end.join();
    assertThat(sink.numbers()).isEqualTo(Numbers.below(source.limit.get()));
  }

  @Test
  void aFailureOnThePoolEndsTheAgentAndNoLaterBatchPasses() {
    Agent agent =
        agent(
            new Numbers(1000),
            new Watching(
                THREADS,
                batch -> {
                  if (batch.reached().offset() == 100) {
                    throw new FatalException("injected");
                  }
                }));
    assertThatThrownBy(agent.start()::join).hasRootCauseMessage("injected");
    assertThat(sink.numbers()).allMatch(number -> number < 90);
  }

  @Test
  void theQueueIsBoundedInBatchesAndInBytes() throws InterruptedException {
    assertThat(batchesThatFit(Long.MAX_VALUE)).isEqualTo(2 * THREADS);
    assertThat(batchesThatFit(2 * Numbered.batch("a", 0, 1).heapBytes())).isEqualTo(2);
  }

  private int batchesThatFit(long maxBytes) throws InterruptedException {
    Hop hop = plan(new Numbers(0), new Watching(THREADS, batch -> {})).fromSources().get(0);
    InterceptorPool pool = new InterceptorPool(hop, Scheduler.SYSTEM, () -> {});
    InterceptorQueue queue = new InterceptorQueue(pool, maxBytes, (batch, received) -> {});
    int batches = 0;
    for (; !queue.isFull(); batches++) {
      queue.add(Numbered.batch("a", 0, 1));
    }
    pool.close();
    return batches;
  }

  private Agent agent(Source source, Interceptor... chain) {
    return new Agent(plan(source, chain));
  }

  private Plan plan(Source source, Interceptor... chain) {
    Channel channel = new Channel("c", 1000, Long.MAX_VALUE, Optional.empty());
    return Hops.planSingleRoute("r", source, List.of(chain), channel, sink);
  }

  private record Watching(int parallelism, Consumer<Batch> action) implements Interceptor {
    @Override
    public String describe() {
      return "watching";
    }

    @Override
    public Batch intercept(Batch batch) {
      action.accept(batch);
      return batch;
    }
  }
}
