package io.dateline.iceberg.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.iceberg.io.Storages;
import io.dateline.landing.path.Directories;
import io.dateline.landing.storage.HiddenNames;
import io.dateline.landing.storage.ObjectStore;
import io.dateline.landing.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that needs no server, laid out as Iceberg's Hadoop catalog is: a table is a directory,
 * and its metadata file with the highest number is the current one. Iceberg's own class renames,
 * which overwrites on a local disk and on an object store. This one creates each number
 * exclusively.
 */
record FileCatalog(String warehouse, Storages storages) implements TableCatalog {
  private static final Pattern VERSION =
      Pattern.compile("v(\\d{1,9})(\\.gz)?\\.metadata\\.json(\\.gz)?");
  private static final String HINT = "version-hint.text";

  @Override
  public Optional<TableOperations> load(TableIdentifier table) {
    return new Operations(this, table).ifExists();
  }

  @Override
  public void create(
      TableIdentifier table, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    new Operations(this, table)
        .create(
            TableMetadata.newTableMetadata(
                schema, spec, SortOrder.unsorted(), directoryOf(table), properties));
  }

  /** A namespace is only a directory, which appears with its first file. */
  @Override
  public boolean has(Namespace namespace) {
    return true;
  }

  @Override
  public void create(Namespace namespace) {}

  @Override
  public Optional<String> locationOf(Namespace namespace) {
    return Optional.of(directoryOf(namespace));
  }

  @Override
  public List<String> tablesIn(Namespace namespace) throws IOException {
    Storages.Place directory = storages.directory(directoryOf(namespace));
    return Directories.namesIn(directory.storage(), directory.path());
  }

  @Override
  public List<String> namespacesIn(Namespace parent) throws IOException {
    return tablesIn(parent);
  }

  @Override
  public void close() throws IOException {
    storages.close();
  }

  private String directoryOf(TableIdentifier table) {
    return directoryOf(table.namespace()) + "/" + table.name();
  }

  private String directoryOf(Namespace namespace) {
    return Stream.concat(Stream.of(warehouse.replaceFirst("/$", "")), Stream.of(namespace.levels()))
        .collect(Collectors.joining("/"));
  }

  private static int numberOf(String name) {
    Matcher version = VERSION.matcher(name.substring(name.lastIndexOf('/') + 1));
    return version.matches() ? Integer.parseInt(version.group(1)) : 0;
  }

  private static final class Operations extends PointerOperations {
    private final Storages storages;
    private final String metadata;

    Operations(FileCatalog catalog, TableIdentifier table) {
      super(table, catalog.storages());
      this.storages = catalog.storages();
      this.metadata = catalog.directoryOf(table) + "/metadata";
    }

    @Override
    Optional<String> readPointer() throws IOException {
      Storages.Place directory = storages.directory(metadata);
      return directory.storage().list(directory.path()).stream()
          .filter(name -> numberOf(name) > 0)
          .max(Comparator.comparingInt(FileCatalog::numberOf))
          .map(name -> metadata + "/" + name);
    }

    @Override
    boolean swap(@Nullable TableMetadata base, TableMetadata next) throws IOException {
      int number = base == null ? 1 : numberOf(base.metadataFileLocation()) + 1;
      // Other writers compete for the name that the table's codec gives.
      String name =
          "v"
              + number
              + TableMetadataParser.getFileExtension(
                  next.property(
                      TableProperties.METADATA_COMPRESSION,
                      TableProperties.METADATA_COMPRESSION_DEFAULT));
      Storages.Place directory = storages.directory(metadata);
      if (!createExclusively(directory, name, bytesOf(next, name))) {
        return false;
      }
      // A writer that has slept can win a number that has been deleted as too old.
      if (readPointer().map(FileCatalog::numberOf).orElse(0) != number && base != null) {
        throw new CommitStateUnknownException(
            new IOException("a later version of " + tableName() + " has appeared"));
      }
      writeHint(directory, number);
      return true;
    }

    private static byte[] bytesOf(TableMetadata next, String name) {
      InMemoryOutputFile file = new InMemoryOutputFile(name);
      TableMetadataParser.write(next, file);
      return file.toByteArray();
    }

    private static boolean createExclusively(Storages.Place directory, String name, byte[] bytes)
        throws IOException {
      Storage storage = directory.storage();
      String path = directory.path() + "/" + name;
      Optional<ObjectStore> store = storage.objectStore();
      if (store.isPresent()) {
        store.get().probe(directory.path());
        return store.get().putIfAbsent(path, ObjectStore.Body.of(bytes));
      }
      String aside = directory.path() + "/" + HiddenNames.fresh();
      try (Closeable unlessNamed = () -> storage.delete(aside)) {
        storage.write(aside, bytes);
        return storage.nameExclusively(aside, path);
      }
    }

    /** Readers look on from it, and list the directory if it is missing or broken. */
    private static void writeHint(Storages.Place directory, int number) {
      try {
        for (String old : List.of(HINT, "." + HINT + ".crc")) {
          directory.storage().delete(directory.path() + "/" + old);
        }
        directory
            .storage()
            .write(directory.path() + "/" + HINT, Integer.toString(number).getBytes(UTF_8));
      } catch (IOException raced) {
        // Another writer's is as good.
      }
    }
  }
}
