package io.dateline.landing.ledger;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Incident;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * One writer's place in a ledger, from joining to leaving. One thread at a time uses it. Any other
 * may read what it last saw, and name and create files.
 *
 * <p>Every update requires the writer to be still listed, so a fenced one changes nothing. A file
 * is published only after an update has listed it as closed, and stays listed until it has left
 * staging. After any exception the writer is abandoned: its id is used again only to be fenced.
 */
public final class Membership {

  /**
   * What a writer joins with.
   *
   * @param adopted positions that take the place of the source's
   * @param earlier this sink's last writer, which remembers a ledger that has been lost since
   */
  record Joining(
      Claim claim, Map<String, Position> adopted, Optional<Membership> earlier, Replay replay) {}

  private final Ledgers ledgers;
  private final Ledger ledger;
  private final Staging staging;
  private final CheckpointQueue queue;
  private final Publishing publishing;
  private final Deletions deletions;
  private final Environment environment;
  private final Heartbeats heartbeats;
  private final Duration timeout;
  private final Enrolment enrolment;
  private final Consumer<Incident> incidents;
  private final String id;
  private volatile LedgerState state = LedgerState.EMPTY;

  /** Its own files that are published and still listed. */
  private Set<StagedFile> published = Set.of();

  /** For a writer with no participant, which has nowhere in its ledger to keep it. */
  private long sealedElsewhereMillis;

  private Inheritance inheritance = Inheritance.NONE;
  private long beats;
  private final AtomicLong stagedCount = new AtomicLong();
  private long updateBegunMillis;

  Membership(
      Ledgers ledgers,
      Ledger ledger,
      Heartbeats heartbeats,
      Duration timeout,
      Enrolment enrolment,
      Consumer<Incident> incidents) {
    this.ledgers = ledgers;
    this.ledger = ledger;
    this.staging = new Staging(ledgers.storage(), ledger);
    this.queue = new CheckpointQueue(ledgers, ledger);
    this.publishing = new Publishing(Publisher.of(ledgers, ledger));
    this.deletions = new Deletions(ledgers, ledger, staging, incidents);
    this.environment = ledgers.environment();
    this.heartbeats = heartbeats;
    this.timeout = timeout;
    this.enrolment = enrolment;
    this.incidents = incidents;
    this.id = environment.freshId();
  }

  public String id() {
    return id;
  }

  public Ledger ledger() {
    return ledger;
  }

  /** Joins and claims in one update, fencing the streams' owners and the abandoned writers. */
  void join(Joining joining, Set<String> abandoned) throws IOException {
    Claim claim = joining.claim();
    deletions.writeOffLostFiles(ledger.read());
    List<Incident> found = new ArrayList<>();
    Checkpoint first = nextHeartbeat();
    state =
        ledger.update(
            current -> {
              Claim.Starts starts = claim.resolver().resolve(current.positions());
              Resumption resumption =
                  new Resumption(ledger.name(), enrolment, id, starts, joining.adopted());
              found.clear();
              LedgerState free =
                  joining
                      .earlier()
                      .map(
                          last ->
                              deletions.restoreIfLost(
                                  current,
                                  last.id,
                                  last.state,
                                  last.published,
                                  joining.replay(),
                                  found::add))
                      .orElse(current)
                      .fence(abandoned)
                      .fence(current.ownersOf(claim.streams()));
              LedgerState claimed = resumption.claim(renew(free, first));
              found.addAll(resumption.incidents());
              inheritance = resumption.inheritance(claimed);
              if (current.streams().isEmpty() && !enrolment.participant().isEmpty()) {
                claimed =
                    resumption.asFirst(
                        claimed,
                        ledgers.hasDataUnder(enrolment.template()),
                        ledgers.clock().millis());
              }
              return claimed.withScope(claim.scope().isEmpty() ? current.scope() : claim.scope());
            });
    found.forEach(incidents);
  }

  /** Takes over what other ledgers have sealed. */
  void inherit(long sealedMillis) throws IOException {
    if (!enrolment.participant().isEmpty() && sealedMillis > sealedMillis()) {
      update(
          current ->
              current.withCompletion(
                  completion ->
                      completion.withParticipant(
                          enrolment.participant(),
                          participant -> participant.sealedUntil(sealedMillis))));
    }
    sealedElsewhereMillis = enrolment.participant().isEmpty() ? sealedMillis : 0;
  }

  /** Sets the file system's clock by its last update. */
  public void readClock() throws IOException {
    ledgers.clock().setBy(ledger, updateBegunMillis);
  }

  public Inheritance inheritance() {
    return inheritance;
  }

  /** Where each claimed stream stands. */
  public Map<String, Position> positions() {
    Map<String, Position> positions = state.positions();
    state
        .streams()
        .forEach(
            (name, stream) -> {
              if (!stream.owner().equals(id)) {
                positions.remove(name);
              }
            });
    return positions;
  }

  /** As of its last update, partitions that end by this time are sealed. */
  public long sealedMillis() {
    return Math.max(sealedElsewhereMillis, state.completion().sealedMillis(enrolment.template()));
  }

  /** As of its last update, its own streams are past partitions that end by this time. */
  public long readyMillis() {
    Participant participant = state.completion().participants().get(enrolment.participant());
    return participant == null ? 0 : participant.readyMillis();
  }

  /** As of its last update, how far its streams have got in event time; 0 if that is unknown. */
  public long eventTimeMillis() {
    Participant participant = state.completion().participants().get(enrolment.participant());
    return participant == null ? 0 : participant.time().millis();
  }

  /** The kinds of actions at its last update. It may be called from any thread. */
  public Set<PendingAction.Kind> owedKinds() {
    return state.completion().actions().stream()
        .map(PendingAction::kind)
        .collect(Collectors.toSet());
  }

  /** The directories whose marker waits for late files, as of its last update. */
  public Set<String> backfills() {
    return state.completion().actions().stream()
        .filter(
            action ->
                action.kind() == PendingAction.Kind.BACKFILL
                    && action.partition().endMillis() <= readyMillis())
        .map(action -> action.partition().directory())
        .collect(Collectors.toSet());
  }

  /** The ledger at its last update. It may be called from any thread. */
  public LedgerState lastSeen() {
    return state;
  }

  public String freshStagedName() {
    return StagedFile.nameFor(id, stagedCount.incrementAndGet());
  }

  /** For a file whose readers do not matter. It may be called from any thread. */
  public Storage.Output create(String stagedName) throws IOException {
    return ledgers.storage().create(Staging.pathOf(ledger.directory(), stagedName));
  }

  /** The file is private until it is published. It may be called from any thread. */
  public Storage.Output create(String stagedName, Target target) throws IOException {
    return staging.create(stagedName, target);
  }

  /**
   * Commits lengths and positions in one update, then publishes the closed files. Every file must
   * be synced up to its length. A file that cannot be published stays listed and is tried again.
   */
  public void checkpoint(
      Map<String, Progress> progress, List<StagedFile> changed, Evidence evidence)
      throws IOException {
    requireStaged(changed);
    Checkpoint checkpoint = next(changed, progress, evidence);
    state = queue.commit(checkpoint, current -> renew(requireMember(current), checkpoint));
    published = publishing.publish(closedFiles());
    deletions.writeOffVanished(this, publishing.takeVanished());
  }

  /** The names of its files that are committed and not published. */
  public Set<String> stagedNames() {
    return state.filesOf(id).stream()
        .filter(file -> !published.contains(file))
        .map(StagedFile::name)
        .collect(Collectors.toSet());
  }

  /** Publishes every orphan that can be, and sweeps. */
  public void recover() throws IOException {
    if (state.orphans().stream().anyMatch(orphan -> !orphan.closed())) {
      state = requireMember(deletions.writeOffLostFiles(state).orElse(state));
    }
    new OrphanRecovery(this, staging, publishing, environment).run();
    deletions.writeOffVanished(this, publishing.takeVanished());
  }

  /** Frees the streams and leaves the ledger. What is not published becomes an orphan. */
  public void leave() throws IOException {
    update(current -> current.fence(Set.of(id)));
    staging.sweep();
  }

  /** After leaving: lets partitions complete without its participant, which has ended for good. */
  public void retireParticipant() throws IOException {
    if (state.completion().participants().containsKey(enrolment.participant())) {
      state = ledger.update(current -> current.retire(Set.of(enrolment.participant())));
    }
  }

  /** Whether others still see files of its own as staged that are not. */
  public boolean hasUnreportedPublications() {
    return !published.isEmpty();
  }

  /** The files that it has published since the last call. */
  public List<StagedFile> takePublished() {
    return publishing.takePublished();
  }

  /** How many committed files wait for something other than their roll. */
  public int heldUpFiles() {
    return closedFiles().size() - published.size() + state.orphans().size();
  }

  /** The latest reason for a file being held up. */
  public Optional<IOException> obstacle() {
    return heldUpFiles() == 0 ? Optional.empty() : publishing.obstacle();
  }

  /** Writing to a deleted file still succeeds, so each checkpoint looks. */
  private void requireStaged(List<StagedFile> changed) throws IOException {
    if (!staging.missing(changed).isEmpty()) {
      requireMember(ledger.read());
      throw new IOException(
          "Cannot commit to "
              + ledger.directory()
              + ": files that it has staged were deleted. Keep scripts out of that directory.");
    }
  }

  private List<StagedFile> closedFiles() {
    return state.filesOf(id).stream().filter(StagedFile::closed).toList();
  }

  /** Commits a change together with a heartbeat. */
  LedgerState update(UnaryOperator<LedgerState> change) throws IOException {
    Checkpoint heartbeat = nextHeartbeat();
    state = ledger.update(current -> change.apply(renew(requireMember(current), heartbeat)));
    published = Set.of();
    return state;
  }

  private LedgerState requireMember(LedgerState current) throws FencedException {
    if (!current.writers().containsKey(id)) {
      throw new FencedException(id, ledger.directory());
    }
    return current;
  }

  private Checkpoint nextHeartbeat() {
    return next(List.of(), Map.of(), Evidence.NONE);
  }

  /** Begins an update. */
  private Checkpoint next(
      List<StagedFile> changed, Map<String, Progress> progress, Evidence evidence) {
    updateBegunMillis = environment.timer().millis();
    return new Checkpoint(
        id,
        new WriterState(
            environment.name(),
            enrolment.participant(),
            ++beats,
            ledgers.clock().millis(),
            timeout.toMillis(),
            changed),
        enrolment.template(),
        sealedElsewhereMillis,
        published.stream().map(StagedFile::name).collect(Collectors.toSet()),
        progress,
        evidence);
  }

  /** Renews this writer, and fences those that have not renewed in time. */
  private LedgerState renew(LedgerState current, Checkpoint checkpoint) throws IOException {
    LedgerState renewed = checkpoint.applyTo(current, ledgers.marked());
    Set<String> expired = new HashSet<>(heartbeats.expired(ledger, renewed));
    // Its own beat is the same in every try of one update.
    expired.remove(id);
    return renewed.fence(expired);
  }
}
