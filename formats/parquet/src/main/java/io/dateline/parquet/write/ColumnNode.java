package io.dateline.parquet.write;

import io.dateline.parquet.schema.ColumnType;
import io.dateline.parquet.schema.Field;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.schema.SchemaText;
import io.dateline.parquet.schema.Struct;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in the schema, with the leaves from {@code first} up to {@code end} below it. */
final class ColumnNode {

  /** Where Maxwell and Canal put the changed columns. A null there says that one was null. */
  private static final String OLD_VALUES = "old";

  final ColumnType type;
  final String typeName;
  final ColumnNode[] children;
  final int first;
  final int end;

  /** The level of a value that is there and holds nothing. */
  final int definition;

  /** The level at which the entries of a list or map repeat. */
  final int repetition;

  final boolean keepsNulls;

  /** What has been seen to open it, if it is a struct. */
  final Separators openers = new Separators();

  /** What has been seen to follow it, if it is in a struct. */
  final Separators followers = new Separators();

  /** The last object of its struct that had its key. */
  private long visit;

  private long objects;

  /** The value of a partition key that has its name. */
  @Nullable String shown;

  private ColumnNode(
      ColumnType type,
      int first,
      int definition,
      int outerRepetition,
      boolean keepsNulls,
      String nullKeepingKey) {
    this.type = type;
    this.typeName = SchemaText.hiveType(type).replaceFirst("<.*", "");
    this.first = first;
    this.end = first + type.leaves();
    this.definition = definition;
    this.repetition = outerRepetition + 1;
    this.keepsNulls = keepsNulls;
    List<ColumnNode> nodes = new ArrayList<>();
    if (type instanceof Struct struct) {
      int leaf = first;
      for (Field field : struct.fields()) {
        nodes.add(
            new ColumnNode(
                field.type(),
                leaf,
                definition + 1,
                outerRepetition,
                keepsNulls || field.key().equals(nullKeepingKey),
                ""));
        leaf += field.type().leaves();
      }
    } else if (type instanceof ColumnType.ListOf list) {
      nodes.add(new ColumnNode(list.element(), first, definition + 2, repetition, keepsNulls, ""));
    } else if (type instanceof ColumnType.MapOf map) {
      nodes.add(new ColumnNode(map.value(), first + 1, definition + 2, repetition, keepsNulls, ""));
    }
    this.children = nodes.toArray(ColumnNode[]::new);
  }

  static ColumnNode rootOf(Schema schema, PartitionValues partition) {
    ColumnNode root =
        new ColumnNode(schema.body(), 0, 0, 0, false, schema.hasKafkaColumns() ? OLD_VALUES : "");
    for (int i = 0; i < root.children.length; i++) {
      root.children[i].shown = partition.shownFor(schema.body().fields().get(i).key());
    }
    return root;
  }

  /** Begins another object of this struct. */
  void open() {
    objects++;
  }

  /** Notes that the open object has the member. False if it has had it before. */
  boolean fill(ColumnNode member) {
    boolean isFirst = member.visit != objects;
    member.visit = objects;
    return isFirst;
  }

  /** Adds a null for each member that the open object lacks. */
  void close(int filled, Cells cells, int repetition) {
    if (filled < children.length) {
      for (ColumnNode member : children) {
        if (member.visit != objects) {
          cells.addNulls(member, repetition, definition);
        }
      }
    }
  }

  /** Whether a null here goes to {@code _rescued}, to tell it from a key that is absent. */
  boolean rescuesNull() {
    return keepsNulls && definition > 1;
  }
}
