package io.dateline.engine.route;

import static java.util.Objects.requireNonNull;

import io.dateline.api.ManagedSession;
import io.dateline.api.Replay;
import io.dateline.api.completion.EventTimes;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A session over all of a hop's branches. The source starts at the lowest of their positions, each
 * skips what it has, and a position is acknowledged once all have stored it.
 */
final class HopSession implements ManagedSession {
  /** The session is in the first of these that any queue is in. */
  private static final List<State> PRECEDENCE =
      List.of(State.FAILED, State.CLAIMING, State.OPEN, State.RELEASED);

  private static final Duration FLUSH_STEP = Duration.ofMinutes(1);

  private record Reached(String stream, Position position, int events, SourceCounts.Tally tally) {}

  private final Hop hop;
  private final Splitter splitter;
  private final Monitor monitor;
  private final List<BranchQueue> queues;
  private final List<BranchQueue> required;
  private final HopAudit audit;
  private final SourceCounts counts;
  private final Optional<LogAudit> logAudit;
  private final List<EventTimes> times;
  private final InterceptorQueue intercepting;
  private final Dispatcher dispatcher;

  private final Deque<Reached> unacknowledged = new ArrayDeque<>();
  private long acknowledgedBatches;

  /** Whether a release has left batches with the interceptors, for the source to read again. */
  private boolean hasLeftBatches;

  /** For each queue, the streams in which it is still ahead of the source. */
  private @Nullable List<Map<String, Position>> ahead;

  /** {@code logAudit} is that of the log which the hop reads, if it does. */
  HopSession(
      Hop hop,
      InterceptorPool interceptors,
      long interceptingBytes,
      Splitter splitter,
      Monitor monitor,
      List<BranchQueue> queues,
      HopAudit audit,
      SourceCounts counts,
      Optional<LogAudit> logAudit,
      List<EventTimes> times) {
    this.hop = hop;
    this.times = times;
    this.splitter = splitter;
    this.monitor = monitor;
    this.queues = queues;
    this.audit = audit;
    this.counts = counts;
    this.logAudit = logAudit;
    this.required = queues.stream().filter(queue -> !(queue instanceof OptionalQueue)).toList();
    this.intercepting = new InterceptorQueue(interceptors, interceptingBytes, this::route);
    this.dispatcher = new Dispatcher(queues, audit, (part, queue) -> put(queue, part));
  }

  @Override
  public State state() {
    synchronized (monitor) {
      State state = dispatcher.hasGivenUp() || hasLeftBatches ? State.FAILED : State.RELEASED;
      for (BranchQueue queue : queues) {
        State own = queue.state();
        if (PRECEDENCE.indexOf(own) < PRECEDENCE.indexOf(state)) {
          state = own;
        }
      }
      return state;
    }
  }

  @Override
  public State awaitClaim(Duration timeout) throws InterruptedException {
    monitor.await(() -> state() != State.CLAIMING, timeout);
    return state();
  }

  @Override
  public Map<String, Position> startPositions() {
    synchronized (monitor) {
      Map<String, Position> lowest = new HashMap<>();
      for (BranchQueue queue : required) {
        queue
            .startPositions()
            .forEach(
                (stream, position) ->
                    lowest.merge(stream, position, (a, b) -> a.offset() <= b.offset() ? a : b));
      }
      // A stream that appeared after a branch's last checkpoint is all new to that branch.
      lowest.replaceAll(
          (stream, position) ->
              required.stream().allMatch(queue -> queue.startPositions().containsKey(stream))
                  ? position
                  : new Position(0, position.fingerprint()));
      return lowest;
    }
  }

  @Override
  public boolean awaitRoom(int events, Duration timeout) throws InterruptedException {
    BooleanSupplier hasRoom =
        () ->
            dispatcher.advance()
                && state() == State.OPEN
                && !intercepting.isFull()
                && haveRoom(queues, intercepting.events() + events, intercepting.bytes());
    Duration deadline = monitor.now().plus(timeout);
    do {
      synchronized (monitor) {
        monitor.await(
            () -> state() == State.FAILED || canRoute() || hasRoom.getAsBoolean(),
            deadline.minus(monitor.now()));
        if (!canRoute()) {
          return hasRoom.getAsBoolean();
        }
      }
      intercepting.handOn();
    } while (monitor.now().compareTo(deadline) < 0);
    synchronized (monitor) {
      return hasRoom.getAsBoolean();
    }
  }

  @Override
  public void put(Batch read) {
    intercepting.add(read);
  }

  @Override
  public void flush() {
    try {
      while (!intercepting.isEmpty()) {
        flushUntil(monitor.now().plus(FLUSH_STEP));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean isIntercepting() {
    return !intercepting.isEmpty();
  }

  @Override
  public void requestCheckpoint() {
    flush();
    synchronized (monitor) {
      dispatcher.requestCheckpoint();
    }
  }

  @Override
  public boolean awaitStored(Duration timeout) throws InterruptedException {
    Duration deadline = monitor.now().plus(timeout);
    flushUntil(deadline);
    BooleanSupplier allStored =
        () ->
            intercepting.isEmpty()
                && storedBatches() == acknowledgedBatches + unacknowledged.size();
    synchronized (monitor) {
      monitor.await(
          () -> allStored.getAsBoolean() || state() == State.FAILED, deadline.minus(monitor.now()));
      return allStored.getAsBoolean();
    }
  }

  @Override
  public Map<String, Position> takeAcknowledged() {
    logAudit.ifPresent(LogAudit::check);
    synchronized (monitor) {
      Map<String, Position> positions = new HashMap<>();
      for (long stored = storedBatches(); acknowledgedBatches < stored; acknowledgedBatches++) {
        Reached reached = unacknowledged.remove();
        positions.put(reached.stream(), reached.position());
        counts.acknowledge(reached.tally());
        logAudit.ifPresent(log -> log.delivered(reached.events()));
      }
      return positions;
    }
  }

  @Override
  public Map<String, List<String>> receipts() {
    synchronized (monitor) {
      Map<String, List<String>> all = new HashMap<>();
      for (BranchQueue queue : required) {
        queue
            .receipts()
            .forEach(
                (stream, note) ->
                    all.computeIfAbsent(stream, unused -> new ArrayList<>()).add(note));
      }
      return all;
    }
  }

  @Override
  public State release(Duration timeout) throws InterruptedException {
    Duration deadline = monitor.now().plus(timeout);
    flushUntil(deadline);
    synchronized (monitor) {
      hasLeftBatches |= intercepting.discard();
      monitor.await(() -> !dispatcher.isStoring(), deadline.minus(monitor.now()));
      beginRelease();
      monitor.await(
          () -> queues.stream().allMatch(BranchQueue::isOver), deadline.minus(monitor.now()));
      return state();
    }
  }

  @Override
  public Optional<IOException> failure() {
    synchronized (monitor) {
      return queues.stream()
          .flatMap(queue -> queue.failure().stream())
          .findFirst()
          .or(this::givenUp);
    }
  }

  void beginRelease() {
    synchronized (monitor) {
      dispatcher.giveUp();
      queues.forEach(BranchQueue::beginRelease);
    }
  }

  private void flushUntil(Duration deadline) throws InterruptedException {
    while (!intercepting.isEmpty()
        && monitor.now().compareTo(deadline) <= 0
        && monitor.await(
            () -> intercepting.canHandOn(events -> true), deadline.minus(monitor.now()))) {
      intercepting.handOn();
    }
  }

  /** Optional branches are not asked: they have had their say before the batch was read. */
  private boolean canRoute() {
    return intercepting.canHandOn(events -> dispatcher.advance() && haveRoom(required, events, 0));
  }

  private static boolean haveRoom(List<BranchQueue> queues, long events, long comingBytes) {
    return queues.stream().allMatch(queue -> queue.hasRoom(events, comingBytes));
  }

  /** Splits an intercepted batch among the branches. A user's selector runs without the lock. */
  private void route(Batch batch, int received) {
    audit.received(received);
    Splitter.Split split = splitter.split(batch);
    audit.routed(batch, split);
    boolean isPartition = hop.source().isPartition(batch.stream());
    for (int i = 0; i < queues.size(); i++) {
      times
          .get(i)
          .note(isPartition ? batch.stream() : hop.name(), isPartition, split.parts().get(i));
    }
    synchronized (monitor) {
      dispatcher.add(split);
      unacknowledged.add(
          new Reached(batch.stream(), batch.reached(), received, count(received, batch, split)));
    }
  }

  private SourceCounts.Tally count(long received, Batch intercepted, Splitter.Split split) {
    Map<String, Long> amounts = new HashMap<>();
    amounts.put(Counters.FILTERED, (long) intercepted.filtered() + split.unmatched());
    amounts.put(
        Counters.QUARANTINED,
        split.parts().stream().mapToLong(part -> part.rejected().size()).sum());
    SourceCounts.Tally tally =
        new SourceCounts.Tally(intercepted.stream(), intercepted.reached().offset(), amounts);
    // An inbox counts for itself: it merges deliveries, and accepts only what is stored.
    if (hop.source().replay() == Replay.NONE) {
      amounts.forEach(hop.counters()::add);
      return tally;
    }
    amounts.put(Counters.RECEIVED, received);
    hop.counters().add(Counters.BATCHES_RECEIVED, 1);
    if (state() == State.OPEN) {
      amounts.put(Counters.ACCEPTED, received);
      hop.counters().add(Counters.BATCHES_ACCEPTED, 1);
    }
    if (acknowledgedBatches == 0 && unacknowledged.isEmpty()) {
      counts.rewindTo(startPositions());
    }
    counts.add(tally);
    return tally;
  }

  private Optional<IOException> givenUp() {
    if (hasLeftBatches) {
      return Optional.of(new IOException("The interceptors have not finished in time."));
    }
    return dispatcher.hasGivenUp()
        ? Optional.of(new IOException("A channel has not stored the events that require it."))
        : Optional.empty();
  }

  private void put(int queue, Batch part) {
    Batch fresh = withoutWhatItHas(queue, part);
    audit.alreadyStored(part.size() - fresh.size());
    if (queues.get(queue).put(fresh)) {
      audit.put(fresh);
    } else {
      audit.refused(fresh);
    }
  }

  private long storedBatches() {
    dispatcher.advance();
    long least = Long.MAX_VALUE;
    for (BranchQueue queue : required) {
      least = Math.min(least, queue.storedBatches());
    }
    return least;
  }

  private Batch withoutWhatItHas(int queue, Batch batch) {
    if (ahead == null) {
      Map<String, Position> lowest = startPositions();
      ahead = new ArrayList<>();
      for (BranchQueue each : queues) {
        Map<String, Position> further =
            new HashMap<>(hop.selector().isRepeatable() ? each.startPositions() : Map.of());
        further
            .entrySet()
            .removeIf(
                start ->
                    start.getValue().offset()
                        == requireNonNull(lowest.get(start.getKey())).offset());
        ahead.add(further);
      }
    }
    Position has = ahead.get(queue).get(batch.stream());
    if (has == null) {
      return batch;
    }
    boolean caughtUp = batch.reached().isForgotten() || batch.reached().offset() >= has.offset();
    if (caughtUp) {
      ahead.get(queue).remove(batch.stream());
    }
    return new Batch(
        batch.stream(),
        caughtUp ? batch.reached() : has,
        batch.events().stream().filter(event -> event.offset() >= has.offset()).toList(),
        batch.rejected().stream()
            .filter(rejected -> rejected.event().offset() >= has.offset())
            .toList(),
        0);
  }
}
