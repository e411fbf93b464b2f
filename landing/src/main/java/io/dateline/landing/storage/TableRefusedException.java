package io.dateline.landing.storage;

import io.dateline.api.metrics.Fault;
import io.dateline.api.metrics.FaultException;

/**
 * One table cannot be used until somebody mends it, while its catalog works. It has no cause, whose
 * type of fault would be taken for its own.
 */
public final class TableRefusedException extends FaultException {
  public TableRefusedException(String causeAndFix) {
    super(Fault.of(Fault.Code.TABLE_REFUSED, causeAndFix));
  }
}
