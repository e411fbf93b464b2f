package io.dateline.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Claim;
import io.dateline.api.Host;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.admin.HoldRow;
import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.admin.SinkStatus;
import io.dateline.api.config.Problems;
import io.dateline.api.config.Settings;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.format.Decoder;
import io.dateline.api.metrics.Counters;
import io.dateline.iceberg.catalog.Warehouse;
import io.dateline.landing.LandingSink;
import io.dateline.landing.complete.Marker;
import io.dateline.landing.complete.TableSignals;
import io.dateline.landing.ledger.Background;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.mend.QuarantineHolds;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.quarantine.QuarantinedEvent;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.sink.LandingStore;
import io.dateline.landing.sink.TaskRunner;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.Tables;
import io.dateline.testkit.IcebergTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.TableIdentifier;

/** A sink in this process, and another engine's hands on its tables. */
final class Rig implements AutoCloseable {
  static final long MIDNIGHT =
      OffsetDateTime.parse("2022-06-08T00:00+08:00").toInstant().toEpochMilli();

  final Problems problems = new Problems();
  final Counters counters = new Counters(Counters.Kind.SINK, "k1");
  private final Path dir;
  private final Map<String, String> values = new HashMap<>();
  private Destination destination;
  private Storage storage;
  private Warehouse engine;
  private Sink.Store store;
  private Sink.Writer writer;
  private long offset;

  /** Settings are pairs of a key below {@code iceberg.} and its value. */
  Rig(Path dir, String... settings) {
    this.dir = dir;
    values.put("iceberg.catalog.type", "hadoop");
    values.put("iceberg.catalog.warehouse", "file://" + dir);
    values.put("iceberg.table", "ods.%{t}");
    values.put("iceberg.timeZone", "Asia/Shanghai");
    for (int i = 0; i < settings.length; i += 2) {
      values.put("iceberg." + settings[i], settings[i + 1]);
    }
  }

  Optional<Sink> configure() {
    Settings settings = Settings.of("test", values, problems);
    settings.verify(IcebergKeys.ALL);
    return new IcebergSinkType().configure("k1", settings, new Host(List.of(), Map.of()));
  }

  Rig start() throws IOException {
    Sink sink = configure().orElseThrow();
    assertThat(problems.list()).isEmpty();
    destination = ((LandingSink) sink).destination();
    storage = destination.connectToLand();
    engine =
        new Warehouse(
            CatalogSettings.of(Settings.of("test", values, problems), new Host(List.of(), Map.of()))
                .orElseThrow());
    // No task runs beside it, so the test decides when a table is signalled and maintained.
    store =
        new TaskRunner(
            new LandingStore(
                destination.options(),
                destination::connectToLand,
                destination.environment().with(Background.NONE),
                new Sink.Context(counters, 16 << 20, Replay.LOCAL)),
            counters.readings(),
            "k1",
            Duration.ofDays(1));
    restart();
    return this;
  }

  /** Gives up what is not committed, as after a fault. */
  void restart() throws IOException {
    if (writer != null) {
      writer.abandon();
    }
    writer = store.claim(Claim.resuming("scope", Set.of("s")));
  }

  static Event event(String table, long millis, String json) {
    return Event.read(
        json.replace('\'', '"').getBytes(UTF_8),
        0,
        millis,
        Headers.of(Map.of("t", table, Event.TIMESTAMP_HEADER, Long.toString(millis))));
  }

  /** Single quotes stand for double ones. */
  void write(String table, long millis, String... bodies) throws IOException {
    writer.write(
        Batch.of(
            "s",
            Position.at(offset += bodies.length),
            Stream.of(bodies).map(body -> event(table, millis, body)).toList()));
  }

  void commit() throws IOException {
    writer.checkpointIfDue(Sink.Urgency.REQUESTED);
  }

  void land(String table, long millis, String... bodies) throws IOException {
    write(table, millis, bodies);
    commit();
  }

  Tables tables() {
    return storage.tables().orElseThrow();
  }

  void completeUntil(String table, long millis) throws IOException {
    assertThat(tables().find("ods." + table).orElseThrow().commit(List.of(), Map.of(), millis))
        .isTrue();
  }

  void maintain(String table) throws IOException {
    tables().maintain("ods." + table, () -> {});
  }

  TableSignals signals() throws IOException {
    Ledgers ledgers = destination.ledgersOn(storage);
    return new TableSignals(ledgers, tables(), ledgers.read());
  }

  /** Completes the day that ends then, as an agent does. Returns false if the table refuses. */
  boolean mark(String table, long endMillis) throws IOException {
    PathTemplate template = destination.template();
    LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(endMillis - 1), template.zone());
    String directory = "/ods." + table + "/dt=" + day;
    return new Marker(destination.ledgersOn(storage))
        .mark(List.of(Partition.owingNothing(directory, template.directory(), endMillis)))
        .isEmpty();
  }

  Ledger ledger(String name) {
    return destination.ledgersOn(storage).named(name);
  }

  /** What {@code status} says of the last day before a time, in each table. */
  List<String> statesBefore(long millis) throws IOException {
    try (SinkAdmin.Connection admin = admin()) {
      return admin.status(1, OptionalLong.of(millis)).partitions().stream()
          .map(SinkStatus.PartitionRow::state)
          .toList();
    }
  }

  SinkAdmin.Connection admin() throws IOException {
    return configure().flatMap(Sink::admin).orElseThrow().connect();
  }

  Overview ledgers() throws IOException {
    return destination.readLedgers(storage);
  }

  void create(
      String table,
      org.apache.iceberg.Schema schema,
      PartitionSpec spec,
      Map<String, String> properties)
      throws IOException {
    engine.catalog().create(TableIdentifier.of("ods", table), schema, spec, properties);
  }

  BaseTable engine(String table) throws IOException {
    return new BaseTable(engine.load("ods." + table).orElseThrow(), table);
  }

  void drop(String table) throws IOException {
    Files.move(dir.resolve("ods/" + table), dir.resolve("dropped-" + UUID.randomUUID()));
  }

  IcebergTable read(String table) throws IOException {
    return IcebergTable.at(
        engine(table).operations().current().metadataFileLocation(), IcebergTable.HADOOP);
  }

  /** Each as its partition, a space, and the value of an expression in DuckDB's SQL. */
  List<String> rows(String table, String expression) throws IOException {
    List<String> rows = new ArrayList<>();
    read(table)
        .forEachRow(
            expression,
            (partition, row) ->
                rows.add(partition + " " + new String(row, UTF_8).replace('"', '\'')));
    return rows;
  }

  List<String> list(String directory) throws IOException {
    return storage.list(directory);
  }

  /** What an audit finds in a directory. */
  List<String> recordsIn(String directory) throws IOException {
    List<String> records = new ArrayList<>();
    for (String name : list(directory)) {
      try (InputStream in = storage.open(directory + "/" + name)) {
        destination
            .decoder()
            .orElseThrow()
            .read(
                in,
                name,
                Decoder.Ending.FINISHED,
                record -> records.add(new String(record, UTF_8)));
      }
    }
    return records;
  }

  /** What an audit expects of these bodies. */
  List<String> recordsOf(String... bodies) {
    List<String> records = new ArrayList<>();
    Decoder decoder = destination.decoder().orElseThrow();
    Stream.of(bodies)
        .forEach(
            body ->
                decoder.recordsOf(
                    event("t", MIDNIGHT, body), record -> records.add(new String(record, UTF_8))));
    return records;
  }

  List<String> quarantine() throws IOException {
    List<String> reasons = new ArrayList<>();
    for (String name : storage.list("/_quarantine")) {
      try (InputStream in = storage.open("/_quarantine/" + name)) {
        new String(in.readAllBytes(), UTF_8)
            .lines()
            .map(line -> QuarantinedEvent.parse(line.getBytes(UTF_8)).orElseThrow())
            .forEach(event -> reasons.add(event.reason() + ": " + event.detail()));
      }
    }
    return reasons;
  }

  @Override
  public void close() throws IOException {
    try (Storage last = storage;
        Warehouse other = engine) {
      writer.release();
      store.close();
    }
  }

  /** Returns what the command says of it. */
  List<String> retire(String name) throws IOException {
    try (SinkAdmin.Connection admin = admin()) {
      return admin.retire(name, /* completes= */ false, news -> {}).others();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** What {@code wait} says of the tables, leaving out that no agent runs. */
  List<String> holdsBefore(long millis) throws IOException {
    try (SinkAdmin.Connection admin = admin()) {
      return admin.completeness(millis, /* isOnlySink= */ false).holds().stream()
          .filter(hold -> hold.kind() != HoldRow.Kind.NO_LEDGER)
          .map(HoldRow::message)
          .toList();
    }
  }

  QuarantineHolds quarantineHolds() {
    return new QuarantineHolds(destination, destination.ledgersOn(storage));
  }
}
