package io.dateline.app.audit;

import io.dateline.api.completion.HoldText;
import io.dateline.api.support.Text;
import io.dateline.app.cli.Table;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A repair's result, for people. */
record RepairReport(Repair.Result result, boolean hasLanded, HoldText text, boolean hasTables) {
  Findings.Verdict verdict() {
    if (total(Repair.Row::missing) > total(Repair.Row::landed)) {
      return Findings.Verdict.DIFFER;
    }
    boolean isSure =
        result.sent() > 0
            && result.partitions().stream()
                .allMatch(row -> row.obstacle() == null && row.doubt() == null);
    return isSure ? Findings.Verdict.AGREE : Findings.Verdict.CANNOT_TELL;
  }

  void print(PrintWriter out) {
    out.println(String.join(", ", result.sinks()) + ": " + result.path());
    Table table = new Table("partition", "missing", "landed");
    result.partitions().stream()
        .filter(row -> row.missing() > 0)
        .forEach(row -> table.add(row.partition(), row.missing(), row.landed()));
    table.print(out);
    out.println();
    for (Repair.Row row : result.partitions()) {
      Stream.of(row.obstacle(), row.doubt())
          .filter(Objects::nonNull)
          .forEach(sentence -> out.println(row.partition() + ": " + sentence));
    }
    if (total(Repair.Row::missing) > 0) {
      List<String> moved =
          result.partitions().stream()
              .filter(Repair.Row::looksMoved)
              .map(Repair.Row::partition)
              .toList();
      out.println(
          hasTables
              ? "Warning: rows that you have deleted or changed can look missing, and would be landed again."
              : "Warning: files that a load such as LOAD DATA has moved look missing, and landing their events doubles them in the table."
                  + (moved.isEmpty()
                      ? ""
                      : " No ordinary file was left in " + Findings.few(moved) + "."));
    }
    result.cleared().forEach(directory -> out.println("No longer held: " + directory));
    result.completion().describe().forEach(out::println);
    for (String directory : result.held()) {
      out.println(
          "Held: %s. To accept it as it is, run `%s`."
              .formatted(directory, text.command("retire", directory)));
    }
    if (result.quarantined() > 0) {
      out.println(
          "The sink has quarantined " + Text.count(result.quarantined(), "event") + " of them.");
    }
    out.println(conclusion());
  }

  private String conclusion() {
    long landed = total(Repair.Row::landed);
    String left = Text.count(total(Repair.Row::missing) - landed, "event");
    String start = hasLanded ? "Landed " + Text.count(landed, "event") + ". " : "";
    return start
        + switch (verdict()) {
          case AGREE -> "Nothing is missing.";
          case DIFFER ->
              hasLanded
                  ? "Still missing: " + left + "."
                  : "Missing: " + left + ". Nothing was changed; --yes lands them.";
          case CANNOT_TELL ->
              result.sent() == 0
                  ? "Kafka holds no event of the range."
                  : "Cannot tell whether anything is still missing.";
        };
  }

  private long total(ToLongFunction<Repair.Row> count) {
    return result.partitions().stream().mapToLong(count).sum();
  }
}
