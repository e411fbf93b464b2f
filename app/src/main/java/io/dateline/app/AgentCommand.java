package io.dateline.app;

import io.dateline.api.FatalException;
import io.dateline.api.config.Problems;
import io.dateline.api.support.ClockWatch;
import io.dateline.app.cli.ConfigOptions;
import io.dateline.app.cli.Shutdown;
import io.dateline.app.monitor.Monitoring;
import io.dateline.engine.route.Plan;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "agent",
    aliases = "node",
    description =
        "Runs an agent from a Flume config, until SIGTERM makes it publish everything and exit.",
    footer =
        "%n-D..., -X..., -javaagent..., -agentlib... and -agentpath... go to the JVM; -d or --dryrun prints its command line.%n"
            + "-Dflume.monitoring.type=http serves /metrics, /prometheus, /live and /ready on -Dflume.monitoring.port (41414);"
            + " type=ganglia reports to -Dflume.monitoring.hosts.")
final class AgentCommand implements Callable<Integer> {
  private static final long MIN_HEAP_BYTES = 56 << 20;

  @Spec CommandSpec spec = CommandSpec.create();

  @Option(
      names = {"-n", "--name"},
      required = true,
      paramLabel = "NAME",
      description = "The agent's name in the config.")
  String name = "";

  @Mixin ConfigOptions config = new ConfigOptions();

  @Mixin TrialMonitoring trialMonitoring = new TrialMonitoring();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (Runtime.getRuntime().maxMemory() < MIN_HEAP_BYTES) {
      throw new FatalException(
          "The heap is too small. Set -Xmx64m or more, in JAVA_OPTS or flume-env.sh; 256m is plenty.");
    }
    if (trialMonitoring.port != null && !config.isTrial()) {
      throw new ParameterException(
          spec.commandLine(), "--shadow-port is for a trial. Add --shadow PATH.");
    }
    Properties monitoring =
        config.isTrial()
            ? trialMonitoring.insteadOf(System.getProperties())
            : System.getProperties();
    Problems problems = new Problems();
    var versions = Reloader.versionsOf(config.files);
    Plan plan = config.plan(name, problems).get(name);
    if (plan != null && RootZoneLookup.run(plan)) {
      problems = new Problems();
      plan = config.plan(name, problems).get(name);
    }
    if (plan == null) {
      PrintWriter err = spec.commandLine().getErr();
      problems.list().forEach(err::println);
      err.println(problems.summary() + " The agent did not start.");
      return 1;
    }
    FalseAlarms.silence();
    Logger log = LoggerFactory.getLogger(AgentCommand.class);
    log.info("Dateline {}, agent {}", VersionCommand.version(), name);
    Reloader.announce(plan, problems);

    Reloader agent = new Reloader(config, name, plan, versions);
    Monitoring reports =
        Monitoring.start(monitoring, name, agent::running, agent::reloads, config.host());
    agent.whenReplaced(reports::followReload);
    Shutdown.stopOnSignal(agent::stop);
    try (ClockWatch unused = ClockWatch.start(agent::noteClockSetBack)) {
      agent.run();
    }
    reports.close();
    log.info("Stopped. Everything checkpointed is published.");
    return 0;
  }
}
