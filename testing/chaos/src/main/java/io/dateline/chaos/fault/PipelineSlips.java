package io.dateline.chaos.fault;

import io.dateline.chaos.rig.Agent;
import io.dateline.chaos.rig.Hdfs;
import io.dateline.chaos.rig.Host;
import io.dateline.chaos.rig.Rig;
import io.dateline.chaos.rig.Traffic;
import io.dateline.chaos.rig.Wait;
import io.dateline.testkit.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Slips that concern every landing agent, or add an agent. Each begins while all agents work. */
record PipelineSlips(Rig rig, Signals signals) {
  private static final Duration MAX_WAIT_FOR_HIT = Duration.ofSeconds(20);
  private static final String PATH_KEY = "agent.sinks.out.hdfs.path";
  private static final String GROUP_KEY = "agent.sources.in.kafka.consumer.group.id";

  boolean deleteStaging() throws IOException, InterruptedException {
    return delete(rig.stores().ledgers() + "/*/_staging");
  }

  boolean deleteState() throws IOException, InterruptedException {
    return delete(rig.stores().ledgers());
  }

  /** It hits once the test has read some of production's Kafka partitions. */
  boolean runTestInGroup() throws IOException, InterruptedException {
    Agent production = rig.landers().get(0);
    String path = production.setting(PATH_KEY).replace(rig.stores().root(), Hdfs.TEST_ROOT);
    try (ChildProcess test =
        production.startCopy(production.host().neighbour("test"), Map.of(PATH_KEY, path))) {
      Wait.until("the test to read", () -> test.output().contains(Takeover.CLAIM));
      signals.journal().accept("the test is reading, with " + test.outputFile().getFileName());
      Thread.sleep(Traffic.PARTITION_MILLIS + Traffic.DELAY_MILLIS);
      test.terminate();
    }
    return true;
  }

  boolean renameGroup() throws IOException, InterruptedException {
    for (Agent lander : rig.landers()) {
      signals.stop(lander.node());
    }
    return startAllWith(GROUP_KEY, rig.landers().get(0).setting(GROUP_KEY) + "+");
  }

  boolean moveRoot() throws IOException, InterruptedException {
    for (Agent lander : rig.landers()) {
      lander.node().kill();
    }
    String from = rig.stores().root();
    rig.stores().moveRoot(from + "+");
    return startAllWith(
        PATH_KEY, rig.landers().get(0).setting(PATH_KEY).replace(from, rig.stores().root()));
  }

  /**
   * The image is of a stopped tailer, as the manual asks. The clone has no lines of its own, and
   * signs off. It hits once it has taken a new id.
   */
  boolean cloneTailer() throws IOException, InterruptedException {
    Agent original = rig.tailers().get(signals.fault().victim());
    Host host = original.host().neighbour("clone");
    signals.stop(original.node());
    for (String file : List.of("positions.json", "positions.json.dateline")) {
      Files.copy(
          original.host().stateDir().resolve(file),
          host.stateDir().resolve(file),
          StandardCopyOption.REPLACE_EXISTING);
    }
    signals.startAgain(original.node());
    Wait.until(original.node().name() + " to store events", () -> original.storedEvents() > 0);
    try (ChildProcess clone =
        original.startCopy(host, Map.of("agent.sources.in.ephemeral", "true"))) {
      boolean hit =
          Wait.atMost(MAX_WAIT_FOR_HIT, () -> clone.output().contains("has taken a new id"));
      signals
          .journal()
          .accept(
              "the clone exited with "
                  + clone.terminate()
                  + ", in "
                  + clone.outputFile().getFileName());
      return hit;
    }
  }

  private boolean delete(String pattern) throws IOException, InterruptedException {
    FileSystem hdfs = rig.stores().hdfs().fileSystem();
    boolean hit = false;
    for (FileStatus each : hdfs.globStatus(new org.apache.hadoop.fs.Path(pattern))) {
      hit |= hdfs.getContentSummary(each.getPath()).getFileCount() > 0;
      hdfs.delete(each.getPath(), /* recursive= */ true);
    }
    signals.journal().accept("deleted " + pattern);
    return hit;
  }

  private boolean startAllWith(String key, String value) throws IOException, InterruptedException {
    signals.journal().accept(key + " = " + value);
    for (Agent lander : rig.landers()) {
      lander.set(key, value);
      signals.startAgain(lander.node());
    }
    return true;
  }
}
