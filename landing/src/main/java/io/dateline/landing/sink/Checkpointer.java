package io.dateline.landing.sink;

import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.format.CommitMode;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Evidence;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a writer checkpoints, and sees each checkpoint through. For the writer's thread.
 *
 * <p>A position moves only in the ledger update that lists every file with events before it, each
 * durable up to its listed length. In {@link CommitMode#ON_ROLL} those files are all closed, so the
 * ledger never lists an open one, and a crash leaves nothing to copy.
 *
 * <p>This thread only cuts a checkpoint: it fixes the files, positions and evidence of one moment.
 * A job makes those durable while more events come. Jobs run one at a time, and while there is one,
 * this thread neither updates the ledger nor cuts again.
 */
final class Checkpointer {
  /** Files that roll together share a checkpoint, which syncs every other open file too. */
  private static final long ROLL_GATHER_MILLIS = 500;

  private static final int MAX_ROLLED_FILES = 1000;

  private final WriterParts parts;
  private final SinkOptions options;
  private final Environment environment;
  private final Membership member;
  private final OpenFiles files;
  private final Housekeeper housekeeper;
  private final TableLimit tables;
  private final @Nullable TableGate gate;
  private final RefusedByTables refused;
  private final RollSchedule schedule;
  private final JobQueue jobs;

  private final Map<String, Progress> progress = new HashMap<>();
  private final Set<PendingAction> doubts = new LinkedHashSet<>();
  private Map<String, String> receipts = Map.of();
  private int unstoredBatches;
  private OptionalLong unreportedMillis = OptionalLong.empty();
  private long checkpointMillis;
  private long rollCheckMillis;

  /** Begins to recover what earlier writers left. */
  Checkpointer(
      WriterParts parts,
      Membership member,
      OpenFiles files,
      Housekeeper housekeeper,
      TableLimit tables,
      @Nullable TableGate gate,
      RefusedByTables refused)
      throws IOException {
    this.parts = parts;
    this.options = parts.options;
    this.environment = parts.environment;
    this.member = member;
    this.files = files;
    this.housekeeper = housekeeper;
    this.tables = tables;
    this.gate = gate;
    this.refused = refused;
    this.schedule = new RollSchedule(options, environment.timer());
    this.jobs = new JobQueue(environment.background(), parts.backgroundActivity);
    this.rollCheckMillis = environment.timer().millis();
    housekeeper.compareClocks();
    beginRecovery();
    this.checkpointMillis = environment.timer().millis();
  }

  /** The highest time among the stream's events since the last cut, or 0. */
  long watermarkOf(String stream) {
    Progress reached = progress.get(stream);
    return reached == null ? 0 : reached.watermarkMillis();
  }

  /** All events of one more batch are in the files. */
  void wrote(String stream, Progress reached) {
    progress.put(stream, reached);
    unstoredBatches++;
    schedule.wrote();
    if (parts.hasFailed) {
      schedule.mustProveItself();
    }
  }

  /** The next update of the ledger stores it. */
  void hold(PendingAction doubt) {
    doubts.add(doubt);
  }

  boolean checkpointIfDue(Sink.Urgency urgency) throws IOException {
    if (hasPassed(ROLL_GATHER_MILLIS / 5, rollCheckMillis)) {
      rollCheckMillis = environment.timer().millis();
      if (files.rollDue(environment.clock().millis())) {
        schedule.fileIsDue();
      }
    }
    boolean isForced =
        urgency == Sink.Urgency.REQUESTED
            || files.rolledFiles() >= MAX_ROLLED_FILES
            || files.areFull();
    if (isForced) {
      jobs.awaitAll();
    }
    jobs.advance();
    if (jobs.isEmpty()) {
      beginWhatIsDue(isForced);
    }
    if (urgency == Sink.Urgency.REQUESTED) {
      jobs.awaitAll();
    }
    return unstoredBatches == 0;
  }

  Optional<Sink.Checkpointed> takeCheckpointed() {
    OptionalLong millis = unreportedMillis;
    unreportedMillis = OptionalLong.empty();
    return millis.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Sink.Checkpointed(unstoredBatches, Duration.ofMillis(millis.getAsLong())));
  }

  boolean commitIsDue() {
    return options.commitMode() == CommitMode.SYNC
        ? hasPassed(options.checkpointInterval().toMillis(), checkpointMillis)
        : files.hasCutInFlight() || schedule.isDue(files.rolledFiles());
  }

  Map<String, String> receipts() {
    return receipts;
  }

  /** Closes and commits every file, and leaves no job running. */
  void commitAll() throws IOException {
    jobs.awaitAll();
    files.rollAll();
    beginCheckpoint();
    jobs.awaitAll();
  }

  void awaitJobs() throws IOException {
    jobs.awaitAll();
  }

  /** Leaves no job running. */
  void abandon() {
    jobs.abandon();
  }

  /**
   * The receipts that it found say exactly what the orphans hold, so it passes those on while it
   * recovers them. Where that cannot be done, as for a second reading, the claim waits.
   */
  private void beginRecovery() throws IOException {
    boolean mustWait = false;
    if (member.lastSeen().orphans().isEmpty()) {
      issueReceipts();
    } else if (parts.context.replay() == Replay.SHARED) {
      receipts = member.inheritance().receipts();
      mustWait = !receipts.keySet().containsAll(member.positions().keySet());
    }
    jobs.add(housekeeper::recover, this::issueReceipts);
    if (mustWait) {
      jobs.awaitAll();
    }
  }

  private void beginWhatIsDue(boolean isForced) throws IOException {
    boolean housekeepingIsDue = housekeeper.isDue();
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
      beginCheckpoint();
    } else if (updateIsDue) {
      beginHeartbeat();
    }
    if (housekeepingIsDue) {
      jobs.add(housekeeper::run, () -> {});
    }
  }

  private void beginCheckpoint() throws IOException {
    long begunMillis = environment.timer().millis();
    if (options.commitMode() == CommitMode.ON_ROLL) {
      files.rollAll();
    }
    doubts.addAll(refused.takeHolds());
    Cut cut = files.cut();
    Map<String, Progress> reached = new HashMap<>(progress);
    Evidence evidence = takeEvidence();
    int batches = unstoredBatches;
    parts.hasFailed &= progress.isEmpty();
    progress.clear();
    schedule.committed();
    AtomicLong tookMillis = new AtomicLong();
    jobs.add(
        () -> {
          member.checkpoint(reached, cut.write(), evidence);
          tookMillis.set(environment.timer().millis() - begunMillis);
        },
        () -> {
          files.committed(/* movedPositions= */ !reached.isEmpty());
          tables.recount(member.lastSeen());
          issueReceipts();
          unstoredBatches -= batches;
          unreportedMillis = OptionalLong.of(unreportedMillis.orElse(0) + tookMillis.get());
          updated();
        });
  }

  /** Between two commits on roll, it moves no position and lists no new file. */
  private void beginHeartbeat() throws IOException {
    Evidence evidence = takeEvidence();
    jobs.add(() -> member.checkpoint(Map.of(), List.of(), evidence), this::updated);
  }

  /** With files open, it must learn from the ledger when their partitions are sealed. */
  private boolean hasNews() {
    return !progress.isEmpty()
        || !files.isEmpty()
        || member.hasUnreportedPublications()
        || !evidence().equals(Evidence.NONE);
  }

  private Evidence takeEvidence() {
    Evidence evidence = evidence();
    doubts.clear();
    return evidence;
  }

  private Evidence evidence() {
    List<PendingAction> held = List.copyOf(doubts);
    return parts
        .evidence
        .map(reader -> reader.read(member.lastSeen(), held))
        .orElse(new Evidence(Map.of(), List.of(), held));
  }

  private void issueReceipts() {
    if (parts.context.replay() == Replay.SHARED) {
      receipts = files.stagedOffsets().receipts(member, parts.enrolment);
    }
  }

  private void updated() throws IOException {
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
