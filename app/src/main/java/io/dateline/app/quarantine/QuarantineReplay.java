package io.dateline.app.quarantine;

import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import io.dateline.app.ops.SinkRoute;
import io.dateline.landing.mend.Mending;
import io.dateline.landing.mend.QuarantineHolds;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.quarantine.QuarantineDirectory;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Replays one quarantine.
 *
 * <p>Each file is a stream. Every line of it either lands or is copied to a new file of the
 * quarantine, and the stream's position commits together with both. The file is deleted once it is
 * read to its end and the rest is published. A crash at any point thus loses and doubles nothing,
 * and a second run fences the first.
 *
 * <p>Another sink that is owed an event commits it first, with a position of its own by which it
 * skips what it has. Until the quarantine's position follows, that holds the run's flags, because a
 * run that chose other lines would leave one behind that the other sink has.
 */
final class QuarantineReplay {
  private static final String COMMAND = "quarantine replay";

  /** Each is a stream in every ledger record until the next claim. */
  private static final int FILES_PER_CLAIM = 500;

  /**
   * @param landed how many lines have left the quarantine
   * @param requarantined those of them that a sink's format has refused, and that are back in it
   */
  record Result(
      String directory,
      long landed,
      long requarantined,
      List<Triage.KeptCount> kept,
      long stagedEvents,
      List<Mending.Outcome> completion) {}

  /** {@code prefix} starts the names of its streams. */
  private record Target(
      SinkRoute sink, Mending mending, String prefix, Map<String, Position> positions) {
    /** As of the last claim. */
    Position positionOf(String name) {
      return positions.getOrDefault(prefix + name, Position.at(0));
    }
  }

  private final List<SinkRoute> sinks;
  private final Triage triage;
  private final String flags;
  private final Destination home;
  private final List<Target> targets = new ArrayList<>();
  private long landed;

  /**
   * @param sinks all that may be owed an event. The first writes to this quarantine
   * @param flags those that choose and change the lines
   */
  QuarantineReplay(List<SinkRoute> sinks, Triage triage, String flags) {
    this.sinks = sinks;
    this.triage = triage;
    this.flags = flags;
    this.home = sinks.get(0).destination();
  }

  /** Sinks that agree in this share a quarantine and the ledger of its replays. */
  static List<String> homeOf(SinkRoute sink) {
    return List.of(
        sink.admin().stateLocation(), sink.destination().options().quarantineDirectory());
  }

  Result run() throws IOException {
    return withTargets(0);
  }

  private Result withTargets(int next) throws IOException {
    if (next == sinks.size()) {
      return replayAll();
    }
    SinkRoute sink = sinks.get(next);
    // One writer under each root takes the scope that keeps a repair out.
    boolean isFirstInRoot =
        targets.stream()
            .noneMatch(
                each -> each.sink().admin().stateLocation().equals(sink.admin().stateLocation()));

    try (Mending mending =
        new Mending(
            sink.destination(), isFirstInRoot ? Mending.ROOT_SCOPE : sink.name(), COMMAND)) {
      String prefix =
          next == 0
              ? QuarantineDirectory.streamPrefixOf(home)
              : "from " + home.options().quarantineDirectory() + " to " + sink.name() + " ";
      targets.add(new Target(sink, mending, prefix, new HashMap<>()));
      return withTargets(next + 1);
    }
  }

  private Result replayAll() throws IOException {
    claim();
    Target own = targets.get(0);
    // After the claim, which has published what an earlier run had copied.
    QuarantineDirectory quarantine = QuarantineDirectory.of(home, own.mending().ledgers());
    List<String> finished = new ArrayList<>();
    for (String name : quarantine.names()) {
      // Whoever finds a file listed may publish it, which on some stores would bring it back.
      if (!quarantine.listed().containsKey(name) && replay(name, quarantine)) {
        finished.add(name);
      }
      if (finished.size() == FILES_PER_CLAIM) {
        remove(finished, quarantine);
      }
    }
    if (!finished.isEmpty()) {
      remove(finished, quarantine);
    }
    release();
    List<Mending.Outcome> outcomes = new ArrayList<>();
    for (Target target : targets) {
      new QuarantineHolds(target.sink().destination(), target.mending().ledgers()).liftReplayed();
      outcomes.add(target.mending().finish(partition -> true));
    }
    return new Result(
        home.location().describe(quarantine.path()),
        landed,
        targets.stream().mapToLong(target -> target.mending().writer().quarantined()).sum(),
        triage.kept(),
        quarantine.listed().values().stream().mapToLong(QuarantineDirectory.Listed::events).sum(),
        outcomes);
  }

  /** Tells whether the file has been read to its end as a stream, and is no longer needed. */
  private boolean replay(String name, QuarantineDirectory quarantine) throws IOException {
    Position start = targets.get(0).positionOf(name);
    if (!start.fingerprint().isEmpty() && !start.fingerprint().equals(flags)) {
      throw new IOException(
          "A replay of %s was cut short between two sinks. Finish it first, with the same flags: %s."
              .formatted(name, start.fingerprint()));
    }
    Pass pass = new Pass(name, quarantine, start);
    quarantine.readAfter(
        start.offset(),
        name,
        (number, line) -> {
          triage.add(number, line);
          if (triage.isFull()) {
            pass.take(triage.decide());
          }
          return true;
        });
    pass.take(triage.decide());
    return pass.reached > 0;
  }

  /** One file. It is left as it is until some line of it lands. */
  private final class Pass {
    private final String name;
    private final QuarantineDirectory quarantine;
    private boolean hasBegun;
    private long reached;

    Pass(String name, QuarantineDirectory quarantine, Position start) {
      this.name = name;
      this.quarantine = quarantine;
      this.reached = start.offset();
      this.hasBegun = reached > 0 || !start.fingerprint().isEmpty();
    }

    void take(List<Triage.Line> lines) throws IOException {
      if (lines.isEmpty()
          || (!hasBegun && lines.stream().allMatch(line -> line.deliveries().isEmpty()))) {
        return;
      }
      if (!hasBegun) {
        hasBegun = true;
        copyBefore(lines.get(0).number());
      }
      Target own = targets.get(0);
      boolean isNoted = false;
      for (Target other : targets.subList(1, targets.size())) {
        if (lines.stream().anyMatch(line -> !deliveriesOf(line, other).isEmpty())) {
          if (!isNoted) {
            advance(own, new Position(reached, flags), List.of(), List.of());
            own.mending().writer().checkpoint();
            isNoted = true;
          }
          write(other, lines, List.of());
          other.mending().writer().checkpoint();
        }
      }
      List<byte[]> staying =
          lines.stream()
              .filter(line -> line.deliveries().isEmpty())
              .map(Triage.Line::text)
              .toList();
      write(own, lines, staying);
      reached = lines.get(lines.size() - 1).number();
      landed += lines.size() - staying.size();
    }

    private void copyBefore(long end) throws IOException {
      quarantine.readAfter(
          0,
          name,
          (number, line) -> {
            if (number < end) {
              advance(targets.get(0), Position.at(number), List.of(), List.of(line));
              reached = number;
            }
            return number < end;
          });
    }

    private void write(Target target, List<Triage.Line> lines, List<byte[]> staying)
        throws IOException {
      long has = target.positionOf(name).offset();
      List<Batch> batches = new ArrayList<>();
      Set<OutputPath> places = new HashSet<>();
      for (Triage.Line line : lines) {
        for (Rerouter.Delivery delivery :
            line.number() > has ? deliveriesOf(line, target) : List.<Rerouter.Delivery>of()) {
          // In its first stream, so that a sink that rejects it says where it came from.
          batches.add(Batch.of(line.stream(), Position.FORGOTTEN, List.of(delivery.event())));
          places.add(delivery.place());
        }
      }
      target.mending().enterToAdd(places);
      advance(
          target,
          Position.at(Math.max(has, lines.get(lines.size() - 1).number())),
          batches,
          staying);
    }

    private void advance(
        Target target, Position position, List<Batch> batches, List<byte[]> staying)
        throws IOException {
      Batch last = Batch.of(target.prefix() + name, position, List.of());
      target
          .mending()
          .writer()
          .write(Stream.concat(batches.stream(), Stream.of(last)).toList(), staying);
    }
  }

  private static List<Rerouter.Delivery> deliveriesOf(Triage.Line line, Target target) {
    return line.deliveries().stream()
        .filter(each -> each.sink().name().equals(target.sink().name()))
        .toList();
  }

  /** The next claim forgets their streams. */
  private void remove(List<String> finished, QuarantineDirectory quarantine) throws IOException {
    release();
    for (String name : finished) {
      quarantine.storage().delete(quarantine.path() + "/" + name);
    }
    finished.clear();
    claim();
  }

  private void claim() throws IOException {
    Storage storage = targets.get(0).mending().ledgers().storage();
    String directory = home.options().quarantineDirectory();
    for (Target target : targets) {
      String prefix = target.prefix();
      target.positions().clear();
      target
          .positions()
          .putAll(
              target
                  .mending()
                  .writer()
                  .claim(
                      stream ->
                          stream.startsWith(prefix)
                              && !storage.exists(
                                  directory + "/" + stream.substring(prefix.length()))));
    }
  }

  private void release() throws IOException {
    for (Target target : targets) {
      target.mending().writer().release();
    }
  }
}
