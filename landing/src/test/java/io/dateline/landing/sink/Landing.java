package io.dateline.landing.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.completion.EventTimes;
import io.dateline.api.completion.Hold;
import io.dateline.api.completion.Probe;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Incident;
import io.dateline.landing.LandingSink;
import io.dateline.landing.complete.CompletionRule;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.storage.MemoryStorage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One agent that lands a topic by day, step by step, on a disk in memory and a clock that the test
 * moves.
 */
final class Landing {
  static final long DAY = Duration.ofDays(1).toMillis();
  static final long JUNE_7 = Instant.parse("2022-06-07T12:00:00Z").toEpochMilli();

  /** What agents share. Kafka keeps the offsets and receipts of each group. */
  static final class World {
    final Set<String> denied = new HashSet<>();
    final Set<String> unsearchable = new HashSet<>();
    final MemoryStorage disk =
        new MemoryStorage() {
          @Override
          public InputStream open(String path) throws IOException {
            opened++;
            if (denied.contains(path) || unsearchable.stream().anyMatch(path::startsWith)) {
              throw new AccessDeniedException(path);
            }
            return super.open(path);
          }

          @Override
          public OptionalLong modifiedMillis(String path) {
            return OptionalLong.of(nowMillis);
          }

          @Override
          public void publish(String from, String to) throws IOException {
            if (denied.stream().anyMatch(to::startsWith)) {
              if (deletesDeniedFiles) {
                delete(from);
              }
              throw new AccessDeniedException(to);
            }
            super.publish(from, to);
            if (answersToLose > 0) {
              answersToLose--;
              delete(to);
              throw new IOException("no answer");
            }
          }

          @Override
          public boolean hasOwnClock() {
            return true;
          }
        };
    final Map<String, List<Event>> topics = new TreeMap<>();
    final Map<String, Map<String, Long>> offsets = new HashMap<>();
    final Map<String, Map<String, List<String>>> receipts = new HashMap<>();
    final Random random = new Random(1);
    long nowMillis = JUNE_7 + 30 * DAY;
    long opened;
    Replay replay = Replay.SHARED;

    /** So many files are published without an answer, and taken by a load at once. */
    int answersToLose;

    /** A script deletes each file that cannot be published, just as it is tried. */
    boolean deletesDeniedFiles;

    /** Each event's body is its stream and offset. */
    void produce(String stream, int events, long timeMillis) {
      List<Event> log = topics.computeIfAbsent(stream, unused -> new ArrayList<>());
      for (int i = 0; i < events; i++) {
        byte[] body = (stream + " " + log.size()).getBytes(UTF_8);
        log.add(Event.read(body, log.size(), nowMillis, Headers.NONE).withTime(timeMillis));
      }
    }

    List<String> linesUnder(String directory) throws IOException {
      List<String> lines = new ArrayList<>();
      for (String path : disk.paths()) {
        if (path.startsWith(directory + "/")
            && !path.substring(directory.length()).contains("/_")) {
          lines.addAll(new String(disk.open(path).readAllBytes(), UTF_8).lines().toList());
        }
      }
      return lines;
    }

    boolean isMarked(String directory) {
      return disk.paths().contains(directory + "/_SUCCESS");
    }

    void delete(Predicate<String> paths) {
      disk.paths().stream().filter(paths).forEach(disk::delete);
    }
  }

  final Sink.Context context;

  final Set<String> stuckStreams = new HashSet<>();
  long skewMillis;

  private final World world;
  private final String group;
  private final List<String> streams;
  private final SinkOptions options;
  private final Environment environment;
  private final LandingStore store;
  private final Map<String, Position> reached = new TreeMap<>();
  private Sink.Writer writer;

  /** {@code settings} are as for {@link LocalSink}. */
  Landing(World world, String group, List<String> streams, String settings, Probe... senders) {
    this.world = world;
    this.group = group;
    this.streams = streams;
    String defaults =
        "hdfs.path=file:///out/%Y-%m-%d hdfs.timeZone=UTC hdfs.fileType=DataStream hdfs.rollInterval=3600 ";
    options =
        ((LandingSink)
                new LocalSink(Path.of("/")).configure((defaults + settings).strip()).orElseThrow())
            .destination()
            .options();
    environment =
        new Environment(
            "7@host",
            () -> Instant.ofEpochMilli(world.nowMillis + skewMillis),
            () -> world.nowMillis,
            world.random,
            millis -> {},
            Runnable::run,
            Runnable::run);
    List<Probe> stages = new ArrayList<>(List.of(senders));
    stages.add(Fixtures.partitions(this::ends, environment.timer()));
    context =
        Fixtures.context(
            String.join(", ", streams),
            world.replay,
            stages,
            new EventTimes(environment.clock(), environment.timer()));
    store = new LandingStore(options, () -> world.disk, environment, context);
  }

  /**
   * Reads, checkpoints and does every task, once every five seconds. After a fault it claims again.
   */
  Landing run(Duration duration) throws IOException {
    for (long left = duration.toMillis(); left > 0; left -= 5000) {
      world.nowMillis += 5000;
      try {
        land();
      } catch (IOException e) {
        Optional.ofNullable(writer).ifPresent(Sink.Writer::abandon);
        writer = null;
      }
      for (LandingStore.Task task : LandingStore.Task.values()) {
        store.run(task);
      }
    }
    return this;
  }

  Landing run() throws IOException {
    return run(Duration.ofMinutes(1));
  }

  void stop() throws IOException {
    writer.release();
    commit();
  }

  /** Stops as an agent does, with a last round of the tasks. */
  void close() throws IOException {
    stop();
    store.beginLastRound(Duration.ZERO);
    store.run(LandingStore.Task.MARK);
  }

  void settle() throws IOException {
    store.settle();
  }

  CompletionRule rule() throws IOException {
    return new CompletionRule(
        ledgers().read(),
        options.template().directory(),
        options.completion().delay().toMillis(),
        world.nowMillis);
  }

  Ledgers ledgers() {
    return new Ledgers(world.disk, options.stateDirectory(), environment);
  }

  /** What {@code wait} would say of the day that holds this time. */
  List<Hold> holdsOn(long timeMillis) throws IOException {
    long endMillis = options.template().endMillisAt(timeMillis);
    return rule().holdsBefore(endMillis, endMillis).stream()
        .map(CompletionRule.Found::hold)
        .toList();
  }

  List<Incident.Kind> incidents() {
    return context.counters().readings().incidents().stream().map(Incident::kind).toList();
  }

  private void land() throws IOException {
    if (writer == null) {
      writer =
          store.claim(new Claim("kafka\ncluster\n" + group, Set.copyOf(streams), this::resolve));
      reached.putAll(writer.startPositions());
      commit();
    }
    for (String stream : streams) {
      List<Event> log = world.topics.getOrDefault(stream, List.of());
      int from = (int) reached.get(stream).offset();
      if (from < log.size() && !stuckStreams.contains(stream)) {
        reached.put(stream, Position.at(log.size()));
        Fixtures.write(
            context,
            writer,
            Batch.of(stream, reached.get(stream), List.copyOf(log.subList(from, log.size()))));
      }
    }
    if (writer.checkpointIfDue(Sink.Urgency.REQUESTED)) {
      commit();
    }
  }

  private Claim.Starts resolve(Map<String, Position> stored) {
    Map<String, Long> committed = world.offsets.getOrDefault(group, Map.of());
    Map<String, Position> starts = new TreeMap<>();
    Map<String, List<String>> receipts = new TreeMap<>();
    Set<String> unread = new TreeSet<>();
    for (String stream : streams) {
      long inLedger = stored.getOrDefault(stream, Position.at(0)).offset();
      starts.put(stream, Position.at(Math.max(inLedger, committed.getOrDefault(stream, 0L))));
      receipts.put(
          stream, world.receipts.getOrDefault(group, Map.of()).getOrDefault(stream, List.of()));
      if (!stored.containsKey(stream) && !committed.containsKey(stream)) {
        unread.add(stream);
      }
    }
    return new Claim.Starts(starts, Set.of(), Set.of(), unread, receipts);
  }

  private void commit() {
    reached.forEach(
        (stream, position) ->
            world
                .offsets
                .computeIfAbsent(group, unused -> new HashMap<>())
                .put(stream, position.offset()));
    writer
        .receipts()
        .forEach(
            (stream, receipt) ->
                world
                    .receipts
                    .computeIfAbsent(group, unused -> new HashMap<>())
                    .put(stream, List.of(receipt)));
  }

  private Map<String, Long> ends() {
    return streams.stream()
        .collect(
            Collectors.toMap(
                stream -> stream,
                stream -> (long) world.topics.getOrDefault(stream, List.of()).size()));
  }
}
