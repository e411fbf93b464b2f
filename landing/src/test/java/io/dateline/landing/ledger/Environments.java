package io.dateline.landing.ledger;

import java.time.InstantSource;
import java.util.Random;

public final class Environments {
  private Environments() {}

  /** A process that never waits, and does all its work on the caller's thread. */
  public static Environment inline(String name, InstantSource clock, Random random) {
    return new Environment(name, clock, random, millis -> {}, Runnable::run, Runnable::run);
  }
}
