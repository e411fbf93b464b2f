package io.dateline.landing.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.api.completion.HoldText;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.Tables;
import java.io.File;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * Tables that keep only their ledgers' numbers, as after compaction and expiry. Other writers
 * commit too, and a commit that has failed for its sender may arrive later.
 */
final class SimulatedCatalog {
  private record Commit(String table, long base, List<Copy> files, Map<String, Long> batches) {}

  private record Copy(String publishedPath, String text) {}

  private final Warehouse warehouse;
  private final Random random;
  private final Map<String, Long> versions = new HashMap<>();
  private final Map<String, Map<String, Long>> markers = new HashMap<>();
  private final List<Commit> delayed = new ArrayList<>();

  SimulatedCatalog(Warehouse warehouse, Random random) {
    this.warehouse = warehouse;
    this.random = random;
  }

  /** {@code disk} is the same process's view of the warehouse. */
  Tables client(Storage disk, FaultInjector faults) {
    return new Client(disk, faults);
  }

  private boolean apply(Commit commit) throws IOException {
    if (versions.get(commit.table()) != commit.base()) {
      return false;
    }
    versions.put(commit.table(), commit.base() + 1);
    markers.get(commit.table()).putAll(commit.batches());
    for (Copy file : commit.files()) {
      warehouse.write("/copy", file.text().getBytes(UTF_8));
      warehouse.move("/copy", file.publishedPath());
    }
    return true;
  }

  private final class Client implements Tables {
    private final Storage disk;
    private final FaultInjector faults;
    private final Map<File, Copy> copies = new HashMap<>();

    Client(Storage disk, FaultInjector faults) {
      this.disk = disk;
      this.faults = faults;
    }

    @Override
    public Optional<Table> find(String name) throws IOException {
      if (!delayed.isEmpty() && random.nextInt(3) == 0) {
        apply(delayed.remove(0));
      }
      if (random.nextInt(10) == 0) {
        versions.computeIfPresent(name, (unused, version) -> version + 1);
      }
      return faults.call(
          () ->
              Optional.ofNullable(versions.get(name))
                  .map(version -> new Reading(name, version, Map.copyOf(markers.get(name)))));
    }

    @Override
    public boolean create(String name) throws IOException {
      faults.run(
          () -> {
            versions.putIfAbsent(name, 0L);
            markers.putIfAbsent(name, new HashMap<>());
          });
      return true;
    }

    @Override
    public void forget(File file) {
      copies.remove(file);
    }

    @Override
    public void maintain(String name, Storage.Work beat) {}

    @Override
    public Map<String, Long> periodsOf(String name) {
      return Map.of();
    }

    @Override
    public long periodStartAt(long millis) {
      return millis;
    }

    @Override
    public int limit() {
      return 10;
    }

    @Override
    public HoldText holdText() {
      return new HoldText(ZoneOffset.UTC, "");
    }

    private final class Reading implements Table {
      private final String name;
      private final long version;
      private final Map<String, Long> batches;

      Reading(String name, long version, Map<String, Long> batches) {
        this.name = name;
        this.version = version;
        this.batches = batches;
      }

      @Override
      public String id() {
        return name;
      }

      @Override
      public long batchOf(String ledgerId) {
        return batches.getOrDefault(ledgerId, 0L);
      }

      @Override
      public Optional<String> lostVersion() {
        return Optional.empty();
      }

      @Override
      public long completeMillis() {
        return 0;
      }

      @Override
      public boolean prepare(File file) throws IOException {
        if (!copies.containsKey(file)) {
          byte[] bytes = disk.open(file.stagedPath()).readAllBytes();
          copies.put(file, new Copy(file.publishedPath(), new String(bytes, UTF_8)));
        }
        return true;
      }

      @Override
      public boolean commit(List<File> files, Map<String, Long> next, long completeMillis)
          throws IOException {
        Commit commit = new Commit(name, version, files.stream().map(copies::get).toList(), next);
        if (faults.mayDelay()) {
          delayed.add(commit);
          throw new IOException("injected timeout");
        }
        return faults.call(() -> apply(commit));
      }

      @Override
      public void retractCompletion() {}
    }
  }
}
