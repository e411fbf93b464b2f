package io.dateline.iceberg;

import static io.dateline.iceberg.Rig.MIDNIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.Sink;
import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.admin.SinkStatus;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.Tables;
import io.dateline.testkit.IcebergCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Iceberg's reference catalog, which refuses what a test tells it to. Each has its own namespace.
 */
class RestCatalogIT {
  private static final long NEXT_WEEK = MIDNIGHT + Duration.ofDays(7).toMillis();
  @TempDir static Path dir;
  private static IcebergCatalog catalog;
  private static RefusingFront front;
  private static int namespaces;
  private final String namespace = "db" + namespaces++;

  @BeforeAll
  static void start() throws IOException {
    catalog = IcebergCatalog.start(dir);
    front = new RefusingFront(catalog.uri());
  }

  @AfterAll
  static void stop() throws IOException {
    front.close();
    catalog.close();
  }

  @BeforeEach
  void mend() {
    front.refuseNothing();
  }

  @ParameterizedTest
  @ValueSource(strings = {".*/tables/bad .*", "POST .*\"name\":\"bad\".*"})
  void aTableThatMayNotBeReadOrCreatedHoldsOnlyItself(String refused) throws IOException {
    try (Rig rig = rigFor("%{t}").start()) {
      front.refuse(403, refused);
      rig.write("bad", MIDNIGHT, "{'id':1}");
      rig.land("good", MIDNIGHT, "{'id':2}");
      rig.land("bad", MIDNIGHT, "{'id':3}");

      assertThat(rowsIn("good")).isOne();
      assertThat(rig.quarantine())
          .hasSize(2)
          .allMatch(line -> line.matches("table_refused: Cannot .*bad.*Forbidden.*"));
      assertThat(rig.holdsBefore(NEXT_WEEK))
          .singleElement()
          .asString()
          .contains(namespace + ".bad", "2 events", "quarantine replay");
    }
  }

  @Test
  void aTableThatMayNotBeCommittedToKeepsItsFilesStagedAndItsNewKeysInTheQuarantine()
      throws IOException {
    try (Rig rig = rigFor("%{t}").start()) {
      rig.land("bad", MIDNIGHT, "{'id':1}");
      front.refuse(403, "POST .*/tables/bad .*");
      rig.write("bad", MIDNIGHT, "{'id':2}");
      rig.land("good", MIDNIGHT, "{'id':3}");
      assertThat(rig.quarantine()).isEmpty();

      Storage.Work withNewKey =
          () -> {
            rig.write("bad", MIDNIGHT, "{'id':4,'new':1}");
            rig.land("good", MIDNIGHT, "{'id':5}");
          };
      // Only the file's end shows that the column is refused. The source then reads it all again.
      assertThatThrownBy(withNewKey::run).hasMessageContaining("Forbidden");
      rig.restart();
      withNewKey.run();
      withNewKey.run();
      assertThat(List.of(rowsIn("bad"), rowsIn("good"))).containsExactly(1L, 3L);
      assertThat(rig.quarantine()).hasSize(2);

      front.refuseNothing();
      rig.land("bad", MIDNIGHT, "{'id':6,'new':1}");
      rig.restart();
      assertThat(rowsIn("bad")).isEqualTo(3);
    }
  }

  @ParameterizedTest
  @CsvSource({"%{t}, 403, .*", "%{t}, 503, .*/tables/t .*", "t, 403, .*/tables/t .*"})
  void itWaitsForAWholeCatalogAnOutageOrItsOnlyTable(String table, int status, String refused)
      throws IOException {
    try (Rig rig = rigFor(table).start()) {
      front.refuse(status, refused);
      assertThatThrownBy(() -> rig.land("t", MIDNIGHT, "{'id':1}"))
          .hasMessageContaining("Cannot load " + namespace + ".t");
      front.refuseNothing();
      rig.restart();
      rig.land("t", MIDNIGHT, "{'id':1}");
      assertThat(rowsIn("t")).isOne();
      assertThat(rig.quarantine()).isEmpty();
    }
  }

  @Test
  void aRefusedCommitIsRepeatedOnlyOnTheVersionThatWasRead() throws IOException {
    try (Rig rig = rigFor("%{t}").start()) {
      rig.land("t", MIDNIGHT, "{'id':1}");
      Tables.Table frozen = rig.tables().find(namespace + ".t").orElseThrow();
      rig.land("t", MIDNIGHT, "{'id':2}");
      front.refuse(403, "POST .*/tables/t .*");
      assertThatThrownBy(() -> frozen.commit(List.of(), Map.of("ledger", 1L), 0))
          .hasMessageContaining("Forbidden");
      front.refuseNothing();

      assertThat(frozen.commit(List.of(), Map.of("ledger", 1L), 0)).isFalse();
    }
  }

  @Test
  void statusShowsTheOtherTablesBesideOneThatMayNotBeRead() throws IOException {
    try (Rig rig = rigFor("%{t}").start()) {
      rig.write("bad", MIDNIGHT, "{'id':1}");
      rig.land("good", MIDNIGHT, "{'id':2}");
      front.refuse(403, ".*/tables/bad .*");
      try (SinkAdmin.Connection admin = rig.admin()) {
        SinkStatus status = admin.status(1, OptionalLong.empty());
        assertThat(status.partitions())
            .anyMatch(row -> row.partition().contains("good") && row.events() == 1);
        assertThat(status.notes())
            .singleElement()
            .asString()
            .contains(namespace + ".bad", "Forbidden");
      }
      front.refuseNothing();
    }
  }

  @Test
  void readingCreatesNoNamespaceAndSeesOneThatAppears() throws IOException {
    Rig unstarted = rigFor("%{t}");
    assertThat(unstarted.configure().flatMap(Sink::admin).orElseThrow().learnZone()).isFalse();
    try (SinkAdmin.Connection early = unstarted.admin()) {
      assertThat(early.status(1, OptionalLong.empty()).writers()).isEmpty();
      assertThat(early.completeness(MIDNIGHT, /* isOnlySink= */ true).holds()).isNotEmpty();
      assertThat(catalog.send("GET", "/v1/namespaces/" + namespace, "")).isEmpty();

      try (Rig rig = unstarted.start()) {
        rig.land("t", MIDNIGHT, "{'id':1}");
        SinkStatus status = early.status(1, OptionalLong.empty());
        assertThat(status.writers()).hasSize(1);
        assertThat(status.partitions()).hasSize(1);
      }
    }
  }

  @Test
  void messagesNameTheStatesRealPlace() throws IOException {
    try (Rig rig = rigFor("%{t}").start();
        SinkAdmin.Connection admin = rig.admin()) {
      String state = "/" + namespace + "/_dateline-iceberg/";
      rig.land("", MIDNIGHT, "{'id':1}");
      assertThat(admin.status(1, OptionalLong.empty()).path()).startsWith("file:").contains(state);
      assertThat(rig.counters.readings().quarantine().rows())
          .singleElement()
          .asString()
          .contains(state + "_quarantine");
    }
  }

  private Rig rigFor(String table) {
    return new Rig(
        dir, "catalog.type", "rest", "catalog.uri", front.uri(), "table", namespace + "." + table);
  }

  private long rowsIn(String table) throws IOException {
    return catalog.table(namespace + "." + table).orElseThrow().totalRecords();
  }
}
