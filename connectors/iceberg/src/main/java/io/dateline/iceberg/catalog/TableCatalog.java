package io.dateline.iceberg.catalog;

import static java.util.Objects.requireNonNull;

import io.dateline.hdfs.storage.FileSystems;
import io.dateline.iceberg.io.S3Properties;
import io.dateline.iceberg.io.Storages;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** What a sink needs of a catalog. Thread-safe. Like Iceberg, it may throw unchecked exceptions. */
public interface TableCatalog extends Closeable {
  static TableCatalog connect(CatalogOptions options) throws IOException {
    Function<Map<String, String>, Storages> storages =
        properties ->
            new Storages(
                new FileSystems(
                    options.host(), options.identity(), S3Properties.asSiteKeys(properties)));
    Map<String, String> properties = options.properties();
    return switch (options.type()) {
      case REST -> new RestCatalog(properties, storages);
      case HIVE -> new HiveCatalog(properties, storages.apply(properties));
      case HADOOP ->
          new FileCatalog(
              requireNonNull(properties.get(CatalogOptions.WAREHOUSE)), storages.apply(properties));
    };
  }

  /** A fresh reading, for one thread. Nothing if there is no such table. */
  Optional<TableOperations> load(TableIdentifier table) throws IOException;

  /** Creates a table, and its namespace, unless it exists. */
  void create(
      TableIdentifier table, Schema schema, PartitionSpec spec, Map<String, String> properties)
      throws IOException;

  boolean has(Namespace namespace) throws IOException;

  /** Creates it, and those above it, unless it exists. */
  void create(Namespace namespace) throws IOException;

  /** Where the tables of one that exists go, if the catalog tells. */
  Optional<String> locationOf(Namespace namespace) throws IOException;

  /**
   * None if the namespace is missing. There may be names among them that {@link #load} does not
   * find.
   */
  List<String> tablesIn(Namespace namespace) throws IOException;

  List<String> namespacesIn(Namespace parent) throws IOException;

  /** Whether it can have a table of this name, which has only letters, digits, - and _. */
  default boolean canName(TableIdentifier table) {
    return true;
  }

  Storages storages();
}
