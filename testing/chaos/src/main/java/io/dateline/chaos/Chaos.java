package io.dateline.chaos;

import io.dateline.chaos.fault.Kind;
import io.dateline.chaos.rig.Extra;
import io.dateline.chaos.rig.Rig;
import io.dateline.chaos.rig.Setup;
import io.dateline.chaos.rig.Sink;
import io.dateline.testkit.Checkout;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The {@code bin/chaos} command. */
@Command(
    name = "bin/chaos",
    sortOptions = false,
    showDefaultValues = true,
    description = {
      "Runs log files, tailers, Kafka, landing agents and a sink's servers on loopback under faults, and then checks every file.",
      "Faults go on until the minutes, faults and events are all reached. Exits with 1 if a guarantee is broken."
    })
public final class Chaos implements Callable<Integer> {
  private static final int MAX_MINUTES = 24 * 60;
  private static final int MAX_FAULTS = 30_000;
  private static final int MAX_EVENTS = 200_000_000;

  /** With fewer, a Kafka partition may get no events for longer than the completion delay. */
  private static final int MIN_RATE = 1_000;

  private static final int MAX_RATE = 20_000;

  @Option(
      names = "--sink",
      paramLabel = "SINK",
      description = "gzip or parquet on HDFS, s3, or iceberg.")
  Sink sink = Sink.GZIP;

  @Option(names = "--compact", description = "Have the agents merge small files.")
  boolean compact;

  @Option(names = "--repair", description = "Run `dateline repair` among the faults.")
  boolean repair;

  @Option(
      names = "--replicated-kafka",
      description = "Run three brokers, with three replicas and min.insync.replicas=2.")
  boolean replicatedKafka;

  @Option(
      names = "--replicated-hdfs",
      description = "Run three DataNodes, and two NameNodes that fail over.")
  boolean replicatedHdfs;

  @Option(
      names = "--collectors",
      description = "Send through Avro to collectors with file channels, in place of Kafka.")
  boolean collectors;

  @Option(names = "--clocks", description = "Make the agents' clocks jump. Needs a C compiler.")
  boolean clocks;

  @Option(
      names = "--full-disks",
      description = "Fill the agents' local disks. Needs the right to mount.")
  boolean fullDisks;

  @Option(names = "--slips", description = "Add operators' slips.")
  boolean slips;

  @Option(
      names = "--dense",
      description = "Strike every tailer, log and kind of server in each round.")
  boolean dense;

  @Option(
      names = "--only",
      paramLabel = "KIND",
      split = ",",
      description =
          "Inject only these faults, named as in the journal, if the other options bring them.")
  List<Kind> only = new ArrayList<>();

  @Option(names = "--seed", paramLabel = "N", description = "Fixes the plan of faults.")
  long seed = 1;

  @Option(
      names = "--minutes",
      paramLabel = "M",
      description = "The time under faults, to the nearest round.")
  int minutes = 1;

  @Option(names = "--faults", paramLabel = "N", description = "The least number of faults.")
  int faults;

  @Option(
      names = "--events",
      paramLabel = "N",
      description = "The least number of events. They are spread over the minutes.")
  int events;

  @Option(names = "--rate", paramLabel = "N", description = "The least number of events a second.")
  int rate = Goal.DEFAULT_RATE;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    CommandLine command = new CommandLine(new Chaos()).setCaseInsensitiveEnumValuesAllowed(true);
    command.setExecutionExceptionHandler(
        (failure, failed, parsed) -> {
          failed.getErr().println("Cannot finish the run: " + failure);
          return 1;
        });
    System.exit(command.execute(args));
  }

  @Override
  public Integer call() throws Exception {
    requireWithin("--minutes", minutes, 1, MAX_MINUTES);
    requireWithin("--faults", faults, 0, MAX_FAULTS);
    requireWithin("--events", events, 0, MAX_EVENTS);
    requireWithin("--rate", rate, MIN_RATE, MAX_RATE);
    Setup setup = new Setup(sink, extras());
    setup
        .conflict()
        .ifPresent(
            reason -> {
              throw new ParameterException(new CommandLine(this), reason);
            });
    PrintWriter out = new PrintWriter(System.out, true, Charset.defaultCharset());
    Path dir = Files.createTempDirectory(Checkout.file("testing/chaos/target"), "run-");
    out.println("The journal and the logs are in " + dir);

    Report report =
        Campaign.run(
            new Goal(
                setup,
                only.isEmpty() ? EnumSet.allOf(Kind.class) : EnumSet.copyOf(only),
                seed,
                Duration.ofMinutes(minutes),
                faults,
                events,
                rate),
            dir,
            out);
    report.print(out);
    if (!report.passed()) {
      return 1;
    }
    Rig.deleteData(setup, dir);
    return 0;
  }

  private Set<Extra> extras() {
    Set<Extra> extras = EnumSet.allOf(Extra.class);
    extras.removeIf(
        extra ->
            !switch (extra) {
              case COMPACT -> compact;
              case REPAIR -> repair;
              case REPLICATED_KAFKA -> replicatedKafka;
              case REPLICATED_HDFS -> replicatedHdfs;
              case COLLECTORS -> collectors;
              case CLOCKS -> clocks;
              case FULL_DISKS -> fullDisks;
              case SLIPS -> slips;
              case DENSE -> dense;
            });
    return extras;
  }

  private void requireWithin(String option, int value, int min, int max) {
    if (value < min || value > max) {
      throw new ParameterException(
          new CommandLine(this),
          "%s is %d. Give a number from %d to %d.".formatted(option, value, min, max));
    }
  }
}
