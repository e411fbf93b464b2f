package io.dateline.iceberg.write;

import io.dateline.api.event.Event;
import io.dateline.api.event.Rejected;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.Encoders;
import io.dateline.api.format.TableSchema;
import io.dateline.api.format.UnwritableException;
import io.dateline.iceberg.catalog.Warehouse;
import io.dateline.iceberg.layout.Periods;
import io.dateline.iceberg.table.DataFileWriting;
import io.dateline.iceberg.table.FileNotes;
import io.dateline.landing.storage.TableRefusedException;
import io.dateline.landing.storage.Tables;
import io.dateline.parquet.ParquetFiles;
import io.dateline.parquet.TableColumns;
import io.dateline.parquet.write.ParquetWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** One writer's data files. Each table is read once between two commits. */
public final class IcebergEncoders implements Encoders {
  private record Table(
      TableColumns columns,
      Partitioner partitioner,
      RequiredColumns required,
      ParquetWriter.Options options,
      String id) {}

  /** {@code partition} is that of all its rows, once it is known that they have one. */
  private static final class Directory {
    final Table table;
    @Nullable String partition;

    Directory(Table table) {
      this.table = table;
    }
  }

  private final Warehouse warehouse;
  private final Periods periods;
  private final ParquetFiles files;
  private final RefusedColumns refusedColumns;
  private final Map<String, UnwritableException> refusals = new HashMap<>();
  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, Directory> directories = new HashMap<>();

  public IcebergEncoders(
      Warehouse warehouse, Periods periods, ParquetFiles files, RefusedColumns refusedColumns) {
    this.refusedColumns = refusedColumns;
    this.warehouse = warehouse;
    this.periods = periods;
    this.files = files;
  }

  @Override
  public String splitOf(String path, Event event) throws IOException, UnwritableException {
    Directory directory = directories.get(path);
    if (directory == null) {
      directory = new Directory(writableTable(Tables.nameOf(path)));
      directories.put(path, directory);
    }
    Table table = directory.table;
    if (!table.required().isEmpty()) {
      table.required().check(files.rowOf(event));
    }
    if (directory.partition != null) {
      return directory.partition;
    }
    String partition = table.partitioner().partitionOf(files.rowOf(event));
    directory.partition = table.partitioner().followsPeriod() ? partition : null;
    return partition;
  }

  @Override
  public Encoder open(TableSchema schema, String split) throws IOException {
    Table table = tableNamed(Tables.nameOf(schema.table()));
    return files.open(
        table.options().noting(new FileNotes(table.id(), split).asMap()), table.columns());
  }

  @Override
  public boolean isFull() {
    return files.areFull();
  }

  @Override
  public void reset() {
    tables.clear();
    refusals.clear();
    directories.clear();
    files.reset();
  }

  private Table writableTable(String name) throws IOException, UnwritableException {
    UnwritableException refusal = refusals.get(name);
    if (refusal == null) {
      try {
        return tableNamed(name);
      } catch (TableRefusedException e) {
        refusal = new UnwritableException(Rejected.Reason.TABLE_REFUSED, e.fault().detail());
        refusals.put(name, refusal);
      }
    }
    throw refusal;
  }

  private Table tableNamed(String name) throws IOException {
    Table table = tables.get(name);
    if (table == null) {
      TableSchemaStore store =
          new TableSchemaStore(warehouse, name, files.holdChangeRecords(), refusedColumns);
      refusedColumns.offerAgainTo(store);
      TableMetadata metadata = store.table();
      table =
          new Table(
              new TableColumns(store),
              new Partitioner(name, metadata, store.schema(), periods),
              new RequiredColumns(name, metadata, store.schema(), periods.zone()),
              DataFileWriting.optionsFor(metadata, periods.zone()),
              metadata.uuid());
      tables.put(name, table);
    }
    return table;
  }
}
