package io.dateline.app.audit;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dateline.app.cli.Times;
import io.dateline.landing.sink.Destination;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Findings, for programs. */
final class JsonReport {
  private static final int VERSION = 1;

  private JsonReport() {}

  static String of(List<Findings> audits, Findings.Verdict verdict) {
    ObjectNode report = new ObjectMapper().createObjectNode();
    report.put("version", VERSION).put("verdict", labelOf(verdict));
    ArrayNode trees = report.putArray("trees");
    audits.forEach(findings -> fill(trees.addObject(), findings));
    return report.toPrettyString();
  }

  private static void fill(ObjectNode tree, Findings findings) {
    Destination destination = findings.tree().destination();
    ZoneId zone = destination.template().zone();
    Request request = findings.request();
    long reachMillis = request.reach().toMillis();
    findings.tree().sinks().forEach(tree.putArray("sinks")::add);
    tree.put("path", destination.location().describe())
        .put("verdict", labelOf(findings.verdict()))
        .put("from", Times.format(request.fromMillis(), zone))
        .put("to", Times.format(request.toMillis(), zone))
        .put("searchedFrom", Times.format(request.fromMillis() - reachMillis, zone))
        .put("searchedTo", Times.format(request.toMillis() + reachMillis, zone));
    tree.putObject("records")
        .put("read", findings.records())
        .put("filtered", findings.filtered())
        .put("withoutPartition", findings.rejected());
    putCounts(tree.putObject("total"), findings::total);
    ArrayNode partitions = tree.putArray("partitions");
    for (Tally tally : findings.partitions()) {
      ObjectNode partition = partitions.addObject().put("partition", findings.nameOf(tally));
      putCounts(partition, tally::count);
      ArrayNode examples = partition.putArray("examples");
      tally.examples().forEach(example -> fill(examples.addObject(), example));
    }
    ArrayNode inUse = tree.putArray("filesInUse");
    findings
        .inUse()
        .forEach(file -> inUse.addObject().put("file", file.path()).put("events", file.events()));
    findings.doubts().forEach(tree.putArray("doubts")::add);
    findings.remarks().forEach(tree.putArray("remarks")::add);
  }

  private static void fill(ObjectNode node, Tally.Example example) {
    node.put("outcome", example.outcome().label());
    example.sent().ifPresent(spot -> node.put("stream", spot.holder()).put("offset", spot.place()));
    example.found().ifPresent(spot -> node.put("file", spot.holder()).put("record", spot.place()));
  }

  private static void putCounts(ObjectNode node, Function<Outcome, Long> counts) {
    for (Outcome outcome : Outcome.values()) {
      node.put(outcome.label(), counts.apply(outcome));
    }
  }

  private static String labelOf(Findings.Verdict verdict) {
    return verdict.name().toLowerCase(Locale.ROOT);
  }
}
