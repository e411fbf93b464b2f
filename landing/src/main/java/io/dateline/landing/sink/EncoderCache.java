package io.dateline.landing.sink;

import io.dateline.api.format.Encoders;
import io.dateline.api.format.Format;
import io.dateline.api.metrics.Counters;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The {@link Encoders} of each format that a writer's files have. For that writer's thread. */
final class EncoderCache {
  private final RandomGenerator random;
  private final Counters counters;
  private final Map<Format, Encoders> inUse = new LinkedHashMap<>();
  private final List<Encoders> retired = new ArrayList<>();
  private @Nullable Format lastFormat;
  private @Nullable Encoders last;

  EncoderCache(RandomGenerator random, Counters counters) {
    this.random = random;
    this.counters = counters;
  }

  Encoders of(Format format) {
    if (last == null || !format.equals(lastFormat)) {
      lastFormat = format;
      last = inUse.computeIfAbsent(format, unused -> format.encoders(random, counters));
    }
    return last;
  }

  boolean areFull() {
    return inUse.values().stream().anyMatch(Encoders::isFull);
  }

  /** Later files share nothing with the earlier ones, which another thread may be closing. */
  void retire() {
    retired.addAll(inUse.values());
    inUse.clear();
    last = null;
  }

  /** Comes after their files are closed or abandoned. */
  void freeRetired() {
    retired.forEach(Encoders::reset);
    retired.clear();
  }
}
