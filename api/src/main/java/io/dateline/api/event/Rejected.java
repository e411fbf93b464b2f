package io.dateline.api.event;

import org.jspecify.annotations.Nullable;

/**
 * An event on its way to the quarantine.
 *
 * @param detail says in words what is wrong with it
 * @param origin set once a channel has moved it into a stream of its own
 */
public record Rejected(Event event, Reason reason, String detail, @Nullable Origin origin) {

  /** Where a source read an event. */
  public record Origin(String stream, long offset) {}

  public Rejected(Event event, Reason reason, String detail) {
    this(event, reason, detail, null);
  }

  /** Where it was read, given the stream of the batch that now holds it. */
  public Origin originIn(String stream) {
    return origin != null ? origin : new Origin(stream, event.offset());
  }

  /** Why an event cannot be placed. The names are stored in the quarantine, in lower case. */
  public enum Reason {
    /** The body is not in the expected form: not JSON, cut off, or not matched by the regex. */
    MALFORMED,
    /** The time is absent or null. */
    NO_TIME,
    /** The time is zero, absurd, ambiguous or unreadable. */
    BAD_TIME,
    /** A header that the path needs is absent or empty. */
    MISSING_HEADER,
    /** A header's value cannot be part of a path. */
    BAD_HEADER,
    /** A plugin threw on the event. */
    PLUGIN_FAILED,
    /** The event is past a stated size limit. */
    TOO_LARGE,
    /** It was read again after staged files were lost, and may be in a published file too. */
    MAYBE_LANDED,
    /** Its table has been dropped. */
    NO_TABLE,
    /** Its table may not be written, or cannot be filled. */
    TABLE_REFUSED,
    /** It has no fitting value for a column that its table requires. */
    MISSING_VALUE;

    /**
     * Whether nothing is wrong with the event, so that its partition is not complete without it.
     */
    public boolean liesWithTable() {
      return this == NO_TABLE || this == TABLE_REFUSED;
    }
  }
}
