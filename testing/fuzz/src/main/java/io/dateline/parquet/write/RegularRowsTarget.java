package io.dateline.parquet.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.format.UnwritableException;
import io.dateline.fuzz.FuzzTarget;
import io.dateline.parquet.json.JsonTape;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.schema.SchemaText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;

/** Lines of JSON. Those that are taken as regular rows give the same Parquet as their tokens do. */
public final class RegularRowsTarget implements FuzzTarget {
  private static final Schema SCHEMA =
      new Schema(
          SchemaText.parse(
              "id bigint, n int, s string, d double, b boolean, a_rather_long_key string, old struct<x:int>, l array<struct<k:string,v:array<bigint>>>"),
          /* isDeclared= */ true,
          /* hasKafkaColumns= */ true);
  private static final ParquetWriter.Options OPTIONS =
      new ParquetWriter.Options(PageCodec.UNCOMPRESSED, ZoneOffset.UTC);

  private static final Shredder.Spill NO_SPILL =
      block -> {
        throw new IOException("No input is large enough to spill");
      };

  @Override
  public List<byte[]> seeds() {
    return FuzzTarget.texts(
        "{\"id\":1,\"n\":-2,\"s\":\"口红\\n\",\"d\":1.5e3,\"b\":true}\n{\"id\":0,\"S\":null,\"old\":{\"x\":1}}",
        "{ \"l\" : [{\"k\":\"a\",\"v\":[1, 2,null]},{}], \"a_rather_long_key\": \"\" }\n{\"l\":[]}");
  }

  @Override
  public boolean check(byte[] input) throws IOException, UnwritableException {
    Shredder direct = new Shredder(SCHEMA, OPTIONS, NO_SPILL);
    Shredder byTokens = new Shredder(SCHEMA, OPTIONS, NO_SPILL);
    JsonTape json = new JsonTape();
    for (String line : new String(input, ISO_8859_1).split("\n", -1)) {
      byte[] text = line.getBytes(ISO_8859_1);
      if (direct.addIfRegular(text, 0, text.length, Origin.UNKNOWN)) {
        json.parse(text);
        byTokens.add(new Row(json, false, Origin.UNKNOWN));
      }
    }
    assertThat(fileOf(direct)).isEqualTo(fileOf(byTokens));
    return direct.block().rows() > 0;
  }

  private static byte[] fileOf(Shredder rows) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ParquetWriter writer = new ParquetWriter(SCHEMA, OPTIONS, file);
    writer.write(rows.block());
    writer.finish();
    return file.toByteArray();
  }
}
