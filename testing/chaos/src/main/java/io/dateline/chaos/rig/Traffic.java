package io.dateline.chaos.rig;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.SplittableRandom;

/**
 * The events of a run, each a function of its number. Their times follow the clock, out of order by
 * up to a second. A few are much older, and a few have no time.
 *
 * <p>An Iceberg table completes by hours, which no run can wait for. So for that sink each
 * partition's events are stamped as the first seconds of one hour in the past. That keeps their
 * order, and which of them are past a partition's end plus the delay.
 */
public record Traffic(long seed, long startMillis, int eventsPerSecond, Sink sink) {
  public static final int PARTITION_MILLIS = 5_000;

  /** The sink's {@code hdfs.complete.delay}. */
  public static final int DELAY_MILLIS = 3_000;

  public static final int DISORDER_MILLIS = 1_000;

  private static final int STRAGGLER_EVERY = 20_011;
  private static final int MAX_STRAGGLER_AGE_MILLIS = 60_000;
  private static final int TIMELESS_EVERY = 30_011;
  private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();

  /** Early enough for the longest run not to reach the present. */
  private static final long FIRST_HOUR_MILLIS =
      Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();

  private static final String ID_FIELD = "{\"id\":";
  private static final DateTimeFormatter DIRECTORY =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  public static String partitionAt(long timeMillis) {
    return DIRECTORY.format(Instant.ofEpochMilli(endAfter(timeMillis) - PARTITION_MILLIS));
  }

  /** The first instant after a partition. */
  public static long endOf(String partition) {
    return DIRECTORY.parse(partition, Instant::from).toEpochMilli() + PARTITION_MILLIS;
  }

  /** The end of the partition that holds a time. */
  public static long endAfter(long timeMillis) {
    return timeMillis - timeMillis % PARTITION_MILLIS + PARTITION_MILLIS;
  }

  /** The number in a line, or -1 if it has none. */
  public static int idOf(String line) {
    try {
      return Integer.parseInt(line, ID_FIELD.length(), line.indexOf(','), 10);
    } catch (NumberFormatException | IndexOutOfBoundsException notAnEvent) {
      return -1;
    }
  }

  /** An event with no time belongs in the quarantine. */
  public boolean hasTime(int id) {
    return id % TIMELESS_EVERY != TIMELESS_EVERY - 1;
  }

  /** No log holds the event before then. */
  public long dueMillis(int id) {
    return startMillis + id * 1000L / eventsPerSecond;
  }

  public long timeMillis(int id) {
    int maxAgeMillis =
        id % STRAGGLER_EVERY == STRAGGLER_EVERY - 1 ? MAX_STRAGGLER_AGE_MILLIS : DISORDER_MILLIS;
    return dueMillis(id) - new SplittableRandom((seed << 32) + id).nextInt(maxAgeMillis);
  }

  /** What the sink is told of a time. */
  public long stampOf(long timeMillis) {
    if (sink != Sink.ICEBERG) {
      return timeMillis;
    }
    long hours = (endAfter(timeMillis) - endAfter(startMillis)) / PARTITION_MILLIS;
    return FIRST_HOUR_MILLIS + hours * HOUR_MILLIS + timeMillis % PARTITION_MILLIS;
  }

  /** The partition whose events are stamped in the hour that starts then. */
  public String partitionOfHour(Instant hour) {
    return partitionAt(
        startMillis + (hour.toEpochMilli() - FIRST_HOUR_MILLIS) / HOUR_MILLIS * PARTITION_MILLIS);
  }

  public String line(int id) {
    return ID_FIELD
        + id
        + (hasTime(id) ? ",\"ts\":" + stampOf(timeMillis(id)) : ",\"ts\":null")
        + "}";
  }

  /** How many events are due by then. None of them is stamped later. */
  int dueBy(long nowMillis) {
    return Math.toIntExact((nowMillis - startMillis) * eventsPerSecond / 1000);
  }
}
