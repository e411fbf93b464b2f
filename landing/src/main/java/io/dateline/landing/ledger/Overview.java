package io.dateline.landing.ledger;

import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every ledger under a root, by its directory, each read at one instant. */
public record Overview(SortedMap<String, LedgerState> ledgers) {
  boolean hasEnrolled(String participant) {
    return ledgers.entrySet().stream()
        .filter(ledger -> !Newcomer.keeps(ledger.getKey()))
        .anyMatch(ledger -> ledger.getValue().completion().participants().containsKey(participant));
  }

  /** With a later reading of one ledger. */
  public Overview with(Ledger ledger, LedgerState state) {
    SortedMap<String, LedgerState> next = new TreeMap<>(ledgers);
    next.put(ledger.directory(), state);
    return new Overview(next);
  }

  public Stream<Participant> participants(String template) {
    return ledgers.values().stream()
        .flatMap(state -> state.completion().participantsOf(template).values().stream());
  }

  /** Partitions that end by this time may have been announced as complete. */
  public long sealedAnywhereMillis(String template) {
    return ledgers.values().stream()
        .mapToLong(state -> state.completion().sealedMillis(template))
        .max()
        .orElse(0);
  }

  public Stream<StagedFile> files() {
    return ledgers.values().stream().flatMap(LedgerState::files);
  }

  public Stream<PendingAction> actions() {
    return ledgers.values().stream().flatMap(state -> state.completion().actions().stream());
  }

  public Stream<Merge> merges() {
    return ledgers.values().stream().flatMap(state -> state.completion().merges().stream());
  }

  /** The directories in which a merge may be hiding events. */
  public Set<String> directoriesInSwap() {
    return Stream.concat(
            merges().flatMap(merge -> merge.output().stream()),
            files().filter(file -> Merge.numberOfOutput(file.publishedPath()).isPresent()))
        .map(file -> file.target().partition().directory())
        .collect(Collectors.toSet());
  }

  /**
   * The template's partitions that end by then may have had a marker of which there is no record.
   */
  public long unrecordedUntilMillis(String template) {
    return Math.min(
        sealedAnywhereMillis(template),
        ledgers.values().stream()
            .mapToLong(state -> state.completion().unrecordedUntilMillis())
            .max()
            .orElse(0));
  }

  /** Those from under which any table has taken files. */
  public Set<String> templatesOfTables() {
    return ledgers.values().stream()
        .flatMap(state -> state.tables().values().stream())
        .map(TableState::template)
        .collect(Collectors.toSet());
  }

  /** The names of the tables that have taken files from under the template. */
  public SortedSet<String> tablesUnder(String template) {
    return ledgers.values().stream()
        .flatMap(state -> state.tables().entrySet().stream())
        .filter(table -> table.getValue().template().equals(template))
        .map(Map.Entry::getKey)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The ledgers whose files a table has taken. */
  public Map<String, LedgerState> knowing(String table) {
    Map<String, LedgerState> knowing = new TreeMap<>(ledgers);
    knowing.values().removeIf(state -> !state.tables().containsKey(table));
    return knowing;
  }
}
