package io.dateline.api.metrics;

import io.dateline.api.support.Failures;
import java.util.List;

/**
 * What has gone wrong, typed by the code that caught it. Whoever gives advice goes by the code and
 * the keys, and never by the text.
 *
 * @param place the address, path or class that it concerns; empty if the detail says enough
 * @param detail one line, without secrets
 * @param keys the settings that may mend it, below the name of the component that they belong to
 */
public record Fault(Code code, String place, String detail, List<String> keys) {
  public enum Code {
    /** A file system does not work, and has given no reason that Dateline knows. */
    STORAGE,
    STORAGE_LOGIN,
    STORAGE_DENIED,
    SAFE_MODE,
    NO_SPACE,
    /** An object store does not answer, or has no such bucket. */
    OBJECT_STORE,
    /** There are no credentials for an object store, or it does not take them. */
    OBJECT_STORE_LOGIN,
    OBJECT_STORE_DENIED,
    OBJECT_STORE_THROTTLED,
    /** The local directory in which files wait for an object store cannot be written. */
    SPOOL,
    /** Kafka does not work. A sink meets this too, when it asks where its source stands. */
    BROKERS,
    /** Kafka refuses the login, or an ACL is missing. */
    BROKERS_DENIED,
    NO_TOPIC,
    CHANNEL_FULL,
    METASTORE,
    /** An Iceberg catalog does not answer, or refuses. */
    CATALOG,
    /** A table has lost commits, and takes no more until an operator has decided. */
    TABLE_STOPPED,
    /** One table may not be written or cannot be filled, while its catalog works. */
    TABLE_REFUSED,
    COMPLETION_COMMAND,
    SOURCE_COMMAND,
    /** A user's class threw. The detail may quote an event, and so is only for the log. */
    PLUGIN,
    OTHER
  }

  public Fault {
    keys = List.copyOf(keys);
  }

  public static Fault of(Code code, String detail, String... keys) {
    return new Fault(code, "", detail, List.of(keys));
  }

  /** The exception's message, with the type of the innermost {@link FaultException} behind it. */
  public static Fault of(Throwable failure) {
    Fault innermost = of(Code.OTHER, "");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof FaultException typed) {
        innermost = typed.fault();
      }
    }
    return innermost.withDetail(Failures.describe(failure));
  }

  public Fault at(String otherPlace) {
    return new Fault(code, otherPlace, detail, keys);
  }

  /** With a sentence before its detail, which says what the fault has stopped. */
  public Fault after(String sentence) {
    return withDetail(sentence + " " + detail);
  }

  /** Gives it a type, unless it has one. */
  public Fault orElse(Code fallback, String... fallbackKeys) {
    return code == Code.OTHER ? of(fallback, detail, fallbackKeys) : this;
  }

  private Fault withDetail(String other) {
    return new Fault(code, place, other, keys);
  }
}
