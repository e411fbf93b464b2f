package io.dateline.landing.admin;

import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.admin.SinkWatch;
import io.dateline.api.completion.HoldText;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.sql.Connection;
import java.time.ZoneId;

/** A landing sink's side of the operator's commands. */
public record LandingAdmin(Destination destination) implements SinkAdmin {
  @Override
  public String location() {
    return destination.location().describe();
  }

  @Override
  public String stateLocation() {
    return destination.location().fileSystem() + destination.options().stateDirectory();
  }

  @Override
  public ZoneId zone() {
    return destination.template().zone();
  }

  @Override
  public boolean setsZone() {
    return destination.zone().isSet();
  }

  @Override
  public boolean completes() {
    return destination.completion().takesPart();
  }

  @Override
  public HoldText holdText() {
    return destination.completion().text();
  }

  @Override
  public boolean learnZone() throws IOException {
    try (Storage storage = destination.connect()) {
      return destination.zone().learn(destination.ledgersOn(storage), destination.template());
    }
  }

  @Override
  public Connection connect() throws IOException {
    return new LandingConnection(destination, destination.ledgersOn(destination.connect()));
  }

  @Override
  public SinkWatch watch() throws IOException {
    return new LandingWatch(destination, destination.ledgersOn(destination.connectToLand()));
  }
}
