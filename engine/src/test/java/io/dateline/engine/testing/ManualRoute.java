package io.dateline.engine.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dateline.api.Claim;
import io.dateline.api.ManagedSession;
import io.dateline.api.SourceContext;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Position;
import io.dateline.api.event.Rejected;
import io.dateline.api.metrics.Counters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that lies behind a source, with checkpoints and faults left to the test. It stores events
 * together with positions, never waits, and checks that offsets only grow. For one thread.
 */
public final class ManualRoute implements SourceContext {
  /** While set, it stores whatever was put each time that the source looks. */
  public boolean checkpointsAtOnce;

  public boolean storesPositions = true;

  /** While set, what is put stays unstored. */
  public boolean stalled;

  /** While set, what is stored stays unacknowledged. */
  public boolean mute;

  /**
   * While set, a second channel's sink has stored nothing, so the source starts where that says.
   */
  public boolean hasLaggard;

  public boolean isIntercepting;
  public int capacity = 10_000;

  private final Map<String, Map<String, Position>> positionsByScope;
  private final Map<String, ManualSession> owners;
  private final List<Batch> stored;
  private final List<Claim> claims = new ArrayList<>();
  private final Counters counters = new Counters(Counters.Kind.SOURCE, "in");
  private Map<String, Position> positions = new HashMap<>();
  private ManualSession session = new ManualSession(Map.of());

  public ManualRoute() {
    this.positionsByScope = new HashMap<>();
    this.owners = new HashMap<>();
    this.stored = new ArrayList<>();
  }

  /** Another agent's route to the same sink. */
  public ManualRoute(ManualRoute other) {
    this.positionsByScope = other.positionsByScope;
    this.owners = other.owners;
    this.stored = other.stored;
    this.storesPositions = other.storesPositions;
  }

  public List<Claim> claims() {
    return claims;
  }

  public Set<String> scopes() {
    return positionsByScope.keySet();
  }

  /** Those of the scope that was claimed last. */
  public Map<String, Position> positions() {
    return positions;
  }

  public Map<String, Position> positionsOf(String scope) {
    return positionsByScope.computeIfAbsent(scope, unused -> new HashMap<>());
  }

  public int batches() {
    return stored.size();
  }

  public List<Event> events() {
    return stored.stream().flatMap(batch -> batch.events().stream()).toList();
  }

  public List<String> bodies() {
    return events().stream().map(event -> new String(event.body(), UTF_8)).toList();
  }

  public List<Rejected> rejected() {
    return stored.stream().flatMap(batch -> batch.rejected().stream()).toList();
  }

  public int unstoredEvents() {
    return session.unstored.stream().mapToInt(batch -> batch.events().size()).sum();
  }

  public void checkpoint() {
    session.requestCheckpoint();
  }

  /** Gives up what is not checkpointed, and ends the session. */
  public void fail() {
    session.fail();
  }

  /** Stores everything, and fails before it can say so. */
  public void failAfterStoring() {
    checkpoint();
    session.acknowledged.clear();
    fail();
  }

  @Override
  public ManagedSession claim(Claim claim) {
    claims.add(claim);
    positions = positionsOf(claim.scope());
    Claim.Starts starts = resolve(claim, Map.copyOf(positions));
    session = new ManualSession((hasLaggard ? resolve(claim, Map.of()) : starts).positions());
    if (storesPositions) {
      positions.keySet().removeAll(starts.vanished());
      positions.putAll(session.starts);
      Optional.ofNullable(owners.put(claim.scope(), session)).ifPresent(ManualSession::fail);
    }
    return session;
  }

  @Override
  public int maxBatchEvents() {
    return capacity;
  }

  @Override
  public long readAheadBytes() {
    return 4 << 20;
  }

  @Override
  public Counters counters() {
    return counters;
  }

  private static Claim.Starts resolve(Claim claim, Map<String, Position> known) {
    try {
      return claim.resolver().resolve(known);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class ManualSession implements ManagedSession {
    final Map<String, Position> starts;
    final Map<String, Position> reached;
    final List<Batch> unstored = new ArrayList<>();
    final Map<String, Position> acknowledged = new HashMap<>();
    State state = State.OPEN;

    ManualSession(Map<String, Position> starts) {
      this.starts = starts;
      this.reached = new HashMap<>(starts);
    }

    void fail() {
      unstored.clear();
      state = State.FAILED;
    }

    @Override
    public State state() {
      return state;
    }

    @Override
    public State awaitClaim(Duration timeout) {
      return state;
    }

    @Override
    public Map<String, Position> startPositions() {
      return starts;
    }

    @Override
    public boolean awaitRoom(int events, Duration timeout) {
      return state == State.OPEN;
    }

    @Override
    public void put(Batch batch) {
      long from = reached.getOrDefault(batch.stream(), Position.at(0)).offset();
      if (!batch.reached().isForgotten()) {
        assertThat(batch.reached().offset()).as("offsets only grow").isGreaterThanOrEqualTo(from);
      }
      assertThat(batch.events())
          .allMatch(event -> event.offset() >= from && event.offset() < batch.reached().offset());
      reached.put(batch.stream(), batch.reached());
      if (state == State.OPEN) {
        unstored.add(batch);
      }
    }

    @Override
    public boolean isIntercepting() {
      return isIntercepting;
    }

    @Override
    public void requestCheckpoint() {
      if (stalled) {
        return;
      }
      for (Batch batch : unstored) {
        stored.add(batch);
        acknowledged.put(batch.stream(), batch.reached());
        if (storesPositions) {
          positions.put(batch.stream(), batch.reached());
        }
      }
      positions.values().removeIf(Position::isForgotten);
      unstored.clear();
    }

    @Override
    public boolean awaitStored(Duration timeout) {
      return state != State.FAILED && unstored.isEmpty();
    }

    @Override
    public Map<String, Position> takeAcknowledged() {
      if (checkpointsAtOnce) {
        requestCheckpoint();
      }
      if (mute) {
        return Map.of();
      }
      Map<String, Position> taken = Map.copyOf(acknowledged);
      acknowledged.clear();
      return taken;
    }

    @Override
    public State release(Duration timeout) {
      if (state == State.OPEN) {
        requestCheckpoint();
        state = State.RELEASED;
      }
      return state;
    }

    @Override
    public Optional<IOException> failure() {
      return state == State.FAILED ? Optional.of(new IOException("injected")) : Optional.empty();
    }
  }
}
