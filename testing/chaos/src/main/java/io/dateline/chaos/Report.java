package io.dateline.chaos;

import io.dateline.chaos.check.Violation;
import io.dateline.chaos.check.Violations;
import io.dateline.chaos.fault.Kind;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/**
 * The outcome of a campaign.
 *
 * @param hits the faults that hit something
 * @param misses how many did not
 */
record Report(
    Map<Kind, Integer> hits,
    int misses,
    Duration underFaults,
    int events,
    int lateEvents,
    int files,
    int markers,
    Violations violations) {

  int faults() {
    return hits.values().stream().mapToInt(Integer::intValue).sum();
  }

  boolean passed() {
    return violations.counts().isEmpty();
  }

  void print(PrintWriter out) {
    out.println();
    hits.forEach((kind, count) -> row(out, count, kind.title()));
    row(out, faults(), "faults in all, without " + misses + " that hit nothing");
    row(out, underFaults.toSeconds(), "seconds under faults");
    out.println();
    row(out, events, "events");
    row(out, lateEvents, "of them in late files");
    row(out, files, "files");
    row(out, markers, "partitions marked complete");
    out.println();
    for (Violation kind : Violation.values()) {
      row(out, violations.counts().getOrDefault(kind, 0L), kind.title());
    }
    out.println();
    violations.examples().forEach(out::println);
    out.println(passed() ? "PASSED" : "FAILED");
  }

  private static void row(PrintWriter out, long count, String title) {
    out.printf(Locale.ROOT, "%,12d  %s%n", count, title);
  }
}
