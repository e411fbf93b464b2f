package io.dateline.app.audit;

import io.dateline.api.FatalException;
import io.dateline.api.format.Decoder;
import io.dateline.api.format.FileBytes;
import io.dateline.api.support.Failures;
import io.dateline.landing.ledger.Merge;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.ledger.Target;
import io.dateline.landing.path.Directories;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a tree's files while agents may be writing and renaming them, so that each stored event is
 * seen once.
 */
final class FileScan {
  /** Flume's default suffix, or a prefix that hides its files from Hive. */
  private static final Pattern IN_USE =
      Pattern.compile("[._]?(.*)\\.tmp|[._](?!.*\\.crc$)(.*\\.\\d{13}.*)");

  private static final int MAX_RECOVERIES = 10;

  /** Takes the records of one file. */
  private interface Records {
    void accept(byte[] body, int file, long number);
  }

  private record Staged(String ledger, StagedFile file) {}

  private record Reading(Decoder decoder, Records records, Optional<Tally> partition) {}

  private final Destination destination;
  private final Storage storage;
  private final Scope scope;
  private final Spill<Sighting> sightings;
  private final Optional<Decoder> decoder;
  private final List<SeenFile> files = new ArrayList<>();
  private final List<String> unaccounted = new ArrayList<>();
  private final Set<String> witnesses = new HashSet<>();

  /** How the published names of the staged files that were read start. */
  private final Set<String> stagedStarts = new HashSet<>();

  FileScan(Destination destination, Storage storage, Scope scope, Spill<Sighting> sightings) {
    this.destination = destination;
    this.storage = storage;
    this.scope = scope;
    this.sightings = sightings;
    this.decoder = destination.decoder();
  }

  /** Comes before the ledgers are read. */
  void listWitnesses() throws IOException {
    for (Tally partition : scope.find(storage)) {
      for (String name : Directories.namesIn(storage, partition.directory())) {
        witnesses.add(partition.directory() + "/" + name);
      }
    }
  }

  /** Staged files come first: one that is published meanwhile is then in the later listing. */
  void readAll(Overview ledgers, Consumer<byte[]> quarantineLines) throws IOException {
    for (Staged staged : stagedIn(ledgers).toList()) {
      Target target = staged.file().target();
      if (target.partition().template().equals(destination.template().directory())) {
        Tally partition =
            scope.partitionAt(target.partition().directory(), staged.file().earliestMillis());
        if (partition.isRead()) {
          readStaged(staged, readingOf(partition));
        }
      }
    }
    readQuarantine(ledgers, quarantineLines);
    for (Tally partition : scope.find(storage)) {
      readDirectory(partition.directory(), readingOf(partition));
    }
    if (storage.tables().isPresent()) {
      requireNoStagedFileMerged();
    } else {
      requireNoMergeMeanwhile();
    }
  }

  /**
   * A table's merge is atomic and hides nothing. But its file may repeat one that was read staged.
   */
  private void requireNoStagedFileMerged() throws IOException {
    Set<String> staged =
        stagedStarts.stream().map(FileScan::directoryOf).collect(Collectors.toSet());
    for (SeenFile file : files) {
      if (!file.isWitness()
          && Merge.numberOfOutput(nameOf(file.path())).isPresent()
          && staged.contains(directoryOf(file.path()))) {
        throw new IOException(
            "Files of %s were committed and merged while they were being read, so events would seem to be doubled. Run this again."
                .formatted(directoryOf(file.path())));
      }
    }
  }

  /** A merge that overlapped the reading is either still in the ledger, or has left a new file. */
  private void requireNoMergeMeanwhile() throws IOException {
    Set<String> swapping = destination.readLedgers(storage).directoriesInSwap();
    for (Tally partition : scope.find(storage)) {
      String directory = partition.directory();
      if (swapping.contains(directory)
          || Directories.namesIn(storage, directory).stream()
              .anyMatch(
                  name ->
                      Merge.numberOfOutput(name).isPresent()
                          && !witnesses.contains(directory + "/" + name))) {
        throw new IOException(
            "The small files of %s are being merged, so events would seem to be missing. Try again in a minute or, if nothing is merging them, run `%s`."
                .formatted(directory, destination.completion().text().command("recover")));
      }
    }
  }

  void readQuarantine(Overview ledgers, Consumer<byte[]> lines) throws IOException {
    String directory = destination.options().quarantineDirectory();
    Reading quarantine =
        new Reading(
            destination.options().quarantineFormat().decoder(".jsonl").orElseThrow(),
            (line, file, number) -> lines.accept(line),
            Optional.empty());
    for (Staged staged : stagedIn(ledgers).toList()) {
      if (staged.file().target().start().startsWith(directory + "/")) {
        readStaged(staged, quarantine);
      }
    }
    readDirectory(directory, quarantine);
  }

  /** The files that a ledger lists, and that were found neither staged nor published. */
  List<String> unaccounted() {
    return unaccounted;
  }

  private void readStaged(Staged first, Reading reading) throws IOException {
    Staged staged = first;
    for (int i = 0; i < MAX_RECOVERIES; i++) {
      StagedFile file = staged.file();
      if (read(file.stagedPath(staged.ledger()), Optional.of(file), reading)) {
        stagedStarts.add(file.target().start() + "-");
        return;
      }
      // Either it has been published, or recovery has put a copy in its place.
      Optional<Staged> copy =
          stagedIn(destination.readLedgers(storage))
              .filter(each -> each.file().target().equals(file.target()))
              .filter(each -> !each.file().name().equals(file.name()))
              .findAny();
      if (copy.isEmpty()) {
        if (!storage.exists(file.publishedPath())) {
          unaccounted.add(file.stagedPath(staged.ledger()));
        }
        return;
      }
      staged = copy.get();
    }
    throw new IOException(
        "The agents keep recovering " + first.file().publishedPath() + ". Try again later.");
  }

  /** By their numbers. */
  List<SeenFile> files() {
    return files;
  }

  private void readDirectory(String directory, Reading reading) throws IOException {
    Set<String> names = new TreeSet<>(Directories.namesIn(storage, directory));
    if (storage.tables().isPresent()) {
      reading.partition().ifPresent(Tally::noteNeverLoaded);
    }
    for (String name : names) {
      String path = directory + "/" + name;
      String finished = finishedName(name);
      boolean isHidden = finished.startsWith("_") || finished.startsWith(".");
      // The quarantine's files are hidden from Hive on purpose.
      if ((isHidden && reading.partition().isPresent()) || wasReadStaged(path)) {
        continue;
      }
      boolean isRead =
          read(path, Optional.empty(), reading)
              || (!finished.equals(name)
                  && (names.contains(finished)
                      || read(directory + "/" + finished, Optional.empty(), reading)));
      boolean isLate =
          StagedFile.parsePublished(name).filter(StagedFile.Published::late).isPresent();
      if (!isRead) {
        reading.partition().ifPresent(Tally::noteVanishedFile);
      } else if (!isLate) {
        reading.partition().ifPresent(Tally::noteFile);
      }
    }
  }

  private boolean wasReadStaged(String path) {
    for (int dash = path.indexOf('-'); dash >= 0; dash = path.indexOf('-', dash + 1)) {
      if (stagedStarts.contains(path.substring(0, dash + 1))) {
        return true;
      }
    }
    return false;
  }

  /** Returns false if the file is gone. */
  private boolean read(String path, Optional<StagedFile> staged, Reading reading)
      throws IOException {
    String name = nameOf(staged.map(StagedFile::publishedPath).orElse(path));
    SeenFile.State state =
        staged.isPresent()
            ? SeenFile.State.STAGED
            : finishedName(name).equals(name) ? SeenFile.State.PUBLISHED : SeenFile.State.IN_USE;
    int number = files.size();
    long[] events = {0};
    String damage = "";
    try (InputStream in = storage.open(path)) {
      damage =
          decode(
              new SequenceInputStream(
                  new FileBytes(in, staged.map(StagedFile::length).orElse(Long.MAX_VALUE)),
                  new ByteArrayInputStream(
                      HexFormat.of().parseHex(staged.map(StagedFile::trailerHex).orElse("")))),
              name,
              reading,
              body -> reading.records().accept(body, number, ++events[0]));
    } catch (NoSuchFileException e) {
      state = SeenFile.State.GONE;
    } catch (UncheckedIOException e) {
      if (!(e.getCause() instanceof FileNotFoundException)) {
        throw new IOException(
            "Cannot read " + path + ": " + Failures.describe(Failures.rootCause(e)), e);
      }
      state = SeenFile.State.GONE;
    }
    boolean isWitness =
        state == SeenFile.State.STAGED
            || (state == SeenFile.State.PUBLISHED && witnesses.contains(path));
    files.add(new SeenFile(path, state, isWitness, events[0], damage));
    return state != SeenFile.State.GONE;
  }

  /** Returns what is wrong with the file, or nothing. */
  private String decode(InputStream bytes, String name, Reading reading, Consumer<byte[]> bodies) {
    String finished = finishedName(name);

    Decoder.Ending ending = finished.equals(name) ? Decoder.Ending.FINISHED : Decoder.Ending.OPEN;
    try {
      reading.decoder().read(bytes, finished, ending, bodies);
      return "";
    } catch (UncheckedIOException | FatalException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      // Decompressors throw all sorts of things, and an open file is expected to break off.
      return ending == Decoder.Ending.OPEN ? "" : Failures.describe(e);
    }
  }

  private Reading readingOf(Tally partition) {
    return new Reading(
        decoder.orElseThrow(),
        (body, file, number) ->
            sightings.add(Sighting.of(body, Sighting.Kind.FOUND, file, number, partition.number())),
        Optional.of(partition));
  }

  private static Stream<Staged> stagedIn(Overview overview) {
    return overview.ledgers().entrySet().stream()
        .flatMap(
            ledger -> ledger.getValue().files().map(file -> new Staged(ledger.getKey(), file)));
  }

  /** The name that a file in use gets when Flume closes it; any other name as it is. */
  private static String finishedName(String name) {
    Matcher inUse = IN_USE.matcher(name);
    return inUse.matches() && StagedFile.parsePublished(name).isEmpty()
        ? Objects.toString(inUse.group(1), inUse.group(2))
        : name;
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static String directoryOf(String path) {
    return path.substring(0, path.lastIndexOf('/'));
  }
}
