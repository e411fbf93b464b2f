package io.dateline.chaos.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.chaos.rig.Extra;
import io.dateline.chaos.rig.Setup;
import io.dateline.chaos.rig.Sink;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanTest {
  @Test
  void theSeedFixesThePlan() {
    assertThat(rounds(7)).isEqualTo(rounds(7)).isNotEqualTo(rounds(8));
  }

  @Test
  void twentyRoundsHoldEveryKindAndNoneHitsAVictimTwice() {
    for (long seed = 0; seed < 50; seed++) {
      assertThat(rounds(seed).stream().flatMap(List::stream).map(Fault::kind))
          .containsAll(EnumSet.range(Kind.KILL_LANDER, Kind.SPACE_QUOTA));
      for (List<Fault> round : rounds(seed)) {
        assertThat(round.stream().map(fault -> fault.kind().target() + " " + fault.victim()))
            .doesNotHaveDuplicates();
      }
    }
  }

  @Test
  void eachSinkGetsTheFaultsOfItsOwnServers() {
    assertThat(kinds(Setup.PLAIN)).isEqualTo(EnumSet.range(Kind.KILL_LANDER, Kind.SPACE_QUOTA));
    assertThat(kinds(Setup.of(Sink.ICEBERG, Extra.REPAIR)))
        .contains(
            Kind.KILL_CATALOG, Kind.FREEZE_CATALOG, Kind.LOST_ANSWERS, Kind.SAFE_MODE, Kind.REPAIR)
        .doesNotContain(Kind.FREEZE_BUCKET);
    assertThat(kinds(Setup.of(Sink.S3)))
        .contains(Kind.FREEZE_BUCKET)
        .doesNotContain(Kind.SAFE_MODE, Kind.KILL_CATALOG, Kind.REPAIR);
  }

  @Test
  void eachExtraBringsItsOwnFaults() {
    assertThat(kinds(Setup.of(Sink.GZIP, Extra.REPLICATED_HDFS)))
        .containsAll(EnumSet.range(Kind.FAIL_OVER, Kind.FREEZE_STANDBY));
    assertThat(kinds(Setup.of(Sink.GZIP, Extra.COLLECTORS, Extra.CLOCKS, Extra.FULL_DISKS)))
        .containsAll(EnumSet.range(Kind.EXPIRE_COLLECTOR, Kind.FILL_TAILER_DISK))
        .doesNotContain(Kind.KILL_BROKER, Kind.FREEZE_BROKER, Kind.FENCE_LANDER);
    assertThat(kinds(Setup.of(Sink.GZIP, Extra.SLIPS)))
        .containsAll(EnumSet.range(Kind.FORGET_ZONE, Kind.RECOVER));
  }

  @Test
  void aRoundSparesTwoOfThreeReplicas() {
    Plan plan =
        new Plan(
            1, Setup.of(Sink.GZIP, Extra.REPLICATED_KAFKA, Extra.REPLICATED_HDFS, Extra.DENSE));
    List<List<Fault>> rounds = Stream.generate(plan::nextRound).limit(100).toList();

    for (Kind.Target target : List.of(Kind.Target.BROKER, Kind.Target.DATA_NODE)) {
      Predicate<Fault> strikes = fault -> fault.kind().target() == target;
      assertThat(rounds).noneMatch(round -> round.stream().filter(strikes).count() > 1);
      assertThat(rounds.stream().flatMap(List::stream).filter(strikes).map(Fault::victim))
          .containsOnly(0, 1, 2);
    }
  }

  private static Set<Kind> kinds(Setup setup) {
    return Stream.generate(new Plan(1, setup)::nextRound)
        .limit(40)
        .flatMap(List::stream)
        .map(Fault::kind)
        .collect(Collectors.toSet());
  }

  private static List<List<Fault>> rounds(long seed) {
    return Stream.generate(new Plan(seed, Setup.PLAIN)::nextRound).limit(20).toList();
  }
}
