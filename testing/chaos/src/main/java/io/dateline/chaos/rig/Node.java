package io.dateline.chaos.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.testkit.ChildProcess;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A process that is ended and started again on purpose. Any other exit is a breakdown. */
public final class Node implements Closeable {
  /** These processes live too briefly to repay the optimizing compiler. */
  static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private static final int KILLED = 128 + 9;

  interface Launcher {
    ChildProcess launch() throws IOException;
  }

  /** What a node has logged since some moment, through any restarts. */
  public final class Log {
    private final int firstFile;
    private final long firstByte;

    private Log(int firstFile, long firstByte) {
      this.firstFile = firstFile;
      this.firstByte = firstByte;
    }

    public List<String> linesWith(String text) throws IOException {
      List<String> lines = new ArrayList<>();
      for (int file = firstFile; file < logFiles.size(); file++) {
        try (InputStream in = Files.newInputStream(logFiles.get(file))) {
          in.skipNBytes(file == firstFile ? firstByte : 0);
          new String(in.readAllBytes(), UTF_8)
              .lines()
              .filter(line -> line.contains(text))
              .forEach(lines::add);
        }
      }
      return lines;
    }

    public boolean contains(String text) throws IOException {
      return !linesWith(text).isEmpty();
    }
  }

  private final String name;
  private final Launcher launcher;
  private final List<Path> logFiles = new CopyOnWriteArrayList<>();
  private volatile ChildProcess process;
  private Duration earlierCpuTime = Duration.ZERO;

  Node(String name, Launcher launcher) throws IOException {
    this.name = name;
    this.launcher = launcher;
    this.process = launcher.launch();
    logFiles.add(process.outputFile());
  }

  public String name() {
    return name;
  }

  public void kill() throws IOException, InterruptedException {
    process.kill();
    if (process.awaitExit(Wait.PATIENCE) != KILLED) {
      throw exitedByItself();
    }
  }

  /** Sends SIGTERM and returns the exit code. */
  public int terminate() throws IOException, InterruptedException {
    requireAlive();
    return process.terminate();
  }

  /** Only after {@link #kill} or {@link #terminate}. */
  public void startAgain() throws IOException, InterruptedException {
    earlierCpuTime = cpuTime();
    process.close();
    process = launcher.launch();
    logFiles.add(process.outputFile());
  }

  public void freeze() throws IOException, InterruptedException {
    requireAlive();
    process.freeze();
  }

  public void thaw() throws IOException, InterruptedException {
    process.thaw();
  }

  public void requireAlive() throws InterruptedException {
    if (!process.isAlive()) {
      throw exitedByItself();
    }
  }

  /** Of all its processes so far. */
  public Duration cpuTime() throws InterruptedException {
    return earlierCpuTime.plus(process.cpuTime());
  }

  public int starts() {
    return logFiles.size();
  }

  public Path logFile() {
    return process.outputFile();
  }

  public Log logSinceStart() {
    return new Log(logFiles.size() - 1, 0);
  }

  public Log logFromNow() throws IOException {
    int last = logFiles.size() - 1;
    return new Log(last, Files.size(logFiles.get(last)));
  }

  @Override
  public void close() throws IOException {
    process.close();
  }

  private Breakdown exitedByItself() throws InterruptedException {
    return new Breakdown(
        "%s exited by itself, with code %d. See %s"
            .formatted(name, process.awaitExit(Wait.PATIENCE), process.outputFile()));
  }

  static void closeAll(List<Node> nodes) throws IOException {
    for (Node node : nodes) {
      node.close();
    }
  }
}
