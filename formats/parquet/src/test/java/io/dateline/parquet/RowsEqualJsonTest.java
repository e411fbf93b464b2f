package io.dateline.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dateline.api.format.UnwritableException;
import io.dateline.parquet.json.JsonTape;
import io.dateline.parquet.schema.Inference;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.schema.SchemaText;
import io.dateline.parquet.schema.Struct;
import io.dateline.parquet.write.Origin;
import io.dateline.parquet.write.PageCodec;
import io.dateline.parquet.write.ParquetWriter;
import io.dateline.parquet.write.Row;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What DuckDB reads, with {@code _rescued} laid over it, is the JSON that Jackson reads. */
class RowsEqualJsonTest {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final List<String> KEYS =
      List.of("a", "A", "b", "c", "id", "名字", "items", "_rescued", "");
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "-0",
          "1.0",
          "1e3",
          "0.1",
          "-2.5E-7",
          "2e23",
          "9007199254740993",
          "9223372036854775807",
          "-9223372036854775808",
          "18446744073709551615",
          "0.1000000000000000055",
          "1e400",
          "4.9e-324",
          "123456789.123456789");
  private static final List<String> STRINGS =
      List.of(
          "",
          "x",
          "咖啡 😀",
          "\\\"\\\\\\n\\u00e9",
          "\\ud83d\\ude00",
          "\\ud83d",
          "12",
          "2026-01-02",
          "\\u0000");

  @TempDir Path directory;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("dateline.seeds", 100));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyBodiesReadBackEqualAndTheirFilesReadTogether(int seed) throws Exception {
    Random random = new Random(seed);
    TestTable table = new TestTable(directory);
    int rows = 0;
    for (int file = 0; file < 3; file++) {
      List<String> bodies =
          Stream.generate(() -> object(random, seed, 0)).limit(1 + random.nextInt(30)).toList();
      assertEqual(table.write(bodies.stream().map(TestTable::event).toList()), bodies);
      rows += bodies.size();
    }
    assertThat(
            DuckDb.query("from read_parquet('" + directory + "/*.parquet', union_by_name = true)"))
        .hasSize(rows);
  }

  @ParameterizedTest
  @EnumSource
  void manyPagesAndRowGroupsReadBackEqual(PageCodec codec) throws Exception {
    Random random = new Random(1);
    int rows = codec == PageCodec.SNAPPY ? 50_000 : 1000;
    List<String> bodies =
        IntStream.range(0, rows)
            .mapToObj(
                i ->
                    "{\"id\":"
                        + i
                        + ",\"overflowing\":\""
                        + "x".repeat(100)
                        + i / 3
                        + "\",\"runs\":"
                        + i / 100
                        + ",\"flags\":["
                        + random.nextBoolean()
                        + ",null,true]"
                        + (i > rows - 5 ? ",\"late\":1.5}" : "}"))
            .toList();
    TestTable table = new TestTable(directory, codec, "");
    assertEqual(table.write(bodies.stream().map(TestTable::event).toList()), bodies);

    Path grouped = directory.resolve("grouped.parquet");
    try (OutputStream out = Files.newOutputStream(grouped)) {
      FileColumns columns =
          new FileColumns(
              new Schema(SchemaText.parse(table.stored), false, false),
              new ParquetWriter.Options(codec, TestTable.ZONE, 1),
              out);
      JsonTape json = new JsonTape();
      for (String body : bodies.subList(0, 1000)) {
        if (columns.rows().block().rows() == 256) {
          columns.endBlock();
        }
        json.parse(body.getBytes(UTF_8));
        columns.rows().add(new Row(json, false, new Origin(0, 0, 0)));
      }
      columns.endBlock();
      columns.finish();
    }
    assertEqual(grouped, bodies.subList(0, 1000));
    assertThat(
            DuckDb.query(
                "select stats_min_value || '-' || stats_max_value as ids from parquet_metadata('"
                    + grouped
                    + "') where path_in_schema = 'id'"))
        .extracting(row -> row.get("ids").asText())
        .containsExactly("0-255", "256-511", "512-767", "768-999");
  }

  /** The bodies also get a wrong byte, or are cut short, which no regular row may hide. */
  @ParameterizedTest
  @MethodSource("seeds")
  void aRegularRowGivesTheSameFileAsItsTokensDo(int seed) throws Exception {
    Random random = new Random(seed);
    List<String> bodies = Stream.generate(() -> object(random, seed, 0)).limit(150).toList();
    JsonTape json = new JsonTape();
    Inference inference = new Inference(new Schema(Struct.EMPTY, false, false));
    for (String body : bodies) {
      json.parse(body.getBytes(UTF_8));
      inference.observe(json);
    }
    Schema schema = new Schema(inference.grow(Struct.EMPTY), seed % 2 == 0, seed % 3 == 0);
    ParquetWriter.Options options =
        new ParquetWriter.Options(PageCodec.UNCOMPRESSED, TestTable.ZONE).in(Map.of("c", "x"));
    ByteArrayOutputStream mixedFile = new ByteArrayOutputStream();
    ByteArrayOutputStream tokensFile = new ByteArrayOutputStream();
    FileColumns mixed = new FileColumns(schema, options, mixedFile);
    FileColumns tokens = new FileColumns(schema, options, tokensFile);
    int regular = 0;
    for (String body : bodies) {
      for (byte[] text :
          List.of(
              body.getBytes(UTF_8),
              damaged(body, random),
              damaged(body, random),
              body.replace(" ", "").getBytes(UTF_8))) {
        Origin origin = new Origin(1, regular, 0);
        boolean isRegular = mixed.rows().addIfRegular(text, 0, text.length, origin);
        regular += isRegular ? 1 : 0;
        try {
          json.parse(text);
        } catch (UnwritableException e) {
          assertThat(isRegular).as(new String(text, UTF_8)).isFalse();
          continue;
        }
        tokens.rows().add(new Row(json, false, origin));
        if (!isRegular) {
          mixed.rows().add(new Row(json, false, origin));
        }
      }
    }
    for (FileColumns columns : List.of(mixed, tokens)) {
      columns.endBlock();
      columns.finish();
    }
    assertThat(regular).isGreaterThan(20);
    assertThat(mixedFile.toByteArray()).isEqualTo(tokensFile.toByteArray());
  }

  @Test
  void aRowThatSpansBlocksReadsBackEqual() throws Exception {
    String huge =
        IntStream.range(0, 150_000)
            .mapToObj(i -> i % 7 == 0 ? "null" : "" + i)
            .collect(Collectors.joining(",", "[", "]"));
    List<String> bodies =
        List.of(
            "{\"id\":1,\"a\":[1]}",
            "{\"id\":2,\"a\":" + huge + ",\"b\":" + huge + "}",
            "{\"id\":3,\"b\":[2]}");

    assertEqual(
        new TestTable(directory).write(bodies.stream().map(TestTable::event).toList()), bodies);
  }

  @Test
  void idsThatComeRoundInTurnKeepTheirDictionary() throws Exception {
    Path file =
        new TestTable(directory)
            .write(
                IntStream.range(0, 12_000)
                    .mapToObj(i -> TestTable.event("{\"id\":\"device-" + i % 5000 + "\"}"))
                    .toList());

    assertThat(
            DuckDb.query(
                "select encodings from parquet_metadata('"
                    + file
                    + "') where path_in_schema = 'id'"))
        .singleElement()
        .asString()
        .contains("PLAIN_DICTIONARY");
  }

  private static byte[] damaged(String body, Random random) {
    byte[] wrong = "{}[],:\"\\ 0.e-n\u00ff\u00c3\0".getBytes(ISO_8859_1);
    byte[] text = body.getBytes(UTF_8);
    int at = random.nextInt(text.length);
    text[at] = wrong[random.nextInt(wrong.length)];
    return random.nextInt(8) == 0 ? Arrays.copyOf(text, at) : text;
  }

  private static void assertEqual(Path file, List<String> bodies) throws Exception {
    List<ObjectNode> rows = DuckDb.rowsOf(file);
    assertThat(rows).hasSameSizeAs(bodies);
    for (int i = 0; i < rows.size(); i++) {
      JsonNode rescued = rows.get(i).remove("_rescued");
      JsonNode row =
          rescued.isNull() ? rows.get(i) : overlay(rows.get(i), JSON.readTree(rescued.asText()));
      assertThat(plain(row)).as(bodies.get(i)).isEqualTo(plain(JSON.readTree(bodies.get(i))));
    }
  }

  private static JsonNode overlay(JsonNode columns, JsonNode rescued) {
    if (columns == null || columns.isNull()) {
      return rescued;
    }
    assertThat(columns.isContainerNode() && rescued.isObject())
        .as("a value is in one place only")
        .isTrue();
    rescued
        .properties()
        .forEach(
            member -> {
              if (columns instanceof ArrayNode array) {
                int index = Integer.parseInt(member.getKey());
                array.set(index, overlay(array.get(index), member.getValue()));
              } else {
                ((ObjectNode) columns)
                    .set(member.getKey(), overlay(columns.get(member.getKey()), member.getValue()));
              }
            });
    return columns;
  }

  /** Numbers by their value, and a null member as an absent one. */
  private static Object plain(JsonNode node) {
    if (node.isObject()) {
      return node.properties().stream()
          .filter(member -> !member.getValue().isNull())
          .collect(Collectors.toMap(Map.Entry::getKey, member -> plain(member.getValue())));
    }
    return node.isArray()
        ? node.valueStream().map(RowsEqualJsonTest::plain).toList()
        : node.isNumber() ? node.decimalValue().stripTrailingZeros() : node;
  }

  private static String object(Random random, int place, int depth) {
    List<String> keys = new ArrayList<>(KEYS);
    Collections.shuffle(keys, random);
    return keys.stream()
        .limit(random.nextInt(6))
        .map(key -> '"' + key + "\" :" + value(random, 31 * place + key.hashCode(), depth + 1))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  /** Mostly of the kind that its place usually has. */
  private static String value(Random random, int place, int depth) {
    int kinds = depth > 3 ? 5 : 9;
    return switch (random.nextInt(6) == 0
        ? random.nextInt(kinds)
        : Math.floorMod((place * 0x9E3779B9) >> 8, kinds)) {
      case 0 -> random.nextBoolean() ? "null" : Boolean.toString(random.nextBoolean());
      case 1 -> NUMBERS.get(random.nextInt(NUMBERS.size()));
      case 2 ->
          new BigInteger(random.nextInt(66), random)
              .multiply(BigInteger.valueOf(random.nextInt(3) - 1))
              .toString();
      case 3 ->
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(60), random.nextInt(20))
              .toString();
      case 4 -> '"' + STRINGS.get(random.nextInt(STRINGS.size())) + '"';
      case 5, 6 ->
          Stream.generate(() -> value(random, place + 1, depth + 1))
              .limit(random.nextInt(4))
              .collect(Collectors.joining(",", "[", "]"));
      default -> object(random, place, depth);
    };
  }
}
