package io.dateline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.testkit.Checker;
import io.dateline.testkit.DuckDb;
import io.dateline.testkit.LandedFile;
import io.dateline.testkit.LandedTree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;

/** Has DuckDB spell each row of app logs as JSON again, so that it can be held against its body. */
record ParquetRows(LandedTree tree, Path localDir) implements Checker.Lines {
  /** In the order of the bodies' keys. Two in three have no actions. */
  static final String BODY =
      """
      replace(
        to_json({id: id, actions: actions, common: common, displays: displays, page: page, ts: ts}),
        '"actions":null,', '')
      """;

  private static final String QUERY = "select " + BODY + " from '%s'";

  static boolean isParquet(LandedFile file) {
    return file.path().getName().endsWith(".parquet");
  }

  @Override
  public void forEachLineOf(LandedFile file, Consumer<byte[]> action) throws IOException {
    Path copy = Files.createTempDirectory(localDir, "check").resolve("rows.parquet");
    try (InputStream in = tree.fileSystem().open(file.path())) {
      Files.copy(in, copy);
    }

    try (Connection duckDb = DuckDb.connect();
        Statement statement = duckDb.createStatement();
        ResultSet rows =
            statement.executeQuery(QUERY.formatted(copy.toString().replace("'", "''")))) {
      while (rows.next()) {
        action.accept(rows.getString(1).getBytes(UTF_8));
      }
    } catch (SQLException e) {
      throw new IOException("Cannot read " + file.path() + ": " + e.getMessage(), e);
    }
  }
}
