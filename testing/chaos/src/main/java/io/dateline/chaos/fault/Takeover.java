package io.dateline.chaos.fault;

import io.dateline.chaos.rig.Agent;
import io.dateline.chaos.rig.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Watches the other landing agents claim the partitions of one that has just been frozen. */
final class Takeover {
  /** An agent logs this once it has claimed partitions, and so has fenced their last writer. */
  static final String CLAIM = " Reading ";

  private static final Pattern PARTITION = Pattern.compile("(\\S+) from \\d+");

  private final Set<String> held;
  private final List<Node.Log> logs = new ArrayList<>();

  Takeover(Node frozen, List<Agent> landers) throws IOException {
    List<String> claims = frozen.logSinceStart().linesWith(CLAIM);
    this.held = new HashSet<>(partitionsIn(claims.get(claims.size() - 1)));
    for (Agent lander : landers) {
      logs.add(lander.node().logFromNow());
    }
  }

  boolean isComplete() throws IOException {
    for (Node.Log log : logs) {
      log.linesWith(CLAIM).forEach(claim -> partitionsIn(claim).forEach(held::remove));
    }
    return held.isEmpty();
  }

  private static List<String> partitionsIn(String claim) {
    return PARTITION.matcher(claim).results().map(match -> match.group(1)).toList();
  }
}
