package io.dateline.parquet;

import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.Incident;
import io.dateline.parquet.schema.Inference;
import io.dateline.parquet.schema.Schema;
import io.dateline.parquet.write.Misfit;
import io.dateline.parquet.write.Shredder;
import java.util.Map;
import java.util.stream.Collectors;

/** Counts the rows that have rescued values, and says which columns and why. Thread-safe. */
final class RescueReport {
  private static final int NAMED_COLUMNS = 3;

  private final Counters counters;

  RescueReport(Counters counters) {
    this.counters = counters;
    counters.declare(Counters.RESCUED);
  }

  void add(String table, Schema schema, Shredder file) {
    if (file.rescuedRows() == 0) {
      return;
    }
    counters.add(Counters.RESCUED, file.rescuedRows());
    String columns =
        file.misfits().entrySet().stream()
            .sorted(Map.Entry.<Misfit, Long>comparingByValue().reversed())
            .limit(NAMED_COLUMNS)
            .map(misfit -> describe(misfit.getKey(), schema))
            .sorted()
            .collect(Collectors.joining(" "));
    String others = file.misfits().size() > NAMED_COLUMNS ? " Other keys are rescued too." : "";
    // Keys are the producers' text.
    counters
        .readings()
        .report(
            new Incident(
                Incident.Kind.VALUES_RESCUED,
                ("In " + table + ", some values are in the column _rescued. " + columns + others)
                    .replaceAll("[\\p{Cc}\\p{Cs}]", "?")));
  }

  private static String describe(Misfit misfit, Schema schema) {
    return "The key "
        + misfit.column()
        + switch (misfit.reason()) {
          case OTHER_TYPE ->
              " has values that its type, "
                  + misfit.expected()
                  + ", cannot hold exactly: correct the producer, or declare another type.";
          case OTHER_SPELLING ->
              " is to Hive the same name as "
                  + misfit.expected()
                  + ": rename one of them in the producer.";
          case REPEATED_KEY ->
              " occurs twice in one object, in some letter case: correct the producer.";
          case PARTITION_KEY ->
              " has the name of a partition key but other values, which queries would not show: rename it in the producer, or the key in hdfs.path.";
          case TOO_MANY_CELLS ->
              " has too many elements for the number of its columns: split such events in the producer.";
          case NO_COLUMN ->
              schema.isDeclared()
                  ? " has no column: declare one."
                  : " gets no column, since its name is empty, too long or reserved, or it is past the limits of %d columns and %d levels: rename it, or declare the columns."
                      .formatted(Inference.MAX_COLUMNS, Inference.MAX_DEPTH);
        };
  }
}
