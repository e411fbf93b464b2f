package io.dateline.landing;

import io.dateline.api.Guarantee;
import io.dateline.api.Interceptor;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.Source;
import io.dateline.api.admin.SinkAdmin;
import io.dateline.api.config.Key;
import io.dateline.api.config.Settings;
import io.dateline.api.event.Event;
import io.dateline.api.format.CommitMode;
import io.dateline.api.metrics.Readings;
import io.dateline.landing.admin.LandingAdmin;
import io.dateline.landing.config.LandingKeys;
import io.dateline.landing.sink.Destination;
import io.dateline.landing.sink.LandingStore;
import io.dateline.landing.sink.SinkOptions;
import io.dateline.landing.sink.TaskRunner;
import io.dateline.landing.storage.Storage;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A sink that lands each event in a file of its partition, exactly once. */
public class LandingSink implements Sink {
  private final Destination destination;
  private final SinkOptions options;

  public LandingSink(Destination destination) {
    this.destination = destination;
    this.options = destination.options();
  }

  /** For commands that read its files. */
  public Destination destination() {
    return destination;
  }

  @Override
  public String describe() {
    return options.data().format().name()
        + " files in "
        + destination.location()
        + ", by "
        + (options.usesLocalTime() ? "this machine's clock" : "each event's time")
        + options
            .completion()
            .metastore()
            .map(metastore -> ", registered in " + metastore.describe())
            .orElse("");
  }

  @Override
  public Guarantee guarantee(Replay replay) {
    return Guarantee.EXACTLY_ONCE;
  }

  @Override
  public Optional<ZoneId> timeZone() {
    return Optional.of(options.template().zone());
  }

  @Override
  public Optional<String> describeCompletion(List<Source> sources) {
    return Optional.of(options.completion().describe(sources));
  }

  @Override
  public void verifyFeed(Source source, List<Interceptor> interceptors, Settings settings) {
    if (options.usesLocalTime() && interceptors.stream().anyMatch(Interceptor::findsTime)) {
      settings.warn(
          LandingKeys.USE_LOCAL_TIME,
          "files events by this machine's clock, so the time that event_time finds is not used and events drift at midnight. Remove it.");
    }
    Predicate<String> isNeverSet =
        header ->
            !source.maySetHeader(header)
                && interceptors.stream().noneMatch(each -> each.maySetHeader(header));
    String consequence =
        "on the events from " + source.describe() + ", so each would be quarantined. ";
    for (String header : options.template().headerNames()) {
      if (isNeverSet.test(header)) {
        settings.warn(
            pathKey(),
            "a path or file prefix uses %{"
                + header
                + "}, but nothing sets that header "
                + consequence
                + "Correct its name, or set it with an interceptor.");
      }
    }
    if (options.template().slotMillis().isPresent()
        && !options.usesLocalTime()
        && isNeverSet.test(Event.TIMESTAMP_HEADER)) {
      settings.warn(
          pathKey(),
          "a path or file prefix uses the time, but nothing sets the timestamp header "
              + consequence
              + "Add an event_time interceptor.");
    }
  }

  @Override
  public void expect(List<Interceptor> interceptors) {
    interceptors.forEach(each -> each.bodyLayout().ifPresent(destination.format()::expect));
  }

  @Override
  public boolean commitsOnRoll() {
    return options.commitMode() == CommitMode.ON_ROLL;
  }

  /** Where readers find its events. */
  public String target() {
    return destination.location().toString();
  }

  @Override
  public Optional<SinkAdmin> admin() {
    return Optional.of(new LandingAdmin(destination));
  }

  @Override
  public Store open(Context context) {
    LandingStore store =
        new LandingStore(
            options.name(),
            options,
            this::connect,
            destination.environment(),
            context,
            destination::settleZone);
    Readings readings = context.counters().readings();
    readings.showCompletion(store::completion);
    return new TaskRunner(store, readings, options.name(), options.checkpointInterval());
  }

  /** Called once by each running store. */
  protected Storage connect() throws IOException {
    return destination.connectToLand();
  }

  /** The key that holds the template. */
  protected Key<?> pathKey() {
    return LandingKeys.PATH;
  }
}
