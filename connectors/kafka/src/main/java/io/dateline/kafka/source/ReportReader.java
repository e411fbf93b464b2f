package io.dateline.kafka.source;

import static java.util.Objects.requireNonNull;

import io.dateline.api.completion.Hold;
import io.dateline.api.completion.Sender;
import io.dateline.api.completion.Senders;
import io.dateline.api.support.ClockWatch;
import io.dateline.api.support.Recent;
import io.dateline.api.support.Timer;
import io.dateline.engine.completion.ReportFormat;
import io.dateline.engine.completion.SenderTable;
import io.dateline.kafka.client.Cluster;
import io.dateline.kafka.client.Connection;
import io.dateline.kafka.record.ReportRecords;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * The Dateline agents that write to a source's topics, by their reports in the positions topics.
 */
final class ReportReader implements Senders {
  private static final Duration POLL_WAIT = Duration.ofMillis(100);
  private static final long STALL_MILLIS = Duration.ofSeconds(15).toMillis();

  /** A sign-off is kept for five minutes, so a reader that has paused for longer starts over. */
  private static final long MAX_PAUSE_MILLIS = Duration.ofMinutes(4).toMillis();

  private static final int MAX_SIGNED_OFF = 20_000;

  private final KafkaSource source;
  private final Supplier<Collection<Sender>> met;
  private final SenderTable table = new SenderTable(Timer.SYSTEM);
  private final Set<String> enrolled = new HashSet<>();
  private final Map<String, Boolean> signedOff = new Recent<>(MAX_SIGNED_OFF);
  private @Nullable Consumer<byte[], byte[]> consumer;
  private @Nullable ClockWatch clockWatch;
  private long readMillis;
  private boolean isReading;
  private boolean isClosed;

  ReportReader(KafkaSource source) {
    this.source = source;
    this.met = source.seenSenders().subscribe();
  }

  @Override
  public RollCall call(Collection<Sender> known) throws IOException {
    Set<String> topics = new TreeSet<>(Set.of(source.positionsTopic()));
    known.stream().filter(Sender::sendsReports).map(ReportRecords::topicOf).forEach(topics::add);
    Set<String> denied = new HashSet<>();
    Set<String> readTopics;
    try {
      Consumer<byte[], byte[]> kafka = open();
      read(kafka, topics, denied);
      readTopics =
          kafka.assignment().stream().map(TopicPartition::topic).collect(Collectors.toSet());
    } catch (KafkaException e) {
      throw source
          .clients()
          .connection()
          .failure(
              "Cannot read senders' reports from Kafka at "
                  + source.clients().servers()
                  + ": "
                  + source.clients().connection().causeOf(e),
              e);
    } finally {
      endReading();
    }
    Set<String> reporting =
        table.answers().stream()
            .map(answer -> answer.report().sender().id())
            .collect(Collectors.toSet());
    List<Hold> unanswerable = new ArrayList<>();
    Set<String> gone = new HashSet<>();
    List<Sender> unlisted = new ArrayList<>();
    for (Sender sender : known) {
      String topic = ReportRecords.topicOf(sender);
      if (reporting.contains(sender.id())) {
        continue;
      }
      if (!sender.sendsReports()) {
        unanswerable.add(new Hold(Hold.Kind.SENDER_DENIED, sender.name(), topic, 0));
      } else if (denied.contains(topic)) {
        unanswerable.add(new Hold(Hold.Kind.REPORTS_DENIED, sender.name(), topic, 0));
      } else if (signedOff.containsKey(sender.id())) {
        gone.add(sender.id());
      } else {
        unlisted.add(sender);
      }
    }
    // Compaction removes a sign-off, but so does deleting the topic, which proves nothing.
    Set<String> intact = unlisted.isEmpty() ? Set.of() : viasOf(readTopics);
    for (Sender sender : unlisted) {
      if (intact.contains(sender.via())) {
        gone.add(sender.id());
      } else {
        table.expect(sender);
      }
    }
    return new RollCall(table.serial(), table.answers(), unanswerable, gone);
  }

  private Set<String> viasOf(Set<String> topics) throws IOException {
    Cluster cluster = new Cluster(source.clients().connection(), source.clients().group());
    try {
      return cluster.topicIds(topics).entrySet().stream()
          .map(topic -> ReportRecords.via(topic.getKey(), topic.getValue()))
          .collect(Collectors.toSet());
    } finally {
      cluster.close();
    }
  }

  @Override
  public Collection<Sender> takeMet() {
    return met.get();
  }

  /** For any thread. A consumer is not, so one that is in use is closed by its user. */
  @Override
  public synchronized void close() {
    isClosed = true;
    if (consumer != null && isReading) {
      consumer.wakeup();
    } else if (consumer != null) {
      requireNonNull(clockWatch).close();
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      consumer = null;
    }
  }

  private synchronized Consumer<byte[], byte[]> open() throws IOException {
    if (isClosed) {
      throw new IOException("The agent is stopping.");
    }
    if (consumer == null) {
      Connection connection = source.clients().connection();
      connection.lendClasspathToThread();
      // Reports count once they are written, so another sender's open transaction holds up none.
      consumer = connection.positionsConsumer("read_uncommitted", POLL_WAIT);
      // A call under way would not time out until the clock had caught up, and hold up a stop.
      clockWatch = ClockWatch.start(consumer::wakeup);
    }
    isReading = true;
    return consumer;
  }

  private synchronized void endReading() {
    isReading = false;
    if (isClosed) {
      close();
    }
  }

  private void read(Consumer<byte[], byte[]> kafka, Set<String> topics, Set<String> denied)
      throws IOException {
    if (Timer.SYSTEM.millis() - readMillis > MAX_PAUSE_MILLIS) {
      kafka.assign(List.of());
      table.clear();
      enrolled.clear();
    }
    readMillis = Timer.SYSTEM.millis();
    while (true) {
      try {
        Set<TopicPartition> partitions = new HashSet<>();
        for (String topic : topics) {
          if (!denied.contains(topic)) {
            kafka
                .partitionsFor(topic, Cluster.TIMEOUT)
                .forEach(each -> partitions.add(new TopicPartition(topic, each.partition())));
          }
        }
        if (!partitions.equals(kafka.assignment())) {
          kafka.assign(partitions);
        }
        if (!partitions.isEmpty()) {
          readUpTo(kafka, kafka.endOffsets(partitions, Cluster.TIMEOUT));
        }
        return;
      } catch (TopicAuthorizationException e) {
        kafka.assign(
            kafka.assignment().stream()
                .filter(each -> !e.unauthorizedTopics().contains(each.topic()))
                .toList());
        if (!denied.addAll(e.unauthorizedTopics())) {
          return;
        }
      }
    }
  }

  private void readUpTo(Consumer<byte[], byte[]> kafka, Map<TopicPartition, Long> ends)
      throws IOException {
    List<TopicPartition> recreated =
        ends.entrySet().stream()
            .filter(end -> kafka.position(end.getKey(), Cluster.TIMEOUT) > end.getValue())
            .map(Map.Entry::getKey)
            .toList();
    if (!recreated.isEmpty()) {
      kafka.seekToBeginning(recreated);
    }
    long movedMillis = Timer.SYSTEM.millis();
    for (long left = unread(kafka, ends); left > 0; ) {
      kafka.poll(POLL_WAIT).forEach(this::apply);
      long before = left;
      left = unread(kafka, ends);
      readMillis = Timer.SYSTEM.millis();
      if (left < before) {
        movedMillis = readMillis;
      } else if (readMillis - movedMillis > STALL_MILLIS) {
        throw new IOException(
            "Cannot read senders' reports in "
                + ends.keySet().iterator().next().topic()
                + ": no answer. Check that its leaders are up.");
      }
    }
  }

  private static long unread(Consumer<byte[], byte[]> kafka, Map<TopicPartition, Long> ends) {
    return ends.entrySet().stream()
        .mapToLong(
            end -> Math.max(0, end.getValue() - kafka.position(end.getKey(), Cluster.TIMEOUT)))
        .sum();
  }

  /** A sender enrols before it reports, and compaction keeps that order. */
  private void apply(ConsumerRecord<byte[], byte[]> record) {
    ReportRecords.keyOf(record)
        .ifPresent(
            key -> {
              if (record.value() == null) {
                table.remove(key.senderId());
                enrolled.remove(key.senderId());
                signedOff.put(key.senderId(), true);
              } else if (!key.topic().isEmpty() && source.subscription().covers(key.topic())) {
                enrolled.add(key.senderId());
                signedOff.remove(key.senderId());
              } else if (key.topic().isEmpty() && enrolled.contains(key.senderId())) {
                ReportFormat.decodeReport(record.value()).ifPresent(table::add);
              }
            });
  }
}
