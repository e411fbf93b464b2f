package io.dateline.parquet;

import io.dateline.api.event.BodyLayout;
import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.UnwritableException;
import io.dateline.api.metrics.Counters;
import io.dateline.parquet.write.ParquetWriter;
import io.dateline.parquet.write.Row;
import java.nio.file.Path;
import java.util.List;

/** What one writer's Parquet files share. For that writer's thread. */
public final class ParquetFiles {
  private final Bodies bodies;
  private final Path spoolDirectory;
  private final RescueReport rescues;
  private final RowGroupPermits permits = new RowGroupPermits();
  private Spool spool;

  public ParquetFiles(List<BodyLayout> layouts, Path spoolDirectory, Counters counters) {
    this.bodies = new Bodies(layouts);
    this.spoolDirectory = spoolDirectory;
    this.rescues = new RescueReport(counters);
    this.spool = new Spool(spoolDirectory);
  }

  public boolean holdChangeRecords() {
    return bodies.areChangeRecords();
  }

  /** Valid until the next call. Appending the same event does not parse it again. */
  public Row rowOf(Event event) throws UnwritableException {
    return bodies.rowOf(event);
  }

  public Encoder open(ParquetWriter.Options options, TableColumns columns) {
    return new ParquetEncoder(new FileParts(options, bodies, columns, spool, rescues, permits));
  }

  public boolean areFull() {
    return spool.isFull();
  }

  /** Comes after every file is closed or abandoned. */
  public void reset() {
    permits.giveAllBack();
    spool.close();
    spool = new Spool(spoolDirectory);
  }
}
