package io.dateline.engine.route;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.dateline.engine.testing.Mutant;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteSimulationTest {
  /** {@code -Ddateline.seeds=100000} makes a longer run. */
  private static final int SEEDS = Integer.getInteger("dateline.seeds", 210);

  /** A run stops at the first seed that catches the mutant. */
  private static final int MUTANT_SEEDS = 1000;

  @Test
  void routesKeepTheirPromisesUnderEveryFault() {
    LongStream.range(0, SEEDS).forEach(new RouteSimulation());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          a new session starts the source again ; SessionLoop ; isStarted = false ; isStarted = isStarted ; doubled|lost|stuck
          a batch is stored only by a checkpoint ; SinkWorker ; writer.checkpointIfDue(urgency) ; writer.checkpointIfDue(urgency) || true ; lost
          a checkpoint lacks the later batches ; SinkWorker ; storedAllTakenBut(checkpoint.laterBatches()) ; storedAllTakenBut(0) ; lost
          batches leave the pool in order ; InterceptorQueue ; pending.addLast(added) ; pending.addFirst(added) ; doubled|lost
          a small batch waits its turn ; InterceptorQueue ; pending.isEmpty() && !pool ; !pool ; doubled|lost
          start at the lowest position ; HopSession ; a.offset() <= b.offset() ; a.offset() >= b.offset() ; lost
          a stream that a branch lacks starts at 0 ; HopSession ; new Position(0, position.fingerprint()) ; position ; lost
          a branch skips what it has ; HopSession ; withoutWhatItHas(queue, part) ; part ; doubled
          a branch's position never goes back ; HopSession ; caughtUp ? batch.reached() : has ; batch.reached() ; doubled
          acknowledge what all have stored ; HopSession ; Math.min(least, queue.storedBatches()) ; queue.storedBatches() ; lost
          a required optional channel stores first ; Dispatcher ; && !queue.isNeeded() ; && true ; lost
          a group keeps a batch until it is stored ; GroupQueue ; numberInTask <= queue.storedBatches() ; numberInTask <= queue.takenBatches() ; lost
          a failed member's batches go to the others ; GroupQueue ; unsent.addAll(held) ; held.size() ; stuck
          a group acknowledges in order ; GroupQueue ; inFlight.element().unstored == null ; inFlight.getLast().unstored == null ; lost
          a member's positions say nothing of the start ; GroupQueue ; resolve(Map.of()) ; resolve(stored) ; lost
          """)
  void removingARuleIsCaught(
      String rule,
      String className,
      String original,
      String replacement,
      String violation,
      @TempDir Path scratch)
      throws Exception {
    try (Mutant mutant = Mutant.of(className, original, replacement, scratch)) {
      LongConsumer simulation = mutant.simulation(RouteSimulation.class);

      assertThatThrownBy(() -> LongStream.range(0, MUTANT_SEEDS).forEach(simulation), rule)
          .hasMessageMatching("(?s)seed \\d+: \\[(" + violation + ").*");
    }
  }
}
