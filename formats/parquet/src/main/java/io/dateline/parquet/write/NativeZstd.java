package io.dateline.parquet.write;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.dateline.api.support.Failures;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.LoggerFactory;

/**
 * Compresses pages with the zstd library that Kafka's client brings, in half the time of Java's.
 */
final class NativeZstd {
  private static final int USUAL_LEVEL = 3;

  /** A page ends with the block of rows that takes it past 1 MiB. */
  private static final int MAX_PAGE_BYTES = 7 << 18;

  private static final boolean IS_LOADED = load();

  /** As many as have compressed at once. Their memory is native, so none is ever dropped. */
  private static final Queue<NativeZstd> IDLE = new ConcurrentLinkedQueue<>();

  private final ZstdCompressCtx context = new ZstdCompressCtx();

  // Native code on heap arrays would hold up the garbage collector for a whole page.
  private final ByteBuffer input = ByteBuffer.allocateDirect(MAX_PAGE_BYTES);
  private final ByteBuffer output =
      ByteBuffer.allocateDirect((int) Zstd.compressBound(MAX_PAGE_BYTES));

  private NativeZstd() {}

  static boolean takes(Bytes page) {
    return IS_LOADED && page.length() <= MAX_PAGE_BYTES;
  }

  static byte[] compress(Bytes page, OptionalInt level) {
    NativeZstd zstd = Objects.requireNonNullElseGet(IDLE.poll(), NativeZstd::new);
    try {
      zstd.context.setLevel(level.orElse(USUAL_LEVEL));
      zstd.input.clear().put(page.array(), 0, page.length()).flip();
      byte[] packed = new byte[zstd.context.compress(zstd.output.clear(), zstd.input)];
      zstd.output.get(0, packed);
      return packed;
    } finally {
      IDLE.add(zstd);
    }
  }

  private static boolean load() {
    try {
      new ZstdCompressCtx().close();
      return true;
    } catch (LinkageError | RuntimeException e) {
      LoggerFactory.getLogger(NativeZstd.class)
          .warn(
              "zstd's library cannot be loaded, so Parquet uses slower Java code: {}",
              Failures.describe(Failures.rootCause(e)));
      return false;
    }
  }
}
