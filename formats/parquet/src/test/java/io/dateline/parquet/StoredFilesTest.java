package io.dateline.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.Encoders;
import io.dateline.api.format.Merger;
import io.dateline.api.format.UnmergeableException;
import io.dateline.api.metrics.Counters;
import io.dateline.parquet.write.PageCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredFilesTest {
  @TempDir Path directory;

  @SuppressWarnings("ArrayRecordComponent")
  private record Stored(byte[] bytes) implements Merger.Input {
    @Override
    public String name() {
      return "part.parquet";
    }

    @Override
    public long length() {
      return bytes.length;
    }

    @Override
    public boolean isOwn() {
      return true;
    }

    @Override
    public InputStream openAt(long offset) {
      return new ByteArrayInputStream(bytes, (int) offset, bytes.length);
    }
  }

  @Test
  void filesOfOneSchemaAreJoinedAndOthersAreLeft() throws Exception {
    TestTable table = new TestTable(directory);
    Path first = table.write("{'a':['x','x','x','x']}", "{'a':['x']}");
    Path second = table.write("{'a':['y','y','y','y',1]}");
    Path grown = table.write("{'b':1}");
    Path joined = directory.resolve("joined.parquet");
    try (OutputStream out = Files.newOutputStream(joined)) {
      Merger merger = table.format.merger("").orElseThrow().open(out);
      assertThat(merger.add(inputOf(first, 0))).isTrue();
      assertThat(merger.add(inputOf(grown, 0))).isFalse();
      assertThatThrownBy(() -> merger.add(inputOf(second, 1)))
          .isInstanceOf(UnmergeableException.class)
          .hasMessage("it is cut off");
      assertThat(merger.add(inputOf(second, 0))).isTrue();
      merger.finish();
    }

    assertThat(DuckDb.rowsOf(joined))
        .hasSize(3)
        .isEqualTo(DuckDb.query("from read_parquet(['" + first + "', '" + second + "'])"));
    assertThat(table.recordsIn(joined)).hasSize(3).endsWith(table.recordsIn(second).get(0));
  }

  @Test
  void aChangedByteInAPageIsFound() throws Exception {
    TestTable table = new TestTable(directory, PageCodec.UNCOMPRESSED, "");
    Path file = table.write("{'a':'needle'}");
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, ISO_8859_1).indexOf("needle")] = 'N';
    Files.write(file, bytes);

    assertThatThrownBy(() -> table.recordsIn(file))
        .hasMessageContaining("In the column a, a page is damaged");
  }

  @Test
  void aSpoolThatCannotBeWrittenNamesItsKey() throws Exception {
    TestTable table = new TestTable(directory.resolve("missing"));
    Encoder encoder = table.format.encoders(new Random(0), table.counters).open(table, "");
    encoder.append(TestTable.event("{}"), 0);

    assertThatThrownBy(encoder.endBlock()::get)
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("hdfs.parquet.spoolDir");
  }

  private static Merger.Input inputOf(Path file, int cutBytes) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    return new Stored(Arrays.copyOf(bytes, bytes.length - cutBytes));
  }

  @Test
  void aBusyFileMakesItsColumnsAtOnceAndTakesNoNewKey() throws Exception {
    TestTable table = new TestTable(directory);
    List<Event> events =
        IntStream.range(0, 6000)
            .mapToObj(
                id ->
                    TestTable.event(
                        "{\"id\":%s,\"pad\":\"%s\"}"
                            .formatted(
                                id == 5999 ? "\"misfit\"" : id, Integer.toString(id).repeat(250))))
            .toList();
    Path gathered = table.write(events);
    Path direct = table.write(events);

    assertThat(direct).hasSameBinaryContentAs(gathered);
    assertThat(table.counters.value(Counters.RESCUED)).isEqualTo(2);

    Encoders encoders = table.format.encoders(new Random(0), table.counters);
    Event newKey = TestTable.event("{\"other\":1}");
    Encoder first = encoders.open(table, "");
    Encoder next = encoders.open(table, "");
    for (Event event : events) {
      first.append(event, 0);
    }
    assertThat(first.append(events.get(0), 0)).isTrue();
    assertThat(first.append(newKey, 0)).isFalse();
    for (Event event : events) {
      next.append(event, 0);
    }
    assertThat(next.append(newKey, 0)).as("a table with new keys is not cut again").isTrue();
    encoders.reset();
  }
}
