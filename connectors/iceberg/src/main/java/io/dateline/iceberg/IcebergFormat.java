package io.dateline.iceberg;

import io.dateline.api.event.BodyLayout;
import io.dateline.api.format.CommitMode;
import io.dateline.api.format.Decoder;
import io.dateline.api.format.Encoders;
import io.dateline.api.format.Format;
import io.dateline.api.metrics.Counters;
import io.dateline.iceberg.layout.DataFileNames;
import io.dateline.iceberg.layout.Periods;
import io.dateline.iceberg.layout.TimeColumns;
import io.dateline.iceberg.write.IcebergEncoders;
import io.dateline.iceberg.write.RefusedColumns;
import io.dateline.parquet.ParquetDecoder;
import io.dateline.parquet.ParquetFiles;
import io.dateline.parquet.read.ParquetReader;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;

/** Parquet files with the columns, field ids and partitions of the tables that they are for. */
final class IcebergFormat implements Format {
  /** A table may fill these itself, so an audit leaves them out of both sides. */
  private static final Set<String> TIME_KEYS =
      Set.of(TimeColumns.TIME, TimeColumns.SPARE_TIME, TimeColumns.DAY, TimeColumns.HOUR);

  private final SharedConnection connection;
  private final Periods periods;
  private final Path spoolDirectory;
  private final RefusedColumns refused = new RefusedColumns();
  private final List<BodyLayout> layouts = new CopyOnWriteArrayList<>();

  IcebergFormat(SharedConnection connection, Periods periods, Path spoolDirectory) {
    this.connection = connection;
    this.periods = periods;
    this.spoolDirectory = spoolDirectory;
  }

  @Override
  public String name() {
    return "Iceberg";
  }

  @Override
  public String extension() {
    return DataFileNames.SUFFIX;
  }

  @Override
  public CommitMode commitMode() {
    return CommitMode.ON_ROLL;
  }

  @Override
  public boolean writesAtEnd() {
    return true;
  }

  @Override
  public void expect(BodyLayout bodies) {
    layouts.add(bodies);
  }

  @Override
  public Encoders encoders(RandomGenerator random, Counters counters) {
    return new IcebergEncoders(
        connection.warehouse(),
        periods,
        new ParquetFiles(layouts, spoolDirectory, counters),
        refused);
  }

  @Override
  public Optional<Decoder> decoder(String suffix) {
    return Optional.of(
        new ParquetDecoder(
            layouts,
            periods.zone(),
            TIME_KEYS,
            name -> DataFileNames.periodOf(name).map(this::rowsOf).orElse(ParquetReader.Rows.ALL)));
  }

  private ParquetReader.Rows rowsOf(LocalDateTime period) {
    String name = periods.nameOf(period);
    return new ParquetReader.Rows(
        List.of(TimeColumns.SPARE_TIME, TimeColumns.TIME),
        (micros, isLocal) -> periods.nameOf(periods.localOf(micros, isLocal)).equals(name));
  }
}
