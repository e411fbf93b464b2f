package io.dateline.iceberg.table;

import io.dateline.api.completion.HoldText;
import io.dateline.api.support.Timer;
import io.dateline.iceberg.catalog.Warehouse;
import io.dateline.iceberg.layout.Periods;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.Tables;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A sink's tables in an Iceberg catalog. */
public final class IcebergTables implements Tables {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergTables.class);

  /**
   * What the sink is configured with.
   *
   * @param compacts whether small files of complete periods are joined
   */
  public record Options(
      PathTemplate template,
      Periods periods,
      NewTables newTables,
      boolean compacts,
      int limit,
      HoldText text) {}

  private final Warehouse warehouse;
  private final Storage state;
  private final PeriodIndex index;
  private final Options options;
  private final Copies copies;
  private final Ancestry ancestry = new Ancestry();
  private final Compaction compaction;

  public IcebergTables(Warehouse warehouse, Storage state, PeriodIndex index, Options options) {
    this.warehouse = warehouse;
    this.options = options;
    this.state = state;
    this.index = index;
    this.copies = new Copies(state, warehouse.storages(), Timer.SYSTEM);
    this.compaction = new Compaction(warehouse, index, ancestry, options.periods());
  }

  @Override
  public Optional<Table> find(String name) throws IOException {
    Optional<TableOperations> found = warehouse.load(name);
    return found.isEmpty()
        ? Optional.empty()
        : warehouse.calling(
            "read " + name,
            () ->
                Optional.of(
                    new TableReading(
                        warehouse,
                        copies,
                        new BaseTable(found.get(), name),
                        Marks.of(found.get(), ancestry),
                        options.periods().zone())));
  }

  @Override
  public boolean create(String name) throws IOException {
    if (!warehouse.canName(name)) {
      return false;
    }
    if (warehouse.load(name).isEmpty()) {
      NewTables fresh = options.newTables();
      warehouse.callingOn(
          name,
          "create",
          () -> {
            warehouse
                .catalog()
                .create(
                    TableIdentifier.parse(name), fresh.schema(), fresh.spec(), fresh.properties());
            return true;
          });
      LOG.info("Created the table {}", name);
    }
    return true;
  }

  @Override
  public void forget(File file) {
    copies.forget(file);
  }

  @Override
  public void maintain(String name, Storage.Work beat) throws IOException {
    Optional<TableOperations> found = warehouse.load(name);
    if (found.isPresent()) {
      warehouse.calling("maintain " + name, () -> maintain(new BaseTable(found.get(), name), beat));
    }
  }

  @Override
  public Map<String, Long> periodsOf(String name) throws IOException {
    Set<String> periods = new HashSet<>();
    for (String day : state.list("/" + name)) {
      periods.add(day);
      state.list("/" + name + "/" + day).forEach(hour -> periods.add(day + "/" + hour));
    }
    Optional<TableOperations> table = warehouse.load(name);
    if (table.isPresent()) {
      warehouse
          .calling("read " + name, () -> index.periodsOf(table.get()))
          .forEach(
              (period, ownFiles) -> {
                if (ownFiles.count() > 0) {
                  periods.add(period);
                }
              });
    }
    return periods.stream()
        .filter(options.periods()::isName)
        .collect(Collectors.toMap(period -> "/" + name + "/" + period, this::endMillisOf));
  }

  @Override
  public long periodStartAt(long millis) {
    return options.template().startMillisAt(millis);
  }

  @Override
  public int limit() {
    return options.limit();
  }

  @Override
  public HoldText holdText() {
    return options.text();
  }

  private long endMillisOf(String period) {
    // An hour that the clocks repeat ends with its second time.
    return options
        .template()
        .endMillisAt(
            options
                .periods()
                .startOf(period)
                .atZone(options.periods().zone())
                .withLaterOffsetAtOverlap()
                .toInstant()
                .toEpochMilli());
  }

  /**
   * A table that has been rolled back keeps its snapshots, so that the operator can go forward
   * again.
   */
  private boolean maintain(BaseTable table, Storage.Work beat) throws IOException {
    TableMetadata metadata = table.operations().current();
    Marks marks = Marks.of(table.operations(), ancestry);
    if (marks.lostSnapshot().isPresent()) {
      return false;
    }
    boolean expires =
        metadata.propertyAsBoolean(NewTables.EXPIRES, false)
            && metadata.propertyAsBoolean(TableProperties.GC_ENABLED, true);
    // A file that cannot be compacted must not let the snapshots pile up.
    try (Closeable expiry = () -> expireIf(expires, table, beat)) {
      if (options.compacts()) {
        compaction.run(table, marks, beat);
      }
    }
    return true;
  }

  private static void expireIf(boolean expires, BaseTable table, Storage.Work beat)
      throws IOException {
    beat.run();
    if (expires) {
      ExpireSnapshots expiry = table.expireSnapshots().planWith(Commits.SAME_THREAD);
      if (!expiry.apply().isEmpty()) {
        expiry.commit();
      }
    }
  }
}
