package io.dateline.parquet.write;

import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** How pages are compressed. The names are Parquet's. */
public enum PageCodec {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  ZSTD;

  /** Snappy has no levels, nor has the Java code that stands in for zstd's library. */
  public byte[] compress(Bytes page, OptionalInt level) throws IOException {
    return switch (this) {
      case UNCOMPRESSED -> page.copy();
      case SNAPPY -> compress(new SnappyCompressor(), page);
      case ZSTD ->
          NativeZstd.takes(page)
              ? NativeZstd.compress(page, level)
              : compress(new ZstdCompressor(), page);
      case GZIP -> {
        Bytes packed = new Bytes(64 + page.length() / 4);
        try (OutputStream gzip = new Gzip(packed, level)) {
          gzip.write(page.array(), 0, page.length());
        }
        yield packed.copy();
      }
    };
  }

  public byte[] decompress(byte[] packed, int length) throws IOException {
    return switch (this) {
      case UNCOMPRESSED -> packed;
      case SNAPPY -> decompress(new SnappyDecompressor(), packed, length);
      case ZSTD -> decompress(new ZstdDecompressor(), packed, length);
      case GZIP -> {
        try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(packed))) {
          yield gzip.readNBytes(length);
        }
      }
    };
  }

  private static byte[] compress(Compressor compressor, Bytes page) {
    byte[] packed = new byte[compressor.maxCompressedLength(page.length())];
    return Arrays.copyOf(
        packed, compressor.compress(page.array(), 0, page.length(), packed, 0, packed.length));
  }

  private static byte[] decompress(Decompressor decompressor, byte[] packed, int length) {
    byte[] page = new byte[length];
    decompressor.decompress(packed, 0, packed.length, page, 0, length);
    return page;
  }

  private static final class Gzip extends GZIPOutputStream {
    Gzip(OutputStream out, OptionalInt level) throws IOException {
      super(out, 1 << 14);
      level.ifPresent(
          given ->
              def.setLevel(
                  Math.max(
                      Deflater.DEFAULT_COMPRESSION, Math.min(Deflater.BEST_COMPRESSION, given))));
    }
  }
}
