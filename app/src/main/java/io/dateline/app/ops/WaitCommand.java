package io.dateline.app.ops;

import io.dateline.api.FatalException;
import io.dateline.api.admin.HoldRow;
import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.completion.Hold;
import io.dateline.api.support.Failures;
import io.dateline.api.support.Text;
import io.dateline.app.cli.Printing;
import io.dateline.app.cli.Times;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "wait",
    description = "Waits until every event before a time is published, for a scheduler.",
    footer = "%nExits with 0 when it is, with 3 on a timeout, and with 4 above --max-quarantined.")
public final class WaitCommand implements Callable<Integer> {
  /** The exit code for "not yet", which a scheduler must be able to tell from a failure. */
  public static final int NOT_COMPLETE = 3;

  private static final int TOO_MANY_QUARANTINED = 4;

  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration FIRST_NEWS = Duration.ofSeconds(5);
  private static final Duration NEWS_PERIOD = Duration.ofMinutes(1);

  @Spec CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--until",
      required = true,
      paramLabel = "TIME",
      converter = Times.TimeConverter.class,
      description =
          "Such as 2022-06-08, its first instant, or 2022-06-08T13:00. In the sink's zone, unless it has an offset.")
  Times.Typed until = new Times.Typed(LocalDateTime.MAX, Optional.empty());

  @Option(
      names = "--timeout",
      paramLabel = "D",
      converter = Times.DurationConverter.class,
      description = "Such as 90s, 30m or 2h; 0 looks once. Default: none.")
  Duration timeout = Duration.ofSeconds(Long.MAX_VALUE);

  @Option(
      names = "--max-quarantined",
      paramLabel = "N",
      converter = QuarantineLimit.Converter.class,
      description =
          "A count, or a share such as 0.1%%. Fails if the quarantine holds more events of the last period before --until.")
  @Nullable QuarantineLimit maxQuarantined;

  @Mixin RouteOptions options = new RouteOptions();

  private long startNanos;
  private Duration nextNews = FIRST_NEWS;

  record Report(boolean complete, List<Verdict> sinks, List<QuarantineCount> quarantined) {}

  record QuarantineCount(
      String sink,
      String since,
      long events,
      long laterEvents,
      long landedEvents,
      boolean aboveLimit) {}

  record Verdict(
      String sink,
      String path,
      String until,
      boolean complete,
      List<HoldRow> holds,
      List<String> notes) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    startNanos = System.nanoTime();
    RouteOptions.Stores stores = options.stores();
    List<SinkRoute> routes = options.routesIn(stores);
    routes.forEach(WaitCommand::requireCompletion);
    List<Verdict> verdicts = new ArrayList<>();
    List<QuarantineCount> counts = new ArrayList<>();
    PrintWriter out = spec.commandLine().getOut();
    PrintWriter text = options.wantsJson() ? new PrintWriter(Writer.nullWriter()) : out;
    for (SinkRoute route : routes) {
      try (SinkAdmin.Connection sink = route.admin().connect()) {
        Verdict verdict = await(route, sink);
        verdicts.add(verdict);
        String failure = isFinal(verdict) ? "does not hold" : "timed out waiting for";
        print(text, verdict, verdict.complete() ? "published" : failure);
        countQuarantined(route, sink, stores, verdict, text).ifPresent(counts::add);
      }
    }
    Report report = new Report(verdicts.stream().allMatch(Verdict::complete), verdicts, counts);
    if (options.wantsJson()) {
      Printing.json(out, report);
    }
    if (!report.complete()) {
      return NOT_COMPLETE;
    }
    return counts.stream().anyMatch(QuarantineCount::aboveLimit) ? TOO_MANY_QUARANTINED : 0;
  }

  /** The quarantine is private, so a scheduler's user may be unable to read it. */
  private Optional<QuarantineCount> countQuarantined(
      SinkRoute route,
      SinkAdmin.Connection sink,
      RouteOptions.Stores stores,
      Verdict verdict,
      PrintWriter text)
      throws IOException {
    ZoneId zone = route.admin().zone();
    SinkAdmin.Quarantined found;
    try {
      long untilMillis = until.millisIn(zone);
      found = sink.quarantined(untilMillis, stores.siblingAdminsOf(route));
    } catch (IOException e) {
      String complaint = "Cannot count the quarantined events. " + Failures.describe(e);
      if (maxQuarantined != null && verdict.complete()) {
        throw new IOException(complaint, e);
      }
      text.println("  " + complaint);
      return Optional.empty();
    }
    boolean isAbove = maxQuarantined != null && maxQuarantined.isExceededBy(found);
    String since = Times.format(found.sinceMillis(), zone);
    text.printf(
        Locale.ROOT,
        "  Quarantined in the period from %s: %s, beside %,d landed.%s%s%s%n",
        since,
        Text.count(found.events(), "event"),
        found.landedEvents(),
        isAbove ? " That is above --max-quarantined " + maxQuarantined + "." : "",
        found.laterEvents() == 0
            ? ""
            : String.format(Locale.ROOT, " Later periods have %,d.", found.laterEvents()),
        found.events() + found.laterEvents() == 0
            ? ""
            : " See `" + route.admin().holdText().command("quarantine") + "`.");
    return Optional.of(
        new QuarantineCount(
            route.name(),
            since,
            found.events(),
            found.laterEvents(),
            found.landedEvents(),
            isAbove));
  }

  private static void requireCompletion(SinkRoute route) {
    if (!route.admin().completes()) {
      throw new FatalException(
          "The sink "
              + route.name()
              + " completes no partitions, so the wait would never end. Put the year in its path"
              + " and leave "
              + route.admin().holdText().keyPrefix()
              + "complete on, or choose another with --sink.");
    }
  }

  private Verdict await(SinkRoute route, SinkAdmin.Connection sink)
      throws IOException, InterruptedException {
    long untilMillis = until.millisIn(route.admin().zone());
    // A fault in the first reading is the user's to mend; a later one is an outage, and may pass.
    Verdict verdict = look(route, sink, untilMillis);
    while (!isFinal(verdict) && elapsed().compareTo(timeout) < 0) {
      if (elapsed().compareTo(nextNews) >= 0) {
        nextNews = elapsed().plus(NEWS_PERIOD);
        print(spec.commandLine().getErr(), verdict, "waiting for");
      }
      Thread.sleep(POLL.toMillis());
      try {
        verdict = look(route, sink, untilMillis);
      } catch (IOException e) {
        Hold outage = new Hold(Hold.Kind.UNREADABLE, "", Failures.describe(e), 0);
        HoldRow row = HoldRow.of("", outage, route.admin().holdText());
        verdict = verdictOf(route, untilMillis, List.of(row), List.of());
      }
    }
    return verdict;
  }

  private static boolean isFinal(Verdict verdict) {
    return verdict.holds().stream().allMatch(hold -> hold.kind() == HoldRow.Kind.MOVED);
  }

  private static Verdict look(SinkRoute route, SinkAdmin.Connection sink, long untilMillis)
      throws IOException {
    SinkAdmin.Completeness found = sink.completeness(untilMillis, route.channelSinks() == 1);
    return verdictOf(route, untilMillis, found.holds(), found.notes());
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  private static Verdict verdictOf(
      SinkRoute route, long untilMillis, List<HoldRow> holds, List<String> notes) {
    return new Verdict(
        route.name(),
        route.admin().location(),
        Times.format(untilMillis, route.admin().zone()),
        holds.isEmpty(),
        holds,
        notes);
  }

  private static void print(PrintWriter out, Verdict verdict, String verb) {
    out.println(verdict.sink() + ": " + verb + " everything before " + verdict.until() + ".");
    verdict.holds().forEach(hold -> out.println("  " + hold.message()));
    verdict.notes().forEach(note -> out.println("  " + note));
  }
}
