package io.dateline.chaos.rig;

import io.dateline.testkit.Loopback;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.DatanodeReportType;

/**
 * A NameNode and a DataNode, each in its own process. Replicated, it has three DataNodes, and two
 * NameNodes that share one JournalNode.
 */
public final class Hdfs implements Closeable {
  public static final String ROOT = "/landed";

  /** Where agents may land what no check reads. */
  public static final String TEST_ROOT = "/test";

  private final Path dir;
  private final Path siteFile;
  private final NameNodes nameNodes;
  private final List<Node> dataNodes = new ArrayList<>();
  private final List<Node> journalNodes = new ArrayList<>();
  private final DistributedFileSystem fileSystem;

  /** Returns before they answer. The clients' settings go into {@code dir}. */
  Hdfs(Setup setup, Path dir) throws IOException {
    this.dir = Files.createDirectories(dir);
    this.siteFile = dir.resolve("core-site.xml");
    List<String> addresses = new ArrayList<>(List.of(Loopback.freeAddress()));
    if (setup.has(Extra.REPLICATED_HDFS)) {
      addresses.add(Loopback.freeAddress());
    }
    Configuration site = HdfsSettings.of(dir, addresses, setup.dataNodes());
    try (OutputStream out = Files.newOutputStream(siteFile)) {
      site.writeXml(out);
    }
    Configuration client = new Configuration();
    client.addResource(site);
    this.nameNodes = new NameNodes(addresses, client);
    if (nameNodes.hasStandby()) {
      journalNodes.add(server(HdfsServer.JOURNAL_NODE, 0));
    }
    launchNameNode(0);
    for (int id = 0; id < setup.dataNodes(); id++) {
      dataNodes.add(
          server(
              HdfsServer.DATA_NODE,
              id,
              "dfs.datanode.address=" + Loopback.freeAddress(),
              "dfs.datanode.ipc.address=" + Loopback.freeAddress()));
    }
    this.fileSystem = (DistributedFileSystem) FileSystem.newInstance(client);
  }

  public NameNodes nameNodes() {
    return nameNodes;
  }

  public List<Node> dataNodes() {
    return dataNodes;
  }

  /** The superuser's client. */
  public DistributedFileSystem fileSystem() {
    return fileSystem;
  }

  /** Waits until it takes writes, and gives the root to the agents' user. */
  void prepare() throws IOException, InterruptedException {
    if (nameNodes.hasStandby()) {
      nameNodes.awaitAnswer(0);
      FileSystem local = FileSystem.getLocal(fileSystem.getConf()).getRawFileSystem();
      FileUtil.copy(
          imageOf(0).toFile(),
          local,
          new org.apache.hadoop.fs.Path(imageOf(1).toUri()),
          /* deleteSource= */ false,
          local.getConf());
      launchNameNode(1);
      nameNodes.promote(0);
    }
    Wait.until(
        "HDFS to start",
        () -> {
          for (Node node : nodes()) {
            node.requireAlive();
          }
          return !fileSystem.setSafeMode(SafeModeAction.GET, /* isChecked= */ true)
              && Stream.of(fileSystem.getDataNodeStats(DatanodeReportType.LIVE))
                      .filter(node -> node.getRemaining() > 0)
                      .count()
                  == dataNodes.size();
        });
    giveToAgents(ROOT);
    giveToAgents(TEST_ROOT);
  }

  void giveToAgents(String directory) throws IOException {
    var path = new org.apache.hadoop.fs.Path(directory);
    fileSystem.mkdirs(path);
    fileSystem.setOwner(path, Agent.USER, null);
  }

  List<Node> nodes() {
    return Stream.of(nameNodes.nodes(), dataNodes, journalNodes).flatMap(List::stream).toList();
  }

  @Override
  public void close() throws IOException {
    try (fileSystem) {
      Node.closeAll(nodes());
    }
  }

  private void launchNameNode(int id) throws IOException {
    nameNodes.add(server(HdfsServer.NAME_NODE, id, "dfs.ha.namenode.id=" + id));
  }

  private Path imageOf(int nameNode) {
    return dataOf(HdfsServer.NAME_NODE, nameNode).resolve("dfs/name/current");
  }

  private Path dataOf(String kind, int id) {
    return dir.resolve("data").resolve(kind + "-" + id);
  }

  private Node server(String kind, int id, String... ownSettings) throws IOException {
    List<String> args =
        new ArrayList<>(List.of(kind, siteFile.toString(), "hadoop.tmp.dir=" + dataOf(kind, id)));
    args.addAll(List.of(ownSettings));
    return ServerJvm.start(kind, id, dir, HdfsServer.class, args);
  }
}
