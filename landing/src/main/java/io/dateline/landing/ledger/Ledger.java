package io.dateline.landing.ledger;

import io.dateline.landing.path.Directories;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A {@link LedgerState} in a {@link Register}. Thread-safe.
 *
 * <p>Every name in its directory starts with an underscore, so that no wildcard of a query reads
 * it. The exception is {@code ledger}, where version 1 kept its records. Whatever is there must
 * stop an agent that knows only that version, or it would start a second ledger for the same
 * streams.
 */
public final class Ledger {
  private static final String FIRST_FORMAT = "/ledger";
  private static final String RECORDS = "/_ledger";
  private static final int MAX_ATTEMPTS = 100;
  private static final long MIN_TRY_MILLIS = 25;
  private static final long MAX_TRY_MILLIS = 5000;

  /** About the time in which a hundred writers get through, one at a time. */
  private static final long SPREAD_MILLIS = 5000;

  private static final int SPREAD_TRIES = 8;

  /** Gives the next state. It runs again on each retry, and must be harmless to apply twice. */
  public interface Transition {
    LedgerState apply(LedgerState current) throws IOException;
  }

  /**
   * {@code number} is 0 until the first update, and {@code firstFormatNumber} from then on. {@code
   * names} were listed beside the record.
   */
  record Reading(
      long number, long firstFormatNumber, StateFormat.Stored stored, List<String> names) {
    LedgerState state() {
      return stored.state();
    }
  }

  private final Storage storage;
  private final String directory;
  private final Environment environment;
  private final Register records;
  private final Register firstFormatRecords;
  private final SideFiles sideFiles;
  private final StateFormat format;
  private final AtomicLong seenNumber = new AtomicLong();
  private volatile boolean lacksFirstFormat;
  private volatile LedgerState recent = LedgerState.EMPTY;

  Ledger(Storage storage, String directory, Environment environment) {
    this.storage = storage;
    this.directory = directory;
    this.environment = environment;
    this.records = Register.in(storage, directory + RECORDS, "_", environment);
    this.firstFormatRecords = Register.in(storage, directory + FIRST_FORMAT, "", environment);
    this.sideFiles = new SideFiles(storage, directory + "/_lists", environment);
    this.format = new StateFormat(RelativePaths.of(directory), sideFiles);
  }

  public LedgerState read() throws IOException {
    return readNewest().state();
  }

  /**
   * What some thread has lately read or written. It can only tell whether a reading is worthwhile.
   */
  public LedgerState recent() {
    return recent;
  }

  /** Commits a transition of the newest state, and returns the result. */
  public LedgerState update(Transition transition) throws IOException {
    for (int attempt = 1; ; attempt++) {
      long begunMillis = environment.timer().millis();
      Optional<LedgerState> committed = tryUpdate(readNewest(), transition);
      if (committed.isPresent()) {
        return committed.get();
      }
      backOff(attempt, begunMillis);
    }
  }

  /** Nothing if another record came first, or may have. */
  Optional<LedgerState> tryUpdate(Reading current, Transition transition) throws IOException {
    if (current.number() == 0 && !stopFirstFormat(current)) {
      return Optional.empty();
    }
    LedgerState before = current.state();
    LedgerState next =
        transition.apply(before.id().isEmpty() ? before.withId(environment.freshId()) : before);
    StateFormat.Encoded record;
    try {
      record = format.encode(next, current.stored(), current.number() + 1);
    } catch (IOException e) {
      // Pruning deletes the side file of a writer that others have overtaken.
      if (records.newest() > current.number()) {
        return Optional.empty();
      }
      throw e;
    }
    if (!records.compareAndSet(current.number(), record.bytes())) {
      return Optional.empty();
    }
    seenNumber.accumulateAndGet(current.number() + 1, Math::max);
    recent = next;
    sideFiles.prune(current.number() + 1, record.sideFiles(), current.stored().sideFiles());
    return Optional.of(next);
  }

  /**
   * Comes after a lost race. The pause follows the time that the try took, and doubles with each
   * loss, so that a whole group can join at once.
   */
  void backOff(int lostRaces, long begunMillis) throws IOException {
    if (lostRaces >= MAX_ATTEMPTS) {
      throw new IOException(
          "Cannot commit to "
              + directory
              + ": other writers came first "
              + MAX_ATTEMPTS
              + " times. Raise hdfs.checkpointInterval.");
    }
    long tryMillis =
        Math.max(
            MIN_TRY_MILLIS, Math.min(MAX_TRY_MILLIS, environment.timer().millis() - begunMillis));
    long doubledMillis = tryMillis << Math.min(Integer.SIZE, lostRaces - 1);
    long mostMillis = Math.min(doubledMillis, SPREAD_MILLIS + SPREAD_TRIES * tryMillis);
    environment.pauseMillis().accept(environment.random().nextLong(mostMillis));
  }

  String recordsDirectory() {
    return directory + RECORDS;
  }

  public String directory() {
    return directory;
  }

  /** What an operator calls it. */
  public String name() {
    return nameOf(directory);
  }

  public static String nameOf(String directory) {
    return directory.substring(directory.lastIndexOf('/') + 1);
  }

  /**
   * When a record no older than the last that it has seen was written, by the file system's clock.
   */
  OptionalLong writtenMillis() throws IOException {
    for (long number = seenNumber.get(); ; ) {
      try {
        return storage.modifiedMillis(records.pathOf(number));
      } catch (IOException e) {
        long newest = records.newest();
        if (newest <= number) {
          throw e;
        }
        number = newest;
      }
    }
  }

  Reading readNewest() throws IOException {
    return read(list());
  }

  Register.Listing list() throws IOException {
    long seen = seenNumber.get();
    Register.Listing listing = records.list();
    if (listing.newest() < seen) {
      requireGone(seen);
    }
    return listing;
  }

  /** Reads the newest record of a listing that has just been made, or else a later one. */
  Reading read(Register.Listing fresh) throws IOException {
    for (int attempt = 1; ; attempt++) {
      Register.Listing listing = attempt == 1 ? fresh : list();
      long newest = listing.newest();
      long firstFormat = newest == 0 ? newestOfFirstFormat() : 0;
      try {
        StateFormat.Stored stored = StateFormat.Stored.EMPTY;
        if (newest > 0) {
          stored = format.decode(records.read(newest), records.pathOf(newest));
        } else if (firstFormat > 0) {
          stored =
              format.decode(
                  firstFormatRecords.read(firstFormat), firstFormatRecords.pathOf(firstFormat));
        }
        seenNumber.accumulateAndGet(newest, Math::max);
        recent = stored.state();
        return new Reading(newest, firstFormat, stored, listing.names());
      } catch (NoSuchFileException prunedMeanwhile) {
        if (attempt == MAX_ATTEMPTS) {
          throw new IOException(
              "Cannot read "
                  + directory
                  + ": "
                  + prunedMeanwhile.getFile()
                  + " is missing. "
                  + RecordFormat.SEE_DAMAGE,
              prunedMeanwhile);
        }
      }
    }
  }

  /** Version 1 never ran on an object store, so there only a copied root has such records. */
  private long newestOfFirstFormat() throws IOException {
    long newest = lacksFirstFormat ? 0 : firstFormatRecords.newest();
    lacksFirstFormat = newest == 0 && storage.objectStore().isPresent();
    return newest;
  }

  /** A ledger that only seems to have gone backwards must not be written, nor swept by. */
  private void requireGone(long seen) throws IOException {
    if (storage.exists(records.pathOf(seen))) {
      throw new IOException(
          "Cannot read "
              + directory
              + ": its listing lacks a record that exists. If that is a Router mount with several destinations, use a path with one.");
    }
    seenNumber.compareAndSet(seen, 0);
  }

  /** Tells whether no agent of the first format can change the state that was read. */
  private boolean stopFirstFormat(Reading current) throws IOException {
    if (current.firstFormatNumber() == 0 && putFileInTheWay()) {
      return true;
    }
    return firstFormatRecords.compareAndSet(
        current.firstFormatNumber(), format.encodeWhole(current.stored().state()));
  }

  /** False if such an agent has just made its directory there. */
  private boolean putFileInTheWay() throws IOException {
    try {
      storage.write(directory + FIRST_FORMAT, new byte[0]);
      return true;
    } catch (IOException e) {
      if (Directories.namesIn(storage, directory + FIRST_FORMAT).isEmpty()) {
        try (InputStream in = storage.open(directory + FIRST_FORMAT)) {
          return in.read() < 0;
        } catch (IOException notAFile) {
          if (!storage.list(directory).contains("ledger")) {
            throw e;
          }
        }
      }
      return false;
    }
  }
}
