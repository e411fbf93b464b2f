package io.dateline.engine.route;

import static io.dateline.engine.testing.TestAgent.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.metrics.Counters;
import io.dateline.engine.testing.CollectingSink;
import io.dateline.engine.testing.TestAgent;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FanOutIT {
  private final Numbers source = new Numbers(1000);
  private final CollectingSink steady = new CollectingSink(10);
  private final CollectingSink shaky = new CollectingSink(170).failingAt(330, 770);

  private TestAgent run(String... lines) {
    TestAgent agent = new TestAgent(source, "k1:c1 k2:c2", List.of(steady, shaky), lines);
    try (TestAgent running = agent.start()) {
      until(() -> source.acknowledged.get() == 1000);
    }
    return agent;
  }

  @Test
  void aFailingBranchMakesNoDuplicatesInTheOther() {
    TestAgent agent = run();
    assertThat(steady.numbers()).isEqualTo(Numbers.below(1000));
    assertThat(shaky.numbers()).isEqualTo(Numbers.below(1000));
    assertThat(agent.count("CHANNEL.c2", Counters.PUTS)).isGreaterThan(1000);
    assertThat(agent.count("SOURCE.r", Counters.RECEIVED)).isEqualTo(1000);
    assertThat(agent.route(1)).isEqualTo("Route r -> c2 -> k2: exactly once");
  }

  @Test
  void multiplexingFollowsAHeader() {
    run(
        "sources.r.selector.type=multiplexing",
        "sources.r.selector.header=kind",
        "sources.r.selector.mapping.even=c1",
        "sources.r.selector.default=c2");
    assertThat(steady.numbers())
        .isEqualTo(Numbers.below(1000).stream().filter(number -> number % 2 == 0).toList());
    assertThat(shaky.numbers())
        .isEqualTo(Numbers.below(1000).stream().filter(number -> number % 2 == 1).toList());
  }

  @Test
  void anEventWithNoMappingIsCountedAsFilteredOnce() {
    TestAgent agent =
        run(
            "sources.r.selector.type=multiplexing",
            "sources.r.selector.header=kind",
            "sources.r.selector.mapping.even=c1 c2");
    assertThat(agent.count("SOURCE.r", Counters.FILTERED)).isEqualTo(500);
    assertThat(shaky.numbers()).hasSize(500).isEqualTo(steady.numbers());
  }

  @Test
  void balancingPicksTheSameChannelOnReplay() {
    run("sources.r.selector.type=load_balancing");
    assertThat(Stream.concat(steady.numbers().stream(), shaky.numbers().stream()).sorted())
        .isEqualTo(Numbers.below(1000));
    assertThat(steady.numbers()).hasSizeBetween(450, 550);
  }

  @Test
  void anOptionalChannelThatIsDownHoldsNothingUp() {
    shaky.down = true;
    TestAgent agent = run("sources.r.selector.optional=c2");
    assertThat(steady.numbers()).isEqualTo(Numbers.below(1000));
    assertThat(agent.route(1)).contains("best effort");
  }

  @Test
  void anOptionalChannelThatWorksGetsEverything() {
    shaky.beforeWrite = batch -> {};
    run("sources.r.selector.optional=c2");
    assertThat(shaky.numbers()).isEqualTo(Numbers.below(1000));
  }

  @Test
  void aMappingToAnUnboundChannelIsAnError() {
    TestAgent agent =
        new TestAgent(
            source,
            "k1:c1",
            List.of(steady),
            "sources.r.selector.type=multiplexing",
            "sources.r.selector.mapping.x=c1 c9");
    assertThat(agent.plan).isEmpty();
    assertThat(agent.problems.list())
        .singleElement()
        .asString()
        .contains("selector.mapping.x", "\"c9\" is not one of the source's channels");
  }

  @Test
  void noPositionPassesAnEventThatAnOptionalChannelStillOwes() {
    shaky.down = true;
    try (TestAgent first =
        new TestAgent(source, "k1:c1 k2:c2", List.of(steady, shaky), "sources.r.selector.type=test")
            .start()) {
      until(() -> first.count("SOURCE.r", Counters.CHANNEL_WRITE_FAILURES) >= 2);
    }
    assertThat(steady.numbers()).isEqualTo(Numbers.below(50));

    shaky.down = false;
    Numbers again = new Numbers(1000);
    try (TestAgent second =
        new TestAgent(
                again,
                "k1:c1 k2:c2",
                List.of(steady, shaky.failingAt(360, 770)),
                "sources.r.selector.type=test")
            .start()) {
      until(() -> again.acknowledged.get() == 1000);
    }
    assertThat(steady.numbers()).isEqualTo(Numbers.below(1000));
    assertThat(shaky.numbers())
        .containsAll(Numbers.below(1000).stream().filter(number -> number % 100 == 55).toList());
  }
}
