package io.dateline.landing.sink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.engine.testing.Mutant;
import io.dateline.landing.sink.CompactionSimulation.Scenario;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionSimulationTest {
  private static final int SEEDS = Integer.getInteger("dateline.seeds", 40);

  /** A run stops at the first seed that catches the mutant. Each starts where one is known to. */
  private static final int MUTANT_SEEDS = 500;

  @Test
  void noReaderSeesAnEventTwiceOrMissesOneBehindTheMarker() {
    LongStream.range(0, SEEDS).forEach(new CompactionSimulation());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          delete before publishing              | COMMANDS     | 0  | Swap           | deleteAll(merge.inputs()); | lease.publish(merge.output().get()); deleteAll(merge.inputs());
          commit before deleting                | COMMANDS     | 23 | Swap           | finish(lease.commit(output, names)); | deleteAll(names); finish(lease.commit(output, names));
          the inputs are still there            | COMMANDS     | 3  | Swap           | lengths.getOrDefault(input.name(), -1L) != input.length() | false
          the marker goes aside                 | COMMANDS     | 0  | Swap           | markers.isEmpty() | true
          only the holder puts it back          | COMMANDS     | 1130 | Swap           | lease.renew(); boolean needsMarker | boolean needsMarker
          a fenced holder cannot commit         | COMMANDS     | 15 | MergeLease     | merge.holder().equals(id) && current.writers().containsKey(id) | true
          a successor finishes the swap         | COMMANDS     | 7  | MergeLease     | .heldBy(id) | .heldBy(id).withoutOutput()
          sweep spares the output               | COMMANDS     | 15 | LedgerState    | output.name().equals(stagedName) | false
          a merge holds the wait                | COMMANDS     | 0  | CompletionRule | Stream.of(files, actions, merges) | Stream.of(files, actions)
          a merge that is owed holds it too     | AGENTS       | 2  | CompletionRule | Optional.of(Hold.of(Hold.Kind.UNMERGED, directory)) | Optional.empty()
          the holder sees that it is still owed | MIXED_AGENTS | 50 | CompactionTask | own.read().completion().actions().stream().anyMatch(Compactor.merging(partition)) | true
          """)
  void removingARuleIsCaught(
      String rule,
      Scenario scenario,
      int firstSeed,
      String className,
      String original,
      String replacement,
      @TempDir Path scratch)
      throws Exception {
    try (Mutant mutant = Mutant.of(className, original, replacement, scratch)) {
      LongConsumer simulation = mutant.simulation(CompactionSimulation.class);

      assertThatThrownBy(
              () ->
                  LongStream.range(firstSeed, firstSeed + MUTANT_SEEDS)
                      .map(scenario::seed)
                      .forEach(simulation),
              rule)
          .hasMessageMatching("(?s)seed \\d+:\\s*\\[(lost|doubled|hidden|changed).*");
    }
  }
}
