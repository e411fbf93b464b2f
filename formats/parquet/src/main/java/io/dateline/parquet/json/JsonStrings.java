package io.dateline.parquet.json;

import java.util.HexFormat;

/** The characters inside a JSON string. */
public final class JsonStrings {
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";

  private JsonStrings() {}

  /** False if it holds half of a surrogate pair, which JSON can spell and UTF-8 cannot. */
  public static boolean isUnicode(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && !Character.isSupplementaryCodePoint(text.codePointAt(at++))) {
        return false;
      }
    }
    return true;
  }

  /** Whether JSON ignores it between two tokens. */
  public static boolean isSpace(int character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
  }

  /**
   * Where the first quote, backslash or broken character is. From {@code limit} on, the text has
   * eight bytes that are not UTF-8.
   */
  public static int endOfPlainText(byte[] padded, int start, int limit) {
    int at = start;
    while (true) {
      int plain = Words.plainBytes(Words.at(padded, at));
      at += plain;
      if (plain < Long.BYTES) {
        int length = padded[at] < 0 ? characterLength(padded, at, limit) : 0;
        if (length == 0) {
          return at;
        }
        at += length;
      }
    }
  }

  /** The bytes of the escape or the UTF-8 sequence that starts here; 0 if it is not valid. */
  static int characterLength(byte[] bytes, int at, int limit) {
    int first = bytes[at] & 0xFF;
    if (first == '\\') {
      return escapeLength(bytes, at, limit);
    }
    if (first < 0x80) {
      return 1;
    }
    int length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    if (first < 0xC2 || first > 0xF4 || at + length > limit) {
      return 0;
    }
    int point = first & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      if ((bytes[at + i] & 0xC0) != 0x80) {
        return 0;
      }
      point = (point << 6) | (bytes[at + i] & 0x3F);
    }
    boolean isValid =
        switch (length) {
          case 3 -> point >= 0x800 && !Character.isSurrogate((char) point);
          case 4 -> Character.isSupplementaryCodePoint(point);
          default -> true;
        };
    return isValid ? length : 0;
  }

  static String unescape(String raw) {
    StringBuilder text = new StringBuilder(raw.length());
    int at = 0;
    for (int slash = raw.indexOf('\\'); slash >= 0; slash = raw.indexOf('\\', at)) {
      text.append(raw, at, slash);
      char kind = raw.charAt(slash + 1);
      at = slash + (kind == 'u' ? 6 : 2);
      text.append(
          kind == 'u'
              ? (char) Integer.parseInt(raw, slash + 2, at, 16)
              : ESCAPED.charAt(ESCAPES.indexOf(kind)));
    }
    return text.append(raw, at, raw.length()).toString();
  }

  private static int escapeLength(byte[] bytes, int at, int limit) {
    if (at + 1 < limit && ESCAPES.indexOf(bytes[at + 1]) >= 0) {
      return 2;
    }
    boolean isCode = at + 5 < limit && bytes[at + 1] == 'u';
    for (int i = 2; isCode && i < 6; i++) {
      isCode = HexFormat.isHexDigit(bytes[at + i]);
    }
    return isCode ? 6 : 0;
  }
}
