package io.dateline.chaos.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dateline.chaos.rig.Catalog;
import io.dateline.chaos.rig.Stores;
import io.dateline.chaos.rig.Traffic;
import io.dateline.testkit.IcebergTable;
import io.dateline.testkit.LandedTree;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** An Iceberg table, read snapshot by snapshot without Iceberg's library. */
final class TableObserver implements Observer {
  /** A row whose {@code event_time} is not its event's is spelled as no event is. */
  private static final String LINE =
      ParquetLines.LINE + " || if(epoch_ms(event_time) = ts, '', ' at another time')";

  private final Stores stores;
  private final FileSystem hdfs;
  private final Snapshots snapshots;
  private final Poller poller;
  private final Set<String> quarantineFiles = new HashSet<>();
  private final Traffic traffic;
  private final Violations violations;
  private final History history;
  private long sequence;

  TableObserver(Stores stores, Traffic traffic, Violations violations, History history) {
    this.stores = stores;
    this.hdfs = stores.hdfs().fileSystem();
    this.traffic = traffic;
    this.violations = violations;
    this.history = history;
    this.snapshots = new Snapshots(traffic, history, violations);
    this.poller = new Poller("the table's snapshots", this::follow);
  }

  @Override
  public History history() {
    return history;
  }

  @Override
  public void catchUp() throws InterruptedException {
    poller.catchUp();
  }

  @Override
  public boolean hasStagedFiles() throws IOException {
    return !stagedFiles().isEmpty();
  }

  @Override
  public void delete(String path) {
    throw new UnsupportedOperationException("No repair mends a table that names a missing file");
  }

  @Override
  public BitSet check(int events) throws IOException {
    stagedFiles().forEach(file -> violations.add(Violation.LEFT_IN_STAGING, file + " is staged"));
    IcebergTable table = table().orElseThrow(() -> new IOException("The table was never created"));
    return new EventCheck(traffic, events, violations)
        .run(
            reader ->
                table.forEachRowByFile(
                    LINE,
                    (file, row) ->
                        reader.accept(snapshots.partitionOf(file), file.location(), row)),
            LandedTree.of(hdfs, Catalog.STATE_DIR));
  }

  @Override
  public void close() {
    poller.close();
  }

  private void follow() throws IOException {
    Optional<IcebergTable> table = table();
    if (table.isPresent()) {
      followSnapshots(table.get());
    }
    for (FileStatus file :
        hdfs.globStatus(new Path(Catalog.STATE_DIR, History.QUARANTINE + "/[^.]*"))) {
      String name = file.getPath().getName();
      if (quarantineFiles.add(name)) {
        history.appeared(Snapshots.ROOT + "/" + History.QUARANTINE + "/" + name, file.getLen());
      }
    }
  }

  private void followSnapshots(IcebergTable table) throws IOException {
    List<JsonNode> unseen =
        table
            .metadata()
            .path("snapshots")
            .valueStream()
            .filter(snapshot -> sequenceOf(snapshot) > sequence)
            .sorted(Comparator.comparingLong(TableObserver::sequenceOf))
            .toList();
    for (JsonNode snapshot : unseen) {
      ObjectNode metadata = table.metadata().deepCopy();
      metadata.set("current-snapshot-id", snapshot.get("snapshot-id"));
      IcebergTable then = new IcebergTable(metadata, table.storage());
      snapshots.committed(then.files());
      // The snapshot's own time is by its agent's clock, which may be wrong.
      FileStatus manifestList =
          hdfs.getFileStatus(new Path(snapshot.path("manifest-list").asText()));
      snapshots.completed(
          then.summary(Snapshots.COMPLETE_UNTIL), manifestList.getModificationTime());
      sequence = sequenceOf(snapshot);
    }
    snapshots.completed(
        table.property(Snapshots.COMPLETE_UNTIL),
        table.metadata().path("last-updated-ms").asLong());
  }

  private Optional<IcebergTable> table() throws IOException {
    return stores
        .catalog()
        .client()
        .table(Catalog.TABLE, location -> hdfs.open(new Path(location)));
  }

  private List<Path> stagedFiles() throws IOException {
    return FileCheck.stagedFiles(hdfs, new Path(stores.ledgers()));
  }

  private static long sequenceOf(JsonNode snapshot) {
    return snapshot.path("sequence-number").asLong();
  }
}
