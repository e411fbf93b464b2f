package io.dateline.parquet.write;

import io.dateline.parquet.json.Words;
import java.util.Arrays;

/** The distinct values of a column chunk, numbered in order. Its bytes are the dictionary page. */
final class Dictionary {

  private static final int CACHED_VALUES = 1024;

  private final int prefixBytes;
  private final Bytes page = new Bytes(64);

  /** Where each value starts in the page, and then where the last one ends. */
  private int[] starts = new int[16];

  private int size;

  /**
   * An open hash table, in which each key is followed by its id plus one. A short value is its own
   * key, so most look-ups touch one line of the processor's cache.
   */
  private long[] table = new long[32];

  private int slotShift = Long.SIZE - 4;

  /** {@code prefixBytes} is 4 if each value follows its length, and else 0. */
  Dictionary(int prefixBytes) {
    this.prefixBytes = prefixBytes;
  }

  int size() {
    return size;
  }

  Bytes page() {
    return page;
  }

  long heapBytes() {
    return page.array().length
        + (long) starts.length * Integer.BYTES
        + (long) table.length * Long.BYTES;
  }

  /**
   * Fills in the run's ids. With the keys made first, the processor waits for many slots at once.
   */
  void lookUp(ColumnRun run, byte[] bytes) {
    for (int i = 0; i < run.values; i++) {
      run.keys[i] = keyOf(bytes, run.starts[i], run.ends[i]);
    }
    for (int i = 0; size > CACHED_VALUES && i < run.values; i++) {
      run.ids[i] = (int) table[slotOf(run.keys[i]) + 1];
    }
    for (int i = 0; i < run.values; i++) {
      run.ids[i] = idOf(run.keys[i], bytes, run.starts[i], run.ends[i]);
    }
  }

  /** Where lengths differ, the key's highest byte holds the length, or marks a hash. */
  private long keyOf(byte[] bytes, int start, int end) {
    return isOwnKey(end - start)
        ? Words.at(bytes, start, end - start) | (prefixBytes > 0 ? (long) (end - start) << 56 : 0)
        : Words.hash(bytes, start, end) | Long.MIN_VALUE;
  }

  private boolean isOwnKey(int length) {
    return length <= (prefixBytes > 0 ? Long.BYTES - 1 : Long.BYTES);
  }

  private int idOf(long key, byte[] bytes, int start, int end) {
    int slot = slotOf(key);
    for (; table[slot + 1] != 0; slot = next(slot)) {
      int id = (int) table[slot + 1] - 1;
      if (table[slot] == key && (isOwnKey(end - start) || isValue(id, bytes, start, end))) {
        return id;
      }
    }
    return add(slot, key, bytes, start, end);
  }

  private int slotOf(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> slotShift) << 1;
  }

  private int next(int slot) {
    return (slot + 2) & (table.length - 1);
  }

  private boolean isValue(int id, byte[] bytes, int start, int end) {
    int from = starts[id] + prefixBytes;
    return starts[id + 1] - from == end - start
        && Words.equal(page.array(), from, bytes, start, end - start);
  }

  private int add(int slot, long key, byte[] bytes, int start, int end) {
    if (prefixBytes > 0) {
      page.writeInt(end - start);
    }
    page.write(bytes, start, end - start);
    if (++size == starts.length) {
      starts = Arrays.copyOf(starts, 2 * size);
    }
    starts[size] = page.length();
    table[slot] = key;
    table[slot + 1] = size;
    if (4 * size > table.length) {
      rehash();
    }
    return size() - 1;
  }

  /** Writes a value as a page without a dictionary holds it. */
  void writePlain(int id, Bytes out) {
    out.write(page.array(), starts[id], starts[id + 1] - starts[id]);
  }

  private void rehash() {
    long[] old = table;
    table = new long[2 * old.length];
    slotShift--;
    for (int from = 0; from < old.length; from += 2) {
      if (old[from + 1] != 0) {
        int slot = slotOf(old[from]);
        while (table[slot + 1] != 0) {
          slot = next(slot);
        }
        table[slot] = old[from];
        table[slot + 1] = old[from + 1];
      }
    }
  }
}
