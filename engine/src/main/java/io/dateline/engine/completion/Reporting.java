package io.dateline.engine.completion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.dateline.api.completion.Sender;
import io.dateline.api.completion.Upstream;
import io.dateline.api.support.Failures;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.api.support.Timer;
import io.dateline.engine.platform.Digests;
import io.dateline.engine.platform.Scheduler;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a sending sink's {@link Reporter} from its first claim on. */
public final class Reporting implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Reporting.class);
  private static final long SURVEY_MILLIS = 1500;
  private static final int ID_BYTES = 6;

  private final String sinkName;
  private final Optional<Upstream> upstream;
  private final RepeatingWarning failures = new RepeatingWarning(LOG);
  private final CountDownLatch closing = new CountDownLatch(1);
  private volatile @Nullable Reporter reporter;

  public Reporting(String sinkName, Optional<Upstream> upstream) {
    this.sinkName = sinkName;
    this.upstream = upstream;
  }

  /**
   * Names one source for as long as its positions last, whichever machine runs it. Its sinks share
   * the id, since a round ends only when all of them have stored what it had.
   */
  private static String idOf(String scope, Upstream upstream) {
    byte[] hash = Digests.sha256().digest((scope + "\n" + upstream.origin()).getBytes(UTF_8));
    return HexFormat.of().formatHex(hash, 0, ID_BYTES);
  }

  /**
   * {@code scope} is that of the sink's claim, and changes when a clone takes an id of its own.
   * Nothing if the sink is part of no route.
   */
  public Optional<Reporter> reporterFor(String scope) {
    String id = upstream.map(inputs -> idOf(scope, inputs)).orElse("");
    Reporter before = reporter;
    if (upstream.isPresent() && (before == null || !before.sender().id().equals(id))) {
      reporter =
          new Reporter(
              upstream.get(),
              new Sender(id, Sender.thisHost(), upstream.get().reads(), "", true),
              ThreadLocalRandom.current().nextLong(),
              InstantSource.system(),
              Timer.SYSTEM);
      if (before == null) {
        Scheduler.SYSTEM.start(sinkName + "-rounds", () -> run(upstream.get()));
      }
    }
    return Optional.ofNullable(reporter);
  }

  @Override
  public void close() {
    closing.countDown();
    Reporter last = reporter;
    if (last != null && last.hasEnded() && !last.hasSignedOff()) {
      LOG.warn(
          "{} could not sign off, so completion behind it waits until {} is retired. The landing agent's status page prints the command.",
          sinkName,
          last.sender().name());
    }
    upstream.ifPresent(Upstream::close);
  }

  private void run(Upstream inputs) {
    KnownSenders senders =
        new KnownSenders(
            Path.of(System.getProperty("user.home"), ".dateline", "senders"),
            requireNonNull(reporter).sender());
    // An agent without senders has no file to read, so its home directory does not matter.
    boolean hasSenders = inputs.probes().stream().anyMatch(SenderProbe.class::isInstance);
    try {
      while (!closing.await(SURVEY_MILLIS, TimeUnit.MILLISECONDS)) {
        try {
          if (hasSenders) {
            senders.survey(requireNonNull(reporter), inputs.takeMet());
          } else {
            requireNonNull(reporter).survey(List.of());
          }
        } catch (IOException e) {
          warn(e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void warn(IOException failure) {
    if (closing.getCount() > 0) {
      failures.warn(
          sinkName
              + " cannot keep track of what is on its way to it. "
              + Failures.describe(failure));
    }
  }
}
