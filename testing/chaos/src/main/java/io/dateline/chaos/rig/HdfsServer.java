package io.dateline.chaos.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.qjournal.server.JournalNode;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * The main class of HDFS's processes. Its arguments are the kind of node, a settings file, and the
 * node's own settings as {@code key=value}.
 */
public final class HdfsServer {
  static final String NAME_NODE = "namenode";
  static final String DATA_NODE = "datanode";
  static final String JOURNAL_NODE = "journalnode";

  private HdfsServer() {}

  public static void main(String[] args) {
    try {
      Configuration settings = new HdfsConfiguration();
      settings.addResource(Path.of(args[1]).toUri().toURL());
      Stream.of(args)
          .skip(2)
          .map(arg -> arg.split("=", 2))
          .forEach(own -> settings.set(own[0], own[1]));
      if (args[0].equals(JOURNAL_NODE)) {
        JournalNode journal = new JournalNode();
        journal.setConf(settings);
        journal.start();
        Thread.currentThread().join();
      } else if (args[0].equals(DATA_NODE)) {
        DataNode.createDataNode(new String[0], settings);
        Thread.currentThread().join();
      } else {
        if (!Files.exists(Path.of(settings.get("hadoop.tmp.dir"), "dfs", "name"))) {
          // Formatting and running register the same metrics.
          DefaultMetricsSystem.setMiniClusterMode(true);
          NameNode.format(settings);
        }
        NameNode.createNameNode(new String[0], settings).join();
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      // Its other threads would keep the process alive.
      System.err.println("Cannot run the " + args[0] + ": " + e);
      System.exit(1);
    }
  }
}
