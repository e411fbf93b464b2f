package io.dateline.iceberg.table;

import java.util.concurrent.ExecutorService;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.relocated.com.google.common.util.concurrent.MoreExecutors;

/**
 * Commits that rest on one reading of a table. Iceberg would apply a commit again to a later
 * version, and a writer that wakes would so add its files twice.
 */
public final class Commits {
  /** Iceberg's own pool ends before the last commit of a stopping agent. */
  static final ExecutorService SAME_THREAD = MoreExecutors.newDirectExecutorService();

  /** Iceberg deletes the manifests that it has written, and does not try again. */
  @SuppressWarnings("serial")
  private static final class Overtaken extends RuntimeException implements CleanableFailure {}

  private Commits() {}

  /** {@code base} is the version that the caller has judged. A failed commit moves the table on. */
  public static Transaction transactionOn(String name, TableOperations table, TableMetadata base) {
    return Transactions.newTransaction(name, new Pinned(table, base));
  }

  /** Returns false, with nothing changed, if the table has had a commit since it was read. */
  public static boolean tryCommitting(Transaction transaction) {
    try {
      transaction.commitTransaction();
      return true;
    } catch (Overtaken e) {
      return false;
    }
  }

  private static final class Pinned implements TableOperations {
    private final TableOperations table;
    private final TableMetadata base;

    Pinned(TableOperations table, TableMetadata base) {
      this.table = table;
      this.base = base;
    }

    @Override
    public TableMetadata current() {
      return base;
    }

    @Override
    public TableMetadata refresh() {
      return base;
    }

    @Override
    public void commit(TableMetadata unused, TableMetadata next) {
      try {
        table.commit(base, next);
      } catch (RuntimeException failure) {
        // A request that was repeated can lose to its own first try.
        if (!hasLanded(next, failure)) {
          throw failure instanceof CommitFailedException ? new Overtaken() : failure;
        }
      }
    }

    private boolean hasLanded(TableMetadata next, RuntimeException failure) {
      Snapshot own = next.currentSnapshot();
      try {
        return own != null
            && base.snapshot(own.snapshotId()) == null
            && table.refresh().snapshot(own.snapshotId()) != null;
      } catch (RuntimeException unreadable) {
        throw failure instanceof CommitStateUnknownException
            ? failure
            : new CommitStateUnknownException(failure);
      }
    }

    @Override
    public FileIO io() {
      return table.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
      return table.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
      return table.locationProvider();
    }
  }
}
