package io.dateline.landing.path;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.dateline.api.event.Rejected;
import io.dateline.engine.escape.Escapes;
import io.dateline.engine.escape.Part;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A directory and a file prefix with escapes. Immutable. */
public final class PathTemplate {
  /** The limit of HDFS by default, and of local file systems. */
  private static final int MAX_NAME_BYTES = 255;

  /** What follows the stem, at most: two numbers, the writer's id, the late mark and a suffix. */
  private static final int FILE_NAME_RESERVE_BYTES = 56 + 32;

  private static final int MAX_PATH_BYTES = 3000;

  /** With the leading slash, which is no part of a key: OSS takes 1,023 bytes, and S3 one more. */
  private static final int MAX_OBJECT_PATH_BYTES = 1024;

  private final String directory;
  private final String filePrefix;
  private final int maxPathBytes;
  private final UnaryOperator<String> headerSpelling;
  private final List<Part> directoryParts;
  private final List<Part> prefixParts;
  private final List<Part> parts;
  private final Optional<Period> period;
  private final ZoneId zone;
  private final Rounding rounding;
  private final String root;
  private final boolean rootIsPartition;
  private final List<String> headerNames;

  /** {@code directory} is absolute. Both texts must have passed {@link #validate}. */
  public PathTemplate(String directory, String filePrefix, ZoneId zone, Rounding rounding) {
    this(directory, filePrefix, zone, rounding, MAX_PATH_BYTES, UnaryOperator.identity());
  }

  private PathTemplate(
      String directory,
      String filePrefix,
      ZoneId zone,
      Rounding rounding,
      int maxPathBytes,
      UnaryOperator<String> headerSpelling) {
    this.headerSpelling = headerSpelling;
    this.directory = directory;
    this.filePrefix = filePrefix;
    this.maxPathBytes = maxPathBytes;
    this.directoryParts =
        Escapes.parse(directory.equals("/") ? "" : directory, HiveEscaping::escape);
    this.prefixParts = Escapes.parse("/" + filePrefix, HiveEscaping::escape);
    this.parts = Stream.concat(directoryParts.stream(), prefixParts.stream()).toList();
    this.period = Period.of(directoryParts, rounding);
    this.zone = zone;
    this.rounding = rounding;
    this.headerNames =
        parts.stream()
            .flatMap(
                part ->
                    part instanceof Part.Header header ? Stream.of(header.name()) : Stream.empty())
            .distinct()
            .toList();
    List<String> names = List.of(directory.split("/", -1));
    List<String> fixed =
        names.stream().takeWhile(name -> !name.replace("%%", "").contains("%")).toList();
    this.root = String.join("/", fixed).replace("%%", "%").replaceFirst("/\\z", "");
    this.rootIsPartition = fixed.size() == names.size();
  }

  /** Throws {@link IllegalArgumentException} with a message that reads on from the quoted text. */
  public static String validate(String text) {
    Escapes.parse(text, HiveEscaping::escape);
    return text;
  }

  /** The same, with an object store's shorter limit on a path. */
  public PathTemplate onObjectStore() {
    return new PathTemplate(
        directory, filePrefix, zone, rounding, MAX_OBJECT_PATH_BYTES, headerSpelling);
  }

  /**
   * The same, with each header's value spelled anew. Plain lower-case letters must stay as they
   * are.
   */
  public PathTemplate spellingHeaders(UnaryOperator<String> spelling) {
    return new PathTemplate(directory, filePrefix, zone, rounding, maxPathBytes, spelling);
  }

  /** The part of the path before the first directory with an escape, with no final slash. */
  public String root() {
    return root;
  }

  /** Whether the directory has no escape, so that files land in the root itself. */
  public boolean rootIsPartition() {
    return rootIsPartition;
  }

  /** The directory as written, with its escapes. */
  public String directory() {
    return directory;
  }

  /** Whether its partitions end. With no year in the directory, they never do. */
  public boolean ends() {
    return period.isPresent();
  }

  public ZoneId zone() {
    return zone;
  }

  /** Where the partitions that hold this time end, or {@link OutputPath#NEVER}. */
  public long endMillisAt(long timeMillis) {
    ZonedDateTime time = Instant.ofEpochMilli(timeMillis).atZone(zone);
    return period.map(each -> each.endMillis(time)).orElse(OutputPath.NEVER);
  }

  /** Where the partitions that hold this time start; 0 if they never end. */
  public long startMillisAt(long timeMillis) {
    long endMillis = endMillisAt(timeMillis);
    long low = 0;
    for (long high = timeMillis; low < high; ) {
      long middle = low + (high - low) / 2;
      if (endMillisAt(middle) >= endMillis) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** The template with a header in the place of this machine's name. */
  public static String onAnyHost(String template) {
    return template.replaceAll("(?<!%)((?:%%)*)%\\[\\w+]", "$1%{host}");
  }

  /** A partition as reports name it: by its path below the root, or a dot for the root itself. */
  public String nameOf(String partition) {
    return partition.equals(root) ? "." : partition.substring(root.length() + 1);
  }

  /** Without the file prefix, and with a header in the place of this machine's name. */
  public PathTemplate directoryOnAnyHost() {
    return new PathTemplate(onAnyHost(directory), "", zone, rounding);
  }

  public List<String> headerNames() {
    return headerNames;
  }

  /**
   * A length of local time within which the stem cannot change, given equal headers and an equal
   * offset from UTC. Empty if the template does not use the time.
   */
  public OptionalLong slotMillis() {
    return parts.stream()
        .flatMapToLong(
            part -> {
              if (part instanceof Part.Time time) {
                // Rounding down may cross a change of the offset that %z shows.
                boolean followsRounding =
                    time.letter().equals("z") && rounding.unit() != Rounding.Unit.SECOND;
                return LongStream.of(
                    Math.max(
                        followsRounding ? 0 : time.unit().getDuration().toMillis(),
                        rounding.unitMillis()));
              }
              return part instanceof Part.RawMillis ? LongStream.of(1) : LongStream.empty();
            })
        .min();
  }

  /** About how long one stem stays in use. */
  public Duration stemLifetime() {
    long slot = slotMillis().orElse(Long.MAX_VALUE);
    return Duration.ofMillis(slot == rounding.unitMillis() ? slot * rounding.value() : slot);
  }

  /** {@code headerValues} follow {@link #headerNames}, and none is empty. */
  OutputPath render(long timeMillis, List<String> headerValues) throws UnplaceableException {
    // Rendering would copy a huge value many times over.
    if (headerValues.stream().anyMatch(value -> value.length() > MAX_NAME_BYTES)) {
      throw tooLong();
    }
    ZonedDateTime time = Instant.ofEpochMilli(timeMillis).atZone(zone);
    Map<String, String> headers = new HashMap<>();
    IntStream.range(0, headerNames.size())
        .forEach(i -> headers.put(headerNames.get(i), headerSpelling.apply(headerValues.get(i))));
    String partition = render(directoryParts, time, headers);
    String stem = requireStorable(partition + render(prefixParts, time, headers));
    return new OutputPath(
        stem,
        partition,
        period.map(each -> each.endMillis(time)).orElse(OutputPath.NEVER),
        headers);
  }

  private String render(List<Part> some, ZonedDateTime exact, Map<String, String> headers) {
    ZonedDateTime rounded = rounding.apply(exact);
    StringBuilder stem = new StringBuilder();
    for (Part part : some) {
      if (part instanceof Part.Literal literal) {
        stem.append(literal.text());
      } else if (part instanceof Part.Time time) {
        stem.append(time.format().apply(rounded));
      } else if (part instanceof Part.Header header) {
        String value = requireNonNull(headers.get(header.name()));
        boolean startsName = stem.substring(stem.lastIndexOf("/") + 1).replace(".", "").isEmpty();
        stem.append(startsName ? HiveEscaping.escapeAtStart(value) : HiveEscaping.escape(value));
      } else {
        stem.append(exact.toInstant().toEpochMilli());
      }
    }
    return stem.toString();
  }

  /** A name that the file system refuses would otherwise stay staged for ever. */
  private String requireStorable(String stem) throws UnplaceableException {
    String longest = stem + "x".repeat(FILE_NAME_RESERVE_BYTES);
    if (!UTF_8.newEncoder().canEncode(stem)) {
      throw new UnplaceableException(
          Rejected.Reason.BAD_HEADER,
          "one of the headers " + headerNames + " is not valid Unicode");
    }
    if (longest.getBytes(UTF_8).length > maxPathBytes
        || Stream.of(longest.split("/", -1))
            .anyMatch(name -> name.getBytes(UTF_8).length > MAX_NAME_BYTES)) {
      throw tooLong();
    }
    return stem;
  }

  private UnplaceableException tooLong() {
    return new UnplaceableException(
        Rejected.Reason.BAD_HEADER,
        "the headers "
            + headerNames
            + " make a name longer than "
            + MAX_NAME_BYTES
            + " bytes, or a path longer than "
            + maxPathBytes);
  }
}
