package io.dateline.chaos.check;

import io.dateline.chaos.rig.Stores;
import io.dateline.chaos.rig.Traffic;
import io.dateline.testkit.LandedTree;
import java.io.IOException;
import java.util.BitSet;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Files on HDFS, whose every state shows in the edit log. */
final class HdfsObserver implements Observer {
  private final Stores stores;
  private final DistributedFileSystem hdfs;
  private final EditLog edits;
  private final Traffic traffic;
  private final Violations violations;
  private final History history;

  HdfsObserver(Stores stores, Traffic traffic, Violations violations, History history)
      throws IOException {
    this.stores = stores;
    this.hdfs = stores.hdfs().fileSystem();
    this.traffic = traffic;
    this.violations = violations;
    this.history = history;
    this.edits = new EditLog(hdfs, history);
  }

  @Override
  public History history() {
    return history;
  }

  @Override
  public void catchUp() throws InterruptedException {
    edits.catchUp();
  }

  @Override
  public boolean hasStagedFiles() throws IOException {
    return !FileCheck.stagedFiles(hdfs, new Path(stores.ledgers())).isEmpty();
  }

  @Override
  public void delete(String path) throws IOException {
    hdfs.delete(new Path(path), /* recursive= */ false);
  }

  @Override
  public BitSet check(int events) throws IOException {
    return new FileCheck(LandedTree.of(hdfs, stores.root()), traffic, events, violations)
        .run(history);
  }

  @Override
  public void close() {
    edits.close();
  }
}
