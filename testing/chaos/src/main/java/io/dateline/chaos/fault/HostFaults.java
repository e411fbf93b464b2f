package io.dateline.chaos.fault;

import io.dateline.chaos.rig.Agent;
import io.dateline.chaos.rig.Disk;
import io.dateline.chaos.rig.Node;
import io.dateline.chaos.rig.Wait;
import io.dateline.chaos.rig.WallClock;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;

/** Faults of an agent's clock and disk. They overlap with those of its process. */
record HostFaults(Agent agent, Fault fault, Consumer<String> journal) {
  private static final Duration MAX_WAIT_FOR_HIT = Duration.ofSeconds(10);
  private static final int CLOCK_TOLERANCE_SECONDS = 10;

  /** The clock stays wrong. It hits once the agent dates its answers by it. */
  boolean jumpClock() throws InterruptedException {
    WallClock clock = agent.host().clock();
    int before = clock.skewSeconds();
    int skew = fault.skewSeconds() == before ? -before : fault.skewSeconds();
    clock.skew(skew);
    journal.accept(
        "set the clock of %s from %+d s to %+d s".formatted(agent.node().name(), before, skew));
    Wait.until(
        agent.node().name() + " to show its new time",
        () -> Math.abs(agent.shownSkew().toSeconds() - skew) < CLOCK_TOLERANCE_SECONDS);
    return true;
  }

  /** It hits if the agent logs that it lacks space. */
  boolean fillDisk() throws IOException, InterruptedException {
    Disk disk = agent.host().disk();
    Node.Log log = agent.node().logFromNow();
    journal.accept("filling the disk of " + agent.node().name());
    boolean hit =
        keepFull(
            disk,
            MAX_WAIT_FOR_HIT,
            () -> log.contains("No space left on device") || log.contains("bytes free in"));
    keepFull(disk, Duration.ofMillis(fault.holdMillis()), () -> false);
    disk.free();
    journal.accept("freed the disk of " + agent.node().name());
    return hit;
  }

  private static boolean keepFull(Disk disk, Duration limit, Wait.Condition done)
      throws IOException, InterruptedException {
    return Wait.atMost(
        limit,
        () -> {
          disk.fill();
          return done.holds();
        });
  }
}
