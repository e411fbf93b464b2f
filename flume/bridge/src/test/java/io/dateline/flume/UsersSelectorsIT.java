package io.dateline.flume;

import static io.dateline.flume.BridgeAgent.PLUGINS;
import static io.dateline.flume.BridgeAgent.eventually;
import static io.dateline.flume.BridgeAgent.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.dateline.api.SinkOrder;
import io.dateline.api.metrics.Counters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsersSelectorsIT {
  private final BridgeAgent agent =
      new BridgeAgent().set("sinks = k1 k2\nsinks.k2.type = received");

  @AfterEach
  void stop() {
    agent.stop();
  }

  @Test
  void aChannelSelectorRoutesAndWhatItThrowsOnIsQuarantined() {
    agent
        .counting(6)
        .source(
            "channels = c1 c2\nselector.type = ?Selectors$ByParity\nselector.throwAt = 4", PLUGINS)
        .set("channels = c1 c2\nchannels.c2.type = memory\nsinks.k2.channel = c2")
        .start()
        .awaitDrained(2);
    agent.stop();

    assertThat(agent.received("k1").bodies()).containsExactly("0", "2");
    assertThat(agent.received("k2").bodies()).containsExactly("1", "3", "5");
    assertThat(agent.counter("SOURCE.r1", Counters.QUARANTINED)).isEqualTo(1);
  }

  @Test
  void aFullOptionalChannelDoesNotHoldTheOthersUp() {
    copying(500)
        .set("channels.c2.capacity = 100\nchannels.c2.keep-alive = 0")
        .start(() -> agent.received("k2").down = true);

    eventually(() -> assertThat(agent.received("k1").bodies()).isEqualTo(numbers(500)));
    agent.received("k2").down = false;
  }

  @Test
  void anEventThatRequiresAnOptionalChannelWaitsForItAndLaterOnesDoNot(@TempDir Path spool)
      throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>(numbers(500));
    lines.add("vital");
    Files.write(spool.resolve("a"), lines);
    copying()
        .source("type = spooldir\nspoolDir = ?\npollDelay = 20\nmaxBackoff = 20", spool)
        .set("channels.c2.capacity = 100\nchannels.c2.keep-alive = 0")
        .start(() -> agent.received("k2").down = true);
    eventually(() -> assertThat(agent.received("k1").bodies()).containsAll(numbers(500)));
    // Long enough for it to be dropped, if it could be.
    Thread.sleep(500);

    agent.received("k2").down = false;
    eventually(() -> assertThat(spool.resolve("a.COMPLETED")).exists());
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(() -> assertThat(agent.received("k2").bodies()).contains("vital"));

    agent.received("k2").down = true;
    List<String> later = numbers(1000).subList(500, 1000);
    Files.move(Files.write(spool.resolve(".b"), later), spool.resolve("b"));
    eventually(
        () -> assertThat(agent.received("k1").bodies()).contains("vital").containsAll(later));
    agent.received("k2").down = false;
  }

  @Test
  void aKeyMakesAChannelRequiredForEveryEvent() {
    assertThat(copying(1).plan().fromSources().get(0).selector().isOptional("c2")).isTrue();

    agent.source("selector.required = c2");
    assertThat(agent.plan().fromSources().get(0).selector().isOptional("c2")).isFalse();
  }

  private BridgeAgent copying(int count) {
    return copying().counting(count);
  }

  private BridgeAgent copying() {
    return agent
        .source("channels = c1 c2\nselector.type = ?Selectors$Copying", PLUGINS)
        .set("channels = c1 c2\nchannels.c2.type = memory\nsinks.k2.channel = c2");
  }

  @Test
  void aSinkSelectorOrdersTheGroupAndHearsOfFailures(@TempDir Path directory) throws IOException {
    Path journal = directory.resolve("journal");
    agent
        .counting(100)
        .set(
            """
            sinks.k2.channel = c1
            sinkgroups = g1
            sinkgroups.g1.sinks = k1 k2
            sinkgroups.g1.processor.type = load_balance
            sinkgroups.g1.processor.selector = ?Selectors$LastFirst
            sinkgroups.g1.processor.selector.journal = ?
            """,
            PLUGINS,
            journal);
    SinkOrder order =
        agent.plan().fromLogs().get(0).branches().get(0).group().orElseThrow().order();
    assertThat(order.next()).containsExactly("k2", "k1");
    order.failed("k2");
    order.close();
    assertThat(Files.readAllLines(journal)).containsExactly("start", "k2 failed", "stop");

    Files.delete(journal);
    agent.start(() -> agent.received("k2").down = true);
    eventually(() -> assertThat(agent.received("k1").bodies()).isEqualTo(numbers(100)));
    agent.stop();
    assertThat(Files.readAllLines(journal)).startsWith("start").endsWith("stop");
  }
}
