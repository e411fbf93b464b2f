package io.dateline.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.config.Problems;
import io.dateline.api.metrics.Counters;
import io.dateline.app.cli.ConfigOptions;
import io.dateline.engine.route.Agent;
import java.io.IOException;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloaderTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path dir;

  @Test
  void eventsOutliveAChangeThatCannotStartAndAClockThatIsSetBack() throws Exception {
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
    Path file = Files.writeString(dir.resolve("a.conf"), text);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    ConfigOptions config = new ConfigOptions();
    config.files = List.of(file);
    config.pollSeconds = 1;
    Reloader reloader =
        new Reloader(
            config,
            "a",
            config.plan("a", new Problems()).get("a"),
            Reloader.versionsOf(config.files));
    FutureTask<Void> run =
        new FutureTask<>(
            () -> {
              reloader.run();
              return null;
            });
    new Thread(run).start();

    try (ServerSocket taken = new ServerSocket(0, 1, LOOPBACK)) {
      send(port, "before");
      List<Counters> first = reloader.running().counters();
      Path edited =
          Files.writeString(
              dir.resolve("edited"), text + "a.sources.r.port = " + taken.getLocalPort());
      Files.move(edited, file, StandardCopyOption.ATOMIC_MOVE);
      until(() -> !reloader.running().counters().equals(first));
      send(port, "after");
      assertThat(reloader.reloads().refusal().orElseThrow().reasons().get(0))
          .contains(Integer.toString(taken.getLocalPort()));

      Agent beforeStep = reloader.running();
      reloader.noteClockSetBack();
      until(() -> reloader.running() != beforeStep);
      send(port, "later");
    } finally {
      Files.delete(out);
      reloader.stop();
      run.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    try (Stream<Path> files = Files.list(out)) {
      assertThat(files)
          .singleElement()
          .satisfies(only -> assertThat(only).hasContent("before\nafter\nlater\n"));
    }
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
