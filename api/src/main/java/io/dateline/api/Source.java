package io.dateline.api;

import io.dateline.api.completion.EndOffsets;
import io.dateline.api.completion.Senders;
import io.dateline.api.event.LineOptions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A configured source. It reads ordered streams, and after a fault can go back to any position that
 * it has not had acknowledged. One that cannot replay hands its events to an {@code Inbox}.
 */
public interface Source {
  /** What it reads, in a few words. */
  String describe();

  Replay replay();

  /** Names what it reads. Agents that can take over from each other give the same name. */
  default String subject() {
    return "this agent";
  }

  /** Differs from that of every other source on this machine. It is never shown. */
  default String identity() {
    return describe();
  }

  /**
   * A fresh view of its end offsets, which connects on first use and works whether or not the
   * source runs. With neither this nor {@link #senders}, partitions behind the source complete only
   * if the user opts in.
   */
  default Optional<EndOffsets> endOffsets() {
    return Optional.empty();
  }

  /** A fresh view of the agents that send to it, if they can be asked what they still hold. */
  default Optional<Senders> senders() {
    return Optional.empty();
  }

  /** Whether a stream could pass between the two, each reading a part of it. */
  default boolean sharesStreamsWith(Source other) {
    return replay() == Replay.SHARED && describe().equals(other.describe());
  }

  /** A word or two, such as "log files", by which agents downstream refer to it. */
  default String kind() {
    return "other sources";
  }

  /**
   * Whether the stream is a Kafka partition, whose event time is followed apart from the others.
   */
  default boolean isPartition(String stream) {
    return replay() == Replay.SHARED;
  }

  /** False only if it is certain that none of its events has the header. */
  default boolean maySetHeader(String name) {
    return true;
  }

  /** How it makes events of lines, if it reads lines. */
  default Optional<LineOptions> lines() {
    return Optional.empty();
  }

  /** The same source, joining lines by this pattern if it can and has none of its own. */
  default Source withDefaultFirstLine(Pattern firstLine) {
    return this;
  }

  default List<LockedPath> lockedPaths() {
    return List.of();
  }

  /** Whether it has a client that stands still if the clock is set back, as Kafka's do. */
  default boolean stallsIfClockIsSetBack() {
    return false;
  }

  /** Called on the thread that will run the reader. */
  Reader open(SourceContext context);

  /** A running source: a {@link SessionLoop}, or something that steps one. */
  interface Reader {
    /** Does one bounded piece of work, and tells whether there may be more. */
    boolean step() throws InterruptedException;

    /**
     * Says that its input has ended, so it must not wait for more, such as the rest of a line.
     * Steps follow until its end offsets show everything as stored.
     */
    default void finish() {}

    /** Releases the streams, waits for the sink to store them, and acknowledges upstream. */
    void close() throws InterruptedException;
  }
}
