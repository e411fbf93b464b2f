package io.dateline.landing.storage;

import io.dateline.api.config.Secrets;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A place in a storage.
 *
 * @param fileSystem {@code file://}, or such as {@code hdfs://namenode:8020}
 * @param path absolute; it may hold path escapes
 */
public record Location(String fileSystem, String path, Connector connector, boolean isObjectStore) {
  public static final String LOCAL = "file://";
  public static final Pattern WITH_SCHEME =
      Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*))?(/.*)?", Pattern.DOTALL);

  /** Opens the file system. */
  public interface Connector {
    /** It creates nothing. */
    Storage connect() throws IOException;

    /** Also creates what must exist before the first file can. */
    default Storage connectToLand() throws IOException {
      return connect();
    }

    /** The {@link Storage#root} of its connections, once one has found it. */
    default Optional<String> root() {
      return Optional.empty();
    }
  }

  /** On a file system that can rename. */
  public Location(String fileSystem, String path, Connector connector) {
    this(fileSystem, path, connector, false);
  }

  public static Location local(String path) {
    return new Location(
        LOCAL, normalize(path, () -> System.getProperty("user.dir")), LocalStorage::new);
  }

  /** An absolute path on the same file system, whatever view led there. */
  public Location beside(String absolutePath) {
    if (!fileSystem.equals(LOCAL)) {
      requireNoColon(absolutePath);
    }
    return new Location(fileSystem, normalize(absolutePath, () -> "/"), connector, isObjectStore);
  }

  /** As a shell's user means it: with no scheme, it is local. */
  public static String withLocalDefault(String text, UnaryOperator<String> quoteWorkingDirectory) {
    if (WITH_SCHEME.matcher(text).matches()) {
      return text;
    }
    return LOCAL
        + (text.startsWith("/")
            ? ""
            : quoteWorkingDirectory.apply(System.getProperty("user.dir")) + "/")
        + text;
  }

  @Override
  public String toString() {
    return Secrets.redact(fileSystem + path);
  }

  /** For a message. Unlike {@link #toString}, it may change with the first connection. */
  public String describe() {
    return describe(path);
  }

  /** The same for another absolute path of its storage. */
  public String describe(String otherPath) {
    return Secrets.redact(connector.root().orElse(fileSystem) + otherPath);
  }

  public static void requireNoColon(String path) {
    if (path.contains(":")) {
      throw new IllegalArgumentException(
          "holds a colon, which HDFS does not allow in a name. Use - instead.");
    }
  }

  public static String normalize(String path, Supplier<String> home) {
    Deque<String> names = new ArrayDeque<>();
    for (String name : (path.startsWith("/") ? path : home.get() + "/" + path).split("/", -1)) {
      if (name.equals("..")) {
        names.pollLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return "/" + String.join("/", names);
  }
}
