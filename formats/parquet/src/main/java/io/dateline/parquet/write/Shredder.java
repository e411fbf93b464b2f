package io.dateline.parquet.write;

import io.dateline.parquet.json.JsonKind;
import io.dateline.parquet.json.JsonTape;
import io.dateline.parquet.schema.ColumnType;
import io.dateline.parquet.schema.Field;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.schema.Struct;
import io.dateline.parquet.schema.TimeColumn;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits rows over a file's columns, with Dremel's repetition and definition levels. Each value
 * goes either to its column or to {@code _rescued}. For one thread, but for {@link #reuse}.
 */
public final class Shredder {
  /** Each element of a list or map takes a cell in every column below it, if only for a null. */
  private static final int MAX_ROW_CELLS = 4_000_000;

  private static final ColumnType.Scalar MAP_KEY = new ColumnType.Scalar(ColumnType.Kind.STRING);

  /** Takes the blocks that end inside a huge row, so that its cells are never all in memory. */
  public interface Spill {
    void write(Cells block) throws IOException;
  }

  private final Schema schema;
  private final Spill spill;
  private final PartitionValues partition;
  private final boolean takesAnySpelling;
  private final TimeColumn[] timeColumns;
  private final Set<String> timeKeys;
  private final ColumnNode root;
  private final int leaves;
  private final ScalarEncoder scalars;
  private final RegularRows regular;
  private final RescuedValues rescued = new RescuedValues();
  private final Queue<Cells> spare = new ConcurrentLinkedQueue<>();
  private Cells cells;
  private long rowCells;

  public Shredder(Schema schema, ParquetWriter.Options options, Spill spill) {
    this.schema = schema;
    this.spill = spill;
    this.takesAnySpelling = schema.takesAnySpelling();
    this.timeColumns = schema.timeColumns().toArray(TimeColumn[]::new);
    this.timeKeys =
        Stream.of(timeColumns).map(column -> Field.fold(column.name())).collect(Collectors.toSet());
    this.partition = new PartitionValues(options.partition());
    this.root = ColumnNode.rootOf(schema, partition);
    this.leaves = schema.all().leaves();
    this.scalars = new ScalarEncoder(options.zone());
    this.regular = new RegularRows(root, takesAnySpelling, scalars);
    this.cells = new Cells(leaves);
  }

  public void add(Row row) throws IOException {
    rowCells = 0;
    addMembers(root, schema.body(), row, 0, 0);
    endRow(row.origin(), rowCells);
  }

  /**
   * Adds a {@linkplain RegularRows regular} row from its text in UTF-8, just as {@link #add} would.
   * For any other text it returns false, with nothing added.
   */
  public boolean addIfRegular(byte[] text, int from, int to, Origin origin) {
    if (!regular.add(text, from, to, cells)) {
      cells.dropRow();
      return false;
    }
    endRow(origin, regular.rowCells());
    return true;
  }

  /** The rows since the last {@link #endBlock}. */
  public Cells block() {
    return cells;
  }

  public Cells endBlock() {
    Cells ended = cells;
    Cells reused = spare.poll();
    cells = reused == null ? new Cells(leaves) : reused;
    return ended;
  }

  /** Takes back a block that has been written, on any thread. */
  public void reuse(Cells written) {
    if (written.clear()) {
      spare.add(written);
    }
  }

  /** How many rows have had a value that did not fit. */
  public long rescuedRows() {
    return rescued.rowsWithMisfits();
  }

  /** How often each of the first kinds has occurred. */
  public Map<Misfit, Long> misfits() {
    return Collections.unmodifiableMap(rescued.misfits());
  }

  private void endRow(Origin origin, long repeatedCells) {
    int leaf = root.end;
    for (TimeColumn column : timeColumns) {
      Bytes value = scalars.timeOf(column, origin.timeMillis());
      cells.add(leaf++, 0, value.array(), 0, value.length());
    }
    if (schema.hasKafkaColumns()) {
      addPlace(leaf, origin);
    }
    rescued.endRow(cells, leaves - 1);
    cells.endRow(repeatedCells);
  }

  private void addPlace(int partitionLeaf, Origin origin) {
    if (origin.kafkaPartition() == Origin.NOT_FROM_KAFKA) {
      cells.addNull(partitionLeaf, 0, 0);
    } else {
      cells.addInt(partitionLeaf, 0, origin.kafkaPartition());
    }
    if (origin.kafkaOffset() == Origin.NOT_FROM_KAFKA) {
      cells.addNull(partitionLeaf + 1, 0, 0);
    } else {
      cells.addLong(partitionLeaf + 1, 0, origin.kafkaOffset());
    }
  }

  private void addValue(ColumnNode node, Row row, int step, int token, int repetition)
      throws IOException {
    boolean fits =
        node.type instanceof ColumnType.Scalar scalar
            ? scalars.add(scalar, row, token, cells, node.first, repetition)
            : addContainer(node, row, step, token, repetition);
    if (fits) {
      return;
    }
    cells.addNulls(node, repetition, node.definition - 1);
    if (row.json().kind(token) != JsonKind.NULL) {
      rescued.rescue(row.json(), step, token, Misfit.Reason.OTHER_TYPE, node.typeName);
    } else if (node.rescuesNull()) {
      rescued.keep(row.json(), step, token);
    }
  }

  private boolean addContainer(ColumnNode node, Row row, int step, int token, int repetition)
      throws IOException {
    JsonTape json = row.json();
    if (json.kind(token)
        != (node.type instanceof ColumnType.ListOf ? JsonKind.ARRAY : JsonKind.OBJECT)) {
      return false;
    }
    if (!(node.type instanceof Struct) && !takeCells(node, json, token)) {
      cells.addNulls(node, repetition, node.definition - 1);
      rescued.rescue(json, step, token, Misfit.Reason.TOO_MANY_CELLS, "");
      return true;
    }
    rescued.enter(step);
    if (node.type instanceof Struct struct) {
      addMembers(node, struct, row, token, repetition);
    } else if ((node.type instanceof ColumnType.ListOf
            ? addElements(node, row, token, repetition)
            : addEntries(node, row, token, repetition))
        == 0) {
      cells.addNulls(node, repetition, node.definition);
    }
    rescued.leave();
    return true;
  }

  private boolean takeCells(ColumnNode node, JsonTape json, int container) {
    int keyTokens = node.type instanceof ColumnType.MapOf ? 1 : 0;
    long taken = rowCells;
    for (int child = container + 1;
        child < json.next(container);
        child = json.next(child + keyTokens)) {
      taken += node.end - node.first;
    }
    if (taken > MAX_ROW_CELLS) {
      return false;
    }
    rowCells = taken;
    return true;
  }

  private void addMembers(ColumnNode node, Struct struct, Row row, int object, int repetition)
      throws IOException {
    JsonTape json = row.json();
    node.open();
    int index = Struct.ABSENT;
    int filled = 0;
    for (int key = object + 1; key < json.next(object); key = json.next(key + 1)) {
      index = struct.indexOf(json, key, index + 1, takesAnySpelling);
      if (index == Struct.ABSENT
          || isHidden(node.children[index].shown, json, key + 1)
          || !node.fill(node.children[index])) {
        rescueMember(node, struct, json, key, index);
      } else {

        addValue(node.children[index], row, key, key + 1, repetition);
        filled++;
      }
    }
    node.close(filled, cells, repetition);
  }

  private static boolean isHidden(@Nullable String shown, JsonTape json, int token) {
    return shown != null && !PartitionValues.standsFor(shown, json, token);
  }

  private void rescueMember(ColumnNode node, Struct struct, JsonTape json, int key, int index) {
    String shown = node.definition == 0 ? partition.shownFor(json.text(key)) : null;
    if (isHidden(shown, json, key + 1)) {
      rescued.rescue(json, key, key + 1, Misfit.Reason.PARTITION_KEY, "");
    } else if (index != Struct.ABSENT) {
      rescued.rescue(json, key, key + 1, Misfit.Reason.REPEATED_KEY, "");
    } else if (shown == null && json.hasScalar(key + 1) && !isTimeKey(node, json, key)) {
      int alike = struct.indexOfAlike(json.text(key));
      if (alike == Struct.ABSENT) {
        rescued.rescue(json, key, key + 1, Misfit.Reason.NO_COLUMN, "");
      } else {
        rescued.rescue(
            json, key, key + 1, Misfit.Reason.OTHER_SPELLING, struct.fields().get(alike).key());
      }
    } else if (json.kind(key + 1) != JsonKind.NULL || node.keepsNulls) {
      rescued.keep(json, key, key + 1);
    }
  }

  /** Its value is kept, but is no fault of the producer's. */
  private boolean isTimeKey(ColumnNode node, JsonTape json, int key) {
    return node.definition == 0
        && !timeKeys.isEmpty()
        && timeKeys.contains(Field.fold(json.text(key)));
  }

  /** This and the next return how many they have added. */
  private int addElements(ColumnNode node, Row row, int array, int repetition) throws IOException {
    int count = 0;
    for (int token = array + 1;
        token < row.json().next(array);
        token = row.json().next(token), count++) {
      spillIfOverfull();
      addValue(node.children[0], row, ~count, token, count == 0 ? repetition : node.repetition);
    }
    return count;
  }

  private int addEntries(ColumnNode node, Row row, int object, int repetition) throws IOException {
    JsonTape json = row.json();
    Set<String> keys = new HashSet<>();
    int count = 0;
    for (int key = object + 1; key < json.next(object); key = json.next(key + 1)) {
      spillIfOverfull();
      int level = count == 0 ? repetition : node.repetition;
      if (!keys.add(json.text(key))) {
        rescued.rescue(json, key, key + 1, Misfit.Reason.REPEATED_KEY, "");
      } else if (scalars.add(MAP_KEY, row, key, cells, node.first, level)) {
        addValue(node.children[0], row, key, key + 1, level);
        count++;
      } else {
        rescued.rescue(json, key, key + 1, Misfit.Reason.OTHER_TYPE, node.typeName);
      }
    }
    return count;
  }

  private void spillIfOverfull() throws IOException {
    if (cells.isOverfull()) {
      cells.markInsideRow();
      spill.write(endBlock());
    }
  }
}
