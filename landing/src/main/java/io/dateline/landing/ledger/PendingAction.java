package io.dateline.landing.ledger;

import java.util.ArrayList;
import java.util.List;

/**
 * Something still owed to a partition. It stays in the ledger until it has been done.
 *
 * @param detail as its kind says; else empty
 */
public record PendingAction(Kind kind, Partition partition, String detail, long events) {
  public enum Kind {
    /** Add it to Hive. */
    REGISTER,
    /** Merge its small files once it is sealed. */
    COMPACT,
    /** Write {@code _SUCCESS} once it is complete. */
    MARK,
    ANNOUNCE_COMPLETE,
    /** {@code detail} is the late file. */
    ANNOUNCE_LATE,
    /** It is not marked, and gets late files. Ask the inputs anew, and then mark it. */
    BACKFILL,
    /** Its files by the writer {@code detail} were lost, and their streams are to be read again. */
    REREAD,
    /** It may lack events, at the offsets in {@code detail}. Only an operator clears this. */
    LOST,
    /**
     * Its table has lost commits that may have added to it. A repair or an operator clears this.
     */
    LOST_COMMITS,
    /**
     * Its table could not take so many events. A replay lifts this once the quarantine has none.
     */
    QUARANTINED,
    /**
     * The command {@code detail} is landing events in it. It is not complete until that is over.
     */
    MEND;

    /** Whether it is lifted once the partition has all that its source holds. */
    public boolean isLoss() {
      return this == LOST || this == LOST_COMMITS;
    }

    /** Whether only a command lifts it. */
    public boolean awaitsCommand() {
      return isLoss() || this == QUARANTINED || this == MEND;
    }
  }

  public static PendingAction of(Kind kind, Partition partition) {
    return new PendingAction(kind, partition, "", 0);
  }

  static List<PendingAction> owedFor(StagedFile published) {
    Partition partition = published.target().partition();
    List<PendingAction> owed = new ArrayList<>();
    if (!partition.table().isEmpty()) {
      owed.add(of(Kind.REGISTER, partition));
    }
    if (partition.marks() && !published.late()) {
      owed.add(of(Kind.MARK, partition));
    }
    if (partition.compacts() && !published.late()) {
      owed.add(of(Kind.COMPACT, partition));
    }
    if (partition.announces() && published.late()) {
      owed.add(
          new PendingAction(
              Kind.ANNOUNCE_LATE, partition, published.publishedPath(), published.events()));
    }
    return owed;
  }
}
