package io.dateline.hdfs.ledger;

import io.dateline.hdfs.path.Place;

/**
 * A directory of published files, with what is owed when one more is published. Files carry it, so
 * that whoever recovers them leaves the right notices.
 *
 * @param template the directory's template, which all who complete it together share
 * @param table its Hive table, or empty
 * @param marks whether it gets {@code _SUCCESS}
 * @param announces whether a command runs for it
 */
public record Partition(
    String directory,
    String template,
    long endMillis,
    String table,
    boolean marks,
    boolean announces) {
  /** For files that belong to no partition, such as the quarantine's. */
  public static final Partition NONE = new Partition("", "", Place.NEVER, "", false, false);

  /** Each thread that reads the ledger has its own copy of every partition that is not complete. */
  public Partition {
    directory = directory.intern();
    template = template.intern();
    table = table.intern();
  }
}
