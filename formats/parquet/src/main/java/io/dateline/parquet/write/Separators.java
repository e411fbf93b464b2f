package io.dateline.parquet.write;

import io.dateline.parquet.json.Words;
import org.jspecify.annotations.Nullable;

/**
 * The texts that have stood between two values of an object, such as {@code ,"name":} or a closing
 * brace. A producer writes its keys in one order, so few can follow any one place. For one thread.
 */
final class Separators {
  /** How far a comparison may read past the end of a text. */
  static final int PADDING_BYTES = 2 * Long.BYTES;

  static final int MAX_BYTES = 512;
  private static final int MAX_KNOWN = 8;

  /** One text, and the member whose value it precedes; none if it closes the object. */
  static final class Separator {
    final int length;
    final @Nullable ColumnNode member;
    private final byte[] bytes;
    private final long firstWord;
    private final long firstMask;
    private final long secondWord;
    private final long secondMask;
    private final @Nullable Separator earlier;

    private Separator(byte[] bytes, @Nullable ColumnNode member, @Nullable Separator earlier) {
      this.length = bytes.length;
      this.member = member;
      this.bytes = bytes;
      this.earlier = earlier;
      int inFirst = Math.min(length, Long.BYTES);
      int inSecond = Math.min(length - inFirst, Long.BYTES);
      this.firstWord = Words.at(bytes, 0, inFirst);
      this.firstMask = maskOf(inFirst);
      this.secondWord = Words.at(bytes, inFirst, inSecond);
      this.secondMask = maskOf(inSecond);
    }

    private boolean isAt(byte[] text, int at, int limit) {
      return (((Words.at(text, at) & firstMask) ^ firstWord)
                  | ((Words.at(text, at + Long.BYTES) & secondMask) ^ secondWord))
              == 0
          && (length <= PADDING_BYTES
              || (at + length <= limit
                  && Words.equal(
                      bytes, PADDING_BYTES, text, at + PADDING_BYTES, length - PADDING_BYTES)));
    }

    private static long maskOf(int count) {
      return count == Long.BYTES ? -1 : (1L << (Byte.SIZE * count)) - 1;
    }
  }

  private @Nullable Separator latest;
  private int known;

  /** From {@code limit} on, the text is padded with bytes that UTF-8 never has. */
  @Nullable Separator at(byte[] text, int at, int limit) {
    Separator each = latest;
    while (each != null && !each.isAt(text, at, limit)) {
      each = each.earlier;
    }
    return each;
  }

  Separator learn(byte[] bytes, @Nullable ColumnNode member) {
    known = known % MAX_KNOWN + 1;
    latest = new Separator(bytes, member, known == 1 ? null : latest);
    return latest;
  }
}
