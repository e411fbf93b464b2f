package io.dateline.api.admin;

import io.dateline.api.completion.Hold;
import io.dateline.api.completion.HoldText;
import io.dateline.api.support.Text;
import org.jspecify.annotations.Nullable;

/**
 * A hold as the commands print it. The names are part of the JSON output.
 *
 * @param reason tells apart the holds of one kind
 * @param name the sender, stream, partition or ledger that it is about
 */
public record HoldRow(
    Kind kind, Hold.Kind reason, @Nullable String ledger, String name, String message) {
  public enum Kind {
    NO_LEDGER,
    NO_WRITER,
    NOT_READY,
    NOT_SEALED,
    UNPUBLISHED,
    UNREGISTERED,
    UNMARKED,
    LOST,
    MOVED,
    UNREADABLE
  }

  /** {@code ledger} is empty if none shows it. */
  public static HoldRow of(String ledger, Hold hold, HoldText text) {
    Kind kind = kindOf(hold);
    String words = Text.escaped(text.of(hold));
    return new HoldRow(
        kind,
        hold.kind(),
        ledger.isEmpty() ? null : ledger,
        hold.name(),
        kind == Kind.NOT_READY && !hold.isOnSender() ? ledger + " is not ready: " + words : words);
  }

  private static Kind kindOf(Hold hold) {
    return switch (hold.kind()) {
      case NO_LEDGER -> Kind.NO_LEDGER;
      case NO_WRITER -> Kind.NO_WRITER;
      case NOT_SEALED -> Kind.NOT_SEALED;
      case UNPUBLISHED, STRANDED, BACKFILL, UNMERGED, MERGING, MERGE_STOPPED -> Kind.UNPUBLISHED;
      case UNREGISTERED, NO_TABLE, UNFIT_TABLE -> Kind.UNREGISTERED;
      case UNMARKED, UNSIGNALLED -> Kind.UNMARKED;
      case LOST_FILES, MENDING, TABLE_DROPPED, TABLE_ROLLED_BACK, TABLE_INCOMPLETE, TABLE_REFUSED ->
          Kind.LOST;
      case MOVED -> Kind.MOVED;
      case UNREADABLE -> Kind.UNREADABLE;
      default -> Kind.NOT_READY;
    };
  }
}
