package io.dateline.chaos.rig;

import io.dateline.testkit.Checkout;
import io.dateline.testkit.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Starts a server from this JVM's classpath. Most of a start is spent loading classes, so a
 * server's first restart archives them for all later starts and runs, if {@code
 * dateline.chaos.archives} names a directory.
 */
final class ServerJvm implements Node.Launcher {
  private static final List<String> CLASSPATH =
      List.of(System.getProperty("java.class.path").split(File.pathSeparator));

  /** An archive holds only these, which no build of the checkout changes. */
  private static final String LIBRARIES =
      CLASSPATH.stream()
          .filter(entry -> !Path.of(entry).startsWith(Checkout.root()))
          .collect(Collectors.joining(File.pathSeparator));

  private static final List<String> JAVA =
      Stream.of(
              List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()),
              Node.QUICK_START,
              List.of(
                  "-Xms128m",
                  "-Xmx512m",
                  "-XX:+UnlockDiagnosticVMOptions",
                  "-XX:-BytecodeVerificationRemote"))
          .flatMap(List::stream)
          .toList();

  private final String name;
  private final Path dir;
  private final List<String> mainAndArgs;
  private final Optional<Path> archive;
  private final Path classList;

  private ServerJvm(String kind, String name, Path dir, List<String> mainAndArgs) {
    this.name = name;
    this.dir = dir;
    this.mainAndArgs = mainAndArgs;
    String file =
        "%s-%x.jsa".formatted(kind, Objects.hash(LIBRARIES, Runtime.version().toString()));
    this.archive =
        Optional.ofNullable(System.getProperty("dateline.chaos.archives"))
            .map(archives -> Path.of(archives, file));
    this.classList = dir.resolve(name + ".classlist");
  }

  /** Servers of one {@code kind} load the same classes. */
  static Node start(String kind, int number, Path dir, Class<?> main, List<String> args)
      throws IOException {
    String name = kind + "-" + number;
    List<String> mainAndArgs = Stream.concat(Stream.of(main.getName()), args.stream()).toList();
    return new Node(name, new ServerJvm(kind, name, dir, mainAndArgs));
  }

  @Override
  public ChildProcess launch() throws IOException {
    List<String> command = new ArrayList<>(JAVA);
    command.add("-Dlog4j2.configurationFile=classpath:io/dateline/chaos/rig/server-log4j2.xml");
    String classpath = String.join(File.pathSeparator, CLASSPATH);
    if (archive.isPresent()) {
      command.add(optionFor(archive.get()));
      classpath = LIBRARIES + File.pathSeparator + classpath;
    }
    command.addAll(List.of("-cp", classpath));
    command.addAll(mainAndArgs);
    return ChildProcess.start(name, dir, Map.of(), command);
  }

  private String optionFor(Path archive) throws IOException {
    if (!Files.exists(archive) && Files.exists(classList)) {
      dump(archive);
    }
    return Files.exists(archive)
        ? "-XX:SharedArchiveFile=" + archive
        : "-XX:DumpLoadedClassList=" + classList;
  }

  /** Should it fail, the server only starts more slowly. */
  private void dump(Path archive) throws IOException {
    // A kill may have cut the last line short.
    String list = Files.readString(classList);
    Files.writeString(classList, list.substring(0, list.lastIndexOf('\n') + 1));
    Path draft = Files.createTempFile(Files.createDirectories(archive.getParent()), name, ".draft");
    List<String> command = new ArrayList<>(JAVA);
    command.addAll(
        List.of(
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + classList,
            "-XX:SharedArchiveFile=" + draft,
            "-cp",
            LIBRARIES));
    try (ChildProcess dump = ChildProcess.start("archive", dir, Map.of(), command)) {
      if (dump.awaitExit(Wait.PATIENCE) == 0) {
        Files.move(draft, archive, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException("Interrupted while archiving the classes of " + name);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
