package io.dateline.iceberg.table;

import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What Dateline keeps in a table's properties. They outlast other writers' commits and the expiry
 * of snapshots, but do not follow a rollback. So they also name the snapshot that they were set
 * with.
 *
 * @param properties none if they were copied from another table
 * @param lostSnapshot the last commit's, if the current one does not descend from it
 */
record Marks(TableMetadata table, Map<String, String> properties, Optional<String> lostSnapshot) {
  static final String COMPLETE_UNTIL = "dateline.complete-until";

  private static final String BATCH = "dateline.batch.";
  private static final String LAST_COMMIT = "dateline.last-commit";
  private static final String LOST_SNAPSHOT = "dateline.lost-snapshot";
  private static final String VERSION = "1";

  /** The version, the table's id, and a snapshot's id, sequence number and time. */
  private static final Pattern COMMIT = Pattern.compile(VERSION + " (\\S+) (-?\\d+) (\\d+) (\\d+)");

  static Marks of(TableOperations reading, Ancestry ancestry) throws IOException {
    TableMetadata table = reading.current();
    String last = table.properties().get(LAST_COMMIT);
    Marks none = new Marks(table, Map.of(), Optional.empty());
    if (last == null) {
      return none;
    }
    Matcher commit = COMMIT.matcher(last);
    if (!commit.matches()) {
      throw new IOException(
          "its property "
              + LAST_COMMIT
              + " has been edited, or a later version of Dateline has set it. Put it back, or upgrade this agent.");
    }
    if (!commit.group(1).equals(table.uuid())) {
      return none;
    }
    String id = commit.group(2);
    boolean isLost =
        switch (ancestry.of(
            table,
            reading.io(),
            new Ancestry.Commit(
                Long.parseLong(id),
                Long.parseLong(commit.group(3)),
                Long.parseLong(commit.group(4))))) {
          case DESCENDS -> false;
          case DOES_NOT -> true;
          case UNKNOWN -> id.equals(table.properties().get(LOST_SNAPSHOT));
        };
    return new Marks(table, table.properties(), isLost ? Optional.of(id) : Optional.empty());
  }

  long batchOf(String ledgerId) {
    return PropertyUtil.propertyAsLong(properties, BATCH + ledgerId, 0);
  }

  long completeMillis() {
    String time = properties.get(COMPLETE_UNTIL);
    return time == null ? 0 : OffsetDateTime.parse(time).toInstant().toEpochMilli();
  }

  /**
   * Sets the time back to what the current version was committed with. It also notes a rollback,
   * since expiry takes the snapshots that show one.
   */
  void retract(Table target) {
    Map<String, Optional<String>> changes =
        new HashMap<>(Map.of(COMPLETE_UNTIL, committedCompletion()));
    lostSnapshot().ifPresent(id -> changes.put(LOST_SNAPSHOT, Optional.of(id)));
    changes
        .entrySet()
        .removeIf(
            change ->
                change
                    .getValue()
                    .equals(Optional.ofNullable(table.properties().get(change.getKey()))));
    if (!changes.isEmpty()) {
      UpdateProperties update = target.updateProperties();
      changes.forEach(
          (key, value) ->
              value.ifPresentOrElse(text -> update.set(key, text), () -> update.remove(key)));
      update.commit();
    }
  }

  /** What the latest of Dateline's commits in the current version has said. */
  private Optional<String> committedCompletion() {
    return StreamSupport.stream(ancestors().spliterator(), false)
        .flatMap(ancestor -> Stream.ofNullable(ancestor.summary()))
        .flatMap(summary -> Stream.ofNullable(summary.get(COMPLETE_UNTIL)))
        .findFirst();
  }

  /**
   * Commits a change of files to its transaction, with these marks in its summary and the
   * properties.
   */
  void commit(
      Transaction transaction,
      SnapshotUpdate<?> change,
      Map<String, Long> batches,
      Optional<String> completeUntil) {
    Map<String, String> marks = new HashMap<>();
    batches.forEach((ledgerId, batch) -> marks.put(BATCH + ledgerId, batch.toString()));
    completeUntil.ifPresent(time -> marks.put(COMPLETE_UNTIL, time));
    marks.forEach(change::set);
    change.scanManifestsWith(Commits.SAME_THREAD);
    change.writeManifestsWith(Commits.SAME_THREAD, 1);
    change.commit();

    Snapshot snapshot = transaction.table().currentSnapshot();
    UpdateProperties update = transaction.updateProperties();
    table.properties().keySet().stream()
        .filter(
            key ->
                key.equals(COMPLETE_UNTIL)
                    || key.equals(LOST_SNAPSHOT)
                    || (key.startsWith(BATCH) && properties.isEmpty()))
        .filter(key -> !marks.containsKey(key))
        .forEach(update::remove);
    marks.forEach(update::set);
    update.set(
        LAST_COMMIT,
        VERSION
            + " "
            + table.uuid()
            + " "
            + snapshot.snapshotId()
            + " "
            + snapshot.sequenceNumber()
            + " "
            + snapshot.timestampMillis());
    update.commit();
  }

  private Iterable<Snapshot> ancestors() {
    Snapshot current = table.currentSnapshot();
    return current == null
        ? List.of()
        : SnapshotUtil.ancestorsOf(current.snapshotId(), table::snapshot);
  }
}
