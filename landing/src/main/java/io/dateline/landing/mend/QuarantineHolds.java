package io.dateline.landing.mend;

import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Rejected;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.path.Placement;
import io.dateline.landing.path.UnplaceableException;
import io.dateline.landing.quarantine.QuarantineDirectory;
import io.dateline.landing.quarantine.QuarantinedEvent;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lifts the holds of the tables whose refused events have all left the quarantine. */
public record QuarantineHolds(Destination destination, Ledgers ledgers) {
  /**
   * Comes after a replay has published all that it landed. A hold is stored with the events that it
   * counts, so it has changed if there are more than were seen here, and then stays.
   */
  public void liftReplayed() throws IOException {
    Overview before = ledgers.read();
    Set<PendingAction> holds =
        before
            .actions()
            .filter(action -> action.kind() == PendingAction.Kind.QUARANTINED)
            .filter(
                action -> action.partition().template().equals(destination.template().directory()))
            .collect(Collectors.toSet());
    if (holds.isEmpty()) {
      return;
    }
    QuarantineDirectory quarantine = QuarantineDirectory.of(destination, ledgers);
    Set<String> waiting = new HashSet<>();
    Placement placement = destination.options().placement();
    QuarantineDirectory.Count unknown =
        quarantine.count(
            0, Long.MAX_VALUE, event -> isRefused(event) && !noteTable(event, placement, waiting));
    if (unknown.within() == 0 && showsAllOf(before, quarantine)) {
      holds.removeIf(hold -> waiting.contains(Tables.nameOf(hold.partition().directory())));
      for (Map.Entry<String, LedgerState> ledger : before.ledgers().entrySet()) {
        lift(
            ledgers.at(ledger.getKey()),
            ledger.getValue().completion().actions().stream().filter(holds::contains).toList());
      }
    }
  }

  /**
   * The quarantine may have had all of a period's events, so that nothing else owes it a marker.
   */
  private void lift(Ledger ledger, List<PendingAction> holds) throws IOException {
    List<PendingAction> markers = new ArrayList<>();
    for (PendingAction hold : holds) {
      if (hold.partition().marks() && !ledgers.marked().contains(hold.partition())) {
        markers.add(PendingAction.of(PendingAction.Kind.MARK, hold.partition()));
      }
    }
    if (!holds.isEmpty()) {
      ledger.update(
          state -> state.withCompletion(completion -> completion.without(holds).with(markers)));
    }
  }

  private boolean isRefused(QuarantinedEvent event) {
    return event.isFrom(destination.options().pathOnAnyHost())
        && Stream.of(Rejected.Reason.values())
            .anyMatch(reason -> reason.liesWithTable() && event.has(reason));
  }

  /** Returns false if the line does not tell its table. */
  private static boolean noteTable(QuarantinedEvent line, Placement placement, Set<String> tables) {
    long millis = line.likelyMillis().orElse(0L);
    Event event =
        Event.restored(
            line.body(), line.body(), line.place(), millis, millis, Headers.of(line.headers()));
    try {
      tables.add(Tables.nameOf(placement.outputPathOf(event, millis).directory()));
      return true;
    } catch (UnplaceableException e) {
      return false;
    }
  }

  /** A file can be published between the listing of the directory and that of the ledgers. */
  private static boolean showsAllOf(Overview before, QuarantineDirectory quarantine) {
    return before
        .files()
        .map(StagedFile::publishedPath)
        .filter(path -> path.startsWith(quarantine.path() + "/"))
        .map(path -> path.substring(quarantine.path().length() + 1))
        .allMatch(
            name -> quarantine.names().contains(name) || quarantine.listed().containsKey(name));
  }
}
