package io.dateline.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** The row groups of a file that is being written, with the last one in memory. For one thread. */
public final class RowGroups {
  private final List<Leaf> leaves;
  private final ParquetWriter.Options options;
  private final OutputStream out;
  private final Bytes scratch = new Bytes(1 << 10);
  private final PackedRowGroups ended = new PackedRowGroups();
  private final ChunkWriter[] columns;
  private long offset = ParquetWriter.MAGIC.length();
  private long rows;

  /** Begins the file. */
  public RowGroups(List<Leaf> leaves, ParquetWriter.Options options, OutputStream out)
      throws IOException {
    this.leaves = leaves;
    this.options = options;
    this.out = out;
    this.columns = new ChunkWriter[leaves.size()];
    start();
    out.write(ParquetWriter.MAGIC.getBytes(UTF_8));
  }

  /** One for each leaf. The array stays, and gets new ones with each row group. */
  public ChunkWriter[] columns() {
    return columns;
  }

  /** Comes after every column has had these rows. */
  public void count(long added) {
    rows += added;
  }

  /** Only between two rows of that column. */
  public void endPageIfFull(int leaf) throws IOException {
    columns[leaf].endPageIfFull(scratch);
  }

  /** Only between rows. */
  public void endWhatIsFull() throws IOException {
    long heapBytes = 0;
    for (ChunkWriter column : columns) {
      column.endPageIfFull(scratch);
      heapBytes += column.heapBytes();
    }
    if (heapBytes >= options.rowGroupBytes()) {
      end();
      start();
    }
  }

  /**
   * Writes a whole row group of another file, and returns its length.
   *
   * @param placed describes it, given its offset here
   */
  public long copy(InputStream bytes, LongFunction<RowGroup> placed) throws IOException {
    ended.pack(placed.apply(offset));
    long length = bytes.transferTo(out);
    offset += length;
    return length;
  }

  /** Ends the file with this footer, to which it adds the row groups. */
  public FileMetaData finish(FileMetaData footer) throws IOException {
    if (rows > 0) {
      end();
    }

    footer.setRow_groups(ended).setNum_rows(ended.stream().mapToLong(RowGroup::getNum_rows).sum());
    ParquetWriter.writeFooter(footer, out);
    return footer;
  }

  private void start() {
    Arrays.setAll(
        columns, leaf -> new ChunkWriter(leaves.get(leaf), options.codec(), options.level()));
    rows = 0;
  }

  private void end() throws IOException {
    List<ColumnChunk> chunks = new ArrayList<>();
    long start = offset;
    long uncompressedBytes = 0;
    for (ChunkWriter column : columns) {
      ColumnChunk chunk = column.writeTo(out, offset, scratch);
      chunks.add(chunk);
      offset += chunk.getMeta_data().getTotal_compressed_size();
      uncompressedBytes += chunk.getMeta_data().getTotal_uncompressed_size();
    }
    ended.pack(
        new RowGroup(chunks, uncompressedBytes, rows)
            .setFile_offset(start)
            .setTotal_compressed_size(offset - start));
  }
}
