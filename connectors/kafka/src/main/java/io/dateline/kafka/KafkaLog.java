package io.dateline.kafka;

import io.dateline.api.Channel;
import io.dateline.api.Guarantee;
import io.dateline.api.Interceptor;
import io.dateline.api.Replay;
import io.dateline.api.Sink;
import io.dateline.api.Source;
import io.dateline.api.SourceContext;
import io.dateline.api.audit.Archive;
import io.dateline.api.audit.SupportsArchive;
import io.dateline.api.completion.EndOffsets;
import io.dateline.api.completion.Senders;
import io.dateline.api.config.Settings;
import io.dateline.api.metrics.Counters;
import io.dateline.kafka.sink.EventProducer;
import io.dateline.kafka.sink.KafkaSink;
import io.dateline.kafka.sink.KafkaStore;
import io.dateline.kafka.source.Assignment;
import io.dateline.kafka.source.KafkaReader;
import io.dateline.kafka.source.KafkaSource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A topic as a channel's log: a Kafka sink and a Kafka source that report to its counters. */
final class KafkaLog implements Channel.Log {
  private static final List<String> WRITER_COUNTERS =
      List.of(
          EventProducer.SEND_TIMER,
          EventProducer.ROLLBACKS,
          KafkaStore.TRANSACTIONAL,
          Counters.QUARANTINED);
  private static final List<String> READER_COUNTERS =
      List.of(KafkaReader.GET_TIMER, Assignment.COMMIT_TIMER, Counters.OFFSET_GAPS);

  private final KafkaSink writer;
  private final KafkaSource reader;
  private Counters counters = new Counters(Counters.Kind.CHANNEL, "");

  KafkaLog(KafkaSink writer, KafkaSource reader) {
    this.writer = writer;
    this.reader = reader;
  }

  @Override
  public void open(Counters channel, long memoryBytes) {
    counters = channel;
    WRITER_COUNTERS.forEach(channel::declare);
    READER_COUNTERS.forEach(channel::declare);
  }

  @Override
  public Sink intake() {
    return new Sink() {
      @Override
      public String describe() {
        return writer.describe();
      }

      @Override
      public Guarantee guarantee(Replay replay) {
        return writer.guarantee(replay);
      }

      @Override
      public boolean stallsIfClockIsSetBack() {
        return writer.stallsIfClockIsSetBack();
      }

      @Override
      public void verifyFeed(Source source, List<Interceptor> interceptors, Settings settings) {
        writer.verifyFeed(source, interceptors, settings);
      }

      @Override
      public Optional<String> describeCompletion(List<Source> sources) {
        return writer.describeCompletion(sources);
      }

      @Override
      public Store open(Context context) {
        return writer.open(
            new Context(
                sharing(WRITER_COUNTERS),
                context.memoryBytes(),
                context.replay(),
                context.upstream(),
                context.deliveries()));
      }
    };
  }

  @Override
  public Source outflow() {
    class Outflow implements Source, SupportsArchive {
      @Override
      public String describe() {
        return reader.describe();
      }

      @Override
      public Replay replay() {
        return reader.replay();
      }

      @Override
      public String subject() {
        return reader.subject();
      }

      @Override
      public Archive archive() {
        return reader.archive();
      }

      @Override
      public Optional<EndOffsets> endOffsets() {
        return reader.endOffsets();
      }

      @Override
      public Optional<Senders> senders() {
        return reader.senders();
      }

      @Override
      public boolean reads(String stream) {
        return reader.reads(stream);
      }

      @Override
      public String kind() {
        return reader.kind();
      }

      @Override
      public boolean stallsIfClockIsSetBack() {
        return reader.stallsIfClockIsSetBack();
      }

      @Override
      public Reader open(SourceContext sourceContext) {
        return reader.open(sourceContext, sharing(READER_COUNTERS));
      }
    }
    return new Outflow();
  }

  private Counters sharing(List<String> names) {
    return counters.view(names.stream().collect(Collectors.toMap(name -> name, name -> name)));
  }
}
