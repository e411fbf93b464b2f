package io.dateline.api.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/**
 * A kind of value.
 *
 * @param name as the reference page shows it
 * @param parser throws {@link IllegalArgumentException} with a message that reads on from the
 *     quoted value and ends with the fix: "is not a number. Write digits only."
 */
public record ValueType<T>(String name, Function<String, T> parser) {
  public static final ValueType<String> TEXT = new ValueType<>("text", text -> text);
  public static final ValueType<Boolean> BOOLEAN =
      new ValueType<>("true or false", ValueType::parseBoolean);
  public static final ValueType<ZoneId> TIME_ZONE =
      new ValueType<>("time zone", ValueType::parseZone);
  public static final ValueType<Pattern> REGEX = new ValueType<>("regex", ValueType::parseRegex);
  public static final ValueType<Path> PATH = new ValueType<>("path", ValueType::parsePath);
  public static final ValueType<List<String>> WORDS = listOf("list, split by spaces", "\\s+");
  public static final ValueType<List<String>> COMMA_LIST = listOf("list, split by commas", ",");

  public static ValueType<Long> atLeast(long min) {
    return new ValueType<>("number", text -> parseLong(text, min, Long.MAX_VALUE));
  }

  public static ValueType<Integer> intAtLeast(int min) {
    return intBetween(min, Integer.MAX_VALUE);
  }

  public static ValueType<Integer> intBetween(int min, int max) {
    return new ValueType<>("number", text -> (int) parseLong(text, min, max));
  }

  /** One of an enum's constants, in any letter case. */
  public static <E extends Enum<E>> ValueType<E> oneOf(Class<E> type) {
    Map<String, E> byName = new LinkedHashMap<>();
    for (E constant : type.getEnumConstants()) {
      byName.put(constant.name().toLowerCase(Locale.ROOT), constant);
    }
    String choices = String.join(", ", byName.keySet());
    return new ValueType<>(
        choices,
        text -> {
          E constant = byName.get(text.toLowerCase(Locale.ROOT));
          if (constant == null) {
            throw new IllegalArgumentException("is not known. Use one of " + choices + ".");
          }
          return constant;
        });
  }

  private static ValueType<List<String>> listOf(String name, String separator) {
    return new ValueType<>(
        name,
        text ->
            Stream.of(text.split(separator, -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .distinct()
                .toList());
  }

  private static long parseLong(String text, long min, long max) {
    long value;
    try {
      value = Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "is not a whole number. Write digits only, with no unit.", e);
    }
    if (value < min || value > max) {
      throw new IllegalArgumentException(
          value < min
              ? "is too small. Use " + min + " or more."
              : "is too large. Use " + max + " or less.");
    }
    return value;
  }

  private static boolean parseBoolean(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("is neither true nor false. Write one of the two.");
    }
    return Boolean.parseBoolean(text);
  }

  private static ZoneId parseZone(String text) {
    // TimeZone, which Flume uses, also knows spellings such as GMT+8:00; it calls all else GMT.
    TimeZone asFlumeReadsIt = TimeZone.getTimeZone(text);
    if (!asFlumeReadsIt.getID().equals("GMT")) {
      return asFlumeReadsIt.toZoneId();
    }
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      String fix =
          Spelling.suggest(
              text, ZoneId.getAvailableZoneIds(), "Use a name such as Asia/Shanghai or UTC.");
      throw new IllegalArgumentException("is not a time zone." + fix, e);
    }
  }

  private static Pattern parseRegex(String text) {
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(
          "is not a regex: "
              + e.getDescription()
              + ". In a config file, write each backslash twice.",
          e);
    }
  }

  private static Path parsePath(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new IllegalArgumentException(
          "is not a path: " + e.getReason() + ". Name a local directory.", e);
    }
  }
}
