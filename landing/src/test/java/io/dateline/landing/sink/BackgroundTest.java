package io.dateline.landing.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import io.dateline.engine.testing.Numbered;
import io.dateline.landing.LandingSink;
import io.dateline.landing.ledger.Background;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Environments;
import io.dateline.landing.ledger.Receipt;
import io.dateline.landing.storage.LocalStorage;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real threads and the local disk, with one call to the storage held back. */
class BackgroundTest {
  private static final long JUNE_7 = Instant.parse("2022-06-07T12:00:00Z").toEpochMilli();

  /** The held call goes on as soon as the writer waits for it. */
  private final class Threads implements Background {
    @Override
    public void execute(Runnable job) {
      lastJob = CompletableFuture.runAsync(job, task -> new Thread(task).start());
    }

    @Override
    public void await(CompletableFuture<Void> work) {
      if (isHeld.isDone() && !work.isDone()) {
        mayGoOn.complete(null);
      }
      work.join();
    }
  }

  @TempDir Path root;
  private final CompletableFuture<Void> isHeld = new CompletableFuture<>();
  private final CompletableFuture<Void> mayGoOn = new CompletableFuture<>();
  private final Random random = new Random(1);
  private volatile String heldCall = "";
  private volatile long nowMillis = JUNE_7;
  private volatile CompletableFuture<Void> lastJob;
  private int rollCount = 2;
  private String padding = "";
  private long offset;

  @ParameterizedTest
  @ValueSource(strings = {"sync", "finish", "nameExclusively", "publish"})
  void eventsAreTakenWhileACheckpointIsHeld(String call) throws IOException {
    Sink.Writer writer = claim(Map.of());
    writer.checkpointIfDue(Sink.Urgency.REQUESTED);
    writer.takeCheckpointed();
    write(writer, 3);
    heldCall = call;
    nowMillis = JUNE_7 + 5000;
    assertThat(writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP)).isFalse();
    isHeld.join();

    for (int i = 0; i < 2; i++) {
      write(writer, 2);
      assertThat(writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP)).isFalse();
    }
    assertThat(writer.takeCheckpointed()).isEmpty();

    finishJob();
    assertThat(writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP)).isFalse();
    assertThat(writer.takeCheckpointed().orElseThrow().laterBatches()).isEqualTo(2);
    writer.release();
    assertLandedOnce();
  }

  /** Small events roll many files, and large ones fill the memory. */
  @ParameterizedTest
  @CsvSource({"2,1,66", "0,1000000,5"})
  void aWriterWaitsForAHeldSyncOnceItHasNoRoom(int rollCount, int eventBytes, int mostBatches)
      throws IOException {
    this.rollCount = rollCount;
    Sink.Writer writer = claim(Map.of());
    writer.checkpointIfDue(Sink.Urgency.REQUESTED);
    write(writer, 1);
    heldCall = "sync";
    nowMillis = JUNE_7 + 5000;
    writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP);
    isHeld.join();

    padding = " ".repeat(eventBytes);
    int batches = 0;
    for (; !mayGoOn.isDone() && batches <= mostBatches; batches++) {
      write(writer, 2);
    }
    assertThat(batches).isBetween(mostBatches / 2, mostBatches);
    writer.release();
    assertLandedOnce();
  }

  @Test
  void theNextCallThrowsWhatACheckpointHasThrown() throws IOException {
    Sink.Writer writer = claim(Map.of());
    writer.checkpointIfDue(Sink.Urgency.REQUESTED);
    write(writer, 1);
    heldCall = "sync";
    nowMillis = JUNE_7 + 5000;
    writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP);
    mayGoOn.completeExceptionally(new IOException("injected"));
    lastJob.join();
    assertThatIOException()
        .isThrownBy(() -> writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP))
        .withMessage("injected");
    writer.abandon();
  }

  @Test
  void eventsAreTakenWhileARecoveryIsHeld() throws IOException {
    Sink.Writer dead = claim(Map.of());
    write(dead, 1);
    dead.checkpointIfDue(Sink.Urgency.REQUESTED);
    heldCall = "stage";
    Sink.Writer writer = claim(dead.receipts());
    isHeld.join();

    write(writer, 3);
    assertThat(writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP)).isFalse();
    assertThat(root.resolve("y2022")).doesNotExist();
    assertThat(writer.receipts()).as("until the orphan is published").isEqualTo(dead.receipts());

    finishJob();
    writer.checkpointIfDue(Sink.Urgency.CAUGHT_UP);
    assertThat(Receipt.parse(writer.receipts().get("s")).orElseThrow().publishedOffset()).isOne();
    writer.release();
    dead.abandon();
    assertLandedOnce();
  }

  @Test
  void aClaimWithNoReceiptToPassOnWaitsForTheRecovery() throws IOException {
    Sink.Writer dead = claim(Map.of());
    write(dead, 1);
    dead.checkpointIfDue(Sink.Urgency.REQUESTED);
    Sink.Writer writer = claim(Map.of());
    assertThat(writer.receipts()).containsKey("s");
    assertLandedOnce();
    dead.abandon();
  }

  private Sink.Writer claim(Map<String, String> receipts) throws IOException {
    Destination sink =
        ((LandingSink)
                new LocalSink(root)
                    .configure(
                        "hdfs.fileType=DataStream hdfs.timeZone=UTC hdfs.rollCount=" + rollCount)
                    .orElseThrow())
            .destination();
    Environment environment =
        Environments.inline("test", () -> Instant.ofEpochMilli(nowMillis), random)
            .with(new Threads());
    Sink.Context context =
        new Sink.Context(new Counters(Counters.Kind.SINK, "k1"), 8 << 20, Replay.SHARED);
    Claim.Starts starts =
        new Claim.Starts(
            Map.of("s", Position.at(offset)),
            Set.of(),
            Set.of(),
            Set.of(),
            Map.of("s", List.copyOf(receipts.values())));
    return new LandingStore(
            sink.options(), () -> holding(Storage.class, sink.connect()), environment, context)
        .claim(new Claim("scope", Set.of("s"), stored -> starts));
  }

  private <T> T holding(Class<T> type, T real) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            if (method.getName().equals(heldCall) && isHeld.complete(null)) {
              mayGoOn.join();
            }
            Object result = method.invoke(real, arguments);
            return result instanceof Storage.Output output
                ? holding(Storage.Output.class, output)
                : result;
          } catch (InvocationTargetException | CompletionException e) {
            throw e.getCause();
          }
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private void write(Sink.Writer writer, int events) throws IOException {
    Batch batch = Numbered.batch("s", offset, offset + events);
    offset += events;
    writer.write(
        Batch.of(
            "s",
            batch.reached(),
            batch.events().stream()
                .map(
                    event ->
                        Event.read(
                            ("s" + event.offset() + padding).getBytes(UTF_8),
                            event.offset(),
                            JUNE_7,
                            Headers.NONE))
                .toList()));
  }

  private void finishJob() {
    assertThat(mayGoOn.complete(null)).as("the writer has not waited").isTrue();
    lastJob.join();
  }

  private void assertLandedOnce() throws IOException {
    List<String> lines = new ArrayList<>();
    for (String name : new LocalStorage().list(root + "/y2022")) {
      lines.addAll(Files.readAllLines(root.resolve("y2022").resolve(name)));
    }
    assertThat(lines)
        .map(String::strip)
        .containsExactlyInAnyOrderElementsOf(Numbered.bodies("s", 0, offset));
  }
}
