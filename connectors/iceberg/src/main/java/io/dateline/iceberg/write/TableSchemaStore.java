package io.dateline.iceberg.write;

import io.dateline.api.metrics.Fault;
import io.dateline.api.metrics.FaultException;
import io.dateline.iceberg.catalog.Warehouse;
import io.dateline.iceberg.io.Storages;
import io.dateline.iceberg.layout.TimeColumns;
import io.dateline.iceberg.table.Commits;
import io.dateline.landing.storage.HiddenNames;
import io.dateline.landing.storage.TableRefusedException;
import io.dateline.parquet.SchemaStore;
import io.dateline.parquet.schema.ColumnType;
import io.dateline.parquet.schema.Field;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.schema.Struct;
import io.dateline.parquet.schema.TimeColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A table's own schema, to which it adds new keys. So the first agent's type stands, as does a
 * user's.
 */
final class TableSchemaStore implements SchemaStore {
  private static final int MAX_ATTEMPTS = 10;

  private final Warehouse warehouse;
  private final String name;
  private final boolean hasKafkaColumns;
  private final RefusedColumns refused;
  private TableMetadata table;
  private Schema schema;

  TableSchemaStore(
      Warehouse warehouse, String name, boolean hasKafkaColumns, RefusedColumns refused)
      throws IOException {
    this.refused = refused;
    this.warehouse = warehouse;
    this.name = name;
    this.hasKafkaColumns = hasKafkaColumns;
    this.table = load().current();
    this.schema = schemaOf(table);
  }

  TableMetadata table() {
    return table;
  }

  @Override
  public String tableName() {
    return name;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public boolean lacksOwnColumns() {
    return !lackingIn(table).isEmpty();
  }

  @Override
  public void grow(UnaryOperator<Struct> change) throws IOException {
    try {
      growOrFail(change);
    } catch (TableRefusedException e) {
      refused.note(name, change);
      throw e;
    }
  }

  private void growOrFail(UnaryOperator<Struct> change) throws IOException {
    for (int attempt = 1; ; attempt++) {
      TableOperations latest = load();
      boolean isLast = attempt == MAX_ATTEMPTS;
      if (warehouse.callingOn(name, "add columns to", () -> tryGrowing(latest, change, isLast))) {
        adopt(latest.current());
        return;
      }
    }
  }

  private boolean tryGrowing(TableOperations latest, UnaryOperator<Struct> change, boolean isLast)
      throws IOException {
    TableMetadata base = latest.current();
    requireSameAsOpened(base);
    Struct before = knownIn(base);
    Struct after = change.apply(before);
    Map<String, Type> own = lackingIn(base);
    if (after.equals(before) && own.isEmpty()) {
      return true;
    }
    Transaction transaction = Commits.transactionOn(name, latest, base);
    UpdateSchema update = transaction.updateSchema();
    addFields(update, base.schema(), null, base.schema().asStruct(), before, after);
    own.forEach((column, type) -> update.addColumn(null, column, type));
    update.commit();
    if (TimeColumns.timeIn(base.schema()).isEmpty()) {
      // Audits find a period's rows by this column's bounds, also in files that others have
      // rewritten.
      transaction
          .updateProperties()
          .set(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + timeColumnFor(base), "full")
          .commit();
    }
    boolean isCommitted = tryCommitting(transaction, latest);
    if (!isCommitted && isLast) {
      throw new IOException("other writers keep coming first");
    }
    return isCommitted;
  }

  /** A REST catalog that may not write to the table's directory only answers 500, so this looks. */
  private boolean tryCommitting(Transaction transaction, TableOperations latest)
      throws IOException {
    try {
      return Commits.tryCommitting(transaction);
    } catch (CommitStateUnknownException e) {
      Storages.Place probe =
          warehouse.storages().file(latest.metadataFileLocation(HiddenNames.fresh()));
      probe.storage().write(probe.path(), new byte[0]);
      probe.storage().delete(probe.path());
      throw e;
    }
  }

  private void adopt(TableMetadata next) throws IOException {
    requireSameAsOpened(next);
    table = next;
    schema = schemaOf(next);
  }

  /** Open files have been split, and their rows checked, by the columns that were read first. */
  private void requireSameAsOpened(TableMetadata next) throws IOException {
    boolean keepsColumns =
        schemaOf(next)
            .table()
            .orElseThrow()
            .fieldIds()
            .entrySet()
            .containsAll(schema.table().orElseThrow().fieldIds().entrySet());
    if (!next.uuid().equals(table.uuid()) || !keepsColumns) {
      throw new IOException(
          name + " has changed under files that were being written. They are written again.");
    }
  }

  private TableOperations load() throws IOException {
    return warehouse
        .load(name)
        .orElseThrow(
            () ->
                new FaultException(
                    Fault.of(Fault.Code.CATALOG, "The table " + name + " has been dropped.")));
  }

  private Schema schemaOf(TableMetadata of) throws IOException {
    if (of.properties().containsKey("encryption.key-id")) {
      throw unfit("it is encrypted. Name another table, or have its storage encrypt it.");
    }
    Map<Integer, TimeColumn.Part> parts = new HashMap<>();
    TimeColumns.timeIn(of.schema())
        .ifPresent(field -> parts.put(field.fieldId(), TimeColumn.Part.TIME));
    TimeColumns.dayIn(of).ifPresent(field -> parts.put(field.fieldId(), TimeColumn.Part.DAY));
    TimeColumns.hourIn(of).ifPresent(field -> parts.put(field.fieldId(), TimeColumn.Part.HOUR));
    Map<List<String>, Integer> ids = new HashMap<>();
    List<Field> body = new ArrayList<>();
    List<TimeColumn> timeColumns = new ArrayList<>();
    for (Types.NestedField field : ColumnTypes.distinct(of.schema().asStruct())) {
      String key = Field.fold(field.name());
      Type own = ownColumns().get(key);
      if (own != null && !own.equals(field.type())) {
        throw unfit(
            "its column %s is Dateline's, and must have the type %s. Rename it."
                .formatted(field.name(), own));
      }
      if (Field.RESERVED.contains(key)) {
        ids.put(List.of(key), field.fieldId());
        continue;
      }
      Optional<ColumnType> type =
          ColumnTypes.fillable(field, List.of(ColumnTypes.fileNameOf(field)), ids);
      TimeColumn.Part part = parts.get(field.fieldId());
      if (part != null) {
        timeColumns.add(new TimeColumn(field.name(), part, (ColumnType.Scalar) type.orElseThrow()));
      } else {
        type.ifPresent(each -> body.add(new Field(field.name(), each)));
      }
    }
    return new Schema(
        new Struct(body),
        false,
        hasKafkaColumns,
        Optional.of(new Schema.Table(knownIn(of), timeColumns, ids)));
  }

  /** With the columns that it is about to get, and stand-ins for those that it must not get. */
  private Struct knownIn(TableMetadata of) throws IOException {
    List<Field> fields = new ArrayList<>(ColumnTypes.whole(of.schema().asStruct()).fields());
    lackingIn(of)
        .forEach(
            (column, type) ->
                fields.add(new Field(column, ColumnTypes.scalarOf(type).orElseThrow())));
    Set<String> taken =
        fields.stream().map(field -> Field.fold(field.key())).collect(Collectors.toSet());
    ColumnTypes.reservedNamesIn(of)
        .filter(reserved -> taken.add(Field.fold(reserved)))
        .forEach(reserved -> fields.add(new Field(reserved, ColumnTypes.STAND_IN)));
    try {
      return new Struct(fields);
    } catch (IllegalArgumentException e) {
      throw unfit(
          "its column "
              + TimeColumns.SPARE_TIME
              + " is Dateline's, and must be a timestamp. Rename it.");
    }
  }

  private Map<String, Type> ownColumns() {
    Map<String, Type> own = new LinkedHashMap<>();
    if (hasKafkaColumns) {
      own.put(Field.KAFKA_PARTITION, Types.IntegerType.get());
      own.put(Field.KAFKA_OFFSET, Types.LongType.get());
    }
    own.put(Field.RESCUED, Types.StringType.get());
    return own;
  }

  private Map<String, Type> lackingIn(TableMetadata of) {
    Map<String, Type> lacking = ownColumns();
    of.schema().columns().forEach(column -> lacking.remove(Field.fold(column.name())));
    if (TimeColumns.timeIn(of.schema()).isEmpty()) {
      lacking.put(timeColumnFor(of), Types.TimestampType.withZone());
    }
    return lacking;
  }

  private static String timeColumnFor(TableMetadata of) {
    boolean isTaken =
        of.schema().columns().stream()
            .anyMatch(column -> Field.fold(column.name()).equals(TimeColumns.TIME));
    return isTaken ? TimeColumns.SPARE_TIME : TimeColumns.TIME;
  }

  /** {@code after} has the fields of {@code before} in their places, and new ones at its end. */
  private static void addFields(
      UpdateSchema update,
      org.apache.iceberg.Schema schema,
      @Nullable String parent,
      Types.StructType stored,
      Struct before,
      Struct after) {
    List<Types.NestedField> fields = ColumnTypes.distinct(stored);
    for (int i = 0; i < after.fields().size(); i++) {
      Field field = after.fields().get(i);
      if (i >= before.fields().size()) {
        update.addColumn(
            parent,
            field.name(),
            ColumnTypes.toIceberg(field.type(), new AtomicInteger()::incrementAndGet));
      } else if (!field.equals(before.fields().get(i))) {
        addBelow(update, schema, fields.get(i), before.fields().get(i).type(), field.type());
      }
    }
  }

  private static void addBelow(
      UpdateSchema update,
      org.apache.iceberg.Schema schema,
      Types.NestedField stored,
      ColumnType before,
      ColumnType after) {
    if (before instanceof ColumnType.ListOf list) {
      addBelow(
          update,
          schema,
          stored.type().asListType().fields().get(0),
          list.element(),
          ((ColumnType.ListOf) after).element());
    } else if (before instanceof ColumnType.MapOf map) {
      addBelow(
          update,
          schema,
          stored.type().asMapType().fields().get(1),
          map.value(),
          ((ColumnType.MapOf) after).value());
    } else {
      addFields(
          update,
          schema,
          schema.findColumnName(stored.fieldId()),
          stored.type().asStructType(),
          (Struct) before,
          (Struct) after);
    }
  }

  private IOException unfit(String reasonAndFix) {
    return new TableRefusedException("Cannot write to " + name + ": " + reasonAndFix);
  }
}
