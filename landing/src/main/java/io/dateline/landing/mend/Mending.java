package io.dateline.landing.mend;

import io.dateline.landing.compact.Compactor;
import io.dateline.landing.complete.CompletionRule;
import io.dateline.landing.complete.Marker;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.path.Directories;
import io.dateline.landing.path.OutputPath;
import io.dateline.landing.sink.CommandWriter;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One command's work on one sink's partitions.
 *
 * <p>A partition is held in the command's ledger before the first event is written to it, so no
 * agent marks it half mended, and a run that is killed leaves a note of what is still owed. Seals
 * are read after the hold is stored: a file is thus either late, or published before the marker.
 */
public final class Mending implements Closeable {
  /** The scope that every command claims under a root, so that only one mends it at a time. */
  public static final String ROOT_SCOPE = "";

  /**
   * What has become of the partitions.
   *
   * @param marked the directories that have got their marker
   * @param leftToAgents those that get it from an agent, once they are complete
   * @param failures a sentence each
   */
  public record Outcome(List<String> marked, List<String> leftToAgents, List<String> failures) {
    /** A line for each partition. */
    public List<String> describe() {
      return Stream.concat(
              marked.stream().map(directory -> "Marked: " + directory),
              leftToAgents.stream()
                  .map(directory -> "An agent marks it once it is complete: " + directory))
          .toList();
    }
  }

  private final Destination destination;
  private final String command;
  private final String ledgerName;
  private final Ledgers ledgers;
  private final Ledger own;
  private final CommandWriter writer;
  private final Map<String, Partition> entered = new HashMap<>();

  /** {@code command} is what a hold calls it. */
  public Mending(Destination destination, String scope, String command) throws IOException {
    this.destination = destination;
    this.command = command;
    this.ledgerName = CommandWriter.ledgerName(scope);
    this.ledgers = destination.ledgersOn(destination.connectToLand());
    this.own = ledgers.named(ledgerName);
    this.writer = new CommandWriter(destination, scope);
  }

  public CommandWriter writer() {
    return writer;
  }

  public Ledgers ledgers() {
    return ledgers;
  }

  /** Before writing all that the partitions lack. Each is then owed a marker, unless it has one. */
  public void enterToRestore(Collection<OutputPath> places) throws IOException {
    List<Partition> held = new ArrayList<>();
    for (OutputPath place : notEntered(places)) {
      boolean hasMarker = Compactor.hasMarker(ledgers.storage(), place.directory());
      held.add(enter(place, !hasMarker));
    }
    if (!held.isEmpty()) {
      hold(held);
    }
  }

  /**
   * Before adding a few events. As with an agent, a partition is owed a marker only if it is known
   * never to have had one: a job that ran again might keep only those few.
   */
  public void enterToAdd(Collection<OutputPath> places) throws IOException {
    Collection<OutputPath> fresh = notEntered(places);
    if (fresh.isEmpty()) {
      return;
    }
    long unrecordedUntilMillis =
        ledgers.read().unrecordedUntilMillis(destination.template().directory());
    List<Partition> held = new ArrayList<>();
    for (OutputPath place : fresh) {
      Partition partition = enter(place, true);
      if (partition.marks()
          && place.endMillis() > unrecordedUntilMillis
          && !ledgers.marked().contains(partition)) {
        held.add(partition);
      }
    }
    hold(held);
  }

  /** The partitions that this run, or an earlier one, has not finished with. */
  public List<Partition> held() throws IOException {
    return holdsIn(own.read()).stream().map(PendingAction::partition).toList();
  }

  /**
   * Comes after the writer's release. Registers, lifts the holds of the partitions that are done,
   * marks those that are then complete, and announces. Safe to repeat.
   */
  public Outcome finish(Predicate<Partition> isDone) throws IOException {
    List<PendingAction> holds = holdsIn(own.read());
    Map<String, Partition> filled = new TreeMap<>(entered);
    holds.forEach(hold -> filled.put(hold.partition().directory(), hold.partition()));
    for (String directory : List.copyOf(filled.keySet())) {
      if (Directories.namesIn(ledgers.storage(), directory).isEmpty()) {
        filled.remove(directory);
      }
    }
    FollowUp followUp = new FollowUp(destination, ledgers, ledgerName);
    List<String> failures = new ArrayList<>(followUp.register(filled.values()));
    List<PendingAction> lifted =
        holds.stream().filter(hold -> isDone.test(hold.partition())).toList();
    Outcome outcome = lift(lifted, filled.keySet(), failures);
    // A running agent takes announcements over, and the command would run twice at once.
    if (!hasRunningAgent()) {
      failures.addAll(followUp.announce());
    }
    return outcome;
  }

  /** Removes some actions from a ledger. */
  public static void drop(Ledger ledger, Predicate<PendingAction> isDropped) throws IOException {
    if (ledger.read().completion().actions().stream().anyMatch(isDropped)) {
      ledger.update(state -> state.withCompletion(completion -> completion.without(isDropped)));
    }
  }

  @Override
  public void close() throws IOException {
    try (Storage storage = ledgers.storage()) {
      writer.close();
    }
  }

  private boolean hasRunningAgent() throws IOException {
    long nowMillis = destination.environment().clock().millis();
    return new CompletionRule(ledgers.read(), destination.template().directory(), 0, 0)
        .participants().stream()
            .filter(
                each -> each.participant().template().equals(destination.template().directory()))
            .anyMatch(
                each ->
                    each.state().writers().values().stream()
                        .anyMatch(
                            writer ->
                                writer.participant().equals(each.id())
                                    && !writer.seemsSilent(nowMillis)));
  }

  private Outcome lift(List<PendingAction> lifted, Set<String> filled, List<String> failures)
      throws IOException {
    String template = destination.template().directory();
    Overview all = ledgers.read();
    LedgerState unheld = own.read().withCompletion(completion -> completion.without(lifted));
    CompletionRule rule = new CompletionRule(all.with(own, unheld), template, 0, 0);
    boolean hasAgents = !rule.participants().isEmpty();
    long dueMillis = hasAgents ? rule.answeredMillis() : all.sealedAnywhereMillis(template);
    Predicate<Partition> isComplete = rule.owesNothing().and(each -> each.endMillis() <= dueMillis);
    List<PendingAction> due = new ArrayList<>();
    List<PendingAction> later = new ArrayList<>();
    for (PendingAction action :
        Stream.concat(lifted.stream(), actionsIn(unheld, PendingAction.Kind.MARK)).toList()) {
      Partition partition = action.partition();
      boolean isHandedOver = action.kind() == PendingAction.Kind.MARK;
      if (partition.marks() && (isHandedOver || filled.contains(partition.directory()))) {
        if (isComplete.test(partition)) {
          due.add(action);
        } else if (hasAgents || partition.endMillis() <= dueMillis) {
          later.add(PendingAction.of(PendingAction.Kind.MARK, partition));
        }
      }
    }
    markOnce(due);
    if (!Set.copyOf(due).containsAll(lifted)) {
      own.update(
          state -> state.withCompletion(completion -> completion.without(lifted).with(later)));
    }
    return new Outcome(directoriesOf(due), directoriesOf(later), failures);
  }

  /** An agent that the hold has kept from marking would announce the partition a second time. */
  private void markOnce(List<PendingAction> due) throws IOException {
    Set<String> directories = Set.copyOf(directoriesOf(due));
    for (Ledger other : due.isEmpty() ? List.<Ledger>of() : ledgers.list()) {
      if (!other.directory().equals(own.directory())) {
        drop(
            other,
            action ->
                action.kind() == PendingAction.Kind.MARK
                    && directories.contains(action.partition().directory()));
      }
    }
    new Marker(ledgers).mark(own, due);
  }

  private Collection<OutputPath> notEntered(Collection<OutputPath> places) {
    Map<String, OutputPath> fresh = new TreeMap<>();
    places.forEach(place -> fresh.put(place.directory(), place));
    fresh.keySet().removeIf(entered::containsKey);
    return fresh.values();
  }

  private Partition enter(OutputPath place, boolean marks) {
    Partition partition =
        destination.options().partitionAt(place, marks && destination.completion().takesPart());
    entered.put(partition.directory(), partition);
    return partition;
  }

  /** An earlier run's hold stays as it is: that run may have written the marker and no more. */
  private void hold(List<Partition> partitions) throws IOException {
    if (!partitions.isEmpty()) {
      own.update(
          state -> {
            Set<String> held = Set.copyOf(directoriesOf(holdsIn(state)));
            List<PendingAction> added =
                partitions.stream()
                    .filter(partition -> !held.contains(partition.directory()))
                    .map(each -> new PendingAction(PendingAction.Kind.MEND, each, command, 0))
                    .toList();
            return state.withCompletion(completion -> completion.with(added));
          });
    }
    writer.inheritSeals();
  }

  private List<PendingAction> holdsIn(LedgerState state) {
    return actionsIn(state, PendingAction.Kind.MEND)
        .filter(action -> action.detail().equals(command))
        .toList();
  }

  private Stream<PendingAction> actionsIn(LedgerState state, PendingAction.Kind kind) {
    return state.completion().actions().stream()
        .filter(action -> action.kind() == kind)
        .filter(action -> action.partition().template().equals(destination.template().directory()));
  }

  private static List<String> directoriesOf(List<PendingAction> actions) {
    return actions.stream()
        .map(action -> action.partition().directory())
        .distinct()
        .sorted()
        .toList();
  }
}
