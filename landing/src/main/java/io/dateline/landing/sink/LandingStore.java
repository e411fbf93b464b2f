package io.dateline.landing.sink;

import io.dateline.api.Claim;
import io.dateline.api.FatalException;
import io.dateline.api.Sink;
import io.dateline.api.completion.Upstream;
import io.dateline.api.metrics.Fault;
import io.dateline.api.metrics.Incident;
import io.dateline.api.metrics.Readings;
import io.dateline.api.support.Failures;
import io.dateline.landing.compact.CompactionTask;
import io.dateline.landing.compact.Compactor;
import io.dateline.landing.complete.CompletionContext;
import io.dateline.landing.complete.Marker;
import io.dateline.landing.complete.Metastore;
import io.dateline.landing.complete.PostCommitTasks;
import io.dateline.landing.complete.Registrar;
import io.dateline.landing.complete.Sealer;
import io.dateline.landing.complete.TableTasks;
import io.dateline.landing.ledger.Completion;
import io.dateline.landing.ledger.Enrolment;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.Newcomer;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.ReadingPace;
import io.dateline.landing.ledger.StateDirectory;
import io.dateline.landing.storage.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A running HDFS sink: its connection, a fresh writer for each claim, and the tasks of completion.
 */
public final class LandingStore {
  /**
   * Work beside landing, in the order in which a partition needs it. One thread for each may run
   * it.
   */
  enum Task {
    SEAL("tell which partitions are complete"),
    REGISTER("add partitions to Hive"),
    COMPACT("merge small files"),
    SIGNAL("tell its tables how far they are complete"),
    MARK("write _SUCCESS"),
    ANNOUNCE("announce partitions"),
    MAINTAIN("compact its tables and expire their snapshots");

    private final String purpose;

    Task(String purpose) {
      this.purpose = purpose;
    }

    String purpose() {
      return purpose;
    }

    /** Whether it has work only while the ledger lists an action that is due. */
    boolean followsActions() {
      return this == REGISTER || this == MARK || this == ANNOUNCE;
    }

    Fault faultOf(IOException failure) {
      Fault fault = Fault.of(failure);
      return switch (this) {
        case REGISTER -> fault.orElse(Fault.Code.METASTORE, "hive.metastore", "hive.table");
        case ANNOUNCE ->
            fault.orElse(
                Fault.Code.COMPLETION_COMMAND,
                "hdfs.complete.command",
                "hdfs.complete.commandTimeout");
        case SEAL, COMPACT, SIGNAL, MARK, MAINTAIN -> fault;
      };
    }
  }

  private record Connection(
      Ledgers ledgers,
      StateDirectory directory,
      Optional<Sealer> sealer,
      Newcomer newcomer,
      ReadingPace marking,
      CompactionTask compaction,
      Optional<TableTasks> tables) {}

  private final String name;
  private final SinkOptions options;
  private final Location.Connector connector;
  private final Environment environment;
  private final Sink.Context context;
  private final WriterParts parts;
  private final Enrolment enrolment;
  private final Registrar registrar;
  private final Environment.Step<Ledgers> beforeClaim;
  private volatile @Nullable Connection connection;
  private volatile @Nullable Membership member;

  public LandingStore(
      SinkOptions options,
      Location.Connector connector,
      Environment environment,
      Sink.Context context) {
    this(options.name(), options, connector, environment, context, ledgers -> {});
  }

  /** Its ledgers are called after {@code name}. {@code beforeClaim} may refuse the root. */
  public LandingStore(
      String name,
      SinkOptions options,
      Location.Connector connector,
      Environment environment,
      Sink.Context context,
      Environment.Step<Ledgers> beforeClaim) {
    this.name = name;
    this.beforeClaim = beforeClaim;
    this.options = options;
    this.connector = connector;
    this.environment = environment;
    this.context = context;
    this.parts = new WriterParts(options, environment, context);
    this.enrolment = parts.enrolment;
    this.registrar = new Registrar(options.completion().metastore(), environment.timer());
  }

  LandingWriter claim(Claim claim) throws IOException {
    try {
      return startWriter(claim);
    } catch (IOException e) {
      parts.hasFailed = true;
      throw e;
    }
  }

  private LandingWriter startWriter(Claim claim) throws IOException {
    Connection open = connect();
    beforeClaim.apply(open.ledgers());
    parts.openFiles.noteRoom(open.ledgers().storage().roomForOpenFiles());
    Membership joined = open.directory().join(claim, enrolment, context.replay());
    LandingWriter writer = new LandingWriter(parts, open.ledgers(), open.directory(), joined);
    // Only now has it read the file system's clock, which sealing goes by.
    member = joined;
    return writer;
  }

  private synchronized Connection connect() throws IOException {
    Connection open = connection;
    if (open == null) {
      Ledgers ledgers = new Ledgers(connector.connect(), options.stateDirectory(), environment);
      Consumer<Incident> incidents = context.counters().readings()::report;
      open =
          new Connection(
              ledgers,
              new StateDirectory(ledgers, name, options.writerTimeout(), incidents),
              context
                  .upstream()
                  .filter(unused -> !enrolment.participant().isEmpty())
                  .map(
                      each ->
                          new Sealer(
                              ledgers,
                              options.template(),
                              options.completion(),
                              each.probes(),
                              incidents)),
              new Newcomer(ledgers, options.writerTimeout(), enrolment.participant()),
              new ReadingPace(ledgers),
              new CompactionTask(
                  new ReadingPace(ledgers),
                  new Compactor(ledgers, options.writerTimeout()),
                  options.mergeableFiles().filter(unused -> options.completion().compacts())),
              ledgers
                  .storage()
                  .tables()
                  .map(each -> new TableTasks(ledgers, each, options.checkpointInterval())));
      connection = open;
    }
    return open;
  }

  /** For any thread. */
  public Readings.Completion completion() {
    Sealer.Standing standing =
        Optional.ofNullable(connection)
            .flatMap(Connection::sealer)
            .map(Sealer::standing)
            .orElse(Sealer.Standing.UNKNOWN);
    Membership latest = member;
    return new Readings.Completion(
        latest == null ? "" : latest.ledger().name(),
        standing.waitingEndMillis(),
        standing.holds(),
        latest == null ? Map.of() : watermarksOf(latest));
  }

  private static Map<String, Long> watermarksOf(Membership writer) {
    return writer.lastSeen().streams().entrySet().stream()
        .filter(
            stream ->
                stream.getValue().owner().equals(writer.id())
                    && stream.getValue().watermarkMillis() > 0)
        .collect(
            Collectors.toMap(Map.Entry::getKey, stream -> stream.getValue().watermarkMillis()));
  }

  void run(Task task) throws IOException {
    if (task == Task.SEAL && member == null && !enrolment.participant().isEmpty()) {
      announceArrival();
    }
    Connection open = connection;
    Membership latest = member;
    if (open == null || latest == null) {
      return;
    }
    boolean isPaidFor = open.ledgers().storage().objectStore().isPresent();
    if (isPaidFor
        && task.followsActions()
        && !hasDueActions(latest.ledger().recent().completion())) {
      return;
    }
    CompletionContext context = new CompletionContext(latest.ledger(), enrolment, latest.id());
    Optional<Sealer> sealer = open.sealer();
    // What the writer last saw spares the NameNode a reading for tasks that have nothing to do.
    Set<PendingAction.Kind> owed = latest.owedKinds();
    switch (task) {
      case SEAL -> {
        if (sealer.isPresent()) {
          sealer.get().run(context);
        }
        withdraw();
      }
      case COMPACT -> {
        if (sealer.isPresent()) {
          open.compaction().run(context, latest.lastSeen());
        }
      }
      case MARK -> {
        if (sealer.isPresent()) {
          new Marker(open.ledgers()).markComplete(context, open.marking());
        }
      }
      case REGISTER -> {
        if (options.completion().metastore().isPresent()
            || owed.contains(PendingAction.Kind.REGISTER)) {
          open.ledgers().storage().runAsUser(() -> registrar.run(context));
        }
      }
      case SIGNAL -> {
        if (open.tables().isPresent()) {
          open.tables().get().signal(context, latest.lastSeen());
        }
      }
      case MAINTAIN -> {
        if (open.tables().isPresent()) {
          open.tables().get().maintain();
        }
      }
      case ANNOUNCE -> {
        if (options.completion().hook().isPresent()
            || owed.contains(PendingAction.Kind.ANNOUNCE_COMPLETE)
            || owed.contains(PendingAction.Kind.ANNOUNCE_LATE)) {
          PostCommitTasks.announce(context, options.completion().hook());
        }
      }
    }
  }

  /** Lets completion go on without this sink, unless it has made a claim. */
  void withdraw() throws IOException {
    Connection open = connection;
    if (open != null) {
      open.newcomer().withdraw();
    }
  }

  /** A partition's marker and merge are owed all day, and are due only once it is sealed. */
  private boolean hasDueActions(Completion completion) {
    long sealedMillis = completion.sealedMillis(enrolment.template());
    return !completion.unfitTables().isEmpty()
        || completion.actions().stream()
            .anyMatch(
                action ->
                    (action.kind() != PendingAction.Kind.MARK
                            && action.kind() != PendingAction.Kind.COMPACT)
                        || action.partition().endMillis() <= sealedMillis);
  }

  private void announceArrival() throws IOException {
    try {
      connect().newcomer().beat();
    } catch (FatalException e) {
      // The first claim meets the same fault, and is the one to end the agent or its reload.
      throw new IOException(e.getMessage(), e);
    }
  }

  /**
   * Each task gets one more turn. A merge that outlasts {@code grace} is left for the next start.
   */
  void beginLastRound(Duration grace) {
    Optional.ofNullable(connection)
        .ifPresent(
            open -> {
              open.ledgers().stopPacing();
              open.compaction().compactor().stopAfter(grace);
              open.tables().ifPresent(TableTasks::stopMaintaining);
            });
  }

  /** Publishes what failed writers left. */
  void settle() throws IOException {
    Connection open = connection;
    try {
      if (open != null) {
        open.directory().settle();
      }
    } catch (IOException e) {
      throw new IOException(
          "Sink "
              + options.name()
              + " may have left files staged, for the next start to publish. "
              + Failures.describe(e),
          e);
    }
  }

  void disconnect() throws IOException {
    context.upstream().ifPresent(Upstream::close);
    options.completion().metastore().ifPresent(Metastore::close);
    Connection open = connection;
    if (open != null) {
      open.ledgers().storage().close();
    }
  }
}
