package io.dateline.landing.sink;

import static io.dateline.landing.sink.Landing.DAY;
import static io.dateline.landing.sink.Landing.JUNE_7;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.landing.ledger.Ledgers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Roots with more ledgers than an agent reads at each checkpoint. */
class ManyLedgersTest {
  private static final String DAY_DIRECTORY = "/out/2022-06-07";

  private final Landing.World world = new Landing.World();

  @Test
  void anAgentReadsNoMoreUnderThreeTimesTheLedgers() throws IOException {
    Landing agent = agent("own").run();
    addLedgers(0, 30);
    long amongThirty = readsOver(agent, Duration.ofMinutes(3));
    addLedgers(30, 90);

    assertThat(readsOver(agent, Duration.ofMinutes(3))).isLessThanOrEqualTo(amongThirty);
  }

  @Test
  void aDayWaitsForAnAgentThatHasJoinedSinceTheLastReading() throws IOException {
    addLedgers(0, 200);
    world.produce("own-0", 10, JUNE_7);
    Landing agent = agent("own").run(Duration.ofSeconds(5));
    world.produce("other-0", 10, JUNE_7);
    Landing other = agent("other");
    other.stuckStreams.add("other-0");
    other.run(Duration.ofSeconds(5));
    world.produce("own-0", 200, JUNE_7 + DAY);
    agent.run();
    assertThat(agent.rule().participants())
        .anyMatch(each -> each.participant().readyMillis() > JUNE_7 + DAY / 2);
    assertThat(agent.rule().all().sealedAnywhereMillis("/out/%Y-%m-%d")).isLessThan(JUNE_7);

    other.stuckStreams.clear();
    world.produce("other-0", 200, JUNE_7 + DAY);
    for (int turn = 0; turn < 40 && !world.isMarked(DAY_DIRECTORY); turn++) {
      other.run(Duration.ofSeconds(5));
      agent.run(Duration.ofSeconds(5));
    }

    assertThat(world.isMarked(DAY_DIRECTORY)).isTrue();
    assertThat(world.linesUnder(DAY_DIRECTORY)).hasSize(20);
  }

  @Test
  void theLastRoundMarksThoughNoReadingIsDue() throws IOException {
    addLedgers(0, 200);
    world.produce("own-0", 10, JUNE_7);
    world.produce("own-0", 200, JUNE_7 + DAY);
    Landing agent = new Landing(world, "own", List.of("own-0"), "hdfs.rollCount=7");
    // The first round seals the day. The second looks for markers while a file is still listed.
    agent.run(Duration.ofSeconds(30));
    assertThat(world.linesUnder(DAY_DIRECTORY)).hasSize(10);
    assertThat(world.isMarked(DAY_DIRECTORY)).isFalse();
    agent.close();
    assertThat(world.isMarked(DAY_DIRECTORY)).isTrue();
  }

  @Test
  void aDeadAgentsFilesArePublishedThoughLedgersTakeTurns() throws IOException {
    addLedgers(0, 30);
    world.produce("dead-0", 10, JUNE_7);
    new Landing(world, "dead", List.of("dead-0"), "hdfs.writerTimeout=120")
        .run(Duration.ofSeconds(5));
    assertThat(world.linesUnder(DAY_DIRECTORY)).isEmpty();

    agent("own").run(Duration.ofMinutes(6));

    assertThat(world.linesUnder(DAY_DIRECTORY)).hasSize(10);
  }

  private Landing agent(String group) {
    return new Landing(world, group, List.of(group + "-0"), "");
  }

  private void addLedgers(int from, int until) throws IOException {
    Ledgers ledgers = agent("any").ledgers();
    for (int number = from; number < until; number++) {
      ledgers.named("idle-" + number).update(state -> state);
    }
  }

  private long readsOver(Landing agent, Duration time) throws IOException {
    long before = world.opened;
    agent.run(time);
    return world.opened - before;
  }
}
