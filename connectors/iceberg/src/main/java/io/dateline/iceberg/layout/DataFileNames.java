package io.dateline.iceberg.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.landing.ledger.Merge;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of data files, in a table and as a period's directory shows them. They follow the form
 * of a landed file's, from which {@code status} reads its events, and whether they are late.
 */
public final class DataFileNames {
  public static final String PREFIX = "part";
  public static final String SUFFIX = ".parquet";

  private static final Pattern OWN =
      Pattern.compile(
          ".*/[0-9a-f]{8}-("
              + PREFIX
              + "\\.(\\d{1,18})-[0-9a-f]{16}-\\d+(-late)?(-merged)?\\.parquet)");
  private static final Pattern SPANNING = Pattern.compile(".*-of-(\\d{1,18})" + Merge.MARK + ".*");

  /**
   * Another engine's file may hold the rows of any of Dateline's, as a merged file of this number
   * may.
   */
  private static final String OTHER = "other.999999999999999999-";

  private DataFileNames() {}

  /** Each copy of a file gets a name of its own, so that a writer that wakes overwrites nothing. */
  public static String forCopyOf(String publishedName) {
    return UUID.randomUUID().toString().substring(0, 8) + "-" + publishedName;
  }

  public static String forMerge(List<String> inputLocations, long rows) {
    long number =
        inputLocations.stream().mapToLong(each -> numberOf(each).orElseThrow()).max().orElseThrow();
    String late = isLate(inputLocations.get(0)) ? "-late" : "";
    String id = HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
    return forCopyOf(PREFIX + "." + number + "-" + id + "-" + rows + late + Merge.MARK + SUFFIX);
  }

  public static boolean isOwn(String location) {
    return own(location).isPresent();
  }

  /**
   * For one of Dateline's files, about the milliseconds at which it, or its last input, was begun.
   */
  public static OptionalLong numberOf(String location) {
    return own(location).stream().mapToLong(name -> Long.parseLong(name.group(2))).findAny();
  }

  public static boolean isLate(String location) {
    return own(location).filter(name -> name.group(3) != null).isPresent();
  }

  /** For a file whose rows are all of one period. */
  public static String shown(String location, long rows) {
    return own(location)
        .map(name -> name.group(1))
        .orElseGet(() -> OTHER + hashOf(location) + "-" + rows + Merge.MARK + SUFFIX);
  }

  /** For the rows of one period in a file that spans several. They are not counted. */
  public static String shownIn(LocalDateTime periodStart, String location) {
    return OTHER
        + hashOf(location)
        + "-of-"
        + Math.max(0, periodStart.toEpochSecond(ZoneOffset.UTC))
        + Merge.MARK
        + SUFFIX;
  }

  /** The period for which {@link #shownIn} has made a name. */
  public static Optional<LocalDateTime> periodOf(String shownName) {
    return Optional.of(SPANNING.matcher(shownName))
        .filter(Matcher::matches)
        .map(name -> LocalDateTime.ofEpochSecond(Long.parseLong(name.group(1)), 0, ZoneOffset.UTC));
  }

  private static Optional<Matcher> own(String location) {
    return Optional.of(OWN.matcher(location)).filter(Matcher::matches);
  }

  private static String hashOf(String location) {
    return HexFormat.of()
        .toHexDigits(UUID.nameUUIDFromBytes(location.getBytes(UTF_8)).getLeastSignificantBits());
  }
}
