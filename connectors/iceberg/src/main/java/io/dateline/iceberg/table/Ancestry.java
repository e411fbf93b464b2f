package io.dateline.iceberg.table;

import io.dateline.api.support.Recent;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/**
 * Tells whether a table's current snapshot descends from a commit. Snapshots that have expired are
 * looked for in its earlier metadata files. Thread-safe.
 */
final class Ancestry {
  private static final int REMEMBERED_SEARCHES = 1000;

  /** {@code sequence} is 0 in format 1. */
  record Commit(long snapshotId, long sequence, long millis) {}

  enum Verdict {
    DESCENDS,
    DOES_NOT,
    UNKNOWN
  }

  /** By the commit, and the snapshot at which the search began. */
  private final Map<List<Object>, Verdict> searches =
      Collections.synchronizedMap(new Recent<>(REMEMBERED_SEARCHES));

  Verdict of(TableMetadata table, FileIO io, Commit commit) {
    if (table.currentSnapshot() == null) {
      return Verdict.DOES_NOT;
    }
    Snapshot oldest = followParents(table.currentSnapshot(), table, commit);
    Verdict verdict = judge(oldest, commit);
    if (verdict != Verdict.UNKNOWN) {
      return verdict;
    }
    List<Object> key = List.of(commit, oldest.snapshotId());
    Verdict found = searches.get(key);
    if (found == null) {
      found = search(oldest, table.previousFiles(), io, commit);
      searches.put(key, found);
    }
    return found;
  }

  private static Verdict search(
      Snapshot start, List<TableMetadata.MetadataLogEntry> versions, FileIO io, Commit commit) {
    Snapshot oldest = start;
    for (int i = versions.size() - 1; i >= 0 && judge(oldest, commit) == Verdict.UNKNOWN; i--) {
      try {
        oldest =
            followParents(oldest, TableMetadataParser.read(io, versions.get(i).file()), commit);
      } catch (NotFoundException deleted) {
        // An earlier one may have the same snapshots.
      }
    }
    return judge(oldest, commit);
  }

  /** Stops at the commit, or at the last snapshot that this version has. */
  private static Snapshot followParents(Snapshot start, TableMetadata version, Commit commit) {
    Snapshot reached = start;
    while (!meets(reached, commit)
        && reached.parentId() != null
        && version.snapshot(reached.parentId()) != null) {
      reached = version.snapshot(reached.parentId());
    }
    return reached;
  }

  private static Verdict judge(Snapshot oldest, Commit commit) {
    if (meets(oldest, commit)) {
      return Verdict.DESCENDS;
    }
    boolean leavesRoomBetween =
        commit.sequence() > 0
            ? oldest.sequenceNumber() > commit.sequence() + 1
            : oldest.timestampMillis() > commit.millis();
    return leavesRoomBetween && oldest.parentId() != null ? Verdict.UNKNOWN : Verdict.DOES_NOT;
  }

  private static boolean meets(Snapshot snapshot, Commit commit) {
    return snapshot.snapshotId() == commit.snapshotId()
        || Objects.equals(snapshot.parentId(), commit.snapshotId());
  }
}
