package io.dateline.hdfs.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32C;

/** A ledger record: one line of JSON with the version and a checksum, then one with the state. */
final class RecordFormat {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  private RecordFormat() {}

  static byte[] encode(LedgerState state) throws IOException {
    byte[] body = JSON.writeValueAsBytes(state);
    String sum = checksum(body, 0, body.length);
    byte[] header = ("{\"version\":" + VERSION + ",\"crc32c\":\"" + sum + "\"}\n").getBytes(UTF_8);
    return ByteBuffer.allocate(header.length + body.length + 1)
        .put(header)
        .put(body)
        .put((byte) '\n')
        .array();
  }

  /** Works in place, since a replay's record may take megabytes and several threads read it. */
  static LedgerState decode(byte[] record, String path) throws IOException {
    String damaged =
        "Cannot read the ledger record "
            + path
            + ": it is damaged. See \"A damaged ledger\" in docs/guarantees.md.";
    int start = 0;
    while (start < record.length && record[start] != '\n') {
      start++;
    }
    try {
      var header = JSON.readTree(new String(record, 0, start, UTF_8));
      int version = header.path("version").asInt();
      if (version > VERSION) {
        throw new IOException(
            "Cannot read the ledger record "
                + path
                + ": expected format version "
                + VERSION
                + ", found "
                + version
                + ". Upgrade this agent.");
      }
      int end = record.length;
      while (end > start && Character.isWhitespace(record[end - 1])) {
        end--;
      }
      while (start < end && Character.isWhitespace(record[start])) {
        start++;
      }
      if (version != VERSION
          || !header.path("crc32c").asText().equals(checksum(record, start, end))) {
        throw new IOException(damaged);
      }
      return Optional.ofNullable(JSON.readValue(record, start, end - start, LedgerState.class))
          .orElseThrow(() -> new IOException(damaged));
    } catch (JacksonException | CharConversionException e) {
      throw new IOException(damaged, e);
    }
  }

  private static String checksum(byte[] bytes, int start, int end) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, start, end - start);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
