package io.dateline.landing.sink;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.config.Secrets;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.api.event.Rejected;
import io.dateline.api.format.CommitMode;
import io.dateline.api.format.UnwritableException;
import io.dateline.api.metrics.Counters;
import io.dateline.api.support.RepeatingWarning;
import io.dateline.engine.quarantine.QuarantineLine;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Evidence;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One writer: sorts batches into staged files, and decides when to checkpoint.
 *
 * <p>A position moves only in the ledger update that lists every file with events before it, each
 * durable up to its listed length. In {@link CommitMode#ON_ROLL} those files are all closed, so the
 * ledger never lists an open one, and a crash leaves nothing to copy.
 */
final class LandingWriter implements Sink.Writer {
  private static final Logger LOG = LoggerFactory.getLogger(LandingWriter.class);

  /** Files that roll together share a checkpoint, which syncs every other open file too. */
  private static final long ROLL_GATHER_MILLIS = 500;

  private static final int MAX_ROLLED_FILES = 1000;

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
  private final Housekeeper housekeeper;
  private final RollSchedule schedule;
  private final String quarantineLocation;
  private final RepeatingWarning rejections = new RepeatingWarning(LOG);

  private final Map<String, Progress> progress = new HashMap<>();
  private final Set<PendingAction> doubts = new LinkedHashSet<>();
  private Map<String, String> receipts = Map.of();
  private long checkpointMillis;
  private long rollCheckMillis;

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
    this.rollCheckMillis = environment.timer().millis();
    this.rereading = new Rereading(root.storage(), parts.witness);
    this.housekeeper = new Housekeeper(parts, root, ledgers, member);
    this.schedule = new RollSchedule(options, environment.timer());
    housekeeper.run();
    issueReceipts();
    this.checkpointMillis = environment.timer().millis();
  }

  @Override
  public Map<String, Position> startPositions() {
    return member.positions();
  }

  @Override
  public void write(Batch batch) throws IOException {
    long nowMillis = environment.clock().millis();
    Progress before = progress.get(batch.stream());
    long watermarkMillis = before == null ? 0 : before.watermarkMillis();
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
    progress.put(batch.stream(), new Progress(batch.reached(), watermarkMillis));
    schedule.wrote();
    if (parts.hasFailed) {
      schedule.mustProveItself();
    }
    counters.add(
        batch.events().size() < options.batchSize()
            ? Counters.BATCHES_UNDERFLOW
            : Counters.BATCHES_COMPLETE,
        1);
  }

  @Override
  public boolean checkpointIfDue(Sink.Urgency urgency) throws IOException {
    if (hasPassed(ROLL_GATHER_MILLIS / 5, rollCheckMillis)) {
      rollCheckMillis = environment.timer().millis();
      if (files.rollDue(environment.clock().millis())) {
        schedule.fileIsDue();
      }
    }
    boolean housekeepingIsDue = housekeeper.isDue();
    boolean isForced =
        urgency == Sink.Urgency.REQUESTED
            || files.rolledFiles() >= MAX_ROLLED_FILES
            || files.areFull();
    boolean updateIsDue =
        housekeepingIsDue
            || (hasPassed(options.checkpointInterval().toMillis(), checkpointMillis) && hasNews());
    boolean rollIsGathered = hasPassed(ROLL_GATHER_MILLIS, checkpointMillis);
    boolean cutsNoFileShort = options.commitMode() == CommitMode.SYNC || files.isEmpty();
    boolean commits =
        isForced
            || (cutsNoFileShort
                ? updateIsDue || (files.rolledFiles() > 0 && rollIsGathered)
                : schedule.isDue(files.rolledFiles()) && rollIsGathered);
    if (commits) {
      checkpoint();
    } else if (updateIsDue) {
      heartbeat();
    }
    if (housekeepingIsDue) {
      housekeeper.run();
    }
    return commits;
  }

  @Override
  public boolean commitIsDue() {
    return options.commitMode() == CommitMode.SYNC
        ? hasPassed(options.checkpointInterval().toMillis(), checkpointMillis)
        : schedule.isDue(files.rolledFiles());
  }

  @Override
  public Map<String, String> receipts() {
    return receipts;
  }

  @Override
  public void release() throws IOException {
    files.rollAll();
    checkpoint();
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
    parts.hasFailed = true;
    Map<String, Map<String, Long>> staged = files.stagedOffsets().firstOffsetsByStem();
    if (!staged.isEmpty()) {
      Map<String, Long> offsets = new HashMap<>();
      member.positions().forEach((stream, position) -> offsets.put(stream, position.offset()));
      parts.witness = new Rereading.Witness(member.id(), offsets, staged);
    }
    files.abandon();
  }

  /** With files open, it must learn from the ledger when their partitions are sealed. */
  private boolean hasNews() {
    return !progress.isEmpty()
        || !files.isEmpty()
        || member.hasUnreportedPublications()
        || !evidence().equals(Evidence.NONE);
  }

  private Evidence evidence() {
    List<PendingAction> held = List.copyOf(doubts);
    return parts
        .evidence
        .map(reader -> reader.read(member.lastSeen(), held))
        .orElse(new Evidence(Map.of(), List.of(), held));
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
              + lost.publishedOffset()
              + " to "
              + Math.max(lost.offset(), lost.mixedOffset());
      doubts.add(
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

  private void issueReceipts() {
    if (parts.context.replay() == Replay.SHARED) {
      receipts = files.stagedOffsets().receipts(member, parts.enrolment);
    }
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
    ledgers.inheritSeals(member, parts.enrolment.template());
  }

  private void checkpoint() throws IOException {
    if (options.commitMode() == CommitMode.ON_ROLL) {
      files.rollAll();
    }
    doubts.addAll(refused.takeHolds());
    files.checkpoint(progress, evidence());
    tables.recount(member.lastSeen());
    parts.hasFailed &= progress.isEmpty();
    progress.clear();
    schedule.committed();
    issueReceipts();
    updated();
  }

  /** Between two commits on roll, it moves no position and lists no new file. */
  private void heartbeat() throws IOException {
    member.checkpoint(Map.of(), List.of(), evidence());
    updated();
  }

  private void updated() throws IOException {
    doubts.clear();
    if (gate != null) {
      gate.forgetRefusals();
    }
    parts.evidence.ifPresent(EvidenceReader::stored);
    schedule.eventTimeIs(member.eventTimeMillis());
    checkpointMillis = environment.timer().millis();
    housekeeper.report();
  }

  private boolean hasPassed(long periodMillis, long sinceMillis) {
    return environment.timer().millis() - sinceMillis >= periodMillis;
  }
}
