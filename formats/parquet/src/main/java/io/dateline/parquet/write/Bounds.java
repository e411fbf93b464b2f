package io.dateline.parquet.write;

import java.util.Arrays;
import java.util.Optional;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/**
 * The least and the greatest value of a column chunk, by which readers skip row groups. Hive 2.3
 * orders bytes as signed and later readers as unsigned, so text has bounds only while it is ASCII.
 */
final class Bounds {
  private static final int MAX_BYTES = 256;

  private final Type type;
  private final Bytes min = new Bytes(8);
  private final Bytes max = new Bytes(8);
  private boolean isEmpty = true;
  private boolean isKnown;

  Bounds(Type type) {
    this.type = type;
    this.isKnown = type == Type.INT32 || type == Type.INT64 || type == Type.BYTE_ARRAY;
  }

  void include(byte[] bytes, int start, int end) {
    isKnown = isKnown && (type != Type.BYTE_ARRAY || isShortAscii(bytes, start, end));
    if (!isKnown) {
      return;
    }
    if (isEmpty || compare(bytes, start, end, min) < 0) {
      min.clear();
      min.write(bytes, start, end - start);
    }
    if (isEmpty || compare(bytes, start, end, max) > 0) {
      max.clear();
      max.write(bytes, start, end - start);
    }
    isEmpty = false;
  }

  /** Old readers take a count of nulls that comes with no bounds for a chunk with no values. */
  Optional<Statistics> statistics(long nulls) {
    if (!isKnown) {
      return Optional.empty();
    }
    Statistics statistics = new Statistics().setNull_count(nulls);
    return Optional.of(
        isEmpty
            ? statistics
            : statistics
                .setMin(min.copy())
                .setMax(max.copy())
                .setMin_value(min.copy())
                .setMax_value(max.copy()));
  }

  private int compare(byte[] bytes, int start, int end, Bytes bound) {
    return switch (type) {
      case INT32 -> Integer.compare(Bytes.intAt(bytes, start), Bytes.intAt(bound.array(), 0));
      case INT64 -> Long.compare(Bytes.longAt(bytes, start), Bytes.longAt(bound.array(), 0));
      // The first byte settles most, and costs less than the call.
      default ->
          start < end && bound.length() > 0 && bytes[start] != bound.array()[0]
              ? bytes[start] - bound.array()[0]
              : Arrays.compare(bytes, start, end, bound.array(), 0, bound.length());
    };
  }

  private static boolean isShortAscii(byte[] bytes, int start, int end) {
    if (end - start > MAX_BYTES) {
      return false;
    }
    int bits = 0;
    for (int at = start; at < end; at++) {
      bits |= bytes[at];
    }
    return bits >= 0;
  }
}
