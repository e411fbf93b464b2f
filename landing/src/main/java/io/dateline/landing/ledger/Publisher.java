package io.dateline.landing.ledger;

import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Shows committed files to readers. It is given only files that the ledger lists as closed, and the
 * ledger lists each until a call has reported it published.
 *
 * <p>Publishing is safe to repeat: after a crash, by several writers at once, and by one that wakes
 * long after it was fenced. A file appears whole and once, even if a reader has taken it away
 * since.
 */
interface Publisher {
  static Publisher of(Ledgers ledgers, Ledger ledger) {
    Storage storage = ledgers.storage();
    Publisher ofFiles =
        storage
            .objectStore()
            .<Publisher>map(
                store ->
                    new UploadingPublisher(
                        store, ledger, new Staging(storage, ledger), ledgers.environment()))
            .orElseGet(
                () -> new RenamingPublisher(storage, ledger.directory(), ledgers.environment()));
    return storage
        .tables()
        .<Publisher>map(tables -> new TablePublisher(tables, ledgers, ledger, ofFiles))
        .orElse(ofFiles);
  }

  /**
   * Returns the files that may not be published yet, each with its reason. The others have left
   * staging. A file that somebody has deleted either has its partition held by then, or has a
   * {@link VanishedException}. One file's trouble need not hold up the rest.
   */
  Map<StagedFile, IOException> publish(List<StagedFile> files);
}
