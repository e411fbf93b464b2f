package io.dateline.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.parquet.json.JsonKind;
import io.dateline.parquet.json.JsonStrings;
import io.dateline.parquet.json.JsonTape;
import io.dateline.parquet.json.JsonValues;
import io.dateline.parquet.schema.ColumnType.Kind;
import io.dateline.parquet.schema.ColumnType.Scalar;
import io.dateline.parquet.schema.TimeColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.Optional;

/** Encodes a JSON scalar for a column, but only if it would read back the same. For one thread. */
public final class ScalarEncoder {
  /** A double keeps any 15 digits, and a text of 15 characters has no more. */
  private static final int SAFE_DOUBLE_CHARS = 15;

  private final ZoneId zone;
  private final LocalHour clock;
  private final Bytes value = new Bytes(16);

  /** {@code zone} is that of times that name none. */
  public ScalarEncoder(ZoneId zone) {
    this.zone = zone;
    this.clock = new LocalHour(zone);
  }

  /**
   * The plain encoding of what a column would hold, with a boolean as a byte. Nothing for a null.
   */
  public Optional<byte[]> valueOf(Scalar type, Row row, int token) {

    value.clear();
    return encode(type, row, token) ? Optional.of(value.copy()) : Optional.empty();
  }

  /** Its plain encoding, which is valid until the next call. */
  public Bytes timeOf(TimeColumn column, long millis) {
    value.clear();
    clock.moveTo(millis);
    Kind kind = column.type().kind();
    boolean isDay = column.part() == TimeColumn.Part.DAY;
    switch (kind) {
      case TIMESTAMP_LTZ -> value.writeLong(1000 * millis);
      case TIMESTAMP_NTZ -> value.writeLong(1000 * (millis + clock.offsetMillis()));
      case DATE -> value.writeInt(clock.epochDay());
      case STRING -> value.write((isDay ? clock.dayText() : clock.hourText()).getBytes(UTF_8));
      case BIGINT -> value.writeLong(isDay ? clock.dayNumber() : clock.hour());
      default -> value.writeInt(isDay ? clock.dayNumber() : clock.hour());
    }
    return value;
  }

  /** Returns false, with nothing added, if the value does not fit. */
  boolean add(Scalar type, Row row, int token, Cells cells, int leaf, int repetition) {
    JsonTape json = row.json();
    JsonKind kind = json.kind(token);
    int start = json.start(token);
    int end = json.end(token);
    if (type.kind() == Kind.STRING && kind == JsonKind.STRING && !json.hasEscapes(token)) {
      cells.add(leaf, repetition, json.bytes(), start, end);
      return true;
    }
    if (kind == JsonKind.INTEGER
        && end - start <= JsonValues.SAFE_LONG_CHARS
        && addInteger(
            type, JsonValues.shortInteger(json.bytes(), start, end), cells, leaf, repetition)) {
      return true;
    }
    value.clear();
    if (!encode(type, row, token)) {
      return false;
    }
    cells.add(leaf, repetition, value.array(), 0, value.length());
    return true;
  }

  /** The quick way for the usual types. False, with nothing added, says nothing of the fit. */
  static boolean addInteger(Scalar type, long number, Cells cells, int leaf, int repetition) {
    if (type.kind() == Kind.BIGINT) {
      cells.addLong(leaf, repetition, number);
      return true;
    }
    if (type.kind() == Kind.INT && number == (int) number) {
      cells.addInt(leaf, repetition, (int) number);
      return true;
    }
    return false;
  }

  private boolean encode(Scalar type, Row row, int token) {
    JsonKind kind = row.json().kind(token);
    if (kind == JsonKind.BOOLEAN) {
      value.write(row.json().bytes()[row.json().start(token)] == 't' ? 1 : 0);
      return type.kind() == Kind.BOOLEAN;
    }
    boolean isNumber = kind == JsonKind.INTEGER || kind == JsonKind.FRACTION;
    if (!isNumber && kind != JsonKind.STRING) {
      return false;
    }
    String text = row.json().text(token);
    if (isNumber && type.kind() == Kind.DOUBLE && isSafeDouble(text)) {
      value.writeLong(Double.doubleToLongBits(Double.parseDouble(text)));
      return true;
    }
    return switch (type.kind()) {
      case BOOLEAN -> false;
      case STRING, VARCHAR, CHAR -> !isNumber && encodeText(type, text);
      case DATE ->
          JsonValues.date(text).map(day -> encodeInt((int) day.toEpochDay())).orElse(false);
      case TIMESTAMP -> JsonValues.time(text, zone).map(this::encodeTime).orElse(false);
      case TIMESTAMP_LTZ, TIMESTAMP_NTZ ->
          (isNumber || row.isLogLine()
                  ? JsonValues.number(text).flatMap(JsonValues::epoch)
                  : Optional.<Instant>empty())
              .or(() -> JsonValues.time(text, zone))
              .map(time -> encodeMicros(type, time))
              .orElse(false);
      default ->
          (isNumber || row.isLogLine())
              && JsonValues.number(text)
                  .map(number -> encodeNumber(type, number, text))
                  .orElse(false);
    };
  }

  private boolean encodeText(Scalar type, String text) {
    value.write(text.getBytes(UTF_8));
    // Hive would cut a longer value, and it strips a char's trailing spaces.
    return JsonStrings.isUnicode(text)
        && (type.kind() == Kind.STRING || text.codePointCount(0, text.length()) <= type.precision())
        && !(type.kind() == Kind.CHAR && text.endsWith(" "));
  }

  /** Only the text has the sign of a zero. */
  private boolean encodeNumber(Scalar type, BigDecimal number, String text) {
    return switch (type.kind()) {
      case DOUBLE -> {
        double nearest = Double.parseDouble(text);
        value.writeLong(Double.doubleToLongBits(nearest));
        yield spells(JsonValues.textOf(nearest), number);
      }
      case FLOAT -> {
        float nearest = Float.parseFloat(text);
        yield spells(JsonValues.textOf(nearest), number)
            && encodeInt(Float.floatToIntBits(nearest));
      }
      case DECIMAL -> encodeDecimal(type, number);
      case TINYINT -> isInteger(number, Byte.SIZE) && encodeInt(number.intValue());
      case SMALLINT -> isInteger(number, Short.SIZE) && encodeInt(number.intValue());
      case INT -> isInteger(number, Integer.SIZE) && encodeInt(number.intValue());
      default -> {
        value.writeLong(number.longValue());
        yield isInteger(number, Long.SIZE);
      }
    };
  }

  private boolean encodeDecimal(Scalar type, BigDecimal number) {
    if (number.scale() > type.scale()
        || number.setScale(type.scale()).precision() > type.precision()) {
      return false;
    }
    byte[] unscaled = number.setScale(type.scale()).unscaledValue().toByteArray();
    for (int i = FileLayout.decimalBytes(type.precision()); i > unscaled.length; i--) {
      value.write(number.signum() < 0 ? -1 : 0);
    }
    value.write(unscaled);
    return true;
  }

  private boolean encodeTime(Instant time) {
    ZonedDateTime utc = time.atZone(ZoneOffset.UTC);
    value.writeLong(utc.toLocalTime().toNanoOfDay());
    return encodeInt((int) utc.getLong(JulianFields.JULIAN_DAY));
  }

  /** When clocks go back, a local time can only stand for its first occurrence. */
  private boolean encodeMicros(Scalar type, Instant time) {
    LocalDateTime local = LocalDateTime.ofInstant(time, zone);
    boolean isLocal = type.kind() == Kind.TIMESTAMP_NTZ;
    long seconds = isLocal ? local.toEpochSecond(ZoneOffset.UTC) : time.getEpochSecond();
    value.writeLong(seconds * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND));
    return time.equals(time.truncatedTo(ChronoUnit.MICROS))
        && (!isLocal || local.atZone(zone).toInstant().equals(time));
  }

  private boolean encodeInt(int number) {
    value.writeInt(number);
    return true;
  }

  private static boolean isSafeDouble(String number) {
    return number.length() <= SAFE_DOUBLE_CHARS
        && number.indexOf('e') < 0
        && number.indexOf('E') < 0;
  }

  private static boolean spells(String text, BigDecimal number) {
    return JsonValues.number(text).filter(spelled -> spelled.compareTo(number) == 0).isPresent();
  }

  private static boolean isInteger(BigDecimal number, int bits) {
    return number.scale() <= 0 && number.toBigInteger().bitLength() < bits;
  }
}
