package io.dateline.flume;

import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Interceptor;
import io.dateline.api.event.Batch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelismTest {
  private static final String PLUGIN = BridgeAgent.PLUGINS + "Numbering";

  private final Bridge bridge = new Bridge(List.of(BridgeAgent.TEST_CLASSES));

  @Test
  void onlyFlumesOwnCodeRunsOnEveryCoreUnasked() {
    assertThat(configure(PLUGIN, Map.of()).parallelism()).isEqualTo(1);
    assertThat(configure("static", Map.of()).parallelism()).isEqualTo(Interceptor.EVERY_CORE);
    Map<String, String> withUsersClass =
        Map.of(
            "regex",
            "(.)",
            "serializers",
            "s",
            "serializers.s.name",
            "h",
            "serializers.s.type",
            BridgeAgent.PLUGINS + "Unchanged");
    assertThat(configure("regex_extractor", withUsersClass).parallelism()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"8", "auto"})
  void aPluginsOwnKeyMeansNothingToDateline(String value) {
    assertThat(configure(PLUGIN, Map.of("parallelism", value)).parallelism()).isEqualTo(1);
    assertThat(bridge.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"dateline.paralelism", "Dateline.Parallelism"})
  void aMisspeltKeyIsWarnedOf(String key) {
    assertThat(configure(PLUGIN, Map.of(key, "4")).parallelism()).isEqualTo(1);
    assertThat(bridge.problems())
        .containsExactly("means nothing to Dateline. Did you mean dateline.parallelism?");
  }

  @Test
  void callsAtTheSameTimeGoToInstancesOfTheirOwn() {
    Interceptor interceptor = configure(PLUGIN, Map.of("dateline.parallelism", "2"));
    assertThat(interceptor.parallelism()).isEqualTo(2);
    interceptor.start();
    CompletableFuture<Batch> other =
        CompletableFuture.supplyAsync(
            () -> interceptor.intercept(Batches.of("a", "b")), task -> new Thread(task).start());
    assertThat(Batches.bodies(interceptor.intercept(Batches.of("c", "d"))))
        .containsExactly("1", "2");
    assertThat(Batches.bodies(other.join())).containsExactly("1", "2");
    interceptor.stop();
  }

  private Interceptor configure(String type, Map<String, String> values) {
    return bridge.configure(type, values).orElseThrow(() -> new AssertionError(bridge.problems()));
  }
}
