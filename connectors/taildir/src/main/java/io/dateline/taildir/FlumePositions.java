package io.dateline.taildir;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Flume's position file. It has no version, and Flume fails on any field that it does not know. */
final class FlumePositions {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  record Entry(long inode, long offset, Path file) {}

  private FlumePositions() {}

  /** Leaves {@code out} open. */
  static void write(Iterable<Entry> entries, OutputStream out) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartArray();
      for (Entry entry : entries) {
        json.writeStartObject();
        json.writeNumberField("inode", entry.inode());
        json.writeNumberField("pos", entry.offset());
        json.writeStringField("file", entry.file().toString());
        json.writeEndObject();
      }
      json.writeEndArray();
    }
  }

  static List<Entry> decode(byte[] bytes) throws IOException {
    List<Entry> entries = new ArrayList<>();
    // A factory remembers names, and would take a damaged one for one that it has seen.
    try (JsonParser json = JSON.copy().createParser(bytes)) {
      if (json.nextToken() != JsonToken.START_ARRAY) {
        throw new JsonParseException(json, "expected a list");
      }
      while (json.nextToken() != JsonToken.END_ARRAY) {
        entries.add(entry(json));
      }
    }
    return entries;
  }

  private static Entry entry(JsonParser json) throws IOException {
    Long inode = null;
    long offset = -1;
    String file = null;
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      switch (field) {
        case "inode" -> inode = wholeNumber(json);
        case "pos" -> offset = wholeNumber(json);
        case "file" -> file = json.hasToken(JsonToken.VALUE_STRING) ? json.getText() : null;
        default -> json.skipChildren();
      }
    }
    if (inode == null || offset < 0 || file == null) {
      throw new JsonParseException(json, "expected inode, pos and file");
    }
    try {
      return new Entry(inode, offset, Path.of(file));
    } catch (InvalidPathException e) {
      throw new JsonParseException(json, "expected a path", e);
    }
  }

  /** Like Flume, it takes one in quotes or with a point too. */
  private static long wholeNumber(JsonParser json) throws IOException {
    try {
      return new BigDecimal(String.valueOf(json.getText())).longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw new JsonParseException(json, "expected a whole number", e);
    }
  }
}
