package io.dateline.hive;

import static java.util.Objects.requireNonNull;

import io.dateline.api.support.Failures;
import io.dateline.api.support.Timer;
import io.dateline.landing.complete.UnfitTableException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;

/**
 * A metastore as the catalog of Iceberg tables, where each only points to its metadata file. Calls
 * take turns, and Hadoop's current user must be the sink's.
 */
public final class TablePointers {
  private static final Connector.Names NAMES =
      new Connector.Names("iceberg.catalog.hive.metastore.kerberos.principal", "the time limit");
  private static final String METADATA = "metadata_location";
  private static final String TABLE_TYPE = "table_type";
  private static final String HIVE_ENGINE = "org.apache.iceberg.mr.hive.HiveIceberg";

  /**
   * What the metastore shows of a table.
   *
   * @param columns each with its type in Hive
   * @param obsolete parameters to remove
   */
  public record Entry(
      String metadataFile,
      String location,
      Map<String, String> columns,
      Map<String, String> parameters,
      Set<String> obsolete) {}

  private interface Call<T> {
    T run(MetastoreClient metastore) throws TException, UnfitTableException;
  }

  private final Failover servers;
  private final TableLocks locks = new TableLocks(Timer.SYSTEM);

  /** Throws {@link IllegalArgumentException} with a message that reads on from the quoted text. */
  public TablePointers(String uris, Optional<String> principal, Duration timeout) {
    this.servers =
        new Failover(
            Address.parseAll(uris),
            new Connector(principal.map(ServicePrincipal::parse), timeout, NAMES),
            System::nanoTime);
  }

  /** Nothing if there is no Iceberg table of that name. */
  public Optional<String> metadataFileOf(String database, String name) throws IOException {
    return call(
        metastore -> find(metastore, database, name).flatMap(TablePointers::metadataFileOf));
  }

  /** Returns false if an Iceberg table has the name. */
  public boolean create(String database, String name, Entry entry) throws IOException {
    String owner = UserGroupInformation.getCurrentUser().getShortUserName();
    return call(
        metastore -> {
          Table table = new Table();
          table.setDbName(database);
          table.setTableName(name);
          table.setOwner(owner);
          table.setTableType("EXTERNAL_TABLE");
          table.setParameters(new HashMap<>(Map.of("EXTERNAL", "TRUE", TABLE_TYPE, "ICEBERG")));
          table.setPartitionKeys(List.of());
          describeFormat(
              table, Boolean.parseBoolean(entry.parameters().get("engine.hive.enabled")));
          try {
            metastore.create_table(pointedAt(table, entry));
            return true;
          } catch (AlreadyExistsException e) {
            if (find(metastore, database, name).flatMap(TablePointers::metadataFileOf).isEmpty()) {
              throw new UnfitTableException(
                  database
                      + "."
                      + name
                      + " is not an Iceberg table. Migrate it, or name another in iceberg.table.");
            }
            return false;
          }
        });
  }

  /**
   * Moves a table's pointer, and tells whether it was at {@code expected}. Other writers rely on a
   * lock, on a condition that only some metastores check, or on both; so it uses both.
   */
  public boolean swap(String database, String name, String expected, Entry entry)
      throws IOException {
    boolean usesLock =
        !"false".equalsIgnoreCase(entry.parameters().get("engine.hive.lock-enabled"));
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    return call(
        metastore -> {
          try (TableLocks.Lock lock =
              usesLock ? locks.take(metastore, database, name, user) : TableLocks.Lock.NONE) {
            Optional<Table> found = find(metastore, database, name);
            if (!found.flatMap(TablePointers::metadataFileOf).equals(Optional.of(expected))) {
              return false;
            }
            List<FieldSchema> shown = found.orElseThrow().getSd().getCols();
            Table table = pointedAt(found.orElseThrow(), entry);
            table.putToParameters("previous_" + METADATA, expected);
            lock.requireHeld();
            try {
              return alterIfAt(expected, table, metastore, usesLock);
            } catch (InvalidOperationException refused) {
              // Hive 2 lets no struct grow. Engines read the columns from the metadata file.
              table.getSd().setCols(shown);
              lock.requireHeld();
              return alterIfAt(expected, table, metastore, usesLock);
            }
          }
        });
  }

  /** Nothing if there is no such database. */
  public Optional<String> locationOf(String database) throws IOException {
    return call(
        metastore -> {
          try {
            return Optional.of(metastore.get_database(database).getLocationUri());
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  /** Returns false if it exists. */
  public boolean createDatabase(String name) throws IOException {
    Database database = new Database();
    database.setName(name);
    database.setParameters(Map.of());
    return call(
        metastore -> {
          try {
            metastore.create_database(database);
            return true;
          } catch (AlreadyExistsException e) {
            return false;
          }
        });
  }

  public List<String> databases() throws IOException {
    return call(MetastoreClient::get_all_databases);
  }

  /** Of any kind. */
  public List<String> tablesIn(String database) throws IOException {
    return call(
        metastore ->
            metastore.get_all_databases().contains(database)
                ? metastore.get_all_tables(database)
                : List.of());
  }

  public void close() {
    servers.close();
  }

  private <T> T call(Call<T> call) throws IOException {
    AtomicReference<T> result = new AtomicReference<>();
    try {
      servers.call(metastore -> result.set(call.run(metastore)));
    } catch (MetaException | UnfitTableException e) {
      throw new IOException(Failures.describe(e), e);
    }
    return requireNonNull(result.get());
  }

  /** The metastore tells its refusals apart only in words. */
  private static boolean alterIfAt(
      String expected, Table table, MetastoreClient metastore, boolean isLocked) throws TException {
    try {
      alter(
          table,
          Map.of("expected_parameter_key", METADATA, "expected_parameter_value", expected),
          metastore);
    } catch (MetaException e) {
      if (Failures.describe(e).contains("has been modified")) {
        return false;
      }
      if (!isLocked || !Failures.describe(e).contains("direct SQL")) {
        throw e;
      }
      alter(table, Map.of(), metastore);
    }
    return true;
  }

  private static void alter(Table table, Map<String, String> condition, MetastoreClient metastore)
      throws TException {
    EnvironmentContext context = new EnvironmentContext(new HashMap<>(condition));
    context.putToProperties("DO_NOT_UPDATE_STATS", "true");
    metastore.alter_table_with_environment_context(
        table.getDbName(), table.getTableName(), table, context);
  }

  private static Optional<Table> find(MetastoreClient metastore, String database, String name)
      throws TException {
    try {
      return Optional.of(metastore.table(database, name));
    } catch (NoSuchObjectException e) {
      return Optional.empty();
    }
  }

  private static Optional<String> metadataFileOf(Table table) {
    Map<String, String> parameters = Objects.requireNonNullElse(table.getParameters(), Map.of());
    return Optional.ofNullable(parameters.get(METADATA))
        .filter(unused -> "iceberg".equalsIgnoreCase(parameters.get(TABLE_TYPE)));
  }

  private static Table pointedAt(Table table, Entry entry) {
    entry.obsolete().forEach(table.getParameters()::remove);
    table.getParameters().putAll(entry.parameters());
    table.putToParameters(METADATA, entry.metadataFile());
    table.getSd().setLocation(entry.location());
    table
        .getSd()
        .setCols(
            entry.columns().entrySet().stream()
                .map(column -> new FieldSchema(column.getKey(), column.getValue(), null))
                .toList());
    return table;
  }

  /** Spark cannot describe a table that names Hive's Iceberg classes, unless it has them too. */
  private static void describeFormat(Table table, boolean isForHive) {
    SerDeInfo serde = new SerDeInfo();
    serde.setSerializationLib(
        isForHive ? HIVE_ENGINE + "SerDe" : "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");
    serde.setParameters(Map.of());
    StorageDescriptor storage = new StorageDescriptor();
    storage.setInputFormat(
        isForHive ? HIVE_ENGINE + "InputFormat" : "org.apache.hadoop.mapred.FileInputFormat");
    storage.setOutputFormat(
        isForHive ? HIVE_ENGINE + "OutputFormat" : "org.apache.hadoop.mapred.FileOutputFormat");
    storage.setSerdeInfo(serde);
    table.setSd(storage);
    if (isForHive) {
      table.putToParameters("storage_handler", HIVE_ENGINE + "StorageHandler");
    }
  }
}
