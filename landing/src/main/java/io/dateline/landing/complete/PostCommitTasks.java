package io.dateline.landing.complete;

import io.dateline.landing.ledger.Completion;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.PendingAction;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Does each pending action at least once: it leaves the ledger only after it is done. */
public final class PostCommitTasks {
  /** Bounds what a crash makes others do again, and the size of a command's environment. */
  private static final int ACTIONS_PER_UPDATE = 100;

  private PostCommitTasks() {}

  /**
   * Takes over what is owed in ledgers that have been retired from this template. A hold counts
   * wherever it is, so it stays with whoever will lift it, and so do the late files behind it.
   */
  static void adoptActions(CompletionContext context, Ledgers ledgers, Overview all)
      throws IOException {
    String template = context.enrolment().template();
    for (Map.Entry<String, LedgerState> other : all.ledgers().entrySet()) {
      Completion theirs = other.getValue().completion();
      Set<String> held =
          theirs.actions().stream()
              .filter(action -> action.kind().awaitsCommand())
              .map(action -> action.partition().directory())
              .collect(Collectors.toSet());
      List<PendingAction> left =
          theirs.actions().stream()
              .filter(action -> action.partition().template().equals(template))
              .filter(action -> !action.kind().awaitsCommand())
              .filter(
                  action ->
                      action.kind() != PendingAction.Kind.ANNOUNCE_LATE
                          || !held.contains(action.partition().directory()))
              .toList();
      if (!left.isEmpty()
          && theirs.participantsOf(template).isEmpty()
          && !other.getKey().equals(context.ledger().directory())) {
        context.change(completion -> completion.with(left));
        ledgers
            .at(other.getKey())
            .update(current -> current.withCompletion(completion -> completion.without(left)));
      }
    }
  }

  /** Runs the hook. Late files wait until everything else is done for their partition. */
  public static void announce(CompletionContext context, Optional<Hook> configured)
      throws IOException {
    LedgerState own = context.readIfLeading().orElse(null);
    if (own == null) {
      return;
    }
    Hook hook = configured.orElse(announcement -> {});
    Set<String> busy =
        own.completion().actions().stream()
            .filter(action -> action.kind() != PendingAction.Kind.ANNOUNCE_LATE)
            .map(action -> action.partition().directory())
            .collect(Collectors.toSet());
    Map<Partition, List<PendingAction>> late = new LinkedHashMap<>();
    context.actionsIn(own, PendingAction.Kind.ANNOUNCE_LATE).stream()
        .filter(action -> !busy.contains(action.partition().directory()))
        .forEach(
            action ->
                late.computeIfAbsent(action.partition(), unused -> new ArrayList<>()).add(action));
    List<List<PendingAction>> announcements = new ArrayList<>();
    context
        .actionsIn(own, PendingAction.Kind.ANNOUNCE_COMPLETE)
        .forEach(action -> announcements.add(List.of(action)));
    late.values()
        .forEach(
            actions ->
                announcements.add(
                    actions.subList(0, Math.min(actions.size(), ACTIONS_PER_UPDATE))));
    tryAll(
        announcements,
        actions -> {
          List<String> files =
              actions.stream().map(PendingAction::detail).filter(file -> !file.isEmpty()).toList();
          hook.run(
              new Hook.Announcement(
                  actions.get(0).partition(),
                  files,
                  actions.stream().mapToLong(PendingAction::events).sum()));
          context.change(completion -> completion.without(actions));
        });
  }

  /** Hands over as many actions at a time as one update should settle. */
  static void inChunks(List<PendingAction> actions, Environment.Step<List<PendingAction>> step)
      throws IOException {
    tryAll(
        IntStream.iterate(0, from -> from < actions.size(), from -> from + ACTIONS_PER_UPDATE)
            .mapToObj(
                from -> actions.subList(from, Math.min(actions.size(), from + ACTIONS_PER_UPDATE)))
            .toList(),
        step);
  }

  /** One partition's trouble must not hold up the others. Throws the last failure. */
  public static <T> void tryAll(List<T> items, Environment.Step<T> step) throws IOException {
    IOException failure = null;
    for (T item : items) {
      try {
        step.apply(item);
      } catch (InterruptedIOException stopping) {
        throw stopping;
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
