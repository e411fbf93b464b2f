package io.dateline.iceberg.view;

import io.dateline.api.support.Recent;
import io.dateline.iceberg.catalog.Warehouse;
import io.dateline.iceberg.io.Storages;
import io.dateline.iceberg.layout.DataFileNames;
import io.dateline.iceberg.layout.Periods;
import io.dateline.iceberg.layout.TablePattern;
import io.dateline.iceberg.table.IcebergTables;
import io.dateline.iceberg.table.PeriodIndex;
import io.dateline.landing.storage.Tables;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.TableOperations;

/**
 * A sink's state directory, with its tables laid over it as {@code /TABLE/dt=DAY/FILE}. A name that
 * starts with an underscore or a dot, and all below it, is really there: the ledgers, the
 * quarantine and each period's marker. Every other is read from the table's current snapshot.
 */
public final class TableStorage extends Subtree {
  private static final int REMEMBERED_LISTINGS = 16;

  private final Optional<String> root;
  private final Warehouse warehouse;
  private final TablePattern pattern;
  private final Periods periods;
  private final PeriodIndex index;
  private final Tables tables;
  private final Closeable connection;

  /** By directory, where the files of its last listing are. */
  private final Map<String, Map<String, String>> listings =
      Collections.synchronizedMap(new Recent<>(REMEMBERED_LISTINGS));

  /** Closing it closes the {@code connection}. */
  public TableStorage(
      Storages.Place state,
      Optional<String> root,
      Warehouse warehouse,
      TablePattern pattern,
      IcebergTables.Options options,
      Closeable connection) {
    super(state);
    this.root = root;
    this.warehouse = warehouse;
    this.pattern = pattern;
    this.periods = options.periods();
    this.index = new PeriodIndex(periods);
    this.tables = new IcebergTables(warehouse, new Subtree(state), index, options);
    this.connection = connection;
  }

  @Override
  public Optional<String> root() {
    return root;
  }

  @Override
  public Optional<Tables> tables() {
    return Optional.of(tables);
  }

  @Override
  public List<String> list(String directory) throws IOException {
    if (isReal(directory)) {
      return super.list(directory);
    }
    String[] parts = directory.split("/", 3);
    if (parts.length < 2 || parts[1].isEmpty()) {
      return warehouse.namesLike(pattern);
    }
    String below = parts.length < 3 ? "" : parts[2];
    Set<String> names = new TreeSet<>(super.list(directory));
    names.addAll(isPeriod(below) ? filesIn(directory).keySet() : periodsBelow(parts[1], below));
    return List.copyOf(names);
  }

  @Override
  public boolean exists(String path) throws IOException {
    return isReal(path) ? super.exists(path) : locationOf(path).isPresent();
  }

  @Override
  public InputStream open(String path) throws IOException {
    if (isReal(path)) {
      return super.open(path);
    }
    Storages.Place file =
        warehouse
            .storages()
            .file(locationOf(path).orElseThrow(() -> new NoSuchFileException(path)));
    return file.storage().open(file.path());
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }

  private static boolean isReal(String path) {
    return path.contains("/_") || path.contains("/.");
  }

  private boolean isPeriod(String below) {
    return !below.isEmpty() && below.contains("/") == (periods.unit() == Periods.Unit.HOUR);
  }

  private Optional<String> locationOf(String path) throws IOException {
    String directory = path.substring(0, path.lastIndexOf('/'));
    String name = path.substring(directory.length() + 1);
    String listed = listings.getOrDefault(directory, Map.of()).get(name);
    return Optional.ofNullable(listed != null ? listed : filesIn(directory).get(name));
  }

  private Map<String, String> filesIn(String directory) throws IOException {
    String[] parts = directory.split("/", 3);
    Map<String, String> files = new HashMap<>();
    Optional<TableOperations> table = warehouse.load(parts[1]);
    if (table.isPresent()) {
      for (PeriodIndex.Entry entry :
          warehouse.calling("read " + parts[1], () -> index.filesOf(table.get(), parts[2]))) {
        String location = entry.file().location();
        files.put(
            entry.shared()
                ? DataFileNames.shownIn(periods.startOf(parts[2]), location)
                : DataFileNames.shown(location, entry.file().recordCount()),
            location);
      }
    }
    listings.put(directory, files);
    return files;
  }

  private List<String> periodsBelow(String name, String below) throws IOException {
    Optional<TableOperations> table = warehouse.load(name);
    String prefix = below.isEmpty() ? "" : below + "/";
    return table.isEmpty()
        ? List.of()
        : warehouse.calling("read " + name, () -> index.periodsOf(table.get())).keySet().stream()
            .filter(period -> period.startsWith(prefix))
            .map(period -> period.substring(prefix.length()).split("/", -1)[0])
            .toList();
  }
}
