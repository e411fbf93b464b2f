package io.dateline.api.format;

import io.dateline.api.event.Event;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.function.Supplier;

/**
 * Makes the bytes of one file, a block at a time. The blocks in order, and then the end, are the
 * file. For one thread.
 */
public interface Encoder {
  /** The usual size of a full block, before it is encoded. */
  int BLOCK_BYTES = 1 << 20;

  /** Whether the block that is being filled has room for the event. An empty one has. */
  boolean blockFits(Event event);

  /** The memory of the block that is being filled; 0 if there is nothing to end. */
  int blockBytes();

  /**
   * Returns false, with nothing added, if the event must go into another file. A new file takes any
   * event. After an {@link UnwritableException}, the file can still take other events.
   */
  boolean append(Event event, long nowMillis) throws IOException, UnwritableException;

  /** Brings every appended event into the block. */
  default void flush() throws IOException {}

  /** Like {@link #flush}, when no event will follow. */
  void finish() throws IOException;

  /** The result encodes the block, once and on any thread, into a buffer that wraps an array. */
  Supplier<ByteBuffer> endBlock();

  /** What must follow the last block. The ledger keeps it, so that any agent can finish a file. */
  default String trailerHex() {
    return "";
  }

  /** Writes what follows the last block, on any thread, once every block is encoded. */
  default void writeEnd(OutputStream file) throws IOException {
    file.write(HexFormat.of().parseHex(trailerHex()));
  }
}
