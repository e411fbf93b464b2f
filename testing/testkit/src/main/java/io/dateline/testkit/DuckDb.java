package io.dateline.testkit;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** An independent reader of Parquet, in this process. */
public final class DuckDb {
  private DuckDb() {}

  /** It fetches no extension, streams its results, and reads a file anew each time. */
  public static Connection connect() throws IOException {
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "autoinstall_known_extensions", "false",
            "threads", "1",
            "jdbc_stream_results", "true",
            "enable_external_file_cache", "false"));
    try {
      return DriverManager.getConnection("jdbc:duckdb:", settings);
    } catch (SQLException e) {
      throw new IOException("Cannot start DuckDB: " + e.getMessage(), e);
    }
  }
}
