package io.dateline.landing.admin;

import io.dateline.api.completion.Hold;
import io.dateline.api.completion.Sender;
import io.dateline.api.support.Timer;
import io.dateline.engine.completion.SenderTable;
import io.dateline.landing.complete.CompletionRule;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Newcomer;
import io.dateline.landing.ledger.Participant;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Tables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lets completion go on without a sender, a Hive table, or the events that a partition or a table
 * has lost.
 */
record HoldRelease(Destination destination, Ledgers ledgers) {
  private static final Duration POLL = Duration.ofSeconds(1);

  /** A sender that has only just stopped is not yet shown as silent. */
  private static final Duration PATIENCE = SenderTable.SILENCE.multipliedBy(2);

  /** Returns a line for each thing that it has retired; none if nothing has that name. */
  List<String> run(String name, Consumer<String> news) throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>(retireSenders(name, news));
    Optional<Tables> tables = ledgers.storage().tables();
    if (tables.isPresent() && new TableRestart(destination, ledgers, tables.get(), name).run()) {
      lines.add("what " + name + " has lost. It takes events again");
      CompletionView.read(destination, ledgers).rule().standingHolds().stream()
          .map(CompletionRule.Found::hold)
          .filter(hold -> hold.kind().holdsTable() && hold.name().equals(name))
          .distinct()
          .forEach(hold -> news.accept("Still held: " + destination.completion().text().of(hold)));
    }
    for (Ledger ledger : ledgers.list()) {
      List<PendingAction> held =
          ledger.read().completion().actions().stream()
              .filter(action -> isHeldBy(action, name))
              .toList();
      if (!held.isEmpty()) {
        // What was lost may have been the partition's only file, so nothing else owes it a marker.
        List<PendingAction> markers =
            held.stream()
                .filter(
                    action ->
                        action.kind() != PendingAction.Kind.REGISTER && action.partition().marks())
                .map(action -> PendingAction.of(PendingAction.Kind.BACKFILL, action.partition()))
                .toList();
        ledger.update(
            state -> state.withCompletion(completion -> completion.without(held).with(markers)));
        held.forEach(
            action ->
                lines.add(
                    action.partition().directory()
                        + (action.kind() == PendingAction.Kind.REGISTER
                            ? " completes without being added to " + name
                            : " completes with the events that it has")));
      }
    }
    return lines.stream().distinct().toList();
  }

  /** What could be named, besides ledgers. */
  List<String> candidates() throws IOException {
    return CompletionView.read(destination, ledgers).rule().standingHolds().stream()
        .map(CompletionRule.Found::hold)
        .map(
            hold ->
                hold.kind().holdsTable()
                    ? hold.name() + "/*"
                    : hold.isOnSender()
                            || hold.kind().isOnOnePartition()
                            || hold.kind().stopsTable()
                        ? hold.name()
                        : hold.detail())
        .filter(name -> !name.isEmpty())
        .distinct()
        .toList();
  }

  private boolean isHeldBy(PendingAction action, String name) {
    Partition partition = action.partition();
    return switch (action.kind()) {
      case REGISTER -> partition.table().equalsIgnoreCase(name);
      case LOST, LOST_COMMITS, QUARANTINED, REREAD, MEND ->
          isNamed(partition.directory(), name)
              || isNamed(partition.directory(), destination.template().root() + "/" + name);
      default -> false;
    };
  }

  /** A final {@code /*} stands for every partition below. */
  private static boolean isNamed(String directory, String name) {
    return name.endsWith("/*")
        ? directory.startsWith(name.substring(0, name.length() - 1))
        : directory.equals(name);
  }

  private List<String> retireSenders(String name, Consumer<String> news)
      throws IOException, InterruptedException {
    Predicate<String> isNamed =
        sender ->
            sender.equals(name)
                || Sender.hostIn(sender).equals(name)
                || sender.endsWith("@" + name);
    CompletionRule rule = CompletionView.read(destination, ledgers).rule();
    boolean isKnown =
        rule.participants().stream()
            .flatMap(each -> each.participant().senders().known().stream())
            .map(Sender::name)
            .anyMatch(isNamed);
    if (isKnown && missingIn(rule, isNamed).isEmpty()) {
      news.accept(
          "Watching "
              + name
              + " for up to "
              + PATIENCE.toSeconds()
              + " s, since it has reported lately.");
      long startMillis = Timer.SYSTEM.millis();
      while (missingIn(rule, isNamed).isEmpty()) {
        if (Timer.SYSTEM.millis() - startMillis > PATIENCE.toMillis()) {
          throw new IOException(
              "Cannot retire "
                  + name
                  + ": no agent that lands its events finds it silent. Stop it first, and keep one of those running.");
        }
        Thread.sleep(POLL.toMillis());
        rule = CompletionView.read(destination, ledgers).rule();
      }
    }
    Set<String> names = missingIn(rule, isNamed);
    for (CompletionRule.Located each :
        names.isEmpty() ? List.<CompletionRule.Located>of() : rule.participants()) {
      if (!Newcomer.keeps(each.ledger())) {
        ledgers
            .at(each.ledger())
            .update(
                state ->
                    state.withCompletion(
                        completion ->
                            completion.withParticipant(
                                each.id(), participant -> without(participant, names))));
      }
    }
    return names.stream().map(sender -> "the sender " + sender).toList();
  }

  private static Participant without(Participant participant, Set<String> senders) {
    return participant
        .withSenders(participant.senders().retiring(senders))
        .withHolds(
            participant.holds().stream().filter(hold -> !senders.contains(hold.name())).toList());
  }

  /** Those that are retired already count, so that the command can be run again. */
  private static Set<String> missingIn(CompletionRule rule, Predicate<String> isNamed) {
    return Stream.concat(
            rule.standingHolds().stream()
                .map(CompletionRule.Found::hold)
                .filter(Hold::isOnSender)
                .map(Hold::name),
            rule.participants().stream()
                .flatMap(each -> each.participant().senders().retired().stream()))
        .filter(isNamed)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
