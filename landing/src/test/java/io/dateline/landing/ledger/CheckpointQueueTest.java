package io.dateline.landing.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.completion.Sender;
import io.dateline.api.completion.StreamTime;
import io.dateline.api.event.Position;
import io.dateline.landing.storage.MemoryStorage;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckpointQueueTest {
  private static final Enrolment ENROLMENT =
      new Enrolment("", "/out/%Y", Participant.idOf("/out/%Y", "topic"));
  private static final Partition YEAR =
      new Partition("/out/2022", "/out/%Y", 5000, "", Map.of(), true, false);

  /** What others do before a writer names its next record, and then while it pauses. */
  private final Deque<Storage.Work> beforeNaming = new ArrayDeque<>();

  private final Deque<Storage.Work> whilePaused = new ArrayDeque<>();

  private final Deque<Storage.Work> underSideFile = new ArrayDeque<>();

  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);

  private final MemoryStorage disk =
      new MemoryStorage() {
        @Override
        public void write(String path, byte[] bytes) throws IOException {
          if (path.contains("/_lists/") && !underSideFile.isEmpty()) {
            underSideFile.remove().run();
          }
          super.write(path, bytes);
        }

        @Override
        public InputStream open(String path) throws IOException {
          recordsRead += path.matches(".*/_ledger/.*json") ? 1 : 0;
          return super.open(path);
        }

        @Override
        public boolean nameExclusively(String path, String newPath) {
          runNext(beforeNaming);
          return super.nameExclusively(path, newPath);
        }
      };
  private final Environment environment =
      new Environment(
          "host",
          now::get,
          new Random(1),
          millis -> runNext(whilePaused),
          Runnable::run,
          Runnable::run);
  private final Ledgers ledgers = new Ledgers(disk, "/out/_dateline", environment);
  private int recordsRead;
  private Membership slow;
  private Membership quick;

  @BeforeEach
  void letTheSlowWriterLoseARace() throws IOException {
    slow = join("slow");
    quick = join("quick");
    beforeNaming.add(() -> advance(quick, "quick", 1));
  }

  @Test
  void oneRecordCarriesBothCheckpoints() throws IOException {
    long before = slow.ledger().readNewest().number();
    whilePaused.add(() -> advance(quick, "quick", 2));

    advance(slow, "slow", 7);

    assertThat(slow.lastSeen().positions())
        .isEqualTo(Map.of("slow", Position.at(7), "quick", Position.at(2)));
    assertThat(slow.ledger().readNewest().number()).isEqualTo(before + 2);
    assertThat(queued()).isEmpty();
  }

  @Test
  void aWriterThatStallsBetweenTwoTriesDoesNotFenceItself() throws IOException {
    whilePaused.add(() -> now.set(Instant.EPOCH.plus(Duration.ofHours(1))));

    advance(slow, "slow", 7);

    assertThat(slow.lastSeen().writers()).containsKey(slow.id());
  }

  @Test
  void aWriterReadsNoRecordWhileItWaits() throws IOException {
    beforeNaming.clear();
    disk.write(slow.ledger().recordsDirectory() + "/_dead-2.queued", new byte[0]);
    int updates = 5;
    whilePaused.addAll(Collections.nCopies(updates, () -> quick.update(state -> state)));
    recordsRead = 0;

    advance(slow, "slow", 7);

    assertThat(whilePaused).isEmpty();
    assertThat(recordsRead).isEqualTo(updates + 1);
    assertThat(queued()).isEmpty();
  }

  @Test
  void aNewcomerJoinsTheQueueAtItsEnd() throws IOException {
    beforeNaming.clear();
    disk.write(slow.ledger().recordsDirectory() + "/_zz-2.9.queued", new byte[0]);
    List<QueueEntry> queue = new ArrayList<>();
    whilePaused.add(() -> queue.addAll(QueueEntry.among(slow.ledger().list().names())));

    advance(slow, "slow", 7);

    assertThat(queue).extracting(QueueEntry::writer).containsExactly("zz", slow.id());
  }

  @Test
  void aWriterWhoseFileIsDeletedCommitsByItself() throws IOException {
    whilePaused.add(() -> disk.delete(queued().get(0)));

    advance(slow, "slow", 7);

    assertThat(slow.ledger().read().positions()).containsEntry("slow", Position.at(7));
  }

  @Test
  void oneOfACrowdIsInTheQueueWhileItCommits() throws IOException {
    beforeNaming.clear();
    for (int writer = 0; writer < CheckpointQueue.CROWD; writer++) {
      join("s" + writer);
    }
    List<String> seen = new ArrayList<>();
    beforeNaming.add(() -> seen.addAll(queued()));

    advance(slow, "slow", 7);

    assertThat(seen).singleElement().asString().contains(slow.id());
    assertThat(queued()).isEmpty();
  }

  @Test
  void aFenceVoidsAQueuedCheckpoint() throws IOException {
    whilePaused.add(() -> advance(join("slow"), "quick", 1));

    assertThatThrownBy(() -> advance(slow, "slow", 7)).isInstanceOf(FencedException.class);

    assertThat(slow.ledger().read().positions()).containsEntry("slow", Position.at(0));
    assertThat(queued()).isEmpty();
  }

  @Test
  void aCheckpointThatArrivesAgainChangesNothing() throws IOException {
    Map<String, byte[]> sent = new HashMap<>();
    whilePaused.add(() -> sent.put(queued().get(0), disk.open(queued().get(0)).readAllBytes()));
    advance(slow, "slow", 7);
    advance(slow, "slow", 8);

    String path = sent.keySet().iterator().next();
    disk.write(path, sent.get(path));
    advance(quick, "quick", 2);

    assertThat(quick.lastSeen().positions()).containsEntry("slow", Position.at(8));
    assertThat(queued()).isEmpty();
  }

  @Test
  void aSealWhileItWaitsMakesItsFileLate() throws IOException {
    String name = slow.freshStagedName();
    slow.create(name).finish();
    whilePaused.add(
        () -> {
          quick.inherit(YEAR.endMillis());
          advance(quick, "quick", 2);
          assertThat(quick.lastSeen().files()).singleElement().matches(StagedFile::late);
        });

    slow.checkpoint(Map.of(), List.of(openFile(name)), Evidence.NONE);

    assertThat(whilePaused).isEmpty();
    assertThat(slow.lastSeen().files()).singleElement().matches(StagedFile::late);
  }

  @Test
  void aLaterVersionsCheckpointIsLeftToItsWriter() throws IOException {
    whilePaused.add(
        () -> {
          String path = queued().get(0);
          ObjectNode body = RecordFormat.decode(disk.open(path).readAllBytes(), path).body();
          disk.delete(path);
          disk.write(path, RecordFormat.encode(body.put("novelty", 1)));
          advance(quick, "quick", 2);
        });

    advance(slow, "slow", 7);

    assertThat(quick.lastSeen().positions())
        .containsEntry("slow", Position.at(0))
        .containsEntry("quick", Position.at(2));
    assertThat(slow.positions()).containsEntry("slow", Position.at(7));
  }

  @Test
  void aSideFileThatIsPrunedWhileItIsWrittenOnlyLosesTheRace() throws IOException {
    beforeNaming.clear();
    underSideFile.add(
        () -> {
          advance(quick, "quick", 1);
          throw new NoSuchFileException("pruned");
        });

    slow.checkpoint(
        IntStream.range(0, 300)
            .boxed()
            .collect(
                Collectors.toMap(
                    stream -> "s" + stream, stream -> new Progress(Position.at(1), 0))),
        List.of(),
        Evidence.NONE);

    assertThat(underSideFile).isEmpty();
    assertThat(slow.positions()).hasSize(301);
  }

  @Test
  void itsFileKeepsEveryField() throws IOException {
    Checkpoint checkpoint =
        new Checkpoint(
            "ab12",
            new WriterState(
                "7@host", ENROLMENT.participant(), 2, 3, 4, List.of(openFile("_ab12-2"))),
            ENROLMENT.template(),
            5,
            Set.of("_ab12-1"),
            Map.of(
                "s",
                new Progress(new Position(6, "print"), 7),
                "gone",
                new Progress(Position.FORGOTTEN, 0)),
            new Evidence(
                Map.of("s", new StreamTime(8, 9)),
                List.of(new Sender("id", "web1", "logs", "topic", true)),
                List.of(
                    new PendingAction(PendingAction.Kind.LOST, YEAR, "s from offset 1 to 2", 0))));
    CheckpointFormat format = new CheckpointFormat(RelativePaths.of(slow.ledger().directory()));

    assertThat(format.decode(format.encode(checkpoint), "path")).isEqualTo(checkpoint);
  }

  private Membership join(String stream) throws IOException {
    return new StateDirectory(ledgers, "k1", Duration.ofMinutes(10), incident -> {})
        .join(Claim.resuming("group", Set.of(stream)), ENROLMENT, Replay.LOCAL);
  }

  private List<String> queued() {
    return disk.paths().stream().filter(path -> path.contains(".queued")).toList();
  }

  private static void advance(Membership writer, String stream, long offset) throws IOException {
    writer.checkpoint(
        Map.of(stream, new Progress(Position.at(offset), 0)), List.of(), Evidence.NONE);
  }

  private static StagedFile openFile(String name) {
    return new StagedFile(
        name, new Target("/out/2022/log", ".gz", YEAR), 10, 11, 12, false, "00", false);
  }

  private static void runNext(Deque<Storage.Work> steps) {
    try {
      if (!steps.isEmpty()) {
        steps.remove().run();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aFollowerClearsWhatADeadLeaderHasLeft() throws IOException {
    beforeNaming.clear();
    disk.write(slow.ledger().recordsDirectory() + "/_dead-2.queued", new byte[0]);
    whilePaused.add(
        () -> {
          Map<String, byte[]> undeleted = new HashMap<>();
          for (String path : queued()) {
            undeleted.put(path, disk.open(path).readAllBytes());
          }
          advance(quick, "quick", 2);
          for (var file : undeleted.entrySet()) {
            disk.write(file.getKey(), file.getValue());
          }
        });

    advance(slow, "slow", 7);

    assertThat(quick.lastSeen().positions()).containsEntry("slow", Position.at(7));
    assertThat(queued()).isEmpty();
  }
}
