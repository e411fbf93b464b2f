package io.dateline.engine.route;

import io.dateline.api.Channel;
import io.dateline.api.Interceptor;
import io.dateline.api.Selector;
import io.dateline.api.Sink;
import io.dateline.api.SinkOrder;
import io.dateline.api.Source;
import io.dateline.api.metrics.Counters;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One stretch of a route that moves as a unit: from a source, or a channel's log, to the sinks or
 * logs that store the events together with its positions.
 *
 * @param feeders if the source is a log, the sources that write to it
 * @param isEphemeral whether a stop reads the source to its end, since it will not come back
 */
public record Hop(
    String name,
    Source source,
    Counters counters,
    List<Interceptor> interceptors,
    Selector selector,
    List<Branch> branches,
    Optional<List<Source>> feeders,
    boolean isEphemeral) {

  boolean stallsIfClockIsSetBack() {
    return source.stallsIfClockIsSetBack()
        || branches.stream()
            .flatMap(branch -> branch.tasks().stream())
            .anyMatch(task -> task.sink().stallsIfClockIsSetBack());
  }

  /** The way through one channel: a single sink task, or a group of them. */
  public record Branch(
      String channelName,
      Channel channel,
      Counters counters,
      List<SinkTask> tasks,
      Optional<Group> group) {}

  /**
   * One thread's destination: a sink, or a log's intake. {@code title} starts a log message, as in
   * "Sink k1".
   */
  public record SinkTask(String name, String title, Sink sink, Counters counters) {}

  /**
   * How tasks share a branch's batches.
   *
   * @param isBalanced whether a busy task is passed over, and not only one that has failed
   */
  public record Group(SinkOrder order, boolean isBalanced, Duration maxBackOff) {}
}
