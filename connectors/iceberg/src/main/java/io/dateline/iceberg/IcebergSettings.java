package io.dateline.iceberg;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Host;
import io.dateline.api.Sink;
import io.dateline.api.completion.HoldText;
import io.dateline.api.config.Secrets;
import io.dateline.api.config.Settings;
import io.dateline.api.format.CommitMode;
import io.dateline.hdfs.storage.FileSystems;
import io.dateline.iceberg.catalog.CatalogOptions;
import io.dateline.iceberg.io.S3Properties;
import io.dateline.iceberg.layout.DataFileNames;
import io.dateline.iceberg.layout.Periods;
import io.dateline.iceberg.layout.TablePattern;
import io.dateline.iceberg.table.IcebergTables;
import io.dateline.iceberg.table.NewTables;
import io.dateline.landing.config.CompletionKeys;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.path.OwnDirectories;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.path.Rounding;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.sink.FileKind;
import io.dateline.landing.sink.RollPolicy;
import io.dateline.landing.sink.SinkOptions;
import io.dateline.landing.sink.ZoneChoice;
import io.dateline.landing.storage.Location;
import io.dateline.parquet.ParquetFormatType;
import io.dateline.rows.RowFormat;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes an Iceberg sink of a landing sink's parts. It opens no connection. */
record IcebergSettings(Settings settings, Host host, CatalogOptions catalog) {
  /** Beside the tables, since engines take unknown files inside a table's directory for orphans. */
  static final String STATE = "_dateline-iceberg";

  /** An HDFS sink looks in {@code _dateline}, and must never take these ledgers for its own. */
  private static final String LEDGERS = "/_ledgers";

  /** About 128 MiB of Parquet. */
  private static final long MAX_BODY_BYTES = 1L << 30;

  private static final int MAX_OPEN_FILES = 5000;
  private static final int CHECKPOINTS_PER_COMMIT = 4;
  private static final int MAX_CHECKPOINT_SECONDS = 15;
  private static final int FULL_BATCH_EVENTS = 100;

  /** Nothing after an error. */
  Optional<Sink> sink(String name) {
    boolean isHive = catalog.type() == CatalogOptions.Type.HIVE;
    TablePattern pattern =
        settings
            .find(IcebergKeys.TABLE)
            .map(each -> isHive ? each.inLowerCase() : each)
            .orElse(null);
    if (pattern == null) {
      return Optional.empty();
    }
    if (isHive && !pattern.text().replaceAll("%\\{[^}]*}", "x").matches("\\w+\\.\\w+")) {
      settings.error(
          IcebergKeys.TABLE,
          "is not a name in Hive. Write DATABASE.TABLE, with letters, digits, _ and %{header} only.");
    }
    Optional<String> state = stateOf(pattern);
    String fileSystem =
        state.orElse(
            "iceberg://"
                + catalog.address().replaceFirst("^\\w+://", "").replaceFirst("[,/].*", "")
                + "/"
                + String.join(".", pattern.fixedNamespace()));
    String path =
        "/" + pattern.text() + "/" + Periods.templateOf(settings.get(IcebergKeys.PARTITION));
    Optional<ZoneId> configuredZone = settings.find(IcebergKeys.TIME_ZONE);
    ZoneId zone = ZoneChoice.zoneOf(configuredZone, Secrets.redact(fileSystem + path), host);
    PathTemplate template =
        new PathTemplate(path, DataFileNames.PREFIX, zone, Rounding.NONE)
            .spellingHeaders(TablePattern::spell);
    Periods periods = new Periods(settings.get(IcebergKeys.PARTITION), zone);
    HoldText text = new HoldText(zone, host.flags(), IcebergKeys.PREFIX);
    Duration commitInterval = Duration.ofSeconds(settings.get(IcebergKeys.COMMIT_INTERVAL));
    Duration checkpointInterval =
        Duration.ofSeconds(
            Math.max(
                1,
                Math.min(
                    MAX_CHECKPOINT_SECONDS, commitInterval.toSeconds() / CHECKPOINTS_PER_COMMIT)));
    SharedConnection connection =
        new SharedConnection(
            catalog,
            pattern,
            state,
            new IcebergTables.Options(
                template,
                periods,
                new NewTables(
                    periods.unit(), commitInterval, settings.family(IcebergKeys.TABLE_PROPERTIES)),
                settings.get(IcebergKeys.COMPACT),
                settings.get(IcebergKeys.MAX_TABLES),
                text));
    SinkOptions options =
        new SinkOptions(
            name,
            fileSystem,
            template,
            Duration.ofSeconds(settings.get(IcebergKeys.MAX_AHEAD)),
            LEDGERS,
            OwnDirectories.QUARANTINE,
            new FileKind(
                new IcebergFormat(
                    connection,
                    periods,
                    ParquetFormatType.spoolDirectoryOf(settings, IcebergKeys.SPOOL_DIR)),
                DataFileNames.SUFFIX,
                new RollPolicy(commitInterval.toMillis(), MAX_BODY_BYTES, 0, 0)),
            RowFormat.lines(),
            CommitMode.ON_ROLL,
            FULL_BATCH_EVENTS,
            MAX_OPEN_FILES,
            checkpointInterval,
            Duration.ofSeconds(settings.get(IcebergKeys.WRITER_TIMEOUT)),
            CompletionKeys.sharedOptionsOf(settings, text, checkpointInterval, "", TableHook::new));
    Location location = new Location(fileSystem, path, connection);
    return Optional.of(
        new IcebergSink(
            new Destination(
                options,
                location,
                ZoneChoice.of(configuredZone, location, host),
                Environment.system(name, settings.get(IcebergKeys.IO_THREADS))),
            "Iceberg's %s in the catalog at %s".formatted(pattern.text(), catalog.address()),
            "every %d s, by the %s of each event's time"
                .formatted(
                    commitInterval.toSeconds(), periods.unit().name().toLowerCase(Locale.ROOT))));
  }

  /** Nothing if only the catalog's server can tell. */
  private Optional<String> stateOf(TablePattern pattern) {
    Optional<String> given = settings.find(IcebergKeys.STATE_DIR);
    if (given.isPresent()) {
      try {
        Location state =
            new FileSystems(host, catalog.identity(), S3Properties.asSiteKeys(catalog.properties()))
                .locate(given.get());
        return Optional.of(state.fileSystem() + state.path().replaceFirst("/$", ""));
      } catch (IllegalArgumentException e) {
        settings.error(
            IcebergKeys.STATE_DIR, '"' + Secrets.redact(given.get()) + "\" " + e.getMessage());
        return Optional.empty();
      }
    }
    if (catalog.type() == CatalogOptions.Type.HADOOP) {
      return Optional.of(
          Stream.of(
                  List.of(requireNonNull(catalog.properties().get(CatalogOptions.WAREHOUSE))),
                  pattern.fixedNamespace(),
                  List.of(STATE))
              .flatMap(List::stream)
              .collect(Collectors.joining("/")));
    }
    if (pattern.fixedNamespace().isEmpty()) {
      settings.error(
          IcebergKeys.TABLE,
          "has a header in its namespace, so there is no one directory for the sink's ledger. Add "
              + settings.fullName(IcebergKeys.STATE_DIR.name())
              + ".");
    }
    return Optional.empty();
  }
}
