package io.dateline.iceberg.catalog;

import static java.util.Objects.requireNonNull;

import io.dateline.api.FatalException;
import io.dateline.api.metrics.Fault;
import io.dateline.api.metrics.FaultException;
import io.dateline.api.support.Failures;
import io.dateline.iceberg.io.Storages;
import io.dateline.iceberg.layout.TablePattern;
import io.dateline.landing.complete.UnfitTableException;
import io.dateline.landing.storage.StorageException;
import io.dateline.landing.storage.StorageFaults;
import io.dateline.landing.storage.TableRefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NotAuthorizedException;

/** A catalog by tables' names, with its failures in Dateline's terms. Thread-safe. */
public final class Warehouse implements Closeable {
  private static final String KEYS = "iceberg.catalog.";
  private static final String TOKEN_KEY = KEYS + "token";
  private static final String CREDENTIAL_KEY = KEYS + "credential";

  private final CatalogOptions options;
  private final TableCatalog catalog;

  public Warehouse(CatalogOptions options) throws IOException {
    this.options = options;
    this.catalog = calling("connect", () -> TableCatalog.connect(options));
  }

  public Optional<TableOperations> load(String name) throws IOException {
    return canName(name)
        ? callingOn(name, "load", () -> catalog.load(TableIdentifier.parse(name)))
        : Optional.empty();
  }

  public boolean canName(String name) {
    return TablePattern.isName(name) && catalog.canName(TableIdentifier.parse(name));
  }

  /** The names of the tables that fit, and perhaps some of other things. */
  public List<String> namesLike(TablePattern pattern) throws IOException {
    return calling("list " + pattern.text(), () -> namesBelow(List.of(), pattern.levels()));
  }

  /** For what the methods here do not cover, inside {@link #calling}. */
  public TableCatalog catalog() {
    return catalog;
  }

  public Storages storages() {
    return catalog.storages();
  }

  /** {@code operation} reads on from "Cannot". */
  public <T> T calling(String operation, StorageException.Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (FatalException
        | InterruptedIOException
        | NoSuchFileException
        | TableRefusedException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new FaultException(faultOf(operation, e), e);
    }
  }

  /**
   * Like {@link #calling}, for a call on one table that is safe to repeat. {@code verb} comes
   * before its name.
   *
   * @throws TableRefusedException if the call is refused both before and after the catalog has
   *     answered another
   */
  public <T> T callingOn(String table, String verb, StorageException.Call<T> call)
      throws IOException {
    for (boolean isRepeated = false; ; isRepeated = true) {
      try {
        return calling(verb + " " + table, call);
      } catch (FaultException e) {
        if (e instanceof TableRefusedException || !isRefusal(e)) {
          throw e;
        }
        if (isRepeated) {
          throw new TableRefusedException(
              Failures.describe(e).replaceFirst("[.:\\s]*$", ".")
                  + (!isDenial(e)
                      ? ""
                      : " Let the agent's user do that, in the catalog and in the table's directory."));
        }
        if (!answers(TableIdentifier.parse(table).namespace())) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    catalog.close();
  }

  private static boolean isRefusal(Throwable failure) {
    return isDenial(failure)
        || hasCause(failure, BadRequestException.class)
        || hasCause(failure, UnfitTableException.class);
  }

  private static boolean isDenial(Throwable failure) {
    return StorageFaults.isDenial(failure) || hasCause(failure, ForbiddenException.class);
  }

  private static boolean hasCause(Throwable failure, Class<?> type) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(type::isInstance);
  }

  /** A user with few rights may be allowed only one of these. */
  private boolean answers(Namespace namespace) {
    return succeeds(() -> catalog.tablesIn(namespace))
        || succeeds(() -> catalog.namespacesIn(Namespace.empty()));
  }

  private static boolean succeeds(StorageException.Call<?> call) {
    try {
      call.run();
      return true;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  private List<String> namesBelow(List<String> parent, List<String> levels) throws IOException {
    if (parent.size() == levels.size()) {
      return List.of(String.join(".", parent));
    }
    String level = levels.get(parent.size());
    Namespace namespace = Namespace.of(parent.toArray(String[]::new));
    List<String> children =
        parent.size() == levels.size() - 1
            ? catalog.tablesIn(namespace)
            : TablePattern.isFixed(level) ? List.of(level) : catalog.namespacesIn(namespace);
    List<String> names = new ArrayList<>();
    for (String child : children) {
      if (TablePattern.matches(level, child)) {
        names.addAll(namesBelow(Stream.concat(parent.stream(), Stream.of(child)).toList(), levels));
      }
    }
    return names;
  }

  private Fault faultOf(String operation, Exception failure) {
    Throwable cause =
        failure instanceof UncheckedIOException || failure instanceof CommitStateUnknownException
            ? requireNonNull(failure.getCause())
            : failure;
    String reason = Failures.describe(cause);
    String root = Failures.describe(Failures.rootCause(failure));
    String detail =
        "Cannot %s, in the catalog at %s: %s"
            .formatted(
                operation,
                options.address(),
                reason.contains(root) ? reason : reason + ": " + root);
    return cause instanceof NotAuthorizedException
        ? Fault.of(
            Fault.Code.CATALOG,
            "%s. Check %s or %s."
                .formatted(detail.replaceFirst("[.:\\s]+$", ""), TOKEN_KEY, CREDENTIAL_KEY),
            TOKEN_KEY,
            CREDENTIAL_KEY)
        : Fault.of(Fault.Code.CATALOG, detail, KEYS + options.type().addressProperty());
  }
}
