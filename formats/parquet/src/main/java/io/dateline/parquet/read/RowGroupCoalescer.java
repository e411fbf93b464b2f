package io.dateline.parquet.read;

import io.dateline.api.format.FileBytes;
import io.dateline.api.format.Merger;
import io.dateline.parquet.write.Bytes;
import io.dateline.parquet.write.ColumnRun;
import io.dateline.parquet.write.Leaf;
import io.dateline.parquet.write.ParquetWriter;
import io.dateline.parquet.write.RowGroups;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Joins Dateline's files of one schema. Large row groups are copied, and the values of small ones
 * make new row groups, so a day of small commits reads like one large one. Rows may change their
 * order. For one thread.
 */
public final class RowGroupCoalescer {
  private static final long LARGE_GROUP_BYTES = 4 << 20;
  private static final int CHECK_VALUES = 1024;

  private final FileMetaData shape;
  private final MessageType type;
  private final RowGroups groups;
  private final ColumnRun run = new ColumnRun();
  private final Bytes values = new Bytes(Long.BYTES);

  /** {@code first} is the footer of a file like those that will be added. */
  public RowGroupCoalescer(Footer first, ParquetWriter.Options options, OutputStream out)
      throws IOException {
    this.shape = first.metadata().deepCopy();
    this.type =
        new MessageType("row", StoredColumn.from(shape.getSchema().iterator()).childTypes());
    this.groups =
        new RowGroups(
            type.getColumns().stream().map(RowGroupCoalescer::leafOf).toList(), options, out);
  }

  /** Equal for the files that can be joined. */
  public static List<Object> kindOf(Footer file) {
    return Arrays.asList(
        file.metadata().getSchema(),
        file.metadata().getCreated_by(),
        file.metadata().getKey_value_metadata());
  }

  public void add(Merger.Input file) throws IOException {
    Footer footer = Footer.of(file);
    for (RowGroup group : footer.metadata().getRow_groups()) {
      long bytes =
          group.getColumns().stream()
              .mapToLong(column -> column.getMeta_data().getTotal_compressed_size())
              .sum();
      if (bytes >= LARGE_GROUP_BYTES) {
        copy(group, bytes, file);
      } else {
        ColumnReadStoreImpl columns =
            new ColumnReadStoreImpl(
                ChunkPages.of(group, footer, Footer.rangesOf(file)),
                new GroupRecordConverter(type).getRootConverter(),
                type,
                shape.getCreated_by());
        List<ColumnDescriptor> leaves = type.getColumns();
        for (int leaf = 0; leaf < leaves.size(); leaf++) {
          transcode(columns.getColumnReader(leaves.get(leaf)), group.getColumns().get(leaf), leaf);
        }
        groups.count(group.getNum_rows());
        groups.endWhatIsFull();
      }
    }
  }

  /** Returns the new file's footer. It does not close the stream. */
  public FileMetaData finish() throws IOException {
    FileMetaData footer = groups.finish(shape);
    return footer.setRow_groups(List.copyOf(footer.getRow_groups()));
  }

  private void copy(RowGroup group, long bytes, Merger.Input file) throws IOException {
    long start = Footer.startOf(group.getColumns().get(0).getMeta_data());
    try (InputStream in = file.openAt(start)) {
      FileBytes whole = new FileBytes(in, bytes);
      if (groups.copy(whole, offset -> RowGroupMerger.moved(group, offset - start)) != bytes) {
        throw new EOFException(file.name() + " has become shorter");
      }
    }
  }

  private void transcode(ColumnReader from, ColumnChunk chunk, int leaf) throws IOException {

    int maxDefinition = from.getDescriptor().getMaxDefinitionLevel();
    Type physical = chunk.getMeta_data().getType();
    long checked = 0;
    for (long done = 0; done < chunk.getMeta_data().getNum_values(); done++) {
      int repetition = from.getCurrentRepetitionLevel();
      if (repetition == 0 && done - checked >= CHECK_VALUES) {
        endRun(leaf);
        groups.endPageIfFull(leaf);
        checked = done;
      } else if (run.isFull()) {
        endRun(leaf);
      }
      run.addLevels(repetition, from.getCurrentDefinitionLevel());
      if (from.getCurrentDefinitionLevel() == maxDefinition) {
        int start = values.length();
        readValue(from, physical);
        run.addValue(start, values.length());
      }
      from.consume();
    }
    endRun(leaf);
  }

  private void endRun(int leaf) {
    groups.columns()[leaf].addAll(run, values.array());
    run.clear();
    values.clear();
  }

  private void readValue(ColumnReader from, Type physical) throws IOException {

    switch (physical) {
      case BOOLEAN -> values.write(from.getBoolean() ? 1 : 0);
      case INT32 -> values.writeInt(from.getInteger());
      case INT64 -> values.writeLong(from.getLong());
      case FLOAT -> values.writeInt(Float.floatToRawIntBits(from.getFloat()));
      case DOUBLE -> values.writeLong(Double.doubleToRawLongBits(from.getDouble()));
      default -> from.getBinary().writeTo(values);
    }
  }

  private static Leaf leafOf(ColumnDescriptor column) {
    PrimitiveTypeName name = column.getPrimitiveType().getPrimitiveTypeName();
    return new Leaf(
        List.of(column.getPath()),
        name == PrimitiveTypeName.BINARY ? Type.BYTE_ARRAY : Type.valueOf(name.name()),
        column.getMaxRepetitionLevel(),
        column.getMaxDefinitionLevel());
  }
}
