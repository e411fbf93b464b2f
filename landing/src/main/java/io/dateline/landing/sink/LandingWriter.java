package io.dateline.landing.sink;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Sink;
import io.dateline.api.config.Secrets;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.event.Rejected;
import io.dateline.api.format.UnwritableException;
import io.dateline.api.metrics.Counters;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.engine.quarantine.QuarantineLine;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.Progress;
import io.dateline.landing.ledger.Receipt;
import io.dateline.landing.ledger.StateDirectory;
import io.dateline.landing.ledger.StreamState;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.path.Placement;
import io.dateline.landing.path.UnplaceableException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One writer: sorts batches into staged files, which its {@link Checkpointer} commits. */
final class LandingWriter implements Sink.Writer {
  private static final Logger LOG = LoggerFactory.getLogger(LandingWriter.class);

  private final WriterParts parts;
  private final SinkOptions options;
  private final StateDirectory ledgers;
  private final Membership member;
  private final Environment environment;
  private final Counters counters;
  private final Rereading rereading;
  private final OpenFiles files;
  private final Placement places;
  private final TableLimit tables;
  private final @Nullable TableGate gate;
  private final RefusedByTables refused;
  private final Checkpointer checkpointer;
  private final String quarantineLocation;
  private final RepeatingWarning rejections = new RepeatingWarning(LOG);

  LandingWriter(WriterParts parts, Ledgers root, StateDirectory ledgers, Membership member)
      throws IOException {
    this.parts = parts;
    this.options = parts.options;
    this.ledgers = ledgers;
    this.environment = parts.environment;
    this.counters = parts.context.counters();
    this.member = member;
    this.quarantineLocation =
        Secrets.redact(root.storage().root().orElse(options.fileSystem()))
            + options.quarantineDirectory();
    this.files = new OpenFiles(options, root, member, environment, parts.context, parts.openFiles);
    this.places = options.placement();
    this.tables = new TableLimit(options.template(), TableLimit.forHeap(), member.lastSeen());
    this.gate = root.storage().tables().map(each -> new TableGate(root, each)).orElse(null);
    this.refused = new RefusedByTables(options.template());
    this.rereading = new Rereading(root.storage(), parts.witness);
    this.checkpointer =
        new Checkpointer(
            parts,
            member,
            files,
            new Housekeeper(parts, root, ledgers, member),
            tables,
            gate,
            refused);
  }

  @Override
  public Map<String, Position> startPositions() {
    return member.positions();
  }

  @Override
  public void write(Batch batch) throws IOException {
    long nowMillis = environment.clock().millis();
    long watermarkMillis = checkpointer.watermarkOf(batch.stream());
    Receipt lost =
        Optional.ofNullable(member.lastSeen().streams().get(batch.stream()))
            .flatMap(StreamState::reread)
            .orElse(null);
    for (Event event : batch.events()) {
      long timeMillis = places.timeOf(event, nowMillis);
      OutputPath outputPath = null;
      try {
        outputPath = places.outputPathOf(event, nowMillis);
        tables.admit(outputPath);
        if (gate != null) {
          gate.admit(outputPath);
        }
        if (lost == null || isOwed(batch.stream(), lost, event, outputPath, nowMillis)) {
          files.append(batch.stream(), outputPath, options.data(), event, timeMillis, nowMillis);
        }
        if (timeMillis > watermarkMillis) {
          watermarkMillis =
              Math.max(watermarkMillis, Math.min(timeMillis, event.arrivalMillisAt(nowMillis)));
        }
      } catch (UnplaceableException | UnwritableException e) {
        Rejected rejected = e.rejecting(event);
        if (rejected.reason().liesWithTable()) {
          refused.add(rejected, files.partitionAt(requireNonNull(outputPath)));
        }
        refuse(batch.stream(), rejected, nowMillis);
      }
    }
    for (Rejected rejected : batch.rejected()) {
      quarantine(batch.stream(), rejected, /* bySink= */ false, nowMillis);
      counters.readings().quarantine().add(quarantineLocation, rejected.reason());
    }
    checkpointer.wrote(batch.stream(), new Progress(batch.reached(), watermarkMillis));
    counters.add(
        batch.events().size() < options.batchSize()
            ? Counters.BATCHES_UNDERFLOW
            : Counters.BATCHES_COMPLETE,
        1);
  }

  @Override
  public boolean checkpointIfDue(Sink.Urgency urgency) throws IOException {
    return checkpointer.checkpointIfDue(urgency);
  }

  @Override
  public Optional<Sink.Checkpointed> takeCheckpointed() {
    return checkpointer.takeCheckpointed();
  }

  @Override
  public boolean commitIsDue() {
    return checkpointer.commitIsDue();
  }

  @Override
  public Map<String, String> receipts() {
    return checkpointer.receipts();
  }

  @Override
  public void release() throws IOException {
    checkpointer.commitAll();
    member.recover();
    ledgers.leave(member);
    if (parts
        .context
        .upstream()
        .filter(upstream -> upstream.hasEnded().getAsBoolean())
        .isPresent()) {
      member.retireParticipant();
    }
  }

  @Override
  public void abandon() {
    checkpointer.abandon();
    parts.hasFailed = true;
    Map<String, Map<String, Long>> staged = files.stagedOffsets().firstOffsetsByStem();
    if (!staged.isEmpty()) {
      Map<String, Long> offsets = new HashMap<>();
      member.positions().forEach((stream, position) -> offsets.put(stream, position.offset()));
      parts.witness = new Rereading.Witness(member.id(), offsets, staged);
    }
    files.abandon();
  }

  /**
   * An event that may be published already is neither doubled nor dropped, and its partition is
   * held.
   */
  private boolean isOwed(
      String stream, Receipt lost, Event event, OutputPath outputPath, long nowMillis)
      throws IOException {
    Rereading.Verdict verdict = rereading.judge(stream, lost, event.offset(), outputPath);
    if (verdict == Rereading.Verdict.UNSURE) {
      String offsets =
          stream
              + " from offset "
              + lost.orphanedOffset()
              + " to "
              + Math.max(lost.offset(), lost.mixedOffset());
      checkpointer.hold(
          new PendingAction(PendingAction.Kind.LOST, files.partitionAt(outputPath), offsets, 0));
      refuse(
          stream,
          new Rejected(
              event,
              Rejected.Reason.MAYBE_LANDED,
              "staged files were deleted, and this event may be in one that was published"),
          nowMillis);
    }
    return verdict == Rereading.Verdict.LAND;
  }

  private void refuse(String stream, Rejected rejected, long nowMillis) throws IOException {
    quarantine(stream, rejected, /* bySink= */ true, nowMillis);
    counters.readings().quarantine().addRefused(quarantineLocation, rejected.reason());
  }

  private void quarantine(String stream, Rejected rejected, boolean bySink, long nowMillis)
      throws IOException {
    QuarantineLine.Keeper keeper = new QuarantineLine.Keeper(options.pathOnAnyHost(), bySink);
    appendToQuarantine(
        stream,
        rejected.event().offset(),
        QuarantineLine.encode(stream, rejected, keeper),
        nowMillis);
    rejections.warn(
        "Quarantined "
            + stream
            + " at "
            + rejected.event().offset()
            + " in "
            + quarantineLocation
            + ": "
            + rejected.detail());
  }

  void appendToQuarantine(String stream, long offset, byte[] text, long nowMillis)
      throws IOException {
    Event line = Event.read(text, offset, nowMillis, Headers.NONE);
    try {
      files.append(
          stream,
          options.quarantinePath(),
          options.quarantine(),
          line,
          OutputPath.NEVER,
          nowMillis);
    } catch (UnwritableException e) {
      throw new AssertionError("Plain lines take every event", e);
    }
  }

  /** For a writer that takes no part in sealing, and so would not learn of later seals. */
  void inheritSeals() throws IOException {
    checkpointer.awaitJobs();
    ledgers.inheritSeals(member, parts.enrolment.template());
  }
}
