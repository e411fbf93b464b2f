package io.dateline.landing.ledger;

import io.dateline.api.completion.Hold;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A ledger's part in completing partitions.
 *
 * @param retiredSeals by template, what participants that have ended had sealed. It must last, or a
 *     successor would complete their partitions again
 * @param unfitTables why Hive has refused partitions of these tables
 * @param merges only in the ledger of {@link Merges}
 * @param unrecordedUntilMillis partitions that end by then may have been loaded without a trace in
 *     {@link MarkedPartitions}, as under Flume
 */
public record Completion(
    Map<String, Participant> participants,
    Map<String, Long> retiredSeals,
    List<PendingAction> actions,
    Map<String, Hold.Kind> unfitTables,
    long unrecordedUntilMillis,
    List<Merge> merges) {
  static final Completion EMPTY =
      new Completion(Map.of(), Map.of(), List.of(), Map.of(), 0, List.of());

  public Completion {
    participants = Collections.unmodifiableMap(new TreeMap<>(participants));
    retiredSeals = Collections.unmodifiableMap(new TreeMap<>(retiredSeals));
    actions = List.copyOf(actions);
    merges = List.copyOf(merges);
    unfitTables = Collections.unmodifiableMap(new TreeMap<>(unfitTables));
  }

  /** Changes a participant, if it is there. */
  public Completion withParticipant(String id, UnaryOperator<Participant> change) {
    Map<String, Participant> next = new TreeMap<>(participants);
    next.computeIfPresent(id, (unused, participant) -> change.apply(participant));
    return withParticipants(next);
  }

  public Completion with(Collection<PendingAction> owed) {
    return owed.isEmpty()
        ? this
        : withActions(Stream.concat(actions.stream(), owed.stream()).distinct().toList());
  }

  /**
   * Like {@link #with}, and sums up each partition's quarantined events. So an action that a replay
   * has seen is no longer equal once there are more.
   */
  Completion adding(Collection<PendingAction> owed) {
    Predicate<PendingAction> counts = action -> action.kind() == PendingAction.Kind.QUARANTINED;
    if (owed.stream().noneMatch(counts)) {
      return with(owed);
    }
    Map<String, PendingAction> sums = new LinkedHashMap<>();
    Stream.concat(actions.stream(), owed.stream())
        .filter(counts)
        .forEach(
            action ->
                sums.merge(
                    action.partition().directory(),
                    action,
                    (sum, more) ->
                        new PendingAction(
                            sum.kind(), sum.partition(), "", sum.events() + more.events())));
    return with(owed).without(counts).with(sums.values());
  }

  public Completion without(Collection<PendingAction> done) {
    return without(new HashSet<>(done)::contains);
  }

  public Completion without(Predicate<PendingAction> done) {
    return withActions(actions.stream().filter(done.negate()).toList());
  }

  public Completion withUnfitTables(Map<String, Hold.Kind> tables) {
    return new Completion(
        participants, retiredSeals, actions, tables, unrecordedUntilMillis, merges);
  }

  /** The participants that the template's partitions wait for, by their ids. */
  public Map<String, Participant> participantsOf(String template) {
    Map<String, Participant> chosen = new TreeMap<>(participants);
    chosen.values().removeIf(participant -> !participant.template().equals(template));
    return chosen;
  }

  public long sealedMillis(String template) {
    return participantsOf(template).values().stream()
        .mapToLong(Participant::sealedMillis)
        .reduce(retiredSeals.getOrDefault(template, 0L), Math::max);
  }

  /** Keeps a seal for a template that has no participant here. */
  public Completion sealingRetired(String template, long millis) {
    Map<String, Long> seals = new TreeMap<>(retiredSeals);
    seals.merge(template, millis, Math::max);
    return new Completion(participants, seals, actions, unfitTables, unrecordedUntilMillis, merges);
  }

  /**
   * Takes the template's seals back to a time, and forgets event times beyond {@code nowMillis}.
   */
  public Completion unsealing(String template, long sealedMillis, long nowMillis) {
    Map<String, Participant> next = new TreeMap<>(participants);
    participantsOf(template)
        .forEach(
            (id, participant) ->
                next.put(
                    id,
                    participant
                        .unsealedAfter(sealedMillis)
                        .withTime(participant.time().notAfter(nowMillis))));
    Map<String, Long> seals = new TreeMap<>(retiredSeals);
    seals.computeIfPresent(template, (unused, millis) -> Math.min(millis, sealedMillis));
    return new Completion(
        next, seals, actions, unfitTables, Math.min(unrecordedUntilMillis, nowMillis), merges);
  }

  Completion withParticipants(Map<String, Participant> next) {
    return new Completion(next, retiredSeals, actions, unfitTables, unrecordedUntilMillis, merges);
  }

  Completion unrecordedUntil(long millis) {
    return new Completion(
        participants,
        retiredSeals,
        actions,
        unfitTables,
        Math.max(unrecordedUntilMillis, millis),
        merges);
  }

  /** Adds a participant, unless it is there. What is sealed for its template stays sealed. */
  Completion enrolling(Enrolment enrolment) {
    Map<String, Participant> next = new TreeMap<>(participants);
    if (!enrolment.participant().isEmpty()) {
      next.putIfAbsent(
          enrolment.participant(),
          Participant.fresh(enrolment.template(), sealedMillis(enrolment.template())));
    }
    return withParticipants(next);
  }

  Completion retiring(Set<String> ids) {
    Map<String, Participant> next = new TreeMap<>(participants);
    Map<String, Long> seals = new TreeMap<>(retiredSeals);
    for (String id : ids) {
      Participant participant = next.remove(id);
      if (participant != null && participant.sealedMillis() > 0) {
        seals.merge(participant.template(), participant.sealedMillis(), Math::max);
      }
    }
    return new Completion(next, seals, actions, unfitTables, unrecordedUntilMillis, merges);
  }

  /**
   * Brings back what a ledger that has been lost was last seen to hold. Each agent does so, and a
   * later one may have seen a later seal.
   */
  Completion restoring(Completion lost) {
    Map<String, Participant> next = new TreeMap<>(participants);
    lost.participants.forEach(
        (id, participant) ->
            next.merge(
                id,
                participant.withNewInputs(),
                (restored, seen) -> restored.sealedUntil(seen.sealedMillis())));
    Map<String, Long> seals = new TreeMap<>(retiredSeals);
    lost.retiredSeals.forEach((template, millis) -> seals.merge(template, millis, Math::max));
    long sealedMillis =
        lost.participants.values().stream().mapToLong(Participant::sealedMillis).max().orElse(0);
    return new Completion(next, seals, actions, unfitTables, unrecordedUntilMillis, merges)
        .unrecordedUntil(Math.max(lost.unrecordedUntilMillis, sealedMillis))
        .with(lost.actions);
  }

  Optional<Merge> mergeOf(String directory) {
    return merges.stream()
        .filter(merge -> merge.partition().directory().equals(directory))
        .findAny();
  }

  /** In the place of any other in its directory. */
  Completion withMerge(Merge merge) {
    List<Merge> next = new ArrayList<>(merges);
    mergeOf(merge.partition().directory()).ifPresent(next::remove);
    next.add(merge);
    return withMerges(next);
  }

  Completion withoutMergeBy(String holder) {
    return withMerges(merges.stream().filter(merge -> !merge.holder().equals(holder)).toList());
  }

  Completion afterPublishing(Collection<StagedFile> files) {
    return with(files.stream().flatMap(file -> PendingAction.owedFor(file).stream()).toList());
  }

  private Completion withActions(List<PendingAction> next) {
    return new Completion(
        participants, retiredSeals, next, unfitTables, unrecordedUntilMillis, merges);
  }

  private Completion withMerges(List<Merge> next) {
    return new Completion(
        participants, retiredSeals, actions, unfitTables, unrecordedUntilMillis, next);
  }
}
