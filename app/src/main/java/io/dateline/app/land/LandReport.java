package io.dateline.app.land;

import io.dateline.api.metrics.Counters;
import io.dateline.engine.route.Agent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What {@code land} says while it runs and at the end. */
record LandReport(Agent agent, FileSource source, int files, Route route) {

  private boolean isComplete() {
    return source.finishedFiles() == files;
  }

  String progress() {
    return String.format(
        Locale.ROOT,
        "%,d lines read; %d of %d files done",
        count(Counters.Kind.SOURCE, Counters.RECEIVED),
        source.finishedFiles(),
        files);
  }

  /** Why a run that met no fault has failed all the same. */
  Optional<String> shortfall() {
    if (!isComplete()) {
      return Optional.of("Stopped before the end. Run the same command again to go on.");
    }
    if (landed() == 0 && (quarantined() > 0 || source.skippedLines() == 0)) {
      return Optional.of("No line has landed. The quarantine has each one, with its reason.");
    }
    return Optional.empty();
  }

  List<String> summary() {
    List<String> lines = new ArrayList<>();
    lines.add("Target: " + route.target() + ", time zone " + route.sink().timeZone().orElseThrow());
    lines.add(row("landed", landed()));
    lines.add(
        row("quarantined", quarantined())
            + (quarantined() > 0
                ? "  (see "
                    + route
                        .destination()
                        .location()
                        .describe(route.destination().options().quarantineDirectory())
                        .replaceFirst("^file://", "")
                    + ")"
                : ""));
    long filtered = count(Counters.Kind.SOURCE, Counters.FILTERED);
    if (filtered > 0) {
      lines.add(row("filtered", filtered));
    }
    long rescued = count(Counters.Kind.SINK, Counters.RESCUED);
    if (rescued > 0) {
      lines.add(
          row("with misfits", rescued) + "  (landed, with those values in the column _rescued)");
    }
    lines.add(row("landed before", source.skippedLines()));
    lines.add(row("files written", count(Counters.Kind.SINK, Counters.FILES_CLOSED)));
    return lines;
  }

  private long landed() {
    return Math.max(
        0,
        count(Counters.Kind.SINK, Counters.DRAINS)
            - count(Counters.Kind.SINK, Counters.QUARANTINED));
  }

  private long quarantined() {
    return count(Counters.Kind.SOURCE, Counters.QUARANTINED)
        + count(Counters.Kind.SINK, Counters.QUARANTINED);
  }

  private long count(Counters.Kind kind, String name) {
    return agent.counters().stream()
        .filter(counters -> counters.kind() == kind)
        .mapToLong(counters -> counters.value(name))
        .sum();
  }

  static String row(String label, long value) {
    return String.format(Locale.ROOT, "  %-14s %,13d", label, value);
  }
}
