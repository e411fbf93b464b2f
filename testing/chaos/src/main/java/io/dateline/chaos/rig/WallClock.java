package io.dateline.chaos.rig;

import io.dateline.testkit.ChildProcess;
import io.dateline.testkit.ConfigTemplate;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/**
 * The time of day as one agent sees it. Its timers and its files' times stay true. Under
 * libfaketime that setting makes the JVM's timed waits spin, so {@code skew.c} does it.
 */
public final class WallClock {
  private final Path file;
  private final Path library;
  private final IntBuffer skewSeconds;

  WallClock(Path dir) throws IOException, InterruptedException {
    this.file = dir.resolve("clock");
    this.library = dir.resolveSibling("skew.so");
    if (!Files.exists(library)) {
      compile(dir, library);
    }
    try (FileChannel shared =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      this.skewSeconds =
          shared
              .map(FileChannel.MapMode.READ_WRITE, 0, Integer.BYTES)
              .order(ByteOrder.nativeOrder())
              .asIntBuffer();
    }
  }

  /** How far it is ahead. */
  public int skewSeconds() {
    return skewSeconds.get(0);
  }

  /** The agent sees it at once, and through restarts. */
  public void skew(int seconds) {
    skewSeconds.put(0, seconds);
  }

  Map<String, String> environment() {
    return Map.of("LD_PRELOAD", library.toString(), "CHAOS_CLOCK", file.toString());
  }

  private static void compile(Path dir, Path library) throws IOException, InterruptedException {
    Files.writeString(
        dir.resolve("skew.c"), ConfigTemplate.fill(WallClock.class, "skew.c", Map.of()));
    List<String> command =
        List.of("cc", "-O2", "-shared", "-fPIC", "-o", library.toString(), "skew.c", "-ldl");
    try (ChildProcess compiler = ChildProcess.start("cc", dir, Map.of(), command)) {
      if (compiler.awaitExit(Wait.PATIENCE) != 0) {
        throw new IOException("--clocks needs a C compiler, cc. " + compiler.output());
      }
    }
  }
}
