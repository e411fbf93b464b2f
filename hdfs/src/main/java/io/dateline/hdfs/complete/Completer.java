package io.dateline.hdfs.complete;

import io.dateline.core.component.Surveyor;
import io.dateline.core.report.RepeatingWarning;
import io.dateline.hdfs.ledger.Completion;
import io.dateline.hdfs.ledger.Feed;
import io.dateline.hdfs.ledger.Ledger;
import io.dateline.hdfs.ledger.LedgerState;
import io.dateline.hdfs.ledger.Machine;
import io.dateline.hdfs.ledger.Notice;
import io.dateline.hdfs.ledger.Overview;
import io.dateline.hdfs.ledger.Partition;
import io.dateline.hdfs.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Completes partitions in two steps. First each feed <em>seals</em> them, in its own ledger, once
 * every feed is ready: from then on its new files are late. Then, when all feeds have sealed a
 * partition and its other files are published, it is marked. Sealing never goes back, so ledgers
 * read at different moments still add up. For one thread.
 */
public final class Completer {
  public static final String MARKER = "_SUCCESS";

  private static final Logger LOG = LoggerFactory.getLogger(Completer.class);

  private final Storage storage;
  private final String stateDirectory;
  private final Machine machine;
  private final CompletionOptions options;
  private final Surveyor surveyor;
  private final RepeatingWarning deserted = new RepeatingWarning(LOG);

  private Readiness readiness;
  private String surveyingWriter = "";

  public Completer(
      Storage storage,
      String stateDirectory,
      Machine machine,
      CompletionOptions options,
      Surveyor surveyor) {
    this.storage = storage;
    this.stateDirectory = stateDirectory;
    this.machine = machine;
    this.options = options;
    this.surveyor = surveyor;
    this.readiness = new Readiness(options);
  }

  /** Writes the marker into a directory, unless it is there. */
  public static void mark(Storage storage, String directory) throws IOException {
    if (storage.list(directory).contains(MARKER)) {
      return;
    }
    Storage.Output marker;
    try {
      marker = storage.create(directory + "/" + MARKER);
    } catch (IOException e) {
      // Another agent, or another notice of this one, may be marking the same directory.
      if (storage.list(directory).contains(MARKER)) {
        return;
      }
      throw e;
    }
    marker.finish();
  }

  /** Surveys the feed's streams, and seals what every feed is ready for. */
  public void seal(Seat seat) throws IOException {
    LedgerState own = seat.ledger().read();
    Feed feed = own.completion().feeds().get(seat.enrolment().feed());
    if (feed == null || !seat.leads(own)) {
      return;
    }
    if (!seat.writerId().equals(surveyingWriter)) {
      // An operator may have set the offsets back in between.
      readiness = new Readiness(options);
      surveyingWriter = seat.writerId();
    }
    Overview all = Overview.read(storage, stateDirectory, machine);
    Readiness.Ready ready = survey(feed, own, all);
    long sealedMillis =
        Math.max(
            all.sealedAnywhereMillis(feed.template()),
            Math.min(ready.millis(), readyElsewhere(seat, all, ready)));
    if (!feed.surveyed(ready.millis(), sealedMillis, ready.holder()).equals(feed)) {
      seat.change(
          completion ->
              completion.withFeed(
                  seat.enrolment().feed(),
                  current -> current.surveyed(ready.millis(), sealedMillis, ready.holder())));
    }
    adoptNotices(seat, all);
  }

  /** Marks the partitions that are complete. */
  public void markComplete(Seat seat) throws IOException {
    // Read before the others: a ledger that they do not show yet will inherit this one's seal.
    LedgerState own = seat.ledger().read();
    String template = seat.enrolment().template();
    long ownSealedMillis = own.completion().sealedMillis(template);
    List<Notice> sealed =
        seat.noticesIn(own, Notice.Kind.MARK).stream()
            .filter(notice -> notice.partition().endMillis() <= ownSealedMillis)
            .toList();
    if (sealed.isEmpty() || !seat.leads(own)) {
      return;
    }
    Overview all = Overview.read(storage, stateDirectory, machine);
    long sealedMillis = all.sealedEverywhereMillis(template);
    Set<String> unfinished =
        Stream.concat(
                all.awaitedFiles().map(file -> file.target().partition()),
                all.notices()
                    .filter(
                        notice ->
                            notice.kind() == Notice.Kind.REGISTER
                                && options.metastore().isPresent())
                    .map(Notice::partition))
            .map(Partition::directory)
            .collect(Collectors.toSet());
    List<Notice> complete =
        sealed.stream()
            .filter(
                notice ->
                    notice.partition().endMillis() <= sealedMillis
                        && !unfinished.contains(notice.partition().directory()))
            .toList();
    // Side by side, as files are written, or a replay would pile up notices faster than they go.
    Chores.settle(
        seat,
        complete,
        machine::forEach,
        notice -> {
          mark(storage, notice.partition().directory());
          LOG.info("Complete: {}", notice.partition().directory());
        },
        notice ->
            notice.partition().announces()
                ? List.of(Notice.of(Notice.Kind.ANNOUNCE_COMPLETE, notice.partition()))
                : List.of());
  }

  private Readiness.Ready survey(Feed feed, LedgerState own, Overview all) throws IOException {
    if (!options.canComplete(Optional.of(surveyor))) {
      return new Readiness.Ready(
          0,
          "its senders cannot be asked what they still hold, and hdfs.complete.trustSenders is not set");
    }
    long peakMillis = all.feeds(feed.template()).mapToLong(Feed::peakMillis).max().orElse(0);
    long surveyMillis = machine.clock().millis();
    return readiness.after(surveyor.take(surveyMillis), surveyMillis, peakMillis, own);
  }

  private long readyElsewhere(Seat seat, Overview all, Readiness.Ready own) {
    long lowestMillis = Long.MAX_VALUE;
    for (Map.Entry<String, LedgerState> ledger : all.ledgers().entrySet()) {
      for (Map.Entry<String, Feed> feed : ledger.getValue().completion().feeds().entrySet()) {
        boolean isOwn =
            ledger.getKey().equals(seat.ledger().directory())
                && feed.getKey().equals(seat.enrolment().feed());
        if (isOwn || !feed.getValue().template().equals(seat.enrolment().template())) {
          continue;
        }
        long readyMillis = Math.max(feed.getValue().readyMillis(), feed.getValue().sealedMillis());
        lowestMillis = Math.min(lowestMillis, readyMillis);
        if (own.millis() - readyMillis > options.delay().toMillis()
            && ledger.getValue().writersOf(feed.getKey()).isEmpty()) {
          deserted.warn(
              "Completion waits for "
                  + ledger.getKey()
                  + ", which no agent is writing. Start its agent or, if it is gone for good, run `dateline retire` on it.");
        }
      }
    }
    return lowestMillis;
  }

  /** Takes over what is owed in ledgers that have been retired from this template. */
  private void adoptNotices(Seat seat, Overview all) throws IOException {
    String template = seat.enrolment().template();
    for (Map.Entry<String, LedgerState> other : all.ledgers().entrySet()) {
      Completion theirs = other.getValue().completion();
      List<Notice> left =
          theirs.notices().stream()
              .filter(notice -> notice.partition().template().equals(template))
              .toList();
      if (!left.isEmpty()
          && theirs.feeds().values().stream().noneMatch(feed -> feed.template().equals(template))) {
        seat.change(completion -> completion.with(left));
        new Ledger(storage, other.getKey(), machine)
            .update(current -> current.withCompletion(completion -> completion.without(left)));
      }
    }
  }
}
