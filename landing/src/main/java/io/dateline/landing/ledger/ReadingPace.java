package io.dateline.landing.ledger;

import java.io.IOException;

/**
 * Rations one task's readings of every ledger under a root. The more ledgers there are, the further
 * apart the readings are, so that an agent's cost does not grow with the fleet. For one thread.
 */
public final class ReadingPace {
  /** A root with no more than these is read whenever a task asks. */
  static final int FREE_LEDGERS = 10;

  private static final long MILLIS_PER_LEDGER = 600;

  /** Each request is paid for. */
  private static final long OBJECT_STORE_MILLIS_PER_LEDGER = 3000;

  private final Ledgers ledgers;
  private long dueMillis = Long.MIN_VALUE;

  public ReadingPace(Ledgers ledgers) {
    this.ledgers = ledgers;
  }

  public boolean isDue() {
    return !ledgers.isPaced() || ledgers.environment().timer().millis() >= dueMillis;
  }

  /** Reads now, whether or not that is due. */
  public Overview read() throws IOException {
    Overview all = ledgers.read();
    long eachMillis =
        ledgers.storage().objectStore().isPresent()
            ? OBJECT_STORE_MILLIS_PER_LEDGER
            : MILLIS_PER_LEDGER;
    int further = all.ledgers().size() - FREE_LEDGERS;
    dueMillis =
        further > 0
            ? ledgers.environment().timer().millis() + further * eachMillis
            : Long.MIN_VALUE;
    return all;
  }
}
