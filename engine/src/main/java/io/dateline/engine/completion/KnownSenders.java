package io.dateline.engine.completion;

import io.dateline.api.completion.Sender;
import io.dateline.api.support.Failures;
import io.dateline.engine.platform.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The senders to an agent that sends on. They are kept in a file, so that one that is down is still
 * waited for after a restart. While that file cannot be read, or lacks a sender, no round ends. For
 * one thread.
 */
final class KnownSenders {
  private final Path directory;
  private final Map<String, Sender> known = new TreeMap<>();
  private Path savedIn;
  private List<Sender> saved = List.of();
  private boolean isLoaded;

  KnownSenders(Path directory, Sender self) {
    this.directory = directory;
    this.savedIn = directory.resolve(self.id());
  }

  /** Takes the reporter's rounds further. Its id changes when a clone takes one of its own. */
  void survey(Reporter reporter, List<Sender> met) throws IOException {
    met.forEach(sender -> known.put(sender.id(), sender));
    if (!isLoaded) {
      saved = load();
      saved.forEach(sender -> known.putIfAbsent(sender.id(), sender));
      isLoaded = true;
    }
    saveIfChanged(reporter.sender());
    known.keySet().removeAll(reporter.survey(known.values()));
    saveIfChanged(reporter.sender());
  }

  private void saveIfChanged(Sender self) throws IOException {
    List<Sender> senders = List.copyOf(known.values());
    Path file = directory.resolve(self.id());
    if (!saved.equals(senders) || (!saved.isEmpty() && !savedIn.equals(file))) {
      try {
        save(file, senders);
      } catch (IOException e) {
        throw held("save", e);
      }
      savedIn = file;
      saved = senders;
    }
  }

  private List<Sender> load() throws IOException {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(savedIn);
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw held("read", e);
    }
    return ReportFormat.decodeSenders(bytes)
        .orElseThrow(
            () ->
                new IOException(
                    savedIn
                        + " is damaged, so completion is held. Start every agent that sends to this one, and then delete the file."));
  }

  private IOException held(String verb, IOException cause) {
    return new IOException(
        "Completion is held until it can %s its senders in %s (%s). Let it read and write that directory, and leave room there."
            .formatted(verb, directory, Failures.describe(cause)),
        cause);
  }

  private void save(Path file, List<Sender> senders) throws IOException {
    LocalFiles.createSyncedDirectories(directory);
    Path aside = Files.createTempFile(directory, "senders", ".tmp");
    try {
      Files.write(aside, ReportFormat.encode(senders));
      LocalFiles.sync(aside);
      Files.move(aside, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(aside);
    }
  }
}
