package io.dateline.iceberg.catalog;

import static java.util.Objects.requireNonNull;

import io.dateline.iceberg.io.StorageFileIO;
import io.dateline.iceberg.io.Storages;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;

/** A REST catalog, through Iceberg's own client. */
final class RestCatalog implements TableCatalog {
  /** A sink tries again by itself, and must keep its heartbeat going meanwhile. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "rest.client.connection-timeout-ms", "10000",
          "rest.client.socket-timeout-ms", "30000",
          "rest.client.max-retries", "1",
          "rest-metrics-reporting-enabled", "false");

  private final SessionCatalog.SessionContext session = SessionCatalog.SessionContext.createEmpty();
  private final AtomicReference<Storages> storages = new AtomicReference<>();
  private final RESTSessionCatalog client;

  /** {@code storagesFor} is given the properties with the server's own among them. */
  RestCatalog(Map<String, String> given, Function<Map<String, String>, Storages> storagesFor)
      throws IOException {
    this.client =
        new RESTSessionCatalog(
            config ->
                HTTPClient.builder(config)
                    .uri(config.get(CatalogProperties.URI))
                    .withHeaders(RESTUtil.configHeaders(config))
                    .build(),
            (context, merged) ->
                new StorageFileIO(
                    storages.updateAndGet(
                        first -> first == null ? storagesFor.apply(merged) : first)));
    Map<String, String> properties = new HashMap<>(DEFAULTS);
    properties.putAll(given);
    try {
      client.initialize("dateline", properties);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  @Override
  public Optional<TableOperations> load(TableIdentifier table) {
    try {
      return Optional.of(client.loadTable(session, table))
          .filter(BaseTable.class::isInstance)
          .map(found -> ((BaseTable) found).operations());
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  @Override
  public void create(
      TableIdentifier table, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    create(table.namespace());
    try {
      client
          .buildTable(session, table, schema)
          .withPartitionSpec(spec)
          .withProperties(properties)
          .create();
    } catch (AlreadyExistsException raced) {
      // Another agent's serves as well.
    }
  }

  /** Not every catalog answers the request that only asks this. */
  @Override
  public boolean has(Namespace namespace) {
    try {
      var unused = client.loadNamespaceMetadata(session, namespace);
      return true;
    } catch (NoSuchNamespaceException e) {
      return false;
    }
  }

  @Override
  public void create(Namespace namespace) {
    if (has(namespace)) {
      return;
    }
    if (namespace.length() > 1) {
      create(Namespace.of(Arrays.copyOf(namespace.levels(), namespace.length() - 1)));
    }
    try {
      client.createNamespace(session, namespace, new HashMap<>());
    } catch (AlreadyExistsException raced) {
      // Another agent's serves as well.
    }
  }

  @Override
  public Optional<String> locationOf(Namespace namespace) {
    return Optional.ofNullable(client.loadNamespaceMetadata(session, namespace).get("location"))
        .or(
            () ->
                Optional.ofNullable(client.properties().get(CatalogOptions.WAREHOUSE))
                    .filter(warehouse -> warehouse.matches("\\w+:/.*"))
                    .map(warehouse -> warehouse + "/" + String.join("/", namespace.levels())));
  }

  @Override
  public List<String> tablesIn(Namespace namespace) {
    try {
      return client.listTables(session, namespace).stream().map(TableIdentifier::name).toList();
    } catch (NoSuchNamespaceException e) {
      return List.of();
    }
  }

  @Override
  public List<String> namespacesIn(Namespace parent) {
    try {
      return client.listNamespaces(session, parent).stream()
          .map(each -> each.level(each.length() - 1))
          .toList();
    } catch (NoSuchNamespaceException e) {
      return List.of();
    }
  }

  @Override
  public Storages storages() {
    return requireNonNull(storages.get());
  }

  @Override
  public void close() throws IOException {
    try (client) {
      storages().close();
    }
  }
}
