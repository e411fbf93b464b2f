package io.dateline.iceberg.view;

import io.dateline.iceberg.io.Storages;
import io.dateline.landing.storage.Storage;
import io.dateline.landing.storage.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;

/**
 * The state directory of a namespace that did not exist when a command began. Only the catalog can
 * tell where it will be, so it reads as empty until then. It takes no writes, since the kind of
 * storage decides how those are done.
 */
public record AwaitedDirectory(
    String namespace, StorageException.Call<Optional<Storages.Place>> finder) implements Storage {
  @Override
  public List<String> list(String directory) throws IOException {
    Optional<Storages.Place> place = finder.run();
    return place.isEmpty() ? List.of() : new Subtree(place.get()).list(directory);
  }

  @Override
  public InputStream open(String path) throws IOException {
    return new Subtree(finder.run().orElseThrow(() -> new NoSuchFileException(path))).open(path);
  }

  @Override
  public Output create(String path) throws IOException {
    throw readOnly();
  }

  @Override
  public boolean nameExclusively(String path, String newPath) throws IOException {
    throw readOnly();
  }

  @Override
  public void move(String path, String target) throws IOException {
    throw readOnly();
  }

  @Override
  public void delete(String path) throws IOException {
    throw readOnly();
  }

  @Override
  public void close() {}

  private IOException readOnly() {
    return new IOException(
        "No agent has landed in the namespace "
            + namespace
            + ", so there is nothing to change. Check iceberg.table.");
  }
}
