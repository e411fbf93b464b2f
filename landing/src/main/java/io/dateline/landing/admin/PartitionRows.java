package io.dateline.landing.admin;

import io.dateline.api.admin.SinkStatus;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.ledger.TableState;
import io.dateline.landing.path.Directories;
import io.dateline.landing.path.PartitionFinder;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.TableRefusedException;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Counts the latest partitions by their files' names, and opens none of them. */
final class PartitionRows {
  private final CompletionView view;
  private final PartitionFinder finder;
  private final Storage storage;
  private final Map<String, List<StagedFile>> staged;
  private final Map<String, Boolean> stoppedByTable = new HashMap<>();
  private final Set<String> refusals = new TreeSet<>();

  PartitionRows(CompletionView view, Storage storage) {
    this.view = view;
    this.storage = storage;
    this.finder = new PartitionFinder(view.destination().template(), this::namesIn);
    this.staged =
        view.all()
            .files()
            .filter(file -> view.isOwn(file.target().partition()))
            .collect(Collectors.groupingBy(file -> file.target().partition().directory()));
  }

  /** Oldest first. With no time given, partitions that have files staged are added. */
  List<SinkStatus.PartitionRow> latest(int periods, OptionalLong untilMillis) throws IOException {
    Map<String, Long> ends =
        finder.latest(
            periods, untilMillis.isPresent() ? untilMillis.getAsLong() - 1 : view.newestMillis());
    if (untilMillis.isEmpty()) {
      staged.forEach(
          (directory, files) -> ends.put(directory, files.get(0).target().partition().endMillis()));
    }
    List<SinkStatus.PartitionRow> rows = new ArrayList<>();
    for (Map.Entry<String, Long> end :
        ends.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().thenComparing(Map.Entry::getKey))
            .toList()) {
      rows.add(rowOf(end.getKey(), end.getValue()));
    }
    return rows;
  }

  /** In the partitions that hold this time, published or staged. */
  long eventsAt(long timeMillis) throws IOException {
    long endMillis = view.destination().template().endMillisAt(timeMillis);
    long events = 0;
    for (Map.Entry<String, Long> end : finder.latest(1, timeMillis).entrySet()) {
      if (end.getValue() == endMillis) {
        SinkStatus.PartitionRow row = rowOf(end.getKey(), endMillis);
        events += row.events() + row.stagedEvents();
      }
    }
    return events;
  }

  SinkStatus.PartitionRow rowOf(String directory, long endMillis) throws IOException {
    Set<String> names = Set.copyOf(namesIn(directory.isEmpty() ? "/" : directory));
    List<String> visible =
        names.stream().filter(name -> !name.startsWith("_") && !name.startsWith(".")).toList();
    List<StagedFile.Published> files =
        visible.stream().flatMap(name -> StagedFile.parsePublished(name).stream()).toList();
    String state = endMillis <= view.rule().sealedMillis() ? "sealed" : "open";
    return new SinkStatus.PartitionRow(
        view.destination().template().nameOf(directory),
        names.contains(Partition.MARKER) && !isInStoppedTable(directory) ? "complete" : state,
        files.size(),
        files.stream().mapToLong(StagedFile.Published::events).sum(),
        files.stream()
            .filter(StagedFile.Published::late)
            .mapToLong(StagedFile.Published::events)
            .sum(),
        stagedEvents(directory, names),
        visible.size() - files.size());
  }

  /** A table that may not be read shows as empty, and hides no other. */
  List<String> namesIn(String directory) throws IOException {
    try {
      return Directories.namesIn(storage, directory);
    } catch (TableRefusedException e) {
      refusals.add(e.fault().detail());
      return List.of();
    }
  }

  /** Why tables have shown as empty. */
  Set<String> refusals() {
    return refusals;
  }

  /** A marker outlasts its table's rollback. */
  private boolean isInStoppedTable(String directory) throws IOException {
    Optional<Tables> tables = storage.tables();
    if (tables.isEmpty()) {
      return false;
    }
    String name = Tables.nameOf(directory);
    Boolean isStopped = stoppedByTable.get(name);
    if (isStopped == null) {
      isStopped =
          TableState.stopOf(name, tables.get().find(name), view.all().ledgers().values())
              .isPresent();
      stoppedByTable.put(name, isStopped);
    }
    return isStopped;
  }

  /** A file stays listed for a moment after it is published. */
  private long stagedEvents(String directory, Set<String> published) {
    return staged.getOrDefault(directory, List.of()).stream()
        .filter(file -> !published.contains(file.publishedPath().substring(directory.length() + 1)))
        .mapToLong(StagedFile::events)
        .sum();
  }
}
