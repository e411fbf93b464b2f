package io.dateline.landing.ledger;

import java.io.IOException;

/** A file that could not be published is now neither staged nor published. */
final class VanishedException extends IOException {
  private static final long serialVersionUID = 1;

  VanishedException(String stagedPath) {
    super(stagedPath + " was deleted before it could be published.");
  }
}
