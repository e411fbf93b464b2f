package io.dateline.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.api.Claim;
import io.dateline.api.Guarantee;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Position;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** A sink that keeps events and positions in memory, and fails on demand. Thread-safe. */
public final class CollectingSink implements Sink {
  /** Where a test can make it fail or wait. After a past tense, the step has taken effect. */
  public enum Call {
    CLAIM,
    CLAIMED,
    WRITE,
    CHECKPOINT,
    CHECKPOINTED,
    RELEASE
  }

  public interface Hook<T> {
    void accept(T value) throws IOException;
  }

  public volatile Hook<Call> onCall = call -> {};
  public volatile Hook<Batch> beforeWrite = batch -> {};

  /** While set, claims and writes fail. */
  public volatile boolean down;

  /** While set, a checkpoint that nobody has asked for leaves the latest batch for the next one. */
  public volatile boolean lagsBehind;

  private final int eventsPerCheckpoint;
  private final boolean storesPositions;
  private final List<Event> events = new ArrayList<>();
  private final Map<String, Map<String, Position>> positionsByScope = new HashMap<>();
  private final Map<String, Writer> owners = new HashMap<>();
  private volatile Context context;

  /** It also checkpoints whenever it is asked to. */
  public CollectingSink(int eventsPerCheckpoint) {
    this(eventsPerCheckpoint, true);
  }

  private CollectingSink(int eventsPerCheckpoint, boolean storesPositions) {
    this.eventsPerCheckpoint = eventsPerCheckpoint;
    this.storesPositions = storesPositions;
  }

  /** It stores each batch at once. */
  public static CollectingSink withoutPositions() {
    return new CollectingSink(0, false);
  }

  /** Fails on the first batch that reaches or passes each of these offsets. */
  public CollectingSink failingAt(long... offsets) {
    Deque<Long> left = new ArrayDeque<>(LongStream.of(offsets).boxed().toList());
    beforeWrite =
        batch -> {
          if (!left.isEmpty() && batch.reached().offset() >= left.peek()) {
            throw new IOException("injected at " + left.remove());
          }
        };
    return this;
  }

  public synchronized List<Event> events() {
    return List.copyOf(events);
  }

  public List<String> bodies() {
    return events().stream().map(event -> new String(event.body(), UTF_8)).toList();
  }

  public List<Long> numbers() {
    return bodies().stream().map(Long::valueOf).toList();
  }

  /** That of the store which was opened last. */
  public Context context() {
    return context;
  }

  @Override
  public String describe() {
    return "a list";
  }

  @Override
  public Guarantee guarantee(Replay replay) {
    return storesPositions ? Guarantee.EXACTLY_ONCE : Guarantee.AT_LEAST_ONCE;
  }

  @Override
  public Store open(Context opened) {
    context = opened;
    return claim -> {
      call(Call.CLAIM);
      Writer writer = join(claim);
      call(Call.CLAIMED);
      return writer;
    };
  }

  private synchronized Writer join(Claim claim) throws IOException {
    Map<String, Position> positions =
        storesPositions
            ? positionsByScope.computeIfAbsent(claim.scope(), unused -> new HashMap<>())
            : new HashMap<>();
    Claim.Starts starts = claim.resolver().resolve(Map.copyOf(positions));
    positions.keySet().removeAll(starts.vanished());
    positions.putAll(starts.positions());
    Writer writer = new CollectingWriter(claim.scope(), starts.positions(), positions);
    owners.put(claim.scope(), writer);
    return writer;
  }

  private void call(Call call) throws IOException {
    onCall.accept(call);
    if (down && (call == Call.CLAIM || call == Call.WRITE)) {
      throw new IOException("down");
    }
  }

  private final class CollectingWriter implements Writer {
    private final String scope;
    private final Map<String, Position> starts;
    private final Map<String, Position> positions;
    private final List<Batch> pending = new ArrayList<>();
    private boolean hasLagged;

    CollectingWriter(String scope, Map<String, Position> starts, Map<String, Position> positions) {
      this.scope = scope;
      this.starts = starts;
      this.positions = positions;
    }

    @Override
    public Map<String, Position> startPositions() {
      return starts;
    }

    @Override
    public void write(Batch batch) throws IOException {
      beforeWrite.accept(batch);
      call(Call.WRITE);
      pending.add(batch);
    }

    @Override
    public boolean checkpointIfDue(Urgency urgency) throws IOException {
      boolean isDue = pending.stream().mapToInt(Batch::size).sum() >= eventsPerCheckpoint;
      hasLagged = lagsBehind && isDue && urgency != Urgency.REQUESTED && pending.size() > 1;
      if (hasLagged) {
        Batch latest = pending.remove(pending.size() - 1);
        checkpoint();
        pending.add(latest);
      } else if (isDue || urgency == Urgency.REQUESTED) {
        checkpoint();
      }
      return pending.isEmpty();
    }

    @Override
    public Optional<Checkpointed> takeCheckpointed() {
      return hasLagged ? Optional.of(new Checkpointed(1, Duration.ZERO)) : Optional.empty();
    }

    @Override
    public void release() throws IOException {
      call(Call.RELEASE);
      checkpoint();
    }

    @Override
    public void abandon() {}

    private void checkpoint() throws IOException {
      if (pending.isEmpty()) {
        return;
      }
      call(Call.CHECKPOINT);
      synchronized (CollectingSink.this) {
        if (storesPositions && owners.get(scope) != this) {
          throw new IOException("fenced");
        }
        for (Batch batch : pending) {
          events.addAll(batch.events());
          positions.put(batch.stream(), batch.reached());
        }
        positions.values().removeIf(Position::isForgotten);
      }
      pending.clear();
      call(Call.CHECKPOINTED);
    }
  }
}
