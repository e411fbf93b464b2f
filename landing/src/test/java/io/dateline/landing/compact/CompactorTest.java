package io.dateline.landing.compact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.completion.Hold;
import io.dateline.landing.complete.CompletionRule;
import io.dateline.landing.complete.Marker;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.ledger.FencedException;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.storage.MemoryObjectStore;
import io.dateline.landing.storage.MemoryStorage;
import io.dateline.landing.storage.ObjectStorage;
import io.dateline.landing.storage.Storage;
import io.dateline.rows.RowFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactorTest {
  private static final String DAY = "/out/day";
  private static final Partition PARTITION = Partition.owingNothing(DAY, "/out/%Y", 1);
  private static final Compactor.Files LINES =
      Compactor.Files.of(RowFormat.lines(), ".log").orElseThrow();

  private Predicate<String> isUnwritable = path -> false;
  private Predicate<String> isUndeletable = path -> false;
  private long nowMillis;

  /** What others do, once, while the caller is about to change a path. */
  private final Map<String, Storage.Work> freezes = new HashMap<>();

  private final Set<String> unsyncedDeletions = new HashSet<>();

  private final MemoryStorage disk =
      new MemoryStorage() {
        @Override
        public Output create(String path) throws IOException {
          if (isUnwritable.test(path)) {
            throw new AccessDeniedException(path);
          }
          freezeAt(path);
          return super.create(path);
        }

        @Override
        public boolean nameExclusively(String path, String newPath) {
          freezeAt(newPath);
          return super.nameExclusively(path, newPath);
        }

        @Override
        public void syncDeletions(String directory) {
          unsyncedDeletions.removeIf(path -> path.startsWith(directory));
        }

        @Override
        public void delete(String path) {
          if (isUndeletable.test(path)) {
            throw new IllegalStateException("killed");
          }
          freezeAt(path);
          super.delete(path);
          unsyncedDeletions.add(path);
        }

        @Override
        public long blockBytes() {
          return 10;
        }
      };
  private final Ledgers ledgers =
      new Ledgers(
          disk,
          "/out/_dateline",
          Environments.inline("7@host", () -> Instant.ofEpochMilli(nowMillis), new Random(1)));

  /** Files are given with # for the number that Flume puts into a name, and @ for a writer's id. */
  private void write(String... namesAndTexts) throws IOException {
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      String name = namesAndTexts[i].replace("#", "165460000000").replace("@", "0123456789abcdef");
      disk.write(DAY + "/" + name, namesAndTexts[i + 1].getBytes(UTF_8));
    }
  }

  private List<String> files() throws IOException {
    List<String> files = new ArrayList<>();
    for (String name : disk.list(DAY)) {
      files.add(
          name.replace("165460000000", "#").replaceAll("[0-9a-f]{16}", "@")
              + " "
              + new String(disk.open(DAY + "/" + name).readAllBytes(), UTF_8));
    }
    return files;
  }

  private void freezeAt(String path) {
    Storage.Work meanwhile = freezes.remove(path);
    try {
      if (meanwhile != null) {
        meanwhile.run();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void mark() throws IOException {
    new Marker(ledgers)
        .mark(
            ledgers.named("agent"), List.of(PendingAction.of(PendingAction.Kind.MARK, PARTITION)));
  }

  private Compactor compactor() {
    return new Compactor(ledgers, Duration.ofMinutes(10));
  }

  private MergeReport compact() throws IOException {
    return compactor().compact(PARTITION, LINES).orElseThrow();
  }

  private void dieAtDeleting(String ending) {
    isUndeletable = path -> path.endsWith(ending);
    assertThatThrownBy(this::compact).hasRootCauseMessage("killed");
    isUndeletable = path -> false;
  }

  private void finishAsAnother() throws IOException {
    Compactor successor = compactor();
    assertThat(successor.compact(PARTITION, LINES)).as("while the lease may be alive").isEmpty();
    nowMillis += 61_000;
    successor.finishAbandoned();
  }

  private List<Hold.Kind> holds() throws IOException {
    return new CompletionRule(ledgers.read(), PARTITION.template(), 0, nowMillis)
        .holdsBefore(1, 1).stream()
            .map(found -> found.hold().kind())
            .filter(kind -> kind != Hold.Kind.NO_LEDGER)
            .toList();
  }

  @Test
  void packsEachPrefixIntoBlocksAndKeepsTheCounts() throws IOException {
    write(
        "a.#1-@-2.log",
        "1\n2\n",
        "a.#2-@-2.log",
        "3\n4\n",
        "a.#3-@-2.log",
        "5\n6\n",
        "a.#4-@-1.log",
        "7\n");
    write("a.#5-@-3.log", "8\n9\n0\n", "b.#6-@-1.log", "b\n");
    write(
        "a.#7.log",
        "f",
        ".a.#7.log.crc",
        "",
        "a.#8.log",
        "",
        "a.#9-salvaged.log",
        "s\n",
        "_SUCCESS",
        "kept");

    assertThat(compact().inputs()).isEqualTo(7);

    assertThat(files())
        .containsExactly(
            "_SUCCESS kept",
            "a.#2-@-4-merged.log 1\n2\n3\n4\n",
            "a.#4-@-3-merged.log 5\n6\n7\n",
            "a.#5-@-3.log 8\n9\n0\n",
            "a.#9-@-of-3-merged.log f\ns\n",
            "b.#6-@-1.log b\n");
    assertThat(compact().inputs()).isZero();
  }

  @Test
  void mergesOnAnObjectStore(@TempDir Path spool) throws IOException {
    write("a.#1-@-1.log", "1\n", "a.#2-@-1.log", "2\n", "_SUCCESS", "");
    MemoryObjectStore bucket = new MemoryObjectStore(disk);
    Ledgers onBucket =
        new Ledgers(new ObjectStorage(bucket, spool), "/out/_dateline", ledgers.environment());

    new Compactor(onBucket, Duration.ofMinutes(1)).compact(PARTITION, LINES);

    assertThat(files()).containsExactly("_SUCCESS ", "a.#2-@-2-merged.log 1\n2\n");
    assertThat(onBucket.read().merges()).isEmpty();
    assertThat(onBucket.read().files()).isEmpty();
    assertThat(bucket.pendingUploads("/")).isEmpty();
  }

  @Test
  void saysWhatItLeaves() throws IOException {
    write(
        "a.#1.log",
        "1\n",
        "a.#2.log.tmp",
        "2",
        "a.#3-@-1-late.log",
        "3\n",
        "a.#4-@-1-late.log",
        "4\n");
    write("000000_0", "5\n", "a.#6.log", "SEQ\u0006", "a.#7.log", "7\n", "a.#7.log.index", "");
    List<String> before = files();

    assertThat(String.join("\n", compact().notes()))
        .contains(
            "2.log.tmp is left: Flume has not finished",
            "-late.log (and 1 other) is left: it is late",
            "000000_0 (and 1 other) is left: it is not named",
            "6.log is left: it cannot be read",
            "7.log is left: it has an index");
    assertThat(files()).isEqualTo(before);
    assertThat(disk.paths()).noneMatch(path -> path.contains("_staging"));
  }

  @Test
  void anUnwritableDirectoryIsFoundBeforeAnythingIsCommitted() throws IOException {
    write("a.#1.log", "1\n", "a.#2.log", "2\n");
    isUnwritable = path -> path.startsWith(DAY);

    assertThatThrownBy(this::compact).isInstanceOf(AccessDeniedException.class);
    assertThat(holds()).isEmpty();
  }

  @Test
  void anotherFinishesOnceTheLeaseHasExpired() throws IOException {
    write("a.#1.log", "1\n", "a.#2.log", "2\n", "_SUCCESS", "");
    dieAtDeleting("2.log");
    assertThat(files()).containsExactly("_MERGING.@.@ ", "a.#2.log 2\n");
    assertThat(holds()).containsExactly(Hold.Kind.MERGING);

    finishAsAnother();

    assertThat(files()).containsExactly("_SUCCESS ", "a.#2-@-of-2-merged.log 1\n2\n");
    assertThat(holds()).isEmpty();
  }

  @Test
  void anOutputThatIsDeletedBeforeItsInputsCostsNothing() throws IOException {
    write("a.#1.log", "1\n", "a.#2.log", "2\n", "_SUCCESS", "");
    List<String> before = files();
    dieAtDeleting(".log");
    disk.paths().stream().filter(path -> path.contains("_staging")).forEach(disk::delete);

    finishAsAnother();

    assertThat(files()).isEqualTo(before);
    assertThat(holds()).isEmpty();
  }

  @Test
  void oneThatIsDeletedAfterThemHoldsThePartition() throws IOException {
    write("a.#1.log", "1\n", "a.#2.log", "2\n", "_SUCCESS", "");
    dieAtDeleting("2.log");
    disk.paths().stream().filter(path -> path.contains("_staging")).forEach(disk::delete);

    finishAsAnother();

    assertThat(files()).containsExactly("a.#2.log 2\n");
    assertThat(holds()).containsExactly(Hold.Kind.LOST_FILES);
  }

  @Test
  void anAgentThatDecidedToMarkBeforeASwapMarksOnlyAfterIt() throws IOException {
    write("a.#1.log", "1\n", "a.#2.log", "2\n");
    dieAtDeleting("2.log");

    assertThatThrownBy(this::mark).hasMessageContaining("being merged");
    assertThat(files()).containsExactly("a.#2.log 2\n");

    finishAsAnother();
    mark();
    assertThat(files()).containsExactly("_SUCCESS ", "a.#2-@-of-2-merged.log 1\n2\n");
  }

  @Test
  void anAgentThatFreezesAsItMarksCannotMarkDuringASwap() throws IOException {
    write("a.#1.log", "1\n", "a.#2.log", "2\n");
    freezes.put(DAY + "/_SUCCESS", () -> dieAtDeleting("2.log"));

    assertThatThrownBy(this::mark).hasMessageContaining("being merged");
    assertThat(files()).containsExactly("a.#2.log 2\n");
  }

  @Test
  void aHolderThatWakesOnAnObjectStoreDoesNotLoseTheMarker(@TempDir Path spool) throws IOException {
    write("a.#1-@-1.log", "1\n", "a.#2-@-1.log", "2\n", "_SUCCESS", "");
    Ledgers onBucket =
        new Ledgers(
            new ObjectStorage(new MemoryObjectStore(disk), spool),
            "/out/_dateline",
            ledgers.environment());
    Compactor frozen = new Compactor(onBucket, Duration.ofMinutes(1));
    freezes.put(
        DAY + "/_SUCCESS",
        () -> {
          Compactor successor = new Compactor(onBucket, Duration.ofMinutes(1));
          successor.finishAbandoned();
          nowMillis += 61_000;
          successor.finishAbandoned();
        });

    assertThatThrownBy(() -> frozen.compact(PARTITION, LINES)).isInstanceOf(FencedException.class);
    frozen.finishAbandoned();

    assertThat(files()).contains("_SUCCESS ").hasSize(3);
  }

  @Test
  void noPowerCutBringsBackAnInputBesideTheMergedFile() throws IOException {
    write("a.#1.log", "1\n", "a.#2.log", "2\n");

    compact();

    assertThat(unsyncedDeletions).noneMatch(path -> path.startsWith(DAY + "/a."));
  }

  @Test
  void keepsTheFileByWhichSalvageKnowsThatATmpFileMayBeACopy() throws IOException {
    write(
        "a.#1.log",
        "1\n",
        "a.#1.log.tmp",
        "1\n",
        "a.#2-salvaged.log",
        "2\n",
        "_a.#2.log.open",
        "2\n");
    write("a.#3.log", "3\n");

    MergeReport report = compact();

    assertThat(report.inputs()).isZero();
    assertThat(report.notes()).anyMatch(note -> note.contains("may hold the same events"));
  }
}
