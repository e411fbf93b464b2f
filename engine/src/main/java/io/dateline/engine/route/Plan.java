package io.dateline.engine.route;

import io.dateline.api.Channel;
import io.dateline.api.ComponentType;
import io.dateline.api.Replay;
import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.backlog.FlumeBacklog;
import io.dateline.api.metrics.Counters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An agent, ready to run once.
 *
 * @param fromFlume each delivers the {@link FlumeBacklog} of a channel
 * @param logs by their channels' names
 * @param description each route with its guarantee, as {@code check} prints it
 */
public record Plan(
    List<Hop> fromFlume,
    List<Hop> fromSources,
    List<Hop> fromLogs,
    Map<String, CountedLog> logs,
    List<Part> parts,
    List<String> description) {

  /** A log with its channel's counters. */
  public record CountedLog(Channel.Log log, Counters counters) {}

  /**
   * A component, as monitoring shows it.
   *
   * @param channels those that a source writes to, or the one that a sink reads
   * @param settings as the config has them, by their names below the component's. Some are secret
   */
  public record Part(
      Counters counters,
      List<String> channels,
      Map<String, String> settings,
      Optional<SinkAdmin> admin) {
    /** As the config names it; empty for a route that no config describes. */
    public String type() {
      return settings.getOrDefault(ComponentType.TYPE.name(), "");
    }
  }

  public List<Counters> counters() {
    return parts.stream().map(Part::counters).toList();
  }

  public boolean stallsIfClockIsSetBack() {
    return Stream.concat(fromSources.stream(), fromLogs.stream())
        .anyMatch(Hop::stallsIfClockIsSetBack);
  }

  /** The names of the sources that a restart could make repeat or miss events. */
  public List<String> sourcesWithoutReplay() {
    return fromSources.stream()
        .filter(hop -> hop.source().replay() == Replay.NONE)
        .map(Hop::name)
        .toList();
  }

  /** Only what takes events out of one channel, less what Flume alone has had in hand. */
  public Plan emptying(String channel) {
    Map<String, CountedLog> own = new HashMap<>(logs);
    own.keySet().retainAll(Set.of(channel));
    return new Plan(
        fromFlume.stream()
            .filter(
                hop -> hop.name().equals(channel) && ((FlumeBacklog) hop.source()).isUnattended())
            .toList(),
        List.of(),
        fromLogs.stream().filter(hop -> hop.name().equals(channel)).toList(),
        own,
        parts,
        description);
  }

  /** Lets this plan's logs take over what those of the plan that it replaces hold in memory. */
  public void inherit(Plan previous) {
    logs.forEach(
        (name, next) ->
            Optional.ofNullable(previous.logs.get(name))
                .ifPresent(old -> next.log().inherit(old.log())));
  }
}
