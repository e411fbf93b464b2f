package io.dateline.chaos.rig;

import io.dateline.testkit.IcebergCatalog;
import io.dateline.testkit.Loopback;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An Iceberg REST catalog in its own process, with its warehouse on HDFS. */
public record Catalog(Node server, IcebergCatalog client) implements Closeable {
  public static final String TABLE = "ods.logs";
  public static final String STATE_DIR = Hdfs.ROOT + "/ods/_dateline-iceberg";

  static Catalog start(Path dir, Hdfs hdfs) throws IOException {
    // The catalog is the superuser, and agents could not write into directories of its making.
    for (String each : List.of("/ods", "/ods/logs", "/ods/logs/metadata")) {
      hdfs.giveToAgents(Hdfs.ROOT + each);
    }
    IcebergCatalog client =
        IcebergCatalog.start(
            dir,
            Map.of(
                "warehouse",
                hdfs.fileSystem().getUri() + Hdfs.ROOT,
                "server.port",
                String.valueOf(Loopback.freePort())));
    Node.Launcher runningOrRestarted =
        () -> {
          if (!client.process().isAlive()) {
            client.restart();
          }
          return client.process();
        };
    return new Catalog(new Node("catalog", runningOrRestarted), client);
  }

  @Override
  public void close() throws IOException {
    client.close();
  }
}
