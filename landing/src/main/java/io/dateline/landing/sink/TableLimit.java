package io.dateline.landing.sink;

import io.dateline.api.event.Rejected;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.path.TableNames;
import io.dateline.landing.path.UnplaceableException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the tables, that is the values of a path's headers, that wait for completion. Each of
 * their partitions takes heap until it is complete, and waiting for room would keep it from ever
 * being so. Tables that wait already always go on. For one writer's thread.
 */
final class TableLimit {
  private static final int HEAP_BYTES_PER_TABLE = 2048;

  /** The ledger's record names a side file for every 128 partitions, and must stay small. */
  private static final int MAX_TABLES = 125_000;

  private final PathTemplate template;
  private final TableNames names;
  private final int maxTables;

  /** Not counted while there are too few partitions to pass the limit. */
  private @Nullable Set<String> tables;

  private LedgerState state;
  private String lastAdmitted = "";

  TableLimit(PathTemplate template, int maxTables, LedgerState state) {
    this.state = state;
    this.template = template;
    this.names = new TableNames(template);
    this.maxTables = maxTables;
  }

  static int forHeap() {
    return (int) Math.min(MAX_TABLES, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_TABLE);
  }

  /** Comes after a checkpoint. The table of a file that was opened during it counts as new. */
  void recount(LedgerState latest) {
    state = latest;
    tables = null;
    lastAdmitted = "";
  }

  void admit(OutputPath outputPath) throws UnplaceableException {
    List<PendingAction> waiting = state.completion().actions();
    if (waiting.size() < maxTables || outputPath.directory().equals(lastAdmitted)) {
      return;
    }
    if (tables == null) {
      Set<String> all = new HashSet<>();
      Stream.concat(
              waiting.stream().map(PendingAction::partition),
              state.files().map(file -> file.target().partition()))
          .filter(partition -> partition.template().equals(template.directory()))
          .map(Partition::directory)
          .forEach(directory -> all.add(names.tableOf(directory)));
      tables = all;
    }
    if (tables.size() >= maxTables && !tables.contains(names.tableOf(outputPath.directory()))) {
      throw new UnplaceableException(
          Rejected.Reason.BAD_HEADER,
          "%d values of the headers %s wait for completion, and this one is new. Correct what sets them, or raise -Xmx"
              .formatted(maxTables, template.headerNames()));
    }
    lastAdmitted = outputPath.directory();
  }
}
