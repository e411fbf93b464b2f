package io.dateline.app.audit;

import io.dateline.app.cli.Printing;
import io.dateline.app.ops.RouteOptions;
import io.dateline.app.ops.StartedInterceptors;
import io.dateline.iceberg.IcebergSink;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "repair",
    description =
        "Lists the events that Kafka holds and the files lack. With --yes, lands them, once.",
    footer = "%nExit code: 0 if nothing is left missing, 3 if something is, 4 if it cannot tell.")
public final class RepairCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();

  @Option(names = "--yes", description = "Lands them. Without it, nothing is changed.")
  boolean lands;

  @Option(
      names = "--allow-foreign",
      description = "Also lands in partitions that hold events which Kafka does not.")
  boolean allowsForeign;

  @Mixin RangeOptions range = new RangeOptions();
  @Mixin RouteOptions routes = new RouteOptions();

  @Override
  public Integer call() throws IOException {
    RouteOptions.Stores stores = routes.stores();
    List<Tree> trees = Tree.of(routes.fileRoutesIn(stores));
    List<Repair> repairs =
        trees.stream()
            .map(
                tree ->
                    new Repair(
                        tree, range.requestFor(tree, stores, Optional.empty()), allowsForeign))
            .toList();
    PrintWriter out = spec.commandLine().getOut();
    List<RepairReport> reports = new ArrayList<>();
    try (StartedInterceptors started = new StartedInterceptors(Tree.interceptorsOf(trees))) {
      for (int i = 0; i < trees.size(); i++) {
        Repair.Result result = lands ? repairs.get(i).land() : repairs.get(i).list();
        reports.add(
            new RepairReport(
                result,
                lands,
                trees.get(i).destination().completion().text(),
                trees.get(i).routes().get(0).sink() instanceof IcebergSink));
        if (!routes.wantsJson()) {
          out.print(i == 0 ? "" : "\n");
          reports.get(i).print(out);
        }
      }
    }
    List<Repair.Result> results = reports.stream().map(RepairReport::result).toList();
    if (routes.wantsJson()) {
      Printing.json(out, Map.of("trees", results));
    }
    List<String> failures =
        results.stream().flatMap(each -> each.completion().failures().stream()).toList();
    failures.forEach(failure -> spec.commandLine().getErr().println("error: " + failure));
    return failures.isEmpty()
        ? Collections.max(reports.stream().map(RepairReport::verdict).toList()).exitCode()
        : 1;
  }
}
