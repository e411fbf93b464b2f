package io.dateline.api.format;

import io.dateline.api.event.Event;
import java.io.IOException;

/** Starts one writer's files of a format, and holds what they share. For that writer's thread. */
public interface Encoders {
  /** {@code split} is what {@link #splitOf} gives for the file's events. */
  Encoder open(TableSchema table, String split) throws IOException;

  /**
   * Tells apart the events of a directory that cannot share a file, as when a table has partitions
   * of its own. Empty if all can.
   */
  default String splitOf(String directory, Event event) throws IOException, UnwritableException {
    return "";
  }

  /** Whether the files hold so much between them that they should all be closed. */
  default boolean isFull() {
    return false;
  }

  /** Frees what they share, once every file is closed or abandoned. */
  default void reset() {}
}
