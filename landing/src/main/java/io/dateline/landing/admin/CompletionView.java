package io.dateline.landing.admin;

import io.dateline.api.admin.HoldRow;
import io.dateline.api.completion.Hold;
import io.dateline.landing.complete.CompletionRule;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.StateDirectory;
import io.dateline.landing.ledger.StreamState;
import io.dateline.landing.sink.Destination;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far a sink's template has got, by one reading of the ledgers under its root. */
record CompletionView(Destination destination, CompletionRule rule) {
  static CompletionView read(Destination destination, Ledgers ledgers) throws IOException {
    return new CompletionView(
        destination,
        new CompletionRule(
            ledgers.read(),
            destination.template().directory(),
            destination.completion().delay().toMillis(),
            destination.environment().clock().millis()));
  }

  Overview all() {
    return rule.all();
  }

  String template() {
    return rule.template();
  }

  boolean isOwn(Partition partition) {
    return partition.template().equals(template());
  }

  /** In the sink's zone; null for a ledger's "not yet". */
  @Nullable ZonedDateTime timeOrNull(long millis) {
    return millis == 0 ? null : time(millis);
  }

  ZonedDateTime time(long millis) {
    return Instant.ofEpochMilli(millis).atZone(destination.template().zone());
  }

  /** None once everything before the time is published and registered. */
  List<HoldRow> holdsBefore(long untilMillis) {
    return rowsOf(foundBefore(untilMillis));
  }

  List<CompletionRule.Found> foundBefore(long untilMillis) {
    return rule.holdsBefore(untilMillis, destination.template().endMillisAt(untilMillis - 1));
  }

  /** The end of the earliest partition that has events and is not complete. */
  OptionalLong nextEndMillis() {
    return destination.completion().takesPart() ? rule.nextEndMillis() : OptionalLong.empty();
  }

  /** What that partition waits for, and what would hold up any other. */
  List<CompletionRule.Found> holdsOnNext() {
    List<CompletionRule.Found> holds = new ArrayList<>();
    OptionalLong endMillis = nextEndMillis();
    if (endMillis.isPresent()) {
      holds.addAll(foundBefore(endMillis.getAsLong()));
      if (holds.isEmpty()) {
        holds.add(new CompletionRule.Found("", Hold.of(Hold.Kind.UNMARKED, "")));
      }
    }
    holds.addAll(rule.standingHolds());
    return holds;
  }

  /**
   * The partitions that have files staged, or are owed something else. Some have no directory yet.
   */
  Stream<Partition> unfinished() {
    return Stream.concat(
            all().files().map(file -> file.target().partition()),
            all().actions().map(PendingAction::partition))
        .filter(this::isOwn);
  }

  /** The clock's time, unless the ledgers show that no event is as new. */
  long newestMillis() {
    return all().ledgers().values().stream()
        .flatMap(state -> state.streams().values().stream())
        .mapToLong(StreamState::watermarkMillis)
        .filter(millis -> millis > 0)
        .max()
        .orElse(rule.nowMillis());
  }

  /** Each sentence once, although every collector waits for the same sender. */
  List<HoldRow> rowsOf(List<CompletionRule.Found> holds) {
    Set<String> said = new HashSet<>();
    return holds.stream()
        .map(found -> HoldRow.of(found.ledger(), found.hold(), destination.completion().text()))
        .filter(row -> said.add(row.message()))
        .toList();
  }

  HoldRow rowOf(Hold hold) {
    return HoldRow.of("", hold, destination.completion().text());
  }

  /** Others seal without a sink that has no ledger yet, so their seal says nothing about it. */
  Optional<HoldRow> unstarted() {
    String sink = destination.sinkName();
    return all().ledgers().keySet().stream().anyMatch(each -> StateDirectory.isLedgerOf(sink, each))
        ? Optional.empty()
        : Optional.of(
            rowOf(new Hold(Hold.Kind.NO_LEDGER, destination.location().describe(), sink, 0)));
  }

  /**
   * The paths that got events of the day before this time, or of later ones, in place of this one.
   */
  List<Hold> formerPaths(long untilMillis) {
    return rule.participants().stream()
        .flatMap(each -> each.participant().formerPaths().stream())
        .filter(path -> !path.template().equals(template()))
        .filter(path -> path.lastEventMillis() >= untilMillis - Duration.ofDays(1).toMillis())
        .map(path -> new Hold(Hold.Kind.MOVED, path.template(), "", path.lastEventMillis()))
        .distinct()
        .toList();
  }

  /** What completion goes on without. */
  List<String> notesOnRetiredSenders() {
    List<String> names =
        rule.participants().stream()
            .flatMap(each -> each.participant().senders().retired().stream())
            .distinct()
            .sorted()
            .toList();
    return names.isEmpty()
        ? List.of()
        : List.of(
            "Not waited for, since they were retired or have timed out: "
                + String.join(", ", names.subList(0, Math.min(names.size(), 10)))
                + (names.size() > 10 ? " and " + (names.size() - 10) + " more." : "."));
  }
}
