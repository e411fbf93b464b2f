package io.dateline.chaos.fault;

import io.dateline.chaos.fault.Kind.Target;
import io.dateline.chaos.rig.Extra;
import io.dateline.chaos.rig.Setup;
import io.dateline.chaos.rig.Sink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An endless sequence of rounds, fixed by the seed. The faults of a round overlap, and no two have
 * the same victim. Kinds are dealt from shuffled decks, so that none stays away for long.
 */
public final class Plan {
  private static final int MAX_START_MILLIS = 4_000;
  private static final int MAX_HOLD_MILLIS = 2_500;

  /** Some freezes outlast the group's session and the transactions' timeout, and some do not. */
  private static final int MAX_FREEZE_MILLIS = 6_000;

  private static final int OUTAGE_MILLIS = 15_000;

  /**
   * Past the sessions' and writers' timeouts, and short of the day after which events are rightly
   * {@code bad_time}.
   */
  private static final List<Integer> SKEWS_SECONDS = List.of(-43_200, -900, -30, 30, 900, 43_200);

  private static final Set<Kind> TIMED_FREEZES =
      EnumSet.of(
          Kind.FREEZE_LANDER,
          Kind.FREEZE_TAILER,
          Kind.FREEZE_BROKER,
          Kind.FREEZE_DATA_NODE,
          Kind.FREEZE_NAME_NODE,
          Kind.FENCE_NAME_NODE,
          Kind.FREEZE_STANDBY,
          Kind.FREEZE_CATALOG,
          Kind.FREEZE_BUCKET);

  private final Random random;
  private final Deck landers = new Deck(Target.LANDER);
  private final Deck tailers = new Deck(Target.TAILER);
  private final Deck logs = new Deck(Target.LOG);
  private final Deck slips = new Deck(Target.PIPELINE);
  private final Deck servers;
  private final List<Deck> eachServer;
  private final Setup setup;
  private final Set<Kind> wanted;
  private int rounds;
  private int outages;

  public Plan(long seed, Setup setup) {
    this(seed, setup, EnumSet.allOf(Kind.class));
  }

  /** A deck that has any of the {@code wanted} kinds deals no others. */
  public Plan(long seed, Setup setup, Set<Kind> wanted) {
    this.wanted = wanted;
    this.random = new Random(seed);
    this.setup = setup;
    List<Target> targets =
        new ArrayList<>(setup.has(Extra.COLLECTORS) ? List.of() : List.of(Target.BROKER));
    targets.addAll(
        switch (setup.sink()) {
          case GZIP, PARQUET -> List.of(Target.DATA_NODE, Target.NAME_NODE, Target.DIRECTORY);
          case S3 -> List.of(Target.BUCKET);
          case ICEBERG ->
              List.of(Target.DATA_NODE, Target.NAME_NODE, Target.DIRECTORY, Target.CATALOG);
        });
    this.servers = new Deck(targets.toArray(Target[]::new));
    this.eachServer = targets.stream().map(target -> new Deck(target)).toList();
  }

  public List<Fault> nextRound() {
    List<Fault> round = new ArrayList<>();
    // One landing agent is spared, so that there is one to take over.
    int spared = random.nextInt(setup.landers());
    for (int lander = 0; lander < setup.landers(); lander++) {
      if (lander != spared) {
        round.add(schedule(landers.deal(), lander));
      }
    }
    round.addAll(setup.has(Extra.DENSE) ? strikeAll() : strikeSome());
    rounds++;
    if (setup.has(Extra.REPAIR) && rounds % 2 == 0) {
      round.add(schedule(Kind.REPAIR, spared));
    } else if (setup.has(Extra.SLIPS) && rounds % 4 == 1) {
      round.add(schedule(Kind.RECOVER, spared));
    }
    if (setup.has(Extra.CLOCKS)) {
      round.add(scheduleJump(Kind.JUMP_LANDER_CLOCK, setup.landers()));
      round.add(scheduleJump(Kind.JUMP_TAILER_CLOCK, setup.tailers()));
    }
    if (setup.has(Extra.FULL_DISKS)) {
      round.add(schedule(Kind.FILL_TAILER_DISK, random.nextInt(setup.tailers())));
      // From Kafka to gzip on HDFS, nothing passes through a local disk.
      if (setup.has(Extra.COLLECTORS) || setup.sink() != Sink.GZIP) {
        round.add(schedule(Kind.FILL_LANDER_DISK, random.nextInt(setup.landers())));
      }
    }
    return round;
  }

  /**
   * It comes alone: what is promised for these holds for agents that are running, or have all
   * stopped.
   */
  public Optional<Fault> nextSlip() {
    return setup.has(Extra.SLIPS)
        ? Optional.of(new Fault(slips.deal(), random.nextInt(setup.tailers()), 0, 0))
        : Optional.empty();
  }

  /**
   * It comes alone, since it needs a marked partition. No repair mends a table that lacks a file.
   */
  public Optional<Fault> nextDeletion() {
    return setup.has(Extra.REPAIR) && setup.sink() != Sink.ICEBERG
        ? Optional.of(new Fault(Kind.DELETE_AND_REPAIR, 0, 0, 0))
        : Optional.empty();
  }

  /**
   * A tailer is down for longer than a partition and the delay. It comes alone, since other faults
   * would keep the landing agents from sealing anyway.
   */
  public Fault nextOutage() {
    return new Fault(Kind.KILL_TAILER, outages++ % setup.tailers(), 0, OUTAGE_MILLIS);
  }

  private List<Fault> strikeSome() {
    List<Fault> faults = new ArrayList<>();
    int tailer = random.nextInt(setup.tailers());
    faults.add(schedule(tailers.deal(), tailer));
    // Mostly the log of the tailer that is in trouble.
    faults.add(
        schedule(logs.deal(), random.nextInt(4) > 0 ? tailer : (tailer + 1) % setup.tailers()));
    Set<Target> struck = EnumSet.noneOf(Target.class);
    for (int left = random.nextInt(2, 4); left > 0 && struck.add(servers.top().target()); left--) {
      faults.add(scheduleOnServer(servers.deal()));
    }
    return faults;
  }

  private List<Fault> strikeAll() {
    List<Fault> faults = new ArrayList<>();
    for (int tailer = 0; tailer < setup.tailers(); tailer++) {
      faults.add(schedule(tailers.deal(), tailer));
      faults.add(schedule(logs.deal(), tailer));
    }
    eachServer.forEach(deck -> faults.add(scheduleOnServer(deck.deal())));
    return faults;
  }

  private Fault scheduleOnServer(Kind kind) {
    int victims =
        switch (kind.target()) {
          case DIRECTORY -> Refusals.DIRECTORIES;
          case BROKER -> setup.brokers();
          case DATA_NODE -> setup.dataNodes();
          default -> 1;
        };
    return schedule(kind, victims == 1 ? 0 : random.nextInt(victims));
  }

  private Fault scheduleJump(Kind kind, int agents) {
    int skewSeconds = SKEWS_SECONDS.get(random.nextInt(SKEWS_SECONDS.size()));
    return new Fault(
        kind, random.nextInt(agents), random.nextInt(MAX_START_MILLIS), 0, skewSeconds);
  }

  private Fault schedule(Kind kind, int victim) {
    int holdMillis =
        TIMED_FREEZES.contains(kind)
            ? random.nextInt(1000, MAX_FREEZE_MILLIS)
            : random.nextInt(MAX_HOLD_MILLIS);
    return new Fault(kind, victim, random.nextInt(MAX_START_MILLIS), holdMillis);
  }

  private final class Deck {
    private final List<Target> targets;
    private final List<Kind> cards = new ArrayList<>();

    Deck(Target... targets) {
      this.targets = List.of(targets);
    }

    Kind top() {
      if (cards.isEmpty()) {
        Stream.of(Kind.values())
            .filter(kind -> targets.contains(kind.target()) && kind.isPossibleIn(setup))
            .forEach(kind -> cards.addAll(Collections.nCopies(kind.weight(), kind)));
        if (cards.stream().anyMatch(wanted::contains)) {
          cards.retainAll(wanted);
        }
        Collections.shuffle(cards, random);
      }
      return cards.get(0);
    }

    Kind deal() {
      Kind top = top();
      cards.remove(0);
      return top;
    }
  }
}
