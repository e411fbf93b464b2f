package io.dateline.landing.ledger;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one writer has published, and what has last kept a file from that. For one thread. */
final class Publishing {
  private final Publisher publisher;
  private final List<StagedFile> unreported = new ArrayList<>();
  private final List<StagedFile> vanished = new ArrayList<>();
  private @Nullable IOException obstacle;

  Publishing(Publisher publisher) {
    this.publisher = publisher;
  }

  /** Returns those of the closed, listed files that have left staging. */
  Set<StagedFile> publish(List<StagedFile> files) {
    Map<StagedFile, IOException> failures = publisher.publish(files);
    files.stream()
        .filter(file -> failures.get(file) instanceof VanishedException)
        .forEach(vanished::add);
    Set<StagedFile> done = succeeding(files, failures);
    unreported.addAll(done);
    return done;
  }

  /** One file's trouble, such as an unwritable directory, must not hold up the others. */
  Set<StagedFile> succeeding(Collection<StagedFile> files, Map<StagedFile, IOException> failures) {
    failures.values().forEach(failure -> obstacle = failure);
    Set<StagedFile> succeeded = new HashSet<>(files);
    succeeded.removeAll(failures.keySet());
    return succeeded;
  }

  List<StagedFile> takePublished() {
    List<StagedFile> files = List.copyOf(unreported);
    unreported.clear();
    return files;
  }

  List<StagedFile> takeVanished() {
    List<StagedFile> files = List.copyOf(vanished);
    vanished.clear();
    return files;
  }

  Optional<IOException> obstacle() {
    return Optional.ofNullable(obstacle);
  }
}
