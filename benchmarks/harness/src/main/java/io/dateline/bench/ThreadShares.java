package io.dateline.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each thread's share of an agent's CPU, when its JVM is told that it has eight cores. A route can
 * use no more cores than the inverse of the largest share, so this bounds its scaling on a machine
 * that has too few cores to show it.
 */
final class ThreadShares {
  private static final int WORKERS = 8;
  private static final double GOAL_SHARE = 1.0 / 6;
  private static final double LEAST_SHOWN_SHARE = 0.01;

  private record ThreadTime(String name, Duration cpu) {}

  private final Rig rig;
  private final String javaOptions;

  ThreadShares(Rig rig, String javaOptions) {
    this.rig = rig;
    this.javaOptions = javaOptions + " -XX:ActiveProcessorCount=" + WORKERS;
  }

  String measure(int events) throws Exception {
    Table table =
        new Table(
            2,
            List.of(
                "Scenario", "Each thread's share, in %", "CPU s", "Busiest %", "At most a sixth"));
    for (Scenario scenario :
        List.of(Scenario.KAFKA_TO_HDFS, Scenario.LZ4, Scenario.ZSTD, Scenario.PARQUET)) {
      Input input = Input.load(rig, "threads-" + scenario, scenario.workload(events));
      table.add(rowOf(scenario, new Run(rig, input, input.name())));
      input.delete(rig);
    }
    return "With %d workers. This is a bound, and not a measurement on more cores.\n\n%s"
        .formatted(WORKERS, table);
  }

  private List<String> rowOf(Scenario scenario, Run run) throws Exception {
    List<ThreadTime> threads;
    Duration total;
    Result result;
    try (Fleet fleet = new Fleet(run, new DatelineLauncher(scenario, javaOptions))) {
      Fleet.Agent agent = fleet.start(KafkaToHdfs.LANDER, Map.of());
      fleet.awaitLanding(List.of(agent));
      ProcessHandle process = ProcessHandle.of(agent.process().pid()).orElseThrow();
      threads = threadsOf(process);
      // It also counts the threads that have ended.
      total = process.info().totalCpuDuration().orElseThrow();
      result = run.verifyFiles(fleet.stop(), KafkaToHdfs.DAYS);
    }
    if (!result.findings().isExact()) {
      throw new IOException(Report.describe(result.findings()));
    }
    run.deleteFiles();
    double busiest = shareOf(threads.get(0), total);
    return List.of(
        scenario.toString(),
        describe(threads, total),
        Table.figure(total.toMillis() / 1000.0, 1),
        Table.figure(100 * busiest, 1),
        busiest <= GOAL_SHARE ? "yes" : "NO");
  }

  private static String describe(List<ThreadTime> threads, Duration total) {
    Map<String, StringJoiner> byName = new LinkedHashMap<>();
    for (ThreadTime thread : threads) {
      double share = shareOf(thread, total);
      if (share >= LEAST_SHOWN_SHARE) {
        byName
            .computeIfAbsent(thread.name(), name -> new StringJoiner(", ", name + " ", ""))
            .add(Table.figure(100 * share, 1));
      }
    }
    return byName.values().stream().map(StringJoiner::toString).collect(Collectors.joining("; "));
  }

  private static double shareOf(ThreadTime thread, Duration total) {
    return 1.0 * thread.cpu().toNanos() / total.toNanos();
  }

  /** The busiest first. The JVM's own threads are among them. */
  private static List<ThreadTime> threadsOf(ProcessHandle process) throws IOException {
    List<ThreadTime> threads = new ArrayList<>();
    try (Stream<Path> tasks = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      for (Path task : tasks.toList()) {
        try {
          String nanos = Files.readString(task.resolve("schedstat")).split(" ", 2)[0];
          threads.add(
              new ThreadTime(
                  Files.readString(task.resolve("comm")).strip(),
                  Duration.ofNanos(Long.parseLong(nanos))));
        } catch (IOException e) {
          if (Files.exists(task)) {
            throw e;
          }
        }
      }
    }
    threads.sort(Comparator.comparing(ThreadTime::cpu).reversed());
    return threads;
  }
}
