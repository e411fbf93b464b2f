package io.dateline.engine.quarantine;

import io.dateline.api.config.Key;
import io.dateline.api.config.Settings;
import io.dateline.api.config.ValueType;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Rejected;
import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.QuarantineCounts;
import io.dateline.api.support.Failures;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.engine.platform.LocalFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The quarantine of a sink that has no file system of its own: a local directory. A replay after a
 * crash may repeat a line. For one thread.
 */
public final class LocalQuarantine implements Closeable {
  public static final Key<Path> DIRECTORY =
      Key.optional(
          "quarantineDir",
          ValueType.PATH,
          "The local directory for events that cannot be sent; `~/.dateline/quarantine` if unset.");

  private static final Logger LOG = LoggerFactory.getLogger(LocalQuarantine.class);
  private static final long MAX_FILE_BYTES = 128 << 20;

  private final Path directory;
  private final QuarantineCounts counts;
  private final RepeatingWarning rejections = new RepeatingWarning(LOG);
  private @Nullable FileChannel file;
  private boolean unsynced;

  /** Nothing is created before the first event. */
  public LocalQuarantine(Path directory, Counters counters) {
    this.directory = directory;
    this.counts = counters.readings().quarantine();
  }

  public static Path directoryOf(Settings settings) {
    return settings
        .find(DIRECTORY)
        .orElse(Path.of(System.getProperty("user.home"), ".dateline", "quarantine"))
        .toAbsolutePath();
  }

  /** Keeps what was rejected on the way to the sink. */
  public void addRejected(Batch batch) throws IOException {
    for (Rejected rejected : batch.rejected()) {
      append(batch.stream(), rejected);
      counts.add(directory.toString(), rejected.reason());
    }
  }

  /** Keeps an event that the sink itself rejects. */
  public void add(String stream, Rejected rejected) throws IOException {
    append(stream, rejected);
    counts.addRefused(directory.toString(), rejected.reason());
  }

  /** Must come before the checkpoint that passes the events. */
  public void sync() throws IOException {
    if (file != null && unsynced) {
      file.force(false);
      unsynced = false;
    }
  }

  @Override
  public void close() throws IOException {
    try (FileChannel closing = file) {
      sync();
    } finally {
      file = null;
    }
  }

  private void append(String stream, Rejected rejected) throws IOException {
    try {
      if (file != null && file.position() >= MAX_FILE_BYTES) {
        close();
      }
      if (file == null) {
        file = create();
      }
      unsynced = true;
      OutputStream out = Channels.newOutputStream(file);
      QuarantineLine.write(stream, rejected, Optional.empty(), out);
      out.write('\n');
    } catch (IOException e) {
      // A fresh file, so that no line follows a torn one.
      try (FileChannel torn = file) {
        file = null;
      }
      throw new IOException(
          "Cannot write the quarantine in "
              + directory
              + " ("
              + Failures.describe(e)
              + "). Free it, or set quarantineDir.",
          e);
    }
    rejections.warn(
        "Quarantined "
            + stream
            + " at "
            + rejected.event().offset()
            + " in "
            + directory
            + ": "
            + rejected.detail());
  }

  private FileChannel create() throws IOException {
    Files.createDirectories(directory);
    FileChannel created =
        FileChannel.open(
            Files.createTempFile(
                directory, "quarantine." + System.currentTimeMillis() + "-", ".jsonl"),
            StandardOpenOption.WRITE);
    LocalFiles.sync(directory);
    return created;
  }
}
