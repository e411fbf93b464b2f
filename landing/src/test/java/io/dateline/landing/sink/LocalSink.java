package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Claim;
import io.dateline.api.Host;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.config.Key;
import io.dateline.api.config.Problem;
import io.dateline.api.config.Problems;
import io.dateline.api.config.Settings;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import io.dateline.landing.LandingSink;
import io.dateline.landing.config.LandingKeys;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Environments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Sinks on one local directory, each from settings such as {@code "hdfs.codeC=lz4 a=b"}. */
public class LocalSink {
  private final Path root;
  private final Host host;
  private final Random random = new Random(1);
  private Problems problems = new Problems();
  private long offset;

  public LocalSink(Path root) {
    this.root = root;
    this.host = new Host(List.of(root), Map.of());
  }

  public Optional<Sink> configure(String text) {
    Map<String, String> values = new HashMap<>(Map.of("hdfs.path", "file://" + root + "/y%Y"));
    for (String setting : text.isEmpty() ? new String[0] : text.split(" +", -1)) {
      values.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    problems = new Problems();
    Settings settings = Settings.of("test", values, problems);
    settings.verify(keys());
    return sinkOf(settings, host);
  }

  protected List<Key<?>> keys() {
    return LandingKeys.ALL;
  }

  protected Optional<Sink> sinkOf(Settings settings, Host onHost) {
    return Fixtures.configure(settings, onHost).map(LandingSink::new);
  }

  /** What the latest configuring reported, each as {@code KEY: MESSAGE}. */
  public List<String> problems() {
    return problems.list().stream().map(LocalSink::describe).toList();
  }

  /** A new writer, which takes over from the previous one as if that had crashed. */
  public Sink.Writer claim(String settings) throws IOException {
    Destination sink = ((LandingSink) configure(settings).orElseThrow()).destination();
    assertThat(problems()).isEmpty();
    Environment environment = Environments.inline("test", InstantSource.system(), random);
    Counters counters = new Counters(Counters.Kind.SINK, "k1");
    return new LandingStore(
            sink.options(),
            sink.location().connector(),
            environment,
            new Sink.Context(counters, 2 << 20, Replay.LOCAL))
        .claim(Claim.resuming("scope", Set.of("s")));
  }

  public void write(Sink.Writer writer, List<Event> events) throws IOException {
    offset += events.size();
    writer.write(Batch.of("s", Position.at(offset), events));
  }

  public List<Path> files(String directory) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(file -> file.getParent().equals(root.resolve(directory)))
          .filter(file -> !file.endsWith("_SUCCESS"))
          .sorted()
          .toList();
    }
  }

  private static String describe(Problem problem) {
    return problem.key() + ": " + problem.message();
  }
}
