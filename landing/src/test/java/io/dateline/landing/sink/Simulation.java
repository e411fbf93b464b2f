package io.dateline.landing.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.format.CommitMode;
import io.dateline.api.metrics.Counters;
import io.dateline.api.support.Failures;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Receipt;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.path.Rounding;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletionException;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The real sink on a simulated disk and clock. Three agents fight over the streams of one ledger,
 * and a fourth, in a ledger of its own, dies for good. Throws {@link AssertionError} if an event is
 * lost, doubled or misfiled, a partial file shows, or anything stays staged.
 */
public final class Simulation implements LongConsumer {
  @Override
  public void accept(long seed) {
    runSeed(seed, each -> new Run(each, Optional.empty(), false).run());
  }

  /** The same on an object store. It also fails if uploads are left behind. */
  public static final class OnObjectStore implements LongConsumer {
    @Override
    public void accept(long seed) {
      SimulatedBucket.Neighbour neighbour =
          switch ((int) (seed % 6)) {
            case 0 -> SimulatedBucket.Neighbour.ABORTS_UPLOADS;
            case 3 -> SimulatedBucket.Neighbour.DOES_BOTH;
            default -> SimulatedBucket.Neighbour.LOADS_FILES;
          };
      runSeed(seed, each -> new Run(each, Optional.of(neighbour), false).run());
    }
  }

  /** The same with commits to two tables. It also fails if a partition is held. */
  public static final class OnTables implements LongConsumer {
    @Override
    public void accept(long seed) {
      runSeed(seed, each -> new Run(each, Optional.empty(), true).run());
    }
  }

  /** Each of the three in turn, with checkpoints and recoveries that run beside the writers. */
  public static final class InBackground implements LongConsumer {
    @Override
    public void accept(long seed) {
      Optional<SimulatedBucket.Neighbour> neighbour =
          Optional.of(SimulatedBucket.Neighbour.LOADS_FILES).filter(unused -> seed % 6 == 4);
      runSeed(seed, each -> new Run(each, neighbour, seed % 6 == 5).inBackground().run());
    }
  }

  interface Work {
    void run() throws IOException;
  }

  /** Runs an agent's work, which an injected fault may end, and tells whether the agent died. */
  static boolean crashes(Work work) {
    try {
      work.run();
      return false;
    } catch (IOException abandoned) {
      return false;
    } catch (FaultInjector.Crash | CompletionException e) {
      if (!(Failures.rootCause(e) instanceof FaultInjector.Crash)) {
        throw e;
      }
      return true;
    }
  }

  static void runSeed(long seed, Environment.Step<Long> run) {
    try {
      run.apply(seed);
    } catch (IOException | CompletionException | AssertionError e) {
      Throwable root = Failures.rootCause(e);
      throw new AssertionError(
          "seed " + seed + ": " + (root instanceof AssertionError ? root : e).getMessage(), e);
    }
  }

  private static final class Run {
    private static final List<String> SHARED = List.of("a", "b");
    private static final String DOOMED = "z";
    private static final int EVENTS = 60;
    private static final int TENURES = 4;
    private static final Instant MIDNIGHT = Instant.parse("2022-06-08T00:00:00Z");
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    private final Random random;
    private final Scheduler scheduler;
    private final Warehouse warehouse = new Warehouse();
    private final SimulatedGroup group = new SimulatedGroup();
    private final Optional<SimulatedBucket> bucket;
    private final Optional<SimulatedCatalog> catalog;
    private final SinkOptions options;
    private Environment environment;
    private long memoryBytes = 1 << 20;
    private final int callsPerFault;
    private long nowMillis = MIDNIGHT.toEpochMilli();

    Run(long seed, Optional<SimulatedBucket.Neighbour> neighbour, boolean hasTables) {
      random = new Random(new SplittableRandom(seed).nextLong());
      scheduler = new Scheduler(random);
      bucket = neighbour.map(each -> new SimulatedBucket(warehouse, random, each));
      catalog = Optional.of(new SimulatedCatalog(warehouse, random)).filter(unused -> hasTables);
      callsPerFault = 30 << random.nextInt(5);
      RollPolicy roll = new RollPolicy(20_000, 0, random.nextInt(8), 0);
      options =
          Fixtures.options(
              new PathTemplate(
                  hasTables ? "/table%d/%Y-%m-%d" : "/out/%Y-%m-%d",
                  "log",
                  ZoneOffset.UTC,
                  Rounding.NONE),
              hasTables || bucket.isPresent() || random.nextInt(3) == 0
                  ? CommitMode.ON_ROLL
                  : CommitMode.SYNC,
              roll,
              1 + random.nextInt(4),
              TIMEOUT,
              Fixtures.completion(false, Duration.ZERO, false, Optional.empty()));
      environment =
          new Environment(
              "simulated",
              () -> Instant.ofEpochMilli(nowMillis),
              random,
              millis -> scheduler.mayPause(),
              Runnable::run,
              Runnable::run);
    }

    /** With little memory, a writer has to write blocks between its checkpoints. */
    Run inBackground() {
      environment = environment.with(scheduler);
      memoryBytes = random.nextBoolean() ? memoryBytes : (8 << 10) << random.nextInt(3);
      return this;
    }

    void run() throws IOException {
      Runnable rival = () -> runAgent("shared", this::someStreams);
      scheduler.runAll(
          List.of(rival, rival, rival, () -> runAgent("doomed", () -> Set.of(DOOMED))));

      LandingStore survivor =
          storeOn(bucket.map(SimulatedBucket::storageOn).orElseGet(this::soundDisk));
      Sink.Writer writer = survivor.claim(group.claim("shared", new TreeSet<>(SHARED)));
      for (Map.Entry<String, Position> start : writer.startPositions().entrySet()) {
        writer.write(batch(start.getKey(), start.getValue().offset(), EVENTS));
      }
      // It has to watch a dead writer's heartbeat itself.
      nowMillis += 2 * TIMEOUT.toMillis();
      writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP);
      writer.release();
      if (bucket.isPresent() && bucket.get().decideDoubts()) {
        survivor.settle();
      }

      Set<String> owed = lines(DOOMED, group.committed(DOOMED));
      Set<String> possible = lines(DOOMED, EVENTS);
      SHARED.forEach(stream -> owed.addAll(lines(stream, EVENTS)));
      possible.addAll(owed);
      owed.removeAll(warehouse.landed());
      assertThat(owed).as("lost").isEmpty();
      assertThat(warehouse.landed()).as("landed, though Flume had it").isSubsetOf(possible);
      assertThat(warehouse.staged()).as("left in staging").isEmpty();
      bucket.ifPresent(
          each -> assertThat(each.uploadsLeftBehind()).as("uploads left behind").isEmpty());
      if (catalog.isPresent()) {
        assertThat(new Ledgers(warehouse, Fixtures.STATE, environment).read().actions())
            .as("held")
            .isEmpty();
      }
      assertThatCode(survivor::settle).as("unrecoverable").doesNotThrowAnyException();
    }

    private void runAgent(String scope, Supplier<Set<String>> assignments) {
      LandingStore store = null;
      for (int i = 0; i < TENURES; i++) {
        if (store == null) {
          store = storeOn(faultyStorage());
        }
        LandingStore running = store;
        if (crashes(() -> runSession(running, scope, assignments.get()))) {
          store = null;
        }
      }
    }

    private void runSession(LandingStore store, String scope, Set<String> streams)
        throws IOException {
      Object member = new Object();
      group.assign(streams, member);
      Sink.Writer writer = store.claim(group.claim(scope, streams));
      try {
        feed(writer, member);
      } catch (IOException e) {
        if (isInBackground()) {
          writer.abandon();
        }
        throw e;
      }
    }

    private void feed(Sink.Writer writer, Object member) throws IOException {
      Map<String, Position> starts = writer.startPositions();
      Map<String, Position> reached = new TreeMap<>(starts);
      List<Map<String, Position>> afterEachBatch = new ArrayList<>(List.of(starts));
      int batches =
          !reached.isEmpty() && commit(writer, reached, member)
              ? random.nextInt(isInBackground() ? 16 : 8)
              : 0;
      for (int i = 0; i < batches; i++) {
        String stream = List.copyOf(reached.keySet()).get(random.nextInt(reached.size()));
        long from = reached.get(stream).offset();
        Batch batch = batch(stream, from, Math.min(EVENTS, from + random.nextInt(4)));
        writer.write(batch);
        reached.put(stream, batch.reached());
        afterEachBatch.add(Map.copyOf(reached));
        nowMillis += random.nextInt(random.nextInt(10) == 0 ? 40_000 : 3_000);
        if (isInBackground()) {
          scheduler.pauseFor(random.nextInt(60));
        }
        boolean isStored = writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP);
        Optional<Sink.Checkpointed> ended = writer.takeCheckpointed();
        if (isStored || ended.isPresent()) {
          int laterBatches = isStored ? 0 : ended.get().laterBatches();
          commit(writer, afterEachBatch.get(afterEachBatch.size() - 1 - laterBatches), member);
          checkReceipts(writer);
        }
      }
      if (random.nextBoolean()) {
        throw new FaultInjector.Crash();
      }
      writer.release();
      commit(writer, reached, member);
    }

    private boolean commit(Sink.Writer writer, Map<String, Position> positions, Object member) {
      return group.commit(positions, isInBackground() ? writer.receipts() : Map.of(), member);
    }

    /** A second reading would begin where they say. */
    private void checkReceipts(Sink.Writer writer) {
      writer
          .receipts()
          .forEach(
              (stream, text) -> {
                Set<String> vouched =
                    lines(stream, Receipt.parse(text).orElseThrow().orphanedOffset());

                vouched.removeAll(warehouse.landed());
                assertThat(vouched).as("false receipt").isEmpty();
              });
    }

    private boolean isInBackground() {
      return environment.background().equals(scheduler);
    }

    private Storage faultyStorage() {
      return bucket
          .map(each -> SimulatedBucket.storageOn(each.client(scheduler, callsPerFault)))
          .orElseGet(() -> disk(callsPerFault));
    }

    private Storage soundDisk() {
      return catalog.isPresent() ? disk(Integer.MAX_VALUE / 2) : warehouse;
    }

    private Storage disk(int callsBetweenFaults) {
      FaultyStorage disk = new FaultyStorage(warehouse, scheduler, random, callsBetweenFaults);
      return catalog.map(disk::on).orElse(disk);
    }

    private Set<String> someStreams() {
      return random.nextInt(3) == 0
          ? new TreeSet<>(SHARED)
          : Set.of(SHARED.get(random.nextInt(SHARED.size())));
    }

    private LandingStore storeOn(Storage storage) {
      return new LandingStore(
          options,
          () -> storage,
          environment,
          new Sink.Context(new Counters(Counters.Kind.SINK, "k1"), memoryBytes, Replay.SHARED));
    }

    private static Batch batch(String stream, long from, long until) {
      List<Event> events =
          LongStream.range(from, until)
              .mapToObj(
                  offset ->
                      Event.read(
                          line(stream, offset).getBytes(UTF_8),
                          offset,
                          timeOf(offset).toEpochMilli(),
                          Headers.NONE))
              .toList();
      return Batch.of(stream, Position.at(until), events);
    }

    private static Set<String> lines(String stream, long until) {
      return LongStream.range(SimulatedGroup.FLUME_OFFSET, until)
          .mapToObj(offset -> line(stream, offset))
          .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String line(String stream, long offset) {
      return LocalDate.ofInstant(timeOf(offset), ZoneOffset.UTC) + " " + stream + offset;
    }

    private static Instant timeOf(long offset) {
      return MIDNIGHT.minusMillis(offset % 2);
    }
  }
}
