package io.dateline.landing.sink;

import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.UnwritableException;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Membership;
import io.dateline.landing.ledger.StagedFile;
import io.dateline.landing.ledger.Target;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A staged file being written. Events gather in a block; an ended block is encoded on the pool and
 * then written in order. One thread at a time uses it, apart from a {@link Prefix}.
 */
final class OpenFile {
  /**
   * The events up to one moment. Another thread may sync them, while the file takes further events
   * and ends blocks, but writes none.
   */
  final class Prefix {
    private final Deque<CompletableFuture<ByteBuffer>> blocks = new ArrayDeque<>(ended);
    private final boolean isUnsynced = hasUnsyncedBlocks();
    private final long eventsThen = events;
    private final long earliestMillisThen = earliestMillis;
    private final String trailerHex = encoder.trailerHex();
    private long lengthThen = length;

    boolean isUnsynced() {
      return isUnsynced;
    }

    void sync() throws IOException {
      writeAndSync(blocks);
      lengthThen = length;
    }

    /** True only once it is synced. */
    StagedFile asOpen() {
      return new StagedFile(
          stagedName, target, lengthThen, eventsThen, earliestMillisThen, false, trailerHex, false);
    }
  }

  private final String stagedName;
  private final Target target;
  private final Horizon openedAt;
  private final FileKind kind;
  private final Membership member;
  private final Executor compression;
  private final long openedMillis;

  private final Deque<CompletableFuture<ByteBuffer>> ended = new ArrayDeque<>();
  private final Encoder encoder;
  private final EventOffsets offsets;
  private int reportedBytes;

  private Storage.@Nullable Output output;
  private long length;
  private long syncedLength;
  private long events;
  private long earliestMillis = Long.MAX_VALUE;
  private long bodyBytes;
  private long lastAppendMillis;

  OpenFile(
      String stagedName,
      Target target,
      FileKind kind,
      Horizon openedAt,
      EventOffsets offsets,
      Encoder encoder,
      Membership member,
      Environment environment) {
    this.offsets = offsets;
    this.encoder = encoder;
    this.stagedName = stagedName;
    this.target = target;
    this.openedAt = openedAt;
    this.kind = kind;
    this.member = member;
    this.compression = environment.compression();
    this.openedMillis = environment.clock().millis();
  }

  boolean blockFits(Event event) {
    return encoder.blockFits(event);
  }

  /** False if the event must go into another file. */
  boolean append(Event event, long timeMillis, long nowMillis)
      throws IOException, UnwritableException {
    if (!encoder.append(event, nowMillis)) {
      return false;
    }
    events++;
    earliestMillis = Math.min(earliestMillis, timeMillis);
    bodyBytes += event.body().length;
    lastAppendMillis = nowMillis;
    return true;
  }

  EventOffsets offsets() {
    return offsets;
  }

  boolean isEmpty() {
    return events == 0;
  }

  /** The memory of the block that is being filled. */
  int blockBytes() {
    return encoder.blockBytes();
  }

  /** Returns by how many bytes the block's memory grew since this was last called. */
  int takeGrowth() {
    int growth = encoder.blockBytes() - reportedBytes;
    reportedBytes += growth;
    return growth;
  }

  /** Brings every appended event into the block. */
  void flush() throws IOException {
    encoder.flush();
  }

  /** Like {@link #flush}, when no event will follow. */
  void endEvents() throws IOException {
    encoder.finish();
  }

  /** Hands the block, which must exist, to the pool. */
  void endBlock() {
    ended.add(CompletableFuture.supplyAsync(encoder.endBlock(), compression));
    reportedBytes = 0;
  }

  /** Waits for the oldest ended block, writes it and returns its encoded size. */
  int writeOldestEndedBlock() throws IOException {
    return write(ended.remove());
  }

  /** Every appended event must be in an ended block. Those that are not written go with it. */
  Prefix takePrefix() {
    Prefix prefix = new Prefix();
    ended.clear();
    return prefix;
  }

  boolean hasUnsyncedBlocks() {
    return !ended.isEmpty() || length > syncedLength;
  }

  /** Writes and syncs every ended block. */
  void sync() throws IOException {
    writeAndSync(ended);
  }

  /** Writes every ended block and the end, and closes the file durably. */
  void finish() throws IOException {
    writeAll(ended);
    encoder.writeEnd(
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
          }

          @Override
          public void write(byte[] bytes, int start, int count) throws IOException {
            output().write(bytes, start, count);
            length += count;
          }
        });
    output().finish();
  }

  void abandon() {
    if (output != null) {
      output.abandon();
    }
  }

  boolean isFull() {
    return kind.roll().isFull(bodyBytes, events);
  }

  boolean isDue(long nowMillis, Horizon horizon) {
    return kind.roll().isOld(nowMillis - openedMillis, nowMillis - lastAppendMillis)
        || horizon.hasCrossed(target.partition().endMillis(), openedAt);
  }

  /** Whether it is for one of these partitions, and has had no event for so long. */
  boolean hasRestedIn(Set<String> directories, long nowMillis, long millis) {
    return nowMillis - lastAppendMillis >= millis
        && directories.contains(target.partition().directory());
  }

  StagedFile asClosed() {
    return new StagedFile(stagedName, target, length, events, earliestMillis, true, "", false);
  }

  private void writeAndSync(Deque<CompletableFuture<ByteBuffer>> blocks) throws IOException {
    writeAll(blocks);
    if (!kind.format().writesAtEnd()) {
      output().sync();
    }
    syncedLength = length;
  }

  private void writeAll(Deque<CompletableFuture<ByteBuffer>> blocks) throws IOException {
    while (!blocks.isEmpty()) {
      write(blocks.remove());
    }
  }

  private static ByteBuffer await(CompletableFuture<ByteBuffer> block) throws IOException {
    try {
      return block.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof UncheckedIOException fault) {
        throw fault.getCause();
      }
      throw e;
    }
  }

  private int write(CompletableFuture<ByteBuffer> block) throws IOException {
    ByteBuffer encoded = await(block);
    if (encoded.hasRemaining()) {
      output()
          .write(encoded.array(), encoded.arrayOffset() + encoded.position(), encoded.remaining());
    }
    length += encoded.remaining();
    return encoded.remaining();
  }

  private Storage.Output output() throws IOException {
    if (output == null) {
      output = member.create(stagedName, target);
    }
    return output;
  }
}
