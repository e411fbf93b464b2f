package io.dateline.landing.admin;

import io.dateline.api.admin.SinkAdmin;
import io.dateline.landing.compact.Compactor;
import io.dateline.landing.complete.Marker;
import io.dateline.landing.complete.TableSignals;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.WriterState;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Takes one ledger's dead participants out of completion. Life shows as a heartbeat that moves
 * while it is watched, which depends neither on the agent's clock nor on its settings.
 */
final class Retirement {
  private static final Duration POLL = Duration.ofMillis(500);

  private final Destination destination;
  private final Ledgers ledgers;
  private final Ledger ledger;
  private final LedgerState first;
  private final Set<String> participants;
  private final Set<String> dead;

  Retirement(Destination destination, Ledgers ledgers, Ledger ledger) throws IOException {
    this.destination = destination;
    this.ledgers = ledgers;
    this.ledger = ledger;
    this.first = ledger.read();
    this.participants =
        first.completion().participantsOf(destination.template().directory()).keySet();
    this.dead = new TreeSet<>(participants);
  }

  /** Throws, with nothing changed, if every participant is alive. */
  SinkAdmin.RetiredLedger run(Consumer<String> news) throws IOException, InterruptedException {
    if (!participants.isEmpty()) {
      news.accept("Watching " + name() + " for up to a minute, in case an agent is writing it.");
      watch();
    }
    LedgerState retired =
        ledger.update(
            current -> {
              noteLife(current);
              return current.retire(dead);
            });
    destination.recover(ledgers, ledger, Set.of(), loss -> news.accept(loss.evidence()));
    Set<String> alive = new TreeSet<>(participants);
    alive.removeAll(dead);
    int writers = dead.stream().mapToInt(participant -> first.writersOf(participant).size()).sum();
    return new SinkAdmin.RetiredLedger(
        dead, alive, LandingConnection.recoveryOf(ledger, writers, retired.orphans()));
  }

  /**
   * For a path that nothing lands under any more: marks those of its partitions that have ended.
   *
   * @return a line for each partition
   */
  List<String> complete() throws IOException {
    String template = destination.template().directory();
    if (ledgers.read().participants(template).findAny().isPresent()) {
      throw new IOException(
          "--complete: other agents still land under "
              + destination.location().describe()
              + ", and will mark its partitions.");
    }
    long nowMillis = destination.environment().clock().millis();
    Map<Boolean, List<PendingAction>> byEnded =
        ledger.read().completion().actions().stream()
            .filter(
                action ->
                    action.kind() == PendingAction.Kind.MARK
                        && action.partition().template().equals(template))
            .collect(
                Collectors.partitioningBy(action -> action.partition().endMillis() <= nowMillis));
    Compactor.forgo(ledger, action -> action.partition().template().equals(template));
    Predicate<Partition> isWhole = CompletionView.read(destination, ledgers).rule().owesNothing();
    List<PendingAction> ended =
        byEnded.getOrDefault(true, List.of()).stream()
            .filter(action -> isWhole.test(action.partition()))
            .toList();
    long endMillis =
        ended.stream().mapToLong(action -> action.partition().endMillis()).max().orElse(0);
    ledger.update(
        state ->
            state.withCompletion(completion -> completion.sealingRetired(template, endMillis)));
    new Marker(ledgers).mark(ledger, ended);
    Optional<Tables> tables = ledgers.storage().tables();
    if (tables.isPresent()) {
      new TableSignals(ledgers, tables.get(), ledgers.read()).raiseToSeal(template);
    }
    return byEnded.values().stream()
        .flatMap(List::stream)
        .map(
            action ->
                (ended.contains(action)
                        ? "Marked: "
                        : "Not marked, since it has yet to end or is held: ")
                    + action.partition().directory())
        .sorted()
        .toList();
  }

  /** Even with no writer listed: one that was just fenced needs a heartbeat's time to notice. */
  private void watch() throws IOException, InterruptedException {
    Duration shortest =
        Collections.min(
            List.of(WriterState.MAX_SILENCE, destination.options().writerTimeout().dividedBy(2)));
    long startNanos = System.nanoTime();
    Duration needed;
    do {
      Thread.sleep(POLL.toMillis());
      LedgerState current = ledger.read();
      noteLife(current);
      needed = hasUnexpiredWriter(current) ? WriterState.MAX_SILENCE : shortest;
    } while (System.nanoTime() - startNanos < needed.toNanos());
  }

  private boolean hasUnexpiredWriter(LedgerState state) {
    long nowMillis = destination.environment().clock().millis();
    return state.writers().values().stream()
        .anyMatch(
            writer ->
                dead.contains(writer.participant())
                    && writer.beatMillis() + writer.timeoutMillis() >= nowMillis);
  }

  private void noteLife(LedgerState current) throws IOException {
    for (var entry : current.writers().entrySet()) {
      WriterState writer = entry.getValue();
      if (!writer.equals(first.writers().get(entry.getKey()))
          && dead.remove(writer.participant())
          && dead.isEmpty()) {
        throw new IOException(
            "Cannot retire "
                + name()
                + ": the agent "
                + writer.machine()
                + " is writing it. Stop that agent first.");
      }
    }
  }

  private String name() {
    return ledger.name();
  }
}
