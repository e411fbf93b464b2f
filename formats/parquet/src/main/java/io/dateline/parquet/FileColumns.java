package io.dateline.parquet;

import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.write.Cells;
import io.dateline.parquet.write.ParquetWriter;
import io.dateline.parquet.write.Shredder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one file. One thread splits its rows into blocks, and any thread encodes those, in
 * the order in which they ended.
 */
final class FileColumns {
  private final Shredder rows;
  private final Queue<Cells> ended = new ConcurrentLinkedQueue<>();
  private final ParquetWriter writer;

  /** After one, the file is of no use. */
  private @Nullable IOException failure;

  FileColumns(Schema schema, ParquetWriter.Options options, OutputStream out) throws IOException {
    this.rows = new Shredder(schema, options);
    this.writer = new ParquetWriter(schema, options, out);
  }

  Shredder rows() {
    return rows;
  }

  void endBlock() {
    ended.add(rows.endBlock());
  }

  /** Does nothing if others have encoded every block that has ended. */
  synchronized void encodeOldestBlock() throws IOException {
    if (failure != null) {
      throw failure;
    }
    Cells block = ended.poll();
    if (block != null) {
      try {
        writer.write(block);
      } catch (IOException e) {
        failure = e;
        throw e;
      }
      rows.reuse(block);
    }
  }

  /** Comes after the last block has ended. */
  synchronized void finish() throws IOException {
    do {
      encodeOldestBlock();
    } while (!ended.isEmpty());
    writer.finish();
  }
}
