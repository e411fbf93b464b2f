package io.dateline.landing.admin;

import static java.util.Objects.requireNonNull;

import io.dateline.api.admin.PartitionGrid;
import io.dateline.api.admin.SinkStatus;
import io.dateline.landing.path.Directories;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds and counts a day's partitions, table by table, beside one reading of the ledgers. */
final class DayCells {
  private record Names(Set<String> names) {}

  private final CompletionView view;
  private final Storage storage;
  private final ListingCache cache;
  private final PathTemplate template;
  private final Directories directories;
  private final PartitionRows rows;
  private final long sealedMillis;

  /** Changes when a table stops or goes on, which changes what its partitions show. */
  private final long stopsVersion;

  private final Map<String, Long> unfinishedEnds = new HashMap<>();

  /** By directory. One changes when a partition at or below it is begun or finished. */
  private final Map<String, Long> versions = new HashMap<>();

  DayCells(CompletionView view, Storage storage, ListingCache cache) {
    this.view = view;
    this.storage = storage;
    this.cache = cache;
    this.template = view.destination().template().directoryOnAnyHost();
    this.directories = new Directories(template);
    this.rows = new PartitionRows(view, storage);
    this.sealedMillis = view.rule().sealedMillis();
    this.stopsVersion =
        view.rule().stoppedTables().mapToLong(stop -> stop.hold().name().hashCode()).sum();
    view.unfinished().forEach(each -> unfinishedEnds.put(each.directory(), each.endMillis()));
    for (String partition : unfinishedEnds.keySet()) {
      for (int end = partition.length(); end > 0; end = partition.lastIndexOf('/', end - 1)) {
        versions.merge(partition.substring(0, end), (long) partition.hashCode(), Long::sum);
      }
    }
  }

  CompletionView view() {
    return view;
  }

  /** Nothing if the partitions have no dates, or are more than the pass has room for. */
  Optional<SortedMap<String, PartitionGrid.Cell>> of(LocalDate day) throws IOException {
    long room = cache.room();
    long dayEndMillis = startOf(day.plusDays(1));
    Map<String, Long> shapes;
    try {
      shapes =
          directories.shapesBetween(
              startOf(day), Math.min(dayEndMillis, view.rule().nowMillis() + 1));
    } catch (IllegalArgumentException tooMany) {
      return Optional.empty();
    }
    if (!template.ends() || shapes.size() > room) {
      return Optional.empty();
    }
    SortedMap<String, String> found = directories.findWith(this::namesIn, shapes.keySet());
    if (found.size() > room) {
      return Optional.empty();
    }
    dropAbsent(found.keySet(), day);
    unfinishedEnds.forEach(
        (directory, endMillis) -> {
          if (endMillis > startOf(day) && endMillis <= template.endMillisAt(dayEndMillis - 1)) {
            found.putIfAbsent(directory, directories.shapeAt(endMillis - 1));
          }
        });

    Map<String, Map<String, Long>> endsByTable = new HashMap<>();
    found.forEach(
        (directory, shape) ->
            endsByTable
                .computeIfAbsent(
                    String.join("/", Directories.valuesIn(directory, shape)),
                    unused -> new TreeMap<>())
                .put(
                    directory,
                    shapes.containsKey(shape)
                        ? template.endMillisAt(shapes.get(shape))
                        : requireNonNull(unfinishedEnds.get(directory))));
    SortedMap<String, PartitionGrid.Cell> cells = new TreeMap<>();
    for (var table : endsByTable.entrySet()) {
      cells.put(table.getKey(), cellOf(table.getValue(), dayEndMillis));
    }
    return Optional.of(cells);
  }

  /** Whether only its marker is left. A directory that stands for a table never has more. */
  boolean isEmptied(SinkStatus.PartitionRow row) {
    return row.marked() && row.files() + row.otherFiles() == 0 && storage.tables().isEmpty();
  }

  long startOf(LocalDate day) {
    return day.atStartOfDay(template.zone()).toInstant().toEpochMilli();
  }

  /** Nothing if it cannot be listed yet. */
  Optional<SinkStatus.PartitionRow> rowOf(String directory, long endMillis) throws IOException {
    long version =
        2 * (versions.getOrDefault(directory, 0L) + stopsVersion)
            + (endMillis <= sealedMillis ? 1 : 0);
    return cache.get(
        directory, version, SinkStatus.PartitionRow.class, () -> rows.rowOf(directory, endMillis));
  }

  /** One listing of their parent spares one for each hour or minute that has no events. */
  private void dropAbsent(Set<String> partitions, LocalDate day) throws IOException {
    long sealedInDayMillis =
        Math.max(
            startOf(day), Math.min(startOf(day.plusDays(1)), template.endMillisAt(sealedMillis)));
    Map<String, List<String>> byParent =
        partitions.stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.substring(0, each.lastIndexOf('/') + 1),
                    TreeMap::new,
                    Collectors.toList()));
    for (Map.Entry<String, List<String>> parent : byParent.entrySet()) {
      List<String> siblings = parent.getValue();
      if (siblings.size() > 1) {
        long version =
            2
                    * (sealedInDayMillis
                        + siblings.stream()
                            .mapToLong(each -> versions.getOrDefault(each, 0L))
                            .sum())
                + (sealedMillis >= startOf(day.plusDays(1)) ? 1 : 0);
        Set<String> present =
            cache
                .get(
                    day + ":" + parent.getKey(),
                    version,
                    Names.class,
                    () -> presentAmong(siblings, parent.getKey()))
                .map(Names::names)
                .orElse(Set.of());
        siblings.stream().filter(each -> !present.contains(each)).forEach(partitions::remove);
      }
    }
  }

  private Names presentAmong(List<String> siblings, String parentWithSlash) throws IOException {
    Set<String> names = Set.copyOf(rows.namesIn(parentWithSlash.replaceFirst("(?<=.)/$", "")));
    return new Names(
        siblings.stream()
            .filter(each -> names.contains(each.substring(parentWithSlash.length())))
            .collect(Collectors.toSet()));
  }

  private PartitionGrid.Cell cellOf(Map<String, Long> ends, long dayEndMillis) throws IOException {
    List<SinkStatus.PartitionRow> partitions = new ArrayList<>();
    boolean isListed = true;
    // A day of hours is not complete while it may still get another hour.
    boolean isWhole = dayEndMillis <= sealedMillis;
    for (Map.Entry<String, Long> end : ends.entrySet()) {
      Optional<SinkStatus.PartitionRow> row = rowOf(end.getKey(), end.getValue());
      isListed &= row.isPresent();
      if (row.isPresent() && (!isEmpty(row.get()) || unfinishedEnds.containsKey(end.getKey()))) {
        partitions.add(row.get());
        isWhole |= end.getValue() >= dayEndMillis && row.get().marked();
      }
    }
    PartitionGrid.State state;
    if (!isListed) {
      state = PartitionGrid.State.UNKNOWN;
    } else if (partitions.isEmpty()) {
      state = PartitionGrid.State.EMPTY;
    } else if (!isWhole) {
      state = PartitionGrid.State.OPEN;
    } else if (!partitions.stream().allMatch(SinkStatus.PartitionRow::marked)) {
      state = PartitionGrid.State.SEALED;
    } else {
      state =
          partitions.stream().anyMatch(this::isEmptied)
              ? PartitionGrid.State.EMPTIED
              : PartitionGrid.State.COMPLETE;
    }
    return new PartitionGrid.Cell(state, partitions);
  }

  private static boolean isEmpty(SinkStatus.PartitionRow row) {
    return row.files() + row.otherFiles() == 0 && !row.marked();
  }

  private List<String> namesIn(String directory) throws IOException {
    return cache
        .get(
            directory,
            versions.getOrDefault(directory, 0L),
            Names.class,
            () -> new Names(Set.copyOf(rows.namesIn(directory))))
        .map(listed -> List.copyOf(listed.names()))
        .orElse(List.of());
  }
}
