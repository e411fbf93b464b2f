package io.dateline.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.parquet.schema.Schema;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes blocks of rows as one Parquet file. It holds one row group in memory. One thread at a time
 * uses it.
 */
public final class ParquetWriter {
  public static final String MAGIC = "PAR1";

  /** In the form that parquet-java parses. The number is that of this writer's behaviour. */
  private static final String CREATED_BY = "dateline version 1.0.0 (build parquet)";

  /**
   * How files are written.
   *
   * @param level of compression; nothing for the codec's usual one
   * @param zone of times that name none
   * @param rowGroupBytes the memory at which a row group ends
   * @param notes go into the footer
   */
  public record Options(
      PageCodec codec,
      OptionalInt level,
      ZoneId zone,
      long rowGroupBytes,
      Map<String, String> partition,
      Map<String, String> notes) {
    private static final long MAX_ROW_GROUP_BYTES = 64 << 20;
    private static final int HEAP_SHARE_DIVISOR = 12;

    /** With row groups that fit this heap. */
    public Options(PageCodec codec, ZoneId zone) {
      this(
          codec,
          zone,
          Math.min(MAX_ROW_GROUP_BYTES, Runtime.getRuntime().maxMemory() / HEAP_SHARE_DIVISOR));
    }

    public Options(PageCodec codec, ZoneId zone, long rowGroupBytes) {
      this(codec, OptionalInt.empty(), zone, rowGroupBytes, Map.of(), Map.of());
    }

    public Options atLevel(OptionalInt level) {
      return new Options(codec, level, zone, rowGroupBytes, partition, notes);
    }

    public Options in(Map<String, String> partition) {
      return new Options(codec, level, zone, rowGroupBytes, partition, notes);
    }

    public Options noting(Map<String, String> notes) {
      return new Options(codec, level, zone, rowGroupBytes, partition, notes);
    }
  }

  private final Options options;
  private final FileLayout layout;

  private final RowGroups groups;
  private final ColumnRun run = new ColumnRun();

  public ParquetWriter(Schema schema, Options options, OutputStream out) throws IOException {
    this.options = options;
    this.layout = new FileLayout(schema);
    this.groups = new RowGroups(layout.leaves(), options, out);
  }

  /** A column at a time, so that its dictionary stays in the processor's cache. */
  public void write(Cells block) throws IOException {
    ChunkWriter[] columns = groups.columns();
    for (int leaf = 0; leaf < columns.length; leaf++) {
      block.writeTo(columns[leaf], leaf, run);
    }
    groups.count(block.rows());
    if (!block.endsInsideRow()) {
      groups.endWhatIsFull();
    }
  }

  /** It does not close the stream. */
  public void finish() throws IOException {
    FileMetaData footer =
        new FileMetaData(1, layout.elements(), 0, List.of())
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(
                    layout.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    new TreeMap<>(options.notes())
        .forEach((key, text) -> footer.addToKey_value_metadata(new KeyValue(key).setValue(text)));
    groups.finish(footer);
  }

  /** Writes what follows the last row group. */
  public static void writeFooter(FileMetaData footer, OutputStream out) throws IOException {
    Bytes end = new Bytes(Long.BYTES);
    CountingStream counted = new CountingStream(out);
    OutputStream buffered = new BufferedOutputStream(counted);
    Util.writeFileMetaData(footer, buffered);
    buffered.flush();
    end.writeInt(counted.bytes);
    end.write(MAGIC.getBytes(UTF_8));
    out.write(end.array(), 0, end.length());
  }

  /** A wide table's footer is too large to gather first. */
  private static final class CountingStream extends OutputStream {
    private final OutputStream out;
    private int bytes;

    CountingStream(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      bytes++;
    }

    @Override
    public void write(byte[] source, int start, int count) throws IOException {
      out.write(source, start, count);
      bytes += count;
    }
  }
}
