package io.dateline.landing.sink;

import io.dateline.api.FatalException;
import io.dateline.api.Host;
import io.dateline.api.completion.HoldText;
import io.dateline.landing.ledger.Ledgers;
import io.dateline.landing.ledger.RootZones;
import io.dateline.landing.path.PathTemplate;
import io.dateline.landing.storage.Location;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a sink has come by its time zone, and how that is held against its root's.
 *
 * @param isSet whether the user has named it, so that it cannot give way
 */
public record ZoneChoice(ZoneId zone, boolean isSet, Location location, Host host) {
  /** Zones that agree for this long around today name the same partitions. */
  private static final int COMPARED_DAYS = 400;

  public static ZoneChoice of(Optional<ZoneId> configured, Location location, Host host) {
    return new ZoneChoice(
        zoneOf(configured, location.toString(), host), configured.isPresent(), location, host);
  }

  /** {@code location} is spelled as {@link Location#toString} does. */
  public static ZoneId zoneOf(Optional<ZoneId> configured, String location, Host host) {
    return configured.orElse(host.learntZones().getOrDefault(location, ZoneId.systemDefault()));
  }

  /**
   * Changes nothing under the root. Throws {@link FatalException} if the user has named another
   * zone.
   *
   * @return whether the root has another zone, with which the sink must be configured again
   */
  public boolean learn(Ledgers ledgers, PathTemplate template) throws IOException {
    RootZones zones = new RootZones(ledgers);
    return adopts(
        isSet
            ? zones.of(template.directory())
            : zones.suggestedFor(template.directory(), template.root()));
  }

  /**
   * Comes before each claim. Throws {@link FatalException} unless the root has this zone
   * afterwards.
   */
  void settle(Ledgers ledgers, PathTemplate template) throws IOException {
    if (learn(ledgers, template)
        || adopts(Optional.of(new RootZones(ledgers).settle(template.directory(), zone)))) {
      throw new FatalException(
          "%s is landed in the time zone %s, not in %s. Start again to adopt it."
              .formatted(location.describe(), host.learntZones().get(location.toString()), zone));
    }
  }

  private boolean adopts(Optional<ZoneId> ofRoot) {
    if (ofRoot.isEmpty() || agreesWith(ofRoot.get())) {
      return false;
    }
    if (isSet) {
      throw new FatalException(
          ("%s is landed in the time zone %s, and %s would put events into other partitions. Use %s, or another path."
                  + " To change the zone from now on, stop every agent that lands there, and run `%s` with the new zone in the config.")
              .formatted(
                  location.describe(),
                  ofRoot.get(),
                  zone,
                  ofRoot.get(),
                  new HoldText(zone, host.flags()).command("recover", "--change-zone")));
    }
    host.learntZones().put(location.toString(), ofRoot.get());
    return true;
  }

  private boolean agreesWith(ZoneId other) {
    Instant now = Instant.now();
    return other.equals(zone)
        || IntStream.rangeClosed(-COMPARED_DAYS, COMPARED_DAYS)
            .mapToObj(days -> now.plus(Duration.ofDays(days)))
            .allMatch(
                time -> zone.getRules().getOffset(time).equals(other.getRules().getOffset(time)));
  }
}
