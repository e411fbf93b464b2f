package io.dateline.landing.sink;

import io.dateline.api.completion.Hold;
import io.dateline.api.event.Rejected;
import io.dateline.api.support.Recent;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.path.UnplaceableException;
import io.dateline.landing.storage.TableRefusedException;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that a table exists before a writer's first file for it. One that was dropped is not
 * made again, since its readers would take what is left for all of it. For one writer's thread.
 */
final class TableGate {
  private static final int REMEMBERED_REFUSALS = 1000;

  private final Ledgers ledgers;
  private final Tables tables;
  private final Set<String> admitted = new HashSet<>();
  private final Map<String, UnplaceableException> refusals = new Recent<>(REMEMBERED_REFUSALS);
  private @Nullable Set<String> known;
  private String lastDirectory = "";

  TableGate(Ledgers ledgers, Tables tables) {
    this.ledgers = ledgers;
    this.tables = tables;
  }

  void admit(OutputPath outputPath) throws IOException, UnplaceableException {
    if (outputPath.directory().equals(lastDirectory)) {
      return;
    }
    String name = Tables.nameOf(outputPath.directory());
    if (!admitted.contains(name)) {
      UnplaceableException refusal =
          refusals.containsKey(name) ? refusals.get(name) : refusalOf(name);
      if (refusal != null) {
        refusals.put(name, refusal);
        throw refusal;
      }
    }
    lastDirectory = outputPath.directory();
  }

  /** An operator may have mended a table since. */
  void forgetRefusals() {
    refusals.clear();
    known = null;
  }

  private @Nullable UnplaceableException refusalOf(String name) throws IOException {
    try {
      return tryAdmitting(name);
    } catch (TableRefusedException e) {
      return new UnplaceableException(Rejected.Reason.TABLE_REFUSED, e.fault().detail());
    }
  }

  private @Nullable UnplaceableException tryAdmitting(String name) throws IOException {
    if (known == null) {
      known =
          ledgers.read().ledgers().values().stream()
              .flatMap(state -> state.tables().keySet().stream())
              .collect(Collectors.toSet());
    }
    if (known.contains(name)) {
      if (tables.find(name).isEmpty()) {
        return new UnplaceableException(
            Rejected.Reason.NO_TABLE, tables.holdText().of(Hold.of(Hold.Kind.TABLE_DROPPED, name)));
      }
    } else if (countWith(known) >= tables.limit()) {
      return new UnplaceableException(
          Rejected.Reason.BAD_HEADER,
          "the sink has %d tables, and %s is new. Correct what sets its headers, or raise iceberg.maxTables"
              .formatted(tables.limit(), name));
    } else if (!tables.create(name)) {
      return new UnplaceableException(
          Rejected.Reason.BAD_HEADER,
          "the headers make " + name + ", which no table can be called");
    }
    admitted.add(name);
    return null;
  }

  private long countWith(Set<String> others) {
    return others.size() + admitted.stream().filter(name -> !others.contains(name)).count();
  }
}
