package io.dateline.parquet.write;

import io.dateline.parquet.json.Words;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array, written in Parquet's byte order. For one thread. */
public final class Bytes extends OutputStream {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] array;
  private int length;

  public Bytes(int capacity) {
    this.array = new byte[capacity];
  }

  public static int intAt(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  public static long longAt(byte[] bytes, int at) {
    return Words.at(bytes, at);
  }

  public byte[] array() {
    return array;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  public byte[] copy() {
    return Arrays.copyOf(array, length);
  }

  @Override
  public void write(int value) {
    reserve(1);
    array[length++] = (byte) value;
  }

  @Override
  public void write(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  @Override
  public void write(byte[] bytes, int start, int count) {
    reserve(count);
    System.arraycopy(bytes, start, array, length, count);
    length += count;
  }

  public void writeInt(int value) {
    reserve(Integer.BYTES);
    INTS.set(array, length, value);
    length += Integer.BYTES;
  }

  public void writeLong(long value) {
    reserve(Long.BYTES);
    LONGS.set(array, length, value);
    length += Long.BYTES;
  }

  void cutTo(int shorter) {
    length = shorter;
  }

  void setInt(int at, int value) {
    INTS.set(array, at, value);
  }

  void writeVarInt(int value) {
    int rest = value;
    for (; rest > 0x7F; rest >>>= 7) {
      write(rest | 0x80);
    }
    write(rest);
  }

  private void reserve(int count) {
    if (length + count > array.length) {
      // A huge value gets no room to spare.
      array =
          Arrays.copyOf(
              array, Math.max(length + count + 64, array.length + Math.min(array.length, 1 << 20)));
    }
  }
}
