package io.dateline.engine.channel;

import io.dateline.api.ComponentType;
import io.dateline.api.config.Key;
import io.dateline.api.config.Settings;
import io.dateline.api.config.ValueType;
import io.dateline.api.trial.TrialRules;
import io.dateline.engine.channel.file.FileLogOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The file channel's keys. */
final class FileChannelKeys {
  enum Spool {
    AUTO,
    ALWAYS
  }

  private static final ValueType<List<Path>> PATHS =
      new ValueType<>("paths, split by commas", FileChannelKeys::parsePaths);

  static final Key<Spool> SPOOL =
      Key.withDefault(
          "spool",
          ValueType.oneOf(Spool.class),
          "auto",
          "`always` copies events to disk even when they all come from Kafka, for topics with short retention.");
  static final Key<List<Path>> DATA_DIRS =
      Key.optional(
          "dataDirs",
          PATHS,
          "Where the log is kept, best one directory on each disk; `~/.flume/file-channel/data` if unset. What Flume left in them is [delivered first](migrating.md#the-backlog-in-flumes-file-channel).");
  static final Key<Path> CHECKPOINT_DIR =
      Key.optional(
          "checkpointDir",
          ValueType.PATH,
          "Holds the read cursor; `~/.flume/file-channel/checkpoint` if unset. Losing it loses no event.");
  static final Key<Integer> CAPACITY = ChannelKeys.capacity("1000000");
  private static final Key<Boolean> DUAL_CHECKPOINTS =
      Key.withDefault(
          "useDualCheckpoints",
          ValueType.BOOLEAN,
          "false",
          "Keeps a second cursor in `backupCheckpointDir`.");
  private static final Key<Path> BACKUP_DIR =
      Key.optional("backupCheckpointDir", ValueType.PATH, "Holds the second cursor.");
  private static final Key<Long> CHECKPOINT_INTERVAL =
      Key.withDefault(
          "checkpointInterval",
          ValueType.atLeast(0),
          "30000",
          "Milliseconds between syncs of the cursor, which is written whenever it moves.");
  private static final Key<Long> MAX_FILE_SIZE =
      Key.withDefault(
          "maxFileSize",
          ValueType.atLeast(1),
          Long.toString(FileLogOptions.MAX_FILE_BYTES),
          "The most bytes in one file, unless a single batch is larger. Values above the default count as the default.");
  private static final Key<Long> MINIMUM_SPACE =
      Key.withDefault(
          "minimumRequiredSpace",
          ValueType.atLeast(0),
          "524288000",
          "Bytes to leave free on each disk, 1 MiB at least. Below that, sources wait while sinks go on.");
  private static final String ALWAYS_SYNCED = "Events are always synced before they count as held.";
  private static final String NO_REPLAY = "A start reads only the newest segment.";

  static final List<Key<?>> ALL =
      List.of(
          SPOOL,
          CAPACITY,
          DATA_DIRS,
          CHECKPOINT_DIR,
          DUAL_CHECKPOINTS,
          BACKUP_DIR,
          CHECKPOINT_INTERVAL,
          MAX_FILE_SIZE,
          MINIMUM_SPACE,
          ChannelKeys.KEEP_ALIVE,
          ChannelKeys.TRANSACTION_CAPACITY,
          Key.noEffect("checkpointOnClose", "The cursor is always synced at a stop."),
          Key.noEffect("compressBackupCheckpoint", "The cursor is one line."),
          Key.noEffect("fsyncPerTransaction", ALWAYS_SYNCED),
          Key.noEffect("fsyncInterval", ALWAYS_SYNCED),
          Key.noEffect("use-fast-replay", NO_REPLAY),
          Key.noEffect("use-log-replay-v1", NO_REPLAY),
          Key.refused(
              "encryption",
              "Encryption is not supported. Let Flume empty the channel, put dataDirs on an encrypted volume, and remove these keys."));

  /** Enough to start a new segment, without which the last one cannot be freed. */
  private static final long MIN_RESERVED_BYTES = 1 << 20;

  private FileChannelKeys() {}

  static FileLogOptions read(String channelName, int capacity, Settings settings) {
    Path home = Path.of(System.getProperty("user.home"), ".flume", "file-channel").toAbsolutePath();
    List<Path> cursorDirs = new ArrayList<>();
    cursorDirs.add(
        settings.find(CHECKPOINT_DIR).map(Path::toAbsolutePath).orElse(home.resolve("checkpoint")));
    if (settings.get(DUAL_CHECKPOINTS)) {
      settings.find(BACKUP_DIR).map(Path::toAbsolutePath).ifPresent(cursorDirs::add);
      if (cursorDirs.stream().distinct().count() < 2) {
        settings.error(
            DUAL_CHECKPOINTS,
            "needs a second directory. Set backupCheckpointDir, to another than checkpointDir.");
      }
    }
    return new FileLogOptions(
        channelName,
        settings.find(DATA_DIRS).orElse(List.of(home.resolve("data"))).stream()
            .map(Path::toAbsolutePath)
            .distinct()
            .toList(),
        cursorDirs,
        capacity,
        Duration.ofSeconds(settings.get(ChannelKeys.KEEP_ALIVE)),
        Math.min(settings.get(MAX_FILE_SIZE), FileLogOptions.MAX_FILE_BYTES),
        Math.max(settings.get(MINIMUM_SPACE), MIN_RESERVED_BYTES),
        Duration.ofMillis(settings.get(CHECKPOINT_INTERVAL)));
  }

  /**
   * They cannot be refused or read otherwise, since Flume's backlog is where Flume took them to be.
   */
  static void warnOfRelativeDirectories(Settings settings) {
    for (Path directory : settings.find(DATA_DIRS).orElse(List.of())) {
      if (!directory.isAbsolute()) {
        settings.warn(
            DATA_DIRS,
            "names "
                + directory.toAbsolutePath()
                + " only from this working directory, so a start from another would miss the backlog. Write the full path, starting with /.");
      }
    }
  }

  /** A trial reads only Kafka, so a queue will do, and Flume's directories are not even opened. */
  static void declareTrial(TrialRules rules, int capacity) {
    FileLogOptions production = read("", capacity, rules.settings());
    production.dataDirs().forEach(each -> rules.protect(DATA_DIRS, local(each)));
    production.cursorDirs().forEach(each -> rules.protect(CHECKPOINT_DIR, local(each)));
    rules.replace(ComponentType.TYPE, "memory");
    rules.replace(CAPACITY, Integer.toString(capacity));
    rules.keep(ChannelKeys.KEEP_ALIVE.name());
    Stream.of(
            SPOOL,
            DATA_DIRS,
            CHECKPOINT_DIR,
            DUAL_CHECKPOINTS,
            BACKUP_DIR,
            CHECKPOINT_INTERVAL,
            MAX_FILE_SIZE,
            MINIMUM_SPACE)
        .forEach(key -> rules.leaveOut("Kafka holds its events.", key.name()));
  }

  private static TrialRules.Directory local(Path directory) {
    return new TrialRules.Directory(TrialRules.Directory.LOCAL, directory.toString());
  }

  private static List<Path> parsePaths(String text) {
    List<String> names = ValueType.COMMA_LIST.parser().apply(text);
    if (names.isEmpty()) {
      throw new IllegalArgumentException("names no directory. Name at least one.");
    }
    return names.stream().map(ValueType.PATH.parser()).distinct().toList();
  }
}
