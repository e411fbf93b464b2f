package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.engine.testing.Mutant;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableSimulationTest {
  private static final int SEEDS = Integer.getInteger("dateline.seeds", 200);
  private static final int MUTANT_SEEDS = 1000;

  @Test
  void theProtocolHoldsUnderEveryFault() {
    LongStream.range(0, SEEDS).forEach(new Simulation.OnTables());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a file keeps its number | TableState | && !next.containsKey(file.name()) | && true
          a commit carries its number | TableCommit | Map.of(ledgerId, own.getMax()) | Map.of()
          committed batches are left out | TableCommit | batches.getOrDefault(file.name(), 0L) > marker | batches.containsKey(file.name())
          earlier batches are committed too | TableCommit | List<StagedFile> due = numbered.files() | List<StagedFile> due = ownIn(numbered)
          a refused commit is no commit | TableCommit | current.completeMillis())) { | current.completeMillis()) ? true : true) {
          the ledger knows before a file goes | TablePublisher | update(numbered, commits, TableCommit::record) | numbered
          a failure keeps its files listed | TablePublisher | failed.files().forEach(file -> failures.put(file, failure)); | failed.files();
          """)
  void removingARuleIsCaught(
      String rule, String className, String original, String replacement, @TempDir Path scratch)
      throws Exception {
    try (Mutant mutant = Mutant.of(className, original, replacement, scratch)) {
      LongConsumer simulation = mutant.simulation(Simulation.OnTables.class);
      assertThatThrownBy(() -> LongStream.range(0, MUTANT_SEEDS).forEach(simulation), rule)
          .isInstanceOf(AssertionError.class)
          .hasMessageMatching(
              "(?s)seed \\d+:\\s*\\[(lost|doubled|held|left in staging|false receipt).*");
    }
  }
}
