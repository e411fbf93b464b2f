package io.dateline.parquet;

import static java.util.Objects.requireNonNull;

import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.UnwritableException;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.write.Row;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Only checks and gathers a file's rows, and makes columns of them when it ends. So its schema has
 * every key that it holds, and its row groups are large however many files are open.
 */
final class GatheringEncoder implements Encoder {
  private final FileParts parts;
  private final GatheredRows rows;
  private @Nullable Schema schema;

  GatheringEncoder(FileParts parts) {
    this.parts = parts;
    this.rows = new GatheredRows(parts.spool());
  }

  GatheredRows rows() {
    return rows;
  }

  @Override
  public boolean blockFits(Event event) {
    return rows.blockFits(event.body().length);
  }

  /** A small last block stays where it is, so that a small file never touches the spool. */
  @Override
  public int blockBytes() {
    return schema != null && rows.blockIsSmall() ? 0 : rows.blockBytes();
  }

  @Override
  public boolean append(Event event, long nowMillis) throws UnwritableException {
    Row row = parts.bodies().rowOf(event);
    parts.table().observe(row.json());
    rows.add(row);
    parts.bodies().release();
    return true;
  }

  @Override
  public void finish() throws IOException {
    schema = parts.table().settle();
  }

  @Override
  public Supplier<ByteBuffer> endBlock() {
    Runnable spooling = rows.endBlock();
    return () -> {
      spooling.run();
      return ByteBuffer.allocate(0);
    };
  }

  @Override
  public void writeEnd(OutputStream file) throws IOException {
    Schema settled = requireNonNull(schema);
    RowGroupPermits.whileClosing(
        () -> {
          OutputStream out = new BufferedOutputStream(file, 1 << 16);
          FileColumns columns = new FileColumns(settled, parts.options(), out);
          rows.addTo(columns);
          columns.endBlock();
          columns.finish();
          out.flush();
          parts.rescues().add(parts.table().name(), settled, columns.rows());
        });
  }
}
