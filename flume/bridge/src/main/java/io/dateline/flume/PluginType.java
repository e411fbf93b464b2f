package io.dateline.flume;

import io.dateline.api.Host;
import io.dateline.api.Interceptor;
import io.dateline.api.InterceptorType;
import io.dateline.api.config.Key;
import io.dateline.api.config.Settings;
import io.dateline.api.config.ValueType;
import io.dateline.api.trial.SupportsTrial;
import io.dateline.api.trial.TrialRules;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Any interceptor whose builder is on the user's classpath. */
public final class PluginType implements InterceptorType, SupportsTrial {
  /** Keeps Dateline's keys apart from those that plugins have for themselves. */
  private static final String PREFIX = "dateline.";

  private static final Key<Integer> PARALLELISM =
      Key.withDefault(
          PREFIX + "parallelism",
          ValueType.intBetween(1, 256),
          "1",
          "How many instances run side by side, each on some of the batches. Raise it only if the interceptor needs no order, and shares no state between instances.");

  /** An example for messages and the reference page; {@link #matches} does not use it. */
  @Override
  public List<String> names() {
    return List.of("com.example.MyInterceptor$Builder");
  }

  @Override
  public String summary() {
    return "Your own Flume interceptor, named by its builder's class. See [Plugins](plugins.md).";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(PARALLELISM, Builders.EVERY_KEY);
  }

  @Override
  public boolean matches(String type, Host host) {
    return host.supplies(type);
  }

  @Override
  public void declareTrial(TrialRules rules) {
    rules.keep(Builders.EVERY_KEY.name());
    rules.trustPlugin(TYPE);
  }

  @Override
  public Optional<Interceptor> configure(Settings settings, Host host, ZoneId routeZone) {
    String name = settings.get(TYPE);
    warnOfMisspeltKeys(settings);
    List<Interceptor> instances = new ArrayList<>();
    for (int left = settings.find(PARALLELISM).orElse(1); left > 0; left--) {
      // Each has its own builder, since a builder may give the same object every time.
      Optional<Interceptor> instance =
          Builders.configure(name, name, 1, header -> true, settings, host);
      if (instance.isEmpty()) {
        return Optional.empty();
      }
      instances.add(instance.get());
    }
    return Optional.of(
        instances.size() == 1 ? instances.get(0) : new ParallelInterceptor(instances));
  }

  /** Every other key is the plugin's, so nothing else would call it unknown. */
  private static void warnOfMisspeltKeys(Settings settings) {
    for (String name : settings.names()) {
      if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length()) && !PARALLELISM.covers(name)) {
        settings.warn(name, "means nothing to Dateline. Did you mean " + PARALLELISM.name() + "?");
      }
    }
  }
}
