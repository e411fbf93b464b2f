package io.dateline.chaos.fault;

import io.dateline.chaos.check.Observer;
import io.dateline.chaos.rig.Agent;
import io.dateline.chaos.rig.Breakdown;
import io.dateline.chaos.rig.Traffic;
import io.dateline.chaos.rig.Wait;
import io.dateline.testkit.ChildProcess;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Runs commands beside the agents, and again if it fails, as the manual says. */
public record Operator(Traffic traffic, Observer observer) {
  /** The default of a day would have it list 34,560 directories of 5 seconds each. */
  private static final String REACH = "1m";

  private static final Set<Integer> WHOLE = Set.of(0);

  /** While events flow, it may also find some missing, or be unable to tell. */
  private static final Set<Integer> FINISHED = Set.of(0, 3, 4);

  /**
   * Nothing is lost, so whatever this lands would be doubled. It takes the first half of the run,
   * since it refuses a range in which a merge is under way.
   */
  boolean repairNeedlessly(Agent agent, Consumer<String> journal) throws InterruptedException {
    long fromMillis = Traffic.endAfter(traffic.startMillis()) - Traffic.PARTITION_MILLIS;
    long toMillis = Traffic.endAfter((fromMillis + System.currentTimeMillis()) / 2);
    repair(agent, fromMillis, toMillis, FINISHED, journal);
    return true;
  }

  boolean deleteAndRepair(Agent agent, Consumer<String> journal)
      throws IOException, InterruptedException {
    Optional<String> file = observer.history().doomFile();
    if (file.isPresent()) {
      observer.delete(file.get());
      journal.accept("deleted " + file.get());
      long endMillis = Traffic.endOf(observer.history().partitionOf(file.get()));
      repair(agent, endMillis - Traffic.PARTITION_MILLIS, endMillis, WHOLE, journal);
    }
    return file.isPresent();
  }

  /** It fences every writer, though none is dead. */
  boolean recoverNeedlessly(Agent agent, Consumer<String> journal) throws InterruptedException {
    run(agent, WHOLE, journal, "recover");
    return true;
  }

  private void repair(
      Agent agent, long fromMillis, long toMillis, Set<Integer> exitCodes, Consumer<String> journal)
      throws InterruptedException {
    run(
        agent,
        exitCodes,
        journal,
        "repair",
        "--yes",
        "--reach",
        REACH,
        "--from",
        timeOf(fromMillis),
        "--to",
        timeOf(toMillis));
  }

  private static void run(
      Agent agent, Set<Integer> exitCodes, Consumer<String> journal, String... words)
      throws InterruptedException {
    String name = words[0];
    Wait.until(
        "a " + name + " to exit with one of " + exitCodes,
        () -> {
          try (ChildProcess command = agent.startCommand(words)) {
            if (!Wait.atMost(Wait.PATIENCE, () -> !command.isAlive())) {
              throw new Breakdown("A " + name + " does not end. See " + command.outputFile());
            }
            int code = command.awaitExit(Wait.PATIENCE);
            journal.accept(
                name + " exited with " + code + ", in " + command.outputFile().getFileName());
            return exitCodes.contains(code);
          }
        });
  }

  private String timeOf(long millis) {
    return Instant.ofEpochMilli(traffic.stampOf(millis)).toString();
  }
}
