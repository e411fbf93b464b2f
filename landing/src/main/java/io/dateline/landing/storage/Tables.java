package io.dateline.landing.storage;

import io.dateline.api.completion.HoldText;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tables with atomic commits, which take a sink's files in place of directories. Thread-safe.
 *
 * <p>The storage shows each as {@code /NAME}, with a directory for each period that lists the
 * table's files of that period. So whatever reads directories reads tables too.
 */
public interface Tables {
  /** A closed file in staging, and the path under which the storage will show it. */
  record File(String stagedPath, long length, String publishedPath) {}

  /** The table that a path is in. */
  static String nameOf(String path) {
    return path.split("/", 3)[1];
  }

  /** As the catalog has it now. Nothing if there is no such table. */
  Optional<Table> find(String name) throws IOException;

  /**
   * Creates a table, unless it exists.
   *
   * @return false if the catalog can have no table of that name
   */
  boolean create(String name) throws IOException;

  /** Frees what {@link Table#prepare} has kept of a file that needs no commit any more. */
  void forget(File file);

  /**
   * Merges small files of complete periods, and expires old snapshots. It calls {@code beat} often.
   */
  void maintain(String name, Storage.Work beat) throws IOException;

  /**
   * The directories of the periods that have a marker, or files from any sink, each with its end.
   */
  Map<String, Long> periodsOf(String name) throws IOException;

  /** Where the period that holds this time starts. */
  long periodStartAt(long millis);

  /** How many a sink may have. */
  int limit();

  /** Words the holds on them. */
  HoldText holdText();

  /** One reading of a table. For one thread. */
  interface Table {
    /** Differs once it has been dropped and made again. */
    String id();

    /** The number of the ledger's last batch in it; 0 for none. */
    long batchOf(String ledgerId);

    /**
     * Names the version that holds the last {@link #commit}, if the table has gone back from it.
     */
    Optional<String> lostVersion();

    /** It tells its readers that it has every event before this time; 0 if it tells nothing. */
    long completeMillis();

    /**
     * Copies a file to where the table can take it, unless that has been done. No reader sees it.
     *
     * @return false if the file was written for another table of this name
     * @throws NoSuchFileException if it is not staged
     */
    boolean prepare(File file) throws IOException;

    /**
     * Atomically adds prepared files, and sets {@link #batchOf} and {@link #completeMillis}. After
     * an exception it may be committed, now or later.
     *
     * @param batches by ledger id
     * @return false, with nothing changed, if the table has had a commit since this reading
     */
    boolean commit(List<File> files, Map<String, Long> batches, long completeMillis)
        throws IOException;

    /**
     * Lowers {@link #completeMillis} to what its current version was committed with, and makes
     * {@link #lostVersion} last.
     */
    void retractCompletion() throws IOException;
  }
}
