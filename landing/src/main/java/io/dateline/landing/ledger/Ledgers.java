package io.dateline.landing.ledger;

import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.path.Rounding;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The ledgers in one state directory. Thread-safe, so that its users share what has been read. */
public final class Ledgers {
  private final Storage storage;
  private final String directory;
  private final Environment environment;
  private final MarkedPartitions marked;
  private final FileSystemClock clock;
  private final Map<String, Ledger> byDirectory = new ConcurrentHashMap<>();

  private final RememberedHolds holds = new RememberedHolds();

  private volatile boolean isPaced = true;

  public Ledgers(Storage storage, String directory, Environment environment) {
    this.storage = storage;
    this.directory = directory;
    this.environment = environment;
    this.marked = new MarkedPartitions(storage, directory, environment);
    this.clock = new FileSystemClock(environment, storage.hasOwnClock());
  }

  public Storage storage() {
    return storage;
  }

  public Environment environment() {
    return environment;
  }

  public MarkedPartitions marked() {
    return marked;
  }

  public FileSystemClock clock() {
    return clock;
  }

  /** Makes every {@link ReadingPace} due from now on, for tasks that get no later turn. */
  public void stopPacing() {
    isPaced = false;
  }

  boolean isPaced() {
    return isPaced;
  }

  public Ledger named(String name) {
    return at(directory + "/" + name);
  }

  public Ledger at(String ledgerDirectory) {
    return byDirectory.computeIfAbsent(
        ledgerDirectory, each -> new Ledger(storage, each, environment));
  }

  /** None of them is read. */
  public List<Ledger> list() throws IOException {
    return storage.list(directory).stream()
        .filter(name -> !Set.of(MarkedPartitions.NAME, RootZones.NAME, Schemas.NAME).contains(name))
        .map(this::named)
        .toList();
  }

  public Overview read() throws IOException {
    // First, since a newcomer withdraws after its claim: read later, it could be in neither place.
    Ledger shared = named(Newcomer.LEDGER);
    LedgerState newcomers = shared.read();
    SortedMap<String, LedgerState> states = new TreeMap<>();
    for (Ledger ledger : list()) {
      if (!Newcomer.keeps(ledger.directory()) && !Merges.keeps(ledger.directory())) {
        states.put(ledger.directory(), ledger.read());
      }
    }
    // Last, since a merge begins while another ledger owes it: read earlier, it could be in
    // neither.
    Ledger merges = named(Merges.LEDGER);
    LedgerState merging = merges.read();
    if (!merging.id().isEmpty()) {
      states.put(merges.directory(), merging);
    }
    LedgerState awaited = Newcomer.asParticipants(newcomers, new Overview(states));
    if (!awaited.completion().participants().isEmpty()) {
      states.put(shared.directory(), awaited);
    }
    holds.note(states.values());
    return new Overview(states);
  }

  List<PendingAction> rememberedHolds() {
    return holds.all();
  }

  /** Whether the template's root holds anything that a query would read. */
  boolean hasDataUnder(String template) throws IOException {
    String root = new PathTemplate(template, "", ZoneOffset.UTC, Rounding.NONE).root();
    return storage.list(root.isEmpty() ? "/" : root).stream()
        .anyMatch(name -> !name.startsWith("_") && !name.startsWith("."));
  }

  String directory() {
    return directory;
  }
}
