package io.dateline.chaos.check;

import static io.dateline.chaos.check.Violation.CHANGED_FILE;
import static io.dateline.chaos.check.Violation.EARLY_SUCCESS;
import static io.dateline.chaos.check.Violation.PARTIAL_FILE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.hadoop.hdfs.inotify.Event;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private final Edits edits = new Edits("/root");

  @Test
  void acceptsOrdinaryFilesThenTheMarkerThenLateFiles() {
    edits.publish("day/log.1-a-40.gz", 400);
    edits.create("day/_MARKING.a", 6);
    edits.rename("day/_MARKING.a", "day/_SUCCESS", 7);
    edits.publish("day/log.2-a-2-late.gz", 20);

    assertThat(edits.violations.counts()).isEmpty();
    assertThat(edits.history.namedEvents()).isEqualTo(42);
    assertThat(edits.history.markedMillis()).isEqualTo(Map.of("day", 7L));
  }

  @Test
  void catchesAnOrdinaryFileAfterTheMarker() {
    edits.create("day/_SUCCESS", 7);
    edits.publish("day/log.1-a-40.gz", 400);

    assertThat(edits.violations.counts()).isEqualTo(Map.of(EARLY_SUCCESS, 1L));
  }

  @Test
  void followsARootThatMovesAndCatchesTheOldOneComingBack() {
    Edits moving = new Edits("/old");
    moving.publish("day/log.1-a-40.gz", 400);
    moving.history.apply(new Event.RenameEvent.Builder().srcPath("/old").dstPath("/new").build());

    assertThat(moving.history.published()).isEqualTo(Map.of("/new/day/log.1-a-40.gz", 400L));
    assertThat(moving.violations.counts()).isEmpty();

    moving.history.apply(
        new Event.CreateEvent.Builder()
            .iNodeType(Event.CreateEvent.INodeType.DIRECTORY)
            .path("/old")
            .build());

    assertThat(moving.violations.counts()).isEqualTo(Map.of(Violation.MISFILED, 1L));
  }

  @Test
  void catchesAFileWrittenInPlace() {
    edits.create("day/log.1-a-40.gz", 0);

    assertThat(edits.violations.counts()).isEqualTo(Map.of(PARTIAL_FILE, 1L));
  }

  @Test
  void catchesAFilePublishedWhileOpen() {
    edits.create("_dateline/out/_staging/open", 0);
    edits.rename("_dateline/out/_staging/open", "day/log.1-a-40.gz");

    assertThat(edits.violations.counts()).isEqualTo(Map.of(PARTIAL_FILE, 1L));
  }

  @Test
  void catchesEveryChangeToWhatIsVisible() {
    String file = "day/log.1-a-40.gz";
    edits.publish(file, 400);
    edits.create("day/_SUCCESS", 7);

    edits.history.apply(new Event.AppendEvent.Builder().path("/root/" + file).build());
    edits.history.apply(new Event.TruncateEvent("/root/" + file, 1, 0));
    edits.rename(file, "_dateline/away");
    edits.history.apply(new Event.UnlinkEvent.Builder().path("/root/day/_SUCCESS").build());
    edits.create("day/_SUCCESS", 8);

    assertThat(edits.violations.counts()).isEqualTo(Map.of(CHANGED_FILE, 5L));
  }

  @Test
  void acceptsAMergeOnlyBeforeTheMarker() {
    edits.history.allowMerges();
    edits.publish("day/log.1-a-40.gz", 400);
    edits.delete("day/log.1-a-40.gz");
    edits.publish("day/log.1-b-40-merged.gz", 400);
    edits.create("day/_SUCCESS", 7);
    assertThat(edits.violations.counts()).isEmpty();
    assertThat(edits.history.namedEvents()).isEqualTo(40);

    edits.delete("day/log.1-b-40-merged.gz");

    assertThat(edits.violations.counts()).isEqualTo(Map.of(CHANGED_FILE, 1L));
  }

  @Test
  void catchesAMergedFileBesideItsInput() {
    edits.history.allowMerges();
    edits.publish("day/log.1-a-40.gz", 400);
    edits.publish("day/log.1-b-40-merged.gz", 400);

    assertThat(edits.violations.counts()).isEqualTo(Map.of(Violation.DOUBLED, 1L));
  }

  @Test
  void excusesOnlyTheDeletionOfTheDoomedFile() {
    edits.publish("day/log.1-a-40.gz", 400);
    edits.publish("day/log.2-a-2.gz", 20);
    edits.create("day/_SUCCESS", 7);

    assertThat(edits.history.doomFile()).contains("/root/day/log.2-a-2.gz");
    edits.delete("day/log.2-a-2.gz");
    edits.delete("day/log.1-a-40.gz");

    assertThat(edits.violations.examples()).containsExactly("/root/day/log.1-a-40.gz was deleted");
    assertThat(edits.history.namedEvents()).isEqualTo(40);
  }
}
