package io.dateline.chaos.rig;

import static java.util.Objects.requireNonNull;

import io.dateline.testkit.ChildProcess;
import io.dateline.testkit.Dateline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an agent has of its machine: directories and a time zone, and in some runs a clock and a
 * disk of its own.
 */
public final class Host {
  private final Path dir;
  private final Path siteDir;
  private @Nullable WallClock clock;
  private @Nullable Disk disk;
  private volatile Optional<String> zone = Optional.empty();

  private Host(Path dir, Path siteDir) throws IOException {
    this.dir = dir;
    this.siteDir = siteDir;
    Files.createDirectories(stateDir());
    Files.createDirectories(logDir());
  }

  static Host create(Setup setup, Path dir, Path siteDir) throws IOException, InterruptedException {
    Host host = new Host(dir, siteDir);
    host.clock = setup.has(Extra.CLOCKS) ? new WallClock(dir) : null;
    host.disk = setup.has(Extra.FULL_DISKS) ? Disk.mount(host.stateDir()) : null;
    return host;
  }

  /** Another host of the run, with the true time and room on its disk. */
  public Host neighbour(String name) throws IOException {
    return new Host(dir.resolveSibling(name), siteDir);
  }

  public WallClock clock() {
    return requireNonNull(clock);
  }

  public Disk disk() {
    return requireNonNull(disk);
  }

  /** For the processes that start from now on. */
  public void moveToZone(String id) {
    zone = Optional.of(id);
  }

  /** Holds positions, channels and spools. It is the temporary directory too. */
  public Path stateDir() {
    return dir.resolve("state");
  }

  Path logDir() {
    return dir.resolve("logs");
  }

  Path dir() {
    return dir;
  }

  ChildProcess start(List<String> args) throws IOException {
    Map<String, String> env = new HashMap<>(clock == null ? Map.of() : clock.environment());
    env.put("HADOOP_USER_NAME", Agent.USER);
    env.put("AWS_EC2_METADATA_DISABLED", "true");
    env.put("JAVA_OPTS", String.join(" ", Node.QUICK_START));
    zone.ifPresent(id -> env.put("TZ", id));
    List<String> all = new ArrayList<>(args);
    all.addAll(List.of("-c", siteDir.toString(), "-Djava.io.tmpdir=" + stateDir()));
    return Dateline.start(dir, env, all);
  }
}
