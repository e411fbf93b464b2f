package io.dateline.bench;

import io.dateline.testkit.Checkout;
import io.dateline.testkit.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAccumulator;

/**
 * A rival's program, which takes the brokers and the topic as its first arguments.
 *
 * @param jar relative to {@code benchmarks}
 */
record RivalJvm(String jar, String mainClass, List<String> jvmOptions) {
  /** Flume's heap, the collector for throughput, and huge pages. */
  static final List<String> ROOMY =
      List.of("-Xms2g", "-Xmx2g", "-XX:+UseParallelGC", "-XX:+UseTransparentHugePages");

  private static final Duration PATIENCE = Duration.ofHours(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  private static final int EXIT_ON_SIGTERM = 143;

  Cost runToExit(Run run, List<String> args) throws IOException, InterruptedException {
    LongAccumulator peakBytes = new LongAccumulator(Math::max, 0);
    long launchNanos = System.nanoTime();
    try (ChildProcess job = start(run, args)) {
      job.awaitUntil(
          "exit",
          PATIENCE,
          POLL_INTERVAL,
          () -> {
            peakBytes.accumulate(Memory.peakResidentBytes(job.pid()));
            return !job.isAlive();
          });
      Duration wall = Duration.ofNanos(System.nanoTime() - launchNanos);
      int exitCode = job.awaitExit(PATIENCE);
      if (exitCode != 0) {
        throw new IOException(
            "it exited with code %d. See %s".formatted(exitCode, job.outputFile()));
      }
      return new Cost(wall, job.cpuTime(), peakBytes.get(), 0);
    }
  }

  /** Sends SIGTERM once {@code landed} reaches the size of the workload. */
  Cost runUntilLanded(Run run, List<String> args, Callable<Long> landed) throws Exception {
    FinishLine finish = new FinishLine(run.input().workload().events());
    long launchNanos = System.nanoTime();
    try (ChildProcess job = start(run, args)) {
      for (long events = 0; !finish.isReachedBy(events) && job.isAlive(); events = landed.call()) {
        Thread.sleep(finish.pauseAfter(events, System.nanoTime() - launchNanos).toMillis());
      }
      long peakBytes = Memory.peakResidentBytes(job.pid());
      job.terminateExpecting(EXIT_ON_SIGTERM);
      return new Cost(
          Duration.ofNanos(System.nanoTime() - launchNanos), job.cpuTime(), peakBytes, 0);
    }
  }

  private ChildProcess start(Run run, List<String> args) throws IOException {
    Rig rig = run.rig();
    String classpath = Checkout.file("benchmarks/" + jar) + File.pathSeparator + rig.siteDir();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions);
    // Flink unpacks jars there, and leaves them behind.
    command.add("-Djava.io.tmpdir=" + run.localDir());
    command.addAll(List.of("-cp", classpath, mainClass));
    command.addAll(List.of(rig.kafka().bootstrapServers(), run.input().name()));
    command.addAll(args);
    return ChildProcess.start(
        "rival", run.localDir(), Map.of("HADOOP_CONF_DIR", rig.siteDir().toString()), command);
  }
}
