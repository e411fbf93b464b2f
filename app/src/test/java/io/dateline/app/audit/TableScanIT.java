package io.dateline.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.Host;
import io.dateline.api.config.Problems;
import io.dateline.api.config.Settings;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.iceberg.IcebergSinkType;
import io.dateline.landing.LandingSink;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.sink.CommandWriter;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading an Iceberg table while its small files are joined. */
class TableScanIT {
  private static final long DAY_MILLIS = 86_400_000;
  private static final long MIDNIGHT = Instant.parse("2022-06-02T00:00:00Z").toEpochMilli();
  @TempDir Path dir;

  @Test
  void aMergeHidesNothingAndIsRefusedOnlyWhereItTakesAFileThatWasReadStaged() throws IOException {
    Map<String, String> settings =
        Map.of(
            "iceberg.catalog.type",
            "hadoop",
            "iceberg.catalog.warehouse",
            "file://" + dir,
            "iceberg.table",
            "ods.t",
            "iceberg.timeZone",
            "UTC");
    LandingSink sink =
        (LandingSink)
            new IcebergSinkType()
                .configure(
                    "k",
                    Settings.of("test", settings, new Problems()),
                    new Host(List.of(), Map.of()))
                .orElseThrow();
    Destination destination = sink.destination();
    Scope scope = new Scope(destination.template(), MIDNIGHT, MIDNIGHT + DAY_MILLIS, Duration.ZERO);
    try (CommandWriter writer = new CommandWriter(destination, "");
        Storage storage = destination.connect();
        Spill<Sighting> spill = Sighting.spillIn(dir)) {
      writer.claim(stream -> false);
      for (int id = 0; id < 2; id++) {
        Event event =
            Event.read(("{\"id\":" + id + "}").getBytes(UTF_8), id, MIDNIGHT, Headers.NONE);
        writer.write(List.of(Batch.of("s", Position.at(id + 1), List.of(event))), List.of());
        writer.checkpoint();
      }
      Overview listing = destination.readLedgers(storage);
      writer.release();
      FileScan scan = new FileScan(destination, storage, scope, spill);
      FileScan overtaken = new FileScan(destination, storage, scope, spill);
      scan.listWitnesses();
      overtaken.listWitnesses();
      Tables tables = storage.tables().orElseThrow();
      assertThat(
              tables.find("ods.t").orElseThrow().commit(List.of(), Map.of(), MIDNIGHT + DAY_MILLIS))
          .isTrue();
      tables.maintain("ods.t", () -> {});

      scan.readAll(destination.readLedgers(storage), line -> {});

      assertThat(scan.files()).map(SeenFile::events).containsExactly(2L);
      Scope nextDay =
          new Scope(
              destination.template(),
              MIDNIGHT + DAY_MILLIS,
              MIDNIGHT + 2 * DAY_MILLIS,
              Duration.ZERO);
      new FileScan(destination, storage, nextDay, spill)
          .readAll(destination.readLedgers(storage), line -> {});
      assertThat(nextDay.find(storage)).map(Tally::absence).containsExactly(Outcome.MISSING);

      // As if the last file had still been staged when it was read.
      String ledger = listing.ledgers().firstKey();
      StagedFile last = listing.files().findAny().orElseThrow();
      storage.write(last.stagedPath(ledger), new byte[0]);
      assertThatThrownBy(() -> overtaken.readAll(listing, line -> {}))
          .hasMessageContaining("merged");
    }
  }
}
