package io.dateline.app.audit;

import io.dateline.landing.path.OutputPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outcomes in one partition, with a few examples of each. */
final class Tally {
  private static final int MAX_EXAMPLES = 3;

  /** Where a partition lies, seen from the audit's range. */
  enum Zone {
    RANGE,
    /** Its files are searched for misfiled events. */
    NEIGHBOUR,
    /** Stands for all partitions whose files are not read. */
    FAR,
    /** Stands for the place of events that the route rejects. */
    NOWHERE
  }

  /** An event's place in Kafka and in a file, as far as it has them. */
  record Example(Outcome outcome, Optional<Spot> sent, Optional<Spot> found) {}

  /** An offset in a stream, or a record's number in a file. */
  record Spot(String holder, long place) {}

  private final int number;
  private final String directory;
  private final Zone zone;
  private final Map<Outcome, Long> counts = new EnumMap<>(Outcome.class);
  private final List<Example> examples = new ArrayList<>();
  private boolean hasFiles;
  private boolean hasLostFiles;
  private @Nullable OutputPath place;
  private String unsettledStream = "";

  Tally(int number, String directory, Zone zone) {
    this.number = number;
    this.directory = directory;
    this.zone = zone;
  }

  int number() {
    return number;
  }

  String directory() {
    return directory;
  }

  Zone zone() {
    return zone;
  }

  boolean isRead() {
    return zone == Zone.RANGE || zone == Zone.NEIGHBOUR;
  }

  /** Not for a late file, which is what remains after a load has taken the rest. */
  void noteFile() {
    hasFiles = true;
  }

  /** No load takes the files of a table away, so an empty period lacks its events. */
  void noteNeverLoaded() {
    hasFiles = true;
  }

  void noteVanishedFile() {
    hasLostFiles = true;
  }

  boolean hasVanishedFiles() {
    return hasLostFiles;
  }

  void noteSent(OutputPath outputPath) {
    place = outputPath;
  }

  /** Nothing if no event was sent to it. */
  Optional<OutputPath> place() {
    return Optional.ofNullable(place);
  }

  /** It has events in a stream of which an agent may yet land any part. */
  void noteUnsettled(String stream) {
    unsettledStream = stream;
  }

  /** Empty if there is none. */
  String unsettledStream() {
    return unsettledStream;
  }

  /** The outcome of an event that should be here by now, and is found nowhere. */
  Outcome absence() {
    return hasFiles && !hasLostFiles ? Outcome.MISSING : Outcome.MOVED;
  }

  void add(Outcome outcome, long events) {
    counts.merge(outcome, events, Long::sum);
  }

  void add(Example example, long events) {
    if (zone == Zone.RANGE && count(example.outcome()) < MAX_EXAMPLES) {
      examples.add(example);
    }
    add(example.outcome(), events);
  }

  /** Takes the doubles for twins whose records Kafka has deleted. */
  void excuseDoubles() {
    add(Outcome.FOREIGN, count(Outcome.DOUBLED));
    counts.remove(Outcome.DOUBLED);
    examples.removeIf(example -> example.outcome() == Outcome.DOUBLED);
  }

  long count(Outcome outcome) {
    return counts.getOrDefault(outcome, 0L);
  }

  boolean isEmpty() {
    return counts.isEmpty();
  }

  List<Example> examples() {
    return examples.stream().sorted(Comparator.comparing(Example::outcome)).toList();
  }
}
