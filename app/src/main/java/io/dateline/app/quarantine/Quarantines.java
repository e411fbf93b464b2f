package io.dateline.app.quarantine;

import io.dateline.app.ops.RouteOptions;
import io.dateline.app.ops.SinkRoute;
import io.dateline.landing.quarantine.QuarantineDirectory;
import io.dateline.landing.quarantine.QuarantinedEvent;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.LocalStorage;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the quarantines of a config, one event at a time: under each root, and on this machine. */
final class Quarantines {

  interface Visitor {
    /** Tells whether it wants more. */
    boolean visit(String directory, String file, QuarantinedEvent event) throws IOException;
  }

  /**
   * @param stagedEvents those that are quarantined, but cannot be read before their file rolls
   * @param errors one for each file with lines that cannot be read
   */
  record Coverage(Set<String> directories, long stagedEvents, List<String> errors) {}

  private final Visitor visitor;
  private final Set<String> directories = new LinkedHashSet<>();
  private final List<String> errors = new ArrayList<>();
  private final Set<String> damagedFiles = new HashSet<>();
  private long stagedEvents;
  private boolean wantsMore = true;

  private Quarantines(Visitor visitor) {
    this.visitor = visitor;
  }

  /** Each directory's files come oldest first. */
  static Coverage read(RouteOptions.Stores stores, Visitor visitor) throws IOException {
    Quarantines reader = new Quarantines(visitor);
    for (SinkRoute route : stores.routes()) {
      if (route.landsFiles()) {
        reader.readRoot(route.destination());
      }
    }
    for (Path local : stores.localQuarantines()) {
      if (reader.directories.add("file://" + local)) {
        reader.readDirectory(
            QuarantineDirectory.at(new LocalStorage(), local.toString()), "file://");
      }
    }
    return new Coverage(reader.directories, reader.stagedEvents, reader.errors);
  }

  private void readRoot(Destination destination) throws IOException {
    try (Storage storage = destination.connect()) {
      String fileSystem = destination.location().describe("");
      if (directories.add(fileSystem + destination.options().quarantineDirectory())) {
        readDirectory(
            QuarantineDirectory.of(destination, destination.ledgersOn(storage)), fileSystem);
      }
    }
  }

  private void readDirectory(QuarantineDirectory quarantine, String fileSystem) throws IOException {
    String directory = fileSystem + quarantine.path();
    stagedEvents += quarantine.stagedEvents();
    for (String name : quarantine.names()) {
      String file = directory + "/" + name;
      wantsMore =
          wantsMore
              && quarantine.read(name, (number, line) -> visit(directory, file, number, line));
    }
  }

  private boolean visit(String directory, String file, long number, byte[] line)
      throws IOException {
    Optional<QuarantinedEvent> event = QuarantinedEvent.parse(line);
    if (event.isPresent()) {
      return visitor.visit(directory, file, event.get());
    }
    if (damagedFiles.add(file)) {
      errors.add(
          "%s:%d: is not a quarantine line of version %d, and is left out. Restore the file, or use the Dateline that wrote it."
              .formatted(file, number, QuarantinedEvent.VERSION));
    }
    return true;
  }
}
