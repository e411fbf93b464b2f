package io.dateline.landing.sink;

import io.dateline.api.metrics.Counters;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.Partition;
import io.dateline.landing.ledger.StagedFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a store's writers publish, each file once. A file stays listed for a moment after it
 * is published, so the writer that follows a failure publishes it again. One thread at a time uses
 * it.
 */
final class Publications {
  private final Counters counters;

  /** The published paths that are counted, for as long as the ledger lists their files. */
  private final Set<String> counted = new HashSet<>();

  private @Nullable Membership latest;

  Publications(Counters counters) {
    this.counters = counters;
    counters.declare(Counters.LATE, Counters.FILES_PUBLISHED, Counters.BYTES_PUBLISHED);
  }

  /** Also counts what the writer before it had not reported. Returns the late events among them. */
  long countFor(Membership member) {
    List<StagedFile> published = new ArrayList<>(member.takePublished());
    if (latest != null) {
      published.addAll(latest.takePublished());
    }
    latest = member;
    long lateEvents = 0;
    for (StagedFile file : published) {
      if (counted.add(file.publishedPath()) && !file.target().partition().equals(Partition.NONE)) {
        counters.add(Counters.FILES_PUBLISHED, 1);
        counters.add(Counters.BYTES_PUBLISHED, file.length());
        lateEvents += file.late() ? file.events() : 0;
      }
    }
    counters.add(Counters.LATE, lateEvents);
    if (!counted.isEmpty()) {
      counted.retainAll(
          member.lastSeen().files().map(StagedFile::publishedPath).collect(Collectors.toSet()));
    }
    return lateEvents;
  }

  /** Comes before a writer's first work, which may fail before it has reported. */
  void follow(Membership member) {
    var unused = countFor(member);
  }
}
