package io.dateline.chaos;

import io.dateline.chaos.check.CompletionCheck;
import io.dateline.chaos.check.History;
import io.dateline.chaos.check.Observer;
import io.dateline.chaos.check.Violation;
import io.dateline.chaos.check.Violations;
import io.dateline.chaos.fault.Fault;
import io.dateline.chaos.fault.Injection;
import io.dateline.chaos.fault.Kind;
import io.dateline.chaos.fault.Operator;
import io.dateline.chaos.fault.Plan;
import io.dateline.chaos.rig.Agent;
import io.dateline.chaos.rig.Applications;
import io.dateline.chaos.rig.Breakdown;
import io.dateline.chaos.rig.Extra;
import io.dateline.chaos.rig.Node;
import io.dateline.chaos.rig.Rig;
import io.dateline.chaos.rig.Traffic;
import io.dateline.chaos.rig.Wait;
import io.dateline.chaos.rig.WallClock;
import io.dateline.chaos.rig.WriteTimes;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** One run: rounds of faults over flowing events, then calm, then the checks. */
final class Campaign {
  private static final int ROUNDS_PER_OUTAGE = 3;

  private final Goal goal;
  private final Rig rig;
  private final Journal journal;
  private final PrintWriter out;
  private final Traffic traffic;
  private final Violations violations = new Violations();
  private final Observer observer;
  private final History history;
  private final List<Kind> hits = new ArrayList<>();
  private int misses;
  private Duration elapsed = Duration.ZERO;

  private Campaign(Goal goal, Rig rig, Path dir, Journal journal, PrintWriter out)
      throws IOException {
    this.goal = goal;
    this.rig = rig;
    this.journal = journal;
    this.out = out;
    this.traffic =
        new Traffic(
            goal.seed(), System.currentTimeMillis(), goal.eventsPerSecond(), goal.setup().sink());
    this.observer =
        Observer.start(
            rig.stores(),
            traffic,
            dir.resolve("mirror"),
            violations,
            root -> new History(root, violations, journal));
    this.history = observer.history();
    if (goal.setup().has(Extra.COMPACT)) {
      history.allowMerges();
    }
  }

  static Report run(Goal goal, Path dir, PrintWriter out) throws Exception {
    try (Journal journal = new Journal(dir.resolve("journal.log"))) {
      journal.accept("starting for " + goal.setup() + ", with seed " + goal.seed());
      try (Rig rig = Rig.start(goal.setup(), dir)) {
        return new Campaign(goal, rig, dir, journal, out).run();
      }
    }
  }

  private Report run() throws Exception {
    say(traffic.toString());
    try (observer;
        Applications applications = Applications.start(traffic, rig.logs())) {
      try {
        injectFaults(applications);
        settle(applications.stop());
        stopAgents();
      } catch (Breakdown e) {
        violations.add(Violation.BREAKDOWN, String.valueOf(e.getMessage()));
        say("Ending early. " + e.getMessage());
        for (Agent agent : rig.agents()) {
          agent.node().close();
        }
      }
      observer.catchUp();
      return check(applications.stop(), applications.times());
    }
  }

  private void injectFaults(Applications applications) throws Exception {
    Plan plan = new Plan(goal.seed(), goal.setup(), goal.kinds());
    rig.awaitWorking();
    long startNanos = System.nanoTime();

    for (int round = 1;
        !goal.isMet(round - 1, elapsed, hits.size(), applications.written());
        round++) {
      if (round % ROUNDS_PER_OUTAGE == 1) {
        awaitCompletion();
        inject(List.of(plan.nextOutage()));
        rig.awaitWorking();
        awaitCompletion();
        inject(plan.nextDeletion().stream().toList());
      }
      List<Fault> faults = plan.nextRound();
      journal.accept("round " + round + ": " + faults);
      inject(faults);
      rig.awaitWorking();
      Optional<Fault> slip = plan.nextSlip();
      if (slip.isPresent()) {
        if (slip.get().kind().deletesState()) {
          // Were a dead agent's files still staged, their partitions would rightly be held.
          awaitCompletion();
        }
        inject(List.of(slip.get()));
        rig.awaitWorking();
      }
      elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
      say(
          String.format(
              Locale.ROOT,
              "After round %d every agent works: %d s, %d faults, %,d events written, %,d visible",
              round,
              elapsed.toSeconds(),
              hits.size(),
              applications.written(),
              history.namedEvents()));
    }
  }

  /** Rounds that follow each other at once leave no time to seal, and so would not test it. */
  private void awaitCompletion() throws InterruptedException {
    advanceSlowClocks();
    long sinceMillis = System.currentTimeMillis() - Traffic.DELAY_MILLIS - Traffic.PARTITION_MILLIS;
    awaitSeen(
        "a recent partition to be marked while events flow",
        () ->
            history.markedMillis().keySet().stream()
                .anyMatch(partition -> Traffic.endOf(partition) > sinceMillis));
  }

  /**
   * Event time never passes an agent's clock. Those that are ahead stay so, and must seal nothing
   * early.
   */
  private void advanceSlowClocks() {
    if (goal.setup().has(Extra.CLOCKS)) {
      for (Agent agent : rig.agents()) {
        WallClock clock = agent.host().clock();
        clock.skew(Math.max(0, clock.skewSeconds()));
      }
    }
  }

  /** Injects the faults side by side, and returns once every one has been ended. */
  private void inject(List<Fault> planned) throws Exception {
    List<Fault> faults =
        planned.stream().filter(fault -> goal.kinds().contains(fault.kind())).toList();
    Operator operator = new Operator(traffic, observer);
    List<Future<Boolean>> results =
        together(
            faults.stream().map(fault -> new Injection(rig, operator, fault, journal)).toList());
    for (int i = 0; i < faults.size(); i++) {
      if (resultOf(results.get(i))) {
        hits.add(faults.get(i).kind());
      } else {
        misses++;
      }
    }
  }

  /** The running agents must finish by themselves. A stop would publish and sweep for them. */
  private void settle(int events) throws InterruptedException {
    advanceSlowClocks();
    say("Waiting for the agents to finish");
    long peakMillis =
        IntStream.range(0, events)
            .filter(traffic::hasTime)
            .mapToLong(traffic::timeMillis)
            .max()
            .orElse(0);
    // A backlog may take any time, as long as it shrinks.
    for (long seen = history.namedEvents(); seen < events; seen = history.namedEvents()) {
      long before = seen;
      awaitSeen("more events to be published", () -> history.namedEvents() > before);
    }

    awaitSeen(
        "every ended partition to be marked, and staging to be empty",
        () ->
            CompletionCheck.unmarked(history, peakMillis).isEmpty() && !observer.hasStagedFiles());
  }

  private void awaitSeen(String aim, Wait.Condition reached) throws InterruptedException {
    Wait.until(
        aim,
        () -> {
          rig.requireAlive();
          observer.catchUp();
          return reached.holds();
        });
  }

  private void stopAgents() throws Exception {
    List<Node> nodes = rig.agents().stream().map(Agent::node).toList();
    List<Future<Integer>> codes =
        together(nodes.stream().<Callable<Integer>>map(node -> node::terminate).toList());
    for (int i = 0; i < nodes.size(); i++) {
      if (resultOf(codes.get(i)) != 0) {
        throw new Breakdown("An agent did not stop cleanly. See " + nodes.get(i).logFile());
      }
    }
  }

  private Report check(int events, WriteTimes writes) throws IOException, InterruptedException {
    say("Reading every file");
    BitSet late = observer.check(events);
    CompletionCheck completion = new CompletionCheck(traffic, late, writes);
    rig.kafka()
        .ifPresentOrElse(
            kafka ->
                kafka.readCommitted(
                    record -> completion.arrived(record.timestamp(), Traffic.idOf(record.value()))),
            () ->
                IntStream.range(0, events)
                    .forEach(id -> completion.arrived(traffic.dueMillis(id), id)));
    completion.judge(history, violations);
    journal.accept("checked: " + violations.counts());
    for (Node node : rig.nodes()) {
      journal.accept(
          "%s took %d s of CPU in %d starts"
              .formatted(node.name(), node.cpuTime().toSeconds(), node.starts()));
    }
    Map<Kind, Integer> byKind = new EnumMap<>(Kind.class);
    hits.forEach(kind -> byKind.merge(kind, 1, Integer::sum));
    return new Report(
        byKind,
        misses,
        elapsed,
        events,
        late.cardinality(),
        history.published().size(),
        history.markedMillis().size(),
        violations);
  }

  private void say(String news) {
    journal.accept(news);
    out.println(news);
  }

  private static <T> List<Future<T>> together(List<? extends Callable<T>> tasks)
      throws InterruptedException {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      return threads.invokeAll(tasks);
    } finally {
      threads.shutdownNow();
    }
  }

  private static <T> T resultOf(Future<T> task) throws ExecutionException, InterruptedException {
    try {
      return task.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Breakdown breakdown) {
        throw breakdown;
      }
      throw e;
    }
  }
}
