package io.dateline.landing.sink;

import io.dateline.api.metrics.Counters;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.StagedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A writer's files at the moment of a checkpoint, for another thread to make durable. Rolled files
 * belong to it. Of an open file it has the blocks that were ended by then, and until those are
 * synced nobody else may write to that file.
 */
final class Cut {
  private final List<OpenFile.Prefix> open;
  private final List<OpenFile> rolled;
  private final List<StagedFile> closed;
  private final int rolledFiles;
  private final long bytes;
  private final Environment environment;
  private final Counters counters;
  private final Job writing;

  /** {@code bytes} is the memory that the files hold for it. */
  Cut(
      List<OpenFile.Prefix> open,
      List<OpenFile> rolled,
      List<StagedFile> closed,
      long bytes,
      Environment environment,
      Counters counters) {
    this.counters = counters;
    this.open = open;
    this.rolled = new ArrayList<>(rolled);
    this.closed = new ArrayList<>(closed);
    this.rolledFiles = rolled.size();
    this.bytes = bytes;
    this.environment = environment;
    this.writing = new Job(environment.background());
  }

  /** Closes the rolled files and syncs the open ones. Returns what the ledger may now list. */
  List<StagedFile> write() throws IOException {
    writing.run(
        () -> {
          environment.forEach(rolled, OpenFile::finish);
          rolled.forEach(file -> closed.add(file.asClosed()));
          rolled.clear();
          counters.add(Counters.FILES_CLOSED, rolledFiles);
          environment.forEach(
              open.stream().filter(OpenFile.Prefix::isUnsynced).toList(), OpenFile.Prefix::sync);
        });
    writing.await();
    return Stream.concat(open.stream().map(OpenFile.Prefix::asOpen), closed.stream()).toList();
  }

  // The rest is for the writer's thread.

  void awaitWritten() throws IOException {
    writing.await();
  }

  int openFiles() {
    return open.size();
  }

  boolean holdsOpenFiles() {
    return !open.isEmpty() && !writing.hasEnded();
  }

  long heldBytes() {
    return writing.hasEnded() ? 0 : bytes;
  }

  int closingFiles() {
    return writing.hasEnded() ? 0 : rolledFiles;
  }

  /** Once {@link #write} has ended. */
  List<OpenFile> unclosedFiles() {
    return rolled;
  }
}
