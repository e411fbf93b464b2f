package io.dateline.landing.complete;

import io.dateline.api.completion.Hold;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Merge;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Participant;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.WriterState;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.storage.Tables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says, from one reading of a root's ledgers, how far a template is complete and what holds the
 * rest. It is pure, and the agent, its status page and every command ask it.
 *
 * <p>A participant is <em>ready</em> for the partitions that its inputs have answered for. It
 * <em>seals</em> those that every participant is ready for, so that its further files for them are
 * late. A partition is complete once every participant has sealed it, and nothing else is owed to
 * it. Seals only move forward, so ledgers that were read at different moments still add up.
 *
 * @param nowMillis only words the holds
 */
public record CompletionRule(Overview all, String template, long delayMillis, long nowMillis) {
  /** A loss, or a merge that hides no events, holds up the wait for its own day alone. */
  private static final long SHORT_REACH_MILLIS = Duration.ofDays(1).toMillis();

  /** A hold, with the name of the ledger that shows it; empty for none. */
  public record Found(String ledger, Hold hold) {}

  /** A participant, with its ledger's directory and state. */
  public record Located(String ledger, LedgerState state, String id, Participant participant) {}

  /** {@code reachesFar} if it also holds up the wait for every later day. */
  private record Owed(Partition partition, long earliestMillis, boolean reachesFar, Found found) {}

  /** The template's participants or, once it has none, those that have moved from it to another. */
  public List<Located> participants() {
    List<Located> own = participantsWhere(participant -> participant.template().equals(template));
    return own.isEmpty()
        ? participantsWhere(
            participant ->
                participant.formerPaths().stream()
                    .anyMatch(path -> path.template().equals(template)))
        : own;
  }

  /** A participant may seal the partitions that end by this time. */
  long sealableMillis() {
    return Math.max(
        all.sealedAnywhereMillis(template),
        lowest(participant -> Math.max(participant.readyMillis(), participant.sealedMillis())));
  }

  /** Partitions that end by this time get no more files but late ones, from anyone. */
  public long sealedMillis() {
    return lowest(Participant::sealedMillis);
  }

  /** The same, and every input has answered for them, also one that was added after the seal. */
  public long answeredMillis() {
    return lowest(participant -> Math.min(participant.readyMillis(), participant.sealedMillis()));
  }

  /** Tells the partitions that may be marked. */
  public Predicate<Partition> completeness() {
    long answeredMillis = answeredMillis();
    return owesNothing().and(partition -> partition.endMillis() <= answeredMillis);
  }

  /** Tells the partitions that lack nothing for their marker but the merging of their files. */
  public Predicate<Partition> readinessToMerge() {
    long answeredMillis = answeredMillis();
    return absentFrom(owed().filter(each -> !each.found().hold().kind().isOnMerging()))
        .and(partition -> partition.endMillis() <= answeredMillis);
  }

  /**
   * Tells the partitions that have all their files published, merged and registered, and have lost
   * none.
   */
  public Predicate<Partition> owesNothing() {
    return absentFrom(owed());
  }

  private static Predicate<Partition> absentFrom(Stream<Owed> owed) {
    Set<String> unfinished =
        owed.map(each -> each.partition().directory()).collect(Collectors.toSet());
    return partition -> !unfinished.contains(partition.directory());
  }

  /**
   * The end of the earliest partition that has events and no marker. One with a loss is passed
   * over.
   */
  public OptionalLong nextEndMillis() {
    Set<String> lossy =
        owed()
            .filter(
                each ->
                    each.found().hold().kind().isOnOnePartition()
                        || each.found().hold().kind().holdsTable())
            .map(each -> each.partition().directory())
            .collect(Collectors.toSet());
    return Stream.concat(
            owed().map(Owed::partition),
            all.actions()
                .filter(action -> action.kind() == PendingAction.Kind.MARK)
                .map(PendingAction::partition))
        .filter(partition -> partition.template().equals(template) && partition.marks())
        .filter(partition -> !lossy.contains(partition.directory()))
        .mapToLong(Partition::endMillis)
        .filter(endMillis -> endMillis != OutputPath.NEVER)
        .min();
  }

  /**
   * None once every event before the time is published and registered.
   *
   * @param lastEndMillis the end of the partitions that hold the last of those events
   */
  public List<Found> holdsBefore(long untilMillis, long lastEndMillis) {
    List<Found> holds = new ArrayList<>();
    if (participants().isEmpty() && all.sealedAnywhereMillis(template) < untilMillis) {
      holds.add(new Found("", Hold.of(Hold.Kind.NO_LEDGER, template)));
    }
    for (Located each : participants()) {
      if (Math.min(each.participant().readyMillis(), each.participant().sealedMillis())
          < untilMillis) {
        holdsOn(each, untilMillis)
            .forEach(hold -> holds.add(new Found(Ledger.nameOf(each.ledger()), hold)));
      }
    }
    stoppedTables().forEach(holds::add);
    Set<Object> named = new HashSet<>();
    owed()
        .filter(each -> each.partition().template().equals(template))
        .filter(
            each ->
                each.earliestMillis() < untilMillis
                    && each.partition().endMillis() <= lastEndMillis)
        .filter(
            each ->
                each.reachesFar()
                    || each.partition().endMillis() > untilMillis - SHORT_REACH_MILLIS)
        .map(Owed::found)
        // One example of each kind is enough.
        .filter(
            found ->
                named.add(
                    found.hold().kind().holdsTable()
                        ? found
                        : List.of(found.ledger(), found.hold().kind(), found.hold().detail())))
        .forEach(holds::add);
    return holds;
  }

  /** What will hold up every partition until somebody acts, whether or not one is due. */
  public List<Found> standingHolds() {
    Stream<Found> silent =
        participants().stream()
            .flatMap(
                each ->
                    each.participant().holds().stream()
                        .filter(hold -> hold.kind().isMissingSender())
                        .map(hold -> new Found(Ledger.nameOf(each.ledger()), hold)));
    Set<String> tables = new HashSet<>();
    Stream<Found> refused =
        owed()
            .filter(each -> each.partition().template().equals(template))
            .map(Owed::found)
            .filter(
                found ->
                    Set.of(Hold.Kind.NO_TABLE, Hold.Kind.UNFIT_TABLE).contains(found.hold().kind()))
            .filter(found -> tables.add(found.hold().detail()));
    return Stream.of(
            silent,
            refused,
            stoppedTables(),
            ofKinds(Hold.Kind::holdsTable).distinct(),
            ofKinds(Hold.Kind::isOnOnePartition),
            ofKinds(Hold.Kind.MERGE_STOPPED::equals))
        .flatMap(found -> found)
        .toList();
  }

  /** By table, the end of its earliest partition that is owed something, and is not passed over. */
  Map<String, Long> earliestOwedEnds(Predicate<Partition> isPassedOver) {
    return owed()
        .map(Owed::partition)
        .filter(partition -> !partition.equals(Partition.NONE) && !isPassedOver.test(partition))
        .collect(
            Collectors.toMap(
                partition -> Tables.nameOf(partition.directory()),
                Partition::endMillis,
                Math::min));
  }

  /** As far as an agent has noted them in a ledger. */
  public Stream<Found> stoppedTables() {
    return all.ledgers().values().stream()
        .flatMap(state -> state.tables().values().stream())
        .filter(table -> table.template().equals(template))
        .flatMap(table -> table.stop().stream())
        .distinct()
        .map(stop -> new Found("", stop));
  }

  private Stream<Found> ofKinds(Predicate<Hold.Kind> kinds) {
    return owed()
        .filter(each -> each.partition().template().equals(template))
        .map(Owed::found)
        .filter(found -> kinds.test(found.hold().kind()));
  }

  private List<Hold> holdsOn(Located located, long untilMillis) {
    String ledger = Ledger.nameOf(located.ledger());
    Participant participant = located.participant();
    if (located.state().writers().values().stream()
        .noneMatch(
            writer ->
                writer.participant().equals(located.id()) && !writer.seemsSilent(nowMillis))) {
      return List.of(new Hold(Hold.Kind.NO_WRITER, ledger, Participant.subjectOf(located.id()), 0));
    }
    if (participant.readyMillis() >= untilMillis) {
      return List.of(Hold.of(Hold.Kind.NOT_SEALED, ledger));
    }
    long dueMillis = untilMillis + delayMillis;
    boolean isDue = dueMillis <= nowMillis;
    List<Hold> holds = new ArrayList<>(participant.holds());
    holds.removeIf(hold -> hold.isOnEventTime() && (!isDue || hold.millis() >= dueMillis));
    if (!isDue) {
      holds.add(new Hold(Hold.Kind.NOT_YET, "", "", dueMillis));
    }
    return holds.isEmpty() ? List.of(Hold.of(Hold.Kind.ASKING, ledger)) : holds;
  }

  /** Everything that stands between a partition that is sealed and its marker. */
  private Stream<Owed> owed() {
    return all.ledgers().entrySet().stream()
        .flatMap(ledger -> owedIn(Ledger.nameOf(ledger.getKey()), ledger.getValue()));
  }

  private Stream<Owed> owedIn(String ledger, LedgerState state) {
    Hold.Kind staged = isDeserted(state) ? Hold.Kind.STRANDED : Hold.Kind.UNPUBLISHED;
    Stream<Owed> files =
        state
            .files()
            .filter(file -> !file.late())
            .map(
                file ->
                    new Owed(
                        file.target().partition(),
                        file.earliestMillis(),
                        /* reachesFar= */ true,
                        new Found(ledger, Hold.of(staged, file.target().partition().directory()))));
    TableHolds tables = new TableHolds(state.completion().actions());
    Stream<Owed> actions =
        state.completion().actions().stream()
            .flatMap(
                action ->
                    holdFor(action, state, tables)
                        .map(hold -> owedFor(action, new Found(ledger, hold)))
                        .stream());
    Stream<Owed> merges =
        state.completion().merges().stream()
            .map(
                merge ->
                    new Owed(
                        merge.partition(),
                        0,
                        merge.output().isPresent(),
                        new Found(ledger, holdFor(merge, state))));
    return Stream.of(files, actions, merges).flatMap(owed -> owed);
  }

  private static Owed owedFor(PendingAction action, Found found) {
    // Merging follows the partition's end, so a wait for part of it must not depend on that.
    long earliestMillis =
        action.kind() == PendingAction.Kind.COMPACT ? action.partition().endMillis() - 1 : 0;
    return new Owed(
        action.partition(), earliestMillis, !found.hold().kind().isOnOnePartition(), found);
  }

  private Hold holdFor(Merge merge, LedgerState state) {
    WriterState holder = state.writers().get(merge.holder());
    boolean hasStopped = holder == null || holder.seemsSilent(nowMillis);
    return Hold.of(
        hasStopped ? Hold.Kind.MERGE_STOPPED : Hold.Kind.MERGING, merge.partition().directory());
  }

  private static Optional<Hold> holdFor(
      PendingAction action, LedgerState state, TableHolds tables) {
    String directory = action.partition().directory();
    String table = action.partition().table();
    return switch (action.kind()) {
      case REGISTER ->
          Optional.of(
              new Hold(
                  state.completion().unfitTables().getOrDefault(table, Hold.Kind.UNREGISTERED),
                  directory,
                  table,
                  0));
      case COMPACT -> Optional.of(Hold.of(Hold.Kind.UNMERGED, directory));
      case BACKFILL -> Optional.of(Hold.of(Hold.Kind.BACKFILL, directory));
      case REREAD ->
          Optional.of(
              new Hold(
                  Hold.Kind.LOST_FILES,
                  directory,
                  action.events() + " events, to be read again",
                  action.partition().endMillis()));
      case LOST ->
          Optional.of(
              new Hold(
                  Hold.Kind.LOST_FILES,
                  directory,
                  action.detail().isEmpty() ? action.events() + " events" : action.detail(),
                  action.partition().endMillis()));
      case LOST_COMMITS, QUARANTINED -> Optional.of(tables.holdFor(action));
      case MEND -> Optional.of(new Hold(Hold.Kind.MENDING, directory, action.detail(), 0));
      case MARK, ANNOUNCE_COMPLETE, ANNOUNCE_LATE -> Optional.empty();
    };
  }

  private boolean isDeserted(LedgerState state) {
    Collection<WriterState> writers = state.writers().values();
    return writers.stream().allMatch(writer -> writer.seemsSilent(nowMillis))
        || writers.stream()
            .anyMatch(writer -> writer.seemsSilent(nowMillis) && !writer.files().isEmpty());
  }

  private long lowest(ToLongFunction<Participant> millis) {
    return participants().stream().map(Located::participant).mapToLong(millis).min().orElse(0);
  }

  private List<Located> participantsWhere(Predicate<Participant> chosen) {
    List<Located> participants = new ArrayList<>();
    all.ledgers()
        .forEach(
            (ledger, state) ->
                state
                    .completion()
                    .participants()
                    .forEach(
                        (id, participant) -> {
                          if (chosen.test(participant)) {
                            participants.add(new Located(ledger, state, id, participant));
                          }
                        }));
    return participants;
  }
}
