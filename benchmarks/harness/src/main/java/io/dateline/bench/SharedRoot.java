package io.dateline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.api.Host;
import io.dateline.api.Sink;
import io.dateline.api.config.Problems;
import io.dateline.api.config.Settings;
import io.dateline.bench.StorageMeter.Count;
import io.dateline.hdfs.HdfsSinkType;
import io.dateline.landing.LandingSink;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A hundred sinks under one root: as one consumer group, and then each with a ledger of its own.
 */
final class SharedRoot {
  private static final int AGENTS = 100;
  private static final int STARTING_AT_ONCE = 3;
  private static final long STEP_MILLIS = 200;
  private static final int STEPS_PER_EVENT = 5;

  private final String fileSystem;
  private final Path siteDir;
  private final Duration rollInterval;

  /** The figures cover one {@code rollInterval}. The sinks' other settings are the defaults. */
  SharedRoot(String fileSystem, Path siteDir, Duration rollInterval) {
    this.fileSystem = fileSystem;
    this.siteDir = siteDir;
    this.rollInterval = rollInterval;
  }

  /** Returns the figures in Markdown. */
  String measure() throws Exception {
    List<String> headings = new ArrayList<>(List.of("Ledgers", "Commits"));
    headings.addAll(Percentiles.headings("ms"));
    headings.addAll(
        List.of(
            "Lost races a commit",
            "Listings",
            "Reads",
            "Writes",
            "Renames and deletes",
            "KB read",
            "KB written",
            "All stop at once, s"));
    Table table = new Table(1, headings);
    table.add(new Layout(1).row());
    table.add(new Layout(AGENTS).row());
    return "%d sinks land under one root for %d s. Calls and bytes are for each sink and minute.\n\n%s"
        .formatted(AGENTS, rollInterval.toSeconds(), table);
  }

  private final class Layout {
    private final int ledgers;
    private final Destination sink;
    private final StorageMeter meter = new StorageMeter();
    private final Map<String, Map<String, Long>> endsByGroup = new ConcurrentHashMap<>();
    private final Semaphore starting = new Semaphore(STARTING_AT_ONCE);
    private final CountDownLatch joined = new CountDownLatch(AGENTS);
    private final Queue<Long> commitNanos = new ConcurrentLinkedQueue<>();
    private volatile boolean isCounting;
    private volatile boolean isOver;

    Layout(int ledgers) {
      this.ledgers = ledgers;
      Map<String, String> values =
          Map.of(
              "hdfs.path",
              fileSystem + "/ledgers-" + ledgers + "/%{table}/%Y-%m-%d",
              "hdfs.fileType",
              "DataStream",
              "hdfs.timeZone",
              "UTC",
              "hdfs.rollInterval",
              String.valueOf(rollInterval.toSeconds()));
      Sink configured =
          new HdfsSinkType()
              .configure(
                  "k1",
                  Settings.of("bench", values, new Problems()),
                  new Host(List.of(siteDir), Map.of()))
              .orElseThrow();
      this.sink = ((LandingSink) configured).destination();
    }

    List<String> row() throws Exception {
      ExecutorService threads = Executors.newFixedThreadPool(AGENTS);
      try {
        List<Future<List<String>>> agents =
            IntStream.range(0, AGENTS)
                .mapToObj(number -> threads.submit(() -> land(number)))
                .toList();
        joined.await();

        // They begin to write at different times, so that their files do not roll all at once.
        Thread.sleep(rollInterval.toMillis());
        meter.take();
        isCounting = true;
        Thread.sleep(rollInterval.toMillis());
        isCounting = false;
        Map<Count, Long> counts = meter.take();
        isOver = true;
        long endNanos = System.nanoTime();
        List<String> written = new ArrayList<>();
        for (Future<List<String>> agent : agents) {
          written.addAll(agent.get());
        }
        long leaveNanos = System.nanoTime() - endNanos;
        verify(written);
        if (commitNanos.isEmpty()) {
          throw new IOException("no commit began while it was counting");
        }
        List<String> cells = cellsOf(counts);
        cells.add(Table.figure(leaveNanos / 1e9, 0));
        return cells;
      } finally {
        threads.shutdownNow();
      }
    }

    /** Returns the events that it has written. Commits that begin while it counts are timed. */
    private List<String> land(int number) throws IOException, InterruptedException {
      String group = "group-" + number % ledgers;
      Map<String, Long> ends =
          endsByGroup.computeIfAbsent(group, unused -> new ConcurrentHashMap<>());
      starting.acquire();
      try (SinkDriver agent = new SinkDriver(sink, number, group, ends, meter, siteDir)) {
        Sink.Writer writer;
        try {
          writer = agent.claim();
        } finally {
          starting.release();
          joined.countDown();
        }
        joined.await();
        Thread.sleep(new SplittableRandom(number).nextLong(rollInterval.toMillis()));
        for (int step = 0; !isOver; step++) {
          if (step % STEPS_PER_EVENT == 0) {
            agent.writeNext(writer);
          }
          boolean counts = isCounting;
          writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP);
          writer
              .takeCheckpointed()
              .filter(ended -> counts)
              .ifPresent(ended -> commitNanos.add(ended.duration().toNanos()));
          Thread.sleep(STEP_MILLIS);
        }
        writer.release();
        return agent.written();
      }
    }

    private List<String> cellsOf(Map<Count, Long> counts) {
      double agentMinutes = AGENTS * rollInterval.toSeconds() / 60.0;
      ToDoubleFunction<Count> total = count -> counts.getOrDefault(count, 0L);
      List<String> cells =
          new ArrayList<>(List.of(String.valueOf(ledgers), Table.figure(commitNanos.size(), 0)));
      cells.addAll(
          Percentiles.cells(commitNanos.stream().mapToLong(nanos -> nanos), TimeUnit.MILLISECONDS));
      cells.add(Table.figure(total.applyAsDouble(Count.LOST_RACES) / commitNanos.size(), 2));
      Stream.of(Count.LISTINGS, Count.READS, Count.WRITES, Count.RENAMES_AND_DELETES)
          .forEach(count -> cells.add(Table.figure(total.applyAsDouble(count) / agentMinutes, 1)));
      Stream.of(Count.BYTES_READ, Count.BYTES_WRITTEN)
          .forEach(
              count ->
                  cells.add(Table.figure(total.applyAsDouble(count) / agentMinutes / 1000, 0)));
      return cells;
    }

    private void verify(List<String> written) throws IOException {
      List<String> landed = new ArrayList<>();
      try (Storage storage = sink.connect()) {
        for (String table : visibleIn(storage, sink.template().root())) {
          for (String day : visibleIn(storage, table)) {
            for (String file : visibleIn(storage, day)) {
              try (InputStream in = storage.open(file)) {
                new String(in.readAllBytes(), UTF_8).lines().forEach(landed::add);
              }
            }
          }
        }
      }
      if (!landed.stream().sorted().toList().equals(written.stream().sorted().toList())) {
        throw new IOException(
            "the %d events that landed are not the %d that were written"
                .formatted(landed.size(), written.size()));
      }
    }
  }

  private static List<String> visibleIn(Storage storage, String directory) throws IOException {
    return storage.list(directory).stream()
        .filter(name -> !name.startsWith("_"))
        .map(name -> directory + "/" + name)
        .toList();
  }
}
