package io.dateline.landing.sink;

import io.dateline.api.Sink;
import io.dateline.api.completion.Upstream;
import io.dateline.api.metrics.SinkActivity;
import io.dateline.landing.ledger.Enrolment;
import io.dateline.landing.ledger.Environment;
import io.dateline.landing.ledger.Participant;
import java.util.Optional;

/** What a store hands from one of its writers to the next. For the sink's thread. */
final class WriterParts {
  final SinkOptions options;
  final Environment environment;
  final Sink.Context context;
  final Enrolment enrolment;
  final OpenFileLimit openFiles;
  final Publications publications;
  final Optional<EvidenceReader> evidence;
  final SinkActivity backgroundActivity;

  /** Whether a claim or a writer has failed, and no event has been committed since. */
  boolean hasFailed;

  /** Of the last writer that failed with files staged. */
  Rereading.Witness witness = Rereading.Witness.NONE;

  WriterParts(SinkOptions options, Environment environment, Sink.Context context) {
    this.options = options;
    this.environment = environment;
    this.context = context;
    String template = options.template().directory();
    Optional<Upstream> upstream =
        context.upstream().filter(unused -> options.completion().takesPart());
    this.enrolment =
        new Enrolment(
            options.fileSystem(),
            template,
            upstream.map(each -> Participant.idOf(template, each.subject())).orElse(""));
    this.openFiles =
        new OpenFileLimit(options.maxOpenFiles(), context.memoryBytes(), options.data().format());
    this.publications = new Publications(context.counters());
    this.backgroundActivity = new SinkActivity(environment.timer());
    context.counters().readings().showActivity(backgroundActivity);
    this.evidence =
        upstream.map(
            each ->
                new EvidenceReader(
                    each, enrolment.participant(), options.completion().idleAfter()));
  }
}
