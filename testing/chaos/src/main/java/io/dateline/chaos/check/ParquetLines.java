package io.dateline.chaos.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.testkit.Checker;
import io.dateline.testkit.DuckDb;
import io.dateline.testkit.LandedFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;

/** Has DuckDB spell each row as its event's line again. */
final class ParquetLines implements Checker.Lines, Closeable {
  /** A row that has had a value rescued is spelled as no event is. */
  static final String LINE = "to_json({id: id, ts: ts})::varchar || coalesce(_rescued, '')";

  private final FileSystem fileSystem;
  private final Connection duckDb;
  private final Path copy;

  ParquetLines(FileSystem fileSystem) throws IOException {
    this.duckDb = DuckDb.connect();
    this.fileSystem = fileSystem;
    this.copy = Files.createTempFile("rows", ".parquet");
  }

  @Override
  public void forEachLineOf(LandedFile file, Consumer<byte[]> action) throws IOException {
    try (InputStream in = fileSystem.open(file.path())) {
      Files.copy(in, copy, StandardCopyOption.REPLACE_EXISTING);
    }
    try (PreparedStatement query =
        duckDb.prepareStatement("select " + LINE + " from read_parquet(?)")) {
      query.setString(1, copy.toString());
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          action.accept(rows.getString(1).getBytes(UTF_8));
        }
      }
    } catch (SQLException e) {
      throw new IOException("Cannot read " + file.path() + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    try (duckDb) {
      Files.delete(copy);
    } catch (SQLException e) {
      throw new IOException("Cannot stop DuckDB: " + e.getMessage(), e);
    }
  }
}
