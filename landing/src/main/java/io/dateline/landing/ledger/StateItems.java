package io.dateline.landing.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.dateline.api.completion.Hold;
import io.dateline.api.completion.Sender;
import io.dateline.api.completion.StreamTime;
import io.dateline.api.event.Position;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The fields of each kind of item in a ledger record. Their names are part of the stored format.
 */
final class StateItems {
  final ItemFormat<Map.Entry<String, StreamState>> streams;
  final ItemFormat<Map.Entry<String, WriterState>> writers;
  final ItemFormat<Map.Entry<String, StagedFile>> files;
  final ItemFormat<Map.Entry<String, Participant>> participants;
  final ItemFormat<Map.Entry<String, Map.Entry<String, ParticipantTime.Active>>> activeStreams;
  final ItemFormat<Map.Entry<String, Hold>> holds;
  final ItemFormat<Map.Entry<String, Sender>> senders;
  final ItemFormat<Map.Entry<String, String>> retiredSenders;
  final ItemFormat<Map.Entry<String, Participant.FormerPath>> formerPaths;
  final ItemFormat<Map.Entry<String, Long>> retiredSeals;
  final ItemFormat<Map.Entry<String, Hold.Kind>> unfitTables;
  final ItemFormat<PendingAction> actions;
  final ItemFormat<Merge> merges;
  final ItemFormat<Map.Entry<String, TableState>> tables;

  private final RelativePaths paths;

  StateItems(RelativePaths paths) {
    this.paths = paths;
    streams = keyed("streams", "name", this::write, this::readStream);
    writers = keyed("writers", "id", this::write, this::readWriter);
    files =
        new ItemFormat<>(
            "files",
            file -> file.getValue().name(),
            file -> write(file.getValue()).put("writer", file.getKey()),
            in -> Map.entry(in.text("writer"), readFile(in)));
    participants = ofParticipant("feeds", participant -> "", this::write, this::readParticipant);
    activeStreams =
        ofParticipant("activeStreams", Map.Entry::getKey, this::write, this::readActive);
    holds = ofParticipant("holds", hold -> hold.kind() + hold.name(), this::write, this::readHold);
    senders = ofParticipant("senders", Sender::id, this::write, this::readSender);
    retiredSenders =
        ofParticipant(
            "retiredSenders",
            name -> name,
            name -> new Fields().put("name", name),
            in -> in.text("name"));
    formerPaths =
        ofParticipant(
            "formerPaths", Participant.FormerPath::template, this::write, this::readFormerPath);
    retiredSeals =
        new ItemFormat<>(
            "retiredSeals",
            Map.Entry::getKey,
            seal -> putTemplate(new Fields(), seal.getKey()).put("sealedMillis", seal.getValue()),
            in -> Map.entry(readTemplate(in), in.number("sealedMillis")));
    unfitTables =
        keyed(
            "unfitTables", "table", kind -> new Fields().put("kind", kind.name()), this::readKind);
    actions =
        new ItemFormat<>(
            "notices",
            action -> action.kind() + action.partition().directory() + action.detail(),
            this::write,
            this::readAction);
    merges =
        new ItemFormat<>(
            "merges", merge -> merge.partition().directory(), this::write, this::readMerge);
    tables = keyed("tables", "name", this::write, this::readTable);
  }

  private static <T> ItemFormat<Map.Entry<String, T>> keyed(
      String kind, String key, Function<T, Fields> writer, Function<Fields, T> reader) {
    return new ItemFormat<>(
        kind,
        Map.Entry::getKey,
        item -> writer.apply(item.getValue()).put(key, item.getKey()),
        in -> Map.entry(in.text(key), reader.apply(in)));
  }

  private <T> ItemFormat<Map.Entry<String, T>> ofParticipant(
      String kind,
      Function<T, String> identity,
      Function<T, Fields> writer,
      Function<Fields, T> reader) {
    return new ItemFormat<>(
        kind,
        item -> item.getKey() + " " + identity.apply(item.getValue()),
        item -> putParticipant(writer.apply(item.getValue()), item.getKey()),
        in -> Map.entry(readParticipantId(in), reader.apply(in)));
  }

  private Fields write(StreamState stream) {
    return putParticipant(new Fields(), stream.participant())
        .put("offset", stream.position().offset())
        .put("fingerprint", stream.position().fingerprint())
        .put("watermarkMillis", stream.watermarkMillis())
        .put("writer", stream.writer())
        .put("status", stream.status().name())
        .put("reread", stream.reread().map(Receipt::text).orElse(""));
  }

  private StreamState readStream(Fields in) {
    return new StreamState(
        new Position(in.number("offset"), in.text("fingerprint")),
        in.number("watermarkMillis"),
        readParticipantId(in),
        in.text("writer"),
        StreamState.Status.valueOf(in.text("status")),
        Receipt.parse(in.text("reread")));
  }

  private Fields write(WriterState writer) {
    return putParticipant(new Fields(), writer.participant())
        .put("machine", writer.machine())
        .put("beat", writer.beat())
        .put("beatMillis", writer.beatMillis())
        .put("timeoutMillis", writer.timeoutMillis());
  }

  private WriterState readWriter(Fields in) {
    return new WriterState(
        in.text("machine"),
        readParticipantId(in),
        in.number("beat"),
        in.number("beatMillis"),
        in.number("timeoutMillis"),
        List.of());
  }

  private Fields write(StagedFile file) {
    return write(file.target().partition())
        .put("name", file.name())
        .put("start", paths.shorten(file.target().start()))
        .put("suffix", file.target().suffix())
        .put("length", file.length())
        .put("events", file.events())
        .put("earliestMillis", file.earliestMillis())
        .put("closed", file.closed())
        .put("trailerHex", file.trailerHex())
        .put("late", file.late())
        .put("upload", file.upload().id())
        .put("witness", file.upload().witnessId())
        .put("heldUp", file.heldUp());
  }

  private StagedFile readFile(Fields in) {
    return new StagedFile(
        in.text("name"),
        new Target(paths.expand(in.text("start")), in.text("suffix"), readPartition(in)),
        in.number("length"),
        in.number("events"),
        in.number("earliestMillis"),
        in.flag("closed"),
        in.text("trailerHex"),
        in.flag("late"),
        new Upload(in.text("upload"), in.text("witness")),
        in.flag("heldUp"));
  }

  private Fields write(Partition partition) {
    Fields headers = new Fields();
    new TreeMap<>(partition.headers()).forEach(headers::put);
    return putTemplate(new Fields(), partition.template())
        .put("directory", paths.shorten(partition.directory()))
        .put("endMillis", partition.endMillis())
        .put("table", partition.table())
        .put("headers", headers)
        .put("marks", partition.marks())
        .put("announces", partition.announces())
        .put("compacts", partition.compacts());
  }

  private Partition readPartition(Fields in) {
    return new Partition(
        paths.expand(in.text("directory")),
        readTemplate(in),
        in.number("endMillis"),
        in.text("table"),
        in.object("headers").each(Fields::text),
        in.flag("marks"),
        in.flag("announces"),
        in.flag("compacts"));
  }

  private Fields write(PendingAction action) {
    return write(action.partition())
        .put("kind", action.kind().name())
        .put("detail", paths.shorten(action.detail()))
        .put("events", action.events());
  }

  private PendingAction readAction(Fields in) {
    return new PendingAction(
        PendingAction.Kind.valueOf(in.text("kind")),
        readPartition(in),
        paths.expand(in.text("detail")),
        in.number("events"));
  }

  private Fields write(Merge merge) {
    return write(merge.partition())
        .put("holder", merge.holder())
        .put("output", merge.output().map(this::write).orElseGet(Fields::new))
        .put("inputs", merge.inputs().stream().map(TextNode::valueOf).toList());
  }

  private Merge readMerge(Fields in) {
    return new Merge(
        readPartition(in),
        in.text("holder"),
        Optional.of(in.object("output")).filter(file -> !file.json().isEmpty()).map(this::readFile),
        in.array("inputs").stream().map(JsonNode::asText).toList());
  }

  private Fields write(TableState table) {
    Fields batches = new Fields();
    table.batches().forEach(batches::put);
    return putTemplate(new Fields(), table.template())
        .put("id", table.id())
        .put("lastBatch", table.lastBatch())
        .put("committedBatch", table.committedBatch())
        .put("batches", batches)
        .put("stop", table.stop().map(this::write).orElseGet(Fields::new));
  }

  private TableState readTable(Fields in) {
    return new TableState(
        in.text("id"),
        readTemplate(in),
        in.number("lastBatch"),
        in.number("committedBatch"),
        in.object("batches").each(Fields::number),
        Optional.of(in.object("stop")).filter(stop -> !stop.json().isEmpty()).map(this::readHold));
  }

  private Fields write(Participant participant) {
    return putTemplate(new Fields(), participant.template())
        .put("readyMillis", participant.readyMillis())
        .put("sealedMillis", participant.sealedMillis())
        .put("generation", participant.generation())
        .put("idleMillis", participant.time().idleMillis())
        .put("updates", participant.time().updates());
  }

  private Participant readParticipant(Fields in) {
    return new Participant(
        readTemplate(in),
        in.number("readyMillis"),
        in.number("sealedMillis"),
        in.number("generation"),
        new ParticipantTime(Map.of(), in.number("idleMillis"), in.number("updates")),
        Roster.EMPTY,
        List.of(),
        List.of());
  }

  private Fields write(Map.Entry<String, ParticipantTime.Active> stream) {
    return new Fields()
        .put("name", stream.getKey())
        .put("activeMillis", stream.getValue().time().activeMillis())
        .put("idleMillis", stream.getValue().time().idleMillis())
        .put("update", stream.getValue().update());
  }

  private Map.Entry<String, ParticipantTime.Active> readActive(Fields in) {
    StreamTime time = new StreamTime(in.number("activeMillis"), in.number("idleMillis"));
    return Map.entry(in.text("name"), new ParticipantTime.Active(time, in.number("update")));
  }

  private Fields write(Hold hold) {
    return new Fields()
        .put("kind", hold.kind().name())
        .put("name", hold.name())
        .put("detail", hold.detail())
        .put("millis", hold.millis());
  }

  private Hold readHold(Fields in) {
    return new Hold(readKind(in), in.text("name"), in.text("detail"), in.number("millis"));
  }

  /** A hold only explains, so one of a later version's kinds need not stop this one. */
  private Hold.Kind readKind(Fields in) {
    return Hold.Kind.named(in.text("kind")).orElse(Hold.Kind.ASKING);
  }

  private Fields write(Sender sender) {
    return new Fields()
        .put("id", sender.id())
        .put("host", sender.host())
        .put("reads", sender.reads())
        .put("via", sender.via())
        .put("sendsReports", sender.sendsReports());
  }

  private Sender readSender(Fields in) {
    return new Sender(
        in.text("id"), in.text("host"), in.text("reads"), in.text("via"), in.flag("sendsReports"));
  }

  private Fields write(Participant.FormerPath path) {
    return putTemplate(new Fields(), path.template())
        .put("lastEventMillis", path.lastEventMillis());
  }

  private Participant.FormerPath readFormerPath(Fields in) {
    return new Participant.FormerPath(readTemplate(in), in.number("lastEventMillis"));
  }

  private Fields putTemplate(Fields out, String template) {
    return out.put("template", paths.shortenTemplate(template));
  }

  private String readTemplate(Fields in) {
    return paths.expandTemplate(in.text("template"));
  }

  private Fields putParticipant(Fields out, String participant) {
    return out.put("feed", paths.shortenTemplate(participant));
  }

  private String readParticipantId(Fields in) {
    return paths.expandTemplate(in.text("feed")).intern();
  }
}
