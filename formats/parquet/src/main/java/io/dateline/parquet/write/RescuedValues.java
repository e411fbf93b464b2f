package io.dateline.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.parquet.json.JsonKind;
import io.dateline.parquet.json.JsonTape;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Builds a row's {@code _rescued}: the body with only the values that no column took, each spelled
 * as it was. An element of an array has its index as its key.
 *
 * <p>A step is a key's token, or the complement of an index.
 */
final class RescuedValues {
  private static final int MAX_MISFITS = 100;
  private static final int MAX_NAME_CHARS = 60;

  private final Bytes text = new Bytes(64);
  private final int[] path = new int[JsonTape.MAX_DEPTH];
  private final Map<Misfit, Long> misfits = new LinkedHashMap<>();
  private int depth;

  /** How many steps of the path have been written. */
  private int opened;

  private boolean rowHasMisfit;
  private long rowsWithMisfits;

  void enter(int step) {
    path[depth++] = step;
  }

  void leave() {
    if (opened == depth--) {
      text.write('}');
      opened--;
    }
  }

  /** Keeps a value that is no fault of the schema, such as an empty array of unknown type. */
  void keep(JsonTape json, int step, int token) {
    if (text.length() == 0) {
      text.write('{');
    }
    for (; opened < depth; opened++) {
      writeKey(json, path[opened]);
      text.write('{');
    }
    writeKey(json, step);
    writeValue(json, token);
  }

  void rescue(JsonTape json, int step, int token, Misfit.Reason reason, String expected) {
    keep(json, step, token);
    rowHasMisfit = true;
    StringBuilder column = new StringBuilder();
    for (int i = 0; i <= depth; i++) {
      int each = i < depth ? path[i] : step;
      String key = each < 0 ? "" : json.text(each);
      column
          .append(each < 0 ? "[]" : i > 0 ? "." : "")
          .append(key, 0, Math.min(key.length(), MAX_NAME_CHARS));
    }
    Misfit misfit = new Misfit(column.toString(), reason, expected);
    if (misfits.size() < MAX_MISFITS || misfits.containsKey(misfit)) {
      misfits.merge(misfit, 1L, Long::sum);
    }
  }

  void endRow(Cells cells, int leaf) {
    if (text.length() == 0) {
      cells.addNull(leaf, 0, 0);
      return;
    }
    text.write('}');
    cells.add(leaf, 0, text.array(), 0, text.length());
    text.clear();
    rowsWithMisfits += rowHasMisfit ? 1 : 0;
    rowHasMisfit = false;
  }

  long rowsWithMisfits() {
    return rowsWithMisfits;
  }

  Map<Misfit, Long> misfits() {
    return misfits;
  }

  private void writeKey(JsonTape json, int step) {
    if (text.array()[text.length() - 1] != '{') {
      text.write(',');
    }
    if (step < 0) {
      text.write(("\"" + ~step + "\"").getBytes(UTF_8));
    } else {
      writeValue(json, step);
    }
    text.write(':');
  }

  /** Escapes the control characters that some producers leave in strings. */
  private void writeValue(JsonTape json, int token) {
    int quote = json.kind(token) == JsonKind.STRING ? 1 : 0;
    boolean isInString = false;
    boolean isEscaped = false;
    for (int at = json.start(token) - quote; at < json.end(token) + quote; at++) {
      byte next = json.bytes()[at];
      if (isInString && next >= 0 && next < ' ') {
        text.write(("\\u00" + HexFormat.of().toHexDigits(next)).getBytes(UTF_8));
      } else {
        text.write(next);
      }
      isInString ^= next == '"' && !isEscaped;
      isEscaped = next == '\\' && !isEscaped;
    }
  }
}
