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
 * then written in order. One thread at a time uses it.
 */
final class OpenFile {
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
    ByteBuffer encoded = awaitOldestEndedBlock();
    if (encoded.hasRemaining()) {
      output()
          .write(encoded.array(), encoded.arrayOffset() + encoded.position(), encoded.remaining());
    }
    length += encoded.remaining();
    return encoded.remaining();
  }

  boolean hasUnsyncedBlocks() {
    return !ended.isEmpty() || length > syncedLength;
  }

  /** Writes and syncs every ended block. */
  void sync() throws IOException {
    writeAllEndedBlocks();
    if (!kind.format().writesAtEnd()) {
      output().sync();
    }
    syncedLength = length;
  }

  /** Writes every ended block and the end, and closes the file durably. */
  void finish() throws IOException {
    writeAllEndedBlocks();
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

  /** True only while every appended event is ended and synced. */
  StagedFile asOpen() {
    return new StagedFile(
        stagedName, target, length, events, earliestMillis, false, encoder.trailerHex(), false);
  }

  StagedFile asClosed() {
    return new StagedFile(stagedName, target, length, events, earliestMillis, true, "", false);
  }

  private void writeAllEndedBlocks() throws IOException {
    while (!ended.isEmpty()) {
      writeOldestEndedBlock();
    }
  }

  private ByteBuffer awaitOldestEndedBlock() throws IOException {
    try {
      return ended.remove().join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof UncheckedIOException fault) {
        throw fault.getCause();
      }
      throw e;
    }
  }

  private Storage.Output output() throws IOException {
    if (output == null) {
      output = member.create(stagedName, target);
    }
    return output;
  }
}
