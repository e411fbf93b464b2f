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

class ObjectStoreSimulationTest {
  /** {@code -Ddateline.seeds=100000} makes a longer run. */
  private static final int SEEDS = Integer.getInteger("dateline.seeds", 60);

  /** A run stops at the first seed that catches the mutant. */
  private static final int MUTANT_SEEDS = 3000;

  @Test
  void theRegisterHoldsUnderEveryFault() {
    LongStream.range(0, SEEDS).forEach(new RegisterSimulation());
  }

  @Test
  void theProtocolHoldsUnderEveryFault() {
    LongStream.range(0, SEEDS).forEach(new Simulation.OnObjectStore());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          list after winning | ObjectRegister | listed.ceilingKey(number + KEPT_RECORDS) != null | false
          read only what was listed | ObjectRegister | !record.tag().equals(genuineTags.get(number)) | false
          complete only the listed upload | UploadingPublisher | state.mapFiles(file -> file.withUpload(begun.getOrDefault(file, file.upload()))) | state.mapFiles(file -> file.withUpload(begun.getOrDefault(file.withUpload(Upload.NONE), file.upload())))
          a witness tells of a load | UploadingPublisher | !pending.contains(new PendingUpload(target, file.upload().witnessId())) | true
          a witness tells of an abort | UploadingPublisher | !pending.contains(new PendingUpload(target, file.upload().witnessId())) | false
          a file in doubt is held | UploadingPublisher | case IN_DOUBT -> file.upload(); | case IN_DOUBT -> Upload.NONE;
          a repeated request may have completed it | UploadingPublisher | untried.contains(file.upload()) && failure == null | untried.contains(file.upload())
          another may have completed an orphan | UploadingPublisher | state.isOrphan(file.name()) ? file.upload() : Upload.NONE | Upload.NONE
          other uploads are aborted | UploadingPublisher | store.abortUpload(upload); | ;
          """)
  void removingARuleIsCaught(
      String rule, String className, String original, String replacement, @TempDir Path scratch)
      throws Exception {
    try (Mutant mutant = Mutant.of(className, original, replacement, scratch)) {
      LongConsumer simulation =
          mutant.simulation(
              className.equals("ObjectRegister")
                  ? RegisterSimulation.class
                  : Simulation.OnObjectStore.class);
      assertThatThrownBy(() -> LongStream.range(0, MUTANT_SEEDS).forEach(simulation), rule)
          .isInstanceOf(AssertionError.class)
          .hasMessageMatching(
              "(?s)seed \\d+:\\s*\\[(lost|doubled|stale record read|left in staging|uploads left behind|false receipt).*");
    }
  }
}
