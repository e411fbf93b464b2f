package io.dateline.app.diagnosis;

import static io.dateline.app.diagnosis.Finding.Severity.PROBLEM;

import io.dateline.api.metrics.Counters;
import io.dateline.api.metrics.Failure;
import io.dateline.api.metrics.Fault;
import io.dateline.app.snapshot.Answer;
import io.dateline.app.snapshot.Causes;
import io.dateline.app.snapshot.Snapshot.Component;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Components that are failing, and why. */
final class Faults {
  private static final String CHECK_STORAGE =
      "Check that the file system is up, and that the path names it. The sink resumes by itself.";
  private static final String CHECK_CATALOG =
      "Check that the catalog is up, and lets this user change the table. The sink resumes by itself.";
  private static final String CHECK_BROKERS =
      "Check that the brokers are up and reachable at this address, and that the topic exists.";

  private static final Duration LEDGER_PATIENCE = Duration.ofSeconds(10);

  private Faults() {}

  static List<Finding> of(Routes routes) {
    return routes.snapshot().components().stream()
        .flatMap(each -> each.failure().map(failure -> finding(each, failure, routes)).stream())
        .toList();
  }

  /** A source goes on with its other log files, so only its count shows an unreadable one. */
  static List<Finding> ofLogFiles(Trend minute) {
    return minute.routes().all(Counters.Kind.SOURCE).stream()
        .filter(source -> Technology.of(source) == Technology.LOG_FILES)
        .filter(
            source ->
                minute
                    .changesByThird(Trend.sum(List.of(source), Sample.Reading::readFailures))
                    .allMatch(failures -> failures > 0))
        .map(
            source ->
                checkTheOtherEnd(source)
                    .about(
                        minute.routes().subject(source),
                        Finding.Kind.FAILING,
                        PROBLEM,
                        "cannot read a log file",
                        "For "
                            + Words.duration(minute.millis())
                            + " or more. The agent's log names the file or directory."))
        .toList();
  }

  /** Whether an answer that has not come is still to be expected. */
  static boolean isAwaited(Answer<?> answer) {
    return answer.fault().isEmpty() && answer.waitedMillis() < LEDGER_PATIENCE.toMillis();
  }

  /** For ledgers that gave no answer. The sink's own failure or stall says the same, and more. */
  static Optional<Finding> ofLedgers(Component sink, Answer<?> answer, Routes routes) {
    if (isAwaited(answer) || sink.failure().isPresent() || Stalls.evidenceOn(sink).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        answer
            .fault()
            .flatMap(Faults::adviceOn)
            .orElseGet(() -> checkTheOtherEnd(sink))
            .about(
                routes.subject(sink),
                Finding.Kind.LEDGERS_UNREAD,
                Finding.Severity.WARNING,
                "cannot tell what is complete",
                answer
                    .fault()
                    .map(fault -> Causes.fitToShow(sink.type(), fault))
                    .orElse(
                        "Its file system has not answered for "
                            + Words.duration(answer.waitedMillis())
                            + ".")));
  }

  /** The keys of a source's patterns for log files. */
  static String[] patternsOf(Component source) {
    return source.settings().keySet().stream()
        .filter(key -> key.startsWith("filegroups."))
        .toArray(String[]::new);
  }

  /** Where to look when the cause says no more than that the other end does not work. */
  static Advice checkTheOtherEnd(Component component) {
    return switch (Technology.of(component)) {
      case HDFS -> Advice.of(CHECK_STORAGE, "hdfs.path");
      case ICEBERG -> Advice.of(CHECK_CATALOG, "iceberg.catalog.uri", "iceberg.stateDir");
      case KAFKA -> Advice.of(CHECK_BROKERS, "kafka.bootstrap.servers");
      case AVRO ->
          Advice.of(
              "Check that the collector runs at this address, and has room in its channel.",
              "hostname",
              "port");
      case LOG_FILES ->
          Advice.of(
              "Let the agent's user read the files and their directories.", patternsOf(component));
      case FILE_CHANNEL ->
          Advice.of(
              "Free or mend the disk, or add a directory on another.",
              "dataDirs",
              "minimumRequiredSpace");
      case MEMORY_CHANNEL, OTHER ->
          Advice.of("See the agent's log, and check the settings of this type.", "type");
    };
  }

  private static Finding finding(Component component, Failure failure, Routes routes) {
    Fault fault = failure.fault();
    String lasted = Words.duration(routes.snapshot().takenAtMillis() - failure.sinceMillis());
    String evidence = "For " + lasted + ": " + Causes.fitToShow(component.type(), fault);
    Subject subject = routes.subject(component);
    if (fault.code() == Fault.Code.CHANNEL_FULL) {
      return Backlogs.makeRoom(component)
          .about(subject, Finding.Kind.CHANNEL_FULL, PROBLEM, "is full", evidence);
    }
    Advice advice = adviceOn(fault).orElseGet(() -> checkTheOtherEnd(component));
    return new Finding(
        Finding.Kind.FAILING,
        failure.stopsEvents() ? PROBLEM : Finding.Severity.WARNING,
        subject.id(),
        subject.title() + (failure.stopsEvents() ? " is failing" : " cannot finish partitions"),
        evidence,
        advice.fix(),
        List.of(),
        routes.subject(ownerOfKeys(component, fault, routes)).describe(advice.keys()));
  }

  private static Optional<Advice> adviceOn(Fault fault) {
    return fixFor(fault.code()).map(fix -> new Advice(fix, Map.of(), fault.keys()));
  }

  /** A sink that is not Kafka's meets the brokers through the source or channel before it. */
  private static Component ownerOfKeys(Component component, Fault fault, Routes routes) {
    if (fault.code() != Fault.Code.BROKERS && fault.code() != Fault.Code.BROKERS_DENIED) {
      return component;
    }
    Stream<Component> upstream =
        Stream.concat(
                Stream.of(component).filter(each -> each.kind() == Counters.Kind.CHANNEL),
                routes.channelsOf(component).stream())
            .flatMap(channel -> routes.upstreamOf(channel).stream());
    return Stream.concat(Stream.of(component), upstream)
        .filter(each -> Technology.of(each) == Technology.KAFKA)
        .findFirst()
        .orElse(component);
  }

  private static Optional<String> fixFor(Fault.Code code) {
    return Optional.ofNullable(
        switch (code) {
          case STORAGE -> CHECK_STORAGE;
          case STORAGE_LOGIN ->
              "Check the principal and its keytab, and that this machine's clock is right.";
          case STORAGE_DENIED -> "Let the sink's user write there, or write as a user who may.";
          case SAFE_MODE -> "Wait for the NameNode to leave safe mode. The sink resumes by itself.";
          case NO_SPACE ->
              "Free space or raise the quota. Each open file reserves a whole block, so fewer need less.";
          case OBJECT_STORE ->
              "Check the bucket's name, and the endpoint and region in core-site.xml. The sink resumes by itself.";
          case OBJECT_STORE_LOGIN ->
              "Check the keys or the role in core-site.xml or the environment, and that this machine's clock is right.";
          case OBJECT_STORE_DENIED ->
              "Grant the rights that docs/object-stores.md lists, on the bucket and on its encryption key.";
          case OBJECT_STORE_THROTTLED ->
              "The store asks for fewer requests. Raise hdfs.rollInterval, or lower hdfs.threadsPoolSize.";
          case SPOOL ->
              "Free space in that directory, or name another with fs.s3a.buffer.dir in core-site.xml.";
          case BROKERS -> CHECK_BROKERS;
          case BROKERS_DENIED -> "Check the login, and the rights that Kafka's ACLs give it.";
          case NO_TOPIC -> "Create the topic, or correct its name.";
          case METASTORE -> "Check that the metastore is up, and has the table.";
          case CATALOG -> CHECK_CATALOG;
          case TABLE_STOPPED ->
              "Its events stay staged, and other tables go on. Take one of the ways above.";
          case TABLE_REFUSED ->
              "Mend the table, or the rights to it. Its staged files are then committed by themselves.";
          case COMPLETION_COMMAND ->
              "Mend the command, or give it more time. It is run again by itself.";
          case SOURCE_COMMAND -> "Mend the command, or have it started again.";
          case PLUGIN, CHANNEL_FULL, OTHER -> null;
        });
  }
}
