package io.dateline.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dateline.testkit.HdfsCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("disturbs the shared HDFS")
@ExtendWith(Scenarios.class)
class HdfsOutageIT {
  private static final Duration MAX_POLL_INTERVAL = Duration.ofSeconds(4);

  @Test
  void staysInItsGroupThroughAStall(Scenario scenario) throws Exception {
    Feed feed = scenario.feed(Traffic.aroundMidnight());
    Group group = scenario.group();
    AgentConfig config =
        scenario
            .config()
            .consumer("max.poll.interval.ms", MAX_POLL_INTERVAL.toMillis())
            .consumer("heartbeat.interval.ms", 300)
            .channel("capacity", 200)
            // The sink goes on beside a stalled checkpoint until it has many files to close.
            .sink("hdfs.rollCount", 100);
    feed.startFlowing();
    RunningAgent agent = scenario.start(config);
    agent.awaitProgress();
    List<String> readers = group.readers();

    try (AutoCloseable stall = scenario.hdfs().stall()) {
      await("a source that the full channel holds up for longer than the group would wait")
          .atMost(Scenario.PATIENCE)
          .during(MAX_POLL_INTERVAL.plusSeconds(1))
          .until(agent::received, unchanged());
      assertThat(agent.received()).isLessThan(feed.sent());
      assertThat(group.readers()).hasSize(1).isEqualTo(readers);
    }

    feed.stopFlowing();
    agent.awaitCaughtUp(group, feed);
    assertThat(agent.received()).isEqualTo(feed.sent());
    agent.stop();
    scenario.output(config).assertExact(feed.checker());
  }

  @Test
  void ridesOutSafeModeAndRestarts(Scenario scenario) throws Exception {
    Feed feed = scenario.feed(Traffic.aroundMidnight());
    Group group = scenario.group();
    HdfsCluster hdfs = scenario.hdfs();
    AgentConfig config = scenario.config();
    Output output = scenario.output(config);
    feed.startFlowing();
    RunningAgent agent = scenario.start(config);
    agent.awaitProgress();

    hdfs.enterSafeMode();
    try {
      agent.awaitLog("safe mode");
      agent.awaitProblem("Wait for the NameNode to leave safe mode");
      Map<TopicPartition, Long> unstored = feed.endOffsets();
      long failures = agent.writeFailures();
      agent.awaitUntil("trying again", () -> agent.writeFailures() > failures);
      assertThat(group.hasReached(unstored)).isFalse();
    } finally {
      hdfs.leaveSafeMode();
    }
    agent.awaitCaughtUp(group, feed);

    long failures = agent.writeFailures();
    hdfs.restartDataNode();
    agent.awaitUntil("losing its write pipelines", () -> agent.writeFailures() > failures);
    agent.awaitCaughtUp(group, feed);

    assertThat(output.staged()).isNotEmpty();
    hdfs.restartNameNode();
    feed.send(100);
    agent.finish(group, feed);
    output.assertExact(feed.checker());
  }

  private static Predicate<Long> unchanged() {
    AtomicReference<Long> last = new AtomicReference<>();
    return value -> value.equals(last.getAndSet(value));
  }
}
