package io.dateline.parquet.write;

import java.util.Arrays;

/** Levels or dictionary ids, written in Parquet's mix of repeated runs and bit-packed groups. */
final class PackedInts {
  private static final int GROUP = 8;

  private int[] values = new int[16];
  private int size;

  /** While all are the same, as most levels are, only the first is stored. */
  private boolean isUniform = true;

  private int first;

  static int widthOf(int maxValue) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue);
  }

  void add(int value) {
    if (isUniform && (size == 0 || value == first)) {
      first = value;
      size++;
      return;
    }
    makeRoom(1);
    values[size++] = value;
  }

  void addAll(int[] added, int count) {
    int same = 0;
    if (isUniform && count > 0) {
      first = size == 0 ? added[0] : first;
      while (same < count && added[same] == first) {
        same++;
      }
      size += same;
    }
    if (same < count) {
      makeRoom(count - same);
      System.arraycopy(added, same, values, size, count - same);
      size += count - same;
    }
  }

  private void makeRoom(int count) {
    if (size + count > values.length) {
      values = Arrays.copyOf(values, size + Math.max(count, size / 2));
    }
    if (isUniform) {
      Arrays.fill(values, 0, size, first);
      isUniform = false;
    }
  }

  int get(int index) {
    return isUniform ? first : values[index];
  }

  int size() {
    return size;
  }

  void clear() {
    size = 0;
    isUniform = true;
  }

  long heapBytes() {
    return (long) values.length * Integer.BYTES;
  }

  void writeTo(Bytes out, int width) {
    // Two headers cost more than packing a short run, and they spoil the page's compression.
    int leastRun = Math.max(GROUP, 64 / width);
    int packedFrom = 0;
    int at = 0;
    while (at < size) {
      // A run that is long enough has the same value at both ends, which few places do.
      if (!isUniform && (at + leastRun > size || values[at] != values[at + leastRun - 1])) {
        at += GROUP;
        continue;
      }
      int runEnd = isUniform ? size : at + 1;
      while (runEnd < size && values[runEnd] == values[at]) {
        runEnd++;
      }
      if (runEnd - at < leastRun) {
        at += GROUP;
        continue;
      }
      writeGroups(out, packedFrom, at, width);
      out.writeVarInt((runEnd - at) << 1);
      for (int bit = 0; bit < width; bit += Byte.SIZE) {
        out.write(get(at) >>> bit);
      }
      packedFrom = runEnd;
      at = runEnd;
    }
    writeGroups(out, packedFrom, size, width);
  }

  /** Pads the last group with zeros. */
  void pack(Bytes out, int from, int to, int width) {
    if (isUniform) {
      makeRoom(0);
    }
    long bits = 0;
    int bitCount = 0;
    int paddedTo = from + groupsOf(to - from) * GROUP;
    for (int at = from; at < paddedTo; at++) {
      bits |= (at < to ? (long) values[at] : 0L) << bitCount;
      bitCount += width;
      if (bitCount >= Integer.SIZE) {
        out.writeInt((int) bits);
        bits >>>= Integer.SIZE;
        bitCount -= Integer.SIZE;
      }
    }
    for (; bitCount > 0; bitCount -= Byte.SIZE, bits >>>= Byte.SIZE) {
      out.write((int) bits);
    }
  }

  private void writeGroups(Bytes out, int from, int to, int width) {
    if (to > from) {
      out.writeVarInt((groupsOf(to - from) << 1) | 1);
      pack(out, from, to, width);
    }
  }

  private static int groupsOf(int count) {
    return (count + GROUP - 1) / GROUP;
  }
}
