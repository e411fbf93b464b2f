package io.dateline.landing.ledger;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a sink leaves with Kafka beside each offset. It outlasts the ledger, so it shows when that
 * has been lost or belongs to another path, and how far back the source must go.
 *
 * @param path the sink's whole {@code hdfs.path}
 * @param ledger the ledger's name
 * @param ledgerId differs once a ledger has been deleted and made again
 * @param offset how far the stream is stored
 * @param publishedOffset every event before it is published, or in an earlier writer's file
 * @param mixedOffset no event from it on is published, except in a file that the writer has
 *     numbered {@code firstStagedNumber} or higher and that was still staged
 * @param orphanedOffset every event before it is published, also those of earlier writers
 */
public record Receipt(
    String path,
    String ledger,
    String ledgerId,
    String writer,
    long offset,
    long publishedOffset,
    long mixedOffset,
    long firstStagedNumber,
    long watermarkMillis,
    long orphanedOffset) {
  private static final String VERSION = "r1";
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

  /** Kafka keeps 4,096 bytes with an offset, for the receipts of all of a source's sinks. */
  private static final int MAX_PATH_CHARS = 400;

  private static final Pattern TEXT = Pattern.compile(VERSION + "(,[^,]*){4}(,\\d{1,18}){5}(,.*)?");

  public Receipt {
    path = shorten(path);
  }

  /** Nothing if it is another kind of sink's. A later version may add fields at the end. */
  public static Optional<Receipt> parse(String text) {
    if (!TEXT.matcher(text).matches()) {
      return Optional.empty();
    }
    String[] fields = text.split(",", -1);
    long[] numbers =
        Stream.of(fields)
            .skip(5)
            .limit(6)
            .takeWhile(NUMBER.asMatchPredicate())
            .mapToLong(Long::parseLong)
            .toArray();
    return Optional.of(
        new Receipt(
            fields[1].replace("~s", " ").replace("~c", ",").replace("~t", "~"),
            fields[2],
            fields[3],
            fields[4],
            numbers[0],
            numbers[1],
            numbers[2],
            numbers[3],
            numbers[4],
            numbers.length > 5 ? numbers[5] : numbers[1]));
  }

  public String text() {
    return Stream.of(
            VERSION,
            path.replace("~", "~t").replace(",", "~c").replace(" ", "~s"),
            ledger,
            ledgerId,
            writer,
            offset,
            publishedOffset,
            mixedOffset,
            firstStagedNumber,
            watermarkMillis)
        .map(String::valueOf)
        .collect(
            Collectors.joining(
                ",", "", orphanedOffset == publishedOffset ? "" : "," + orphanedOffset));
  }

  boolean isFor(String otherPath) {
    return path.equals(shorten(otherPath));
  }

  /** For when the writer stored more after it: any of that may have been published. */
  Receipt extendedTo(long storedOffset) {
    return storedOffset <= offset
        ? this
        : new Receipt(
            path,
            ledger,
            ledgerId,
            writer,
            storedOffset,
            publishedOffset,
            Math.max(mixedOffset, storedOffset),
            firstStagedNumber,
            watermarkMillis,
            orphanedOffset);
  }

  private static String shorten(String path) {
    return path.length() <= MAX_PATH_CHARS
        ? path
        : path.substring(0, MAX_PATH_CHARS - 11)
            + "..."
            + HexFormat.of().toHexDigits(path.hashCode());
  }
}
