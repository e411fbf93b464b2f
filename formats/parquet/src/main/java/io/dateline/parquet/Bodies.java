package io.dateline.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.dateline.api.event.BodyLayout;
import io.dateline.api.event.Event;
import io.dateline.api.event.Rejected;
import io.dateline.api.format.UnwritableException;
import io.dateline.parquet.json.JsonTape;
import io.dateline.parquet.write.Origin;
import io.dateline.parquet.write.Row;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes rows of events: a JSON object as it is, and a log line as its groups. For one thread. */
final class Bodies {
  /** The groups seldom hold all of a line. */
  private static final String WHOLE_LINE = "line";

  private final List<Charset> charsets;
  private final boolean isUtf8;
  private final List<Function<String, Map<String, String>>> regexes;
  private final boolean areChangeRecords;
  private JsonTape json = new JsonTape();
  private @Nullable Event lastEvent;
  private @Nullable Row lastRow;

  Bodies(List<BodyLayout> layouts) {
    // Text in another encoding is seldom valid UTF-8, but not the other way round.
    this.charsets =
        layouts.isEmpty()
            ? List.of(UTF_8)
            : layouts.stream()
                .map(BodyLayout::charset)
                .distinct()
                .sorted(Comparator.comparing(charset -> !charset.equals(UTF_8)))
                .toList();
    this.isUtf8 = charsets.equals(List.of(UTF_8));
    this.regexes = layouts.stream().flatMap(layout -> layout.groups().stream()).toList();
    this.areChangeRecords = layouts.stream().anyMatch(BodyLayout::isChangeRecord);
  }

  boolean areChangeRecords() {
    return areChangeRecords;
  }

  /** Whether a body that is JSON needs no decoding. */
  boolean areUtf8() {
    return isUtf8;
  }

  Origin originOf(Event event) {
    // As headers, they pass through file channels and collectors.
    long partition = numberIn(event, "partition");
    return new Origin(
        partition > Integer.MAX_VALUE ? Origin.NOT_FROM_KAFKA : (int) partition,
        numberIn(event, "offset"),
        event.timeMillis());
  }

  /** Valid until the next call. */
  Row rowOf(Event event) throws UnwritableException {
    if (lastRow == null || !event.equals(lastEvent)) {
      lastRow = null;
      lastRow = parse(event);
      lastEvent = event;
    }
    return lastRow;
  }

  /** The last row is no longer needed. The tokens of a huge one would crowd out a small heap. */
  void release() {
    if (json.isHuge()) {
      json = new JsonTape();
      lastRow = null;
      lastEvent = null;
    }
  }

  private Row parse(Event event) throws UnwritableException {
    boolean isLogLine = false;
    try {
      json.parse(isUtf8 ? event.body() : decode(event.body()).getBytes(UTF_8));
    } catch (UnwritableException notJson) {
      json.parse(groupsOf(event.body()).orElseThrow(() -> notJson));
      isLogLine = true;
    }
    return new Row(json, isLogLine, originOf(event));
  }

  private long numberIn(Event event, String header) {
    String text = areChangeRecords ? event.header(header) : null;
    try {
      return text == null
          ? Origin.NOT_FROM_KAFKA
          : Math.max(Origin.NOT_FROM_KAFKA, Long.parseLong(text));
    } catch (NumberFormatException e) {
      return Origin.NOT_FROM_KAFKA;
    }
  }

  private Optional<byte[]> groupsOf(byte[] body) throws UnwritableException {
    for (Function<String, Map<String, String>> regex : regexes) {
      String line = decode(body);
      Map<String, String> groups = new LinkedHashMap<>();
      // No group's name has an underscore.
      regex
          .apply(line.startsWith("\uFEFF") ? line.substring(1) : line)
          .forEach(
              (name, text) ->
                  groups.put(name.equalsIgnoreCase(WHOLE_LINE) ? name + "_" : name, text));
      if (!groups.isEmpty()) {
        groups.put(WHOLE_LINE, line);
        StringBuilder object = new StringBuilder();
        groups.forEach(
            (name, text) -> {
              object.append(object.isEmpty() ? "{\"" : ",\"").append(name).append("\":\"");
              JsonStringEncoder.getInstance().quoteAsString(text, object);
              object.append('"');
            });
        return Optional.of(object.append('}').toString().getBytes(UTF_8));
      }
    }
    return Optional.empty();
  }

  private String decode(byte[] body) throws UnwritableException {
    for (Charset charset : charsets) {
      try {
        return charset.newDecoder().decode(ByteBuffer.wrap(body)).toString();
      } catch (CharacterCodingException e) {
        // The next may fit.
      }
    }
    throw new UnwritableException(
        Rejected.Reason.MALFORMED,
        "The body is not valid "
            + charsets.get(0)
            + ". If it has another encoding, set event_time's charset.");
  }
}
