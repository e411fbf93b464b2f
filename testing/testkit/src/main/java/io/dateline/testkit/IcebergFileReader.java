package io.dateline.testkit;

import static io.dateline.testkit.IcebergTable.expect;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Has DuckDB read a table's data files, and holds each against its entry in the manifest. */
final class IcebergFileReader implements AutoCloseable {
  /** For each type whose bounds are checked, a column of it as the value that a bound encodes. */
  private static final Map<String, String> COMPARABLE =
      Map.of(
          "int", "%s::bigint",
          "long", "%s::bigint",
          "date", "(%s - date '1970-01-01')",
          "timestamp", "epoch_us(%s)",
          "timestamptz", "epoch_us(%s)",
          "double", "%s::double",
          "string", "encode(%s)");

  private final IcebergTable table;
  private final Map<Integer, Set<String>> namesEverOf = new HashMap<>();
  private final Connection duckDb;
  private final Path copy;

  IcebergFileReader(IcebergTable table) throws IOException {
    this.table = table;
    table.metadata().path("schemas").forEach(this::noteNamesIn);
    duckDb = DuckDb.connect();
    try (Statement statement = duckDb.createStatement()) {
      statement.execute("set TimeZone = 'UTC'");
    } catch (SQLException e) {
      throw new IOException("Cannot start DuckDB: " + e.getMessage(), e);
    }
    copy = Files.createTempFile("rows", ".parquet");
  }

  void read(IcebergFile file, String expression, Consumer<byte[]> action) throws IOException {
    try (InputStream in = table.storage().open(file.location())) {
      expect(file.location(), "the size", file.sizeBytes(), Files.copy(in, copy, REPLACE_EXISTING));
    }
    String path = "'" + copy.toString().replace("'", "''") + "'";
    try (Statement sql = duckDb.createStatement()) {
      Map<Integer, String> names = namesByFieldId(sql, path, file);
      for (JsonNode column : table.currentSchema().path("fields")) {
        String name = names.get(column.path("id").asInt());
        if (name != null && column.path("type").isTextual()) {
          checkColumn(sql, path, file, column, '"' + name.replace("\"", "\"\"") + '"');
        }
      }
      long records = 0;
      try (ResultSet rows =
          sql.executeQuery("select %s from %s as file".formatted(expression, path))) {
        for (; rows.next(); records++) {
          action.accept(String.valueOf(rows.getString(1)).getBytes(UTF_8));
        }
      }
      expect(file.location(), "the count of records", file.records(), records);
    } catch (SQLException e) {
      throw new IOException("Cannot read " + file.location() + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(copy);
    try {
      duckDb.close();
    } catch (SQLException e) {
      throw new IOException("Cannot stop DuckDB: " + e.getMessage(), e);
    }
  }

  /**
   * Engines find a column by its id, so a column with a wrong one or none reads as another or as
   * null.
   */
  private Map<Integer, String> namesByFieldId(Statement sql, String path, IcebergFile file)
      throws SQLException, IOException {
    Map<Integer, String> names = new HashMap<>();
    String query =
        "select name, field_id from parquet_schema(%s) where repetition_type <> 'REPEATED' and column_id > 0";
    try (ResultSet nodes = sql.executeQuery(query.formatted(path))) {
      while (nodes.next()) {
        String name = nodes.getString(1);
        int id = nodes.getInt(2);
        if (nodes.wasNull() || !isNameOf(id, name) || names.put(id, name) != null) {
          throw new IOException(
              "%s: the column %s lacks the field id that the table gives it"
                  .formatted(file.location(), name));
        }
      }
    }
    return names;
  }

  /** Writers spell a name that has more than letters and digits as they like. */
  private boolean isNameOf(int id, String name) {
    return namesEverOf.getOrDefault(id, Set.of()).stream()
        .anyMatch(known -> known.equalsIgnoreCase(name) || !known.matches("[A-Za-z_]\\w*"));
  }

  private void noteNamesIn(JsonNode node) {
    if (node.has("id")) {
      noteName(node.get("id"), node.path("name").asText());
    }
    for (String part : List.of("element", "key", "value")) {
      if (node.has(part + "-id")) {
        noteName(node.get(part + "-id"), part);
      }
    }
    node.forEach(this::noteNamesIn);
  }

  private void noteName(JsonNode id, String name) {
    namesEverOf.computeIfAbsent(id.asInt(), unused -> new HashSet<>()).add(name);
  }

  private static void checkColumn(
      Statement sql, String path, IcebergFile file, JsonNode column, String quoted)
      throws SQLException, IOException {
    int id = column.path("id").asInt();
    String name = column.path("name").asText();
    String form = COMPARABLE.get(column.path("type").asText());
    String value = form == null ? "null" : form.formatted(quoted);
    String query =
        "select count(*) - count(%1$s), min(%2$s), max(%2$s), min(%1$s)::varchar, max(%1$s)::varchar from %3$s";
    try (ResultSet found = sql.executeQuery(query.formatted(quoted, value, path))) {
      found.next();
      if (file.nullCounts().containsKey(id)) {
        expect(
            file.location(),
            "the count of nulls in " + name,
            file.nullCounts().get(id),
            found.getLong(1));
      }
      if (file.identities().containsKey(id)) {
        for (int extreme : List.of(4, 5)) {
          expect(
              file.location(),
              "the partition's " + name,
              file.identities().get(id),
              String.valueOf(found.getString(extreme)));
        }
      }
      if (found.getObject(2) == null) {
        return;
      }
      ByteBuffer lower = file.lowerBounds().get(id);
      ByteBuffer upper = file.upperBounds().get(id);
      if (name.equals("event_time") && (lower == null || upper == null)) {
        throw new IOException(file.location() + ": the manifest has no bounds of event_time");
      }
      if ((lower != null && compare(lower, found, 2) > 0)
          || (upper != null && compare(upper, found, 3) < 0)) {
        throw new IOException(
            "%s: the manifest's bounds of %s leave out values from %s to %s"
                .formatted(file.location(), name, found.getString(4), found.getString(5)));
      }
    }
  }

  private static int compare(ByteBuffer bound, ResultSet found, int position) throws SQLException {
    ByteBuffer bytes = bound.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    // A bound that was written before its column was widened is four bytes long.
    boolean isNarrow = bytes.remaining() == Integer.BYTES;
    Object value = found.getObject(position);
    if (value instanceof Double number) {
      return number.isNaN()
          ? 0
          : (int) Math.signum((isNarrow ? bytes.getFloat() : bytes.getDouble()) - number);
    }
    if (value instanceof Long number) {
      return Long.compare(isNarrow ? bytes.getInt() : bytes.getLong(), number);
    }
    byte[] text = new byte[bytes.remaining()];
    bytes.get(text);
    return Arrays.compareUnsigned(text, found.getBytes(position));
  }
}
