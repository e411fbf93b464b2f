package io.dateline.parquet;

import io.dateline.api.Host;
import io.dateline.api.config.Key;
import io.dateline.api.config.Settings;
import io.dateline.api.config.ValueType;
import io.dateline.api.format.Format;
import io.dateline.api.format.FormatType;
import io.dateline.parquet.schema.SchemaText;
import io.dateline.parquet.schema.Struct;
import io.dateline.parquet.write.PageCodec;
import java.io.File;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the Parquet format from a sink's settings. Merely listing it loads no Parquet library. */
public final class ParquetFormatType implements FormatType {
  static final Key<Struct> COLUMNS =
      Key.optional(
          "hdfs.parquet.columns",
          new ValueType<>("columns, as in Hive", SchemaText::parse),
          "The columns of Parquet files, such as `id bigint, price double`. If unset, those of `hive.table`, or else inferred. See [Parquet](parquet.md).");
  public static final Key<String> SPOOL_DIR =
      Key.optional(
          "hdfs.parquet.spoolDir",
          ValueType.TEXT,
          "A local directory where open Parquet files keep about 2 GiB of compressed events at most; Java's temporary directory if unset.");

  /** Flume's formats declare these keys. */
  private static final Key<String> CODEC =
      Key.withDefault("hdfs.codeC", ValueType.TEXT, "snappy", "");

  private static final List<String> IGNORED = List.of("serializer", "hdfs.compressionLevel");

  @Override
  public List<String> names() {
    return List.of("Parquet");
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(COLUMNS, SPOOL_DIR);
  }

  @Override
  public Format configure(Key<String> fileType, Settings settings, Host host, ZoneId zone) {
    IGNORED.stream()
        .filter(settings.names()::contains)
        .forEach(name -> settings.warn(name, "is ignored in Parquet. Remove it."));
    return new ParquetFormat(
        codecOf(settings), zone, settings.find(COLUMNS), spoolDirectoryOf(settings, SPOOL_DIR));
  }

  private static PageCodec codecOf(Settings settings) {
    String name = settings.get(CODEC).toLowerCase(Locale.ROOT).replaceAll(".*\\.|codec$", "");
    return switch (name) {
      case "snappy" -> PageCodec.SNAPPY;
      case "gzip" -> PageCodec.GZIP;
      case "zstd", "zstandard" -> PageCodec.ZSTD;
      case "none" -> PageCodec.UNCOMPRESSED;
      default -> {
        settings.error(CODEC, "is not a codec for Parquet. Use snappy, gzip, zstd or none.");
        yield PageCodec.SNAPPY;
      }
    };
  }

  /** {@code key} is a sink's name for {@link #SPOOL_DIR}. */
  public static Path spoolDirectoryOf(Settings settings, Key<String> key) {
    Optional<String> given = settings.find(key);
    if (given
        .filter(text -> !new File(text).isDirectory() || !new File(text).canWrite())
        .isPresent()) {
      settings.warn(
          key,
          "is not a directory on this machine that this user can write to, so the sink would fail here. Create it, or name another.");
    }
    return Path.of(given.orElse(System.getProperty("java.io.tmpdir")));
  }
}
