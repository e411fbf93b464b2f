package io.dateline.engine.route;

import static io.dateline.engine.testing.TestAgent.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Channel;
import io.dateline.api.Claim;
import io.dateline.api.Guarantee;
import io.dateline.api.Interceptor;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.Source;
import io.dateline.api.audit.SupportsTotals;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Position;
import io.dateline.api.event.Rejected;
import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.Verdict;
import io.dateline.engine.channel.file.FileLog;
import io.dateline.engine.channel.file.FileLogOptions;
import io.dateline.engine.plan.Hops;
import io.dateline.engine.testing.CollectingSink;
import io.dateline.engine.testing.TestAgent;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link TestAgent} also requires a balanced audit after every other test of the routes. */
class RunningAuditIT {
  private static final Channel QUEUE = new Channel("queue", 100, Long.MAX_VALUE, Optional.empty());

  @TempDir Path dir;
  private final Numbers source = new Numbers(1000);
  private final CollectingSink sink = new CollectingSink(10);

  /** Every verdict that was off at any moment at which the test looked. */
  private final List<Verdict> alarms = new ArrayList<>();

  @Test
  void anInterceptorThatLosesAnEventTripsIt() {
    Agent agent = agent(QUEUE, batch -> batch.intercepted(without(500, batch), List.of(), 0));
    run(agent, () -> source.acknowledged.get() == 1000);

    assertThat(offIn(agent))
        .containsExactly(
            new Verdict(
                Counters.Kind.SOURCE, "t", 1, "into the channels: received 1000 != put 999"));
    assertThat(agent.counters().get(0).snapshot()).containsEntry(Counters.UNACCOUNTED, "1");
  }

  @Test
  void interceptorsMayFilterRejectAndAddWhatTheyOwnUpTo() {
    sink.failingAt(300, 700);
    Agent agent =
        agent(
            QUEUE,
            batch -> {
              List<Event> kept = new ArrayList<>(batch.events().subList(3, 10));
              kept.add(kept.get(0));
              Rejected bad = new Rejected(batch.events().get(0), Rejected.Reason.MALFORMED, "");
              return batch.intercepted(kept, List.of(bad), 2).withAdded(1);
            });
    run(agent, () -> source.acknowledged.get() == 1000);

    assertThat(sink.numbers()).hasSize(800);
    assertThat(alarms).isEmpty();
  }

  @Test
  void aQueueThatLosesAnEventTripsIt() {
    List<List<Event>> queued = new CopyOnWriteArrayList<>();
    Semaphore writes = new Semaphore(0);
    sink.beforeWrite = batch -> writes.acquireUninterruptibly();
    Agent agent =
        agent(
            QUEUE,
            batch -> {
              List<Event> events = new CopyOnWriteArrayList<>(batch.events());
              queued.add(events);
              // The sink holds the first batch, so the second is in the queue.
              if (queued.size() == 3) {
                queued.get(1).remove(0);
                writes.release(1000);
              }
              return batch.intercepted(events, List.of(), 0);
            });
    run(agent, () -> source.acknowledged.get() == 1000);

    assertThat(offIn(agent))
        .containsExactly(
            new Verdict(Counters.Kind.CHANNEL, "t", 1, "queue from t to t: put 1000 != taken 999"));
  }

  @Test
  void aLogThatLosesAnEventTripsItWhileItRuns() {
    Agent agent = agent(log((real, batch) -> real.write(withEvents(batch, without(500, batch)))));
    run(agent, () -> source.acknowledged.get() == 1000 && !alarms.isEmpty());

    assertThat(offIn(agent))
        .singleElement()
        .satisfies(
            verdict -> {
              assertThat(verdict.missing()).isEqualTo(1);
              assertThat(verdict.equation()).startsWith("in the log: put 1000 != delivered");
            });
  }

  @Test
  void aLogThatDoublesABatchTripsIt() {
    Agent agent =
        agent(
            log(
                (real, batch) -> {
                  real.write(batch);
                  if (batch.reached().offset() == 500) {
                    real.write(batch);
                  }
                }));
    run(agent, () -> sink.numbers().size() == 1010);

    assertThat(offIn(agent)).map(Verdict::missing).containsExactly(-10L);
  }

  @Test
  void aPutThatFailsAndIsKeptAfterAllRaisesNoAlarmAndHidesNoLaterLoss() {
    source.limit.set(500);
    Agent agent =
        agent(
            log(
                (real, batch) -> {
                  real.write(withEvents(batch, without(900, batch)));
                  if (batch.reached().offset() == 300) {
                    throw new IOException("the outcome is unknown");
                  }
                }));
    run(
        agent,
        () -> {
          if (equationsOf(agent).contains("in the log: put 500 = delivered 500")) {
            assertThat(alarms).isEmpty();
            source.limit.set(1000);
          }
          return sink.numbers().size() == 999;
        });

    assertThat(offIn(agent)).map(Verdict::missing).containsExactly(1L);
  }

  @Test
  void aBacklogAtTheStartAndRewindsRaiseNoAlarm() {
    sink.down = true;
    run(agent(log(Sink.Writer::write)), () -> source.acknowledged.get() == 1000);

    sink.down = false;
    sink.failingAt(400, 1300);
    Numbers resumed = new Numbers(2000);
    Agent agent =
        new Agent(Hops.planSingleRoute("t", resumed, List.of(), log(Sink.Writer::write), sink));
    run(agent, () -> sink.numbers().size() == 2000);

    assertThat(alarms).isEmpty();
    assertThat(equationsOf(agent))
        .contains("in the log: put 1000 + backlog at start 1000 = delivered 2000");
  }

  private Agent agent(Channel channel) {
    return new Agent(Hops.planSingleRoute("t", source, List.of(), channel, sink));
  }

  private Agent agent(Channel channel, UnaryOperator<Batch> intercept) {
    Interceptor interceptor =
        new Interceptor() {
          @Override
          public String describe() {
            return "the test's";
          }

          @Override
          public Batch intercept(Batch batch) {
            return intercept.apply(batch);
          }
        };
    return new Agent(Hops.planSingleRoute("t", source, List.of(interceptor), channel, sink));
  }

  private void run(Agent agent, Callable<Boolean> done) {
    CompletableFuture<Void> end = agent.start();
    try {
      until(
          () -> {
            alarms.addAll(offIn(agent));
            return done.call();
          });
    } finally {
      agent.stop();
      end.orTimeout(1, TimeUnit.MINUTES).join();
    }
    alarms.addAll(offIn(agent));
  }

  private static List<Verdict> offIn(Agent agent) {
    return TestAgent.verdictsOf(agent).stream().filter(each -> !each.isBalanced()).toList();
  }

  private static List<String> equationsOf(Agent agent) {
    return TestAgent.verdictsOf(agent).stream().map(Verdict::equation).toList();
  }

  private static List<Event> without(long offset, Batch batch) {
    return batch.events().stream().filter(event -> event.offset() != offset).toList();
  }

  private static Batch withEvents(Batch batch, List<Event> events) {
    return Batch.of(batch.stream(), batch.reached(), events);
  }

  private Channel log(Write write) {
    FileLogOptions options =
        new FileLogOptions(
            "t",
            List.of(dir.resolve("data")),
            List.of(dir.resolve("cursor")),
            10_000,
            Duration.ofSeconds(3),
            1 << 20,
            1 << 20,
            Duration.ofSeconds(30));
    return new Channel(
        "log", 10_000, Long.MAX_VALUE, Optional.of(new FaultyLog(new FileLog(options), write)));
  }

  private interface Write {
    void to(Sink.Writer real, Batch batch) throws IOException;
  }

  /** A real log, whose writes pass through the test. */
  private record FaultyLog(FileLog real, Write write) implements Channel.Log, SupportsTotals, Sink {
    @Override
    public void open(Counters counters, long memoryBytes) {
      real.open(counters, memoryBytes);
    }

    @Override
    public Totals totals() {
      return real.totals();
    }

    @Override
    public Sink intake() {
      return this;
    }

    @Override
    public Source outflow() {
      return real.outflow();
    }

    @Override
    public void close() {
      real.close();
    }

    @Override
    public String describe() {
      return "faulty";
    }

    @Override
    public Guarantee guarantee(Replay replay) {
      return Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public Store open(Context context) {
      Store store = real.intake().open(context);
      return new Store() {
        @Override
        public Writer claim(Claim claim) throws IOException {
          return new FaultyWriter(store.claim(claim), write);
        }

        @Override
        public void close() throws IOException {
          store.close();
        }
      };
    }
  }

  private record FaultyWriter(Sink.Writer real, Write write) implements Sink.Writer {
    @Override
    public Map<String, Position> startPositions() {
      return real.startPositions();
    }

    @Override
    public void write(Batch batch) throws IOException {
      write.to(real, batch);
    }

    @Override
    public boolean checkpointIfDue(Sink.Urgency urgency) throws IOException {
      return real.checkpointIfDue(urgency);
    }

    @Override
    public void release() throws IOException {
      real.release();
    }

    @Override
    public void abandon() {
      real.abandon();
    }
  }
}
