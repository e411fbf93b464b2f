package io.dateline.chaos.fault;

import io.dateline.chaos.rig.Agent;
import io.dateline.chaos.rig.Wait;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** Slips with one agent's files, which are mended once the agent has coped with them. */
record ConfigSlips(Agent agent, Signals signals) {
  static final String RELOADED = "The changed config is running.";

  private static final String ZONE_KEY = "agent.sinks.out.hdfs.timeZone";
  private static final String OTHER_ZONE = "Asia/Kathmandu";

  /** The agent must adopt the root's zone, or it would misfile what it stores. */
  boolean forgetZone() throws IOException, InterruptedException {
    String zone = agent.setting(ZONE_KEY);
    signals.stop(agent.node());
    agent.set(ZONE_KEY, "");
    agent.host().moveToZone(OTHER_ZONE);
    signals.startAgain(agent.node());
    Wait.until(
        agent.node().name() + " to store events with no zone", () -> agent.storedEvents() > 0);
    signals.provoke(agent.node(), () -> agent.set(ZONE_KEY, zone), RELOADED);
    return true;
  }

  boolean setWrongZone() throws IOException, InterruptedException {
    return setBriefly(ZONE_KEY, OTHER_ZONE, "--change-zone");
  }

  boolean mistype() throws IOException, InterruptedException {
    return setBriefly("agent.sinks.out.hdfs.rollInterval", "6O", "The changed config cannot run");
  }

  /** The agent must go on from the positions that it keeps beside Flume's. */
  boolean damagePositions() throws IOException, InterruptedException {
    Path file = Path.of(agent.setting("agent.sources.in.positionFile"));
    return signals.kill(
        agent.node(),
        () -> {
          try (FileChannel positions = FileChannel.open(file, StandardOpenOption.WRITE)) {
            positions.truncate(positions.size() / 2);
          }
        });
  }

  private boolean setBriefly(String key, String wrong, String refusal)
      throws IOException, InterruptedException {
    String right = agent.setting(key);
    signals.provoke(agent.node(), () -> agent.set(key, wrong), refusal);
    Thread.sleep(signals.fault().holdMillis());
    // With a harmless change, since a config that is the same as the running one is not reloaded.
    signals.provoke(agent.node(), () -> agent.changeConfig(Map.of(key, right)), RELOADED);
    return true;
  }
}
