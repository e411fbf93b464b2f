package io.dateline.iceberg.table;

import io.dateline.iceberg.catalog.Warehouse;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Transaction;

/** One reading of an Iceberg table. */
final class TableReading implements Tables.Table {
  private final Warehouse warehouse;
  private final Copies copies;
  private final BaseTable table;
  private final Marks marks;
  private final ZoneId zone;
  private final long completeMillis;

  TableReading(Warehouse warehouse, Copies copies, BaseTable table, Marks marks, ZoneId zone) {
    this.warehouse = warehouse;
    this.copies = copies;
    this.table = table;
    this.marks = marks;
    this.zone = zone;
    this.completeMillis = marks.completeMillis();
  }

  @Override
  public String id() {
    return marks.table().uuid();
  }

  @Override
  public long batchOf(String ledgerId) {
    return marks.batchOf(ledgerId);
  }

  @Override
  public Optional<String> lostVersion() {
    return marks.lostSnapshot();
  }

  @Override
  public long completeMillis() {
    return completeMillis;
  }

  @Override
  public boolean prepare(Tables.File file) throws IOException {
    return warehouse.callingOn(
        table.name(), "copy a staged file to", () -> copies.prepare(file, table));
  }

  @Override
  public boolean commit(List<Tables.File> files, Map<String, Long> batches, long untilMillis)
      throws IOException {
    Optional<String> completeUntil =
        Optional.of(untilMillis)
            .filter(millis -> millis > 0)
            .map(
                millis ->
                    DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                        Instant.ofEpochMilli(millis).atZone(zone)));
    return warehouse.callingOn(
        table.name(),
        "commit to",
        () -> {
          Transaction transaction =
              Commits.transactionOn(table.name(), table.operations(), marks.table());
          AppendFiles append = transaction.newAppend();
          files.forEach(file -> append.appendFile(copies.offer(file)));
          marks.commit(transaction, append, batches, completeUntil);
          return Commits.tryCommitting(transaction);
        });
  }

  @Override
  public void retractCompletion() throws IOException {
    warehouse.calling(
        "lower " + Marks.COMPLETE_UNTIL + " of " + table.name(),
        () -> {
          marks.retract(table);
          return true;
        });
  }
}
