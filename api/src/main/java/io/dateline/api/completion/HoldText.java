package io.dateline.api.completion;

import io.dateline.api.support.Shell;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * Puts holds into words, for the log, the commands and the status page alike.
 *
 * @param flags those that lead a command to the sink, quoted for a shell
 * @param keyPrefix what the sink's keys start with
 */
public record HoldText(ZoneId zone, String flags, String keyPrefix) {
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("HH:mm 'on' yyyy-MM-dd", Locale.ROOT);

  /** For an HDFS sink. */
  public HoldText(ZoneId zone, String flags) {
    this(zone, flags, "hdfs.");
  }

  /** The cause and then the fix, in sentences. */
  public String of(Hold hold) {
    String cause = causeOf(hold);
    return (cause + ". " + fixFor(hold)).strip();
  }

  /** With no capital and no full stop, so that it can follow a colon. */
  public String causeOf(Hold hold) {
    String name = hold.name();
    String detail = hold.detail();
    return switch (hold.kind()) {
      case ASKING -> "asking its inputs whether they hold anything earlier";
      case NOT_YET -> "events are waited for until " + time(hold.millis());
      case UNREACHABLE -> "its source does not answer";
      case BEHIND -> name + " is behind";
      case ABSENT -> name + " has vanished, and is waited for until that is certain";
      case EARLIER_EVENTS ->
          hold.millis() == 0
              ? name + " is sending only snapshot rows"
              : name + " has only got to " + time(hold.millis()) + ", by most of its recent events";
      case NO_LATER_EVENT ->
          "no later event has arrived"
              + (hold.millis() == 0
                  ? ""
                  : ", and most recent ones are from " + time(hold.millis()));
      case CLOCK -> "by the file system's clock it is only " + time(hold.millis());
      case SENDER_BEHIND -> waitingFor(name, detail) + "catching up";
      case SENDER_SILENT ->
          waitingFor(name, detail)
              + (hold.millis() == 0
                  ? "silent since this agent started"
                  : "silent since " + time(hold.millis()));
      case SENDER_UNKNOWN ->
          "waiting for "
              + name
              + ": it sends no reports, and "
              + keyPrefix
              + "complete.trustSenders is not set";
      case SENDER_DENIED ->
          "waiting for " + Sender.hostIn(name) + ": it cannot write its reports to " + detail;
      case REPORTS_DENIED ->
          "waiting for " + Sender.hostIn(name) + ": its reports in " + detail + " cannot be read";
      case BLIND_SOURCE ->
          "the senders to "
              + name
              + " cannot be asked what they still hold, and "
              + keyPrefix
              + "complete.trustSenders is not set";
      case NO_SOURCE -> name + " has not reached its source yet";
      case NO_LEDGER ->
          detail.isEmpty()
              ? "no agent lands under " + name
              : "the sink " + detail + " has never landed under " + name;
      case NO_WRITER ->
          "no agent is writing " + name + (detail.isEmpty() ? "" : " (" + detail + ")");
      case NOT_SEALED -> name + " is ready, and seals once all others are";
      case UNPUBLISHED, STRANDED -> "files with earlier events are staged, such as for " + name;
      case UNREGISTERED -> name + " has yet to be added to the Hive table " + detail;
      case NO_TABLE -> "the Hive table " + detail + " does not exist, so it lacks " + name;
      case UNFIT_TABLE -> "the Hive table " + detail + " cannot take " + name;
      case UNMERGED -> "the small files of " + name + " have yet to be merged";
      case MERGING -> "the small files of " + name + " are being merged";
      case MERGE_STOPPED -> "merging the small files of " + name + " has stopped halfway";
      case UNMARKED -> "all of it is published";
      case UNSIGNALLED ->
          "all of it is in " + name + ", whose dateline.complete-until has yet to say so";
      case TABLE_DROPPED -> "the table " + name + " was dropped, with the events that it had";
      case TABLE_ROLLED_BACK ->
          "the table " + name + " was rolled back, and lacks events that it had";
      case TABLE_INCOMPLETE ->
          "the table "
              + name
              + " was rolled back or dropped, and may lack events from the period that ends at "
              + time(hold.millis())
              + " onwards";
      case TABLE_REFUSED ->
          "the table "
              + name
              + " could not be written, so the quarantine has "
              + detail
              + " for it";
      case BACKFILL -> name + " first appeared after its time, and its input is catching up";
      case LOST_FILES -> name + " may lack events, since staged files were deleted: " + detail;
      case MENDING -> "the command " + detail + " has not finished with " + name;
      case MOVED ->
          name.isEmpty()
              ? "the sink began in the middle of its source at "
                  + time(hold.millis())
                  + ", so earlier events are not here"
              : "events up to " + time(hold.millis()) + " landed under " + name + ", not here";
      case UNREADABLE -> detail.replaceFirst("\\.$", "");
    };
  }

  /** Empty where waiting is all that it takes. */
  public String fixFor(Hold hold) {
    String retire = "`" + command("retire", hold.name()) + "`";
    return switch (hold.kind()) {
      case NO_LATER_EVENT ->
          "Check that the producer runs, and that it dates no events ahead of their arrival. For a quiet topic, set "
              + keyPrefix
              + "complete.followClock = true.";
      case CLOCK ->
          "Correct the clock that is wrong. If this machine's is right, restart the agent.";
      case SENDER_BEHIND -> "If that lasts, its log says what it cannot read or send.";
      case SENDER_SILENT -> "Start it or, if it is gone for good, run " + retire + ".";
      case SENDER_UNKNOWN ->
          "Run Dateline there or, if it never holds events for long, set "
              + keyPrefix
              + "complete.trustSenders = true. Once it is gone or runs Dateline, run "
              + retire
              + ".";
      case SENDER_DENIED ->
          "Allow its user Create, Describe, Read and Write on that topic or, if it is gone for good, run "
              + retire
              + ".";
      case REPORTS_DENIED ->
          "Allow the agent's Kafka user Describe and Read on that topic or, if the sender is gone for good, run "
              + retire
              + ".";
      case BLIND_SOURCE ->
          "If they never hold events for long, set "
              + keyPrefix
              + "complete.trustSenders = true. If nothing waits for _SUCCESS, set "
              + keyPrefix
              + "complete = false.";
      case NO_SOURCE, UNREACHABLE -> "The agent's log says why.";
      case NO_LEDGER -> "Start its agent, or see in its log why it cannot read its source.";
      case NO_WRITER -> "Start its agent or, if it is gone for good, run " + retire + ".";
      case UNMERGED ->
          "If that lasts, the agent's log says why. To do without, set hdfs.compact = false.";
      case STRANDED, MERGE_STOPPED -> "Run `" + command("recover") + "`.";
      case UNREGISTERED -> "If that lasts, the agent's log says why.";
      case NO_TABLE ->
          "Create it, or correct hive.table. To do without, run `"
              + command("retire", hold.detail())
              + "`.";
      case UNFIT_TABLE ->
          "The agent's log says how to mend it. To do without, run `"
              + command("retire", hold.detail())
              + "`.";
      case UNMARKED -> "A running agent writes _SUCCESS within seconds.";
      case UNSIGNALLED -> "A running agent sets that within seconds.";
      case TABLE_DROPPED, TABLE_ROLLED_BACK ->
          (hold.detail().isEmpty()
                  ? "Put it back as it was"
                  : "Make " + hold.detail() + " its current snapshot again")
              + " or, to go on without those events, run "
              + retire
              + ". From Kafka, `repair` then lands what it lacks.";
      case TABLE_INCOMPLETE ->
          "From Kafka, `%s --yes` lands them. To do without, or once they are landed from log files, run `%s`."
              .formatted(
                  repairOf(hold.millis(), hold.detail()), command("retire", hold.name() + "/*"));
      case TABLE_REFUSED ->
          "`%s` says why. Mend that, and run `%s`. To do without them, run `%s`."
              .formatted(
                  command("quarantine"),
                  command("quarantine replay"),
                  command("retire", hold.name() + "/*"));
      case LOST_FILES ->
          "From Kafka, `%s` lists what it lacks. From log files, land only the lines that it lacks, and then run %s."
              .formatted(repairOf(hold.millis(), isoOf(hold.millis())), retire);
      case MENDING ->
          "If it has stopped, run it again or, to accept the partition as it is, run "
              + retire
              + ".";
      case MOVED ->
          "Read them where they were landed. If that path has another root, retire it with --complete, as docs/completion.md describes.";
      default -> "";
    };
  }

  /** A command line that runs as printed. */
  public String command(String verb, String... arguments) {
    return Shell.dateline(verb, flags, arguments);
  }

  /** For the partitions that end from one time to the other. */
  private String repairOf(long firstEndMillis, String lastEnd) {
    return command("repair", "--from", isoOf(firstEndMillis - 1000), "--to", lastEnd);
  }

  private String isoOf(long millis) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(Instant.ofEpochMilli(millis).atZone(zone));
  }

  private static String waitingFor(String sender, String reads) {
    return "waiting for " + Sender.hostIn(sender) + " (" + reads + "): ";
  }

  private String time(long millis) {
    return MINUTE.format(Instant.ofEpochMilli(millis).atZone(zone));
  }
}
