package io.dateline.kafka.source;

import io.dateline.api.FatalException;
import io.dateline.api.Replay;
import io.dateline.api.Source;
import io.dateline.api.SourceContext;
import io.dateline.api.audit.Archive;
import io.dateline.api.audit.SupportsArchive;
import io.dateline.api.completion.EndOffsets;
import io.dateline.api.completion.Senders;
import io.dateline.api.metrics.Counters;
import io.dateline.engine.completion.SeenSenders;
import io.dateline.kafka.client.BoundedValues;
import io.dateline.kafka.client.Cluster;
import io.dateline.kafka.client.Connection;
import io.dateline.kafka.client.InflationGuard;
import io.dateline.kafka.client.KafkaStream;
import io.dateline.kafka.record.RecordReader;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;

/** A configured Kafka source. */
public record KafkaSource(
    ClientSettings clients,
    Subscription subscription,
    KafkaSourceKeys.StartPolicy startPolicy,
    int batchSize,
    RecordReader records,
    String positionsTopic,
    SeenSenders seenSenders)
    implements Source, SupportsArchive {

  @Override
  public String describe() {
    return "Kafka " + subscription + " at " + clients;
  }

  @Override
  public Replay replay() {
    return Replay.SHARED;
  }

  @Override
  public String subject() {
    return subscription.toString();
  }

  @Override
  public boolean sharesStreamsWith(Source other) {
    return other instanceof KafkaSource kafka
        && clients.sharesGroupWith(kafka.clients)
        && subscription.overlaps(kafka.subscription);
  }

  @Override
  public boolean maySetHeader(String name) {
    return records.maySetHeader(name);
  }

  @Override
  public Archive archive() {
    return new KafkaArchive(this);
  }

  @Override
  public Optional<EndOffsets> endOffsets() {
    return Optional.of(new KafkaEndOffsets(clients, subscription));
  }

  @Override
  public Optional<Senders> senders() {
    return Optional.of(new ReportReader(this));
  }

  @Override
  public String kind() {
    return "Kafka";
  }

  @Override
  public boolean stallsIfClockIsSetBack() {
    return true;
  }

  @Override
  public Reader open(SourceContext context) {
    return open(context, context.counters());
  }

  /** Keeps the counters that only Kafka has in {@code counters}. */
  public Reader open(SourceContext context, Counters counters) {
    Connection connection = clients.connection();
    connection.lendClasspathToThread();
    int batchEvents = Math.min(batchSize, context.maxBatchEvents());
    MetadataWatch metadata = new MetadataWatch();
    BoundedValues values = new BoundedValues(context.readAheadBytes());
    ReplayPace pace = new ReplayPace();
    try {
      Consumer<byte[], byte[]> consumer =
          InflationGuard.around(
              new KafkaConsumer<>(
                  clients.forConsumer(batchEvents, context.readAheadBytes()), metadata, values),
              values::countHeaders,
              pace::isAhead);
      Cluster cluster = new Cluster(connection, clients.group());
      KafkaReader reader =
          new KafkaReader(
              this, consumer, metadata, values, pace, cluster, context, counters, batchEvents);
      subscription.apply(consumer, reader);
      return reader;
    } catch (KafkaException e) {
      throw new FatalException(
          "Cannot start reading "
              + describe()
              + ": "
              + connection.causeOf(e)
              + ". Check the source's kafka.* settings.");
    }
  }

  @Override
  public boolean reads(String stream) {
    return KafkaStream.parse(stream)
        .filter(each -> subscription.covers(each.partition().topic()))
        .isPresent();
  }
}
