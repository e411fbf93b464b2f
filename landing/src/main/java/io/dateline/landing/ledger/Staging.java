package io.dateline.landing.ledger;

import io.dateline.landing.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A ledger's staging directory: where files are written, and how they leave it. */
final class Staging {
  private static final String DIRECTORY = "/_staging";

  /** Version 1 staged here, under names with no underscore. */
  private static final String FIRST_DIRECTORY = "/staging";

  /** A listing holds all writers' files, and this many of them cost about as much as one call. */
  private static final long NAMES_PER_CALL = 20;

  private final Storage storage;
  private final Ledger ledger;

  Staging(Storage storage, Ledger ledger) {
    this.storage = storage;
    this.ledger = ledger;
  }

  static String pathOf(String ledgerDirectory, String name) {
    return ledgerDirectory + (name.startsWith("_") ? DIRECTORY : FIRST_DIRECTORY) + "/" + name;
  }

  Storage.Output create(String name, Target target) throws IOException {
    return storage.stage(
        pathOf(name), target.start().substring(0, target.start().lastIndexOf('/') + 1));
  }

  /** The names of those of the files that are not there. */
  Set<String> missing(Collection<StagedFile> files) throws IOException {
    Set<String> missing = new TreeSet<>();
    boolean asksForEach =
        files.isEmpty() || ledger.recent().files().count() > NAMES_PER_CALL * files.size();
    Set<String> listed =
        asksForEach ? Set.of() : Set.copyOf(storage.list(ledger.directory() + DIRECTORY));
    for (StagedFile file : files) {
      if (!listed.contains(file.name()) && !storage.exists(pathOf(file.name()))) {
        missing.add(file.name());
      }
    }
    return missing;
  }

  /**
   * Copies an open orphan's committed bytes, then its trailer. This needs no lease, and its writer
   * may be alive.
   */
  void copyCommitted(StagedFile orphan, String copyName) throws IOException {
    try (InputStream in = storage.open(pathOf(orphan.name()))) {
      Storage.Output copy = create(copyName, orphan.target());
      try {
        byte[] buffer = new byte[1 << 16];
        for (long left = orphan.length(); left > 0; ) {
          int read = in.read(buffer, 0, (int) Math.min(buffer.length, left));
          if (read < 0) {
            throw new EOFException(
                "Cannot recover "
                    + pathOf(orphan.name())
                    + ": expected "
                    + orphan.length()
                    + " bytes, found "
                    + (orphan.length() - left));
          }
          copy.write(buffer, 0, read);
          left -= read;
        }
        byte[] trailer = HexFormat.of().parseHex(orphan.trailerHex());
        copy.write(trailer, 0, trailer.length);
        copy.finish();
      } catch (IOException e) {
        copy.abandon();
        throw e;
      }
    }
  }

  /**
   * Deletes what belongs to no writer and no orphan. The listing comes first: a writer joins before
   * it stages, so the later reading knows the writer of every listed file.
   */
  void sweep() throws IOException {
    sweep(Set.of());
  }

  /** Also deletes the {@code spare} files, which their writer knows that it will never list. */
  void sweep(Set<String> spare) throws IOException {
    List<String> names = list();
    LedgerState state = ledger.read();
    // With no record of this version, it cannot tell what is needed.
    if (state.id().isEmpty()) {
      return;
    }
    for (String name : names) {
      if (!state.accountsFor(name) || spare.contains(name)) {
        storage.delete(pathOf(name));
      }
    }
  }

  /**
   * Before a ledger's first record: files of one that was lost may be all there is of their events.
   */
  List<String> setAsideIfUnlisted() throws IOException {
    List<String> names = list();
    if (names.isEmpty() || !ledger.read().equals(LedgerState.EMPTY)) {
      return List.of();
    }
    List<String> paths = new ArrayList<>();
    for (String name : names) {
      paths.add(setAside(name));
    }
    return paths;
  }

  /** Keeps a staged file where no sweep deletes it, and returns that path. */
  String setAside(String name) throws IOException {
    String path = ledger.directory() + "/_unlisted/_" + name;
    storage.move(pathOf(name), path);
    return path;
  }

  private List<String> list() throws IOException {
    List<String> names = new ArrayList<>(storage.list(ledger.directory() + DIRECTORY));
    names.addAll(storage.list(ledger.directory() + FIRST_DIRECTORY));
    return names;
  }

  private String pathOf(String name) {
    return pathOf(ledger.directory(), name);
  }
}
