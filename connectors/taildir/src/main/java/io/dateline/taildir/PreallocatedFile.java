package io.dateline.taildir;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.engine.platform.LocalFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * A JSON file that is replaced atomically, also on a full disk. It takes turns with a spare beside
 * it, and both end in spaces, so that a new version needs no new blocks.
 */
record PreallocatedFile(Path path) {
  static final String SPARE = ".spare";
  static final String FORMER = ".former";

  /** For about a hundred more log files. */
  private static final int ROOM_BYTES = 16 << 10;

  /** Streamed, since tens of thousands of positions take megabytes. */
  interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  void replace(Contents contents) throws IOException {
    Path spare = Path.of(path + SPARE);
    Path former = Path.of(path + FORMER);
    // A crash may have come between the steps below, and a run as root may have left its own spare.
    recycle(former, spare);
    if (!Files.isWritable(spare)) {
      Files.deleteIfExists(spare);
    }
    overwrite(spare, contents);
    keepAs(former);
    Files.move(spare, path, StandardCopyOption.ATOMIC_MOVE);
    recycle(former, spare);
    LocalFiles.syncName(path);
  }

  private void recycle(Path former, Path spare) throws IOException {
    if (Files.exists(former) && Files.exists(path) && Files.isSameFile(former, path)) {
      Files.delete(former);
    } else if (Files.exists(former)) {
      Files.move(former, spare, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private static void overwrite(Path spare, Contents contents) throws IOException {
    try (FileChannel file =
        FileChannel.open(spare, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      OutputStream out = Channels.newOutputStream(file);
      contents.writeTo(out);
      long wantedBytes = file.position() + ROOM_BYTES;
      out.write(spaces(file.truncate(wantedBytes).size() - file.position()));
      try {
        out.write(spaces(wantedBytes - file.position()));
      } catch (IOException diskIsFull) {
        // The room is for such times, and a later version makes it up.
      }
      file.force(/* metaData= */ true);
    }
  }

  private void keepAs(Path former) throws IOException {
    try {
      Files.createLink(former, path);
    } catch (FileSystemException e) {
      // There is nothing to keep the first time, and some file systems have no links.
    }
  }

  private static byte[] spaces(long count) {
    return " ".repeat(Math.toIntExact(count)).getBytes(UTF_8);
  }
}
