package io.dateline.rows;

import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.UnwritableException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** Lays events out in blocks, each of which its codec encodes on its own. */
public final class BlockEncoder implements Encoder {

  /** What a layout may add to a body without the block outgrowing its array. */
  private static final int HEADROOM_BYTES = 1 << 10;

  private final Block block;
  private final Layout layout;
  private final Codec codec;
  private final int level;
  private int blockEvents;
  private boolean hasBlocks;

  BlockEncoder(Block block, Layout layout, Codec codec, int level) {
    this.block = block;
    this.layout = layout;
    this.codec = codec;
    this.level = level;
    // Even a file whose events come to no bytes must have a block, or it would never be created.
    block.reserve(1);
  }

  @Override
  public boolean blockFits(Event event) {
    return block.length() == 0
        || block.length() + event.body().length < BLOCK_BYTES - HEADROOM_BYTES;
  }

  @Override
  public int blockBytes() {
    return block.capacity();
  }

  @Override
  public boolean append(Event event, long nowMillis) throws IOException, UnwritableException {
    layout.append(event, nowMillis);
    blockEvents++;
    return true;
  }

  @Override
  public void flush() throws IOException {
    layout.flush();
  }

  @Override
  public void finish() throws IOException {
    layout.finish();
  }

  @SuppressWarnings("ByteBufferBackingArray") // Only which array it is matters.
  @Override
  public Supplier<ByteBuffer> endBlock() {
    ByteBuffer plain = block.take();
    int events = blockEvents;
    boolean isFirst = !hasBlocks;
    blockEvents = 0;
    hasBlocks = true;
    return () -> {
      ByteBuffer encoded = codec.encode(layout.frame(plain, events, level), level);
      if (encoded.array() != plain.array()) {
        Block.recycle(plain.array());
      }
      return isFirst ? withHeaders(encoded) : encoded;
    };
  }

  @Override
  public String trailerHex() {
    return codec.trailerHex();
  }

  private ByteBuffer withHeaders(ByteBuffer firstBlock) {
    Block out = new Block();
    out.write(codec.header());
    ByteBuffer header = layout.header();
    if (header.hasRemaining()) {
      out.write(codec.encode(header, level));
    }
    if (out.length() == 0) {
      return firstBlock;
    }
    out.write(firstBlock);
    return out.take();
  }
}
