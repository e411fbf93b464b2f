package io.dateline.app.audit;

import io.dateline.app.cli.Table;
import io.dateline.app.cli.Times;
import io.dateline.landing.sink.Destination;
import java.io.PrintWriter;
import java.time.ZoneId;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Findings, for people. */
final class TextReport {
  private TextReport() {}

  static void print(Findings findings, PrintWriter out) {
    Destination destination = findings.tree().destination();
    ZoneId zone = destination.template().zone();
    Request request = findings.request();
    long reachMillis = request.reach().toMillis();
    out.println(
        String.join(", ", findings.tree().sinks()) + ": " + destination.location().describe());
    out.println(
        "Partitions in " + zone + ", " + span(request.fromMillis(), request.toMillis(), zone));
    out.println(
        "Looked for misfiled events "
            + span(request.fromMillis() - reachMillis, request.toMillis() + reachMillis, zone));
    request.timing().ifPresent(timing -> out.println("Each event's time: " + timing.describe()));
    out.println(
        String.format(
            Locale.ROOT,
            "Read %,d records of any time from Kafka: %,d are filtered, and %,d have no partition",
            findings.records(),
            findings.filtered(),
            findings.rejected()));
    table(findings).print(out);
    out.println();
    for (Tally partition : findings.partitions()) {
      for (Tally.Example example : partition.examples()) {
        out.println(findings.nameOf(partition) + ": " + describe(example));
      }
    }
    findings.remarks().forEach(out::println);
    findings.doubts().forEach(out::println);
    out.println(conclusion(findings));
  }

  private static Table table(Findings findings) {
    Table table = new Table(row("partition", Outcome::label).toArray(String[]::new));
    for (Tally partition : findings.partitions()) {
      table.add(row(findings.nameOf(partition), partition::count).toArray());
    }
    table.add(row("total", findings::total).toArray());
    return table;
  }

  private static Stream<Object> row(String title, Function<Outcome, Object> cell) {
    return Stream.concat(Stream.of(title), Stream.of(Outcome.values()).map(cell));
  }

  private static String describe(Tally.Example example) {
    StringJoiner text = new StringJoiner(", ", example.outcome().label() + ": ", "");
    example.sent().ifPresent(spot -> text.add(spot.holder() + " offset " + spot.place()));
    example.found().ifPresent(spot -> text.add("record " + spot.place() + " of " + spot.holder()));
    return text.toString();
  }

  private static String conclusion(Findings findings) {
    return switch (findings.verdict()) {
      case AGREE -> "The files agree with Kafka.";
      case CANNOT_TELL -> "Cannot tell whether the files agree with Kafka.";
      case DIFFER ->
          Stream.of(Outcome.values())
              .filter(outcome -> Outcome.FAULTS.contains(outcome) && findings.total(outcome) > 0)
              .map(fault -> number(findings.total(fault)) + " " + fault.label())
              .collect(Collectors.joining(", ", "The files differ from Kafka: ", "."));
    };
  }

  private static String span(long fromMillis, long toMillis, ZoneId zone) {
    return "from " + Times.format(fromMillis, zone) + " to " + Times.format(toMillis, zone);
  }

  private static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }
}
