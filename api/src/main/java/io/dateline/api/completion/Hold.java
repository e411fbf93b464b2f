package io.dateline.api.completion;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * One reason why a partition is not complete. {@link HoldText} puts it into words.
 *
 * @param name whom or what it waits for, as its kind says
 * @param millis a time, as its kind says; else 0
 */
public record Hold(Kind kind, String name, String detail, long millis) {
  /** The names are stored in ledgers, sent in reports and shown in JSON. */
  public enum Kind {
    /** A round has yet to finish, which is only a matter of seconds. */
    ASKING,
    /** The partition's end and the delay will only have passed at {@code millis}. */
    NOT_YET,
    /** The source cannot be asked where its streams end. */
    UNREACHABLE,
    /** The stream {@code name} has events that are not stored. */
    BEHIND,
    /** The stream {@code name} was there before, and its source does not list it now. */
    ABSENT,
    /** The stream {@code name} is active, and has only got as far as {@code millis}. */
    EARLIER_EVENTS,
    /** Every stream is idle, and none got further than {@code millis}. */
    NO_LATER_EVENT,
    /** The file system's clock, which is behind the agent's, has only reached {@code millis}. */
    CLOCK,
    /** The sender {@code name}, which reads {@code detail}, reports that it has more to send. */
    SENDER_BEHIND,
    /** The sender {@code name}, which reads {@code detail}, last reported at {@code millis}. */
    SENDER_SILENT,
    /** The client at the address {@code name} sends events, and no reports. */
    SENDER_UNKNOWN,
    /** The sender {@code name} may not write its reports to the topic {@code detail}. */
    SENDER_DENIED,
    /** The reports of the sender {@code name} are in the topic {@code detail}, out of reach. */
    REPORTS_DENIED,
    /** Nobody can be asked what is still on its way to the source {@code name}. */
    BLIND_SOURCE,
    /** The agent {@code name} runs, and has never reached its source. */
    NO_SOURCE,
    /** No agent has landed under the path {@code name}, or not the sink {@code detail}. */
    NO_LEDGER,
    /** No agent writes the ledger {@code name}, for the participant that reads {@code detail}. */
    NO_WRITER,
    /** The ledger {@code name} is ready, and has yet to learn that the others are. */
    NOT_SEALED,
    /** A file for the partition {@code name} is staged, and its agent runs. */
    UNPUBLISHED,
    /** A file for the partition {@code name} is staged, and its agent has stopped. */
    STRANDED,
    /** The partition {@code name} has yet to be added to the Hive table {@code detail}. */
    UNREGISTERED,
    /** The Hive table {@code detail} does not exist, so the partition {@code name} is not in it. */
    NO_TABLE,
    /** The Hive table {@code detail} cannot take the partition {@code name}. */
    UNFIT_TABLE,
    /** The small files of the partition {@code name} have yet to be merged. */
    UNMERGED,
    /** The small files of the partition {@code name} are being merged. */
    MERGING,
    /** Whoever was merging the small files of the partition {@code name} has stopped. */
    MERGE_STOPPED,
    /** The partition {@code name} is complete, and has no marker yet. */
    UNMARKED,
    /** The table {@code name} has yet to tell its readers how far it is complete. */
    UNSIGNALLED,
    /** The table {@code name} has been dropped, and perhaps made again. */
    TABLE_DROPPED,
    /**
     * The table {@code name} has gone back from the snapshot {@code detail}, which may be empty.
     */
    TABLE_ROLLED_BACK,
    /**
     * The table {@code name} goes on after that. Its periods that end from {@code millis} to the
     * instant {@code detail} may lack events.
     */
    TABLE_INCOMPLETE,
    /** The table {@code name} could not be written, so the quarantine has {@code detail}. */
    TABLE_REFUSED,
    /** The partition {@code name} got its first events after its time was sealed. */
    BACKFILL,
    /** Staged files of the partition {@code name} were lost, with the offsets {@code detail}. */
    LOST_FILES,
    /** The command {@code detail} is landing events in the partition, or has not finished. */
    MENDING,

    /** Events up to {@code millis} landed under the path {@code name}, not under this one. */
    MOVED,
    /** The ledgers cannot be read, as {@code detail} says. */
    UNREADABLE;

    /** Whether it is a sender that does not answer. */
    public boolean isMissingSender() {
      return this == SENDER_SILENT
          || this == SENDER_UNKNOWN
          || this == SENDER_DENIED
          || this == REPORTS_DENIED;
    }

    public boolean isOnMerging() {
      return this == UNMERGED || this == MERGING || this == MERGE_STOPPED;
    }

    /** Whether somebody must act on it, even if no partition is due yet. */
    public boolean needsAction() {
      return (isMissingSender() && this != SENDER_UNKNOWN)
          || this == NO_TABLE
          || this == UNFIT_TABLE
          || this == LOST_FILES
          || stopsTable()
          || holdsTable();
    }

    /** Whether it holds some periods of the table {@code name}, and its one signal with them. */
    public boolean holdsTable() {
      return this == TABLE_INCOMPLETE || this == TABLE_REFUSED;
    }

    public boolean stopsTable() {
      return this == TABLE_DROPPED || this == TABLE_ROLLED_BACK;
    }

    /** Whether it holds one partition, and lets later ones complete. */
    public boolean isOnOnePartition() {
      return this == LOST_FILES || this == MENDING;
    }

    public static Optional<Kind> named(String name) {
      return Stream.of(values()).filter(kind -> kind.name().equals(name)).findFirst();
    }
  }

  public static Hold of(Kind kind, String name) {
    return new Hold(kind, name, "", 0);
  }

  /** Whether it is about a sender, which can be retired by its {@code name}. */
  public boolean isOnSender() {
    return kind == Kind.SENDER_BEHIND || kind.isMissingSender();
  }

  /** Whether no amount of waiting brings an answer, so that the user may choose to do without. */
  public boolean isUnanswerable() {
    return switch (kind) {
      case SENDER_UNKNOWN, SENDER_DENIED, REPORTS_DENIED, BLIND_SOURCE -> true;
      default -> false;
    };
  }

  /** Whether it says that event time has only got as far as {@code millis}. */
  public boolean isOnEventTime() {
    return kind == Kind.EARLIER_EVENTS || kind == Kind.NO_LATER_EVENT || kind == Kind.CLOCK;
  }
}
