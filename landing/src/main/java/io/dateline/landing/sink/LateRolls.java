package io.dateline.landing.sink;

import java.time.Duration;

/**
 * No partition's end will roll a late file. With no interval set, the first rolls soon, and those
 * that follow ever more slowly, so that a trickle makes few files.
 */
final class LateRolls {
  private static final long MIN_MILLIS = Duration.ofSeconds(10).toMillis();
  private static final long MAX_MILLIS = Duration.ofMinutes(5).toMillis();

  private long firstMillis;
  private long lastMillis;

  FileKind forNewFile(FileKind kind, long nowMillis) {
    if (nowMillis - lastMillis > 2 * MAX_MILLIS) {
      firstMillis = nowMillis;
    }
    lastMillis = nowMillis;
    long millis = Math.max(MIN_MILLIS, Math.min(MAX_MILLIS, nowMillis - firstMillis));
    return new FileKind(kind.format(), kind.suffix(), kind.roll().orAfter(millis));
  }
}
