package io.dateline.engine.completion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.dateline.api.completion.EventTimes;
import io.dateline.api.completion.Probe;
import io.dateline.api.completion.Sender;
import io.dateline.api.completion.Upstream;
import io.dateline.api.support.Timer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KnownSendersTest {
  private static final Sender FORWARDER = new Sender("f", "relay", "Avro", "", true);
  private static final Sender TAILER = new Sender("t", "web-07", "log files", "in", true);

  @TempDir Path directory;
  private final List<Sender> awaited = new ArrayList<>();

  @Test
  void aSenderIsStillWaitedForAfterARestart() throws IOException {
    new KnownSenders(directory, FORWARDER).survey(reporter(), List.of(TAILER));
    awaited.clear();

    new KnownSenders(directory, FORWARDER).survey(reporter(), List.of());

    assertThat(awaited).containsExactly(TAILER);
  }

  @Test
  void nothingIsAnsweredUntilADamagedFileIsDeleted() throws IOException {
    Path file = Files.write(directory.resolve(FORWARDER.id()), new byte[0]);
    KnownSenders senders = new KnownSenders(directory, FORWARDER);
    Reporter reporter = reporter();

    assertThatIOException()
        .isThrownBy(() -> senders.survey(reporter, List.of(TAILER)))
        .withMessageContaining(file + " is damaged");
    assertThat(reporter.next().answers()).isZero();

    Files.delete(file);
    senders.survey(reporter, List.of());

    assertThat(reporter.next().answers()).isOne();
    assertThat(awaited).containsExactly(TAILER);
  }

  @Test
  void nothingIsAnsweredWhileTheDirectoryCannotBeEntered() throws IOException {
    Path loop = Files.createSymbolicLink(directory.resolve("loop"), Path.of("loop"));
    Reporter reporter = reporter();

    assertThatIOException()
        .isThrownBy(() -> new KnownSenders(loop, FORWARDER).survey(reporter, List.of()))
        .withMessageContaining("held until it can read its senders in " + loop);
    assertThat(reporter.next().answers()).isZero();
  }

  @Test
  void nothingIsAnsweredUntilANewSenderIsSaved() throws IOException {
    Path home = directory.resolve("home");
    Path senders = Files.createSymbolicLink(directory.resolve("senders"), home);
    KnownSenders known = new KnownSenders(senders, FORWARDER);
    Reporter reporter = reporter();

    assertThatIOException()
        .isThrownBy(() -> known.survey(reporter, List.of(TAILER)))
        .withMessageContaining("held until it can save its senders in " + senders);
    assertThat(reporter.next().answers()).isZero();

    Files.createDirectory(home);
    known.survey(reporter, List.of());

    assertThat(reporter.next().answers()).isOne();
    assertThat(home.resolve(FORWARDER.id())).exists();
  }

  /** Its first report is stored, so the next survey begins a round. */
  private Reporter reporter() {
    Probe probe =
        known -> {
          awaited.addAll(known.senders());
          return earlier -> List.of();
        };
    EventTimes times = new EventTimes(InstantSource.system(), Timer.SYSTEM);
    Upstream upstream = new Upstream("in", false, "", "Avro", List.of(probe), times, () -> false);
    Reporter reporter = new Reporter(upstream, FORWARDER, 1, InstantSource.system(), Timer.SYSTEM);
    reporter.stored(reporter.next());
    return reporter;
  }
}
