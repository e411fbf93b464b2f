package io.dateline.landing.sink;

import io.dateline.api.format.Decoder;
import io.dateline.api.format.Format;
import io.dateline.api.metrics.Incident;
import io.dateline.landing.complete.CompletionOptions;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Ledger;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.Overview;
import io.dateline.landing.ledger.StateDirectory;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.storage.Location;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Where and how a sink lands. With it, a command can work on the root without running the sink. */
public record Destination(
    SinkOptions options, Location location, ZoneChoice zone, Environment environment) {
  public String sinkName() {
    return options.name();
  }

  public PathTemplate template() {
    return options.template();
  }

  public Format format() {
    return options.data().format();
  }

  public String fileSuffix() {
    return options.data().suffix();
  }

  /** A fresh reader of its files, if they can be read back. */
  public Optional<Decoder> decoder() {
    return format().decoder(fileSuffix());
  }

  public CompletionOptions completion() {
    return options.completion();
  }

  /** Connects as the sink's user. The caller closes it. */
  public Storage connect() throws IOException {
    return location.connector().connect();
  }

  /** The same, for whoever is about to write. */
  public Storage connectToLand() throws IOException {
    return location.connector().connectToLand();
  }

  /** See {@link ZoneChoice#settle}. */
  public void settleZone(Ledgers ledgers) throws IOException {
    zone.settle(ledgers, template());
  }

  public Ledgers ledgersOn(Storage storage) {
    return new Ledgers(storage, options.stateDirectory(), environment);
  }

  /** Fences the given writers of a ledger, and publishes what they and earlier ones left. */
  public void recover(
      Ledgers ledgers, Ledger ledger, Set<String> writers, Consumer<Incident> incidents)
      throws IOException {
    new StateDirectory(ledgers, "", options.writerTimeout(), incidents).recover(ledger, writers);
  }

  public Overview readLedgers(Storage storage) throws IOException {
    return ledgersOn(storage).read();
  }
}
