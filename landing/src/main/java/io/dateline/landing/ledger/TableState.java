package io.dateline.landing.ledger;

import io.dateline.api.completion.Hold;
import io.dateline.api.metrics.Fault;
import io.dateline.api.metrics.FaultException;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a ledger knows of a table that takes its files. See {@link TablePublisher}.
 *
 * @param id the table's own
 * @param template of the directories that stand for it
 * @param committedBatch the table is known to have had every batch up to this one
 * @param batches by staged name, the batch of each listed file that has one
 * @param stop why it takes no commits, for those who cannot ask the catalog
 */
public record TableState(
    String id,
    String template,
    long lastBatch,
    long committedBatch,
    Map<String, Long> batches,
    Optional<Hold> stop) {
  public TableState {
    batches = Collections.unmodifiableMap(new TreeMap<>(batches));
  }

  /** Why nothing may be committed to a table. The ledgers must have been read before it. */
  public static Optional<Hold> stopOf(
      String name, Optional<Tables.Table> found, Collection<LedgerState> ledgers) {
    boolean lacksBatches = false;
    for (LedgerState ledger : ledgers) {
      TableState known = ledger.tables().get(name);
      if (known != null) {
        if (!found.map(Tables.Table::id).equals(Optional.of(known.id))) {
          return Optional.of(Hold.of(Hold.Kind.TABLE_DROPPED, name));
        }
        lacksBatches |= found.orElseThrow().batchOf(ledger.id()) < known.committedBatch;
      }
    }
    Optional<String> lostVersion = found.flatMap(Tables.Table::lostVersion);
    return lacksBatches || lostVersion.isPresent()
        ? Optional.of(new Hold(Hold.Kind.TABLE_ROLLED_BACK, name, lostVersion.orElse(""), 0))
        : Optional.empty();
  }

  public static IOException failureOf(Hold stop, Tables tables) {
    return new FaultException(
        Fault.of(Fault.Code.TABLE_STOPPED, "It stops, since " + tables.holdText().of(stop)));
  }

  public static IOException contended(String name) {
    return new FaultException(
        Fault.of(
            Fault.Code.CATALOG, "Cannot commit to " + name + ": other writers keep coming first."));
  }

  public TableState withStop(Optional<Hold> next) {
    return new TableState(id, template, lastBatch, committedBatch, batches, next);
  }

  /** For the table that has taken its place. The numbers go on, so that none is used twice. */
  public TableState continuedBy(String newId) {
    return new TableState(newId, template, lastBatch, committedBatch, batches, Optional.empty());
  }

  /** A table is ahead of a ledger that has been set back, whose numbers must then skip forward. */
  TableState committedUpTo(long batch) {
    return new TableState(
        id, template, Math.max(lastBatch, batch), Math.max(committedBatch, batch), batches, stop);
  }

  /** Makes a batch of those of the files that are listed and have none. */
  TableState numbering(Collection<StagedFile> files, Set<String> listed) {
    Map<String, Long> next = new TreeMap<>(batches);
    next.keySet().retainAll(listed);
    long last = lastBatch;
    for (StagedFile file : files) {
      if (listed.contains(file.name()) && !next.containsKey(file.name())) {
        last = lastBatch + 1;
        next.put(file.name(), last);
      }
    }
    String latest = files.iterator().next().target().partition().template();
    return new TableState(id, latest, last, committedBatch, next, stop);
  }
}
