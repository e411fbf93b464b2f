package io.dateline.app.diagnosis;

import io.dateline.api.event.Rejected;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Quantities as a finding words them. */
public final class Words {
  private Words() {}

  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  public static String duration(long millis) {
    Duration time = Duration.ofMillis(millis);
    if (time.toMinutes() < 2) {
      return time.toSeconds() + " s";
    }
    if (time.toHours() < 2) {
      return time.toMinutes() + " min";
    }
    return time.toDays() < 2 ? time.toHours() + " h" : number(time.toDays()) + " days";
  }

  /** The first few, and how many more there are. */
  static String some(List<String> all, int limit, String separator) {
    return all.stream().limit(limit).collect(Collectors.joining(separator))
        + (all.size() > limit ? separator + "and " + number(all.size() - limit) + " more" : "");
  }

  static String bytes(long bytes) {
    if (bytes < 10 << 10) {
      return number(bytes) + " bytes";
    }
    return bytes < 10 << 20 ? (bytes >> 10) + " KiB" : number(bytes >> 20) + " MiB";
  }

  /** What a reason says of an event, to follow its name. */
  static String meaningOf(Rejected.Reason reason) {
    return switch (reason) {
      case MALFORMED -> "the body is not JSON, is cut off, or does not match the regex";
      case NO_TIME -> "the time is absent or null";
      case BAD_TIME -> "the time is zero, absurd, ambiguous or unreadable";
      case MISSING_HEADER -> "a header that the path needs is absent or empty";
      case BAD_HEADER -> "a header's value cannot be used";
      case PLUGIN_FAILED -> "a plugin threw on it";
      case TOO_LARGE -> "it is past a size limit";
      case NO_TABLE -> "its table has been dropped";
      case TABLE_REFUSED -> "its table cannot be written";
      case MISSING_VALUE -> "it has no value for a column that its table requires";
      case MAYBE_LANDED -> "it was read again after a loss, and may have landed already";
    };
  }
}
