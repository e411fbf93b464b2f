package io.dateline.iceberg.layout;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The days or hours by which a sink's tables complete, each named as a directory. */
public record Periods(Unit unit, ZoneId zone) {
  public enum Unit {
    DAY,
    HOUR
  }

  /** With path escapes. */
  public static String templateOf(Unit unit) {
    return unit == Unit.DAY ? "dt=%Y-%m-%d" : "dt=%Y-%m-%d/hour=%H";
  }

  /** Names sort as their periods do. */
  public String nameOf(LocalDateTime time) {
    return "dt="
        + time.toLocalDate()
        + (unit == Unit.DAY ? "" : String.format(Locale.ROOT, "/hour=%02d", time.getHour()));
  }

  public boolean isName(String text) {
    return text.matches("dt=\\d{4}-\\d\\d-\\d\\d" + (unit == Unit.DAY ? "" : "/hour=\\d\\d"));
  }

  public LocalDateTime startOf(String name) {
    String[] parts = name.split("/hour=|dt=", -1);
    return LocalDate.parse(parts[1]).atTime(parts.length > 2 ? Integer.parseInt(parts[2]) : 0, 0);
  }

  /** Those from one time up to and with another. */
  public List<String> namesBetween(LocalDateTime first, LocalDateTime last) {
    ChronoUnit step = unit == Unit.DAY ? ChronoUnit.DAYS : ChronoUnit.HOURS;
    return Stream.iterate(
            first.truncatedTo(step), time -> !time.isAfter(last), time -> time.plus(1, step))
        .map(this::nameOf)
        .toList();
  }

  /** A stored timestamp in the sink's zone. {@code isLocal} if its type has no zone. */
  public LocalDateTime localOf(long micros, boolean isLocal) {
    return LocalDateTime.ofInstant(
        Instant.EPOCH.plus(micros, ChronoUnit.MICROS), isLocal ? ZoneOffset.UTC : zone);
  }
}
