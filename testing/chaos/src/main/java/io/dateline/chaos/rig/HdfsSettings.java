package io.dateline.chaos.rig;

import static java.util.Map.entry;

import io.dateline.testkit.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider;

/** The site file of a run's HDFS, which its servers and clients share. */
final class HdfsSettings {
  private static final String SERVICE = "chaos";

  private static final Map<String, String> COMMON =
      Map.ofEntries(
          entry("dfs.datanode.hostname", Loopback.HOST),
          entry("dfs.datanode.http.address", Loopback.HOST + ":0"),
          entry("dfs.namenode.redundancy.considerLoad", "false"),
          entry("dfs.namenode.inotify.max.events.per.rpc", "20000"),
          // Looking up a user's groups would start a shell.
          entry("hadoop.user.group.static.mapping.overrides", Agent.USER + "=agents"),
          entry("dfs.block.scanner.volume.bytes.per.second", "0"),
          // A start replays the edits since the last image, and each of the observer's polls reads
          // a segment.
          entry("dfs.namenode.checkpoint.txns", "20000"),
          entry("dfs.namenode.edit.log.autoroll.multiplier.threshold", "0.1"),
          entry("dfs.namenode.edit.log.autoroll.check.interval.ms", "5000"),
          // The rest only shortens waits.
          entry("dfs.heartbeat.interval", "1s"),
          entry("dfs.namenode.safemode.extension", "0"),
          entry("dfs.client.retry.window.base", "200"),
          entry("ipc.client.connect.max.retries", "50"),
          entry("ipc.client.connect.retry.interval", "200"));

  private HdfsSettings() {}

  static Configuration of(Path dir, List<String> nameNodes, int dataNodes) throws IOException {
    Configuration site = new Configuration(/* loadDefaults= */ false);
    COMMON.forEach(site::set);
    site.set("hadoop.http.authentication.signature.secret.file", dir + "/no-secret");
    site.setInt("dfs.replication", dataNodes);
    if (nameNodes.size() == 1) {
      site.set("fs.defaultFS", "hdfs://" + nameNodes.get(0));
      site.set("dfs.namenode.http-address", Loopback.HOST + ":0");
    } else {
      addFailover(site, dir, nameNodes);
    }
    return site;
  }

  /** The NameNodes' ids are their numbers. */
  private static void addFailover(Configuration site, Path dir, List<String> nameNodes)
      throws IOException {
    site.set("fs.defaultFS", "hdfs://" + SERVICE);
    site.set("dfs.nameservices", SERVICE);
    site.set("dfs.nameservice.id", SERVICE);
    site.set("dfs.ha.namenodes." + SERVICE, "0,1");
    for (int id = 0; id < nameNodes.size(); id++) {
      site.set("dfs.namenode.rpc-address." + SERVICE + "." + id, nameNodes.get(id));
      site.set("dfs.namenode.http-address." + SERVICE + "." + id, Loopback.freeAddress());
    }
    site.set(
        "dfs.client.failover.proxy.provider." + SERVICE,
        ConfiguredFailoverProxyProvider.class.getName());
    String journal = Loopback.freeAddress();
    site.set("dfs.namenode.shared.edits.dir", "qjournal://" + journal + "/" + SERVICE);
    site.set("dfs.journalnode.rpc-address", journal);
    site.set("dfs.journalnode.http-address", Loopback.freeAddress());
    site.set("dfs.journalnode.edits.dir", dir + "/data/journal");
    site.set("dfs.journalnode.enable.sync", "false");
    // A NameNode exits when a call to its journal times out, and time passes while it is frozen.
    for (String call : List.of("write-txns", "start-segment", "select-input-streams")) {
      site.setLong("dfs.qjournal." + call + ".timeout.ms", Wait.PATIENCE.toMillis());
    }
    site.set("dfs.ha.tail-edits.period", "2s");
    site.set("dfs.client.failover.sleep.base.millis", "100");
    site.set("dfs.client.failover.sleep.max.millis", "1000");
  }
}
