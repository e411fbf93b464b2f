package io.dateline.landing.sink;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.Encoders;
import io.dateline.api.format.Format;
import io.dateline.api.format.TableSchema;
import io.dateline.api.format.UnwritableException;
import io.dateline.api.metrics.Counters;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Evidence;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.Progress;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.ledger.Target;
import io.dateline.landing.path.OutputPath;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A writer's staged files, one for each stem and split, within one budget of memory and of open
 * files.
 */
final class OpenFiles {

  /** The HDFS client holds a whole packet for however little is written and not yet synced. */
  private static final int PACKET_BYTES = 64 << 10;

  private static final int MAX_ROLLING_FILES = 64;
  private static final int MAX_ENDED_BLOCKS = 2 + 2 * Runtime.getRuntime().availableProcessors();

  /**
   * No partition's end will roll a late file. With no interval set, the first rolls soon, and those
   * that follow ever more slowly, so that a trickle makes few files.
   */
  private static final long MIN_LATE_MILLIS = Duration.ofSeconds(10).toMillis();

  private static final long MAX_LATE_MILLIS = Duration.ofMinutes(5).toMillis();

  private record EndedBlock(OpenFile file, int bytes) {}

  private final Membership member;
  private final Environment environment;
  private final Counters counters;
  private final Function<OutputPath, TableSchema> tables;
  private final Map<Format, Encoders> encoders = new LinkedHashMap<>();
  private final Function<OutputPath, Partition> partitions;
  private final long delayMillis;
  private final long restMillis;
  private final boolean followsOffsets;
  private final StagedOffsets stagedOffsets = new StagedOffsets();
  private final OpenFileLimit limit;
  private final long maxFillingBytes;
  private final long maxEndedBytes;
  private final long maxUnsyncedBytes;

  /** Least recently used first. */
  private final Map<String, OpenFile> open = new LinkedHashMap<>(16, 0.75f, true);

  private final List<OpenFile> rolling = new ArrayList<>();
  private final List<StagedFile> closed = new ArrayList<>();
  private final Deque<EndedBlock> ended = new ArrayDeque<>();
  private long fillingBytes;
  private long endedBytes;
  private long unsyncedBytes;
  private long lastFileNumber;
  private long firstLateMillis;
  private long lastLateMillis;
  private Set<String> backfills = Set.of();

  private String lastStem = "";
  private @Nullable OpenFile lastFile;
  private @Nullable Format lastFormat;
  private @Nullable Encoders lastEncoders;

  OpenFiles(
      SinkOptions options,
      Ledgers root,
      Membership member,
      Environment environment,
      Sink.Context context,
      OpenFileLimit limit) {
    long memoryBytes = context.memoryBytes();
    boolean marks = options.completion().takesPart() && context.upstream().isPresent();
    this.member = member;
    this.environment = environment;
    this.counters = context.counters();
    this.tables = outputPath -> new LandedSchema(root, options, outputPath);
    this.partitions = outputPath -> options.partitionAt(outputPath, marks);
    this.delayMillis = options.completion().delay().toMillis();
    this.restMillis = 2 * options.checkpointInterval().toMillis();
    this.followsOffsets = context.replay() == Replay.SHARED;
    this.limit = limit;
    this.maxFillingBytes = memoryBytes / 2;
    this.maxEndedBytes = memoryBytes / 2;
    // There a file waits on the local disk, and cannot be synced.
    this.maxUnsyncedBytes = root.storage().objectStore().isPresent() ? Long.MAX_VALUE : memoryBytes;
  }

  void append(
      String stream,
      OutputPath outputPath,
      FileKind kind,
      Event event,
      long timeMillis,
      long nowMillis)
      throws IOException, UnwritableException {
    String split = encodersOf(kind).splitOf(outputPath.directory(), event);
    String stem = split.isEmpty() ? outputPath.stem() : outputPath.stem() + "\n" + split;
    OpenFile file =
        lastFile != null && stem.equals(lastStem)
            ? lastFile
            : fileFor(stem, outputPath, split, kind, nowMillis);

    if (!file.blockFits(event) && !file.isEmpty()) {
      endBlock(file);
      writeEndedBlocks();
    }
    try {
      while (!file.append(event, timeMillis, nowMillis)) {
        roll(stem);
        file = fileFor(stem, outputPath, split, kind, nowMillis);
      }
    } catch (UnwritableException e) {
      if (file.isEmpty()) {
        open.remove(stem);
        lastFile = null;
        counters.add(Counters.FILES_FAILED, 1);
      }
      throw e;
    }
    if (followsOffsets) {
      file.offsets().add(stream, event.offset());
    }
    fillingBytes += file.takeGrowth();
    if (file.isFull()) {
      roll(stem);
    } else if (fillingBytes > maxFillingBytes) {
      endLargestBlocks();
    }
  }

  /** Tells whether any file was due. */
  boolean rollDue(long nowMillis) throws IOException {
    Horizon horizon = horizonAt(nowMillis);
    List<String> due =
        stemsOf(
            file ->
                file.isDue(nowMillis, horizon)
                    || file.hasRestedIn(backfills, nowMillis, restMillis));
    for (String stem : due) {
      roll(stem);
    }
    return !due.isEmpty();
  }

  void rollAll() throws IOException {
    for (String stem : stemsOf(file -> true)) {
      roll(stem);
    }
  }

  boolean isEmpty() {
    return open.isEmpty();
  }

  /** Whether they hold more than their format can keep until a commit is due. */
  boolean areFull() {
    return encoders.values().stream().anyMatch(Encoders::isFull);
  }

  int rolledFiles() {
    return rolling.size() + closed.size();
  }

  /** Makes every appended event durable, and commits the files together with the positions. */
  void checkpoint(Map<String, Progress> progress, Evidence evidence) throws IOException {
    for (OpenFile file : open.values()) {
      file.flush();
      endBlock(file);
      writeEndedBlocks();
    }
    syncEndedBlocks();
    member.checkpoint(
        progress,
        Stream.concat(open.values().stream().map(OpenFile::asOpen), closed.stream()).toList(),
        evidence);
    closed.clear();
    if (open.isEmpty()) {
      encoders.values().forEach(Encoders::reset);
    }
    stagedOffsets.retainStaged(member.stagedNames());
    backfills = member.backfills();
    if (!progress.isEmpty() || open.isEmpty()) {
      limit.progressed(open.size());
    }
  }

  StagedOffsets stagedOffsets() {
    return stagedOffsets;
  }

  Partition partitionAt(OutputPath outputPath) {
    return partitions.apply(outputPath);
  }

  void abandon() {
    List<OpenFile> files = Stream.concat(open.values().stream(), rolling.stream()).toList();
    counters.add(Counters.FILES_FAILED, files.size());
    limit.failedWith(open.size());
    environment.tryEach(files, OpenFile::abandon);
    encoders.values().forEach(Encoders::reset);
  }

  private Horizon horizonAt(long nowMillis) {
    return new Horizon(nowMillis - delayMillis, member.readyMillis(), member.sealedMillis());
  }

  private Encoders encodersOf(FileKind kind) {
    if (lastEncoders == null || !kind.format().equals(lastFormat)) {
      lastFormat = kind.format();
      lastEncoders =
          encoders.computeIfAbsent(
              kind.format(), format -> format.encoders(environment.random(), counters));
    }
    return lastEncoders;
  }

  private OpenFile fileFor(
      String stem, OutputPath outputPath, String split, FileKind kind, long nowMillis)
      throws IOException {
    OpenFile file = open.get(stem);
    if (file == null) {
      if (open.size() >= limit.files()) {
        roll(open.keySet().iterator().next());
      }
      lastFileNumber = Math.max(lastFileNumber + 1, nowMillis);
      Target target =
          new Target(
              outputPath.stem() + "." + lastFileNumber + "-" + member.id(),
              kind.suffix(),
              partitions.apply(outputPath));
      String name = member.freshStagedName();
      Encoder encoder = encodersOf(kind).open(tables.apply(outputPath), split);
      file =
          new OpenFile(
              name,
              target,
              outputPath.endMillis() <= member.sealedMillis() ? forLateFile(kind, nowMillis) : kind,
              horizonAt(nowMillis),
              stagedOffsets.open(name, outputPath.stem(), lastFileNumber),
              encoder,
              member,
              environment);
      open.put(stem, file);
      counters.add(Counters.FILES_CREATED, 1);
    }
    lastStem = stem;
    lastFile = file;
    return file;
  }

  private FileKind forLateFile(FileKind kind, long nowMillis) {
    if (nowMillis - lastLateMillis > 2 * MAX_LATE_MILLIS) {
      firstLateMillis = nowMillis;
    }
    lastLateMillis = nowMillis;
    long millis = Math.max(MIN_LATE_MILLIS, Math.min(MAX_LATE_MILLIS, nowMillis - firstLateMillis));
    return new FileKind(kind.format(), kind.suffix(), kind.roll().orAfter(millis));
  }

  private void roll(String stem) throws IOException {
    OpenFile file = requireNonNull(open.remove(stem));
    lastFile = null;
    rolling.add(file);
    file.endEvents();
    endBlock(file);
    if (rolling.size() >= MAX_ROLLING_FILES) {
      finishRolling();
    }
    writeEndedBlocks();
  }

  private void endLargestBlocks() throws IOException {
    List<OpenFile> largestFirst =
        open.values().stream()
            .sorted(Comparator.comparingInt(OpenFile::blockBytes).reversed())
            .toList();
    for (OpenFile file : largestFirst) {
      if (fillingBytes <= maxFillingBytes / 2) {
        break;
      }
      endBlock(file);
      writeEndedBlocks();
    }
  }

  private void endBlock(OpenFile file) {
    fillingBytes += file.takeGrowth();
    int bytes = file.blockBytes();
    if (bytes > 0) {
      file.endBlock();
      ended.add(new EndedBlock(file, bytes));
      fillingBytes -= bytes;
      endedBytes += bytes;
    }
  }

  /**
   * Writes the oldest blocks while too many wait. Small blocks may wait for the next sync, which
   * creates and writes their files side by side.
   */
  private void writeEndedBlocks() throws IOException {
    while (endedBytes > Math.min(maxEndedBytes, (long) MAX_ENDED_BLOCKS * Encoder.BLOCK_BYTES)) {
      EndedBlock oldest = ended.remove();
      unsyncedBytes += Math.max(PACKET_BYTES, oldest.file().writeOldestEndedBlock());
      endedBytes -= oldest.bytes();
    }
    // The HDFS client queues megabytes for each file while a DataNode is slow.
    if (unsyncedBytes > maxUnsyncedBytes) {
      syncEndedBlocks();
    }
  }

  private void syncEndedBlocks() throws IOException {
    finishRolling();
    environment.forEach(
        open.values().stream().filter(OpenFile::hasUnsyncedBlocks).toList(), OpenFile::sync);
    ended.clear();
    endedBytes = 0;
    unsyncedBytes = 0;
  }

  private void finishRolling() throws IOException {
    environment.forEach(rolling, OpenFile::finish);
    ended.removeIf(block -> rolling.contains(block.file()));
    endedBytes = ended.stream().mapToLong(EndedBlock::bytes).sum();
    rolling.forEach(file -> closed.add(file.asClosed()));
    counters.add(Counters.FILES_CLOSED, rolling.size());
    rolling.clear();
  }

  private List<String> stemsOf(Predicate<OpenFile> chosen) {
    return open.entrySet().stream()
        .filter(entry -> chosen.test(entry.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
