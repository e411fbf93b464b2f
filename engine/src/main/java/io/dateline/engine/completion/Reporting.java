package io.dateline.engine.completion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.dateline.api.completion.Sender;
import io.dateline.api.completion.Upstream;
import io.dateline.api.support.Failures;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.api.support.Timer;
import io.dateline.engine.platform.Digests;
import io.dateline.engine.platform.LocalFiles;
import io.dateline.engine.platform.Scheduler;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a sending sink's {@link Reporter} from its first claim on. The senders to this agent are
 * kept in a file, so that one that is down is still waited for after a restart.
 */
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
    Map<String, Sender> known = new TreeMap<>();
    Path savedIn = fileOf(requireNonNull(reporter));
    load(savedIn).forEach(sender -> known.put(sender.id(), sender));
    List<Sender> saved = List.copyOf(known.values());
    try {
      while (!closing.await(SURVEY_MILLIS, TimeUnit.MILLISECONDS)) {
        Reporter running = requireNonNull(reporter);
        inputs.takeMet().forEach(sender -> known.put(sender.id(), sender));
        try {
          known.keySet().removeAll(running.survey(known.values()));
          if (!saved.equals(List.copyOf(known.values()))
              || (!saved.isEmpty() && !savedIn.equals(fileOf(running)))) {
            save(fileOf(running), known.values());
            savedIn = fileOf(running);
            saved = List.copyOf(known.values());
          }
        } catch (IOException e) {
          warn(e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Path fileOf(Reporter running) {
    return Path.of(System.getProperty("user.home"), ".dateline", "senders", running.sender().id());
  }

  private List<Sender> load(Path file) {
    try {
      return Files.notExists(file)
          ? List.of()
          : ReportFormat.decodeSenders(Files.readAllBytes(file))
              .orElseThrow(() -> new IOException(file + " is damaged. Delete it."));
    } catch (IOException e) {
      warn(e);
      return List.of();
    }
  }

  private static void save(Path file, Collection<Sender> senders) throws IOException {
    LocalFiles.createSyncedDirectories(requireNonNull(file.getParent()));
    Path aside = Files.createTempFile(file.getParent(), "senders", ".tmp");
    try {
      Files.write(aside, ReportFormat.encode(senders));
      LocalFiles.sync(aside);
      Files.move(aside, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(aside);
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
