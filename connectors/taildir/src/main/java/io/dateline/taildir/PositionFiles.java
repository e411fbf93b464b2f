package io.dateline.taildir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.dateline.api.FatalException;
import io.dateline.api.event.Position;
import io.dateline.api.support.Failures;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.engine.lineage.CloneCheck;
import io.dateline.engine.lineage.Lineage;
import io.dateline.engine.platform.LocalFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source's files on the local disk: Flume's position file, the state file and the lock. */
final class PositionFiles implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PositionFiles.class);
  private static final String STATE = ".dateline";
  private static final String LOCK = STATE + ".lock";
  private static final String ASIDE = STATE + ".tmp";

  private final Path positionFile;
  private final Path stateFile;
  private final Set<Path> ownNames;
  private final FileChannel lock;
  private final RepeatingWarning failures = new RepeatingWarning(LOG);
  private final boolean firstStart;
  private final List<Long> homes;
  private final SecureRandom tokens = new SecureRandom();
  private List<FlumePositions.Entry> flumeEntries = List.of();
  private SourceState state;
  private int positionChecksum;

  private PositionFiles(Path positionFile, FileChannel lock) throws IOException {
    this.positionFile = positionFile;
    this.stateFile = beside(positionFile, STATE);
    this.ownNames =
        Stream.of(
                "",
                STATE,
                LOCK,
                ASIDE,
                STATE + PreallocatedFile.SPARE,
                STATE + PreallocatedFile.FORMER)
            .map(suffix -> requireNonNull(beside(positionFile, suffix).getFileName()))
            .collect(Collectors.toSet());
    this.lock = lock;
    takeLock();
    this.homes = FileStat.of(beside(positionFile, LOCK)).stream().map(FileStat::inode).toList();
    this.firstStart = Files.notExists(stateFile);
    this.state = firstStart ? SourceState.fresh() : readState(stateFile);
    readPositionFile();
  }

  static PositionFiles open(Path positionFile) {
    try {
      Files.createDirectories(requireNonNull(positionFile.getParent()));
      FileChannel lock =
          FileChannel.open(
              beside(positionFile, LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        return new PositionFiles(positionFile, lock);
      } catch (IOException | FatalException e) {
        lock.close();
        throw e;
      }
    } catch (IOException e) {
      throw unusable(positionFile, e);
    }
  }

  /** Whether the id is new, so that no sink has stored anything under it. */
  boolean isFirstStart() {
    return firstStart;
  }

  SourceState state() {
    return state;
  }

  /** Once: the position file's entries, if somebody else has written it since the last save. */
  List<FlumePositions.Entry> takeFlumeEntries() {
    List<FlumePositions.Entry> entries = flumeEntries;
    flumeEntries = List.of();
    return entries;
  }

  /** Begins a run of the lineage, unless the disk has no room to save its token. */
  CloneCheck beginRun() {
    SourceState next = state.with(state.lineage().followedBy(newRun(), homes));
    try {
      saveState(next);
    } catch (IOException e) {
      warnOfFailure(e);
    }
    return new CloneCheck(state.lineage(), homes, Tailer.LOCK_STREAM);
  }

  /** Takes a new id, together with the positions that it starts from. */
  void fork(Streams streams) {
    state = state.with(state.lineage().forked(SourceState.newId(), newRun(), homes));
    saveOrFail(streams);
    LOG.warn(
        "{} is a copy of another agent's, so this one has taken a new id. {}",
        stateFile,
        CloneCheck.ADVICE);
  }

  /** A group may cover the directory of these files. */
  boolean isOwnFile(Path file) {
    return ownNames.contains(file.getFileName());
  }

  void saveOrFail(Streams streams) {
    try {
      save(streams);
    } catch (IOException e) {
      throw unusable(positionFile, e);
    }
  }

  /** A full disk does not stop delivery. Tells whether the files were saved. */
  boolean saveOrWarn(Streams streams) {
    try {
      save(streams);
      failures.clear(positionFile + " is current again.");
      return true;
    } catch (IOException e) {
      warnOfFailure(e);
      return false;
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      LOG.warn("Cannot unlock {}: {}", positionFile, Failures.describe(e));
    }
  }

  private Lineage.Run newRun() {
    return new Lineage.Run(tokens.nextLong(), 0);
  }

  private void warnOfFailure(IOException cause) {
    failures.warn(
        "Cannot update "
            + positionFile
            + " ("
            + Failures.describe(cause)
            + "). Delivery goes on, but a restart may repeat lines if the sink stores no positions. Free the disk, or raise ulimit -n.");
  }

  private void takeLock() throws IOException {
    try {
      if (lock.tryLock() == null) {
        throw inUse(
            "another agent. Stop that agent, or give this source a positionFile of its own.");
      }
    } catch (OverlappingFileLockException e) {
      throw inUse(
          "another source of this agent. Give each TAILDIR source a positionFile of its own.");
    }
  }

  private FatalException inUse(String byWhomAndFix) {
    return new FatalException(positionFile + " is in use by " + byWhomAndFix);
  }

  private static SourceState readState(Path stateFile) {
    try (InputStream in = Files.newInputStream(stateFile)) {
      return SourceState.read(in);
    } catch (IOException e) {
      throw new FatalException(
          "Cannot read "
              + stateFile
              + ": "
              + Failures.describe(e)
              + ". Restore it, or delete it to go on from the position file, which may repeat the last lines.",
          e);
    }
  }

  private void readPositionFile() throws IOException {
    boolean exists = Files.exists(positionFile);
    byte[] bytes = exists ? Files.readAllBytes(positionFile) : new byte[0];
    positionChecksum = Sample.checksumOf(bytes);
    boolean isEmpty = new String(bytes, UTF_8).isBlank();
    if (isEmpty && firstStart) {
      if (exists) {
        LOG.warn("{} is empty, so every log file counts as new.", positionFile);
      }
    } else if (isEmpty) {
      warnOfFallback(exists ? "empty" : "missing");
    } else if (!state.ownChecksums().contains(positionChecksum)) {
      importPositions(bytes);
    }
  }

  private void importPositions(byte[] bytes) {
    try {
      flumeEntries = FlumePositions.decode(bytes);
      LOG.info(
          "Taking over Flume's positions, {} in all, from {}.", flumeEntries.size(), positionFile);
    } catch (IOException e) {
      if (firstStart) {
        throw new FatalException(
            positionFile
                + " is cut off, or is not a position file. Mend it, or delete it to read every log file from its start.",
            e);
      }
      warnOfFallback("damaged");
    }
  }

  private void warnOfFallback(String fault) {
    LOG.warn(
        "{} is {}, so the positions in {} are used. To read every log file again, stop the agent and delete both.",
        positionFile,
        fault,
        stateFile);
  }

  private void save(Streams streams) throws IOException {
    Map<String, Position> inactive = streams.inactive().positions();
    PreallocatedFile.Contents positions =
        out -> FlumePositions.write(() -> entriesOf(streams, inactive).iterator(), out);
    CheckedOutputStream sum =
        new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32C());
    positions.writeTo(sum);
    int checksum = (int) sum.getChecksum().getValue();
    // The state file goes first and lists both checksums, since a crash may come between the
    // writes.
    saveState(
        new SourceState(
            state.lineage(),
            streams.lastNumber(),
            List.of(positionChecksum, checksum),
            streams.storedPositions(),
            inactive));
    replacePositionFile(positions);
    positionChecksum = checksum;
  }

  /** A collector skips repeated lines only of a stream that was saved before it was read. */
  private void saveState(SourceState next) throws IOException {
    new PreallocatedFile(stateFile).replace(next::write);
    state = next;
  }

  private static Stream<FlumePositions.Entry> entriesOf(
      Streams streams, Map<String, Position> inactive) {
    Stream<FlumePositions.Entry> active =
        streams.newestFirst().stream()
            .filter(
                file ->
                    file.state() == TailedFile.State.NAMED && !inactive.containsKey(file.stream()))
            .map(
                file ->
                    new FlumePositions.Entry(
                        file.stat().inode(),
                        Math.min(file.storedOffset(), file.end()),
                        file.stat().path()));
    return Stream.concat(active, inactive.values().stream().map(PositionFiles::entryOf));
  }

  private static FlumePositions.Entry entryOf(Position deactivated) {
    Fingerprint file = Fingerprint.parse(deactivated.fingerprint());
    return new FlumePositions.Entry(file.inode(), deactivated.offset(), file.name());
  }

  private void replacePositionFile(PreallocatedFile.Contents contents) throws IOException {
    Path aside = beside(positionFile, ASIDE);
    try (OutputStream out = Files.newOutputStream(aside)) {
      contents.writeTo(out);
    }
    LocalFiles.sync(aside);
    Files.move(aside, positionFile, StandardCopyOption.ATOMIC_MOVE);
    LocalFiles.syncName(positionFile);
  }

  private static Path beside(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  private static FatalException unusable(Path positionFile, IOException cause) {
    return new FatalException(
        "Cannot keep positions in "
            + positionFile
            + " ("
            + Failures.describe(cause)
            + "). Set positionFile to a file in a directory that the agent can write to.",
        cause);
  }
}
