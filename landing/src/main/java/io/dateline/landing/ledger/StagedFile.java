package io.dateline.landing.ledger;

import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A file in the staging directory.
 *
 * @param name holds the id of the writer that made it, then a dash
 * @param length its committed bytes; a writer that died may have written more
 * @param earliestMillis the lowest time among its events
 * @param trailerHex what must follow those bytes to make an open file whole, so that any agent can
 *     finish it without knowing its format
 * @param late whether its partition was sealed before the ledger first listed it
 * @param heldUp whether a try to publish it has failed, so that its being gone from staging is no
 *     evidence that it was published
 */
public record StagedFile(
    String name,
    Target target,
    long length,
    long events,
    long earliestMillis,
    boolean closed,
    String trailerHex,
    boolean late,
    Upload upload,
    boolean heldUp) {
  private static final Pattern PUBLISHED_NAME =
      Pattern.compile(".*\\.\\d+-[0-9a-f]{16}-(\\d{1,18})(-late)?.*");

  public StagedFile(
      String name,
      Target target,
      long length,
      long events,
      long earliestMillis,
      boolean closed,
      String trailerHex,
      boolean late) {
    this(
        name, target, length, events, earliestMillis, closed, trailerHex, late, Upload.NONE, false);
  }

  /** What a published file's name says of it. */
  public record Published(long events, boolean late) {}

  /** Nothing for a file that someone else wrote. */
  public static Optional<Published> parsePublished(String fileName) {
    Matcher name = PUBLISHED_NAME.matcher(fileName);
    return name.matches()
        ? Optional.of(new Published(Long.parseLong(name.group(1)), name.group(2) != null))
        : Optional.empty();
  }

  /** The name holds the count, so that a listing tells what the ledger has long forgotten. */
  public String publishedPath() {
    return target.start() + "-" + events + (late ? "-late" : "") + target.suffix();
  }

  public String stagedPath(String ledgerDirectory) {
    return Staging.pathOf(ledgerDirectory, name);
  }

  /** What an open file becomes once its committed bytes and its trailer are copied. */
  StagedFile asFinishedCopy(String copyName) {
    return new StagedFile(
        copyName, target, length + trailerHex.length() / 2, events, earliestMillis, true, "", late);
  }

  StagedFile withLate(boolean isLate) {
    return new StagedFile(
        name, target, length, events, earliestMillis, closed, trailerHex, isLate, upload, heldUp);
  }

  StagedFile withUpload(Upload next) {
    return new StagedFile(
        name, target, length, events, earliestMillis, closed, trailerHex, late, next, heldUp);
  }

  StagedFile asHeldUp() {
    return new StagedFile(
        name, target, length, events, earliestMillis, closed, trailerHex, late, upload, true);
  }

  /** By name, since the ledger's entry for a file changes while it is being published. */
  static Predicate<StagedFile> among(Collection<StagedFile> files) {
    Set<String> names = files.stream().map(StagedFile::name).collect(Collectors.toSet());
    return file -> names.contains(file.name());
  }

  static String nameFor(String writerId, long number) {
    return "_" + writerId + "-" + number;
  }

  static String writerOf(String name) {
    return name.substring(name.startsWith("_") ? 1 : 0).split("-", 2)[0];
  }
}
