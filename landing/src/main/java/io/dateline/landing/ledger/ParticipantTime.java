package io.dateline.landing.ledger;

import static java.util.Objects.requireNonNull;

import io.dateline.api.completion.StreamTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How far event time has got in a participant's streams.
 *
 * @param active the streams that have had events lately
 * @param idleMillis the furthest that any stream had got when it went idle
 * @param updates counts the changes to {@code active}
 */
public record ParticipantTime(Map<String, Active> active, long idleMillis, long updates) {
  static final ParticipantTime NONE = new ParticipantTime(Map.of(), 0, 0);

  /** {@code update} changes whenever the stream has had events. */
  public record Active(StreamTime time, long update) {}

  public ParticipantTime {
    active = Collections.unmodifiableSortedMap(new TreeMap<>(active));
  }

  /** The active stream that is furthest behind. */
  public Optional<Map.Entry<String, Active>> slowest() {
    return active.entrySet().stream()
        .min(Comparator.comparingLong(stream -> stream.getValue().time().activeMillis()));
  }

  /** That of the slowest active stream, or else of the furthest idle one. */
  public long millis() {
    return slowest().map(stream -> stream.getValue().time().activeMillis()).orElse(idleMillis);
  }

  /** Only streams that have had no events since {@code seen} go idle. */
  public ParticipantTime idling(Map<String, Active> seen) {
    Map<String, Active> remaining = new TreeMap<>(active);
    long furthestMillis = idleMillis;
    for (Map.Entry<String, Active> stream : seen.entrySet()) {
      if (remaining.remove(stream.getKey(), stream.getValue())) {
        furthestMillis = Math.max(furthestMillis, stream.getValue().time().idleMillis());
      }
    }
    return new ParticipantTime(remaining, furthestMillis, updates);
  }

  /** Forgets whatever claims to be later, since a wrong clock has stamped it. */
  ParticipantTime notAfter(long millis) {
    Map<String, Active> remaining = new TreeMap<>(active);
    remaining.values().removeIf(stream -> stream.time().idleMillis() > millis);
    return new ParticipantTime(remaining, idleMillis > millis ? 0 : idleMillis, updates);
  }

  ParticipantTime after(Map<String, StreamTime> times) {
    Map<String, Active> next = new TreeMap<>(active);
    times.forEach(
        (stream, time) -> {
          Active before = active.get(stream);
          // Snapshot rows keep a stream active, and take nothing from what it had shown.
          boolean showsNothing = time.idleMillis() == 0 && before != null;
          next.put(
              stream, new Active(showsNothing ? requireNonNull(before).time() : time, updates + 1));
        });
    return times.isEmpty() ? this : new ParticipantTime(next, idleMillis, updates + 1);
  }

  ParticipantTime withActive(Map<String, Active> streams) {
    return new ParticipantTime(streams, idleMillis, updates);
  }
}
