package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Claim;
import io.dateline.api.Host;
import io.dateline.api.Replay;
import io.dateline.api.admin.PartitionGrid;
import io.dateline.api.admin.SinkSummary;
import io.dateline.api.admin.SinkWatch;
import io.dateline.api.config.Problems;
import io.dateline.api.config.Settings;
import io.dateline.landing.admin.LandingAdmin;
import io.dateline.landing.ledger.Enrolment;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Participant;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.StateDirectory;
import io.dateline.landing.storage.Location;
import io.dateline.landing.storage.MemoryStorage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a monitor learns of a root, and what that costs. */
class WatchTest {
  private static final LocalDate YESTERDAY = LocalDate.parse("2022-06-07");
  private static final String FILE = "/log.1-0123456789abcdef-";

  private final Random random = new Random(1);
  private long nowMillis = Instant.parse("2022-06-08T09:30:00Z").toEpochMilli();
  private int listings;
  private boolean isCheap = true;
  private final MemoryStorage disk =
      new MemoryStorage() {
        @Override
        public List<String> list(String directory) {
          listings++;
          return super.list(directory);
        }

        @Override
        public boolean hasCheapListings() {
          return isCheap;
        }
      };

  @Test
  void everyTableOfEveryWeekCanBeReached() throws IOException {
    landTables();
    land("/out/old/2022-05-30", 9, true);
    SinkWatch watch = watch("/out/%{table}/%Y-%m-%d");

    SinkSummary.Day day = watch.summary().yesterday().orElseThrow();
    assertThat(day.date()).isEqualTo(YESTERDAY);
    assertThat(day.tables()).isEqualTo(new SinkSummary.Share(58, 60));
    assertThat(day.events()).isEqualTo(60 * 5);
    assertThat(day.neverMarked()).as("while the day is held").isEmpty();

    PartitionGrid week = watch.grid(Optional.empty());
    assertThat(week.days()).hasSize(7).startsWith("2022-06-08", "2022-06-07");
    assertThat(week.rows()).hasSize(60);
    assertThat(week.rows().get(59).cells())
        .extracting(PartitionGrid.Cell::state)
        .startsWith(PartitionGrid.State.EMPTY, PartitionGrid.State.COMPLETE);
    assertThat(watch.grid(Optional.of(YESTERDAY.minusDays(7))).rows())
        .extracting(PartitionGrid.Row::table)
        .containsExactly("old");
  }

  @Test
  void aPartitionWithOnlyItsMarkerIsNotComplete() throws IOException {
    land("/out/kept/2022-06-07", 2, true);
    disk.write("/out/taken/2022-06-07/_SUCCESS", new byte[0]);
    SinkWatch watch = watch("/out/%{table}/%Y-%m-%d");

    SinkSummary.Day day = watch.summary().yesterday().orElseThrow();
    assertThat(day.tables()).isEqualTo(new SinkSummary.Share(1, 2));
    assertThat(day.partitions()).isEqualTo(new SinkSummary.Share(1, 2));
    assertThat(day.emptied()).isEqualTo(1);
    assertThat(watch.grid(Optional.empty()).rows())
        .extracting(row -> row.cells().get(1).state().name())
        .containsExactly("COMPLETE", "EMPTIED");
  }

  @Test
  void aDayOfHoursIsOneCellAndIsCompleteOnlyWithItsLastHour() throws IOException {
    for (int hour = 0; hour < 23; hour++) {
      land("/out/2022-06-07/%02d/h=web".formatted(hour), 2, true);
    }
    String path = "/out/%Y-%m-%d/%H/h=%{host}";
    SinkSummary.Day day = watch(path).summary().yesterday().orElseThrow();
    assertThat(day.partitions()).isEqualTo(new SinkSummary.Share(23, 23));
    assertThat(day.tables()).isEqualTo(new SinkSummary.Share(0, 1));

    land("/out/2022-06-07/23/h=web", 2, true);

    PartitionGrid.Row row = watch(path).grid(Optional.empty()).rows().get(0);
    assertThat(row.table()).isEqualTo("web");
    assertThat(row.cells().get(1).state()).isEqualTo(PartitionGrid.State.COMPLETE);
    assertThat(row.cells().get(1).partitions()).hasSize(24);
  }

  @Test
  void aSealedPartitionWithNoMarkerIsNeverMarkedUnlessALedgerOwesIt() throws IOException {
    String path = "/out/%{table}/%Y-%m-%d";
    long midnightMillis = Instant.parse("2022-06-08T00:00:00Z").toEpochMilli();
    landTables();
    disk.write("/out/flumes/2022-06-07/FlumeData.1", new byte[1]);
    String participant = Participant.idOf(path, "logs");
    Partition owed =
        new Partition("/out/t00/2022-06-07", path, midnightMillis, "", Map.of(), true, false);
    new StateDirectory(
            new Ledgers(disk, "/out/_dateline", environment()),
            "k1",
            Duration.ofMinutes(10),
            incident -> {})
        .join(
            Claim.resuming("scope", Set.of("s")),
            new Enrolment("file://", path, participant),
            Replay.LOCAL)
        .ledger()
        .update(
            state ->
                state.withCompletion(
                    completion ->
                        completion
                            .withParticipant(
                                participant,
                                before ->
                                    before.readyUntil(midnightMillis).sealedUntil(midnightMillis))
                            .with(List.of(PendingAction.of(PendingAction.Kind.MARK, owed)))));

    assertThat(watch(path).summary().yesterday().orElseThrow().neverMarked())
        .containsExactly("t01/2022-06-07");
  }

  @Test
  void minutesWithNoEventsCostNoListing() throws IOException {
    land("/out/orders/2022-06-07/0930", 4, true);
    land("/out/users/2022-06-07/2359", 4, true);
    SinkWatch watch = watch("/out/%{table}/%Y-%m-%d/%H%M");

    assertThat(watch.grid(Optional.empty()).rows()).hasSize(2);
    assertThat(watch.summary().yesterday().orElseThrow().partitions())
        .isEqualTo(new SinkSummary.Share(2, 2));
    assertThat(listings).isLessThan(25);
  }

  @ParameterizedTest
  @CsvSource({"true, 160", "false, 8"})
  void aPageThatStaysOpenKeepsToItsRationAndStillSeesChanges(boolean cheap, int perMinute)
      throws IOException {
    isCheap = cheap;
    landTables();
    SinkWatch watch = watch("/out/%{table}/%Y-%m-%d");
    watch.grid(Optional.empty());
    assertThat(listings).as("the first look").isBetween(420, 430);
    disk.write("/out/t00/2022-06-07/_SUCCESS", new byte[0]);

    listings = 0;
    int minutes = cheap ? 8 : 2 * 60;
    for (int look = 0; look < 2 * minutes; look++) {
      nowMillis += 30_000;
      watch.summary();
      watch.grid(Optional.empty());
    }

    assertThat(listings).isLessThanOrEqualTo(perMinute * minutes);
    assertThat(watch.summary().yesterday().orElseThrow().tables().complete()).isEqualTo(59);
  }

  @Test
  void whatTheRationDoesNotCoverIsSaidToBeUnlisted() throws IOException {
    isCheap = false;
    for (int table = 0; table < 2400; table++) {
      land("/out/t" + table + "/2022-06-07", 1, true);
    }
    SinkWatch watch = watch("/out/%{table}/%Y-%m-%d");

    assertThat(watch.summary().yesterday().orElseThrow().unlisted()).isEqualTo(401);
    nowMillis += Duration.ofMinutes(55).toMillis();
    assertThat(watch.summary().yesterday().orElseThrow().unlisted()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/out/%m-%d", "/out", "/out/%Y/%t", "/out/%Y-%m-%d/%H%M%S"})
  void aPathWithNoDatesOrEndlessPartitionsHasNoGrid(String path) throws IOException {
    assertThat(watch(path).grid(Optional.empty()).days()).isEmpty();
    assertThat(listings).isLessThan(10);
  }

  private void landTables() throws IOException {
    for (int table = 0; table < 60; table++) {
      land("/out/t%02d/2022-06-07".formatted(table), 5, table >= 2);
    }
  }

  private void land(String partition, int events, boolean isMarked) throws IOException {
    disk.write(partition + FILE + events, new byte[1]);
    if (isMarked) {
      disk.write(partition + "/_SUCCESS", new byte[0]);
    }
  }

  private SinkWatch watch(String path) throws IOException {
    Settings settings =
        Settings.of(
            "test", Map.of("hdfs.path", "file://" + path, "hdfs.timeZone", "UTC"), new Problems());
    Destination configured =
        Fixtures.configure(settings, new Host(List.of(), Map.of())).orElseThrow();
    return new LandingAdmin(
            new Destination(
                configured.options(),
                new Location("file://", path, () -> disk),
                configured.zone(),
                environment()))
        .watch();
  }

  private Environment environment() {
    return Environments.inline("test", () -> Instant.ofEpochMilli(nowMillis), random);
  }
}
