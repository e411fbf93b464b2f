package io.dateline.landing.ledger;

import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Publishes by an atomic rename, so a file that is gone from staging was published before. One that
 * has been held up may have been deleted while it waited, so it must be found under its new name.
 */
record RenamingPublisher(Storage storage, String ledgerDirectory, Environment environment)
    implements Publisher {
  @Override
  public Map<StagedFile, IOException> publish(List<StagedFile> files) {
    return environment.tryEach(files, this::publish);
  }

  private void publish(StagedFile file) throws IOException {
    try {
      rename(file);
    } catch (IOException e) {
      // Only the answer may be lost. Later, that cannot be told from a deletion.
      if (mayBeStaged(file)) {
        throw e;
      }
    }
    if (file.heldUp() && !storage.exists(file.publishedPath())) {
      throw new VanishedException(file.stagedPath(ledgerDirectory));
    }
  }

  private boolean mayBeStaged(StagedFile file) {
    try {
      return storage.exists(file.stagedPath(ledgerDirectory));
    } catch (IOException sameTrouble) {
      return true;
    }
  }

  private void rename(StagedFile file) throws IOException {
    if (file.target().partition().equals(Partition.NONE)) {
      // The quarantine holds bodies that no interceptor has masked, so it stays private.
      storage.move(file.stagedPath(ledgerDirectory), file.publishedPath());
    } else {
      storage.publish(file.stagedPath(ledgerDirectory), file.publishedPath());
    }
  }
}
