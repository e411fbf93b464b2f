package io.dateline.iceberg;

import static io.dateline.iceberg.Rig.MIDNIGHT;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.metrics.Counters;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows follow a table's schema and partitioning. DuckDB reads them back. */
class ColumnsIT {
  private static final Types.LongType LONG = Types.LongType.get();
  private static final Types.StringType STRING = Types.StringType.get();

  @TempDir Path dir;

  @Test
  void aNewTableIsPartitionedByTheLocalHourAndGrowsWithItsKeys() throws IOException {
    try (Rig rig = new Rig(dir, "partition", "hour").start()) {
      rig.land(
          "Order-Items",
          MIDNIGHT - 1,
          "{'id':1,'items':[{'sku':'a'}],'dt':'wrong','event_time':5}");
      rig.land(
          "order_items",
          MIDNIGHT,
          "{'ID':2,'items':[{'sku':'b','qty':2.5}],'paid':true}",
          "{'id':'n/a'}");

      assertThat(rig.read("order_items").columns())
          .containsExactly(
              Map.entry("event_time", "timestamptz"),
              Map.entry("dt", "date"),
              Map.entry("hour", "int"),
              Map.entry("id", "long"),
              Map.entry("items", "list"),
              Map.entry("_rescued", "string"),
              Map.entry("paid", "boolean"));
      assertThat(
              rig.rows(
                  "order_items",
                  "concat_ws(' ', epoch_ms(event_time) - "
                      + MIDNIGHT
                      + ", id, to_json(items), _rescued)"))
          .containsExactlyInAnyOrder(
              "2022-06-07/23 -1 1 [{'sku':'a'}] {'dt':'wrong','event_time':5}",
              "2022-06-08/0 0 2 [{'sku':'b','qty':2.5}]",
              "2022-06-08/0 0 {'id':'n/a'}");
      assertThat(rig.counters.value(Counters.RESCUED)).isOne();
      assertThat(rig.list("/ods.order_items/dt=2022-06-08")).containsExactly("hour=00");
    }
  }

  @Test
  void anExistingTableKeepsItsTypesAndGetsItsOwnPartitions() throws IOException {
    Schema schema =
        new Schema(
            required(1, "id", Types.IntegerType.get()),
            optional(2, "ts", Types.TimestampType.withZone()),
            optional(3, "paid_at", Types.TimestampType.withoutZone()),
            optional(4, "price", Types.DecimalType.of(9, 2)),
            optional(
                5,
                "shop",
                Types.StructType.of(
                    optional(10, "city", STRING), optional(11, "logo", Types.BinaryType.get()))),
            optional(6, "tags", Types.MapType.ofRequired(12, 13, STRING, LONG)),
            optional(7, "event_time", STRING),
            optional(8, "dt", STRING));
    String whole =
        "{'id':34,'ts':1654617600123,'Paid-At':'2022-06-08 07:00:00','price':12.5,'shop':{'city':'上海市','logo':'x','floor':3},'tags':{'a':1},'event_time':'noon'}";
    String misfit = "{'id':35,'ts':'soon','price':0.001,'shop':7}";
    try (Rig rig = new Rig(dir).start()) {
      rig.create(
          "t",
          schema,
          PartitionSpec.builderFor(schema)
              .identity("dt")
              .hour("ts")
              .bucket("id", 16)
              .truncate("shop.city", 2)
              .build(),
          Map.of());
      rig.land("t", MIDNIGHT, whole, misfit, "{'ts':1654617600}", "{'id':36,'tags':{'a':null}}");

      // The specification gives the hash of 34 as 2017239379, which is in bucket 3.
      assertThat(
              rig.rows(
                  "t",
                  "concat_ws(' ', id, epoch_ms(ts), paid_at, price, shop.floor, to_json(tags), event_time, epoch_ms(_event_time), _rescued)"))
          .containsExactlyInAnyOrder(
              "2022-06-08/459616/3/上海 34 1654617600123 2022-06-08 07:00:00 12.50 3 {'a':1} noon 1654617600000 {'shop':{'logo':'x'}}",
              "2022-06-08/null/%d/null 35 1654617600000 {'ts':'soon','price':0.001,'shop':7}"
                  .formatted(Transforms.bucket(16).bind(LONG).apply(35L)));
      assertThat(rig.quarantine())
          .satisfiesExactly(
              line ->
                  assertThat(line)
                      .startsWith(
                          "missing_value: ods.t requires a value of the type int in its column id."),
              line -> assertThat(line).contains("its column tags.value."));
      assertThat(rig.recordsIn("/ods.t/dt=2022-06-08"))
          .containsExactlyInAnyOrderElementsOf(rig.recordsOf(whole, misfit));
    }
  }

  @Test
  void aColumnThatAnotherEngineAddsMeanwhileKeepsItsType() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT, "{'id':1}");
      rig.write("t", MIDNIGHT, "{'id':2,'code':7,'note':'x'}");
      rig.engine("t").updateSchema().addColumn("code", STRING).commit();
      rig.commit();

      assertThat(rig.read("t").columns())
          .containsEntry("code", "string")
          .containsEntry("note", "string");
      assertThat(rig.rows("t", "concat_ws(' ', id, _rescued)"))
          .containsExactlyInAnyOrder("2022-06-08 1", "2022-06-08 2 {'code':7}");
    }
  }

  @Test
  void aFileThatAnotherEngineHasMadeOfTwoDaysShowsInEachWithItsOwnRows() throws IOException {
    Schema schema = new Schema(optional(1, "id", LONG));
    try (Rig rig = new Rig(dir).start()) {
      rig.create("t", schema, PartitionSpec.unpartitioned(), Map.of("format-version", "1"));
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      rig.land("t", MIDNIGHT, "{'id':2}");
      assertThat(rig.list("/ods.t")).containsExactly("dt=2022-06-07", "dt=2022-06-08");

      OtherEngine.joinAllFiles(rig.engine("t"), dir);

      assertThat(rig.read("t").files()).hasSize(1);
      assertThat(rig.recordsIn("/ods.t/dt=2022-06-07")).isEqualTo(rig.recordsOf("{'id':1}"));
      assertThat(rig.recordsIn("/ods.t/dt=2022-06-08")).isEqualTo(rig.recordsOf("{'id':2}"));
    }
  }

  @Test
  void headersThatWouldMakeTooManyTablesOrNoNameAreQuarantined() throws IOException {
    try (Rig rig = new Rig(dir, "table", "%{t}.logs", "maxTables", "2").start()) {
      for (String namespace : List.of("_hidden", "ods", "../b", "a.b", "c")) {
        rig.write(namespace, MIDNIGHT, "{'id':1}");
      }
      rig.commit();

      assertThat(rig.list("/")).containsExactlyInAnyOrder("ods.logs", "a_b.logs");
      assertThat(rig.quarantine())
          .hasSize(3)
          .allMatch(line -> line.startsWith("bad_header"))
          .last()
          .asString()
          .contains("iceberg.maxTables");
    }
  }

  @Test
  void aKeyWithANameThatIcebergKeepsForItselfIsRescued() throws IOException {
    Schema schema = new Schema(optional(1, "id", LONG));
    String body = "{'id':34,'id_bucket':1,'_deleted':true,'_FILE':'f','n':{'_pos':2}}";
    try (Rig rig = new Rig(dir).start()) {
      rig.create("t", schema, PartitionSpec.builderFor(schema).bucket("id", 16).build(), Map.of());
      rig.land("t", MIDNIGHT, body);

      assertThat(rig.read("t").columns()).containsOnlyKeys("id", "n", "event_time", "_rescued");
      assertThat(rig.rows("t", "concat_ws(' ', n._pos, _rescued)"))
          .containsExactly("3 2 {'id_bucket':1,'_deleted':true,'_FILE':'f'}");
      assertThat(rig.recordsIn("/ods.t/dt=2022-06-08")).isEqualTo(rig.recordsOf(body));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "gzip"})
  void filesHaveTheTablesLevelOfCompression(String codec) throws IOException {
    String[] bodies =
        IntStream.range(0, 2000)
            .mapToObj(id -> "{'text':'order %d of user %d'}".formatted(id, id * id % 1009))
            .toArray(String[]::new);
    try (Rig rig = new Rig(dir, "tableProperties.write.parquet.compression-codec", codec).start()) {
      List<Long> sizes = new ArrayList<>();
      for (String level : List.of("1", "19")) {
        String table = "level" + level;
        rig.land(table, MIDNIGHT - 1, bodies[0]);
        rig.engine(table).updateProperties().set("write.parquet.compression-level", level).commit();
        rig.land(table, MIDNIGHT, bodies);
        assertThat(rig.rows(table, "text")).hasSize(2001);
        sizes.add(
            Long.parseLong(rig.engine(table).currentSnapshot().summary().get("added-files-size")));
      }
      assertThat(sizes.get(1)).isLessThan(sizes.get(0) * 95 / 100);
    }
  }

  @Test
  void aTableThatCannotBeFilledHoldsOnlyItself() throws IOException {
    long nextWeek = MIDNIGHT + Duration.ofDays(7).toMillis();
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      rig.engine("t").updateSchema().addColumn("key", Types.BinaryType.get()).commit();
      rig.engine("t").updateSpec().addField("key").commit();
      rig.write("t", MIDNIGHT, "{'id':2}");
      rig.land("other", MIDNIGHT, "{'id':3}");
      rig.commit();

      assertThat(rig.rows("other", "id")).hasSize(1);
      assertThat(rig.quarantine())
          .singleElement()
          .asString()
          .startsWith("table_refused: Cannot write to ods.t: it is partitioned by key");
      assertThat(rig.mark("t", nextWeek)).isTrue();
      assertThat(rig.read("t").property("dateline.complete-until"))
          .contains("2022-06-08T00:00:00+08:00");
      assertThat(rig.holdsBefore(nextWeek))
          .singleElement()
          .asString()
          .contains("ods.t", "quarantine replay");
    }
  }

  @Test
  void aPeriodWhoseEventsWereAllQuarantinedIsOwedItsMarkerAfterAReplay() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      Partition day =
          new Partition(
              "/ods.t/dt=2022-06-07", "/ods.%{t}/dt=%Y-%m-%d", MIDNIGHT, "", Map.of(), true, false);
      rig.ledger("agent")
          .update(
              state ->
                  state.withCompletion(
                      each ->
                          each.with(
                              List.of(
                                  new PendingAction(PendingAction.Kind.QUARANTINED, day, "", 1)))));
      rig.quarantineHolds().liftReplayed();
      assertThat(rig.ledgers().actions())
          .containsExactly(PendingAction.of(PendingAction.Kind.MARK, day));
    }
  }
}
