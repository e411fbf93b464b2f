package io.dateline.parquet;

import static java.util.Objects.requireNonNull;

import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.UnwritableException;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.write.Cells;
import io.dateline.parquet.write.Row;
import io.dateline.parquet.write.Shredder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a file's columns as its rows come, with the schema that the table has now. The writer's
 * thread only splits the rows, and the pool encodes them. It takes no row with a new key.
 */
final class StreamingEncoder implements Encoder {
  private static final int MAX_WAITING_BLOCKS = 6;

  private final FileParts parts;
  private final Schema schema;
  private final SpooledBytes encoded;
  private final Runnable givePermitBack;

  /** Null once the last block has ended, so that a file that awaits its commit has no row group. */
  private @Nullable FileColumns columns;

  private boolean hasLastRow;

  StreamingEncoder(FileParts parts, GatheredRows first, Runnable givePermitBack)
      throws IOException {
    this.parts = parts;
    this.schema = parts.table().settle();
    this.encoded = new SpooledBytes(parts.spool());
    this.givePermitBack = givePermitBack;
    this.columns = new FileColumns(schema, parts.options(), encoded);
    first.addTo(columns);
  }

  @Override
  public boolean blockFits(Event event) {
    return !requireNonNull(columns).rows().block().isFull();
  }

  /** The last block also finishes the file, so it counts even with no rows. */
  @Override
  public int blockBytes() {
    if (columns == null) {
      return 0;
    }
    Cells block = columns.rows().block();
    return hasLastRow || block.rows() > 0 ? Math.max(1, block.heapBytes()) : 0;
  }

  @Override
  public boolean append(Event event, long nowMillis) throws IOException, UnwritableException {
    FileColumns open = requireNonNull(columns);
    Shredder rows = open.rows();
    if (rows.block().rows() == 0) {
      open.encodeDownTo(MAX_WAITING_BLOCKS);
    }
    Bodies bodies = parts.bodies();
    if (bodies.areUtf8()
        && rows.addIfRegular(event.body(), 0, event.body().length, bodies.originOf(event))) {
      return true;
    }
    Row row = bodies.rowOf(event);
    boolean hasColumns = parts.table().hasColumnsFor(schema, row.json());
    if (hasColumns) {
      rows.add(row);
      bodies.release();
    }
    return hasColumns;
  }

  @Override
  public void finish() {
    hasLastRow = true;
    parts.rescues().add(parts.table().name(), schema, requireNonNull(columns).rows());
  }

  @Override
  public Supplier<ByteBuffer> endBlock() {
    FileColumns open = requireNonNull(columns);
    boolean isLast = hasLastRow;
    open.endBlock();
    columns = isLast ? null : open;
    return () -> {
      try {
        if (isLast) {
          open.finish();
          encoded.close();
          givePermitBack.run();
        } else {
          open.encodeUnlessBusy();
        }
        return ByteBuffer.allocate(0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Override
  public void writeEnd(OutputStream file) throws IOException {
    encoded.copyTo(file);
  }
}
