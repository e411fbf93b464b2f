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

class SimulationTest {
  /** {@code -Ddateline.seeds=100000} makes a longer run. */
  private static final int SEEDS = Integer.getInteger("dateline.seeds", 400);

  /** A run stops at the first seed that catches the mutant. */
  private static final int MUTANT_SEEDS = 1000;

  @Test
  void theProtocolHoldsUnderEveryFault() {
    LongStream.range(0, SEEDS).forEach(new Simulation());
    LongStream.range(0, SEEDS / 4).forEach(new Simulation.InBackground());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          list before naming a record | RenamingRegister | newestOf(names) != expected | false
          a lost name is no commit | RenamingRegister | return storage.nameExclusively(aside, pathOf(number)); | storage.nameExclusively(aside, pathOf(number)); return true;
          prune aside files first | RenamingRegister | List.of(ASIDE, RECORD) | List.of(RECORD)
          a fenced writer cannot update | Membership | !current.writers().containsKey(id) | false
          a claim fences the owner | Membership | .fence(current.ownersOf(claim.streams())) | .fence(Set.of())
          read the group inside the claim | Membership | state = ledger.update(current -> { Claim.Starts starts = claim.resolver().resolve(current.positions()); | Claim.Starts starts = claim.resolver().resolve(ledger.read().positions()); state = ledger.update(current -> {
          commit before publishing | Membership | state = queue.commit( | publishing.publish(changed.stream().filter(StagedFile::closed).toList()); state = queue.commit(
          a closed file stays listed until it is gone | Membership | published = publishing.publish(closedFiles()); | publishing.publish(closedFiles()); published = Set.copyOf(closedFiles());
          an orphan stays listed until it is gone | OrphanRecovery | current.withoutFiles(recovered) | current.withoutFiles(Set.copyOf(closed))
          a copy needs its orphan still listed | OrphanRecovery | .filter(copy -> state.isOrphan(copy.name())) | .filter(copy -> true)
          expired writers are fenced | Membership | renewed.fence(expired) | renewed
          a fenced writer loses its place in the queue | QueueEntry | isWhole() && listed != null && listed.beat() + 1 == beat | isWhole() && (listed == null ? true : listed.beat() + 1 == beat)
          a queued checkpoint is no commit | CheckpointQueue | if (own.isIn(current.state())) | if (entry != null)
          copy only the committed length | Staging | long left = orphan.length(); | long left = Math.max(orphan.length(), in.available());
          list staging before reading the ledger | Staging | List<String> names = list(); LedgerState state = ledger.read(); | LedgerState state = ledger.read(); List<String> names = list();
          sweep spares orphans | LedgerState | isOrphan(stagedName); | false;
          sync before committing | OpenFile | output().sync(); | output();
          a heartbeat moves no position | Checkpointer | member.checkpoint(Map.of(), List.of(), evidence) | member.checkpoint(progress, List.of(), evidence)
          a heartbeat is no commit | Checkpointer | this::updated); | () -> { unstoredBatches = 0; updated(); });
          sync before publishing | OpenFile | output().finish(); | output();
          """)
  void removingARuleIsCaught(
      String rule, String className, String original, String replacement, @TempDir Path scratch)
      throws Exception {
    assertCaught(rule, Mutant.of(className, original, replacement, scratch), Simulation.class);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a checkpoint has the positions of its cut | Checkpointer | member.checkpoint(reached, cut.write(), evidence); | var synced = cut.write(); reached.putAll(progress); member.checkpoint(reached, synced, evidence);
          later batches are not acknowledged | Checkpointer | unstoredBatches -= batches; | unstoredBatches = 0;
          a release waits for the checkpoint | Checkpointer | beginCheckpoint(); jobs.awaitAll(); | beginCheckpoint();
          a later file is not published | StagedOffsets | each.getValue().number() <= lastCutNumber | true
          """)
  void removingARuleOfTheBackgroundIsCaught(
      String rule, String className, String original, String replacement, @TempDir Path scratch)
      throws Exception {
    assertCaught(
        rule, Mutant.of(className, original, replacement, scratch), Simulation.InBackground.class);
  }

  private static void assertCaught(String rule, Mutant mutant, Class<? extends LongConsumer> type)
      throws Exception {
    try (mutant) {
      LongConsumer simulation = mutant.simulation(type);
      assertThatThrownBy(() -> LongStream.range(0, MUTANT_SEEDS).forEach(simulation), rule)
          .isInstanceOf(AssertionError.class)
          .hasMessageMatching(
              "(?s)seed \\d+:\\s*\\[(lost|doubled|partial file|left in staging|unrecoverable|false receipt).*");
    }
  }
}
