package io.dateline.landing.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.api.Claim;
import io.dateline.api.Sink;
import io.dateline.api.completion.EventTimes;
import io.dateline.api.completion.Probe;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.format.CommitMode;
import io.dateline.api.support.Timer;
import io.dateline.landing.complete.Hook;
import io.dateline.landing.ledger.Background;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.sink.CompletionChecker.Sent;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Four hours around the end of daylight saving. Two agents share a topic's partitions, which lag,
 * fall silent, go unassigned and are missed by a listing; a third has a ledger of its own under the
 * same template. Some seeds add senders, one of them behind a relay, that stop and restart; some a
 * producer that is far behind and stamps many rows wrongly; some a clock that is a month ahead.
 * Chores run beside the writers, and any of them may pause, fail or crash at every storage call.
 */
public final class CompletionSimulation implements LongConsumer {
  /** What a seed adds to apps that write to Kafka themselves. */
  enum Scenario {
    APPS,
    LAGGING_BINLOG,
    SENDERS,
    WRONG_CLOCKS;

    private static final List<Scenario> ALL = List.of(values());

    static Scenario of(long seed) {
      return ALL.get((int) (seed % ALL.size()));
    }

    /** Its n-th. */
    long seed(long number) {
      return number * ALL.size() + ALL.indexOf(this);
    }
  }

  @Override
  public void accept(long seed) {
    Simulation.runSeed(seed, each -> new Run(each, false).run());
  }

  /** The same, with checkpoints and recoveries that run beside the writers. */
  public static final class InBackground implements LongConsumer {
    @Override
    public void accept(long seed) {
      Simulation.runSeed(seed, each -> new Run(each, true).run());
    }
  }

  private static final class Run {
    private static final long MINUTE = TimeUnit.MINUTES.toMillis(1);
    private static final long START = Instant.parse("2022-11-06T04:00:00Z").toEpochMilli();
    private static final long END = START + 240 * MINUTE;
    private static final Map<String, List<String>> STREAMS =
        Map.of("shared", List.of("a", "b", "c"), "other", List.of("z"));

    /** {@code stampMillis} is the record's timestamp. */
    private record Stored(Sent event, long stampMillis) {}

    private final Random random;
    private final Scheduler scheduler;
    private long nowMillis = START;
    private final Timer timer = () -> nowMillis - START;
    private final Optional<SimulatedBucket> bucket;
    private final CompletionChecker checker = new CompletionChecker(() -> nowMillis);
    private final Map<String, List<Stored>> logs = new TreeMap<>();
    private final SimulatedSender.Receiver topic =
        new SimulatedSender.Receiver(event -> logs.get("c").add(new Stored(event, nowMillis)));
    private final List<SimulatedSender> senders = new ArrayList<>();
    private final SinkOptions options;
    private final Map<String, Long> stuckUntilMillis = new HashMap<>();
    private final Background background;
    private final boolean hasLongStalls;
    private final long skewMillis;

    /**
     * One session in so many leaves a stream out. With few such faults, partitions complete early
     * on.
     */
    private final int sessionsPerGap;

    Run(long seed, boolean isInBackground) {
      random = new Random(new SplittableRandom(seed).nextLong());
      scheduler = new Scheduler(random);
      background = isInBackground ? scheduler : Background.NONE;
      bucket =
          Optional.of(new SimulatedBucket(checker, random, SimulatedBucket.Neighbour.LOADS_FILES))
              .filter(unused -> seed % 8 == 7);
      hasLongStalls = random.nextBoolean();
      sessionsPerGap = 3 << random.nextInt(3);
      Hook flakyHook =
          announcement -> {
            if (nowMillis < END && random.nextInt(4) == 0) {
              throw new IOException("injected fault");
            }
            checker.run(announcement);
          };
      Scenario scenario = Scenario.of(seed);
      boolean hasWrongClocks = scenario == Scenario.WRONG_CLOCKS;
      skewMillis = hasWrongClocks ? TimeUnit.DAYS.toMillis(30) : 0;
      options =
          Fixtures.options(
              new PathTemplate(
                  CompletionChecker.TEMPLATE,
                  "log",
                  CompletionChecker.ZONE,
                  CompletionChecker.ROUNDING),
              seed % 4 == 3 ? CommitMode.ON_ROLL : CommitMode.SYNC,
              new RollPolicy(0, 0, 0, 0),
              100,
              Duration.ofMinutes(40),
              Fixtures.completion(
                  true, CompletionChecker.DELAY, hasWrongClocks, Optional.of(flakyHook)));
      SimulatedProducers producers = new SimulatedProducers(random, START, END);
      produce("a", producers.app("a"));
      produce(
          "b",
          scenario == Scenario.LAGGING_BINLOG ? producers.laggingBinlog("b") : producers.app("b"));
      produce("c", scenario == Scenario.SENDERS ? List.of() : producers.app("c"));
      produce("z", producers.app("z"));
      if (scenario == Scenario.SENDERS) {
        addSenders(producers);
      }
    }

    void run() throws IOException {
      // Completion can wait only for agents and streams that have been there.
      for (String scope : List.of("shared", "other")) {
        new Running(bucket.map(SimulatedBucket::storageOn).orElse(checker), scope, 0)
            .claim(STREAMS.get(scope))
            .release();
      }
      List<Runnable> actors = new ArrayList<>();
      for (String scope :
          sessionsPerGap == 3 ? List.of("shared", "shared", "other") : List.of("shared", "other")) {
        Agent agent = new Agent(scope);
        actors.addAll(List.of(agent::land, agent::doChores));
      }
      scheduler.runAll(actors);
      finishWithoutFaults();
      checker.assertAllEndedByAreComplete(END);
    }

    private void produce(String stream, List<Sent> events) {
      events.forEach(checker::expect);
      logs.put(
          stream,
          new ArrayList<>(
              events.stream().map(each -> new Stored(each, each.writtenMillis())).toList()));
    }

    private void addSenders(SimulatedProducers producers) {
      List<Sent> inRelay = new ArrayList<>();
      SimulatedSender.Receiver relay = new SimulatedSender.Receiver(inRelay::add);
      for (SimulatedSender.Receiver receiver : List.of(topic, relay)) {
        String name = "tailer" + senders.size() + "-";
        List<Sent> file = producers.logFile(name);
        file.forEach(checker::expect);
        Supplier<List<Sent>> written =
            () -> file.stream().filter(line -> line.writtenMillis() <= nowMillis).toList();
        senders.add(new SimulatedSender(name, written, Optional.empty(), receiver, timer, random));
      }
      senders.add(
          new SimulatedSender("relay", () -> inRelay, Optional.of(relay), topic, timer, random));
    }

    /**
     * In some seeds one stream is only read now and then, and another is stuck for several turns.
     */
    private long stallOf(String stream) {
      if (hasLongStalls && stream.equals("b")) {
        return (14 + random.nextLong(6)) * MINUTE;
      }
      if (hasLongStalls && stream.equals("a")) {
        return random.nextLong(80 * MINUTE);
      }
      return random.nextInt(10) == 0 ? random.nextLong(35 * MINUTE) : 0;
    }

    private void passTime(long millis) {
      nowMillis += millis;
      for (SimulatedSender sender : senders) {
        if (random.nextLong(200 * MINUTE) < millis) {
          sender.stopFor(random.nextLong(60 * MINUTE));
        } else if (random.nextLong(200 * MINUTE) < millis) {
          sender.stallFor(random.nextLong(60 * MINUTE));
        }
      }
    }

    private void finishWithoutFaults() throws IOException {
      nowMillis = END + 60 * MINUTE;
      Sent last = Sent.of("last", nowMillis, nowMillis);
      checker.expect(last);
      logs.get("z").add(new Stored(last, nowMillis));
      Map<Running, Sink.Writer> writers = new LinkedHashMap<>();
      Map<String, Position> reached = new TreeMap<>();
      for (String scope : List.of("shared", "other")) {
        Running process =
            new Running(bucket.map(SimulatedBucket::storageOn).orElse(checker), scope, 0);
        writers.put(process, process.claim(STREAMS.get(scope)));
        reached.putAll(writers.get(process).startPositions());
      }
      // No file rolls by its age or size, so completion has to bring that about too.
      for (int round = 0; round < 40; round++) {
        nowMillis += round % 8 == 7 ? 21 * MINUTE : 2000;
        if (round == 24 && bucket.isPresent()) {
          vouchForLoadedFiles(SimulatedBucket.storageOn(bucket.get()));
        }
        for (SimulatedSender sender : senders) {
          sender.catchUp();
        }
        for (Map.Entry<Running, Sink.Writer> each : writers.entrySet()) {
          Running process = each.getKey();
          for (String stream : STREAMS.get(process.scope)) {
            process.read(each.getValue(), stream, reached);
          }
          if (round == 20 && process.scope.equals("other")) {
            Sent later = Sent.of("later", nowMillis, nowMillis);
            checker.expect(later);
            logs.get("z").add(new Stored(later, nowMillis));
          }
          each.getValue().checkpointIfDue(Sink.Urgency.CAUGHT_UP);
          for (LandingStore.Task task : LandingStore.Task.values()) {
            process.store.run(task);
          }
        }
      }
      for (Map.Entry<Running, Sink.Writer> each : writers.entrySet()) {
        each.getValue().release();
        each.getKey().store.run(LandingStore.Task.ANNOUNCE);
      }
    }

    /**
     * What an operator does who knows that no upload was aborted, and that loads take the files.
     */
    private void vouchForLoadedFiles(Storage storage) throws IOException {
      Environment environment =
          Environments.inline("operator", () -> Instant.ofEpochMilli(nowMillis), random);
      Predicate<PendingAction> isDoubt =
          action ->
              action.kind() == PendingAction.Kind.LOST && action.detail().contains("_unlisted");
      for (Ledger ledger : new Ledgers(storage, Fixtures.STATE, environment).list()) {
        if (ledger.read().completion().actions().stream().anyMatch(isDoubt)) {
          ledger.update(state -> state.withCompletion(completion -> completion.without(isDoubt)));
        }
      }
    }

    private long endOf(String stream) {
      return logs.get(stream).stream().filter(record -> record.stampMillis() <= nowMillis).count();
    }

    /** One run of an agent. */
    private final class Running {
      final String scope;
      final Sink.Context context;
      final LandingStore store;
      boolean hasJustMissed;

      Running(Storage storage, String scope, long clockSkewMillis) {
        this.scope = scope;
        InstantSource clock = () -> Instant.ofEpochMilli(nowMillis + clockSkewMillis);
        List<Probe> stages = new ArrayList<>();
        if (scope.equals("shared")) {
          stages.add(topic.senders(timer, scheduler::mayPause));
        }
        stages.add(Fixtures.partitions(this::listEnds, timer));
        context = Fixtures.context(scope, stages, new EventTimes(clock, timer));
        Environment environment =
            new Environment(
                "simulated",
                clock,
                timer,
                random,
                millis -> scheduler.mayPause(),
                Runnable::run,
                Runnable::run,
                background);
        store = new LandingStore(options, () -> storage, environment, context);
      }

      Sink.Writer claim(List<String> streams) throws IOException {
        return store.claim(Claim.resuming(scope, new TreeSet<>(streams)));
      }

      void read(Sink.Writer writer, String stream, Map<String, Position> reached)
          throws IOException {
        long from = reached.get(stream).offset();
        long until = endOf(stream);
        List<Event> events = new ArrayList<>();
        for (Stored record : logs.get(stream).subList((int) from, (int) until)) {
          Sent sent = record.event();
          Event event =
              Event.read(
                      sent.id().getBytes(UTF_8),
                      from + events.size(),
                      record.stampMillis(),
                      Headers.NONE)
                  .withTime(sent.timeMillis());
          events.add(sent.isSnapshot() ? event.withHeader(Event.SNAPSHOT_HEADER, "true") : event);
        }
        Fixtures.write(context, writer, Batch.of(stream, Position.at(until), events));
        reached.put(stream, Position.at(until));
      }

      private Map<String, Long> listEnds() {
        scheduler.mayPause();
        hasJustMissed = !hasJustMissed && nowMillis < END && random.nextInt(12) == 0;
        Map<String, Long> ends = new TreeMap<>();
        if (!hasJustMissed) {
          STREAMS.get(scope).forEach(stream -> ends.put(stream, endOf(stream)));
        }
        return ends;
      }
    }

    private interface Work {
      void run(Running process) throws IOException;
    }

    /** One agent, started again after each crash. */
    private final class Agent {
      private final String scope;
      private Running running;

      Agent(String scope) {
        this.scope = scope;
      }

      void land() {
        while (nowMillis < END && !scheduler.hasFailed()) {
          attempt(this::runSession);
        }
      }

      void doChores() {
        while (nowMillis < END && !scheduler.hasFailed()) {
          List<LandingStore.Task> tasks = List.of(LandingStore.Task.values());
          LandingStore.Task task =
              random.nextBoolean()
                  ? LandingStore.Task.SEAL
                  : tasks.get(random.nextInt(tasks.size()));
          attempt(
              process -> {
                for (int steps = random.nextInt(9); steps > 0; steps--) {
                  for (SimulatedSender sender : senders) {
                    sender.step();
                  }
                }
                process.store.run(task);
              });
        }
      }

      private void attempt(Work work) {
        scheduler.mayPause();
        if (running == null) {
          running =
              new Running(
                  bucket
                      .map(each -> SimulatedBucket.storageOn(each.client(scheduler, 3000)))
                      .orElseGet(() -> new FaultyStorage(checker, scheduler, random, 3000)),
                  scope,
                  skewMillis);
        }
        Running process = running;
        if (Simulation.crashes(() -> work.run(process)) && running == process) {
          running = null;
        }
      }

      private void runSession(Running process) throws IOException {
        List<String> streams =
            STREAMS.get(scope).stream()
                .filter(stream -> random.nextInt(sessionsPerGap) > 0)
                .toList();
        Sink.Writer writer = process.claim(streams);
        try {
          feed(process, writer, streams);
        } catch (IOException e) {
          if (background.equals(scheduler)) {
            writer.abandon();
          }
          throw e;
        }
      }

      private void feed(Running process, Sink.Writer writer, List<String> streams)
          throws IOException {
        Map<String, Position> reached = new TreeMap<>(writer.startPositions());
        for (int steps = random.nextInt(25); steps > 0 && nowMillis < END; steps--) {
          passTime(random.nextLong(4 * MINUTE));
          for (String stream : streams) {
            if (nowMillis >= stuckUntilMillis.getOrDefault(stream, START)) {
              process.read(writer, stream, reached);
              stuckUntilMillis.put(stream, nowMillis + stallOf(stream));
            }
          }
          scheduler.mayPause();
          writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP);
          scheduler.pauseFor(random.nextInt(300));
        }
        writer.release();
      }
    }
  }
}
