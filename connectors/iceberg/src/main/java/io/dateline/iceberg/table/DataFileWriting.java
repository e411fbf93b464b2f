package io.dateline.iceberg.table;

import io.dateline.iceberg.io.Storages;
import io.dateline.landing.storage.Storage;
import io.dateline.parquet.read.Footer;
import io.dateline.parquet.write.PageCodec;
import io.dateline.parquet.write.ParquetWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.relocated.com.google.common.io.CountingOutputStream;
import org.apache.parquet.format.FileMetaData;
import org.slf4j.LoggerFactory;

/** Puts new files into a table's directory, where no reader sees them before they are committed. */
public record DataFileWriting(Storages storages, BaseTable table) {
  private static final int BUFFER_BYTES = 256 << 10;

  /** Writes a whole file, and returns its footer. */
  interface Content {
    FileMetaData writeTo(OutputStream out) throws IOException;
  }

  /** A codec that Dateline lacks gives way to zstd. Each file names its own. */
  public static ParquetWriter.Options optionsFor(TableMetadata table, ZoneId zone) {
    String name = table.property(TableProperties.PARQUET_COMPRESSION, "");
    String level = table.property(TableProperties.PARQUET_COMPRESSION_LEVEL, "").strip();
    return new ParquetWriter.Options(
            Stream.of(PageCodec.values())
                .filter(codec -> codec.name().equalsIgnoreCase(name))
                .findAny()
                .orElse(PageCodec.ZSTD),
            zone)
        .atLevel(
            level.matches("[+-]?\\d{1,9}")
                ? OptionalInt.of(Integer.parseInt(level))
                : OptionalInt.empty());
  }

  /** {@code name} may have directories before it. */
  DataFile write(String name, PartitionSpec spec, StructLike partition, Content content)
      throws IOException {
    String location = table.locationProvider().newDataLocation(name);
    Storages.Place place = storages.file(location);
    Storage.Output output = place.storage().create(place.path());
    try {
      CountingOutputStream counted = new CountingOutputStream(output.asStream());
      OutputStream out = new BufferedOutputStream(counted, BUFFER_BYTES);
      FileMetaData footer = content.writeTo(out);
      out.flush();
      output.finish();
      return DataFiles.builder(spec)
          .withPath(location)
          .withFormat(FileFormat.PARQUET)
          .withPartition(partition)
          .withFileSizeInBytes(counted.getCount())
          .withMetrics(FileMetrics.of(footer, table))
          .withSplitOffsets(
              footer.getRow_groups().stream()
                  .map(group -> Footer.startOf(group.getColumns().get(0).getMeta_data()))
                  .toList())
          .build();
    } catch (IOException | RuntimeException e) {
      output.abandon();
      discard(storages, location);
      throw e;
    }
  }

  /**
   * For a file that no commit has named. If this fails, an engine's clean-up of orphans takes it.
   */
  static void discard(Storages storages, String location) {
    try {
      Storages.Place place = storages.file(location);
      place.storage().delete(place.path());
    } catch (IOException e) {
      LoggerFactory.getLogger(DataFileWriting.class).debug("Cannot delete {}", location, e);
    }
  }
}
