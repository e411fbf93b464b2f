package io.dateline.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.format.Decoder;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.Encoders;
import io.dateline.api.format.TableSchema;
import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.Incident;
import io.dateline.parquet.schema.SchemaText;
import io.dateline.parquet.write.PageCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table in a local directory, written as a sink's writer would. */
final class TestTable implements TableSchema {
  static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

  final Counters counters = new Counters(Counters.Kind.SINK, "k1");
  final ParquetFormat format;
  String stored = "";
  List<String> catalog = List.of();
  Map<String, String> partition = Map.of();
  boolean catalogIsDown;

  private final Path directory;

  TestTable(Path directory) {
    this(directory, PageCodec.SNAPPY, "");
  }

  TestTable(Path directory, PageCodec codec, String declared) {
    this.directory = directory;
    this.format =
        new ParquetFormat(
            codec,
            ZONE,
            Optional.of(declared).filter(text -> !text.isEmpty()).map(SchemaText::parse),
            directory);
  }

  static Event event(String body) {
    return Event.read(body.getBytes(UTF_8), 0, 0, Headers.NONE);
  }

  /** Single quotes stand for double ones. */
  Path write(String... bodies) throws Exception {
    return write(Stream.of(bodies).map(body -> event(body.replace('\'', '"'))).toList());
  }

  /** Also holds the decoder's rows against the events, as an audit does. */
  Path write(List<Event> events) throws Exception {
    Encoders encoders = format.encoders(new Random(0), counters);
    Encoder encoder = encoders.open(this, "");
    for (Event event : events) {
      if (!encoder.blockFits(event)) {
        assertThat(encoder.endBlock().get().remaining()).isZero();
      }
      assertThat(encoder.append(event, 0)).isTrue();
    }
    Path file = finish(encoder);
    encoders.reset();
    Decoder decoder = format.decoder("").orElseThrow();
    List<String> sent = new ArrayList<>();
    events.forEach(
        event -> decoder.recordsOf(event, record -> sent.add(new String(record, UTF_8))));
    assertThat(recordsIn(file)).isEqualTo(sent);
    return file;
  }

  Path finish(Encoder encoder) throws IOException {
    encoder.finish();
    if (encoder.blockBytes() > 0) {
      assertThat(encoder.endBlock().get().remaining()).isZero();
    }
    Path file = Files.createTempFile(directory, "part", ".parquet");
    try (OutputStream out = Files.newOutputStream(file)) {
      encoder.writeEnd(out);
    }
    return file;
  }

  List<String> recordsIn(Path file) throws IOException {
    List<String> found = new ArrayList<>();
    try (InputStream in = Files.newInputStream(file)) {
      format
          .decoder("")
          .orElseThrow()
          .read(in, "", Decoder.Ending.FINISHED, record -> found.add(new String(record, UTF_8)));
    }
    return found;
  }

  String finding() {
    return counters.readings().incidents().stream()
        .map(Incident::evidence)
        .collect(Collectors.joining());
  }

  @Override
  public String table() {
    return "/logs";
  }

  @Override
  public List<String> catalogColumns() throws IOException {
    if (catalogIsDown) {
      throw new IOException("Connection refused");
    }
    return catalog;
  }

  @Override
  public String read() {
    return stored;
  }

  @Override
  public String update(UnaryOperator<String> change) {
    stored = change.apply(change.apply(stored));
    return stored;
  }

  @Override
  public Map<String, String> partition() {
    return partition;
  }
}
