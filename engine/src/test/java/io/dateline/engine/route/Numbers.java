package io.dateline.engine.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.Session;
import io.dateline.api.SessionLoop;
import io.dateline.api.Source;
import io.dateline.api.SourceContext;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * A replayable source of the numbers below a limit. Each has the header {@code kind}: even or odd.
 */
final class Numbers implements Source {
  static final int BATCH = 10;
  static final Duration WAIT = Duration.ofMillis(20);

  final AtomicLong acknowledged = new AtomicLong();
  final AtomicLong steps = new AtomicLong();
  final AtomicLong limit;

  /**
   * If set, it releases its first session after one batch, and tells whether that was published.
   */
  volatile Consumer<Boolean> afterFirstBatch;

  Numbers(long limit) {
    this.limit = new AtomicLong(limit);
  }

  static Event event(long number) {
    return Event.read(
        Long.toString(number).getBytes(UTF_8),
        number,
        0,
        Headers.of(Map.of("kind", number % 2 == 0 ? "even" : "odd")));
  }

  static List<Long> below(long limit) {
    return LongStream.range(0, limit).boxed().toList();
  }

  @Override
  public String describe() {
    return "numbers";
  }

  @Override
  public Replay replay() {
    return Replay.SHARED;
  }

  @Override
  public Reader open(SourceContext context) {
    return new SessionLoop(context, WAIT) {
      private long next;

      @Override
      protected Optional<Claim> claim() {
        return Optional.of(
            new Claim(
                "scope",
                Set.of("s"),
                stored ->
                    Claim.Starts.at(
                        Map.of("s", stored.getOrDefault("s", Position.at(acknowledged.get()))))));
      }

      @Override
      protected void start(Session session) {
        next = session.startPositions().get("s").offset();
      }

      @Override
      protected void read(Session session) throws InterruptedException {
        steps.incrementAndGet();
        if (!session.awaitRoom(BATCH, stepWait)) {
          return;
        }
        if (next < limit.get()) {
          List<Event> events =
              LongStream.range(next, next + BATCH).mapToObj(Numbers::event).toList();
          next += BATCH;
          session.put(Batch.of("s", Position.at(next), events));
          if (afterFirstBatch != null) {
            afterFirstBatch.accept(release(stepWait));
            afterFirstBatch = null;
          }
        } else {
          session.requestCheckpoint();
          session.awaitStored(stepWait);
        }
      }

      @Override
      protected void acknowledge(Map<String, Position> positions) {
        positions.values().forEach(position -> acknowledged.set(position.offset()));
      }
    };
  }
}
