package io.dateline.chaos.rig;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a run exercises. */
public record Setup(Sink sink, Set<Extra> extras) {
  public static final Setup PLAIN = Setup.of(Sink.GZIP);

  public static Setup of(Sink sink, Extra... extras) {
    return new Setup(sink, Set.of(extras));
  }

  public boolean has(Extra extra) {
    return extras.contains(extra);
  }

  /** Every collector needs a tailer, and one has two, so that it must wait for both. */
  public int tailers() {
    return has(Extra.COLLECTORS) ? 3 : 2;
  }

  public int landers() {
    return has(Extra.COLLECTORS) ? 2 : 3;
  }

  public int brokers() {
    return has(Extra.REPLICATED_KAFKA) ? 3 : 1;
  }

  public int dataNodes() {
    return has(Extra.REPLICATED_HDFS) ? 3 : 1;
  }

  /** Why no run can have these options together. */
  public Optional<String> conflict() {
    if (has(Extra.COLLECTORS)
        && Stream.of(Extra.REPAIR, Extra.REPLICATED_KAFKA, Extra.SLIPS).anyMatch(this::has)) {
      return Optional.of(
          "--collectors runs no Kafka. Leave out --repair, --replicated-kafka and --slips.");
    }
    if (has(Extra.REPLICATED_HDFS) && (sink == Sink.S3 || sink == Sink.ICEBERG)) {
      return Optional.of("--replicated-hdfs needs --sink gzip or parquet.");
    }
    if (has(Extra.SLIPS) && (sink == Sink.S3 || sink == Sink.ICEBERG)) {
      return Optional.of("--slips needs --sink gzip or parquet.");
    }
    return Optional.empty();
  }
}
