package io.dateline.parquet;

import io.dateline.api.event.Event;
import io.dateline.api.format.Encoder;
import io.dateline.api.format.UnwritableException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One Parquet file. It begins as a {@link GatheringEncoder}, which makes columns only at the end.
 *
 * <p>A few busy files, whose table has stopped getting new keys, hand over to a {@link
 * StreamingEncoder}. That spares storing and parsing each row twice.
 */
final class ParquetEncoder implements Encoder {
  private static final int BUSY_FILE_BYTES = 4 << 20;

  private final FileParts parts;
  private Encoder stage;

  ParquetEncoder(FileParts parts) {
    this.parts = parts;
    this.stage = new GatheringEncoder(parts);
  }

  @Override
  public boolean append(Event event, long nowMillis) throws IOException, UnwritableException {
    boolean isTaken = stage.append(event, nowMillis);
    if (stage instanceof GatheringEncoder gathering
        && gathering.rows().textBytes() >= BUSY_FILE_BYTES
        && parts.table().isSteady()) {
      Optional<Runnable> permit = parts.permits().tryTake();
      if (permit.isPresent()) {
        stage = new StreamingEncoder(parts, gathering.rows(), permit.get());
      }
    }
    return isTaken;
  }

  @Override
  public boolean blockFits(Event event) {
    return stage.blockFits(event);
  }

  @Override
  public int blockBytes() {
    return stage.blockBytes();
  }

  @Override
  public void finish() throws IOException {
    stage.finish();
  }

  @Override
  public Supplier<ByteBuffer> endBlock() {
    return stage.endBlock();
  }

  @Override
  public void writeEnd(OutputStream file) throws IOException {
    stage.writeEnd(file);
  }
}
