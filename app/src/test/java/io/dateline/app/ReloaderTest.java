package io.dateline.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.config.Problems;
import io.dateline.api.metrics.Counters;
import io.dateline.app.cli.ConfigOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReloaderTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final String EXEC =
      """
      a.sources.e.type = exec
      a.sources.e.command = true
      a.sources.e.channels = c
      """;

  private final ConfigOptions config = new ConfigOptions();

  @TempDir Path dir;

  @Test
  void aChangeThatCannotStartGivesWayToTheOldConfigWithItsEvents() throws Exception {
    int port = Ports.free();
    // A file in the place of its directory keeps the sink failing, and the events in the channel.
    Path out = Files.createFile(dir.resolve("out"));
    String text =
        """
        a.sources = r
        a.channels = c
        a.sinks = k
        a.sources.r.type = netcat
        a.sources.r.bind = 127.0.0.1
        a.sources.r.port = %d
        a.sources.r.channels = c
        a.channels.c.type = memory
        a.sinks.k.type = file_roll
        a.sinks.k.sink.directory = %s
        a.sinks.k.channel = c
        """
            .formatted(port, out);
    Reloader reloader = reloaderOf(text);
    FutureTask<Void> run = start(reloader);

    try (ServerSocket taken = new ServerSocket(0, 1, LOOPBACK)) {
      send(port, "before");
      List<Counters> first = reloader.running().counters();
      edit(text + "a.sources.r.port = " + taken.getLocalPort());
      until(() -> !reloader.running().counters().equals(first));
      send(port, "after");
      assertThat(reloader.reloads().refusal().orElseThrow().reasons().get(0))
          .contains(Integer.toString(taken.getLocalPort()));
    } finally {
      Files.delete(out);
      reloader.stop();
      run.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    try (Stream<Path> files = Files.list(out)) {
      assertThat(files)
          .singleElement()
          .satisfies(only -> assertThat(only).hasContent("before\nafter\n"));
    }
  }

  @Test
  void aClockStepRestartsTheRunningConfigAtOnceAndNeverAnOlderOne() throws Exception {
    try (ServerSocket broker = new ServerSocket(0, 50, LOOPBACK)) {
      Reloader reloader = reloaderOf(fromKafka(broker, "old"));
      config.pollSeconds = 3600;
      AtomicInteger replacements = new AtomicInteger();
      reloader.whenReplaced(
          () -> {
            if (replacements.incrementAndGet() == 2) {
              putFileInPlaceOf(dir.resolve("new"));
            }
          });
      edit(fromKafka(broker, "new"));
      FutureTask<Void> run = start(reloader);
      try {
        reloader.noteClockSetBack();
        until(() -> replacements.get() == 1);

        reloader.noteClockSetBack();
        until(() -> run.isDone() || replacements.get() > 2);

        assertThat(replacements).hasValue(2);
        assertThatThrownBy(run::get).hasMessageContaining(dir.resolve("new").toString());
      } finally {
        reloader.stop();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"e", "e r"})
  void aClockStepDoesNotRunACommandAgain(String sources) throws Exception {
    try (ServerSocket broker = new ServerSocket(0, 50, LOOPBACK)) {
      String text = fromKafka(broker, "log") + EXEC + "a.sources = " + sources;
      Reloader reloader = reloaderOf(text);
      AtomicInteger replacements = new AtomicInteger();
      reloader.whenReplaced(replacements::incrementAndGet);
      edit("a.sources = missing");
      reloader.noteClockSetBack();
      FutureTask<Void> run = start(reloader);

      // The look that refuses the edit is also the one that deals with the step.
      until(() -> reloader.reloads().refusal().isPresent());
      reloader.stop();
      run.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);

      assertThat(replacements).hasValue(0);
    }
  }

  private String fromKafka(ServerSocket broker, String channelDirectory) {
    return """
        a.sources = r f
        a.channels = c
        a.sinks = k
        a.sources.f.type = TAILDIR
        a.sources.f.positionFile = %3$s/positions.json
        a.sources.f.filegroups = g
        a.sources.f.filegroups.g = %3$s/app.log
        a.sources.f.channels = c
        a.sources.r.type = org.apache.flume.source.kafka.KafkaSource
        a.sources.r.kafka.bootstrap.servers = 127.0.0.1:%1$d
        a.sources.r.kafka.topics = t
        a.sources.r.channels = c
        a.channels.c.type = file
        a.channels.c.checkpointDir = %2$s/checkpoint
        a.channels.c.dataDirs = %2$s/data
        a.sinks.k.type = null
        a.sinks.k.channel = c
        """
        .formatted(broker.getLocalPort(), dir.resolve(channelDirectory), dir);
  }

  private void putFileInPlaceOf(Path directory) {
    try {
      if (Files.exists(directory)) {
        Files.move(directory, dir.resolve("away"));
      }
      Files.createFile(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reloader reloaderOf(String text) throws IOException {
    Path file = Files.writeString(dir.resolve("a.conf"), text);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    config.files = List.of(file);
    config.pollSeconds = 1;
    return new Reloader(
        config, "a", config.plan("a", new Problems()).get("a"), Reloader.versionsOf(config.files));
  }

  private void edit(String text) throws IOException {
    Files.move(
        Files.writeString(dir.resolve("edited"), text),
        config.files.get(0),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private static FutureTask<Void> start(Reloader reloader) {
    FutureTask<Void> run =
        new FutureTask<>(
            () -> {
              reloader.run();
              return null;
            });
    new Thread(run).start();
    return run;
  }

  private static void send(int port, String line) throws Exception {
    until(
        () -> {
          try (Socket socket = new Socket(LOOPBACK, port)) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(2), UTF_8).equals("OK");
          } catch (IOException notListening) {
            return false;
          }
        });
  }

  private static void until(Callable<Boolean> condition) throws Exception {
    long startNanos = System.nanoTime();
    while (!condition.call()) {
      assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(PATIENCE);
      Thread.sleep(20);
    }
  }
}
