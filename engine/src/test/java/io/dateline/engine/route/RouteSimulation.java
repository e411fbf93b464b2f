package io.dateline.engine.route;

import io.dateline.api.Channel;
import io.dateline.api.Interceptor;
import io.dateline.api.Selector;
import io.dateline.api.event.Event;
import io.dateline.api.metrics.Counters;
import io.dateline.engine.route.RouteChecker.Promise;
import io.dateline.engine.selector.StockSinkOrderType;
import io.dateline.engine.testing.CollectingSink;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/**
 * Runs a real route through stops and crashes, with sinks that may stall or fail at every call,
 * before or after it takes effect. The seed picks the route's shape too.
 */
public final class RouteSimulation implements LongConsumer {
  enum Shape {
    SINGLE,
    REPLICATING,
    MULTIPLEXING,
    OPTIONAL,
    SOMETIMES_REQUIRED,
    FAILOVER,
    LOAD_BALANCE
  }

  @Override
  public void accept(long seed) {
    Set<String> violations = new Run(seed).violations();
    if (!violations.isEmpty()) {
      throw new AssertionError("seed " + seed + ": " + violations);
    }
  }

  /** Sends every event to both channels, and needs the optional second one for every seventh. */
  private static final class Requiring implements Selector {
    private final Set<String> required = new HashSet<>();

    static boolean requires(long offset) {
      return offset % 7 == 0;
    }

    @Override
    public List<String> channelsFor(Event event) {
      if (requires(event.offset())) {
        required.add("c2");
      }
      return List.of("c1", "c2");
    }

    @Override
    public boolean isOptional(String channel) {
      return channel.equals("c2");
    }

    @Override
    public Set<String> takeRequiredOptionals() {
      Set<String> taken = Set.copyOf(required);
      required.clear();
      return taken;
    }
  }

  private static final class Run {
    private static final List<Shape> SHAPES = List.of(Shape.values());
    private static final long PATIENCE_MILLIS = 120_000;

    private final Shape shape;
    private final Random random;
    private final SimulatedScheduler scheduler;
    private final CollectingSink one;
    private final CollectingSink two;
    private final RouteChecker checker;
    private final SimulatedSource source;
    private final List<Counters> counters = new ArrayList<>();
    private boolean isFaulty = true;

    Run(long seed) {
      shape = SHAPES.get((int) (seed % SHAPES.size()));
      random = new Random(new SplittableRandom(seed).nextLong());
      scheduler = new SimulatedScheduler(random);
      one = faultySink();
      two = faultySink();
      one.lagsBehind = seed % 2 == 1;
      checker = new RouteChecker(promises());
      source = new SimulatedSource(random, scheduler, checker);
    }

    Set<String> violations() {
      scheduler.run(
          () -> {
            for (int runs = random.nextInt(3); runs >= 0; runs--) {
              runAgent(
                  () -> {
                    scheduler.sleep(random.nextInt(6000));
                    source.hasCrashed = random.nextBoolean();
                  });
            }
            // A rebalance would hide a route that is stuck.
            source.rebalances = false;
            runAgent(
                () -> {
                  scheduler.sleep(random.nextInt(3000));
                  isFaulty = false;
                  await(source::isDelivered);
                });
          });
      SimulatedSource.STREAMS.forEach(stream -> checker.ended(stream, SimulatedSource.END));
      checker.audited(counters);
      return checker.violations();
    }

    private void runAgent(Runnable meanwhile) {
      source.hasCrashed = false;
      Agent agent =
          new Agent(
              new Plan(List.of(), List.of(hop()), List.of(), Map.of(), List.of(), List.of()),
              scheduler);
      CompletableFuture<Void> end = agent.start();
      meanwhile.run();
      agent.stop();
      await(end::isDone);
      end.getNow(null);
    }

    private void await(BooleanSupplier condition) {
      long deadlineMillis = scheduler.millis() + PATIENCE_MILLIS;
      while (!condition.getAsBoolean() && checker.violations().isEmpty()) {
        scheduler.sleep(300);
        if (scheduler.millis() > deadlineMillis) {
          checker.stuck();
        }
      }
    }

    private CollectingSink faultySink() {
      CollectingSink sink = new CollectingSink(1 + random.nextInt(20));
      sink.onCall =
          call -> {
            if (random.nextInt(4) == 0) {
              scheduler.sleep(random.nextInt(random.nextInt(10) == 0 ? 5000 : 200));
            }
            if (source.hasCrashed || (isFaulty && random.nextInt(12) == 0)) {
              throw new IOException("injected at " + call);
            }
          };
      return sink;
    }

    private List<Promise> promises() {
      Promise allInOne = new Promise(List.of(one), offset -> true, true);
      return switch (shape) {
        case SINGLE, OPTIONAL -> List.of(allInOne);
        case REPLICATING -> List.of(allInOne, new Promise(List.of(two), offset -> true, true));
        case MULTIPLEXING ->
            List.of(
                new Promise(List.of(one), offset -> offset % 3 == 0, true),
                new Promise(List.of(two), offset -> offset % 3 != 0, true));
        case SOMETIMES_REQUIRED ->
            List.of(allInOne, new Promise(List.of(two), Requiring::requires, false));
        case FAILOVER, LOAD_BALANCE ->
            List.of(new Promise(List.of(one, two), offset -> true, false));
      };
    }

    private Hop hop() {
      List<String> both = List.of("c1", "c2");
      List<String> sinks = List.of("k1", "k2");
      Selector toFirst = Selector.replicating(List.of("c1"));
      return switch (shape) {
        case SINGLE -> hop(toFirst, List.of(branch("c1", Optional.empty(), task("k1", one))));
        case REPLICATING -> fanOut(Selector.replicating(both));
        case MULTIPLEXING -> fanOut(event -> List.of(event.offset() % 3 == 0 ? "c1" : "c2"));
        case OPTIONAL -> fanOut(Selector.replicating(both, List.of("c2")));
        case SOMETIMES_REQUIRED -> fanOut(new Requiring());
        case FAILOVER, LOAD_BALANCE -> {
          boolean isBalanced = shape == Shape.LOAD_BALANCE;
          Hop.Group group =
              new Hop.Group(
                  isBalanced ? StockSinkOrderType.roundRobin(sinks) : () -> sinks,
                  isBalanced,
                  Duration.ofSeconds(1));
          yield hop(
              toFirst, List.of(branch("c1", Optional.of(group), task("k1", one), task("k2", two))));
        }
      };
    }

    private Hop hop(Selector selector, List<Hop.Branch> branches) {
      return new Hop(
          "r",
          source,
          counters(Counters.Kind.SOURCE, "r"),
          interceptors(),
          selector,
          branches,
          Optional.empty(),
          /* isEphemeral= */ false);
    }

    /** None, or a slow one on the pool and then one that needs its batches in order. */
    private List<Interceptor> interceptors() {
      int parallelism =
          List.of(0, 1, 2, Interceptor.EVERY_CORE, Interceptor.EVERY_CORE).get(random.nextInt(5));
      return parallelism == 0 ? List.of() : List.of(slow(parallelism), slow(1));
    }

    private Interceptor slow(int parallelism) {
      return new SimulatedInterceptor(parallelism, random, scheduler, checker);
    }

    private Hop fanOut(Selector selector) {
      return hop(
          selector,
          List.of(
              branch("c1", Optional.empty(), task("k1", one)),
              branch("c2", Optional.empty(), task("k2", two))));
    }

    private Hop.Branch branch(String name, Optional<Hop.Group> group, Hop.SinkTask... tasks) {
      Channel queue = new Channel(name, 6 + random.nextInt(20), Long.MAX_VALUE, Optional.empty());
      return new Hop.Branch(
          name, queue, counters(Counters.Kind.CHANNEL, name), List.of(tasks), group);
    }

    private Hop.SinkTask task(String name, CollectingSink sink) {
      return new Hop.SinkTask(name, "Sink " + name, sink, counters(Counters.Kind.SINK, name));
    }

    private Counters counters(Counters.Kind kind, String name) {
      Counters fresh = new Counters(kind, name);
      counters.add(fresh);
      return fresh;
    }
  }
}
