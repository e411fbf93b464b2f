package io.dateline.chaos.rig;

import io.dateline.testkit.ConfigTemplate;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The servers behind the sink. Asking for one that the sink does not use is an error. */
public final class Stores implements Closeable {
  private final Setup setup;
  private final Path dir;
  private @Nullable Hdfs hdfs;
  private @Nullable Bucket bucket;
  private @Nullable Catalog catalog;
  private volatile String root = Hdfs.ROOT;

  /** Returns before they answer. The agents' site files go into {@code dir}. */
  Stores(Setup setup, Path dir) throws IOException {
    this.setup = setup;
    this.dir = dir;
    this.hdfs = setup.sink() == Sink.S3 ? null : new Hdfs(setup, dir);
  }

  /** Waits until they take writes. */
  void prepare() throws IOException, InterruptedException {
    if (setup.sink() == Sink.S3) {
      bucket = Bucket.start(dir);
    } else {
      hdfs().prepare();
    }
    if (setup.sink() == Sink.ICEBERG) {
      catalog = Catalog.start(dir.resolveSibling("catalog"), hdfs());
    }
  }

  public Hdfs hdfs() {
    return Objects.requireNonNull(hdfs);
  }

  public Bucket bucket() {
    return Objects.requireNonNull(bucket);
  }

  public Catalog catalog() {
    return Objects.requireNonNull(catalog);
  }

  /** Where the files are now. */
  public String root() {
    return root;
  }

  /** Renames the root. Only while no agent runs. */
  public void moveRoot(String to) throws IOException {
    if (!hdfs()
        .fileSystem()
        .rename(new org.apache.hadoop.fs.Path(root), new org.apache.hadoop.fs.Path(to))) {
      throw new IOException("Cannot rename " + root + " to " + to);
    }
    root = to;
  }

  /** The directory that holds the sink's ledgers. */
  public String ledgers() {
    return setup.sink() == Sink.ICEBERG ? Catalog.STATE_DIR + "/_ledgers" : root + "/_dateline";
  }

  void awaitStandby() throws InterruptedException {
    if (hdfs != null) {
      hdfs.nameNodes().awaitStandby();
    }
  }

  List<Node> nodes() {
    return switch (setup.sink()) {
      case GZIP, PARQUET -> hdfs().nodes();
      case S3 -> List.of(bucket().server());
      case ICEBERG ->
          Stream.concat(hdfs().nodes().stream(), Stream.of(catalog().server())).toList();
    };
  }

  /** The sink's lines in a landing agent's config. */
  String sinkConfig() throws IOException {
    Map<String, Object> values = new HashMap<>();
    values.put("COMPACT", setup.has(Extra.COMPACT));
    values.put("DELAY_SECONDS", Traffic.DELAY_MILLIS / 1000);
    if (setup.sink() == Sink.ICEBERG) {
      values.put("CATALOG", catalog().client().uri());
      values.put("TABLE", Catalog.TABLE);
      return ConfigTemplate.fill(Stores.class, "iceberg.conf", values);
    }
    values.put("ROOT", setup.sink() == Sink.S3 ? "s3a://" + Bucket.NAME + Hdfs.ROOT : Hdfs.ROOT);
    values.put("FILE_TYPE", setup.sink() == Sink.PARQUET ? "Parquet" : "CompressedStream");
    values.put("PARTITION_SECONDS", Traffic.PARTITION_MILLIS / 1000);
    return ConfigTemplate.fill(Stores.class, "files.conf", values);
  }

  @Override
  public void close() throws IOException {
    try (Hdfs files = hdfs;
        Bucket objects = bucket;
        Catalog tables = catalog) {
      // Closes those that there are.
    }
  }
}
