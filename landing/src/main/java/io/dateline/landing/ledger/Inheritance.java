package io.dateline.landing.ledger;

import java.util.Map;
import java.util.Set;

/**
 * What earlier writers left to a claim. Until their orphans are published, the new writer cannot
 * say that all before its start is.
 *
 * @param receipts by stream, those that agree with the ledger and call for no second reading
 * @param publishedOffsets for each stream that they landed, where its events in orphans may begin
 */
public record Inheritance(
    Map<String, String> receipts, Map<String, Long> publishedOffsets, Set<Target> orphans) {
  static final Inheritance NONE = new Inheritance(Map.of(), Map.of(), Set.of());

  /** Lowers the offset before which a writer has published all of its own events. */
  public long orphanedOffset(String stream, long ownOffset, LedgerState state) {
    return state.orphans().stream().map(StagedFile::target).noneMatch(orphans::contains)
        ? ownOffset
        : Math.min(ownOffset, publishedOffsets.getOrDefault(stream, ownOffset));
  }
}
