package io.dateline.parquet;

import static java.util.Objects.requireNonNull;

import io.dateline.api.format.UnwritableException;
import io.dateline.parquet.json.JsonTape;
import io.dateline.parquet.write.Bytes;
import io.dateline.parquet.write.Origin;
import io.dateline.parquet.write.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * The checked rows of a file that has no columns yet: the last block in memory, and the others in
 * the spool.
 */
final class GatheredRows {
  private static final int FULL_BLOCK_BYTES = 256 << 10;

  // Before a row's text come its length, whether it is a log line, its place in Kafka and its time.
  private static final int IS_LINE_AT = Integer.BYTES;
  private static final int PARTITION_AT = IS_LINE_AT + 1;
  private static final int OFFSET_AT = PARTITION_AT + Integer.BYTES;
  private static final int TIME_AT = OFFSET_AT + Long.BYTES;
  private static final int TEXT_AT = TIME_AT + Long.BYTES;

  private final Spool spool;
  private final List<CompletableFuture<Spool.Extent>> spooled = new ArrayList<>();
  private Bytes block = new Bytes(0);
  private boolean isBusy;
  private long textBytes;

  GatheredRows(Spool spool) {
    this.spool = spool;
  }

  long textBytes() {
    return textBytes;
  }

  boolean blockFits(int rowBytes) {
    return block.length() == 0 || block.length() + TEXT_AT + rowBytes <= FULL_BLOCK_BYTES;
  }

  int blockBytes() {
    return block.array().length;
  }

  boolean blockIsSmall() {
    return blockBytes() <= FULL_BLOCK_BYTES / 4;
  }

  void add(Row row) {
    if (isBusy && block.length() == 0) {
      block = new Bytes(FULL_BLOCK_BYTES);
    }
    JsonTape json = row.json();
    int length = json.end(0) - json.start(0);
    block.writeInt(length);
    block.write(row.isLogLine() ? 1 : 0);
    block.writeInt(row.origin().kafkaPartition());
    block.writeLong(row.origin().kafkaOffset());
    block.writeLong(row.origin().timeMillis());
    block.write(json.bytes(), json.start(0), length);
    textBytes += length;
  }

  /** The result moves the block to the spool, on any thread. */
  Runnable endBlock() {
    Bytes ended = block;
    CompletableFuture<Spool.Extent> extent = new CompletableFuture<>();
    spooled.add(extent);
    block = new Bytes(0);
    isBusy = ended.length() > FULL_BLOCK_BYTES * 3 / 4;
    return () -> {
      try {
        extent.complete(spool.write(ended));
      } catch (IOException e) {
        extent.completeExceptionally(e);
        throw new UncheckedIOException(e);
      } finally {
        // Whatever was thrown, nobody may wait for ever.
        extent.cancel(/* mayInterruptIfRunning= */ false);
      }
    };
  }

  void addTo(FileColumns columns) throws IOException {
    byte[] rows = {};
    for (CompletableFuture<Spool.Extent> each : spooled) {
      Spool.Extent extent;
      try {
        extent = each.join();
      } catch (CompletionException e) {
        throw (IOException) requireNonNull(e.getCause());
      }
      rows = spool.read(extent, rows);
      addRows(rows, extent.plainBytes(), columns);
    }
    addRows(block.array(), block.length(), columns);
  }

  private static void addRows(byte[] rows, int length, FileColumns columns) throws IOException {
    JsonTape json = new JsonTape();
    for (int at = 0; at < length; ) {
      int end = at + TEXT_AT + Bytes.intAt(rows, at);
      Origin origin =
          new Origin(
              Bytes.intAt(rows, at + PARTITION_AT),
              Bytes.longAt(rows, at + OFFSET_AT),
              Bytes.longAt(rows, at + TIME_AT));
      if (columns.rows().block().isFull()) {
        columns.endBlock();
        columns.encodeDownTo(0);
      }
      if (!columns.rows().addIfRegular(rows, at + TEXT_AT, end, origin)) {
        try {
          json.parse(rows, at + TEXT_AT, end);
        } catch (UnwritableException e) {
          throw new IOException(
              "An event has come back damaged from the spool. Check the local disk.", e);
        }
        columns.rows().add(new Row(json, rows[at + IS_LINE_AT] != 0, origin));
        json = json.isHuge() ? new JsonTape() : json;
      }
      at = end;
    }
  }
}
