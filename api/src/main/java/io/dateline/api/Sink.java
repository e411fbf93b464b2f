package io.dateline.api;

import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.completion.Upstream;
import io.dateline.api.config.Settings;
import io.dateline.api.delivery.Deliveries;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A configured sink. To deliver exactly once, it stores positions together with the events. */
public interface Sink {
  /** Where and how it writes, in a few words. */
  String describe();

  /** What it promises behind such a source. */
  Guarantee guarantee(Replay replay);

  /** The zone in which it names partitions, if it does. */
  default Optional<ZoneId> timeZone() {
    return Optional.empty();
  }

  /** What it does about completion behind these sources, in a sentence or two for {@code check}. */
  default Optional<String> describeCompletion(List<Source> sources) {
    return Optional.empty();
  }

  /** Reports, to its own settings, what would go wrong with the events of this source. */
  default void verifyFeed(Source source, List<Interceptor> interceptors, Settings settings) {}

  /** Told of each source's interceptors while the route is planned, before it is opened. */
  default void expect(List<Interceptor> interceptors) {}

  /** Whether it stores events only when it closes its files, which may be minutes later. */
  default boolean commitsOnRoll() {
    return false;
  }

  /** Whether it has a client that stands still if the clock is set back, as Kafka's do. */
  default boolean stallsIfClockIsSetBack() {
    return false;
  }

  /** Its side of the operator's commands, if it keeps partitions or state that they can see. */
  default Optional<SinkAdmin> admin() {
    return Optional.empty();
  }

  /** Called once for each hop that ends here, on the thread that will make every later call. */
  Store open(Context context);

  /**
   * What a store may use.
   *
   * @param replay whether its source can go back to a stored position
   * @param upstream nothing if the sink is part of no route
   * @param deliveries nothing if an event that is read again may go to another channel
   */
  record Context(
      Counters counters,
      long memoryBytes,
      Replay replay,
      Optional<Upstream> upstream,
      Optional<Deliveries> deliveries) {
    public Context(Counters counters, long memoryBytes, Replay replay) {
      this(counters, memoryBytes, replay, Optional.empty(), Optional.empty());
    }
  }

  /** How soon a checkpoint is wanted. */
  enum Urgency {
    /** More batches are queued. */
    MORE_WAITING,
    /** Nothing is queued, so a cheap checkpoint may as well come now. */
    CAUGHT_UP,
    /** The source waits for it, so it must come now. */
    REQUESTED
  }

  /**
   * The end of a checkpoint that has run while the writer went on.
   *
   * @param laterBatches how many of the last batches it lacks. All before them are durable
   */
  record Checkpointed(int laterBatches, Duration duration) {}

  /** A running sink. */
  interface Store {
    /**
     * Takes the streams from whoever owns them, and begins to recover what earlier writers left.
     * For exactly once, no earlier writer of these streams may store anything after this returns.
     */
    Writer claim(Claim claim) throws IOException;

    /** Publishes what failed writers left; throws if something stays unpublished. */
    default void close() throws IOException {}
  }

  /** The sink's side of one session. After any exception only {@link #abandon} may be called. */
  interface Writer {
    /** What the claim's resolver has answered. */
    Map<String, Position> startPositions();

    /**
     * Takes the next batch of a stream, which need not be durable yet. Its rejected events go to a
     * quarantine. A batch with no events still moves the position.
     */
    void write(Batch batch) throws IOException;

    /**
     * Does whatever is due, and tells whether everything written so far is now durable. If so, the
     * source may delete those events. It is called after each batch, and several times a second
     * while idle.
     */
    boolean checkpointIfDue(Urgency urgency) throws IOException;

    /**
     * For a writer that takes batches during its checkpoints, and so may never have stored them
     * all: the latest that has ended since the last call. It is called after {@link
     * #checkpointIfDue}.
     */
    default Optional<Checkpointed> takeCheckpointed() {
      return Optional.empty();
    }

    /**
     * False while it means to keep what it has been given uncommitted, as until its files roll.
     * Monitoring calls it stalled if this stays true and nothing becomes durable.
     */
    default boolean commitIsDue() {
      return true;
    }

    /**
     * For each stream, a note that its source should keep beside the position that it acknowledges,
     * and give back in {@link Claim.Starts#receipts}. It holds no white space.
     */
    default Map<String, String> receipts() {
      return Map.of();
    }

    /** Makes everything durable, publishes it and frees the streams. */
    void release() throws IOException;

    /** Gives up what is not checkpointed. */
    void abandon();
  }
}
