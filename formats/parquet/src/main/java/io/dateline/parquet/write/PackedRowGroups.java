package io.dateline.parquet.write;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/**
 * The footer's descriptions of row groups, kept as they will be written. As objects they take six
 * times as much, and a wide table in a small heap has many.
 */
final class PackedRowGroups extends AbstractList<RowGroup> {
  private final List<byte[]> packed = new ArrayList<>();

  /** Parquet's library reads and writes a row group only as part of a footer. */
  void pack(RowGroup group) throws IOException {
    Bytes bytes = new Bytes(1 << 10);
    Util.writeFileMetaData(new FileMetaData(1, List.of(), 0, List.of(group)), bytes);
    packed.add(bytes.copy());
  }

  @Override
  public RowGroup get(int index) {
    try {
      return Util.readFileMetaData(new ByteArrayInputStream(packed.get(index)))
          .getRow_groups()
          .get(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int size() {
    return packed.size();
  }
}
