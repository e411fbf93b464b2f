package io.dateline.landing.sink;

import io.dateline.api.Claim;
import io.dateline.api.event.Position;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A consumer group that Flume used before: it starts with offsets that have no mark. */
final class SimulatedGroup {
  static final long FLUME_OFFSET = 2;

  private final Map<String, Object> members = new HashMap<>();
  private final Map<String, Long> marked = new HashMap<>();

  private final Map<String, List<String>> receipts = new HashMap<>();

  void assign(Set<String> streams, Object member) {
    streams.forEach(stream -> members.put(stream, member));
  }

  /** As in Kafka, only the current member can commit. */
  boolean commit(Map<String, Position> positions, Map<String, String> latest, Object member) {
    boolean isMember =
        positions.keySet().stream().allMatch(stream -> members.get(stream) == member);
    if (isMember) {
      positions.forEach((stream, position) -> marked.put(stream, position.offset()));
      positions
          .keySet()
          .forEach(stream -> receipts.put(stream, Stream.ofNullable(latest.get(stream)).toList()));
    }
    return isMember;
  }

  long committed(String stream) {
    return marked.getOrDefault(stream, FLUME_OFFSET);
  }

  Claim claim(String scope, Set<String> streams) {
    return new Claim(
        scope,
        streams,
        stored -> {
          Map<String, Position> starts = new TreeMap<>();
          for (String stream : streams) {
            long ledger =
                marked.containsKey(stream)
                    ? stored.getOrDefault(stream, Position.at(0)).offset()
                    : 0;
            starts.put(stream, Position.at(Math.max(ledger, committed(stream))));
          }
          return new Claim.Starts(starts, Set.of(), Set.of(), Set.of(), Map.copyOf(receipts));
        });
  }
}
