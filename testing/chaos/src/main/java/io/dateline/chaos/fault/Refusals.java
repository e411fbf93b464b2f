package io.dateline.chaos.fault;

import static org.apache.hadoop.hdfs.protocol.HdfsConstants.QUOTA_DONT_SET;
import static org.apache.hadoop.hdfs.protocol.HdfsConstants.QUOTA_RESET;

import io.dateline.chaos.rig.NameNodes;
import io.dateline.chaos.rig.Node;
import io.dateline.chaos.rig.Stores;
import io.dateline.chaos.rig.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Faults in which HDFS is up and refuses. One hits if the NameNode logs such a refusal. */
final class Refusals {
  /** The root, a staging directory, and a ledger's records. */
  static final int DIRECTORIES = 3;

  private static final Duration MAX_WAIT_FOR_HIT = Duration.ofSeconds(10);

  private interface Call {
    void make() throws IOException;
  }

  private interface Change {
    void makeIn(Path directory) throws IOException;
  }

  private final NameNodes nameNodes;
  private final DistributedFileSystem hdfs;
  private final String pattern;
  private final Fault fault;
  private final Consumer<String> journal;

  Refusals(Stores stores, Fault fault, Consumer<String> journal) {
    this.nameNodes = stores.hdfs().nameNodes();
    this.hdfs = stores.hdfs().fileSystem();
    String ledger = stores.ledgers() + "/out-*";
    this.pattern =
        List.of(stores.root(), ledger + "/_staging", ledger + "/_ledger").get(fault.victim());
    this.fault = fault;
    this.journal = journal;
  }

  boolean safeMode() throws IOException, InterruptedException {
    return refuse(
        "Name node is in safe mode",
        "everywhere",
        () -> hdfs.setSafeMode(SafeModeAction.ENTER, /* isChecked= */ true),
        () -> hdfs.setSafeMode(SafeModeAction.LEAVE, /* isChecked= */ true));
  }

  boolean lostPermission() throws IOException, InterruptedException {
    return refuseInDirectory(
        "Permission denied",
        directory -> hdfs.setPermission(directory, new FsPermission("555")),
        directory -> hdfs.setPermission(directory, new FsPermission("755")));
  }

  boolean nameQuota() throws IOException, InterruptedException {
    return refuseInDirectory(
        "The NameSpace quota",
        directory -> hdfs.setQuota(directory, 1, QUOTA_DONT_SET),
        directory -> hdfs.setQuota(directory, QUOTA_RESET, QUOTA_DONT_SET));
  }

  boolean spaceQuota() throws IOException, InterruptedException {
    return refuseInDirectory(
        "The DiskSpace quota",
        directory -> hdfs.setQuota(directory, QUOTA_DONT_SET, 1),
        directory -> hdfs.setQuota(directory, QUOTA_DONT_SET, QUOTA_RESET));
  }

  private boolean refuseInDirectory(String refusal, Change impose, Change lift)
      throws IOException, InterruptedException {
    return refuse(refusal, "in " + pattern, () -> makeInEach(impose), () -> makeInEach(lift));
  }

  private boolean refuse(String refusal, String where, Call impose, Call lift)
      throws IOException, InterruptedException {
    insist(impose);
    List<Node.Log> logs = new ArrayList<>();
    for (Node nameNode : nameNodes.nodes()) {
      logs.add(nameNode.logFromNow());
    }
    journal.accept("imposed " + where);
    boolean hit = Wait.atMost(MAX_WAIT_FOR_HIT, () -> contain(logs, refusal));
    Thread.sleep(fault.holdMillis());
    insist(lift);
    journal.accept("lifted " + where);
    return hit;
  }

  private void makeInEach(Change change) throws IOException {
    for (FileStatus directory : hdfs.globStatus(new Path(pattern))) {
      change.makeIn(directory.getPath());
    }
  }

  private static boolean contain(List<Node.Log> logs, String text) throws IOException {
    for (Node.Log log : logs) {
      if (log.contains(text)) {
        return true;
      }
    }
    return false;
  }

  /** Another fault of the round may have the NameNode down or in safe mode. */
  private static void insist(Call call) throws InterruptedException {
    Wait.until(
        "the NameNode to obey its superuser",
        () -> {
          call.make();
          return true;
        });
  }
}
