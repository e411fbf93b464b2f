package io.dateline.api;

import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A source's hold on its streams, from one claim until their release or a sink's next fault. Only
 * the source's thread calls it.
 */
public interface Session {
  /** Where to read from. Empty if the claim was never granted. */
  Map<String, Position> startPositions();

  /** Waits up to {@code timeout} for room for this many events, and tells whether there is. */
  boolean awaitRoom(int events, Duration timeout) throws InterruptedException;

  /**
   * Has the batch intercepted and queued, perhaps only during a later call. It never waits for a
   * sink: await room before reading.
   */
  void put(Batch batch);

  /** Waits until everything put is queued. For a source that is about to sleep. */
  default void flush() {}

  /** Whether a batch that was put needs another call to be queued, which should then come soon. */
  default boolean isIntercepting() {
    return false;
  }

  /** Asks the sinks to store everything put as soon as they can, since the source waits for it. */
  void requestCheckpoint();

  /** Waits up to {@code timeout} until everything put is stored, and tells whether it is. */
  boolean awaitStored(Duration timeout) throws InterruptedException;

  /** For each stream, the latest {@linkplain Sink.Writer#receipts receipts} of the sinks. */
  default Map<String, List<String>> receipts() {
    return Map.of();
  }

  /** Why the session failed, if it has. */
  Optional<IOException> failure();
}
