package io.dateline.landing.ledger;

import io.dateline.api.completion.Sender;
import io.dateline.api.completion.StreamTime;
import java.util.List;
import java.util.Map;

/** What a writer has learnt about its participant's inputs since its last checkpoint. */
public record Evidence(
    Map<String, StreamTime> times, List<Sender> senders, List<PendingAction> doubts) {
  public static final Evidence NONE = new Evidence(Map.of(), List.of(), List.of());

  Completion addTo(Completion completion, String participant) {
    return completion
        .withParticipant(
            participant,
            before ->
                before
                    .withTime(before.time().after(times))
                    .withSenders(before.senders().meeting(senders)))
        .adding(doubts);
  }
}
