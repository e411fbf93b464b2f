package io.dateline.iceberg;

import static io.dateline.iceberg.Rig.MIDNIGHT;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.completion.Hold;
import io.dateline.landing.complete.TableSignals;
import io.dateline.landing.ledger.Completion;
import io.dateline.landing.ledger.Participant;
import io.dateline.landing.ledger.ParticipantTime;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.Roster;
import io.dateline.landing.ledger.TableState;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that are rolled back, dropped, or changed under a writer. */
class LostCommitsIT {
  @TempDir Path dir;

  @Test
  void aReadingThatHasBeenOvertakenCommitsNothing() throws IOException {
    try (Rig rig =
        new Rig(dir, "tableProperties.write.metadata.previous-versions-max", "1").start()) {
      rig.land("t", MIDNIGHT, "{'id':1}");
      Tables.Table overtaken = rig.tables().find("ods.t").orElseThrow();
      Tables.Table asleep = rig.tables().find("ods.t").orElseThrow();
      rig.land("t", MIDNIGHT, "{'id':2}");
      assertThat(overtaken.commit(List.of(), Map.of("other", 1L), 0)).isFalse();

      // By now the metadata file that it will write has been deleted as too old.
      rig.land("t", MIDNIGHT, "{'id':3}");
      rig.land("t", MIDNIGHT, "{'id':4}");
      assertThatThrownBy(() -> asleep.commit(List.of(), Map.of("other", 1L), 0))
          .hasMessageContaining("a later version");

      assertThat(rig.tables().find("ods.t").orElseThrow().batchOf("other")).isZero();
      assertThat(rig.rows("t", "id")).hasSize(4);
    }
  }

  @Test
  void anotherEnginesCommitsAndExpiryAreNoRollback() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT, "{'id':1}");
      OtherEngine.commitAndExpire(rig.engine("t"));
      OtherEngine.commitAndExpire(rig.engine("t"));
      rig.land("t", MIDNIGHT, "{'id':2}");

      assertThat(rig.rows("t", "id")).containsExactlyInAnyOrder("2022-06-08 1", "2022-06-08 2");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void aRollbackStopsOneTableUntilItIsUndoneOrAccepted(String format) throws IOException {
    try (Rig rig = new Rig(dir, "tableProperties.format-version", format).start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      long first = rig.engine("t").currentSnapshot().snapshotId();
      rig.land("t", MIDNIGHT - 1, "{'id':2}");
      rig.completeUntil("t", MIDNIGHT);
      long latest = rig.engine("t").currentSnapshot().snapshotId();

      rig.engine("t").manageSnapshots().rollbackTo(first).commit();
      rig.engine("t").newAppend().commit();
      rig.write("other", MIDNIGHT, "{'id':9}");
      rig.land("t", MIDNIGHT, "{'id':3}");
      assertThat(rig.rows("t", "id")).containsExactly("2022-06-07 1");
      assertThat(rig.rows("other", "id")).containsExactly("2022-06-08 9");
      assertThat(rig.signals().holdOn("ods.t", MIDNIGHT))
          .contains(new Hold(Hold.Kind.TABLE_ROLLED_BACK, "ods.t", Long.toString(latest), 0));

      rig.engine("t").manageSnapshots().setCurrentSnapshot(latest).commit();
      rig.commit();
      assertThat(rig.rows("t", "id")).hasSize(3);
      assertThat(rig.retire("ods.t")).isEmpty();

      rig.engine("t").manageSnapshots().rollbackTo(first).commit();
      rig.land("t", MIDNIGHT, "{'id':4}");
      assertThat(rig.retire("ods.t")).isNotEmpty();
      rig.commit();
      assertThat(rig.rows("t", "id")).containsExactlyInAnyOrder("2022-06-07 1", "2022-06-08 4");
      assertThat(rig.read("t").property("dateline.complete-until")).isEmpty();
    }
  }

  @Test
  void aDroppedTableIsNotMadeAgainInSilenceAndItsSuccessorWaitsForTheOperator() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT, "{'id':1}");
      Map<String, String> copied = new HashMap<>(rig.engine("t").properties());
      copied.keySet().removeIf(key -> !key.startsWith("dateline."));
      rig.write("t", MIDNIGHT, "{'id':2}");
      rig.drop("t");
      rig.commit();
      rig.restart();
      rig.land("t", MIDNIGHT, "{'id':3}");
      assertThat(dir.resolve("ods/t")).doesNotExist();
      assertThat(rig.quarantine())
          .singleElement()
          .asString()
          .startsWith("no_table: the table ods.t was dropped");

      rig.create(
          "t",
          new Schema(
              optional(1, "note", Types.StringType.get()),
              optional(2, "id", Types.IntegerType.get())),
          PartitionSpec.unpartitioned(),
          copied);
      rig.land("t", MIDNIGHT, "{'id':4}");
      assertThat(rig.rows("t", "id")).isEmpty();
      assertThat(rig.signals().holdOn("ods.t", MIDNIGHT))
          .contains(Hold.of(Hold.Kind.TABLE_DROPPED, "ods.t"));

      assertThat(rig.retire("ods.t")).isNotEmpty();
      rig.commit();
      rig.restart();
      assertThat(rig.rows("t", "id")).containsExactly(" 4");
      // The file with 2 has the field ids of the old table.
      assertThat(rig.ledgers().actions())
          .filteredOn(action -> action.events() > 0)
          .map(action -> action.kind() + " " + action.events())
          .containsExactlyInAnyOrder("LOST 1", "QUARANTINED 1");
      assertThat(dir).isDirectoryRecursivelyContaining("glob:**/_unlisted/*");
    }
  }

  @Test
  void aRollbackThatHasBeenSeenOutlastsTheSnapshotsThatShowedIt() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      long first = rig.engine("t").currentSnapshot().snapshotId();
      rig.land("t", MIDNIGHT - 1, "{'id':2}");
      rig.engine("t").manageSnapshots().rollbackTo(first).commit();
      assertThat(rig.mark("t", MIDNIGHT)).isFalse();

      OtherEngine.commitAndExpire(rig.engine("t"));
      assertThat(rig.mark("t", MIDNIGHT)).isFalse();
      assertThat(rig.read("t").property("dateline.complete-until")).isEmpty();

      assertThat(rig.retire("ods.t")).isNotEmpty();
      OtherEngine.commitAndExpire(rig.engine("t"));
      OtherEngine.commitAndExpire(rig.engine("t"));
      assertThat(rig.signals().holdOn("ods.t", 0)).isEmpty();
    }
  }

  @Test
  void aTableThatTwoPatternsFillIsCompleteAsFarAsTheSlowerOne() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      String template = "/ods.t/dt=%Y-%m-%d";
      long dayBefore = MIDNIGHT - Duration.ofDays(1).toMillis();
      String id = rig.engine("t").uuid().toString();
      Participant slow =
          new Participant(
              template,
              dayBefore,
              dayBefore,
              0,
              new ParticipantTime(Map.of(), 0, 0),
              new Roster(Set.of(), Set.of()),
              List.of(),
              List.of());
      rig.ledger("slow")
          .update(
              state ->
                  state
                      .withTable(
                          "ods.t", new TableState(id, template, 0, 0, Map.of(), Optional.empty()))
                      .withCompletion(
                          completion ->
                              new Completion(
                                  Map.of("slow", slow),
                                  Map.of(),
                                  List.of(),
                                  Map.of(),
                                  0,
                                  List.of())));

      assertThat(rig.mark("t", MIDNIGHT)).isTrue();
      assertThat(rig.read("t").property("dateline.complete-until"))
          .contains("2022-06-07T00:00:00+08:00");
    }
  }

  @Test
  void noDayOfATableThatWasRolledBackShowsAsComplete() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      long first = rig.engine("t").currentSnapshot().snapshotId();
      rig.land("t", MIDNIGHT - 1, "{'id':2}");
      assertThat(rig.mark("t", MIDNIGHT)).isTrue();
      assertThat(rig.statesBefore(MIDNIGHT)).containsExactly("complete");

      rig.engine("t").manageSnapshots().rollbackTo(first).commit();
      assertThat(rig.statesBefore(MIDNIGHT)).singleElement().isNotEqualTo("complete");
    }
  }

  @Test
  void retiringTheLastLedgerAlsoCompletesATableThatWasIdle() throws Exception {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("idle", MIDNIGHT - Duration.ofDays(2).toMillis(), "{'id':1}");
      rig.land("t", MIDNIGHT - 1, "{'id':2}");
      rig.commit();
      Partition day =
          new Partition(
              "/ods.t/dt=2022-06-07", "/ods.%{t}/dt=%Y-%m-%d", MIDNIGHT, "", Map.of(), true, false);
      rig.ledger("last")
          .update(
              state ->
                  state.withCompletion(
                      completion ->
                          completion.with(
                              List.of(PendingAction.of(PendingAction.Kind.MARK, day)))));

      try (SinkAdmin.Connection admin = rig.admin()) {
        admin.retire("last", /* completes= */ true, news -> {});
        assertThat(admin.completeness(MIDNIGHT, /* isOnlySink= */ false).holds()).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTableThatGoesOnIsNotCompleteWhereItMayLackEvents(boolean isDropped) throws IOException {
    long day = Duration.ofDays(1).toMillis();
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      assertThat(rig.mark("t", MIDNIGHT)).isTrue();
      long whole = rig.engine("t").currentSnapshot().snapshotId();
      rig.land("t", MIDNIGHT, "{'id':2}");
      rig.commit();
      assertThat(rig.mark("t", MIDNIGHT + day)).isTrue();
      if (isDropped) {
        rig.drop("t");
      } else {
        rig.engine("t").manageSnapshots().rollbackTo(whole).commit();
      }

      assertThat(rig.retire("ods.t")).isNotEmpty();
      rig.restart();
      rig.land("t", MIDNIGHT + 2 * day, "{'id':3}");
      rig.commit();
      assertThat(rig.mark("t", MIDNIGHT + 3 * day)).isTrue();

      assertThat(rig.read("t").property("dateline.complete-until"))
          .contains(isDropped ? "2022-06-07T00:00:00+08:00" : "2022-06-08T00:00:00+08:00");
      assertThat(rig.mark("t", MIDNIGHT + day)).isFalse();
      assertThat(rig.list("/ods.t/dt=2022-06-08")).isEmpty();
      assertThat(rig.holdsBefore(MIDNIGHT + 3 * day))
          .singleElement()
          .asString()
          .contains(
              "repair",
              "--from 2022-06-0" + (isDropped ? 7 : 8),
              "--to 2022-06-08T16:00:00Z",
              "'ods.t/*'");
      assertThat(rig.retire("ods.t")).isEmpty();
      assertThat(rig.retire("ods.t/*")).hasSize(isDropped ? 2 : 1);
    }
  }

  @Test
  void anAgentThatHasSleptThroughRollbackAndRetiringRaisesNothing() throws IOException {
    try (Rig rig = new Rig(dir).start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      long first = rig.engine("t").currentSnapshot().snapshotId();
      rig.land("t", MIDNIGHT - 1, "{'id':2}");
      rig.commit();
      String template = "/ods.%{t}/dt=%Y-%m-%d";
      rig.ledger("last")
          .update(state -> state.withCompletion(each -> each.sealingRetired(template, MIDNIGHT)));
      TableSignals asleep = rig.signals();
      rig.engine("t").manageSnapshots().rollbackTo(first).commit();
      assertThat(rig.retire("ods.t")).isNotEmpty();

      asleep.raiseToSeal(template);

      assertThat(rig.read("t").property("dateline.complete-until"))
          .contains("2022-06-07T00:00:00+08:00");
    }
  }

  /**
   * One commit leaves no room in the sequence numbers. After more, the earlier metadata files tell.
   */
  @ParameterizedTest
  @CsvSource({"2, 1, 1", "2, 3, 20", "1, 3, 20"})
  void aRollbackIsSeenThoughOthersHaveCommittedAndExpiredEverySnapshotSince(
      String format, int commits, String keptVersions) throws IOException {
    try (Rig rig =
        new Rig(
                dir,
                "tableProperties.format-version",
                format,
                "tableProperties.write.metadata.previous-versions-max",
                keptVersions)
            .start()) {
      rig.land("t", MIDNIGHT - 1, "{'id':1}");
      long first = rig.engine("t").currentSnapshot().snapshotId();
      rig.land("t", MIDNIGHT - 1, "{'id':2}");
      rig.engine("t").manageSnapshots().rollbackTo(first).commit();
      for (int commit = 0; commit < commits; commit++) {
        OtherEngine.commitAndExpire(rig.engine("t"));
      }
      rig.engine("t").updateProperties().set("comment", "one more version").commit();

      assertThat(rig.signals().holdOn("ods.t", MIDNIGHT))
          .map(Hold::kind)
          .contains(Hold.Kind.TABLE_ROLLED_BACK);
    }
  }
}
