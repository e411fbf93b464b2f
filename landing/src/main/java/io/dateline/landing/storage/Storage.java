package io.dateline.landing.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A file system, by absolute paths. Thread-safe. An operation that throws may still have happened,
 * and its message holds the location.
 */
public interface Storage extends Closeable {
  /**
   * Creates a file and its parents. Fails if it exists; on an object store, only when it is
   * finished.
   */
  Output create(String path) throws IOException;

  /**
   * Like {@link #create}, for a file that only its owner may read until it is {@linkplain #publish
   * published} in {@code targetDirectory}. That directory is not created.
   */
  default Output stage(String path, String targetDirectory) throws IOException {
    return create(path);
  }

  /** Like {@link #move}, and gives the file the access of one that is created at its target. */
  default void publish(String path, String target) throws IOException {
    move(path, target);
  }

  /** Creates a small file whole. */
  default void write(String path, byte[] bytes) throws IOException {
    Output output = create(path);
    try {
      output.write(bytes, 0, bytes.length);
      output.finish();
    } catch (IOException e) {
      output.abandon();
      throw e;
    }
  }

  /** Like {@link #write}, for a name that nobody else uses. No reader sees a part of the file. */
  default void writeAtomically(String path, byte[] bytes) throws IOException {
    write(path + ".aside", bytes);
    move(path + ".aside", path);
  }

  /** Asks for the file itself, where a listing might be partial. */
  default boolean exists(String path) throws IOException {
    try (InputStream in = open(path)) {
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /**
   * Reads at least what was synced, even if the writer never closed the file.
   *
   * @throws NoSuchFileException if there is no such file
   */
  InputStream open(String path) throws IOException;

  /** Like {@link #open}, from an offset that is below the file's length. */
  default InputStream openAt(String path, long offset) throws IOException {
    InputStream in = open(path);
    try {
      in.skipNBytes(offset);
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The names in a directory; none if it does not exist. */
  List<String> list(String directory) throws IOException;

  /** The closed files in a directory, each with its length. An open one's may be too low. */
  default Map<String, Long> lengths(String directory) throws IOException {
    Map<String, Long> lengths = new HashMap<>();
    for (String name : list(directory)) {
      try (InputStream in = open(directory + "/" + name)) {
        lengths.put(name, in.transferTo(OutputStream.nullOutputStream()));
      } catch (NoSuchFileException directoryOrGone) {
        // Neither has a length.
      }
    }
    return lengths;
  }

  /** The size of file that it, and the queries on it, handle best. */
  default long blockBytes() {
    return 128 << 20;
  }

  /**
   * Atomically and durably gives a closed file a new name in its directory. Not on an object store.
   *
   * @return false, with nothing changed, if that name is taken or the file is gone
   */
  boolean nameExclusively(String path, String newPath) throws IOException;

  /**
   * Atomically and durably moves a closed file to a name that nobody else uses, creating parents.
   * On return {@code path} is gone: either this call moved it or it was gone before. An object
   * store copies and then deletes, so a failure can leave both.
   */
  void move(String path, String target) throws IOException;

  /** About how many files can be open at once, where each reserves space. */
  default long roomForOpenFiles() throws IOException {
    return Long.MAX_VALUE;
  }

  /** When a file was last written, by the file system's clock. Nothing if it keeps no times. */
  default OptionalLong modifiedMillis(String path) throws IOException {
    return OptionalLong.empty();
  }

  /** Whether that clock is another machine's. */
  default boolean hasOwnClock() {
    return false;
  }

  /** False where each request is paid for, so that a monitor must be sparing with them. */
  default boolean hasCheapListings() {
    return false;
  }

  /** Deletes a file, if it exists. */
  void delete(String path) throws IOException;

  /** Returns once a power cut can bring back no file that was deleted from the directory. */
  default void syncDeletions(String directory) throws IOException {}

  /** What is behind it, if it can neither rename a file nor sync an open one. */
  default Optional<ObjectStore> objectStore() {
    return Optional.empty();
  }

  /** If it shows one directory as if that were the root, where that really is. */
  default Optional<String> root() {
    return Optional.empty();
  }

  /** The tables that it shows as directories, if its files are published by commits to those. */
  default Optional<Tables> tables() {
    return Optional.empty();
  }

  /** Its view of other programs' files, if it can tell which of them are being written. */
  default Optional<ForeignFiles> foreignFiles() {
    return Optional.empty();
  }

  /** Runs work with this storage's login as Hadoop's current user, to reach other services. */
  default void runAsUser(Work work) throws IOException {
    work.run();
  }

  interface Work {
    void run() throws IOException;
  }

  /** A file being written, by one thread at a time. */
  interface Output {
    void write(byte[] bytes, int offset, int length) throws IOException;

    /** Returns once everything written is on disk. Not on an object store. */
    void sync() throws IOException;

    /** Syncs, then closes. */
    void finish() throws IOException;

    /** Frees what it holds, promising nothing about the content. Harmless after {@link #finish}. */
    void abandon();

    /** Closing the stream does nothing. */
    default OutputStream asStream() {
      return new OutputStream() {
        @Override
        public void write(int value) throws IOException {
          write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          Output.this.write(bytes, offset, length);
        }
      };
    }
  }
}
