package io.dateline.app.ops;

import io.dateline.api.FatalException;
import io.dateline.api.admin.SinkAdmin;
import io.dateline.app.cli.Printing;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "retire",
    description =
        "Lets partitions complete without an agent or a sender that is gone for good, a Hive table, or lost events.")
public final class RetireCommand implements Callable<Integer> {
  private static final int MAX_SUGGESTIONS = 20;

  @Spec CommandSpec spec = CommandSpec.create();

  @Parameters(
      paramLabel = "NAME",
      description =
          "A ledger, a sender or its host, a table or a held partition, as status names it. TABLE/* is all of its held partitions.")
  String name = "";

  @Option(
      names = "--complete",
      description =
          "For the last ledger of a path that is no longer used: also marks the partitions that have ended.")
  boolean completes;

  @Mixin RouteOptions options = new RouteOptions();

  /** {@code others} has a line for each thing besides a ledger that was retired, or marked. */
  record Report(List<SinkAdmin.RetiredLedger> ledgers, List<String> others) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    String given = name.replaceFirst("/+$", "");
    Consumer<String> news = spec.commandLine().getErr()::println;
    Set<String> known = new TreeSet<>();
    Report report = new Report(new ArrayList<>(), new ArrayList<>());
    for (SinkRoute route : options.routes()) {
      try (SinkAdmin.Connection sink = route.admin().connect()) {
        SinkAdmin.Retired retired = sink.retire(given, completes, news);
        retired.ledger().ifPresent(report.ledgers()::add);
        report.others().addAll(retired.others());
        known.addAll(retired.candidates());
      }
    }
    if (report.ledgers().isEmpty() && report.others().isEmpty()) {
      throw new FatalException(
          "Nothing that completion waits for is named "
              + given
              + (known.isEmpty()
                  ? ": no agent has landed with this config."
                  : ". Name one of "
                      + known.stream().limit(MAX_SUGGESTIONS).collect(Collectors.joining(", "))
                      + "."));
    }
    print(spec.commandLine().getOut(), given.substring(given.lastIndexOf('/') + 1), report);
    return 0;
  }

  private void print(PrintWriter out, String ledger, Report report) throws IOException {
    if (options.wantsJson()) {
      Printing.json(out, report);
      return;
    }
    for (SinkAdmin.RetiredLedger outcome : report.ledgers()) {
      if (!outcome.retired().isEmpty() || outcome.recovered().files() > 0) {
        out.println(outcome.recovered().describe());
      }
      outcome.retired().forEach(participant -> out.println("Retired: " + participant));
      outcome.alive().forEach(participant -> out.println("Alive, and kept: " + participant));
    }
    report.others().forEach(out::println);
    if (report.others().isEmpty()
        && report.ledgers().stream().allMatch(outcome -> outcome.retired().isEmpty())) {
      out.println("No partition of this config waits for " + ledger + ".");
    }
  }
}
