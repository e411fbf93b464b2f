package io.dateline.landing.sink;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.TableSchema;
import io.dateline.api.format.UnwritableException;
import io.dateline.api.metrics.Counters;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.ledger.Target;
import io.dateline.landing.path.OutputPath;
import java.io.IOException;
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
import org.jspecify.annotations.Nullable;

/**
 * A writer's staged files, one for each stem and split, within one budget of memory and of open
 * files. A {@link Cut} that is being written counts against both. For the writer's thread.
 */
final class OpenFiles {

  /** The HDFS client holds a whole packet for however little is written and not yet synced. */
  private static final int PACKET_BYTES = 64 << 10;

  private static final int MAX_ROLLING_FILES = 64;
  private static final int MAX_ENDED_BLOCKS = 2 + 2 * Runtime.getRuntime().availableProcessors();

  private record EndedBlock(OpenFile file, int bytes) {}

  private final Membership member;
  private final Environment environment;
  private final Counters counters;
  private final Function<OutputPath, TableSchema> tables;
  private final EncoderCache encoders;
  private final LateRolls lateRolls = new LateRolls();
  private final Function<OutputPath, Partition> partitions;
  private final long delayMillis;
  private final long restMillis;
  private final boolean followsOffsets;
  private final StagedOffsets stagedOffsets = new StagedOffsets();
  private final OpenFileLimit limit;
  private final long memoryBytes;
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

  /** What the rolling files keep outside their ended blocks. */
  private long rollingBytes;

  /** That of the checkpoint in flight. */
  private @Nullable Cut cut;

  private Set<String> backfills = Set.of();

  private String lastStem = "";
  private @Nullable OpenFile lastFile;

  OpenFiles(
      SinkOptions options,
      Ledgers root,
      Membership member,
      Environment environment,
      Sink.Context context,
      OpenFileLimit limit) {
    this.memoryBytes = context.memoryBytes();
    boolean marks = options.completion().takesPart() && context.upstream().isPresent();
    this.member = member;
    this.environment = environment;
    this.counters = context.counters();
    this.encoders = new EncoderCache(environment.random(), counters);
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
    String split = encoders.of(kind.format()).splitOf(outputPath.directory(), event);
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
    if (fillingBytes + endedBytes + (cut == null ? 0 : cut.heldBytes()) > memoryBytes) {
      if (cut != null) {
        cut.awaitWritten();
      }
      writeEndedBlocks();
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
    return encoders.areFull();
  }

  int rolledFiles() {
    return rolling.size() + closed.size();
  }

  /** Hands over every appended event. {@link #committed} must come before the next cut. */
  Cut cut() throws IOException {
    for (OpenFile file : open.values()) {
      file.flush();
      endBlock(file);
      writeEndedBlocks();
    }
    cut =
        new Cut(
            open.values().stream().map(OpenFile::takePrefix).toList(),
            rolling,
            closed,
            endedBytes + rollingBytes,
            environment,
            counters);
    rolling.clear();
    closed.clear();
    rollingBytes = 0;
    forgetEndedBlocks();
    stagedOffsets.cut();
    if (open.isEmpty()) {
      encoders.retire();
    }
    return cut;
  }

  boolean hasCutInFlight() {
    return cut != null;
  }

  /** The ledger lists the cut, and its closed files are published or held up. */
  void committed(boolean movedPositions) {
    int openFiles = requireNonNull(cut).openFiles();
    cut = null;
    encoders.freeRetired();
    stagedOffsets.retainStaged(member.stagedNames());
    backfills = member.backfills();
    if (movedPositions || openFiles == 0) {
      limit.progressed(openFiles);
    }
  }

  StagedOffsets stagedOffsets() {
    return stagedOffsets;
  }

  Partition partitionAt(OutputPath outputPath) {
    return partitions.apply(outputPath);
  }

  /** No checkpoint may be running. */
  void abandon() {
    List<OpenFile> files = new ArrayList<>(open.values());
    files.addAll(rolling);
    files.addAll(cut == null ? List.of() : cut.unclosedFiles());
    counters.add(Counters.FILES_FAILED, files.size());
    limit.failedWith(open.size());
    environment.tryEach(files, OpenFile::abandon);
    encoders.retire();
    encoders.freeRetired();
  }

  private Horizon horizonAt(long nowMillis) {
    return new Horizon(nowMillis - delayMillis, member.readyMillis(), member.sealedMillis());
  }

  private OpenFile fileFor(
      String stem, OutputPath outputPath, String split, FileKind kind, long nowMillis)
      throws IOException {
    OpenFile file = open.get(stem);
    if (file == null) {
      makeRoom();
      lastFileNumber = Math.max(lastFileNumber + 1, nowMillis);
      Target target =
          new Target(
              outputPath.stem() + "." + lastFileNumber + "-" + member.id(),
              kind.suffix(),
              partitions.apply(outputPath));
      String name = member.freshStagedName();
      Encoder encoder = encoders.of(kind.format()).open(tables.apply(outputPath), split);
      // Read once, since a checkpoint may bring a seal at any moment.
      Horizon horizon = horizonAt(nowMillis);
      file =
          new OpenFile(
              name,
              target,
              outputPath.endMillis() <= horizon.sealedMillis()
                  ? lateRolls.forNewFile(kind, nowMillis)
                  : kind,
              horizon,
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

  /** Closes files, or waits for the checkpoint to, before one more is opened. */
  private void makeRoom() throws IOException {
    if (open.size() >= limit.files()) {
      roll(open.keySet().iterator().next());
    }
    if (rolling.size() >= MAX_ROLLING_FILES) {
      finishRolling();
    }
    if (cut != null
        && cut.closingFiles() + rolling.size() + open.size() >= limit.files() + MAX_ROLLING_FILES) {
      cut.awaitWritten();
    }
  }

  private void roll(String stem) throws IOException {
    OpenFile file = requireNonNull(open.remove(stem));
    lastFile = null;
    rolling.add(file);
    int blockBytes = file.blockBytes();
    file.endEvents();
    rollingBytes += Math.max(0, blockBytes - file.blockBytes());
    endBlock(file);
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
    if (cut != null && cut.holdsOpenFiles()) {
      return;
    }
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
    forgetEndedBlocks();
  }

  private void forgetEndedBlocks() {
    ended.clear();
    endedBytes = 0;
    unsyncedBytes = 0;
  }

  private void finishRolling() throws IOException {
    if (cut != null && cut.holdsOpenFiles()) {
      cut.awaitWritten();
    }
    environment.forEach(rolling, OpenFile::finish);
    ended.removeIf(block -> rolling.contains(block.file()));
    endedBytes = ended.stream().mapToLong(EndedBlock::bytes).sum();
    rolling.forEach(file -> closed.add(file.asClosed()));
    counters.add(Counters.FILES_CLOSED, rolling.size());
    rolling.clear();
    rollingBytes = 0;
  }

  private List<String> stemsOf(Predicate<OpenFile> chosen) {
    return open.entrySet().stream()
        .filter(entry -> chosen.test(entry.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
