package io.dateline.landing.admin;

import io.dateline.api.admin.SinkStatus;
import io.dateline.api.support.Text;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.LedgerState;
import io.dateline.landing.ledger.Participant;
import io.dateline.landing.ledger.PendingAction;
import io.dateline.landing.ledger.StreamState;
import io.dateline.landing.sink.Destination;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Makes a sink's status from one reading of its ledgers. */
record StatusReader(CompletionView view) {
  SinkStatus read(List<SinkStatus.PartitionRow> partitions, Set<String> refusals) {
    Destination destination = view.destination();
    OptionalLong next = view.nextEndMillis();
    return new SinkStatus(
        destination.location().describe(),
        destination.template().zone().getId(),
        partitions,
        streams(),
        writers(),
        participants(),
        view.timeOrNull(view.rule().sealedMillis()),
        view.timeOrNull(next.orElse(0)),
        view.rowsOf(view.holdsOnNext()),
        Stream.concat(refusals.stream(), notes().stream()).toList());
  }

  private List<SinkStatus.StreamRow> streams() {
    List<SinkStatus.StreamRow> rows = new ArrayList<>();
    view.all()
        .ledgers()
        .forEach(
            (directory, ledger) ->
                ledger
                    .streams()
                    .forEach(
                        (name, stream) -> {
                          if (isLandedBySink(stream, ledger)) {
                            rows.add(
                                new SinkStatus.StreamRow(
                                    name,
                                    Ledger.nameOf(directory),
                                    stream.position().offset(),
                                    null,
                                    view.timeOrNull(stream.watermarkMillis()),
                                    stream.owner().isEmpty() ? null : stream.owner()));
                          }
                        }));
    return rows;
  }

  private boolean isLandedBySink(StreamState stream, LedgerState ledger) {
    return view.destination().completion().takesPart()
        ? ledger.completion().participantsOf(view.template()).containsKey(stream.participant())
        : stream.participant().isEmpty();
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>(view.notesOnRetiredSenders());
    if (!view.destination().completion().takesPart()) {
      notes.add(
          "This sink completes no partitions: its path has no year, or "
              + view.destination().completion().text().keyPrefix()
              + "complete is off.");
    }
    long commands =
        view.all()
            .actions()
            .filter(action -> view.isOwn(action.partition()))
            .filter(
                action ->
                    action.kind() == PendingAction.Kind.ANNOUNCE_COMPLETE
                        || action.kind() == PendingAction.Kind.ANNOUNCE_LATE)
            .map(PendingAction::partition)
            .distinct()
            .count();
    if (commands > 0) {
      notes.add(
          view.destination().completion().text().keyPrefix()
              + "complete.command has yet to succeed for "
              + Text.count(commands, "partition")
              + ".");
    }
    return notes;
  }

  private List<SinkStatus.WriterRow> writers() {
    List<SinkStatus.WriterRow> rows = new ArrayList<>();
    for (var ledger : view.all().ledgers().entrySet()) {
      ledger
          .getValue()
          .writers()
          .forEach(
              (id, writer) ->
                  rows.add(
                      new SinkStatus.WriterRow(
                          id,
                          Ledger.nameOf(ledger.getKey()),
                          writer.machine(),
                          view.time(writer.beatMillis()),
                          writer.seemsSilent(view.rule().nowMillis()),
                          writer.files().size())));
    }
    return rows;
  }

  private List<SinkStatus.ParticipantRow> participants() {
    return view.rule().participants().stream()
        .map(
            each ->
                new SinkStatus.ParticipantRow(
                    Ledger.nameOf(each.ledger()),
                    Participant.subjectOf(each.id()),
                    view.timeOrNull(each.participant().time().millis()),
                    each.participant().senders().known().size(),
                    view.timeOrNull(each.participant().readyMillis()),
                    view.timeOrNull(each.participant().sealedMillis())))
        .toList();
  }
}
