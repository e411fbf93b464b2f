package io.dateline.landing.admin;

import io.dateline.api.admin.PartitionGrid;
import io.dateline.api.admin.SinkStatus;
import io.dateline.api.admin.SinkSummary;
import io.dateline.api.admin.SinkWatch;
import io.dateline.api.completion.Hold;
import io.dateline.api.support.Timer;
import io.dateline.landing.complete.CompletionRule;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.sink.Destination;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A monitor's view of one root: the same ledgers, rule and listings as {@code status} has. */
final class LandingWatch implements SinkWatch {
  private static final int DAYS = 7;
  private static final int NEWEST_PARTITIONS = 5;
  private static final PartitionGrid.Cell EMPTY =
      new PartitionGrid.Cell(PartitionGrid.State.EMPTY, List.of());

  private final Destination destination;
  private final Ledgers ledgers;
  private final Timer timer;
  private final ListingCache.Allowance allowance;
  private final ListingCache cache;
  private @Nullable DayCells latest;
  private long readMillis;

  LandingWatch(Destination destination, Ledgers ledgers) {
    this.destination = destination;
    this.ledgers = ledgers;
    this.timer = destination.environment().timer();
    this.allowance = ListingCache.Allowance.on(ledgers.storage());
    this.cache = new ListingCache(allowance, timer);
  }

  @Override
  public SinkSummary summary() throws IOException {
    DayCells days = beginPass();
    CompletionView view = days.view();
    Optional<SinkSummary.Day> yesterday =
        summaryOf(dateOf(view.rule().nowMillis()).minusDays(1), days);
    return new SinkSummary(yesterday, nextIn(view), holdsIn(view.holdsOnNext()), mostFiles(days));
  }

  @Override
  public PartitionGrid grid(Optional<LocalDate> lastDay) throws IOException {
    DayCells days = beginPass();
    LocalDate today = dateOf(days.view().rule().nowMillis());
    LocalDate newest = dateOf(days.view().newestMillis());
    LocalDate last = lastDay.orElse(newest.isAfter(today.minusDays(DAYS)) ? today : newest);

    Map<String, Map<String, PartitionGrid.Cell>> byDay = new LinkedHashMap<>();
    SortedSet<String> tables = new TreeSet<>();
    for (LocalDate day = last; day.isAfter(last.minusDays(DAYS)); day = day.minusDays(1)) {
      Map<String, PartitionGrid.Cell> cells = days.of(day).orElse(null);
      if (cells == null) {
        break;
      }
      byDay.put(day.toString(), cells);
      tables.addAll(cells.keySet());
    }
    List<PartitionGrid.Row> rows = new ArrayList<>();
    for (String table : tables) {
      List<PartitionGrid.Cell> cells =
          byDay.values().stream().map(day -> day.getOrDefault(table, EMPTY)).toList();
      if (!cells.stream().allMatch(EMPTY::equals)) {
        rows.add(new PartitionGrid.Row(table, cells));
      }
    }
    return new PartitionGrid(
        destination.location().describe(),
        destination.template().zone().getId(),
        destination.completion().takesPart(),
        today.toString(),
        List.copyOf(byDay.keySet()),
        rows,
        cache.unlisted(),
        cache.ageMillis());
  }

  @Override
  public void close() throws IOException {
    ledgers.storage().close();
  }

  private DayCells beginPass() throws IOException {
    DayCells days = latest;
    if (days == null || timer.millis() - readMillis >= allowance.minAgeMillis()) {
      days = new DayCells(CompletionView.read(destination, ledgers), ledgers.storage(), cache);
      latest = days;
      readMillis = timer.millis();
    }
    cache.beginPass();
    return days;
  }

  private Optional<SinkSummary.Day> summaryOf(LocalDate day, DayCells days) throws IOException {
    Map<String, PartitionGrid.Cell> byTable = days.of(day).orElse(null);
    if (byTable == null) {
      return Optional.empty();
    }
    List<PartitionGrid.Cell> cells =
        byTable.values().stream().filter(cell -> !cell.equals(EMPTY)).toList();
    List<SinkStatus.PartitionRow> partitions =
        cells.stream().flatMap(cell -> cell.partitions().stream()).toList();
    boolean takesPart = destination.completion().takesPart();
    List<Hold> holds =
        takesPart ? holdsIn(days.view().foundBefore(days.startOf(day.plusDays(1)))) : List.of();
    return Optional.of(
        new SinkSummary.Day(
            day,
            shareOf(cells, cell -> cell.state() == PartitionGrid.State.COMPLETE),
            shareOf(partitions, row -> row.marked() && !days.isEmptied(row)),
            partitions.stream().filter(days::isEmptied).count(),
            partitions.stream().mapToLong(row -> row.events() + row.stagedEvents()).sum(),
            cache.unlisted(),
            holds,
            // A day that is still held may have partitions that are newer than this reading.
            takesPart && holds.isEmpty() ? neverMarked(partitions, days.view()) : List.of()));
  }

  private List<String> neverMarked(List<SinkStatus.PartitionRow> partitions, CompletionView view) {
    Set<String> owed =
        view.unfinished()
            .map(partition -> destination.template().nameOf(partition.directory()))
            .collect(Collectors.toSet());
    return partitions.stream()
        .filter(row -> row.files() > 0 && !row.marked())
        .map(SinkStatus.PartitionRow::partition)
        .filter(name -> !owed.contains(name))
        .toList();
  }

  private static <T> SinkSummary.Share shareOf(List<T> all, Predicate<T> isComplete) {
    return new SinkSummary.Share(all.stream().filter(isComplete).count(), all.size());
  }

  private static Optional<SinkSummary.Waiting> nextIn(CompletionView view) {
    OptionalLong next = view.nextEndMillis();
    return view.unfinished()
        .filter(partition -> next.equals(OptionalLong.of(partition.endMillis())))
        .min(Comparator.comparing(Partition::directory))
        .map(
            partition ->
                new SinkSummary.Waiting(
                    partition.directory(),
                    partition.endMillis(),
                    partition.endMillis() + view.rule().delayMillis()));
  }

  private static long mostFiles(DayCells days) throws IOException {
    long most = 0;
    for (Partition partition :
        days.view()
            .unfinished()
            .distinct()
            .sorted(
                Comparator.comparingLong(Partition::endMillis)
                    .reversed()
                    .thenComparing(Partition::directory))
            .limit(NEWEST_PARTITIONS)
            .toList()) {
      most =
          Math.max(
              most,
              days.rowOf(partition.directory(), partition.endMillis())
                  .map(SinkStatus.PartitionRow::files)
                  .orElse(0L));
    }
    return most;
  }

  private static List<Hold> holdsIn(List<CompletionRule.Found> found) {
    return found.stream().map(CompletionRule.Found::hold).distinct().toList();
  }

  private LocalDate dateOf(long millis) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(millis), destination.template().zone());
  }
}
