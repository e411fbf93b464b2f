package io.dateline.iceberg.table;

import static java.util.Objects.requireNonNull;

import io.dateline.api.support.Recent;
import io.dateline.api.support.Timer;
import io.dateline.iceberg.catalog.Warehouse;
import io.dateline.iceberg.io.Storages;
import io.dateline.iceberg.layout.DataFileNames;
import io.dateline.iceberg.layout.Periods;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.StoredInput;
import io.dateline.parquet.read.Footer;
import io.dateline.parquet.read.RowGroupCoalescer;
import io.dateline.parquet.write.ParquetWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.BinPacking;
import org.apache.iceberg.util.PropertyUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins the small files that Dateline has written into a table's complete periods. Readers see the
 * same rows before and after, so it holds nothing up, and needs no lease: of two agents, one's
 * commit finds its inputs gone. For one thread.
 */
final class Compaction {
  private static final Logger LOG = LoggerFactory.getLogger(Compaction.class);
  private static final int MAX_ATTEMPTS = 10;

  /** From this format on, a row has an id, which it would lose in a new file. */
  private static final int FORMAT_WITH_ROW_LINEAGE = 3;

  private static final int REMEMBERED_OFFERS = 1000;

  /** Late rows may trickle in for days, and each merge writes the earlier ones again. */
  private static final int MIN_LATE_FILES = 10;

  /** For so long, expiry leaves the small files to jobs that began when the period was complete. */
  private static final Duration GRACE = Duration.ofDays(1);

  private record Group(boolean isLate, int specId, StructLike partition) {}

  /**
   * How far all was joined that could be: in the periods before one, the files up to a number. A
   * file that is committed out of turn waits for its period's next, or for a restart.
   */
  private record Pass(String tableId, String firstOpen, long newest) {
    boolean covers(String period, PeriodIndex.OwnFiles files) {
      return period.compareTo(firstOpen) < 0 && files.newest() <= newest;
    }
  }

  private final Warehouse warehouse;
  private final PeriodIndex index;
  private final Ancestry ancestry;
  private final Periods periods;

  /** By table. */
  private final Map<String, Pass> passes = new HashMap<>();

  private final Set<String> passedOver = new HashSet<>();

  /** By table and period. */
  private final Map<List<String>, Offer> offers = new Recent<>(REMEMBERED_OFFERS);

  Compaction(Warehouse warehouse, PeriodIndex index, Ancestry ancestry, Periods periods) {
    this.ancestry = ancestry;
    this.warehouse = warehouse;
    this.index = index;
    this.periods = periods;
  }

  void run(BaseTable table, Marks marks, Storage.Work beat) throws IOException {
    if (marks.table().formatVersion() >= FORMAT_WITH_ROW_LINEAGE) {
      if (passedOver.add(table.name())) {
        LOG.warn(
            "{} has format {}, so Dateline does not join its small files: their rows would lose their ids. Compact it with an engine.",
            table.name(),
            marks.table().formatVersion());
      }
      return;
    }
    String firstOpen =
        periods.nameOf(periods.localOf(1000 * marks.completeMillis(), /* isLocal= */ false));
    String id = marks.table().uuid();
    Pass last =
        Optional.ofNullable(passes.get(table.name()))
            .filter(pass -> pass.tableId().equals(id))
            .orElse(new Pass(id, "", 0));
    long newest = 0;
    boolean isDone = true;
    for (Map.Entry<String, PeriodIndex.OwnFiles> period :
        index.periodsOf(table.operations()).headMap(firstOpen).entrySet()) {
      newest = Math.max(newest, period.getValue().newest());
      if (period.getValue().count() > 1 && !last.covers(period.getKey(), period.getValue())) {
        List<List<DataFile>> batches = plan(table, period.getKey(), beat);
        isDone &= batches.isEmpty() || rewrite(table, period.getKey(), batches, beat);
      }
    }
    if (isDone) {
      passes.put(table.name(), new Pass(id, firstOpen, newest));
    }
  }

  private List<List<DataFile>> plan(BaseTable table, String period, Storage.Work beat)
      throws IOException {
    long targetBytes =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    Map<Group, List<DataFile>> groups = new LinkedHashMap<>();
    for (PeriodIndex.Entry entry : index.filesOf(table.operations(), period)) {
      DataFile file = entry.file();
      if (DataFileNames.isOwn(file.location())
          && !entry.shared()
          && file.fileSizeInBytes() < targetBytes * 3 / 4) {
        groups
            .computeIfAbsent(
                new Group(DataFileNames.isLate(file.location()), file.specId(), file.partition()),
                unused -> new ArrayList<>())
            .add(file);
      }
    }
    groups
        .entrySet()
        .removeIf(
            group -> group.getValue().size() < (group.getKey().isLate() ? MIN_LATE_FILES : 2));
    dropThoseWithDeletes(table, groups.keySet());
    List<List<DataFile>> batches = new ArrayList<>();
    for (List<DataFile> files : groups.values()) {
      files.sort(
          Comparator.comparing(
              DataFile::dataSequenceNumber,
              Comparator.nullsFirst(Comparator.<Long>naturalOrder())));
      Map<List<Object>, List<DataFile>> byKind = new LinkedHashMap<>();
      for (DataFile file : files) {
        beat.run();
        byKind
            .computeIfAbsent(
                RowGroupCoalescer.kindOf(Footer.of(inputOf(file))), unused -> new ArrayList<>())
            .add(file);
      }
      byKind.values().forEach(alike -> batches.addAll(pack(alike, targetBytes)));
    }
    return batches;
  }

  /** Rows that a delete file hides would come back in a new file. */
  private static void dropThoseWithDeletes(BaseTable table, Set<Group> groups) throws IOException {
    for (ManifestFile manifest :
        groups.isEmpty()
            ? List.<ManifestFile>of()
            : table.currentSnapshot().deleteManifests(table.io())) {
      try (ManifestReader<DeleteFile> deletes =
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        for (DeleteFile delete : deletes) {
          PartitionSpec spec = requireNonNull(table.specs().get(delete.specId()));
          groups.removeIf(
              group ->
                  group.specId() != delete.specId()
                      || spec.partitionToPath(group.partition())
                          .equals(spec.partitionToPath(delete.partition())));
        }
      }
    }
  }

  private static List<List<DataFile>> pack(List<DataFile> files, long targetBytes) {
    return new BinPacking.ListPacker<DataFile>(targetBytes, 1, false)
        .pack(files, DataFile::fileSizeInBytes).stream().filter(batch -> batch.size() > 1).toList();
  }

  /** Returns whether it has committed. */
  private boolean rewrite(
      BaseTable table, String period, List<List<DataFile>> batches, Storage.Work beat)
      throws IOException {
    List<DataFile> inputs = batches.stream().flatMap(List::stream).toList();
    List<String> locations = inputs.stream().map(DataFile::location).toList();
    TableMetadata planned = table.operations().current();
    List<String> key = List.of(planned.uuid(), period);
    long nowMillis = Timer.SYSTEM.millis();
    Optional<Offer> earlier =
        Optional.ofNullable(offers.get(key))
            .filter(each -> each.canReplace(locations, planned, nowMillis));
    Offer offer =
        earlier.isPresent()
            ? earlier.get()
            : new Offer(
                locations,
                joinEach(table, period, batches, beat),
                planned.lastSequenceNumber(),
                nowMillis);
    offers.put(key, offer);
    boolean isCommitted = commit(table, inputs, offer.outputs());
    offers.remove(key);
    if (isCommitted) {
      LOG.info(
          "Compacted {} files into {}: {} {}", inputs.size(), batches.size(), table.name(), period);
    } else if (earlier.isEmpty()) {
      discard(offer.outputs());
    }
    return isCommitted;
  }

  private List<DataFile> joinEach(
      BaseTable table, String period, List<List<DataFile>> batches, Storage.Work beat)
      throws IOException {
    List<DataFile> outputs = new ArrayList<>();
    try {
      for (List<DataFile> batch : batches) {
        outputs.add(join(table, period, batch, beat));
      }
      return outputs;
    } catch (IOException | RuntimeException e) {
      discard(outputs);
      throw e;
    }
  }

  private void discard(List<DataFile> outputs) {
    outputs.forEach(output -> DataFileWriting.discard(warehouse.storages(), output.location()));
  }

  private DataFile join(BaseTable table, String period, List<DataFile> batch, Storage.Work beat)
      throws IOException {
    DataFile first = batch.get(0);
    long rows = batch.stream().mapToLong(DataFile::recordCount).sum();
    ParquetWriter.Options options =
        DataFileWriting.optionsFor(table.operations().current(), periods.zone());
    return new DataFileWriting(warehouse.storages(), table)
        .write(
            period
                + "/"
                + DataFileNames.forMerge(batch.stream().map(DataFile::location).toList(), rows),
            requireNonNull(table.specs().get(first.specId())),
            first.partition(),
            out -> {
              RowGroupCoalescer joined =
                  new RowGroupCoalescer(Footer.of(inputOf(first)), options, out);
              for (DataFile file : batch) {
                beat.run();
                joined.add(inputOf(file));
              }
              var footer = joined.finish();
              if (footer.getNum_rows() != rows) {
                throw new IOException(
                    "its files have %d rows, and its manifests say %d"
                        .formatted(footer.getNum_rows(), rows));
              }
              return footer;
            });
  }

  /** Returns false if the table has changed so that the outputs cannot take the inputs' place. */
  private boolean commit(BaseTable planned, List<DataFile> inputs, List<DataFile> outputs)
      throws IOException {
    long plannedId = planned.currentSnapshot().snapshotId();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      TableOperations latest = warehouse.load(planned.name()).orElse(null);
      if (latest == null
          || !latest.current().uuid().equals(planned.operations().current().uuid())) {
        return false;
      }
      Marks marks = Marks.of(latest, ancestry);
      if (marks.lostSnapshot().isPresent()
          || marks.table().formatVersion() >= FORMAT_WITH_ROW_LINEAGE
          || latest.current().snapshot(plannedId) == null) {
        return false;
      }
      Transaction transaction = Commits.transactionOn(planned.name(), latest, marks.table());
      try {
        RewriteFiles rewrite = transaction.newRewrite().validateFromSnapshot(plannedId);
        inputs.forEach(rewrite::deleteFile);
        outputs.forEach(rewrite::addFile);
        marks.commit(
            transaction,
            rewrite,
            Map.of(),
            Optional.ofNullable(marks.properties().get(Marks.COMPLETE_UNTIL)));
      } catch (ValidationException overtaken) {
        return false;
      }
      String tag = "dateline-uncompacted-" + plannedId;
      if (latest.current().propertyAsBoolean(NewTables.EXPIRES, false)
          && latest.current().ref(tag) == null) {
        transaction
            .manageSnapshots()
            .createTag(tag, plannedId)
            .setMaxRefAgeMs(tag, GRACE.toMillis())
            .commit();
      }
      if (Commits.tryCommitting(transaction)) {
        return true;
      }
    }
    return false;
  }

  private StoredInput inputOf(DataFile file) throws IOException {
    Storages.Place place = warehouse.storages().file(file.location());
    return new StoredInput(
        place.storage(), place.path(), file.fileSizeInBytes(), /* isOwn= */ true);
  }
}
