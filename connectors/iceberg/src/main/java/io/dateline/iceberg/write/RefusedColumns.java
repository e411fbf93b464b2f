package io.dateline.iceberg.write;

import io.dateline.parquet.schema.Struct;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * The new columns that tables have refused. That shows only when a file ends, and fails all of a
 * writer's files. So the writers that follow begin no file for such a table until it has taken
 * those columns. Thread-safe.
 */
public final class RefusedColumns {
  private final Map<String, UnaryOperator<Struct>> changes = new ConcurrentHashMap<>();

  void note(String table, UnaryOperator<Struct> change) {
    changes.put(table, change);
  }

  void offerAgainTo(TableSchemaStore store) throws IOException {
    UnaryOperator<Struct> change = changes.get(store.tableName());
    if (change != null) {
      store.grow(change);
      changes.remove(store.tableName());
    }
  }
}
