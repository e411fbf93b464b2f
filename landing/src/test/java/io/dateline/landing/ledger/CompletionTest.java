package io.dateline.landing.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
  private static final String TEMPLATE = "/out/%Y-%m-%d";

  @ParameterizedTest
  @CsvSource({"1000,2000", "2000,1000"})
  void aLostLedgerGetsBackTheLatestSealThatAnyAgentSaw(long first, long second) {
    Completion restored = Completion.EMPTY.restoring(sealed(first)).restoring(sealed(second));

    assertThat(restored.sealedMillis(TEMPLATE)).isEqualTo(2000);
  }

  private static Completion sealed(long millis) {
    return Completion.EMPTY.withParticipants(
        Map.of(Participant.idOf(TEMPLATE, "logs"), Participant.fresh(TEMPLATE, millis)));
  }
}
