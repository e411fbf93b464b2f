package io.dateline.parquet.write;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * One leaf column of one row group, in the pages and encodings of Parquet 1.0, which every reader
 * knows. Values go through a dictionary until that grows too large or proves useless.
 */
public final class ChunkWriter {
  private static final int PAGE_VALUES = 40_000;
  private static final int PAGE_BYTES = 1 << 20;
  private static final double MAX_DISTINCT_SHARE = 0.85;

  private final Leaf leaf;
  private final PageCodec codec;
  private final OptionalInt level;
  private final int prefixBytes;
  private final Bounds bounds;
  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
  private final List<byte[]> pages = new ArrayList<>();
  private final PackedInts repetitions = new PackedInts();
  private final PackedInts definitions = new PackedInts();

  /** The page's dictionary ids, or its booleans. */
  private final PackedInts ids = new PackedInts();

  private final Bytes plain = new Bytes(64);
  private @Nullable Dictionary dictionary;
  private boolean usesDictionary;
  private long pagePlainBytes;
  private long values;
  private long nulls;
  private long storedBytes;
  private long uncompressedBytes;

  ChunkWriter(Leaf leaf, PageCodec codec, OptionalInt level) {
    this.leaf = leaf;
    this.codec = codec;
    this.level = level;
    this.prefixBytes = leaf.type() == Type.BYTE_ARRAY ? Integer.BYTES : 0;
    this.bounds = new Bounds(leaf.type());
    this.usesDictionary = leaf.type() != Type.BOOLEAN && leaf.type() != Type.FIXED_LEN_BYTE_ARRAY;
    this.dictionary = usesDictionary ? new Dictionary(prefixBytes) : null;
  }

  int maxDefinition() {
    return leaf.maxDefinition();
  }

  /** The run points at plain encodings, without their lengths. A boolean is a byte. */
  public void addAll(ColumnRun run, byte[] bytes) {
    if (leaf.maxRepetition() > 0) {
      repetitions.addAll(run.repetitions, run.cells);
    }
    definitions.addAll(run.definitions, run.cells);
    nulls += run.cells - run.values;
    if (usesDictionary && dictionary != null) {
      lookUp(dictionary, run, bytes);
    } else {
      for (int i = 0; i < run.values; i++) {
        addPlain(bytes, run.starts[i], run.ends[i]);
      }
    }
  }

  private void lookUp(Dictionary known, ColumnRun run, byte[] bytes) {
    int size = known.size();
    known.lookUp(run, bytes);
    for (int i = 0; i < run.values; i++) {
      pagePlainBytes += prefixBytes + run.ends[i] - run.starts[i];
      if (run.ids[i] == size) {
        size++;
        bounds.include(bytes, run.starts[i], run.ends[i]);
      }
    }
    ids.addAll(run.ids, run.values);
  }

  private void addPlain(byte[] bytes, int start, int end) {
    if (leaf.type() == Type.BOOLEAN) {
      ids.add(bytes[start]);
      return;
    }
    if (prefixBytes > 0) {
      plain.writeInt(end - start);
    }
    plain.write(bytes, start, end - start);
    bounds.include(bytes, start, end);
  }

  /** Only while no page has used it. */
  private void dropDictionary(Dictionary useless, Bytes page) {
    for (int i = 0; i < ids.size(); i++) {
      useless.writePlain(ids.get(i), page);
    }
    dictionary = null;
    usesDictionary = false;
  }

  /** Only between rows. */
  void endPageIfFull(Bytes scratch) throws IOException {
    if (definitions.size() >= PAGE_VALUES
        || plain.length() >= PAGE_BYTES
        || (usesDictionary && dictionaryIsFull())) {
      endPage(scratch);
    }
  }

  long heapBytes() {
    return storedBytes
        + repetitions.heapBytes()
        + definitions.heapBytes()
        + ids.heapBytes()
        + plain.array().length
        + (dictionary == null ? 0 : dictionary.heapBytes());
  }

  /** Writes the chunk, which starts at this offset of the file, and describes it. */
  ColumnChunk writeTo(OutputStream out, long offset, Bytes scratch) throws IOException {
    if (definitions.size() > 0) {
      endPage(scratch);
    }
    ColumnMetaData chunk = new ColumnMetaData();
    long dataBytes = storedBytes;
    if (dictionary != null) {
      pages.addAll(
          0,
          compress(
              dictionary.page(),
              new PageHeader()
                  .setType(PageType.DICTIONARY_PAGE)
                  .setDictionary_page_header(
                      new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN_DICTIONARY))));
      chunk.setDictionary_page_offset(offset);
    }
    for (byte[] page : pages) {
      out.write(page);
    }
    bounds.statistics(nulls).ifPresent(chunk::setStatistics);
    return new ColumnChunk(0)
        .setMeta_data(
            chunk
                .setType(leaf.type())
                .setPath_in_schema(leaf.path())
                .setEncodings(List.copyOf(encodings))
                .setCodec(CompressionCodec.valueOf(codec.name()))
                .setNum_values(values)
                .setTotal_uncompressed_size(uncompressedBytes)
                .setTotal_compressed_size(storedBytes)
                .setData_page_offset(offset + storedBytes - dataBytes));
  }

  private void endPage(Bytes page) throws IOException {
    page.clear();
    writeLevels(repetitions, leaf.maxRepetition(), page);
    writeLevels(definitions, leaf.maxDefinition(), page);
    Encoding encoding = writeValues(page);
    encodings.add(encoding);
    pages.addAll(
        compress(
            page,
            new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(
                    new DataPageHeader(definitions.size(), encoding, Encoding.RLE, Encoding.RLE))));
    values += definitions.size();
    repetitions.clear();
    definitions.clear();
    ids.clear();
    plain.clear();
    pagePlainBytes = 0;
  }

  private Encoding writeValues(Bytes page) {
    if (leaf.type() == Type.BOOLEAN) {
      ids.pack(page, 0, ids.size(), 1);
      return Encoding.PLAIN;
    }
    if (usesDictionary && dictionary != null) {
      int width = Math.max(1, PackedInts.widthOf(Math.max(0, dictionary.size() - 1)));
      if (!pages.isEmpty() || paysOff(dictionary, width)) {
        page.write(width);
        ids.writeTo(page, width);
        usesDictionary = !dictionaryIsFull();
        return Encoding.PLAIN_DICTIONARY;
      }
      dropDictionary(dictionary, page);
    }
    page.write(plain.array(), 0, plain.length());
    return Encoding.PLAIN;
  }

  /** By the first page. If that is full, values that have begun to repeat will do so more often. */
  private boolean paysOff(Dictionary first, int width) {
    return first.page().length() + (long) ids.size() * width / Byte.SIZE < pagePlainBytes
        || (definitions.size() >= PAGE_VALUES && first.size() < ids.size() * MAX_DISTINCT_SHARE);
  }

  private boolean dictionaryIsFull() {
    return dictionary != null && dictionary.page().length() >= PAGE_BYTES;
  }

  private static void writeLevels(PackedInts levels, int maxLevel, Bytes page) {
    if (maxLevel > 0) {
      int start = page.length();
      page.writeInt(0);
      levels.writeTo(page, PackedInts.widthOf(maxLevel));
      page.setInt(start, page.length() - start - Integer.BYTES);
    }
  }

  /** Returns the header and the page, as they are stored. */
  private List<byte[]> compress(Bytes page, PageHeader header) throws IOException {
    byte[] packed = codec.compress(page, level);
    CRC32 crc = new CRC32();
    crc.update(packed);
    Bytes head = new Bytes(64);
    Util.writePageHeader(
        header
            .setUncompressed_page_size(page.length())
            .setCompressed_page_size(packed.length)
            .setCrc((int) crc.getValue()),
        head);
    storedBytes += head.length() + packed.length;
    uncompressedBytes += head.length() + page.length();
    return List.of(head.copy(), packed);
  }
}
