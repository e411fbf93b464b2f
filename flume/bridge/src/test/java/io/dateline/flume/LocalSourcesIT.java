package io.dateline.flume;

import static io.dateline.flume.BridgeAgent.eventually;
import static io.dateline.flume.BridgeAgent.numbers;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalSourcesIT {
  private final BridgeAgent agent = new BridgeAgent();
  @TempDir Path spool;

  @AfterEach
  void stop() {
    agent.stop();
  }

  @Test
  void seqCountsOneEventAtATime() {
    agent.source("type = seq\ntotalEvents = 300").start().awaitDrained(300);

    assertThat(agent.received().bodies()).isEqualTo(numbers(300));
  }

  @Test
  void stressRunsByItsClassName() {
    agent
        .source(
            "type = org.apache.flume.source.StressSource\nsize = 3\nmaxTotalEvents = 20\nbatchSize = 10")
        .start()
        .awaitDrained(20);

    assertThat(agent.received().events()).hasSize(20).allMatch(event -> event.body().length == 3);
  }

  @Test
  void execEndsAShellsChildrenAndKeepsWhatTheyPrinted() {
    agent
        .source(
            "type = exec\nshell = /bin/sh -c\ncommand = (seq 0 99; printf unfinished; sleep 600) | cat")
        .start();
    agent.awaitDrained(100);
    eventually(
        () ->
            assertThat(ProcessHandle.current().descendants())
                .anyMatch(each -> each.info().command().orElse("").endsWith("sleep")));
    List<ProcessHandle> tree = ProcessHandle.current().descendants().toList();

    agent.stop();

    assertThat(agent.received().bodies()).hasSize(101).startsWith("0").endsWith("99", "unfinished");
    // A process that has ended has no command, even while nobody has reaped it.
    eventually(() -> assertThat(tree).allMatch(each -> each.info().command().isEmpty()));
  }

  @Test
  void execShowsThatItsCommandHasFailed() {
    agent.source("type = exec\ncommand = false").start();

    eventually(
        () ->
            assertThat(agent.counters("SOURCE.r1").readings().failure())
                .get()
                .asString()
                .contains("ended with exit code 1"));
  }

  @Test
  void execRestartsItsCommand() {
    agent
        .source(
            "type = exec\ncommand = echo again\nrestart = true\nrestartThrottle = 1\nlogStdErr = true")
        .start()
        .awaitDrained(3);

    assertThat(agent.received().bodies()).containsOnly("again");
  }

  @Test
  void execNamesAMissingProgramButNeverItsArguments() {
    agent.source("type = exec\ncommand = ?/dump -phunter2", spool);

    assertThat(agent.check() + agent.start().awaitDeath())
        .contains(
            "a crash loses",
            "Cannot start the source r1: cannot run " + spool + "/dump",
            "No such file")
        .doesNotContain("hunter2");
  }

  @Test
  void spooldirReadsFilesAsUsersSaveThem() throws IOException {
    String longLine = "长".repeat(5000);
    Files.writeString(spool.resolve("a.log"), "\uFEFFfirst\r\n" + longLine + "\r\nlast");
    Files.createFile(spool.resolve("empty.log"));

    agent.source("type = spooldir\nspoolDir = ?\nbasenameHeader = true", spool).start();
    awaitCompleted("a.log", "empty.log");
    agent.stop();

    assertThat(agent.received().bodies()).containsExactly("first", longLine, "last");
    assertThat(agent.received().events())
        .allMatch(event -> event.header("basename").equals("a.log"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"line", BridgeAgent.PLUGINS + "Extensions$Lines"})
  void spooldirCompletesNoFileBeforeItsEventsAreHeldAndResumesWithinIt(String deserializer)
      throws IOException {
    Files.write(spool.resolve("a.log"), numbers(30));
    agent
        .source(
            "type = spooldir\nspoolDir = ?\nbatchSize = 10\ndeserializer = ?", spool, deserializer)
        .set("channels.c1.byteCapacity = 1\nchannels.c1.keep-alive = 0")
        .start(() -> agent.received().down = true);
    agent.awaitCounter("SOURCE.r1", "ChannelWriteFail", 1);
    assertThat(spool.resolve("a.log")).exists();
    agent.received().down = false;
    agent.stop();
    List<String> all = new ArrayList<>(agent.received().bodies());

    agent.set("channels.c1.byteCapacity = 0").start();
    awaitCompleted("a.log");
    agent.stop();

    all.addAll(agent.received().bodies());
    assertThat(all).isEqualTo(numbers(30));
  }

  @Test
  void spooldirGoesOnOnceAnUndecodableFileIsMended() throws IOException {
    Files.write(spool.resolve("a.log"), "ok\ncafé\n".getBytes(ISO_8859_1));
    agent.source("type = spooldir\nspoolDir = ?\nbatchSize = 1\nmaxBackoff = 50", spool).start();
    agent.awaitCounter("SOURCE.r1", "EventReadFail", 2);

    Path mended = Files.writeString(spool.resolve(".mended"), "ok\ncafé\n");
    Files.move(mended, spool.resolve("a.log"), StandardCopyOption.ATOMIC_MOVE);
    awaitCompleted("a.log");
    agent.stop();

    assertThat(agent.received().bodies()).containsExactly("ok", "café");
  }

  @Test
  void aMissingSpoolDirectoryStopsTheAgent() {
    agent.source("type = spooldir\nspoolDir = ?/absent", spool).start();

    assertThat(agent.awaitDeath()).contains(spool + "/absent", "Create it", "sources.r1.spoolDir");
  }

  private void awaitCompleted(String... names) {
    eventually(
        () -> assertThat(names).allMatch(name -> Files.exists(spool.resolve(name + ".COMPLETED"))));
  }
}
