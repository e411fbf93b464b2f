package io.dateline.chaos.rig;

import io.dateline.testkit.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;

/**
 * The processes of a run. Tailer {@code n} follows log {@code n}. With collectors there is no
 * Kafka.
 */
public record Rig(
    Stores stores,
    Optional<Kafka> kafka,
    List<LogFile> logs,
    List<Agent> tailers,
    List<Agent> landers)
    implements AutoCloseable {

  /** Should it fail half way, what it has started ends with this JVM. */
  public static Rig start(Setup setup, Path dir) throws Exception {
    Path siteDir = dir.resolve("store");
    Stores stores = new Stores(setup, siteDir);
    Optional<Kafka> kafka =
        setup.has(Extra.COLLECTORS)
            ? Optional.empty()
            : Optional.of(Kafka.launch(dir.resolve("kafka"), setup.brokers()));
    stores.prepare();
    Map<String, Object> values = new HashMap<>(Map.of("SINK", stores.sinkConfig()));
    if (kafka.isPresent()) {
      kafka.get().createTopic();
      values.putAll(Map.of("BROKER", kafka.get().address(), "TOPIC", Kafka.TOPIC));
    }
    Rig rig = new Rig(stores, kafka, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    List<Integer> ports = new ArrayList<>();
    for (int i = 0; i < setup.landers(); i++) {
      ports.add(Loopback.freePort());
    }
    for (int i = 0; i < setup.tailers(); i++) {
      Host host = Host.create(setup, dir.resolve("tailer-" + i), siteDir);
      values.put("PORT", ports.get(i % ports.size()));
      rig.logs.add(new LogFile(host.logDir()));
      rig.tailers.add(
          new Agent(kafka.isPresent() ? Agent.Role.TAILER : Agent.Role.AVRO_TAILER, host, values));
    }
    for (int i = 0; i < setup.landers(); i++) {
      Host host = Host.create(setup, dir.resolve("lander-" + i), siteDir);
      values.put("PORT", ports.get(i));
      rig.landers.add(
          new Agent(kafka.isPresent() ? Agent.Role.LANDER : Agent.Role.COLLECTOR, host, values));
    }
    if (kafka.isEmpty()) {
      // No collector can wait for one that it has never seen, so all start before the events do.
      for (Agent agent : rig.agents()) {
        rig.awaitOf(agent, "start", agent::answers);
      }
    }
    return rig;
  }

  /** Deletes the events of a run that has ended, and keeps its configs and logs. */
  public static void deleteData(Setup setup, Path dir) {
    Stream.concat(
            Stream.of("store/data", "mirror", "kafka/data"),
            IntStream.range(0, setup.tailers()).mapToObj(i -> "tailer-" + i + "/logs"))
        .forEach(data -> FileUtil.fullyDelete(dir.resolve(data).toFile()));
  }

  public List<Node> nodes() {
    return Stream.of(
            stores.nodes(),
            kafka.map(Kafka::brokers).orElse(List.of()),
            agents().stream().map(Agent::node).toList())
        .flatMap(List::stream)
        .toList();
  }

  public List<Agent> agents() {
    return Stream.concat(tailers.stream(), landers.stream()).toList();
  }

  /**
   * Returns once every agent has stored events since this call began, and every replica is back.
   */
  public void awaitWorking() throws InterruptedException {
    Map<Agent, Long> before = new HashMap<>();
    for (Agent agent : agents()) {
      awaitOf(agent, "answer", () -> before.putIfAbsent(agent, agent.storedEvents()) == null);
    }
    for (Agent agent : agents()) {
      awaitOf(
          agent,
          "store events",
          () -> {
            // An agent that restarts its routes counts from zero again.
            long stored = agent.storedEvents();
            return stored > 0 && stored != before.getOrDefault(agent, 0L);
          });
    }
    stores.awaitStandby();
    if (kafka.isPresent()) {
      Wait.until("the brokers to be in sync", kafka.get()::isInSync);
    }
  }

  public void requireAlive() throws InterruptedException {
    for (Node node : nodes()) {
      node.requireAlive();
    }
  }

  @Override
  public void close() throws IOException {
    try (stores;
        Kafka brokers = kafka.orElse(null)) {
      for (Agent agent : agents()) {
        agent.node().close();
      }
    }
  }

  private void awaitOf(Agent agent, String deed, Wait.Condition done) throws InterruptedException {
    Wait.until(
        agent.node().name() + " to " + deed,
        () -> {
          requireAlive();
          return done.holds();
        });
  }
}
