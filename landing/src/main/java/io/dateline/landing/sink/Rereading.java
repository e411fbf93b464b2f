package io.dateline.landing.sink;

import io.dateline.landing.ledger.Merge;
import io.dateline.landing.ledger.Receipt;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Tells which events to land while a stream is read again because staged files were lost. Some in
 * that stretch may be in files that were published. The agent that wrote them knows which; any
 * other has only the receipt and the directory to go by.
 */
final class Rereading {
  enum Verdict {
    LAND,
    PUBLISHED,
    UNSURE
  }

  /**
   * What a writer that failed had staged.
   *
   * @param offsets how far it had committed each stream
   * @param firstOffsetsByStem for each stem, where each stream's events in its staged files begin
   */
  record Witness(
      String writer, Map<String, Long> offsets, Map<String, Map<String, Long>> firstOffsetsByStem) {
    static final Witness NONE = new Witness("", Map.of(), Map.of());
  }

  private final Storage storage;
  private final Witness witness;
  private final Map<List<String>, Boolean> hasLaterFiles = new HashMap<>();

  Rereading(Storage storage, Witness witness) {
    this.storage = storage;
    this.witness = witness;
  }

  Verdict judge(String stream, Receipt lost, long offset, OutputPath outputPath)
      throws IOException {
    if (offset >= Math.max(lost.offset(), lost.mixedOffset())) {
      return Verdict.LAND;
    }
    if (offset < lost.publishedOffset()) {
      return Verdict.UNSURE;
    }
    boolean isWitnessed =
        witness.writer().equals(lost.writer())
            && lost.mixedOffset() <= lost.offset()
            && witness.offsets().getOrDefault(stream, -1L) == lost.offset();
    if (isWitnessed) {
      long first =
          witness
              .firstOffsetsByStem()
              .getOrDefault(outputPath.stem(), Map.of())
              .getOrDefault(stream, Long.MAX_VALUE);
      return offset >= first ? Verdict.LAND : Verdict.PUBLISHED;
    }
    return offset < lost.mixedOffset() || hasLaterFiles(lost, outputPath)
        ? Verdict.UNSURE
        : Verdict.LAND;
  }

  /** Whether files that were staged at the time of the receipt were published after all. */
  private boolean hasLaterFiles(Receipt lost, OutputPath outputPath) throws IOException {
    String directory = outputPath.stem().substring(0, outputPath.stem().lastIndexOf('/'));
    List<String> key = List.of(lost.writer(), directory);
    Boolean known = hasLaterFiles.get(key);
    if (known == null) {
      Pattern own = Pattern.compile(".*\\.(\\d{1,18})-" + Pattern.quote(lost.writer()) + "-.*");
      // A merged file may be any writer's.
      known =
          storage.list(directory).stream()
              .flatMapToLong(
                  name -> {
                    Matcher parts = own.matcher(name);
                    return parts.matches()
                        ? LongStream.of(Long.parseLong(parts.group(1)))
                        : Merge.numberOfOutput(name).stream();
                  })
              .anyMatch(number -> number >= lost.firstStagedNumber());
      hasLaterFiles.put(key, known);
    }
    return known;
  }
}
