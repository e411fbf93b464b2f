package io.dateline.chaos.check;

import io.dateline.chaos.rig.Hdfs;
import io.dateline.chaos.rig.Stores;
import io.dateline.chaos.rig.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.function.Function;

/** Watches what a sink makes visible while a run lasts, and reads all of it afterwards. */
public interface Observer extends AutoCloseable {
  /** For the sink that the traffic goes to. It may keep files in {@code dir}. */
  static Observer start(
      Stores stores,
      Traffic traffic,
      Path dir,
      Violations violations,
      Function<String, History> historyUnder)
      throws IOException {
    return switch (traffic.sink()) {
      case GZIP, PARQUET ->
          new HdfsObserver(stores, traffic, violations, historyUnder.apply(Hdfs.ROOT));
      case S3 ->
          new BucketObserver(
              stores.bucket(), dir, traffic, violations, historyUnder.apply(dir + Hdfs.ROOT));
      case ICEBERG ->
          new TableObserver(stores, traffic, violations, historyUnder.apply(Snapshots.ROOT));
    };
  }

  History history();

  /** Returns once the history holds everything that was visible before this call. */
  void catchUp() throws InterruptedException;

  boolean hasStagedFiles() throws IOException;

  /** Deletes a file that the history names, as a careless script would. */
  void delete(String path) throws IOException;

  /** Once the agents have stopped. Returns the events that are in late files. */
  BitSet check(int events) throws IOException;

  @Override
  void close();
}
