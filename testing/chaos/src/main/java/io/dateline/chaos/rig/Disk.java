package io.dateline.chaos.rig;

import io.dateline.testkit.ChildProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/**
 * A small file system of one agent's own, in memory. It ends with the mount namespace that {@code
 * bin/chaos} makes.
 */
public final class Disk {
  private static final String SIZE = "128m";

  private final Path ballast;

  private Disk(Path dir) {
    this.ballast = dir.resolve("ballast");
  }

  static Disk mount(Path dir) throws IOException, InterruptedException {
    List<String> command =
        List.of("mount", "-t", "tmpfs", "-o", "size=" + SIZE, "chaos", dir.toString());
    try (ChildProcess mount = ChildProcess.start("mount", dir.resolve(".."), Map.of(), command)) {
      if (mount.awaitExit(Wait.PATIENCE) != 0) {
        throw new IOException("--full-disks needs the right to mount a tmpfs. " + mount.output());
      }
    }
    return new Disk(dir);
  }

  /** Takes all the space that is free now. */
  public void fill() throws IOException {
    FileStore disk = Files.getFileStore(ballast.getParent());
    byte[] block = new byte[1 << 16];
    try (OutputStream out =
        Files.newOutputStream(ballast, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      while (disk.getUsableSpace() > 0) {
        out.write(block);
      }
    } catch (IOException lastBlockDidNotFit) {
      // The next call takes whatever the agent has freed meanwhile.
    }
  }

  public void free() throws IOException {
    Files.deleteIfExists(ballast);
  }
}
