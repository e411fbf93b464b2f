package io.dateline.iceberg;

import static java.util.Objects.requireNonNull;

import io.dateline.api.FatalException;
import io.dateline.api.config.Secrets;
import io.dateline.iceberg.catalog.CatalogOptions;
import io.dateline.iceberg.catalog.Warehouse;
import io.dateline.iceberg.io.Storages;
import io.dateline.iceberg.layout.TablePattern;
import io.dateline.iceberg.table.IcebergTables;
import io.dateline.iceberg.view.AwaitedDirectory;
import io.dateline.iceberg.view.TableStorage;
import io.dateline.landing.storage.Location;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One sink's connection to its catalog, which is open while any of its storages is. Thread-safe.
 */
final class SharedConnection implements Location.Connector {
  private static final Logger LOG = LoggerFactory.getLogger(SharedConnection.class);

  private final CatalogOptions catalog;
  private final TablePattern pattern;
  private final IcebergTables.Options tables;
  private volatile Optional<String> state;
  private @Nullable Warehouse warehouse;
  private int users;

  /** With no {@code state} directory, it asks the catalog. */
  SharedConnection(
      CatalogOptions catalog,
      TablePattern pattern,
      Optional<String> state,
      IcebergTables.Options tables) {
    this.catalog = catalog;
    this.pattern = pattern;
    this.state = state;
    this.tables = tables;
  }

  @Override
  public Storage connect() throws IOException {
    return open(/* createsNamespace= */ false);
  }

  @Override
  public Storage connectToLand() throws IOException {
    return open(/* createsNamespace= */ true);
  }

  @Override
  public Optional<String> root() {
    return state;
  }

  /** Only while a storage is open. */
  synchronized Warehouse warehouse() {
    return requireNonNull(warehouse);
  }

  private synchronized Storage open(boolean createsNamespace) throws IOException {
    Warehouse open = warehouse == null ? new Warehouse(catalog) : warehouse;
    warehouse = open;
    users++;
    try {
      if (createsNamespace && state.isEmpty()) {
        open.calling(
            "create the namespace " + namespace(),
            () -> {
              open.catalog().create(namespace());
              return true;
            });
      }
      Optional<Storages.Place> found = findState();
      if (createsNamespace && found.isEmpty()) {
        throw new IOException("The namespace " + namespace() + " has just been dropped.");
      }
      return new TableStorage(
          found.orElseGet(
              () ->
                  new Storages.Place(
                      new AwaitedDirectory(namespace().toString(), this::findState), "")),
          state,
          open,
          pattern,
          tables,
          this::release);
    } catch (IOException | RuntimeException e) {
      release();
      throw e;
    }
  }

  /** Nothing while the namespace is missing. */
  private synchronized Optional<Storages.Place> findState() throws IOException {
    Warehouse open = warehouse();
    String operation = "find the namespace " + namespace();
    if (state.isEmpty() && open.calling(operation, () -> open.catalog().has(namespace()))) {
      String location =
          open.calling(operation, () -> open.catalog().locationOf(namespace()))
              .orElseThrow(
                  () ->
                      new FatalException(
                          "The catalog at %s does not say where the namespace %s is, so the sink has no place for its ledger. Set %s."
                              .formatted(
                                  catalog.address(), namespace(), IcebergKeys.STATE_DIR.name())));
      state = Optional.of(location.replaceFirst("/+$", "") + "/" + IcebergSettings.STATE);
      LOG.info(
          "The ledger and the quarantine of {} are in {}",
          pattern.text(),
          Secrets.redact(state.get()));
    }
    return state.isEmpty() ? Optional.empty() : Optional.of(open.storages().directory(state.get()));
  }

  private Namespace namespace() {
    return Namespace.of(pattern.fixedNamespace().toArray(String[]::new));
  }

  private synchronized void release() throws IOException {
    if (--users == 0) {
      try (Warehouse last = warehouse()) {
        warehouse = null;
      }
    }
  }
}
