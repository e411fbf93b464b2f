package io.dateline.iceberg.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManifestCacheTest {
  @Test
  void forgetsWhatWasUsedLongestAgoOnceItHasTooManyPeriods() {
    ManifestCache<Integer> cache = new ManifestCache<>(1000);
    cache.put("used", periods(400));
    cache.put("replaced", periods(400));
    assertThat(cache.get("used")).isPresent();

    cache.put("new", periods(400));
    cache.put("too large", periods(1000));

    assertThat(List.of("used", "replaced", "new", "too large"))
        .filteredOn(path -> cache.get(path).isPresent())
        .containsExactly("used", "new");
  }

  private static Map<String, Integer> periods(int count) {
    return IntStream.range(0, count)
        .boxed()
        .collect(Collectors.toMap(String::valueOf, each -> each));
  }
}
