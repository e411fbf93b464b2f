package io.dateline.engine.route;

import io.dateline.api.Claim;
import io.dateline.api.ManagedSession;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The queue between a source's thread and one sink's thread, for one session. */
final class SinkQueue implements BranchQueue {
  private record Queued(Batch batch, long bytes, long offset) {}

  private final Monitor monitor;
  private final Claim claim;
  private final int capacity;
  private final long capacityBytes;
  private final Counters counters;
  private final BooleanSupplier sinkIsFailing;
  private final QueueAudit audit;

  private final Deque<Queued> queue = new ArrayDeque<>();
  private Map<String, Position> startPositions = Map.of();
  private Map<String, String> receipts = Map.of();
  private ManagedSession.State state = ManagedSession.State.CLAIMING;
  private @Nullable IOException failure;
  private boolean releasing;
  private boolean checkpointIsRequested;
  private long queuedEvents;
  private long queuedBytes;
  private long takenBatches;
  private long storedBatches;

  SinkQueue(
      Monitor monitor,
      Claim claim,
      int capacity,
      long capacityBytes,
      Counters counters,
      BooleanSupplier sinkIsFailing,
      QueueAudit audit) {
    this.monitor = monitor;
    this.claim = claim;
    this.capacity = capacity;
    this.capacityBytes = capacityBytes;
    this.counters = counters;
    this.sinkIsFailing = sinkIsFailing;
    this.audit = audit;
  }

  @Override
  public ManagedSession.State state() {
    return state;
  }

  @Override
  public Map<String, Position> startPositions() {
    return startPositions;
  }

  @Override
  public boolean hasRoom(long events, long comingBytes) {
    return state == ManagedSession.State.OPEN
        && (queue.isEmpty()
            || (queuedEvents + events <= capacity && queuedBytes + comingBytes < capacityBytes));
  }

  @Override
  public boolean put(Batch batch) {
    counters.add(Counters.PUT_ATTEMPTS, batch.events().size());
    if (state != ManagedSession.State.OPEN) {
      return false;
    }
    Queued queued = new Queued(batch, batch.heapBytes(), audit.end());
    queue.add(queued);
    audit.put(batch.size());
    counters.add(Counters.PUTS, batch.events().size());
    resize(batch.events().size(), queued.bytes());
    monitor.changed();
    return true;
  }

  @Override
  public long storedBatches() {
    return storedBatches;
  }

  @Override
  public long takenBatches() {
    return takenBatches;
  }

  @Override
  public Map<String, String> receipts() {
    return receipts;
  }

  @Override
  public void requestCheckpoint() {
    if (!checkpointIsRequested && storedBatches < takenBatches + queue.size()) {
      checkpointIsRequested = true;
      monitor.changed();
    }
  }

  @Override
  public void beginRelease() {
    releasing = true;
    monitor.changed();
  }

  @Override
  public Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  @Override
  public boolean isRecovering() {
    return state == ManagedSession.State.CLAIMING && sinkIsFailing.getAsBoolean();
  }

  // The rest is for the sink's thread.

  Claim claim() {
    return claim;
  }

  /** Waits out a back-off, and tells whether the source has released the session meanwhile. */
  boolean awaitWithdrawal(Duration backOff) throws InterruptedException {
    return monitor.await(() -> releasing, backOff);
  }

  void open(Map<String, Position> positions) {
    synchronized (monitor) {
      startPositions = positions;
      enter(ManagedSession.State.OPEN);
    }
  }

  @Nullable Batch take(Duration timeout) throws InterruptedException {
    synchronized (monitor) {
      monitor.await(() -> releasing || checkpointIsRequested || !queue.isEmpty(), timeout);
      Queued taken = queue.poll();
      if (taken == null) {
        return null;
      }
      takenBatches++;
      audit.taken(taken.batch().size());
      resize(-taken.batch().events().size(), -taken.bytes());
      // Waking the source costs more than a small batch, so it is woken to read several.
      if (queuedBytes <= capacityBytes / 2) {
        monitor.changed();
      }
      return taken.batch();
    }
  }

  /** A request waits for the queue to empty, so that one checkpoint serves all of it. */
  Sink.Urgency takeUrgency() {
    synchronized (monitor) {
      if (!queue.isEmpty()) {
        return Sink.Urgency.MORE_WAITING;
      }
      Sink.Urgency urgency =
          checkpointIsRequested ? Sink.Urgency.REQUESTED : Sink.Urgency.CAUGHT_UP;
      checkpointIsRequested = false;
      return urgency;
    }
  }

  boolean isReadyForRelease() {
    synchronized (monitor) {
      return releasing && queue.isEmpty();
    }
  }

  void keep(Map<String, String> latest) {
    synchronized (monitor) {
      receipts = latest;
    }
  }

  void storedAllTakenBut(int laterBatches) {
    synchronized (monitor) {
      if (storedBatches != takenBatches - laterBatches) {
        storedBatches = takenBatches - laterBatches;
        monitor.changed();
      }
    }
  }

  void released() {
    synchronized (monitor) {
      enter(ManagedSession.State.RELEASED);
    }
  }

  void fail(IOException cause) {
    synchronized (monitor) {
      failure = cause;
      queue.forEach(queued -> audit.rewound(queued.batch().size()));
      queue.clear();
      counters.add(Counters.REWOUND, queuedEvents);
      resize(-queuedEvents, -queuedBytes);
      enter(ManagedSession.State.FAILED);
    }
  }

  private void resize(long events, long bytes) {
    queuedEvents += events;
    queuedBytes += bytes;
    counters.add(Counters.SIZE, events);
    audit.check(queue.isEmpty() ? audit.end() : queue.element().offset());
  }

  private void enter(ManagedSession.State next) {
    state = next;
    monitor.changed();
  }
}
