package io.dateline.parquet.write;

import io.dateline.api.format.UnwritableException;
import io.dateline.parquet.json.JsonKind;
import io.dateline.parquet.json.JsonStrings;
import io.dateline.parquet.json.JsonTape;
import io.dateline.parquet.json.JsonValues;
import io.dateline.parquet.schema.ColumnType;
import io.dateline.parquet.schema.Struct;
import io.dateline.parquet.write.Separators.Separator;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads a row's text straight into cells, in one pass that follows the schema and expects the keys
 * that came before. That spares making tokens, and a pass over them to look for new keys.
 *
 * <p>It takes only <em>regular</em> rows: valid JSON in which each key has a column and each value
 * fits. It decides nothing about any other, and leaves maps, partition keys and huge rows alone
 * too. Those go to {@link Shredder#add}, which must give the same cells for a regular row. For one
 * thread.
 */
final class RegularRows {
  /** What a method returns, in place of where its part of the text ends, to give up. */
  private static final int IRREGULAR = -1;

  // A row must fit one block whole. Both are far below the limits on tokens and cells.
  private static final int MAX_BYTES = 256 << 10;
  private static final int MAX_CELLS = 256 << 10;

  /** No part of the grammar accepts this, so nothing else needs to look for the text's end. */
  private static final byte[] PADDING =
      HexFormat.of().parseHex("ff".repeat(Separators.PADDING_BYTES));

  private final ColumnNode root;
  private final boolean takesAnySpelling;
  private final ScalarEncoder scalars;

  /** Holds one key or value at a time, of those that are too rare to read here. */
  private final Row token = new Row(new JsonTape(), false, Origin.UNKNOWN);

  private byte[] text = {};
  private int limit;
  private long rowCells;

  RegularRows(ColumnNode root, boolean takesAnySpelling, ScalarEncoder scalars) {
    this.root = root;
    this.takesAnySpelling = takesAnySpelling;
    this.scalars = scalars;
  }

  /** After false, the cells may hold a part of the row. */
  boolean add(byte[] row, int from, int to, Cells cells) {
    if (to - from > MAX_BYTES) {
      return false;
    }
    Bytes stored = cells.bytes();
    int start = stored.length();
    stored.write(row, from, to - from);
    limit = stored.length();
    stored.write(PADDING);
    text = stored.array();
    rowCells = 0;
    try {
      int end = addObject(root, start, cells, 0);
      return end != IRREGULAR && pastSpaces(end) == limit;
    } catch (UnwritableException malformed) {
      return false;
    }
  }

  /** How many cells the last row's lists have taken. */
  long rowCells() {
    return rowCells;
  }

  private int addObject(ColumnNode node, int start, Cells cells, int repetition)
      throws UnwritableException {
    node.open();
    Separators expected = node.openers;
    for (int at = start, filled = 0; at != IRREGULAR; filled++) {
      Separator separator = expected.at(text, at, limit);
      if (separator == null && (separator = learn(expected, node, at, filled)) == null) {
        break;
      }
      at += separator.length;
      ColumnNode member = separator.member;
      if (member == null) {
        node.close(filled, cells, repetition);
        return at;
      }
      at = node.fill(member) ? addValue(member, at, cells, repetition) : IRREGULAR;
      expected = member.followers;
    }
    return IRREGULAR;
  }

  private int addValue(ColumnNode node, int from, Cells cells, int repetition)
      throws UnwritableException {
    int start = pastSpaces(from);
    byte first = text[start];
    if (node.type instanceof ColumnType.Scalar scalar) {
      int end = IRREGULAR;
      if (first == '"') {
        end = addPlainString(scalar, node.first, start, cells, repetition);
      } else if (first >= '0' && first <= '9') {
        end = addShortInteger(scalar, node.first, start, cells, repetition);
      }
      return end == IRREGULAR ? addToken(node, start, cells, repetition) : end;
    }
    if (first == '{' && node.type instanceof Struct) {
      return addObject(node, start, cells, repetition);
    }
    if (first == '[' && node.type instanceof ColumnType.ListOf) {
      return addArray(node, start, cells, repetition);
    }
    return addToken(node, start, cells, repetition);
  }

  private int addArray(ColumnNode node, int start, Cells cells, int repetition)
      throws UnwritableException {
    int at = pastSpaces(start + 1);
    if (text[at] == ']') {
      cells.addNulls(node, repetition, node.definition);
      return at + 1;
    }
    for (int level = repetition; ; level = node.repetition) {
      rowCells += node.end - node.first;
      at = rowCells > MAX_CELLS ? IRREGULAR : addValue(node.children[0], at, cells, level);
      if (at == IRREGULAR) {
        return IRREGULAR;
      }
      at = pastSpaces(at);
      if (text[at++] != ',') {
        return text[at - 1] == ']' ? at : IRREGULAR;
      }
    }
  }

  private int addPlainString(
      ColumnType.Scalar type, int leaf, int start, Cells cells, int repetition) {
    int end = JsonStrings.endOfPlainText(text, start + 1, limit);
    if (text[end] != '"' || type.kind() != ColumnType.Kind.STRING) {
      return IRREGULAR;
    }
    cells.addStored(leaf, repetition, start + 1, end);
    return end + 1;
  }

  private int addShortInteger(
      ColumnType.Scalar type, int leaf, int start, Cells cells, int repetition) {
    long number = (long) text[start] - '0';
    int end = start + 1;
    for (; number != 0 && text[end] >= '0' && text[end] <= '9'; end++) {
      number = 10 * number + (text[end] - '0');
    }
    boolean isShortInteger =
        end - start <= JsonValues.SAFE_LONG_CHARS
            && text[end] != '.'
            && text[end] != 'e'
            && text[end] != 'E';
    return isShortInteger && ScalarEncoder.addInteger(type, number, cells, leaf, repetition)
        ? end
        : IRREGULAR;
  }

  private int addToken(ColumnNode node, int start, Cells cells, int repetition)
      throws UnwritableException {
    if (text[start] == '{' || text[start] == '[') {
      return IRREGULAR;
    }
    int end = token.json().parseValue(text, start, limit);
    if (token.json().kind(0) == JsonKind.NULL && !node.rescuesNull()) {
      cells.addNulls(node, repetition, node.definition - 1);
      return end;
    }
    return node.type instanceof ColumnType.Scalar scalar
            && scalars.add(scalar, token, 0, cells, node.first, repetition)
        ? end
        : IRREGULAR;
  }

  /** Reads what stands before the next value of an object that has had so many. */
  private @Nullable Separator learn(Separators place, ColumnNode node, int start, int values)
      throws UnwritableException {
    int at = pastSpaces(start);
    if (values == 0 ? text[at] == '{' : text[at] == ',') {
      at = pastSpaces(at + 1);
      if (values > 0 && text[at] == '}') {
        return null;
      }
    } else if (values == 0 || text[at] != '}') {
      return null;
    }
    ColumnNode member = null;
    if (text[at] == '"') {
      at = pastSpaces(token.json().parseValue(text, at, limit));
      int index = ((Struct) node.type).indexOf(token.json(), 0, 0, takesAnySpelling);
      if (index == Struct.ABSENT || node.children[index].shown != null) {
        return null;
      }
      member = node.children[index];
    }
    return text[at] == (member == null ? '}' : ':') && at - start < Separators.MAX_BYTES
        ? place.learn(Arrays.copyOfRange(text, start, at + 1), member)
        : null;
  }

  private int pastSpaces(int start) {
    int at = start;
    while (text[at] <= ' ' && JsonStrings.isSpace(text[at])) {
      at++;
    }
    return at;
  }
}
