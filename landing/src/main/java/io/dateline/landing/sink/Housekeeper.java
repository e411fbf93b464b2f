package io.dateline.landing.sink;

import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.Fault;
import io.dateline.api.metrics.Incident;
import io.dateline.api.support.Failures;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.StateDirectory;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A writer's work beside its files: it recovers others', compares clocks and reports publishing.
 * One thread at a time uses it.
 */
final class Housekeeper {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
  private static final long MAX_HOUSEKEEPING_MILLIS = 30_000;
  private static final long OBSTACLE_RETRY_MILLIS = 5_000;

  /** Every ledger record lists these files, so past this many the sink takes no more events. */
  private static final int MAX_HELD_UP_FILES = 10_000;

  /** Differences below this are usual, and harm nothing. */
  private static final long MAX_SKEW_MILLIS = Duration.ofMinutes(5).toMillis();

  private final SinkOptions options;
  private final Ledgers root;
  private final StateDirectory ledgers;
  private final Membership member;
  private final Environment environment;
  private final Counters counters;
  private final Publications publications;
  private final RepeatingWarning obstacles = new RepeatingWarning(LOG);
  private final RepeatingWarning otherLedgers = new RepeatingWarning(LOG);
  private final RepeatingWarning lateness = new RepeatingWarning(LOG);
  private long housekeepingMillis;

  /** An object store charges for listings, so there it looks for leftovers only this often. */
  private long nextLookMillis = Long.MIN_VALUE;

  Housekeeper(WriterParts parts, Ledgers root, StateDirectory ledgers, Membership member) {
    this.options = parts.options;
    this.root = root;
    this.ledgers = ledgers;
    this.member = member;
    this.environment = parts.environment;
    this.counters = parts.context.counters();
    this.publications = parts.publications;
    publications.follow(member);
  }

  /** The writer's heartbeat is due no later. */
  boolean isDue() {
    long periodMillis = member.heldUpFiles() > 0 ? OBSTACLE_RETRY_MILLIS : MAX_HOUSEKEEPING_MILLIS;
    return environment.timer().millis() - housekeepingMillis
        >= Math.min(periodMillis, options.writerTimeout().toMillis() / 4);
  }

  void run() throws IOException {
    compareClocks();
    recover();
  }

  void recover() throws IOException {
    boolean looksAround =
        root.storage().objectStore().isEmpty() || environment.timer().millis() >= nextLookMillis;
    if (looksAround || member.heldUpFiles() > 0) {
      member.recover();
    }
    report();
    if (looksAround) {
      lookAfterOtherLedgers();
      nextLookMillis = environment.timer().millis() + options.writerTimeout().toMillis() / 4;
    }
    housekeepingMillis = environment.timer().millis();
  }

  private void lookAfterOtherLedgers() {
    try {
      ledgers.recoverOtherLedgers(member);
    } catch (IOException e) {
      otherLedgers.warn(
          "Sink "
              + options.name()
              + " cannot look after another sink's ledger. "
              + Failures.describe(e));
    }
  }

  /** Comes after each update of the ledger. */
  void report() throws IOException {
    long lateEvents = publications.countFor(member);
    if (lateEvents > 0) {
      lateness.warn(
          "Sink "
              + options.name()
              + " landed "
              + lateEvents
              + " events after their partitions were complete, in files with -late in their names.");
    }
    Optional<IOException> obstacle = member.obstacle();
    if (obstacle.isEmpty()) {
      counters.readings().working(publications);
      obstacles.clear("Sink " + options.name() + " no longer has files that are held up.");
    } else if (member.heldUpFiles() > MAX_HELD_UP_FILES) {
      throw obstacle.get();
    } else {
      counters
          .readings()
          .failing(
              publications,
              Fault.of(obstacle.get())
                  .after("It cannot publish " + member.heldUpFiles() + " files."));
      obstacles.warn(
          "Sink "
              + options.name()
              + " keeps "
              + member.heldUpFiles()
              + " files staged and will try again. "
              + Failures.describe(obstacle.get()));
    }
  }

  void compareClocks() throws IOException {
    member.readClock();
    long skewMillis = root.clock().skewMillis();
    if (Math.abs(skewMillis) <= MAX_SKEW_MILLIS) {
      counters.readings().resolve(Incident.Kind.CLOCK_SKEW);
      return;
    }
    counters
        .readings()
        .report(
            new Incident(
                Incident.Kind.CLOCK_SKEW,
                "The clock of %s is %d minutes %s that of %s."
                    .formatted(
                        environment.name(),
                        Math.round(Math.abs(skewMillis) / 60_000.0),
                        skewMillis > 0 ? "ahead of" : "behind",
                        root.storage().hasOwnClock()
                            ? (root.storage().objectStore().isPresent()
                                ? "the object store"
                                : "the NameNode")
                            : "its disk, or has jumped")));
  }
}
