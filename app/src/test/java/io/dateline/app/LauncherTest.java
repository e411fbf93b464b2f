package io.dateline.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The two scripts in a bare home. With {@code -version}, the real JVM starts and needs no jar. */
class LauncherTest {
  private static final String STARTED = "Runtime Environment";

  @TempDir Path dir;
  private Path home;
  private Path conf;
  private final Map<String, String> env = new HashMap<>();

  @BeforeEach
  void install() throws IOException {
    home = dir.toRealPath().resolve("date line");
    conf = Files.createDirectory(dir.resolve("conf"));
    Files.createDirectories(home.resolve("bin"));
    Files.createSymbolicLink(
        home.resolve("bin/launcher"), Path.of("../bin/launcher").toAbsolutePath());
    for (String script : List.of("bin/dateline", "bin/flume-ng", "bin/jvm.options")) {
      Files.copy(Path.of("..", script), home.resolve(script), COPY_ATTRIBUTES);
    }
    Files.setLastModifiedTime(
        write(home.resolve("app/target/dateline.jar"), ""), FileTime.fromMillis(0));
    env.put("PATH", dir.resolve("path") + ":" + System.getenv("PATH"));
    env.put("JAVA_HOME", System.getProperty("java.home"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+UseParNewGC -XX:+UseConcMarkSweepGC -XX:CMSInitiatingOccupancyFraction=70",
        "-XX:PermSize=64m -XX:MaxPermSize=128m -XX:+UseParallelOldGC -Xincgc",
        "-XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintTenuringDistribution -verbose:gc",
        "-XX:+UseGCLogFileRotation -XX:GCLogFileSize=10M -Xloggc:/no/such/directory/gc.log",
        "-d64 -XX:+AggressiveOpts -XX:+AggressiveHeap -XX:+UseFastAccessorMethods",
        "-Djava.ext.dirs=/ext -Djava.endorsed.dirs=/endorsed -Xbootclasspath/p:/alpn.jar",
        "-XX:+UnlockCommercialFeatures -XX:+UseCGroupMemoryLimitForHeap"
      })
  void namesAndIgnoresOptionsOfJava8(String options) throws Exception {
    write(conf.resolve("flume-env.sh"), "JAVA_OPTS='-server " + options + " -version'");

    assertThat(run("flume-ng", "agent", "-c", conf))
        .startsWith("warning: ignoring " + options + ": ")
        .contains(STARTED)
        .hasLineCount(4);
  }

  @Test
  void keepsTheLastOfSeveralCollectorsWhereverTheyAreSet() throws Exception {
    env.put("JAVA_TOOL_OPTIONS", "-XX:+UseSerialGC -XX:+UseConcMarkSweepGC");
    env.put("JAVA_OPTS", "-XX:+UseG1GC -XX:+UseParallelGC -Xlog:gc -version");

    assertThat(run("dateline", "agent")).contains("Using Parallel", STARTED);
  }

  @Test
  void keepsOptionsThatStillWorkAndTheGcLog() throws Exception {
    Path log = dir.resolve("gc.log");
    env.put("JAVA_OPTS", "-XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=20 -XX:+UseG1GC");
    env.put("FLUME_JAVA_OPTS", "-Xloggc:" + log + " -version");

    assertThat(run("dateline", "agent")).contains(STARTED).hasLineCount(3);
    assertThat(log).content().contains("Using G1");
  }

  @ParameterizedTest
  @CsvSource({"1.8.0_212, true", "1.8.0_212, false", "11.0.2, true", "16, false"})
  void explainsAnOldJavaInOneLine(String version, boolean hasReleaseFile) throws Exception {
    Path old = dir.resolve("old");
    script(old.resolve("bin/java"), "echo 'openjdk version \"" + version + "\"' >&2");
    if (hasReleaseFile) {
      write(old.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    }
    write(conf.resolve("flume-env.sh"), "export JAVA_HOME=" + old + " JAVA_OPTS=-version");

    assertThat(run("flume-ng", "agent", "-c", conf))
        .isEqualTo(
            "error: %s/bin/java is Java %s, which is too old. Point DATELINE_JAVA_HOME at Java 17 or newer.\n",
            old, version);

    env.put("DATELINE_JAVA_HOME", System.getProperty("java.home"));
    assertThat(run("flume-ng", "agent", "-c", conf)).contains(STARTED);
  }

  @Test
  void readsAFlumeEnvSavedOnWindowsThatUsesTheLaunchersNames() throws Exception {
    write(conf.resolve("flume-env.sh"), "\uFEFFJAVA_OPTS=-Xmx99m\r\n\r\nhome=/ args=x conf=/\r\n");
    write(conf.resolve("log4j2.xml"), "");

    assertThat(run("dateline", "agent", "--conf=" + conf, "-d"))
        .contains(" -Xmx99m -Ddateline.home=" + home, "File=" + conf + "/log4j2.xml ")
        .endsWith("Application agent --conf=" + conf + "\n")
        .doesNotContain("-Xmx512m")
        .hasLineCount(1);
  }

  @Test
  void takesAnInstallationOfFlumeThatLinksToItAsFlumeHome() throws Exception {
    Path flume = dir.toRealPath().resolve("flume");
    write(flume.resolve("lib/flume-ng-core-1.9.0.jar"), "");
    Path natives = Files.createDirectories(flume.resolve("plugins.d/lzo/native"));
    Path link = Files.createDirectory(flume.resolve("bin")).resolve("flume-ng");
    Files.createSymbolicLink(link, home.resolve("bin/flume-ng"));

    assertThat(run(link.toString(), "agent", "-name", "a1", "-conf-file", "job.conf", "-d"))
        .contains("-Djava.library.path=" + natives + " ", "org.apache.flume.node.Application")
        .endsWith("Application agent --name a1 --conf-file job.conf\n");
  }

  @Test
  void saysWhatOfFlumeItLacks() throws Exception {
    assertThat(run("flume-ng", "avro-client", "-p", "41414")).contains("Keep using Flume's");
    assertThat(run("flume-ng", "agent", "-z", "zk:2181")).contains("pass that with -f");
  }

  @Test
  void rebuildsOnceAfterTheSourceChanges() throws Exception {
    Path builds = changedCheckout();

    assertThat(run("dateline", "version")).contains("The source has changed", STARTED);
    run("dateline", "version");

    assertThat(builds).content().hasLineCount(1).contains("package -pl app -am");
  }

  @Test
  void doesNotRebuildWhenToldNotTo() throws Exception {
    Path builds = changedCheckout();
    env.put("DATELINE_REBUILD", "no");

    assertThat(run("dateline", "version")).contains(STARTED).hasLineCount(3);
    assertThat(builds).doesNotExist();
  }

  @Test
  void doesNotRebuildUnderARunningAgent() throws Exception {
    Path waiting = dir.resolve("waiting");
    script(waiting.resolve("bin/java"), "echo running; read -r line");
    write(waiting.resolve("release"), "JAVA_VERSION=\"17\"");
    env.put("DATELINE_JAVA_HOME", waiting.toString());
    Process agent = start("dateline", "agent");
    try {
      assertThat(agent.inputReader(UTF_8).readLine()).isEqualTo("running");
      env.remove("DATELINE_JAVA_HOME");
      Path builds = changedCheckout();

      assertThat(run("dateline", "version")).contains("Running it as it is", STARTED);
      assertThat(builds).doesNotExist();
    } finally {
      agent.destroy();
    }
  }

  @Test
  void keepsAClassArchiveOnlyWhereNobodyElseCanWrite() throws Exception {
    Path jar = write(home.resolve("libexec/agent/dateline.jar"), "");
    Path cache = dir.resolve("dateline");
    Path training = dir.resolve("training");
    write(training.resolve("release"), "JAVA_VERSION=\"17\"");
    script(
        training.resolve("bin/java"),
        "case $2 in -XX:ArchiveClassesAtExit=*) : >\"${2#*=}\" ;; esac");
    env.put("JAVA_HOME", training.toString());
    env.put("XDG_CACHE_HOME", dir.toString());
    // The descriptor passes to the background job, so the output ends only once that has.
    run("/bin/sh", "-c", "\"$0\" agent 3>&1", home.resolve("bin/dateline"));
    assertThat(run("dateline", "check", "-d")).contains("SharedArchiveFile=" + cache);

    Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(run("dateline", "check", "-d")).doesNotContain("SharedArchiveFile");

    Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwx------"));
    write(jar, "another release");
    assertThat(run("dateline", "check", "-d")).doesNotContain("SharedArchiveFile");
  }

  /** Returns the file in which a stand-in for Maven notes its calls. */
  private Path changedCheckout() throws IOException {
    Path builds = dir.resolve("builds");
    write(home.resolve("pom.xml"), "");
    write(home.resolve("connectors/kafka/src/main/java/Changed.java"), "");
    script(dir.resolve("path/mvn"), "echo \"$@\" >>" + builds);
    env.put("JAVA_OPTS", "-version");
    return builds;
  }

  @Test
  void readsTheJvmsOptionsAsAnEditorHasSavedThem() throws IOException {
    write(
        home.resolve("bin/jvm.options"),
        "\uFEFF# Ours\r\n\r\n -Xmx2g \r\njava17+: -Dnow=1\r\njava99+: -Dlater=1");
    assertThat(run("dateline", "agent", "-d")).contains(" -Xmx2g -Dnow=1 -XX:+UseParallelGC ");
    assertThat(run("dateline", "agent", "-d", "-Xmx64m"))
        .doesNotContain("-Xmx2g")
        .contains("SerialGC");

    write(home.resolve("bin/jvm.options"), "Xmx2g");
    assertThat(run("dateline", "agent", "-d"))
        .startsWith("error: ")
        .contains("jvm.options: \"Xmx2g\" is not");
  }

  private String run(String script, Object... args) throws IOException {
    return new String(start(script, args).getInputStream().readAllBytes(), UTF_8);
  }

  private Process start(String script, Object... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin").resolve(script).toString()));
    List.of(args).forEach(arg -> command.add(arg.toString()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(env);
    return builder.start();
  }

  private static void script(Path file, String line) throws IOException {
    Files.setPosixFilePermissions(
        write(file, "#!/bin/sh\n" + line + "\n"), PosixFilePermissions.fromString("rwx------"));
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
