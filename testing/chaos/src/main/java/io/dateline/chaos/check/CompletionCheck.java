package io.dateline.chaos.check;

import static io.dateline.chaos.check.Violation.EARLY_SUCCESS;
import static io.dateline.chaos.rig.Traffic.DELAY_MILLIS;

import io.dateline.chaos.rig.Traffic;
import io.dateline.chaos.rig.WriteTimes;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Judges markers and late files by what the log files and Kafka held when. Without this, an agent
 * could mark every partition at once and call all its events late.
 *
 * <p>An event that was in a log file before its partition's end plus the delay must not be late,
 * whatever has happened to its tailer. A record is <em>past</em> a partition if its time is at
 * least the delay after that partition's end.
 */
public final class CompletionCheck {
  private static final long NEVER = Long.MAX_VALUE;

  private final Traffic traffic;
  private final BitSet late;
  private final WriteTimes writes;

  /** By the end of the latest partition that a record is past: when the first such arrived. */
  private final NavigableMap<Long, Long> arrivalsPast = new TreeMap<>();

  private long peakMillis;

  public CompletionCheck(Traffic traffic, BitSet late, WriteTimes writes) {
    this.traffic = traffic;
    this.late = late;
    this.writes = writes;
  }

  /**
   * The partitions that must have a marker once every event is stored, and have none. One event
   * past a partition proves nothing, so it is due only if the last ones all are, in any order.
   */
  public static List<String> unmarked(History history, long peakMillis) {
    Set<String> marked = history.markedMillis().keySet();
    long reachedMillis = peakMillis - Traffic.DISORDER_MILLIS;
    return history.partitionsWithFiles().stream()
        .filter(partition -> Traffic.endOf(partition) + DELAY_MILLIS <= reachedMillis)
        .filter(partition -> !marked.contains(partition))
        .toList();
  }

  /** Takes the topic's committed records or, where there is no Kafka, the lines of the logs. */
  public void arrived(long arrivalMillis, int id) {
    if (id >= 0 && traffic.hasTime(id)) {
      long timeMillis = traffic.timeMillis(id);
      peakMillis = Math.max(peakMillis, timeMillis);
      long pastMillis = Traffic.endAfter(timeMillis - DELAY_MILLIS) - Traffic.PARTITION_MILLIS;
      arrivalsPast.merge(pastMillis, arrivalMillis, Math::min);
    }
  }

  public void judge(History history, Violations violations) {
    late.stream()
        .filter(id -> !history.needsRepair(Traffic.partitionAt(traffic.timeMillis(id))))
        .filter(id -> writes.wasInTimeFor(Traffic.endAfter(traffic.timeMillis(id)), id))
        .forEach(
            id ->
                violations.add(
                    Violation.LATE_THOUGH_IN_TIME,
                    "event %d is late in %s, but was in its log file before that ended, plus the delay"
                        .formatted(id, Traffic.partitionAt(traffic.timeMillis(id)))));
    Set<String> withFiles = history.partitionsWithFiles();
    history
        .markedMillis()
        .forEach(
            (partition, markedMillis) -> {
              if (markedMillis < firstArrivalPast(Traffic.endOf(partition))) {
                violations.add(EARLY_SUCCESS, partition + " was marked before any stream was past");
              } else if (!withFiles.contains(partition)) {
                violations.add(EARLY_SUCCESS, partition + " is marked, and has no file");
              }
            });
    unmarked(history, peakMillis)
        .forEach(each -> violations.add(Violation.MISSING_SUCCESS, each + " is not marked"));
  }

  private long firstArrivalPast(long endMillis) {
    return arrivalsPast.tailMap(endMillis).values().stream().reduce(NEVER, Math::min);
  }
}
