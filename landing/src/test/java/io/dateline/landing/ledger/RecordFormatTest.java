package io.dateline.landing.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dateline.api.completion.Hold;
import io.dateline.api.completion.Sender;
import io.dateline.api.completion.StreamTime;
import io.dateline.api.event.Position;
import io.dateline.landing.storage.MemoryStorage;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecordFormatTest {
  private static final String DIRECTORY = "/t/_dateline/k1";
  private static final Partition DAY =
      new Partition("/t/日", "/t/%d", 1654617600000L, "ods.t", Map.of(), true, false);
  private static final StagedFile FILE =
      new StagedFile("w1-1", new Target("/t/日/log", ".gz", DAY), 10, 2, 5, false, "00ff", false);
  private static final String FEED = Participant.idOf("/t/%d", "logs");
  private static final LedgerState STATE =
      new LedgerState(
          "id",
          "scope",
          Map.of(
              "logs-0@id",
              new StreamState(
                  new Position(42, "print"),
                  7,
                  FEED,
                  "w1",
                  StreamState.Status.OWNED,
                  Optional.of(
                      new Receipt("file:///t/a b,c~%d", "k1", "id", "w0", 50, 40, 45, 3, 6, 40)))),
          Map.of("w1", new WriterState("7@host", FEED, 3, 99, 600, List.of(FILE))),
          List.of(FILE.asFinishedCopy("_w1-2")),
          new Completion(
              Map.of(
                  FEED,
                  new Participant(
                      "/t/%d",
                      2,
                      1,
                      4,
                      new ParticipantTime(
                          Map.of("logs-0@id", new ParticipantTime.Active(new StreamTime(5, 6), 8)),
                          3,
                          9),
                      new Roster(
                          Set.of(new Sender("ab", "web-07", "log files", "topic", true)),
                          Set.of("web-08@cd")),
                      List.of(new Hold(Hold.Kind.SENDER_SILENT, "web-07@ab", "log files", 11)),
                      List.of(new Participant.FormerPath("/old/%d", 12)))),
              Map.of("/t/%H", 13L),
              List.of(
                  new PendingAction(PendingAction.Kind.ANNOUNCE_LATE, DAY, "/t/日/log-1-late", 1)),
              Map.of("ods.t", Hold.Kind.NO_TABLE),
              14,
              List.of()),
          Map.of());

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

  private final MemoryStorage storage = new MemoryStorage();
  private final Environment environment =
      Environments.inline("test", InstantSource.system(), new Random(1));

  private Ledger ledger() {
    return new Ledger(storage, DIRECTORY, environment);
  }

  private String recordPath(int number) {
    return DIRECTORY + "/_ledger/_%018d.json".formatted(number);
  }

  private ObjectNode bodyOf(int number) throws IOException {
    return RecordFormat.decode(storage.open(recordPath(number)).readAllBytes(), "").body();
  }

  @Test
  void opensVersionOne() throws IOException {
    storage.write(DIRECTORY + "/ledger/000000000000000007.json", VERSION_1.getBytes(UTF_8));

    LedgerState state = ledger().read();

    assertThat(state.streams())
        .containsExactly(
            Map.entry(
                "logs-0@id",
                new StreamState(
                    Position.at(42),
                    1654617599000L,
                    "f",
                    "w1",
                    StreamState.Status.OWNED,
                    Optional.empty())));
    assertThat(state.filesOf("w1")).containsExactly(FILE);
    assertThat(FILE.stagedPath(DIRECTORY)).isEqualTo(DIRECTORY + "/staging/w1-1");
    assertThat(state.completion().actions())
        .containsExactly(PendingAction.of(PendingAction.Kind.MARK, DAY));
    assertThat(state.completion().sealedMillis("/t/%d")).isEqualTo(1);
    assertThat(storage.paths()).as("reading changes nothing").hasSize(1);
  }

  @Test
  void aReceiptEndsInTheOffsetOfOrphansOnlyIfThatIsEarlier() {
    Map.of("r1,/t,k1,id,w0,50,40,45,3,6", 40, "r1,/t,k1,id,w0,50,40,45,3,6,30", 30)
        .forEach(
            (text, orphanedOffset) -> {
              Receipt receipt =
                  new Receipt("/t", "k1", "id", "w0", 50, 40, 45, 3, 6, orphanedOffset);
              assertThat(receipt.text()).isEqualTo(text);
              assertThat(Receipt.parse(text)).contains(receipt);
            });
  }

  @Test
  void theFirstUpdateStopsAgentsOfVersionOneAndKeepsEverything() throws IOException {
    storage.write(DIRECTORY + "/ledger/000000000000000007.json", VERSION_1.getBytes(UTF_8));
    LedgerState before = ledger().read();

    ledger().update(state -> state);

    assertThat(ledger().read().withId("")).isEqualTo(before);
    assertThat(
            new String(
                storage.open(DIRECTORY + "/ledger/000000000000000008.json").readAllBytes(), UTF_8))
        .startsWith("{\"version\":2,");
  }

  /** Users have stored this too. */
  @Test
  void writesAndOpensVersionTwo() throws IOException {
    ledger().update(state -> STATE);

    try (InputStream pinned = getClass().getResourceAsStream("version-2.json")) {
      assertThat(new String(storage.open(recordPath(1)).readAllBytes(), UTF_8))
          .isEqualTo(new String(pinned.readAllBytes(), UTF_8));
    }
    assertThat(ledger().read()).isEqualTo(STATE);
  }

  @Test
  void keepsWhatALaterVersionHasAdded() throws IOException {
    ledger().update(state -> STATE);
    ObjectNode body = bodyOf(1).put("later", 1);
    body.forEach(list -> list.forEach(item -> ((ObjectNode) item).put("alsoLater", 2)));
    storage.write(recordPath(2), RecordFormat.encode(body));

    ledger().update(state -> state);

    assertThat(bodyOf(3)).isEqualTo(body);
  }

  @Test
  void longListsGoToSideFilesThatAreKeptOnlyWhileNeeded() throws IOException {
    List<PendingAction> many =
        IntStream.range(0, 1000)
            .mapToObj(i -> new PendingAction(PendingAction.Kind.LOST, DAY, "", i + 1))
            .toList();
    Ledger ledger = ledger();
    ledger.update(state -> state.withCompletion(completion -> completion.with(many)));
    List<String> files = storage.list(DIRECTORY + "/_lists");

    ledger.update(state -> state.withScope("changed"));
    assertThat(storage.list(DIRECTORY + "/_lists")).hasSize(7).isEqualTo(files);
    assertThat(ledger().read().completion().actions()).isEqualTo(many);

    ledger.update(state -> state.withCompletion(completion -> completion.without(many)));
    ledger.update(state -> state);
    assertThat(storage.list(DIRECTORY + "/_lists")).isEmpty();
  }

  @Test
  void aListingThatLacksTheNewestRecordIsNotBelieved() throws IOException {
    AtomicBoolean isPartial = new AtomicBoolean();
    Storage router =
        new MemoryStorage() {
          @Override
          public List<String> list(String directory) {
            return isPartial.get() ? List.of() : super.list(directory);
          }
        };
    Ledger ledger = new Ledger(router, DIRECTORY, environment);
    ledger.update(state -> STATE);

    isPartial.set(true);

    assertThatThrownBy(ledger::read).hasMessageContaining("lacks a record that exists");
  }

  @Test
  void refusesEveryFlippedBitAndEveryCut() throws IOException {
    ledger().update(state -> STATE);
    byte[] whole = storage.open(recordPath(1)).readAllBytes();
    int versionDigit = "{\"version\":".length();
    for (int i = 0; i < whole.length - 1; i++) {
      byte[] flipped = whole.clone();
      // A later version that this one may still change reads the same.
      flipped[i] ^= (byte) (i == versionDigit ? 2 : 1);
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, i))) {
        assertThatThrownBy(() -> RecordFormat.decode(damaged, "/l/7.json"))
            .isInstanceOf(IOException.class)
            .hasMessageContaining("/l/7.json");
      }
    }
  }

  @Test
  void aRecordThatNeedsALaterReaderAsksForAnUpgrade() {
    assertThatThrownBy(
            () ->
                RecordFormat.decode(
                    "{\"version\":99,\"oldestReader\":98}\n{}".getBytes(UTF_8), "record"))
        .hasMessageContaining("found 98. Upgrade");
  }
}
