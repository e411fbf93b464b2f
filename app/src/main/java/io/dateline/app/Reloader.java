package io.dateline.app;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Host;
import io.dateline.api.config.Problem;
import io.dateline.api.config.Problems;
import io.dateline.api.support.Failures;
import io.dateline.app.cli.ConfigOptions;
import io.dateline.app.snapshot.Reloads;
import io.dateline.engine.config.Config;
import io.dateline.engine.plan.Catalog;
import io.dateline.engine.plan.Planner;
import io.dateline.engine.route.Agent;
import io.dateline.engine.route.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Runs an agent, and replaces it whenever its config files change into something that can run. If
 * the replacement cannot start, the config before it runs again.
 */
final class Reloader {
  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);
  private static final Duration FAILED_AGENTS_STOP_WAIT = Duration.ofMinutes(2);

  private final ConfigOptions config;
  private final String name;
  private volatile Agent agent;
  private volatile boolean stopping;
  private final AtomicBoolean clockWasSetBack = new AtomicBoolean();
  private final Semaphore wakeUps = new Semaphore(0);
  private volatile Reloads reloads = Reloads.NONE;
  private Plan plan;
  private Runnable onReplacement = () -> {};
  private List<Optional<FileTime>> versions;

  /** What the plan was made from. A plan runs only once, and the files may have changed since. */
  private Config running;

  private Optional<Config> previous = Optional.empty();
  private Map<String, ZoneId> plannedZones;
  private boolean isReplacement;

  /** {@code versions} must have been taken before the plan was read. */
  Reloader(ConfigOptions config, String name, Plan plan, List<Optional<FileTime>> versions) {
    this.config = config;
    this.name = name;
    this.plan = plan;
    this.versions = versions;
    this.running = Config.read(config.files, new Problems());
    this.plannedZones = config.learntZones();
    this.agent = new Agent(plan);
  }

  static List<Optional<FileTime>> versionsOf(List<Path> files) {
    List<Optional<FileTime>> versions = new ArrayList<>();
    for (Path file : files) {
      try {
        versions.add(Optional.of(Files.getLastModifiedTime(file)));
      } catch (IOException e) {
        versions.add(Optional.empty());
      }
    }
    return versions;
  }

  static void announce(Plan plan, Problems problems) {
    problems
        .list()
        .forEach(
            problem ->
                LOG.atLevel(problem.severity() == Problem.Severity.NOTE ? Level.INFO : Level.WARN)
                    .log("{}", problem));
    plan.description().forEach(line -> LOG.info("{}", line));
  }

  Agent running() {
    return agent;
  }

  Reloads reloads() {
    return reloads;
  }

  /** Comes before {@link #run}. */
  void whenReplaced(Runnable listener) {
    onReplacement = listener;
  }

  void stop() {
    stopping = true;
    agent.stopForGood();
  }

  /** For any thread. */
  void noteClockSetBack() {
    clockWasSetBack.set(true);
    wakeUps.release();
  }

  /** Returns once the agent has been stopped. */
  void run() throws InterruptedException, IOException {
    CompletableFuture<Void> end = startAgent();
    while (true) {
      if (!hasEnded(end)) {
        end = replaceIfDue(end);
      } else if (agent.hasFailedToStart() && !plannedZones.equals(config.learntZones())) {
        // A sink has found that its root has another time zone than this machine.
        end = restart(end, "The agent has adopted the time zone of its root.");
      } else if (isReplacement && agent.hasFailedToStart()) {
        end = goBack(end);
      } else {
        end.join();
        return;
      }
    }
  }

  private CompletableFuture<Void> replaceIfDue(CompletableFuture<Void> end) throws IOException {
    boolean wasSetBack = clockWasSetBack.getAndSet(false);
    if (stopping) {
      return end;
    }
    Agent before = agent;
    CompletableFuture<Void> next = config.noReload ? end : reloadIfChanged(end);
    return wasSetBack && agent == before ? renewKafkaClients(end) : next;
  }

  private CompletableFuture<Void> renewKafkaClients(CompletableFuture<Void> end)
      throws IOException {
    if (!plan.stallsIfClockIsSetBack()) {
      return end;
    }
    if (!plan.sourcesWithoutReplay().isEmpty()) {
      LOG.warn(
          "This machine's clock was set back. The routes do not restart, since {} could repeat or miss events. If reading from Kafka stands still, wait for the clock to catch up, or restart the agent.",
          String.join(", ", plan.sourcesWithoutReplay()));
      return end;
    }
    LOG.warn("This machine's clock was set back, so the routes restart.");
    // The config has not changed, so a failure to start is no reason to run an older one.
    previous = Optional.empty();
    isReplacement = true;
    return restart(end, "The routes have restarted.");
  }

  private CompletableFuture<Void> reloadIfChanged(CompletableFuture<Void> end) throws IOException {
    List<Optional<FileTime>> current = versionsOf(config.files);
    if (current.equals(versions)) {
      return end;
    }
    versions = current;
    Config changed = Config.read(config.files, new Problems());
    Optional<Plan> next = changedPlan();
    if (next.isEmpty()) {
      return end;
    }
    next.get().inherit(plan);
    agent.stop();
    awaitStop(agent.stopped());
    previous = Optional.of(running);
    running = changed;
    isReplacement = true;
    reloads = new Reloads(System.currentTimeMillis(), Optional.empty());
    return start(next.get(), "The changed config is running.");
  }

  /** Plans the running config anew. */
  private CompletableFuture<Void> restart(CompletableFuture<Void> end, String success)
      throws IOException {
    plannedZones = config.learntZones();
    Optional<Plan> next = planOf(running);
    if (next.isEmpty()) {
      return end;
    }
    next.get().inherit(plan);
    agent.stop();
    awaitStop(agent.stopped());
    next.get().description().forEach(line -> LOG.info("{}", line));
    return start(next.get(), success);
  }

  /**
   * With no config to go back to, it delivers what memory channels hold, and throws the failure.
   */
  private CompletableFuture<Void> goBack(CompletableFuture<Void> failed) throws IOException {
    Throwable why = failed.handle((nothing, failure) -> failure).join();
    Optional<Plan> old = previous.isEmpty() ? Optional.empty() : planOf(previous.get());
    if (old.isPresent()) {
      String cause =
          Failures.describe(
              why instanceof CompletionException ? requireNonNull(why.getCause()) : why);
      LOG.error("The changed config cannot start, so the old one starts again. {}", cause);
      refuse(List.of(cause));
      old.get().inherit(plan);
    }
    agent.stop();
    // A memory channel that is not inherited would wait for ever for a sink that never started.
    CompletableFuture<Void> stopped = agent.stopped();
    CompletableFuture.delayedExecutor(FAILED_AGENTS_STOP_WAIT.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> stopped.completeExceptionally(why));
    awaitStop(stopped);
    if (old.isEmpty()) {
      isReplacement = false;
      return failed;
    }
    running = previous.orElseThrow();
    previous = Optional.empty();
    return start(old.get(), "The old config is running again.");
  }

  private Optional<Plan> planOf(Config earlier) throws IOException {
    Problems problems = new Problems();
    Host host = config.host();
    Optional<Plan> old =
        config
            .settingsOf(earlier, name, problems)
            .flatMap(settings -> Planner.plan(settings, Catalog.load(), host));
    if (!problems.hasErrors()) {
      return old;
    }
    problems.list().forEach(problem -> LOG.error("{}", problem));
    LOG.error("The old config cannot run any more. {}", problems.summary());
    return Optional.empty();
  }

  private static void awaitStop(CompletableFuture<Void> stopped) {
    try {
      stopped.join();
    } catch (CompletionException e) {
      if (!(e.getCause() instanceof IOException)) {
        throw e;
      }
      LOG.warn("{}", Failures.describe(e.getCause()));
    }
  }

  private CompletableFuture<Void> start(Plan next, String success) {
    plan = next;
    agent = new Agent(next);
    onReplacement.run();
    // Even if it is to stop at once, it must deliver what it has inherited.
    CompletableFuture<Void> nextEnd = startAgent();
    if (stopping) {
      agent.stopForGood();
    }
    var unused =
        agent
            .opened()
            .thenRun(
                () -> {
                  if (!nextEnd.isDone()) {
                    LOG.info("{}", success);
                  }
                });
    return nextEnd;
  }

  private Optional<Plan> changedPlan() throws IOException {
    Problems problems = new Problems();
    Optional<Plan> next = Optional.ofNullable(config.plan(name, problems).get(name));
    if (next.isPresent()) {
      LOG.info("The config has changed; publishing everything before it takes over.");
      announce(next.get(), problems);
    } else {
      problems.list().forEach(problem -> LOG.error("{}", problem));
      LOG.error("The changed config cannot run, so the old one goes on. {}", problems.summary());
      refuse(problems.errors().stream().map(Problem::toString).toList());
    }
    return next;
  }

  private void refuse(List<String> reasons) {
    reloads =
        new Reloads(
            reloads.reloadedMillis(),
            Optional.of(new Reloads.Refusal(System.currentTimeMillis(), reasons)));
  }

  private CompletableFuture<Void> startAgent() {
    CompletableFuture<Void> end = agent.start();
    var unused = end.whenComplete((nothing, failure) -> wakeUps.release());
    return end;
  }

  /** Waits for the agent's end, a step of the clock, or the next look at the config. */
  private boolean hasEnded(CompletableFuture<Void> end) throws InterruptedException {
    wakeUps.drainPermits();
    if (!end.isDone() && !clockWasSetBack.get()) {
      var unused = wakeUps.tryAcquire(Math.max(1, config.pollSeconds), TimeUnit.SECONDS);
    }
    return end.isDone();
  }
}
