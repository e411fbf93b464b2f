package io.dateline.iceberg.table;

import io.dateline.iceberg.layout.DataFileNames;
import io.dateline.iceberg.layout.Periods;
import io.dateline.iceberg.layout.TimeColumns;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Finds a table's data files by the sink's periods: by their partition where that names one, and
 * else by the bounds of the event's time. Manifests never change, so it remembers which periods
 * each has. Thread-safe.
 */
public final class PeriodIndex {
  /** Under 20 MB of heap. */
  private static final int REMEMBERED_ENTRIES = 200_000;

  private static final long MAX_MICROS =
      Instant.parse("2100-01-02T00:00:00Z").toEpochMilli() * 1000;

  /** A file is {@code shared} if it has rows of other periods too. */
  public record Entry(DataFile file, boolean shared) {}

  /** Dateline's files in a period. {@code newest} is the highest number in their names. */
  public record OwnFiles(int count, long newest) {
    static OwnFiles of(DataFile file) {
      OptionalLong number = DataFileNames.numberOf(file.location());
      return new OwnFiles(number.isPresent() ? 1 : 0, number.orElse(0));
    }

    OwnFiles plus(OwnFiles more) {
      return new OwnFiles(count + more.count, Math.max(newest, more.newest));
    }
  }

  private final Periods periods;
  private final ManifestCache<OwnFiles> known = new ManifestCache<>(REMEMBERED_ENTRIES);

  public PeriodIndex(Periods periods) {
    this.periods = periods;
  }

  /** Each period that has files, with those that Dateline wrote. */
  public SortedMap<String, OwnFiles> periodsOf(TableOperations table) throws IOException {
    SortedMap<String, OwnFiles> all = new TreeMap<>();
    for (ManifestFile manifest : manifestsOf(table)) {
      periodsIn(manifest, table)
          .forEach((period, files) -> all.merge(period, files, OwnFiles::plus));
    }
    return all;
  }

  public List<Entry> filesOf(TableOperations table, String period) throws IOException {
    List<Entry> files = new ArrayList<>();
    for (ManifestFile manifest : manifestsOf(table)) {
      if (periodsIn(manifest, table).containsKey(period)) {
        read(
            manifest,
            table,
            (file, names) -> {
              if (names.contains(period)) {
                files.add(new Entry(file.copyWithoutStats(), names.size() > 1));
              }
            });
      }
    }
    return files;
  }

  private static List<ManifestFile> manifestsOf(TableOperations table) {
    Snapshot current = table.current().currentSnapshot();
    return current == null ? List.of() : current.dataManifests(table.io());
  }

  private Map<String, OwnFiles> periodsIn(ManifestFile manifest, TableOperations table)
      throws IOException {
    Optional<Map<String, OwnFiles>> remembered = known.get(manifest.path());
    if (remembered.isPresent()) {
      return remembered.get();
    }
    Map<String, OwnFiles> found = new HashMap<>();
    read(
        manifest,
        table,
        (file, names) -> {
          OwnFiles own = OwnFiles.of(file);
          names.forEach(name -> found.merge(name.intern(), own, OwnFiles::plus));
        });
    known.put(manifest.path(), Map.copyOf(found));
    return found;
  }

  private void read(
      ManifestFile manifest, TableOperations table, BiConsumer<DataFile, List<String>> taker)
      throws IOException {
    TableMetadata metadata = table.current();
    PartitionSpec spec = metadata.spec(manifest.partitionSpecId());
    int day = positionOf(TimeColumns.dayIn(metadata), spec);
    int hour = positionOf(TimeColumns.hourIn(metadata), spec);
    Optional<Types.NestedField> time = TimeColumns.timeIn(metadata.schema());
    try (ManifestReader<DataFile> files =
        ManifestFiles.read(manifest, table.io(), metadata.specsById())) {
      for (DataFile file : files) {
        taker.accept(
            file,
            byPartition(file.partition(), day, hour)
                .map(start -> List.of(periods.nameOf(start)))
                .orElseGet(() -> time.map(column -> byBounds(file, column)).orElse(List.of())));
      }
    }
  }

  private static int positionOf(Optional<Types.NestedField> column, PartitionSpec spec) {
    return IntStream.range(0, spec.fields().size())
        .filter(i -> spec.fields().get(i).transform().isIdentity())
        .filter(
            i ->
                column
                    .filter(each -> each.fieldId() == spec.fields().get(i).sourceId())
                    .isPresent())
        .findFirst()
        .orElse(-1);
  }

  private Optional<LocalDateTime> byPartition(StructLike partition, int day, int hour) {
    boolean isHourly = periods.unit() == Periods.Unit.HOUR;
    if (day < 0 || (isHourly && hour < 0)) {
      return Optional.empty();
    }
    String text = String.valueOf(partition.get(day, Object.class));
    try {
      // A date is a count of days, which has fewer digits than 20260301.
      LocalDate date =
          text.matches("\\d{1,7}")
              ? LocalDate.ofEpochDay(Integer.parseInt(text))
              : LocalDate.parse(text.replace("-", ""), DateTimeFormatter.BASIC_ISO_DATE);
      return Optional.of(
          date.atTime(
              isHourly ? Integer.parseInt(String.valueOf(partition.get(hour, Object.class))) : 0,
              0));
    } catch (DateTimeException | NumberFormatException anotherWriters) {
      return Optional.empty();
    }
  }

  private List<String> byBounds(DataFile file, Types.NestedField column) {
    ByteBuffer lower = file.lowerBounds() == null ? null : file.lowerBounds().get(column.fieldId());
    ByteBuffer upper = file.upperBounds() == null ? null : file.upperBounds().get(column.fieldId());
    return lower == null || upper == null
        ? List.of()
        : periods.namesBetween(timeOf(lower, column.type()), timeOf(upper, column.type()));
  }

  /** No event lies outside the plausible times, and another writer's rows may. */
  private LocalDateTime timeOf(ByteBuffer bound, Type type) {
    long micros = Conversions.<Long>fromByteBuffer(type, bound);
    return periods.localOf(
        Math.max(0, Math.min(micros, MAX_MICROS)),
        !((Types.TimestampType) type).shouldAdjustToUTC());
  }
}
