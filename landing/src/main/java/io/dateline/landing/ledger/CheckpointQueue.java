package io.dateline.landing.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Group commit: lets one record carry the checkpoints of many writers, so that the busier a ledger
 * is, the more each update does. A writer that loses a race, finds others waiting or is one of a
 * crowd leaves its checkpoint in a small file beside the records. The first in the queue commits
 * them all, and then deletes their files, its own last. The others only watch that one file, so
 * however long they wait, each reads one record.
 *
 * <p>The record stays the only authority. A queued checkpoint is applied only to a state that lists
 * its writer at the beat before, so it counts at most once, in order, and never after a fence. That
 * is what its writer could have done at that moment. The writer goes on only once it has read a
 * record with its beat. Nobody depends on another: a writer that has waited commits by itself.
 */
final class CheckpointQueue {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointQueue.class);

  /** Among more writers a race is likely, and each loser would have written a large record. */
  static final int CROWD = 20;

  /** Those at the back look less often, so that a long queue makes few more calls. */
  private static final long LOOK_MILLIS = 60;

  private static final long LOOK_MILLIS_PER_PLACE = 6;

  /** Each writer ahead, who may be dead, gets this long to commit, and more for a longer queue. */
  private static final long TURN_MILLIS = 500;

  private static final long TURN_MILLIS_PER_WRITER = 20;
  private static final long MAX_WAIT_MILLIS = 20_000;

  private final Ledgers ledgers;
  private final Ledger ledger;
  private final CheckpointFormat format;

  CheckpointQueue(Ledgers ledgers, Ledger ledger) {
    this.ledgers = ledgers;
    this.ledger = ledger;
    this.format = new CheckpointFormat(RelativePaths.of(ledger.directory()));
  }

  /**
   * Returns a committed state that has the checkpoint. After an exception it may still be
   * committed.
   *
   * @param transition applies {@code own}, if its writer is the one to commit
   */
  LedgerState commit(Checkpoint own, Ledger.Transition transition) throws IOException {
    Commit commit = new Commit(own);
    LedgerState state = commit.run(transition);
    QueueEntry entry = commit.entry;
    if (entry != null) {
      // Another's record can be read before its name is durable. This comes after that name.
      ledgers.storage().delete(pathOf(entry));
      ledgers.storage().syncDeletions(ledger.recordsDirectory());
    }
    return state;
  }

  private final class Commit {
    private final Checkpoint own;
    private final Map<QueueEntry, Checkpoint> others = new ConcurrentHashMap<>();

    /** Those who have had their turn, and are not waited for again. */
    private final Set<QueueEntry> overdue = new HashSet<>();

    private @Nullable QueueEntry entry;

    Commit(Checkpoint own) {
      this.own = own;
    }

    LedgerState run(Ledger.Transition transition) throws IOException {
      for (int lostRaces = 1; ; lostRaces++) {
        Register.Listing listing = awaitTurn();
        long begunMillis = ledgers.environment().timer().millis();
        Ledger.Reading current = ledger.read(listing);
        List<QueueEntry> queue =
            QueueEntry.among(current.names()).stream().filter(each -> !each.equals(entry)).toList();
        if (own.isIn(current.state())) {
          if (!overdue.isEmpty()) {
            // The writer that committed may have died since, and the others would wait for its
            // file.
            deleteSpent(queue, current.state());
          }
          return current.state();
        }
        load(queue.stream().filter(each -> each.isNextIn(current.state())).toList());
        Optional<LedgerState> committed =
            ledger.tryUpdate(current, before -> carry(queue, transition.apply(before)));
        if (committed.isPresent()) {
          deleteSpent(queue, committed.get());
          return committed.get();
        }
        if (entry == null) {
          enqueue(QueueEntry.among(ledger.list().names()));
        }
        ledger.backOff(lostRaces, begunMillis);
      }
    }

    /** Returns a fresh listing once this writer is first, out of patience, or out of the queue. */
    private Register.Listing awaitTurn() throws IOException {
      while (true) {
        Register.Listing listing = ledger.list();
        List<QueueEntry> queue = QueueEntry.among(listing.names());
        List<QueueEntry> ahead =
            queue.stream()
                .takeWhile(each -> !each.equals(entry))
                .filter(QueueEntry::isWhole)
                .toList();
        boolean isServed = entry != null && !queue.contains(entry);
        if (entry == null && ahead.isEmpty() && ledger.recent().writers().size() > CROWD) {
          enqueue(queue);
          continue;
        }
        if (isServed || ahead.isEmpty() || overdue.contains(ahead.get(0))) {
          return listing;
        }
        QueueEntry waiting = entry == null ? enqueue(queue) : entry;
        long turnMillis = TURN_MILLIS + queue.size() * TURN_MILLIS_PER_WRITER;
        if (!movesInTime(ahead, waiting, turnMillis)) {
          overdue.add(ahead.get(0));
        }
      }
    }

    private QueueEntry enqueue(List<QueueEntry> queue) throws IOException {
      QueueEntry last = QueueEntry.behind(queue, own);
      ledgers.storage().writeAtomically(pathOf(last), format.encode(own));
      entry = last;
      return last;
    }

    private void load(List<QueueEntry> waiting) {
      ledgers
          .environment()
          .tryEach(
              waiting.stream().filter(each -> !others.containsKey(each)).toList(),
              each -> others.put(each, read(each)))
          .forEach((each, e) -> LOG.debug("{} is left to its writer", pathOf(each), e));
    }

    private LedgerState carry(List<QueueEntry> queue, LedgerState before) {
      LedgerState state = before;
      for (QueueEntry each : queue) {
        Checkpoint other = others.get(each);
        try {
          if (other != null && each.isNextIn(state)) {
            state = other.applyTo(state, ledgers.marked());
          }
        } catch (IOException e) {
          LOG.debug("{} is left to its writer", pathOf(each), e);
        }
      }
      return state;
    }
  }

  private boolean movesInTime(List<QueueEntry> ahead, QueueEntry own, long turnMillis)
      throws IOException {
    long lookMillis = LOOK_MILLIS + ahead.size() * LOOK_MILLIS_PER_PLACE;
    long patienceMillis = Math.min(MAX_WAIT_MILLIS, ahead.size() * turnMillis);
    for (long waitedMillis = 0; waitedMillis < patienceMillis; waitedMillis += lookMillis) {
      ledgers.environment().pauseMillis().accept(lookMillis);
      // After the first one's turn another may commit, and leave a file that it cannot read.
      if (isGone(ahead.get(0)) || (waitedMillis >= turnMillis && isGone(own))) {
        return true;
      }
    }
    return false;
  }

  private boolean isGone(QueueEntry entry) throws IOException {
    return !ledgers.storage().exists(pathOf(entry));
  }

  private Checkpoint read(QueueEntry entry) throws IOException {
    try (InputStream in = ledgers.storage().open(pathOf(entry))) {
      return format.decode(in.readAllBytes(), pathOf(entry));
    }
  }

  private void deleteSpent(List<QueueEntry> queue, LedgerState state) {
    List<QueueEntry> spent = queue.stream().filter(each -> each.isSpentIn(state)).toList();
    ledgers
        .environment()
        .tryEach(spent, each -> ledgers.storage().delete(pathOf(each)))
        .forEach((each, e) -> LOG.debug("The next checkpoint will delete {}", pathOf(each), e));
  }

  private String pathOf(QueueEntry entry) {
    return ledger.recordsDirectory() + "/" + entry.name();
  }
}
