package io.dateline.hdfs.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordFormatTest {
  private static final Partition DAY =
      new Partition("/t/日", "/t/%d", 1654617600000L, "ods.t", true, false);
  private static final LedgerState STATE =
      new LedgerState(
          Map.of("logs-0@id", new LedgerState.StreamState(42, "", 1654617599000L, 7, "w1", "f")),
          Map.of(
              "w1",
              new LedgerState.WriterState(
                  "7@host",
                  "f",
                  99,
                  List.of(
                      new StagedFile(
                          "w1-1",
                          new Target("/t/日/log", ".gz", DAY),
                          10,
                          2,
                          5,
                          false,
                          "00ff",
                          false)))),
          List.of(),
          new Completion(
              Map.of("f", new Feed("/t/%d", 3, 2, 1, "why")),
              List.of(Notice.of(Notice.Kind.MARK, DAY))));

  /** Users have stored this. It must open in every later release. */
  private static final String VERSION_1 =
      """
      {"version":1,"crc32c":"490d1d4f"}
      {"streams":{"logs-0@id":{"offset":42,"fingerprint":"","watermarkMillis":1654617599000,"movedMillis":7,"owner":"w1","feed":"f"}},\
      "writers":{"w1":{"machine":"7@host","feed":"f","expiresMillis":99,"files":[\
      {"name":"w1-1","target":{"start":"/t/日/log","suffix":".gz","partition":\
      {"directory":"/t/日","template":"/t/%d","endMillis":1654617600000,"table":"ods.t","marks":true,"announces":false}},\
      "length":10,"events":2,"earliestMillis":5,"closed":false,"trailerHex":"00ff","late":false}]}},"orphans":[],\
      "completion":{"feeds":{"f":{"template":"/t/%d","peakMillis":3,"readyMillis":2,"sealedMillis":1,"holder":"why"}},\
      "notices":[{"kind":"MARK","partition":\
      {"directory":"/t/日","template":"/t/%d","endMillis":1654617600000,"table":"ods.t","marks":true,"announces":false},\
      "file":"","events":0}]}}
      """;

  @Test
  void opensVersionOne() throws IOException {
    assertThat(new String(RecordFormat.encode(STATE), UTF_8)).isEqualTo(VERSION_1);
    assertThat(RecordFormat.decode(VERSION_1.getBytes(UTF_8), "record")).isEqualTo(STATE);
  }

  @Test
  void readersShareTheNamesOfAPartition() throws IOException {
    byte[] record = VERSION_1.getBytes(UTF_8);
    Partition first = RecordFormat.decode(record, "a").completion().notices().get(0).partition();
    Partition second = RecordFormat.decode(record, "b").completion().notices().get(0).partition();

    assertThat(second.directory()).isSameAs(first.directory());
    assertThat(second.template()).isSameAs(first.template());
    assertThat(second.table()).isSameAs(first.table());
  }

  @Test
  void refusesEveryFlippedBitAndEveryCut() throws IOException {
    byte[] whole = RecordFormat.encode(STATE);
    for (int i = 0; i < whole.length - 1; i++) {
      byte[] flipped = whole.clone();
      flipped[i] ^= 1;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, i))) {
        assertThatThrownBy(() -> RecordFormat.decode(damaged, "/l/7.json"))
            .isInstanceOf(IOException.class)
            .hasMessageContaining("/l/7.json");
      }
    }
  }

  @Test
  void aLaterVersionAsksForAnUpgrade() {
    assertThatThrownBy(() -> RecordFormat.decode("{\"version\":99}\n{}".getBytes(UTF_8), "record"))
        .hasMessageContaining("found 99. Upgrade");
  }
}
