package io.dateline.landing.ledger;

import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The right to merge one partition's files. Every update requires its writer to be still listed, so
 * one that was fenced commits nothing. For one thread.
 */
public final class MergeLease {
  private static final int BEATS_PER_TIMEOUT = 4;

  private final Ledgers ledgers;
  private final Ledger ledger;
  private final Staging staging;
  private final Publisher publisher;
  private final Duration timeout;
  private final String id;
  private LedgerState state = LedgerState.EMPTY;
  private long beats;
  private long beatMillis;
  private long stagedCount;

  MergeLease(Ledgers ledgers, Ledger ledger, Duration timeout) {
    this.ledgers = ledgers;
    this.ledger = ledger;
    this.staging = new Staging(ledgers.storage(), ledger);
    this.publisher = Publisher.of(ledgers, ledger);
    this.timeout = timeout;
    this.id = ledgers.environment().freshId();
  }

  public String id() {
    return id;
  }

  /** Shows that nobody else has held the partition since it was taken. */
  public Merge renew() throws IOException {
    return update(merge -> merge);
  }

  public void renewIfDue() throws IOException {
    if (ledgers.environment().timer().millis() - beatMillis
        >= timeout.toMillis() / BEATS_PER_TIMEOUT) {
      renew();
    }
  }

  public String freshStagedName() {
    return StagedFile.nameFor(id, ++stagedCount);
  }

  public Storage.Output create(String stagedName, Target target) throws IOException {
    return staging.create(stagedName, target);
  }

  /** From here on, whoever holds the partition deletes the inputs and publishes the output. */
  public Merge commit(StagedFile output, List<String> inputs) throws IOException {
    return update(merge -> new Merge(merge.partition(), id, Optional.of(output), inputs));
  }

  public boolean isStaged(StagedFile output) throws IOException {
    return staging.missing(List.of(output)).isEmpty();
  }

  /** Comes after the inputs are gone. The output becomes an orphan, which anyone may publish. */
  public void handOver() throws IOException {
    state =
        ledger.update(
            current -> {
              Merge merge = requireMerge(current);
              return listing(current, merge.withoutOutput())
                  .withOrphans(
                      Stream.concat(current.orphans().stream(), merge.output().stream()).toList());
            });
  }

  /** Takes back a swap that has deleted nothing. */
  public void drop() throws IOException {
    update(Merge::withoutOutput);
  }

  /** As of its last update, the partition's outputs that have been handed over. */
  public List<StagedFile> orphans() throws FencedException {
    String directory = requireMerge(state).partition().directory();
    return state.orphans().stream()
        .filter(file -> file.target().partition().directory().equals(directory))
        .toList();
  }

  public void publish(StagedFile orphan) throws IOException {
    IOException failure = publisher.publish(List.of(orphan)).get(orphan);
    if (failure != null) {
      throw failure;
    }
    state = ledger.update(current -> current.withoutFiles(Set.of(orphan)));
  }

  /** Holds the partition until an operator has seen to it. */
  public void reportLost(StagedFile output) throws IOException {
    ledger.update(
        current -> {
          requireMerge(current);
          return current.withCompletion(
              completion -> completion.with(List.of(LostFiles.holdFor(output))));
        });
  }

  /**
   * Comes after every output is published. If it has been fenced, the merge stays for the next
   * holder.
   */
  public void release() throws IOException {
    ledger.update(
        current ->
            current.writers().containsKey(id)
                ? current
                    .fence(Set.of(id))
                    .withCompletion(completion -> completion.withoutMergeBy(id))
                : current);
    staging.sweep();
  }

  /** With whatever an earlier holder has left undone. */
  LedgerState take(LedgerState current, Partition partition) {
    return listing(
        current,
        current
            .completion()
            .mergeOf(partition.directory())
            .orElse(new Merge(partition, id, Optional.empty(), List.of()))
            .heldBy(id));
  }

  private Merge update(UnaryOperator<Merge> change) throws IOException {
    state = ledger.update(current -> listing(current, change.apply(requireMerge(current))));
    return requireMerge(state);
  }

  private Merge requireMerge(LedgerState current) throws FencedException {
    return current.completion().merges().stream()
        .filter(merge -> merge.holder().equals(id) && current.writers().containsKey(id))
        .findAny()
        .orElseThrow(() -> new FencedException(id, ledger.directory()));
  }

  private LedgerState listing(LedgerState current, Merge merge) {
    beatMillis = ledgers.environment().timer().millis();
    WriterState heartbeat =
        new WriterState(
            ledgers.environment().name(),
            "",
            ++beats,
            ledgers.clock().millis(),
            timeout.toMillis(),
            List.of());
    return current
        .withWriter(id, heartbeat)
        .withCompletion(completion -> completion.withMerge(merge));
  }
}
