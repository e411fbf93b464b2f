package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.dateline.api.Claim;
import io.dateline.api.Sink;
import io.dateline.api.completion.EventTimes;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.format.CommitMode;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.StateDirectory;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.path.Rounding;
import io.dateline.landing.storage.MemoryStorage;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two routes under one path, of which one runs but has never reached its source. */
class NewcomerTest {
  private static final long JUNE_7 = Instant.parse("2022-06-07T12:00:00Z").toEpochMilli();
  private static final long DAY = Duration.ofDays(1).toMillis();
  private static final Duration WRITER_TIMEOUT = Duration.ofMinutes(10);

  private static final String STATE = "/out/_dateline";
  private static final String NEWCOMERS = STATE + "/newcomers";
  private static final String TEMPLATE = "/out/%Y-%m-%d";

  private final Queue<Storage.Work> afterListingLedgers = new ArrayDeque<>();
  private boolean refusesNewcomers;
  private final Storage storage =
      new MemoryStorage() {
        @Override
        public Output create(String path) throws IOException {
          if (refusesNewcomers && path.startsWith(NEWCOMERS)) {
            throw new AccessDeniedException(path);
          }
          return super.create(path);
        }

        @Override
        public List<String> list(String directory) {
          List<String> names = super.list(directory);
          if (directory.equals(STATE) && !afterListingLedgers.isEmpty()) {
            assertThatCode(afterListingLedgers.remove()::run).doesNotThrowAnyException();
          }
          return names;
        }
      };
  private long nowMillis = JUNE_7 + 2 * DAY;
  private final Environment environment =
      Environments.inline("7@host", () -> Instant.ofEpochMilli(nowMillis), new Random(1));
  private final Map<LandingStore, Sink.Context> contexts = new HashMap<>();
  private final LandingStore quick = storeReading("quick");
  private final LandingStore slow = storeReading("slow");
  private Sink.Writer quickWriter;

  @BeforeEach
  void oneRouteLandsPastTheDayWhileTheOtherWaits() throws IOException {
    slow.run(LandingStore.Task.SEAL);
    quickWriter = landTwoDays(quick, "quick");
    work(quick, quickWriter);
    assertThat(day()).doesNotContain("_SUCCESS");
  }

  @Test
  void theDayCompletesWithTheBacklogOfTheSecondRoute() throws IOException {
    Sink.Writer slowWriter = landTwoDays(slow, "slow");
    for (int round = 0; round < 2; round++) {
      work(slow, slowWriter);
      work(quick, quickWriter);
    }
    assertThat(day()).contains("_SUCCESS").hasSize(3).noneMatch(name -> name.contains("late"));
  }

  @Test
  void itIsWaitedForAsLongAsItRuns() throws IOException {
    for (int round = 0; round < 3; round++) {
      nowMillis += WRITER_TIMEOUT.toMillis() / 2;
      slow.run(LandingStore.Task.SEAL);
      work(quick, quickWriter);
    }
    assertThat(day()).doesNotContain("_SUCCESS");
  }

  @Test
  void onceStoppedItHoldsNothingBack() throws IOException {
    slow.withdraw();
    work(quick, quickWriter);
    assertThat(day()).contains("_SUCCESS");
  }

  @Test
  void onceDeadItHoldsNothingBack() throws IOException {
    nowMillis += WRITER_TIMEOUT.toMillis() + 1;
    work(quick, quickWriter);
    assertThat(day()).contains("_SUCCESS");
  }

  @Test
  void aSpareAgentOfAGroupHoldsNothingBack() throws IOException {
    slow.withdraw();
    storeReading("quick").run(LandingStore.Task.SEAL);
    work(quick, quickWriter);
    assertThat(day()).contains("_SUCCESS");
  }

  @Test
  void itIsSeenEvenIfItClaimsWhileTheLedgersAreRead() throws IOException {
    afterListingLedgers.add(
        () -> {
          landTwoDays(slow, "slow");
          slow.withdraw();
        });
    assertThat(ledgers().read().participants(TEMPLATE)).hasSize(2);
    assertThat(afterListingLedgers).isEmpty();
  }

  @Test
  void recoveringDoesNotLetTheDayCompleteWithoutIt() throws IOException {
    Ledger newcomers = ledgers().at(NEWCOMERS);
    new StateDirectory(ledgers(), "", WRITER_TIMEOUT, incident -> {})
        .recover(newcomers, newcomers.read().writers().keySet());
    work(quick, quickWriter);
    assertThat(day()).doesNotContain("_SUCCESS");
  }

  @Test
  void itCanBeRetired() throws IOException {
    ledgers()
        .at(NEWCOMERS)
        .update(state -> state.retire(state.completion().participantsOf(TEMPLATE).keySet()));
    work(quick, quickWriter);
    assertThat(day()).contains("_SUCCESS");
  }

  @Test
  void aHeartbeatThatCannotBeWithdrawnLapses() throws IOException {
    refusesNewcomers = true;
    Sink.Writer slowWriter = landTwoDays(slow, "slow");
    for (int round = 0; round < 2; round++) {
      nowMillis += WRITER_TIMEOUT.toMillis() / 2;
      slowWriter.checkpointIfDue(Sink.Urgency.REQUESTED);
      work(quick, quickWriter);
    }
    work(slow, slowWriter);
    work(quick, quickWriter);
    work(slow, slowWriter);
    assertThat(day()).contains("_SUCCESS");
  }

  private List<String> day() throws IOException {
    return storage.list("/out/2022-06-07");
  }

  private Ledgers ledgers() {
    return new Ledgers(storage, STATE, environment);
  }

  private Sink.Writer landTwoDays(LandingStore store, String stream) throws IOException {
    Sink.Writer writer = store.claim(Claim.resuming(stream, Set.of(stream)));
    Fixtures.write(
        contexts.get(store),
        writer,
        Batch.of(
            stream,
            Position.at(3),
            Stream.of(JUNE_7, JUNE_7 + DAY, JUNE_7 + DAY)
                .map(millis -> Event.read(new byte[1], 0, millis, Headers.NONE))
                .toList()));
    return writer;
  }

  private void work(LandingStore store, Sink.Writer writer) throws IOException {
    for (int round = 0; round < 4; round++) {
      nowMillis += 2000;
      writer.checkpointIfDue(Sink.Urgency.REQUESTED);
      for (LandingStore.Task task : LandingStore.Task.values()) {
        store.run(task);
      }
    }
  }

  private LandingStore storeReading(String stream) {
    SinkOptions options =
        Fixtures.options(
            new PathTemplate(TEMPLATE, "log", ZoneOffset.UTC, Rounding.NONE),
            CommitMode.SYNC,
            new RollPolicy(0, 0, 0, 0),
            100,
            WRITER_TIMEOUT,
            Fixtures.completion(true, Duration.ofMinutes(10), false, Optional.empty()));
    Sink.Context context =
        Fixtures.context(
            stream,
            List.of(Fixtures.partitions(() -> Map.of(stream, 3L), environment.timer())),
            new EventTimes(environment.clock(), environment.timer()));
    LandingStore store = new LandingStore(options, () -> storage, environment, context);
    contexts.put(store, context);
    return store;
  }
}
