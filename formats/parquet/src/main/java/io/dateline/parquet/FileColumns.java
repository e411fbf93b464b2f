package io.dateline.parquet;

import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.write.Cells;
import io.dateline.parquet.write.ParquetWriter;
import io.dateline.parquet.write.Shredder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one file. One thread splits its rows into blocks, and any thread encodes those, in
 * the order in which they ended.
 */
final class FileColumns {
  private final Shredder rows;
  private final Queue<Cells> ended = new ConcurrentLinkedQueue<>();
  private final ParquetWriter writer;

  private final ReentrantLock encoding = new ReentrantLock();

  /** After one, the file is of no use. */
  private @Nullable IOException failure;

  FileColumns(Schema schema, ParquetWriter.Options options, OutputStream out) throws IOException {
    this.rows = new Shredder(schema, options, this::encodeAtOnce);
    this.writer = new ParquetWriter(schema, options, out);
  }

  Shredder rows() {
    return rows;
  }

  void endBlock() {
    ended.add(rows.endBlock());
  }

  /** For a pool, whose threads must not wait for each other: whoever is at work does it all. */
  void encodeUnlessBusy() throws IOException {
    while (!ended.isEmpty() && encoding.tryLock()) {
      try {
        encodeOldestBlock();
      } finally {
        encoding.unlock();
      }
    }
  }

  /** Returns once no more than so many ended blocks wait. */
  void encodeDownTo(int blocks) throws IOException {
    while (ended.size() > blocks) {
      encoding.lock();
      try {
        encodeOldestBlock();
      } finally {
        encoding.unlock();
      }
    }
  }

  /** Comes after the last block has ended. */
  void finish() throws IOException {
    encoding.lock();
    try {
      do {
        encodeOldestBlock();
      } while (!ended.isEmpty());
      writer.finish();
    } finally {
      encoding.unlock();
    }
  }

  private void encodeAtOnce(Cells block) throws IOException {
    ended.add(block);
    encodeDownTo(0);
  }

  private void encodeOldestBlock() throws IOException {
    if (failure != null) {
      throw failure;
    }
    Cells block = ended.poll();
    if (block != null) {
      try {
        writer.write(block);
      } catch (IOException | RuntimeException e) {
        failure =
            e instanceof IOException known
                ? known
                : new IOException("Cannot encode a Parquet file", e);
        throw e;
      }
      rows.reuse(block);
    }
  }
}
