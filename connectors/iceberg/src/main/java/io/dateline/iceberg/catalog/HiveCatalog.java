package io.dateline.iceberg.catalog;

import static java.util.Objects.requireNonNull;

import io.dateline.hive.TablePointers;
import io.dateline.iceberg.io.Storages;
import io.dateline.landing.storage.StorageException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** A Hive metastore of any release. Iceberg's own class for it needs Hive 2.3's client. */
final class HiveCatalog implements TableCatalog {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,128}\\.[a-z0-9_]{1,128}");

  /** Iceberg's own class keeps these for people to read. Left as they are, they would mislead. */
  private static final Set<String> OUTDATED =
      Set.of(
          "current-schema",
          "current-snapshot-id",
          "current-snapshot-summary",
          "current-snapshot-timestamp-ms",
          "snapshot-count");

  private static final Map<String, String> STATISTICS =
      Map.of(
          "numFiles", SnapshotSummary.TOTAL_DATA_FILES_PROP,
          "numRows", SnapshotSummary.TOTAL_RECORDS_PROP,
          "totalSize", SnapshotSummary.TOTAL_FILE_SIZE_PROP);

  private final TablePointers metastore;
  private final Storages storages;

  HiveCatalog(Map<String, String> properties, Storages storages) {
    this.metastore =
        new TablePointers(
            requireNonNull(properties.get(CatalogOptions.URI)),
            Optional.ofNullable(properties.get(CatalogOptions.METASTORE_PRINCIPAL)),
            TIMEOUT);
    this.storages = storages;
  }

  @Override
  public Optional<TableOperations> load(TableIdentifier table) {
    return new Operations(table).ifExists();
  }

  @Override
  public void create(
      TableIdentifier table, Schema schema, PartitionSpec spec, Map<String, String> properties)
      throws IOException {
    create(table.namespace());
    String location = locationOf(table.namespace()).orElseThrow() + "/" + table.name();
    new Operations(table)
        .create(
            TableMetadata.newTableMetadata(
                schema, spec, SortOrder.unsorted(), location, properties));
  }

  @Override
  public boolean has(Namespace namespace) throws IOException {
    return locationOf(namespace).isPresent();
  }

  @Override
  public void create(Namespace namespace) throws IOException {
    if (!has(namespace)) {
      call(() -> metastore.createDatabase(namespace.toString()));
    }
  }

  @Override
  public Optional<String> locationOf(Namespace namespace) throws IOException {
    return call(() -> metastore.locationOf(namespace.toString()));
  }

  @Override
  public List<String> tablesIn(Namespace namespace) throws IOException {
    return call(() -> metastore.tablesIn(namespace.toString()));
  }

  @Override
  public List<String> namespacesIn(Namespace parent) throws IOException {
    return call(metastore::databases);
  }

  @Override
  public boolean canName(TableIdentifier table) {
    return NAME.matcher(table.toString()).matches();
  }

  @Override
  public Storages storages() {
    return storages;
  }

  @Override
  public void close() throws IOException {
    metastore.close();
    storages.close();
  }

  private <T> T call(StorageException.Call<T> call) throws IOException {
    return storages.fileSystems().callAsUser(call);
  }

  private static TablePointers.Entry entryOf(
      String file, @Nullable TableMetadata base, TableMetadata next) {
    Map<String, String> columns = new LinkedHashMap<>();
    next.schema().columns().forEach(column -> columns.put(column.name(), typeOf(column.type())));
    Map<String, String> parameters = new HashMap<>(next.properties());
    parameters.put(TableProperties.UUID, next.uuid());
    Map<String, String> summary =
        Optional.ofNullable(next.currentSnapshot()).map(Snapshot::summary).orElse(Map.of());
    STATISTICS.forEach(
        (name, total) ->
            Optional.ofNullable(summary.get(total))
                .ifPresent(value -> parameters.put(name, value)));
    Set<String> obsolete = new HashSet<>(OUTDATED);
    obsolete.addAll(base == null ? Set.of() : base.properties().keySet());
    return new TablePointers.Entry(file, next.location(), columns, parameters, obsolete);
  }

  /** Engines read the types from the metadata file. These are for people, and for old tools. */
  private static String typeOf(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, FLOAT, DOUBLE, DATE, INTEGER -> type.toString();
      case DECIMAL -> type.toString().replace(" ", "");
      case LONG -> "bigint";
      case TIMESTAMP, TIMESTAMP_NANO -> "timestamp";
      case FIXED, BINARY -> "binary";
      case LIST -> "array<" + typeOf(type.asListType().elementType()) + ">";
      case MAP ->
          "map<"
              + typeOf(type.asMapType().keyType())
              + ","
              + typeOf(type.asMapType().valueType())
              + ">";
      case STRUCT ->
          type.asStructType().fields().stream()
              .map(field -> field.name() + ":" + typeOf(field.type()))
              .collect(Collectors.joining(",", "struct<", ">"));
      default -> "string";
    };
  }

  private final class Operations extends PointerOperations {
    private final String database;
    private final String name;

    Operations(TableIdentifier table) {
      super(table, storages);
      this.database = table.namespace().toString();
      this.name = table.name();
    }

    @Override
    Optional<String> readPointer() throws IOException {
      return call(() -> metastore.metadataFileOf(database, name));
    }

    @Override
    boolean swap(@Nullable TableMetadata base, TableMetadata next) throws IOException {
      String file = writeNewMetadata(next, currentVersion() + 1);
      TablePointers.Entry entry = entryOf(file, base, next);
      boolean isSwapped =
          call(
              () ->
                  base == null
                      ? metastore.create(database, name, entry)
                      : metastore.swap(database, name, base.metadataFileLocation(), entry));
      // A request that was repeated can lose to its own first try.
      if (!isSwapped && !readPointer().equals(Optional.of(file))) {
        io().deleteFile(file);
      }
      return isSwapped;
    }
  }
}
