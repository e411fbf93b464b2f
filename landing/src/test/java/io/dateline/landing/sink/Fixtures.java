package io.dateline.landing.sink;

import io.dateline.api.Host;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.completion.EndOffsets;
import io.dateline.api.completion.EventTimes;
import io.dateline.api.completion.HoldText;
import io.dateline.api.completion.Probe;
import io.dateline.api.completion.Upstream;
import io.dateline.api.config.Settings;
import io.dateline.api.event.Batch;
import io.dateline.api.format.CommitMode;
import io.dateline.api.metrics.Counters;
import io.dateline.api.support.Timer;
import io.dateline.engine.completion.StreamProbe;
import io.dateline.landing.complete.CompletionOptions;
import io.dateline.landing.complete.Hook;
import io.dateline.landing.config.LandingSettings;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.storage.Location;
import io.dateline.rows.RowFormat;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Sinks on a storage, a clock and inputs that a test owns. */
final class Fixtures {
  static final String STATE = "/out/_dateline";

  /** Rows from the future must land, to show that completion does not believe them. */
  private static final Duration MAX_AHEAD = Duration.ofDays(100 * 365);

  private Fixtures() {}

  static CompletionOptions completion(
      boolean takesPart, Duration delay, boolean followsClock, Optional<Hook> hook) {
    return completion(takesPart, delay, followsClock, hook, false);
  }

  static CompletionOptions completion(
      boolean takesPart,
      Duration delay,
      boolean followsClock,
      Optional<Hook> hook,
      boolean compacts) {
    return new CompletionOptions(
        takesPart,
        delay,
        delay,
        followsClock,
        false,
        false,
        Optional.empty(),
        hook,
        Optional.empty(),
        new HoldText(ZoneOffset.UTC, "-f job.conf"),
        compacts);
  }

  static SinkOptions options(
      PathTemplate template,
      CommitMode mode,
      RollPolicy roll,
      int maxOpenFiles,
      Duration writerTimeout,
      CompletionOptions completion) {
    return new SinkOptions(
        "k1",
        "file://",
        template,
        MAX_AHEAD,
        STATE,
        "/out/_quarantine",
        new FileKind(RowFormat.lines(), "", roll),
        RowFormat.lines(),
        mode,
        1,
        maxOpenFiles,
        Duration.ofSeconds(1),
        writerTimeout,
        completion);
  }

  /** Kafka partitions that end where {@code ends} says. */
  static Probe partitions(Supplier<Map<String, Long>> ends, Timer timer) {
    EndOffsets endOffsets =
        () -> {
          Map<String, EndOffsets.Extent> extents = new TreeMap<>();
          ends.get().forEach((stream, end) -> extents.put(stream, new EndOffsets.Extent(end, 0)));
          return extents;
        };
    return new StreamProbe(endOffsets, true, timer);
  }

  static Sink.Context context(String subject, List<Probe> stages, EventTimes times) {
    return context(subject, Replay.SHARED, stages, times);
  }

  static Sink.Context context(String subject, Replay replay, List<Probe> stages, EventTimes times) {
    return new Sink.Context(
        new Counters(Counters.Kind.SINK, "k1"),
        16 << 20,
        replay,
        Optional.of(new Upstream(subject, true, "", "Kafka", stages, times, () -> false)),
        Optional.empty());
  }

  /** As a route does: the channel sees each batch before the sink. */
  static void write(Sink.Context context, Sink.Writer writer, Batch batch) throws IOException {
    context.upstream().orElseThrow().times().note(batch.stream(), true, batch);
    writer.write(batch);
  }

  /** A sink on the local disk. */
  static Optional<Destination> configure(Settings settings, Host host) {
    return new LandingSettings(settings, host, Fixtures::locationOf)
        .destination("k1", RowFormat.lines());
  }

  private static Location locationOf(String url) {
    int path = url.indexOf('/', url.indexOf("//") + 2);
    Location local = Location.local(url.substring(path));
    return new Location(url.substring(0, path), local.path(), local.connector());
  }
}
