package io.dateline.landing.ledger;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that a writer changes in its ledger by a checkpoint or a heartbeat. It is plain data, so that
 * another writer can {@linkplain CheckpointQueue commit it} along with its own.
 *
 * @param heartbeat its files are those that have changed. Its beat is one more than the last
 * @param published the names of its listed files that have left staging
 * @param sealedElsewhereMillis the seal of a writer that has no participant to keep it
 */
record Checkpoint(
    String writer,
    WriterState heartbeat,
    String template,
    long sealedElsewhereMillis,
    Set<String> published,
    Map<String, Progress> progress,
    Evidence evidence) {

  boolean isIn(LedgerState state) {
    WriterState listed = state.writers().get(writer);
    return listed != null && listed.beat() >= heartbeat.beat();
  }

  /**
   * Whether a file is late is decided here, inside the update, so that no seal comes in between.
   */
  LedgerState applyTo(LedgerState current, MarkedPartitions marked) throws IOException {
    String participant = heartbeat.participant();
    Map<String, StagedFile> files = new LinkedHashMap<>();
    current.filesOf(writer).forEach(file -> files.put(file.name(), file));
    List<StagedFile> gone =
        files.values().stream().filter(file -> published.contains(file.name())).toList();
    files.keySet().removeAll(published);
    // A writer tries to publish each closed file before its next update.
    files.replaceAll((name, file) -> file.closed() ? file.asHeldUp() : file);
    Lateness lateness = new Lateness(current, new Enrolment("", template, participant), marked);
    Set<Partition> newlyLate = new LinkedHashSet<>();
    for (StagedFile file : heartbeat.files()) {
      StagedFile listed = files.get(file.name());
      Partition partition = file.target().partition();
      boolean isLate =
          listed != null
              ? listed.late()
              : lateness.isLate(partition) || partition.endMillis() <= sealedElsewhereMillis;
      files.put(file.name(), file.withLate(isLate));
      if (isLate && listed == null) {
        newlyLate.add(partition);
      }
    }
    List<PendingAction> backfills = lateness.backfillsAmong(newlyLate);
    return current
        .withWriter(writer, heartbeat.withFiles(List.copyOf(files.values())))
        .advance(writer, participant, progress)
        .withCompletion(
            completion ->
                evidence.addTo(completion.afterPublishing(gone).with(backfills), participant));
  }
}
