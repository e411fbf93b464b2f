package io.dateline.iceberg.table;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What was found in manifests, by period. A merged manifest has a table's whole history and is soon
 * replaced, so the bound is on their entries and not on their number. Thread-safe.
 */
final class ManifestCache<T> {
  /** What a manifest's own path and map take, in entries. */
  private static final int OVERHEAD = 8;

  private final int capacity;
  private final Map<String, Map<String, T>> byPath =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private long entries;

  ManifestCache(int capacity) {
    this.capacity = capacity;
  }

  synchronized Optional<Map<String, T>> get(String path) {
    return Optional.ofNullable(byPath.get(path));
  }

  synchronized void put(String path, Map<String, T> found) {
    if (weightOf(found) <= capacity && byPath.putIfAbsent(path, found) == null) {
      entries += weightOf(found);
      for (Iterator<Map<String, T>> oldest = byPath.values().iterator();
          entries > capacity;
          oldest.remove()) {
        entries -= weightOf(oldest.next());
      }
    }
  }

  private static int weightOf(Map<String, ?> found) {
    return OVERHEAD + found.size();
  }
}
