package io.dateline.landing.sink;

import io.dateline.landing.storage.MemoryStorage;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;

/** One process's view of the storage, with a pause, a failure or a crash possible at every call. */
final class FaultyStorage implements Storage {
  /** Few writers would otherwise stall, in the middle of an update, until its number is pruned. */
  private static final int STALLS_AT_A_RECORD = 10;

  private final MemoryStorage disk;
  private final FaultInjector faults;
  private final Random random;
  private final int callsPerFault;
  private Optional<Tables> tables = Optional.empty();
  private final List<String> created = new ArrayList<>();

  FaultyStorage(MemoryStorage disk, Scheduler scheduler, Random random, int callsPerFault) {
    this.disk = disk;
    this.faults = new FaultInjector(scheduler, random, callsPerFault, this::mayLosePower);
    this.random = random;
    this.callsPerFault = callsPerFault;
  }

  /** From now on it publishes to the catalog's tables, with the same faults. */
  FaultyStorage on(SimulatedCatalog catalog) {
    tables = Optional.of(catalog.client(this, faults));
    return this;
  }

  @Override
  public Optional<Tables> tables() {
    return tables;
  }

  @Override
  public Output create(String path) throws IOException {
    created.add(path);
    faults.mayStall(path.endsWith(".aside") ? STALLS_AT_A_RECORD : 0);
    Output output = faults.call(() -> disk.create(path));
    return new Output() {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        faults.run(() -> output.write(bytes, offset, length / 2));
        faults.run(() -> output.write(bytes, offset + length / 2, length - length / 2));
      }

      @Override
      public void sync() throws IOException {
        faults.run(output::sync);
      }

      @Override
      public void finish() throws IOException {
        faults.run(output::finish);
      }

      @Override
      public void abandon() {}
    };
  }

  @Override
  public InputStream open(String path) throws IOException {
    return faults.call(() -> disk.open(path));
  }

  @Override
  public List<String> list(String directory) throws IOException {
    return faults.call(() -> disk.list(directory));
  }

  @Override
  public Map<String, Long> lengths(String directory) throws IOException {
    return faults.call(() -> disk.lengths(directory));
  }

  @Override
  public long blockBytes() {
    return disk.blockBytes();
  }

  @Override
  public boolean nameExclusively(String path, String newPath) throws IOException {
    faults.mayStall(STALLS_AT_A_RECORD);
    boolean named = faults.call(() -> disk.nameExclusively(path, newPath));
    // A client that repeats a rename whose answer was lost finds its own file in the way.
    return named && random.nextInt(callsPerFault) > 2;
  }

  @Override
  public void move(String path, String target) throws IOException {
    faults.run(() -> disk.move(path, target));
  }

  @Override
  public OptionalLong modifiedMillis(String path) throws IOException {
    return faults.call(() -> disk.modifiedMillis(path));
  }

  @Override
  public boolean hasOwnClock() {
    return disk.hasOwnClock();
  }

  @Override
  public void delete(String path) throws IOException {
    faults.run(() -> disk.delete(path));
  }

  @Override
  public void close() {}

  private void mayLosePower() {
    if (random.nextBoolean()) {
      created.forEach(disk::dropUnsynced);
    }
  }
}
