package io.dateline.landing.sink;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.QuarantineCounts;
import io.dateline.landing.ledger.Background;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.FencedException;
import io.dateline.landing.ledger.StateDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A sink's writer for a command that mends. It has a ledger of its own, whatever the sink is
 * called, and takes no part in sealing. It keeps its heartbeat going while the command does other
 * work.
 *
 * <p>A claim fences whoever has claimed the scope before. What that one had committed is then
 * published, and it can commit nothing more.
 */
public final class CommandWriter implements Closeable {
  private static final String NAME = "mend";
  private static final String LOCK = "lock";
  private static final long MEMORY_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private final String scope;
  private final Counters counters = new Counters(Counters.Kind.SINK, NAME);
  private final LandingStore store;
  private final InstantSource clock;
  private final ScheduledExecutorService heart =
      Executors.newSingleThreadScheduledExecutor(Environment.daemons(NAME));

  private @Nullable LandingWriter writer;
  private @Nullable IOException failure;

  public CommandWriter(Destination destination, String scope) {
    this.scope = scope;
    this.clock = destination.environment().clock();
    this.store =
        new LandingStore(
            NAME,
            destination.options(),
            destination::connectToLand,
            // A command audits after its claim, so the claim must have recovered everything.
            destination.environment().with(Background.NONE),
            new Sink.Context(counters, MEMORY_BYTES, Replay.LOCAL),
            destination::settleZone);
    long periodMillis = destination.options().checkpointInterval().toMillis();
    var unused =
        heart.scheduleWithFixedDelay(this::beat, periodMillis, periodMillis, TimeUnit.MILLISECONDS);
  }

  public static String ledgerName(String scope) {
    return StateDirectory.ledgerName(NAME, scope);
  }

  /** Tells whether a stream has come to its end for good. It runs inside the claim's update. */
  public interface Vanishing {
    boolean hasVanished(String stream) throws IOException;
  }

  /** Returns the stored positions. */
  public synchronized Map<String, Position> claim(Vanishing vanishing) throws IOException {
    Claim.Resolver resolver =
        stored -> {
          Map<String, Position> positions = new HashMap<>(Map.of(LOCK, Position.at(0)));
          Set<String> vanished = new HashSet<>();
          for (Map.Entry<String, Position> stream : stored.entrySet()) {
            if (!stream.getKey().equals(LOCK) && vanishing.hasVanished(stream.getKey())) {
              vanished.add(stream.getKey());
            } else {
              positions.put(stream.getKey(), stream.getValue());
            }
          }
          return new Claim.Starts(positions, Set.of(), vanished);
        };
    writer = store.claim(new Claim(scope, Set.of(LOCK), resolver));
    return writer.startPositions();
  }

  /** One checkpoint commits the batches and the quarantine's lines, or none of them. */
  public void write(List<Batch> batches, List<byte[]> quarantineLines) throws IOException {
    run(
        open -> {
          for (Batch batch : batches) {
            open.write(batch);
          }
          for (byte[] line : quarantineLines) {
            open.appendToQuarantine(LOCK, 0, line, clock.millis());
          }
          open.checkpointIfDue(Sink.Urgency.MORE_WAITING);
        });
  }

  public void checkpoint() throws IOException {
    run(open -> open.checkpointIfDue(Sink.Urgency.REQUESTED));
  }

  /** Makes further files late for the partitions that are sealed by now. */
  public void inheritSeals() throws IOException {
    run(LandingWriter::inheritSeals);
  }

  /** Ends the claim. Unless it throws, all that this and earlier runs wrote is published. */
  public synchronized void release() throws IOException {
    run(LandingWriter::release);
    writer = null;
    store.settle();
  }

  /** How many of the events it was given the sink has quarantined. */
  public long quarantined() {
    return counters.readings().quarantine().rows().stream()
        .mapToLong(QuarantineCounts.Row::events)
        .sum();
  }

  /** Publishes what is committed, if it can, and gives up the rest. */
  @Override
  public synchronized void close() throws IOException {
    heart.shutdown();
    try {
      abandon();
      store.settle();
    } finally {
      store.disconnect();
    }
  }

  private synchronized void beat() {
    try {
      if (writer != null) {
        run(open -> open.checkpointIfDue(Sink.Urgency.MORE_WAITING));
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  private synchronized void run(Environment.Step<LandingWriter> step) throws IOException {
    if (failure != null) {
      throw failure;
    }
    try {
      step.apply(requireNonNull(writer, "not claimed"));
    } catch (FencedException e) {
      abandon();
      throw new IOException(
          "Another `repair`, `quarantine replay` or `recover` has taken over. Nothing is doubled. Run this again once that has ended.",
          e);
    } catch (IOException | RuntimeException e) {
      abandon();
      throw e;
    }
  }

  private void abandon() {
    if (writer != null) {
      writer.abandon();
      writer = null;
    }
  }
}
