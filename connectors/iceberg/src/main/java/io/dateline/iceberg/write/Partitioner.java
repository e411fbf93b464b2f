package io.dateline.iceberg.write;

import io.dateline.iceberg.layout.Periods;
import io.dateline.iceberg.table.FileNotes;
import io.dateline.landing.storage.TableRefusedException;
import io.dateline.parquet.json.JsonKind;
import io.dateline.parquet.schema.ColumnType;
import io.dateline.parquet.schema.Field;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.schema.Struct;
import io.dateline.parquet.schema.TimeColumn;
import io.dateline.parquet.write.Row;
import io.dateline.parquet.write.ScalarEncoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Works out the partition of a row from the values that its columns will hold. For one thread. */
final class Partitioner {
  private interface Source {
    Optional<byte[]> valueIn(Row row);
  }

  private final PartitionSpec spec;
  private final List<Function<Row, @Nullable Object>> fields = new ArrayList<>();
  private final ScalarEncoder scalars;
  private boolean followsPeriod = true;

  Partitioner(String name, TableMetadata table, Schema schema, Periods periods) throws IOException {
    this.spec = table.spec();
    this.scalars = new ScalarEncoder(periods.zone());
    for (PartitionField field : spec.fields()) {
      if (field.transform().isVoid()) {
        fields.add(row -> null);
        continue;
      }
      Type type = table.schema().findType(field.sourceId());
      Function<Object, Object> transform = bind(field.transform(), type);
      Source source =
          sourceOf(field.sourceId(), schema, periods)
              .orElseThrow(
                  () ->
                      new TableRefusedException(
                          "Cannot write to %s: it is partitioned by %s, which no key of an event can fill. Change its partitioning."
                              .formatted(name, table.schema().findColumnName(field.sourceId()))));
      fields.add(
          row ->
              source
                  .valueIn(row)
                  .map(bytes -> transform.apply(FileNotes.valueOf(type, bytes)))
                  .orElse(null));
    }
  }

  /** Whether all rows of a period have one partition. */
  boolean followsPeriod() {
    return followsPeriod;
  }

  /** As {@link FileNotes} keeps it. */
  String partitionOf(Row row) {
    List<@Nullable Object> values = new ArrayList<>(fields.size());
    fields.forEach(field -> values.add(field.apply(row)));
    return FileNotes.textOf(spec, values);
  }

  @SuppressWarnings("unchecked") // A transform is bound to the type of the values that it is given.
  private static Function<Object, Object> bind(Transform<?, ?> transform, Type type) {
    return ((Transform<Object, Object>) transform).bind(type);
  }

  private Optional<Source> sourceOf(int fieldId, Schema schema, Periods periods) {
    List<String> path =
        schema.table().orElseThrow().fieldIds().entrySet().stream()
            .filter(each -> each.getValue() == fieldId)
            .map(Map.Entry::getKey)
            .findAny()
            .orElse(List.of(""));
    for (TimeColumn column : schema.timeColumns()) {
      if (Field.fold(column.name()).equals(Field.fold(path.get(0)))) {
        followsPeriod &=
            column.part() == TimeColumn.Part.DAY
                || (column.part() == TimeColumn.Part.HOUR && periods.unit() == Periods.Unit.HOUR);
        return Optional.of(
            row -> Optional.of(scalars.timeOf(column, row.origin().timeMillis()).copy()));
      }
    }
    followsPeriod = false;
    return keyOf(path, schema.body());
  }

  private Optional<Source> keyOf(List<String> path, Struct body) {
    List<Struct> structs = new ArrayList<>();
    int[] indexes = new int[path.size()];
    ColumnType type = body;
    for (int level = 0; level < path.size(); level++) {
      if (!(type instanceof Struct struct)
          || struct.indexOfAlike(path.get(level)) == Struct.ABSENT) {
        return Optional.empty();
      }
      structs.add(struct);
      indexes[level] = struct.indexOfAlike(path.get(level));
      type = struct.fields().get(indexes[level]).type();
    }
    ColumnType.Scalar scalar = (ColumnType.Scalar) type;
    return Optional.of(
        row -> {
          int token = 0;
          for (int level = 0; level < indexes.length && token != Struct.ABSENT; level++) {
            token =
                row.json().kind(token) == JsonKind.OBJECT
                    ? structs.get(level).valueOf(indexes[level], row.json(), token)
                    : Struct.ABSENT;
          }
          return token == Struct.ABSENT ? Optional.empty() : scalars.valueOf(scalar, row, token);
        });
  }
}
