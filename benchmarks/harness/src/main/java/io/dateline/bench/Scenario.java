package io.dateline.bench;

import static io.dateline.bench.Contender.FLINK;
import static io.dateline.bench.Contender.FLUME;
import static io.dateline.bench.Contender.LOOP_JACKSON;
import static io.dateline.bench.Contender.LOOP_SCAN;
import static io.dateline.bench.Measure.CPU;
import static io.dateline.bench.Measure.OUTPUT;
import static io.dateline.bench.Measure.WALL;

import io.dateline.bench.Workload.Medium;
import java.util.List;

/** What can be measured. */
enum Scenario {
  KAFKA_TO_HDFS,
  SPOOLED,
  PLUGIN,
  LEVEL_1,
  UNCOMPRESSED,
  UNMONITORED,
  MONITORING,
  TABLES,
  SMALL_EVENTS,
  LARGE_EVENTS,
  MORE_PARTITIONS,
  MORE_EVENTS,
  LZ4,
  ZSTD,
  MAXWELL,
  PARQUET,
  ICEBERG,
  LOG_FILES,
  COLLECTORS,
  THREADS,
  LATENCY,
  LEDGER,
  LEDGER_S3,
  BACKLOG,
  IDLE;

  private static final String BY_TABLE = "a1.sinks.k1.hdfs.path = @ROOT@/%{tableName}/%Y-%m-%d\n";

  /** Whether it is timed from launch to exit. The others have measures of their own. */
  boolean isRace() {
    return switch (this) {
      case THREADS, LATENCY, LEDGER, LEDGER_S3, BACKLOG, IDLE -> false;
      default -> true;
    };
  }

  /** The scenario whose run of Dateline this one is a multiple of; itself if there is none. */
  Scenario baseline() {
    return switch (this) {
      case UNMONITORED, MONITORING -> UNMONITORED;
      case LZ4, ZSTD, MAXWELL, THREADS -> this;
      case PARQUET, ICEBERG, LOG_FILES, COLLECTORS, LATENCY, LEDGER, LEDGER_S3, BACKLOG, IDLE ->
          this;
      default -> KAFKA_TO_HDFS;
    };
  }

  /** The difference that monitoring makes is smaller than that between two runs. */
  int leastRounds() {
    return baseline() == UNMONITORED ? 3 : 1;
  }

  Pipeline pipeline() {
    return switch (this) {
      case UNMONITORED -> new Unmonitored();
      case MONITORING -> new Monitored();
      case ICEBERG -> new KafkaToIceberg();
      case LOG_FILES -> new LogFilesToKafka();
      case COLLECTORS -> new ThroughCollectors();
      default -> new KafkaToHdfs();
    };
  }

  /** Events of another size come to about the same bytes as {@code events} app logs. */
  Workload workload(int events) {
    int partitions = Workload.PARTITIONS;
    return switch (this) {
      case TABLES -> Workload.inTopic(events, partitions, Shape.TABLES);
      case SMALL_EVENTS -> Workload.inTopic(3 * events, partitions, Shape.SMALL);
      case BACKLOG -> Workload.inTopic(10 * events / 3, partitions, Shape.SMALL);
      case LARGE_EVENTS -> Workload.inTopic(Math.max(1, events / 16), partitions, Shape.LARGE);
      case MORE_PARTITIONS -> Workload.inTopic(events, 10 * partitions, Shape.APP_LOG);
      case MORE_EVENTS -> Workload.inTopic(10 * events, partitions, Shape.APP_LOG);
      case MAXWELL -> Workload.inTopic(events, partitions, Shape.MAXWELL);
      case LZ4 -> new Workload(events, partitions, Shape.APP_LOG, Medium.LZ4_TOPIC);
      case ZSTD -> new Workload(events, partitions, Shape.APP_LOG, Medium.ZSTD_TOPIC);
      case LOG_FILES, IDLE -> new Workload(events, partitions, Shape.APP_LOG, Medium.FILE);
      case COLLECTORS -> new Workload(events, partitions, Shape.APP_LOG, Medium.TIMED_TOPIC);
      default -> Workload.inTopic(events, partitions, Shape.APP_LOG);
    };
  }

  /** Lines added to the config for Dateline alone. The last of a repeated key wins. */
  String datelineSettings() {
    return switch (this) {
      case SPOOLED -> "a1.channels.c1.spool = always\n";
      case BACKLOG ->
          """
          a1.channels.c1.spool = always
          a1.channels.c1.capacity = 1000000000
          """;
      case PARQUET ->
          """
          a1.sinks.k1.hdfs.fileType = Parquet
          a1.sinks.k1.hdfs.codeC = snappy
          """;
      case LEVEL_1 -> "a1.sinks.k1.hdfs.compressionLevel = 1\n";
      case UNCOMPRESSED ->
          """
          a1.sinks.k1.hdfs.fileType = DataStream
          a1.sinks.k1.hdfs.codeC =
          """;
      case MAXWELL ->
          BY_TABLE
              + """
          a1.sources.r1.interceptors.i1.type = event_time
          a1.sources.r1.interceptors.i1.preset = maxwell
          """;
      case TABLES ->
          BY_TABLE
              + """
          a1.sources.r1.interceptors.i1.type = event_time
          a1.sources.r1.interceptors.i1.headers.tableName = table
          """;
      default -> "";
    };
  }

  /** Lines added to the config for Flume alone. */
  String flumeSettings() {
    return this == MAXWELL
        ? BY_TABLE
            + "a1.sources.r1.interceptors.i1.type = com.example.flume.MaxwellInterceptor$Builder\n"
        : "";
  }

  /** The goals also say which rivals a scenario needs. */
  List<Goal> goals() {
    List<Entry> flume = rivals(FLUME);
    return switch (this) {
      case KAFKA_TO_HDFS ->
          List.of(
              Goal.aheadOf(flume, WALL, 8),
              Goal.aheadOf(flume, CPU, 8),
              Goal.aheadOf(rivals(FLINK), WALL, 1.4),
              Goal.aheadOf(rivals(FLINK), CPU, 1.9),
              Goal.within(rivals(LOOP_JACKSON, LOOP_SCAN), CPU, 1.25),
              Goal.within(flume, OUTPUT, 1.02));
      case PARQUET ->
          List.of(Goal.aheadOf(rivals(FLINK), CPU, 2), Goal.within(rivals(FLINK), OUTPUT, 1));
      case LZ4, ZSTD, MAXWELL ->
          List.of(Goal.aheadOf(flume, CPU, 8), Goal.aheadOf(rivals(FLINK), CPU, 1.9));
      case ICEBERG ->
          List.of(Goal.aheadOf(rivals(Contender.FLINK_ICEBERG, Contender.CONNECT), CPU, 2));
      case SPOOLED -> List.of(Goal.aheadOf(flume, CPU, 4), Goal.within(flume, OUTPUT, 1));
      case MONITORING -> List.of(Goal.within(List.of(Entry.ours(UNMONITORED)), CPU, 1.02));
      case LOG_FILES -> List.of(Goal.aheadOf(flume, CPU, 1.8));
      case COLLECTORS -> List.of(Goal.aheadOf(flume, CPU, 3), Goal.within(flume, OUTPUT, 1));
      default -> List.of();
    };
  }

  /** A scenario differs from its baseline only for Dateline, so they share the rivals' runs. */
  private List<Entry> rivals(Contender... contenders) {
    return List.of(contenders).stream().map(rival -> new Entry(baseline(), rival)).toList();
  }

  @Override
  public String toString() {
    return Bench.spell(this);
  }
}
