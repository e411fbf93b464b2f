package io.dateline.chaos.rig;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import io.dateline.testkit.ChildProcess;
import io.dateline.testkit.ConfigTemplate;
import io.dateline.testkit.FlumeMetrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tailer or a landing agent, run through {@code bin/dateline}. */
public final class Agent {
  /** Not HDFS's superuser, whom no permission would stop. */
  static final String USER = "dateline-lander";

  /** Each has its config, and the counter of the events that it has made durable. */
  enum Role {
    TAILER("tailer.conf", "CHANNEL.buffer", "EventPutSuccessCount"),
    LANDER("lander.conf", "SINK.out", "EventDrainSuccessCount"),
    AVRO_TAILER("avro-tailer.conf", "SINK.out", "EventDrainSuccessCount"),
    COLLECTOR("collector.conf", "SINK.out", "EventDrainSuccessCount");

    private final String template;
    private final String component;
    private final String storedCounter;

    Role(String template, String component, String storedCounter) {
      this.template = template;
      this.component = component;
      this.storedCounter = storedCounter;
    }
  }

  private final Role role;
  private final Host host;
  private final Path configFile;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Node node;
  private volatile @Nullable FlumeMetrics metrics;
  private int batchSize = 1000;

  Agent(Role role, Host host, Map<String, Object> values) throws IOException {
    Map<String, Object> withDirs = new HashMap<>(values);
    withDirs.put("LOGS", host.logDir());
    withDirs.put("STATE", host.stateDir());
    this.role = role;
    this.host = host;
    this.configFile = host.dir().resolve(role.template);
    ConfigTemplate.fill(Agent.class, role.template, withDirs)
        .lines()
        .filter(line -> line.startsWith("agent."))
        .map(line -> line.split(" = ", 2))
        .forEach(pair -> settings.put(pair[0], pair[1]));
    changeConfig();
    this.node = new Node(host.dir().getFileName().toString(), this::launch);
  }

  public Node node() {
    return node;
  }

  public Host host() {
    return host;
  }

  public String setting(String key) {
    return requireNonNull(settings.get(key), key);
  }

  /**
   * Edits the config file, which a running agent then reloads. An empty value is as good as none.
   */
  public void set(String key, String value) throws IOException {
    settings.put(key, value);
    Files.move(write(host.dir().resolve("next.conf"), settings), configFile, ATOMIC_MOVE);
  }

  /** Replaces the config file by one that differs in a harmless setting. */
  public void changeConfig() throws IOException {
    changeConfig(Map.of());
  }

  public void changeConfig(Map<String, String> edits) throws IOException {
    settings.putAll(edits);
    set(
        role == Role.COLLECTOR
            ? "agent.channels.buffer.transactionCapacity"
            : "agent.sources.in.batchSize",
        String.valueOf(batchSize++));
  }

  /** Starts a command such as {@code repair} with this agent's config, as an operator would. */
  public ChildProcess startCommand(String... words) throws IOException {
    List<String> args = new ArrayList<>(List.of(words));
    args.addAll(List.of("-f", configFile.toString()));
    return host.neighbour("operator").start(args);
  }

  /** Starts an agent on another host, from an edited copy of this one's config. */
  public ChildProcess startCopy(Host other, Map<String, String> edits) throws IOException {
    Map<String, String> copy = new LinkedHashMap<>(settings);
    copy.replaceAll((key, value) -> value.replace(host.dir().toString(), other.dir().toString()));
    copy.putAll(edits);
    return other.start(agentArgs(write(other.dir().resolve(role.template), copy)));
  }

  /**
   * How far ahead of this machine's the agent's clock is, to about a second, by the date of an
   * answer.
   */
  public Duration shownSkew() throws IOException, InterruptedException {
    String date =
        requireNonNull(metrics).get("/metrics").headers().firstValue("Date").orElseThrow();
    return Duration.between(
        Instant.now(), DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from));
  }

  /** Since its last start or reload. */
  public long storedEvents() throws IOException, InterruptedException {
    return Math.max(0, requireNonNull(metrics).counter(role.component, role.storedCounter));
  }

  boolean answers() throws IOException, InterruptedException {
    return requireNonNull(metrics).counter(role.component, role.storedCounter) >= 0;
  }

  private ChildProcess launch() throws IOException {
    FlumeMetrics fresh = FlumeMetrics.onFreePort();
    metrics = fresh;
    List<String> args = new ArrayList<>(agentArgs(configFile));
    args.addAll(fresh.datelineOptions());
    return host.start(args);
  }

  private static List<String> agentArgs(Path config) {
    return List.of("agent", "-n", "agent", "-i", "1", "-Xmx128m", "-f", config.toString());
  }

  private static Path write(Path file, Map<String, String> settings) throws IOException {
    return Files.write(
        file,
        settings.entrySet().stream().map(each -> each.getKey() + " = " + each.getValue()).toList());
  }
}
