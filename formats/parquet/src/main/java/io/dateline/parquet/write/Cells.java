package io.dateline.parquet.write;

import java.util.Arrays;

/**
 * A block of rows that have been split over a file's leaf columns, and wait to be encoded. It is
 * the unit that one thread hands to another. One thread at a time uses it.
 *
 * <p>A value is three numbers: its repetition level, and where its plain encoding starts and ends
 * in {@link #bytes}. A null is one negative number, which holds both its levels.
 */
public final class Cells {
  private static final int FULL_ROWS = 1024;
  private static final int FULL_BYTES = 512 << 10;
  private static final int FULL_CELLS = 64 << 10;

  /** Only a huge row takes a block past this. */
  private static final int MAX_REUSED_BYTES = 4 << 20;

  private static final int VALUE_NUMBERS = 3;
  private static final int LEVEL_BITS = 16;

  private final Bytes bytes = new Bytes(0);
  private final int[][] columns;
  private final int[] sizes;
  private final int[] sizesBeforeRow;
  private int bytesBeforeRow;
  private int rows;
  private boolean endsInsideRow;
  private long cells;
  private long columnBytes;

  Cells(int leaves) {
    this.columns = new int[leaves][0];
    this.sizes = new int[leaves];
    this.sizesBeforeRow = new int[leaves];
  }

  public boolean isFull() {
    return rows >= FULL_ROWS || bytes.length() >= FULL_BYTES || cells >= FULL_CELLS;
  }

  boolean isOverfull() {
    return heapBytes() > MAX_REUSED_BYTES;
  }

  /** The next block goes on with this one's last row. */
  void markInsideRow() {
    endsInsideRow = true;
  }

  boolean endsInsideRow() {
    return endsInsideRow;
  }

  public int rows() {
    return rows;
  }

  public int heapBytes() {
    return (int) Math.min(Integer.MAX_VALUE, bytes.array().length + columnBytes);
  }

  Bytes bytes() {
    return bytes;
  }

  /** Adds a value that is in {@link #bytes} already. */
  void addStored(int leaf, int repetition, int start, int end) {
    int size = sizes[leaf];
    int[] column = withRoom(leaf, size);
    column[size] = repetition;
    column[size + 1] = start;
    column[size + 2] = end;
    sizes[leaf] = size + VALUE_NUMBERS;
  }

  void add(int leaf, int repetition, byte[] value, int start, int end) {
    bytes.write(value, start, end - start);
    addStored(leaf, repetition, bytes.length() - (end - start), bytes.length());
  }

  void addLong(int leaf, int repetition, long value) {
    bytes.writeLong(value);
    addStored(leaf, repetition, bytes.length() - Long.BYTES, bytes.length());
  }

  void addInt(int leaf, int repetition, int value) {
    bytes.writeInt(value);
    addStored(leaf, repetition, bytes.length() - Integer.BYTES, bytes.length());
  }

  void addNull(int leaf, int repetition, int definition) {
    int size = sizes[leaf];
    withRoom(leaf, size)[size] = ~((repetition << LEVEL_BITS) | definition);
    sizes[leaf] = size + 1;
  }

  /** Adds one to every leaf below the node. */
  void addNulls(ColumnNode node, int repetition, int definition) {
    for (int leaf = node.first; leaf < node.end; leaf++) {
      addNull(leaf, repetition, definition);
    }
  }

  /** {@code repeatedCells} are those that the row's lists and maps have taken. */
  void endRow(long repeatedCells) {
    rows++;
    cells += sizes.length + repeatedCells;
    bytesBeforeRow = bytes.length();
    System.arraycopy(sizes, 0, sizesBeforeRow, 0, sizes.length);
  }

  /** Forgets all that was added since the last row ended. */
  void dropRow() {
    bytes.cutTo(bytesBeforeRow);
    System.arraycopy(sizesBeforeRow, 0, sizes, 0, sizes.length);
  }

  void writeTo(ChunkWriter chunk, int leaf, ColumnRun run) {
    for (int at = 0; at < sizes[leaf]; ) {
      at = unpack(columns[leaf], at, sizes[leaf], chunk.maxDefinition(), run);
      chunk.addAll(run, bytes.array());
    }
  }

  private static int unpack(int[] column, int from, int to, int maxDefinition, ColumnRun run) {
    int at = from;
    int count = 0;
    int values = 0;
    for (; at < to && count < ColumnRun.MAX_CELLS; count++) {
      int levels = column[at++];
      if (levels >= 0) {
        run.repetitions[count] = levels;
        run.definitions[count] = maxDefinition;
        run.starts[values] = column[at++];
        run.ends[values++] = column[at++];
      } else {
        run.repetitions[count] = ~levels >>> LEVEL_BITS;
        run.definitions[count] = ~levels & ((1 << LEVEL_BITS) - 1);
      }
    }
    run.cells = count;
    run.values = values;
    return at;
  }

  /** Empties it, and tells whether it is worth filling again. */
  boolean clear() {
    rows = 0;
    cells = 0;
    bytesBeforeRow = 0;
    Arrays.fill(sizesBeforeRow, 0);
    dropRow();
    return !isOverfull();
  }

  private int[] withRoom(int leaf, int size) {
    int[] column = columns[leaf];
    return size + VALUE_NUMBERS <= column.length ? column : grow(leaf);
  }

  private int[] grow(int leaf) {
    int added = 4 * VALUE_NUMBERS + columns[leaf].length / 2;
    columns[leaf] = Arrays.copyOf(columns[leaf], columns[leaf].length + added);
    columnBytes += (long) added * Integer.BYTES;
    return columns[leaf];
  }
}
