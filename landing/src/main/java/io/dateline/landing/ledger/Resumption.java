package io.dateline.landing.ledger;

import static java.util.Objects.requireNonNull;

import io.dateline.api.Claim;
import io.dateline.api.event.Position;
import io.dateline.api.metrics.Incident;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides, inside a claim's update, where its streams start. The source proposes; this holds the
 * proposal against the receipts that came with it, which show whether the ledger can be trusted.
 *
 * <p>One instance serves one attempt at the update.
 */
final class Resumption {
  private final String ledgerName;
  private final Enrolment enrolment;
  private final String writerId;
  private final Claim.Starts starts;
  private final Map<String, Position> adopted;
  private final Map<Incident.Kind, Incident> incidents = new EnumMap<>(Incident.Kind.class);
  private final List<String> rereads = new ArrayList<>();
  private final List<Participant.FormerPath> formerPaths = new ArrayList<>();
  private final Set<String> beyondRereading = new HashSet<>();
  private final Map<String, String> soundReceipts = new HashMap<>();
  private final Map<String, Long> publishedOffsets = new HashMap<>();
  private boolean hasNewInputs;

  /**
   * {@code adopted} are the positions that the ledger of another consumer group has handed over.
   */
  Resumption(
      String ledgerName,
      Enrolment enrolment,
      String writerId,
      Claim.Starts starts,
      Map<String, Position> adopted) {
    this.ledgerName = ledgerName;
    this.enrolment = enrolment;
    this.writerId = writerId;
    this.starts = starts;
    this.adopted = adopted;
  }

  /** The owners of the claimed streams must have been fenced. */
  LedgerState claim(LedgerState before) {
    Set<String> lastWriters =
        before
            .known(starts.positions().keySet())
            .map(StreamState::writer)
            .collect(Collectors.toSet());
    // Once part of a writer's work has been built on, none of it can be read again.
    Map<String, StreamState> next =
        new TreeMap<>(
            before
                .mapStreams(
                    stream ->
                        stream.status() == StreamState.Status.FREE
                            && lastWriters.contains(stream.writer()),
                    stream -> stream.with(StreamState.Status.FREE, ""))
                .streams());
    for (String name : starts.vanished()) {
      StreamState gone = next.get(name);
      if (gone != null && gone.owner().isEmpty()) {
        giveUpOn(next.remove(name));
      }
    }
    starts
        .positions()
        .forEach(
            (name, proposed) ->
                next.put(
                    name,
                    resume(name, proposed, before).ownedBy(writerId, enrolment.participant())));
    LedgerState claimed = LostFiles.afterClaim(before.withStreams(next), beyondRereading);
    return claimed.withCompletion(completion -> enrol(completion, claimed, before));
  }

  /** What the operator should be told, if the update is committed. */
  List<Incident> incidents() {
    return List.copyOf(incidents.values());
  }

  Inheritance inheritance(LedgerState claimed) {
    return new Inheritance(
        soundReceipts,
        publishedOffsets,
        claimed.orphans().stream().map(StagedFile::target).collect(Collectors.toSet()));
  }

  /** Notes, in a ledger's first claim, that its streams have been landed by something before it. */
  LedgerState asFirst(LedgerState claimed, boolean rootHasFiles, long nowMillis) {
    boolean beginsMidway =
        adopted.isEmpty()
            && starts.receipts().values().stream().allMatch(List::isEmpty)
            && starts.positions().entrySet().stream()
                .anyMatch(
                    start ->
                        start.getValue().offset() > 0 && !starts.unread().contains(start.getKey()));
    boolean hasPast = rootHasFiles || !starts.reset().isEmpty() || !incidents.isEmpty();
    return claimed.withCompletion(
        completion ->
            completion
                .unrecordedUntil(hasPast ? nowMillis : 0)
                .withParticipant(
                    enrolment.participant(),
                    participant ->
                        beginsMidway && !rootHasFiles
                            ? participant.movedFrom(new Participant.FormerPath("", nowMillis))
                            : participant));
  }

  private StreamState resume(String name, Position proposed, LedgerState ledger) {
    StreamState stored = ledger.streams().get(name);
    hasNewInputs |=
        stored == null && (starts.unread().contains(name) || starts.receipts().containsKey(name));
    if (starts.reset().contains(name)) {
      hasNewInputs = true;
      giveUpOn(stored);
      return StreamState.NEW.at(proposed, 0);
    }
    StreamState stream = stored == null ? StreamState.NEW : stored;
    Position handedOver = adopted.get(name);
    if (handedOver != null) {
      return stream.at(handedOver, 0);
    }
    List<Receipt> receipts =
        starts.receipts().getOrDefault(name, List.of()).stream()
            .flatMap(text -> Receipt.parse(text).stream())
            .toList();
    Optional<Receipt> own =
        receipts.stream()
            .filter(
                receipt ->
                    receipt.ledgerId().equals(ledger.id())
                        || (receipt.ledger().equals(ledgerName) && receipt.isFor(enrolment.path())))
            .findFirst();
    if (stored != null) {
      publishedOffsets.put(name, own.map(Receipt::orphanedOffset).orElse(0L));
    }
    if (own.isPresent()) {
      return resumeOwn(name, Optional.ofNullable(stored), own.get());
    }
    giveUpOn(stored);
    if (receipts.isEmpty() || receipts.stream().anyMatch(each -> each.isFor(enrolment.path()))) {
      return stream.at(proposed, 0);
    }
    return resumeForeign(Optional.ofNullable(stored), proposed, receipts);
  }

  private StreamState resumeOwn(String name, Optional<StreamState> stored, Receipt receipt) {
    long storedOffset = stored.map(stream -> stream.position().offset()).orElse(-1L);
    if (storedOffset < receipt.offset()) {
      // A ledger that has only been set back still publishes what it lists.
      long from = Math.max(storedOffset, receipt.orphanedOffset());
      return reread(name, stored.orElse(StreamState.NEW), from, receipt, Incident.Kind.LEDGER_LOST);
    }
    StreamState stream = stored.orElseThrow();
    if (stream.status() == StreamState.Status.LOST && stream.writer().equals(receipt.writer())) {
      return reread(
          name,
          stream,
          receipt.publishedOffset(),
          receipt.extendedTo(storedOffset),
          Incident.Kind.FILES_LOST);
    }
    giveUpOn(stream);
    if (stream.status() != StreamState.Status.LOST && stream.reread().isEmpty()) {
      soundReceipts.put(name, receipt.text());
    }
    return stream;
  }

  private StreamState reread(
      String name, StreamState stream, long from, Receipt receipt, Incident.Kind kind) {
    hasNewInputs = true;
    if (from < receipt.offset()) {
      rereads.add(name + " from " + from + " to " + receipt.offset());
    }
    String what =
        kind == Incident.Kind.LEDGER_LOST
            ? "The ledger " + ledgerName + " was deleted or set back."
            : "Staged files of the ledger " + ledgerName + " were deleted.";
    incidents.put(
        kind,
        new Incident(
            kind,
            what
                + (rereads.isEmpty()
                    ? " All that it had stored was published."
                    : " Events that were not published are read again: "
                        + String.join(", ", rereads)
                        + ".")));
    return stream.rereading(receipt).at(Position.at(from), 0);
  }

  /** The group has been used for another path since, or else before this one. */
  private StreamState resumeForeign(
      Optional<StreamState> stored, Position proposed, List<Receipt> receipts) {
    Receipt other = receipts.get(0);

    if (stored.isEmpty()) {
      formerPaths.add(new Participant.FormerPath(other.path(), other.watermarkMillis()));
    }
    incidents.put(
        Incident.Kind.FOREIGN_OFFSETS,
        new Incident(
            Incident.Kind.FOREIGN_OFFSETS,
            "The consumer group was last used to land under %s, by the ledger %s. %s goes on from %s."
                .formatted(
                    other.path(),
                    other.ledger(),
                    enrolment.path(),
                    stored.isPresent()
                        ? "its own ledger, and lacks nothing"
                        : "the group's offsets, and lacks all earlier events")));
    return stored.orElseGet(() -> StreamState.NEW.at(proposed, 0));
  }

  private void giveUpOn(@Nullable StreamState stream) {
    if (stream != null && stream.status() == StreamState.Status.LOST) {
      beyondRereading.add(stream.writer());
    }
  }

  /** A participant whose streams have all passed to this one leaves it what it knows. */
  private Completion enrol(Completion completion, LedgerState claimed, LedgerState before) {
    if (enrolment.participant().isEmpty() && starts.positions().isEmpty()) {
      return completion;
    }
    Set<String> deserted = claimed.desertedParticipants();
    long lastEventMillis =
        before
            .known(starts.positions().keySet())
            .mapToLong(StreamState::watermarkMillis)
            .max()
            .orElse(0);
    return completion
        .enrolling(enrolment)
        .withParticipant(
            enrolment.participant(),
            participant -> {
              Participant next = hasNewInputs ? participant.withNewInputs() : participant;
              for (String old : deserted) {
                next =
                    next.succeeding(
                        requireNonNull(completion.participants().get(old)), lastEventMillis);
              }
              for (Participant.FormerPath former : formerPaths) {
                next = next.movedFrom(former);
              }
              return next;
            })
        .retiring(deserted);
  }
}
