package io.dateline.hdfs.complete;

import io.dateline.hdfs.ledger.LedgerState;
import io.dateline.hdfs.ledger.Machine;
import io.dateline.hdfs.ledger.Notice;
import io.dateline.hdfs.ledger.Partition;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Does what notices ask for, at least once: a notice leaves the ledger only after it is done. */
public final class Chores {
  /** Bounds what a crash makes others do again, and the size of a command's environment. */
  private static final int NOTICES_PER_UPDATE = 100;

  /** Applies a step to every notice, and then throws if any has failed. */
  interface Runner {
    void forEach(List<Notice> notices, Machine.Step<Notice> step) throws IOException;
  }

  private Chores() {}

  /** Adds published partitions to Hive. With no metastore any more, it drops the notices. */
  public static void register(Seat seat, Optional<Metastore> metastore) throws IOException {
    LedgerState own = seat.ledger().read();
    if (seat.leads(own)) {
      settle(
          seat,
          seat.noticesIn(own, Notice.Kind.REGISTER),
          Chores::tryAll,
          notice -> {
            if (metastore.isPresent()) {
              metastore
                  .get()
                  .addPartition(notice.partition().table(), notice.partition().directory());
            }
          },
          notice -> List.of());
    }
  }

  /** Runs the hook. Late files wait until everything else is done for their partition. */
  public static void announce(Seat seat, Optional<Hook> configured) throws IOException {
    LedgerState own = seat.ledger().read();
    if (!seat.leads(own)) {
      return;
    }
    Hook hook = configured.orElse(announcement -> {});
    Set<String> busy =
        own.completion().notices().stream()
            .filter(notice -> notice.kind() != Notice.Kind.ANNOUNCE_LATE)
            .map(notice -> notice.partition().directory())
            .collect(Collectors.toSet());
    Map<Partition, List<Notice>> late = new LinkedHashMap<>();
    seat.noticesIn(own, Notice.Kind.ANNOUNCE_LATE).stream()
        .filter(notice -> !busy.contains(notice.partition().directory()))
        .forEach(
            notice ->
                late.computeIfAbsent(notice.partition(), unused -> new ArrayList<>()).add(notice));
    List<List<Notice>> announcements = new ArrayList<>();
    seat.noticesIn(own, Notice.Kind.ANNOUNCE_COMPLETE)
        .forEach(notice -> announcements.add(List.of(notice)));
    late.values()
        .forEach(
            notices ->
                announcements.add(
                    notices.subList(0, Math.min(notices.size(), NOTICES_PER_UPDATE))));
    tryAll(
        announcements,
        notices -> {
          List<String> files =
              notices.stream().map(Notice::file).filter(file -> !file.isEmpty()).toList();
          hook.run(
              new Hook.Announcement(
                  notices.get(0).partition(),
                  files,
                  notices.stream().mapToLong(Notice::events).sum()));
          seat.change(completion -> completion.without(notices));
        });
  }

  /** Does each notice, and swaps those that succeed for what follows from them. */
  static void settle(
      Seat seat,
      List<Notice> notices,
      Runner runner,
      Machine.Step<Notice> step,
      Function<Notice, List<Notice>> following)
      throws IOException {
    List<List<Notice>> chunks =
        IntStream.iterate(0, from -> from < notices.size(), from -> from + NOTICES_PER_UPDATE)
            .mapToObj(
                from -> notices.subList(from, Math.min(notices.size(), from + NOTICES_PER_UPDATE)))
            .toList();
    tryAll(
        chunks,
        chunk -> {
          Set<Notice> done = ConcurrentHashMap.newKeySet();
          try {
            runner.forEach(
                chunk,
                notice -> {
                  step.apply(notice);
                  done.add(notice);
                });
          } finally {
            if (!done.isEmpty()) {
              seat.change(
                  completion ->
                      completion
                          .without(done)
                          .with(
                              chunk.stream()
                                  .filter(done::contains)
                                  .filter(completion.notices()::contains)
                                  .flatMap(notice -> following.apply(notice).stream())
                                  .toList()));
            }
          }
        });
  }

  /** One partition's trouble must not hold up the others. Throws the last failure. */
  private static <T> void tryAll(List<T> items, Machine.Step<T> step) throws IOException {
    IOException failure = null;
    for (T item : items) {
      try {
        step.apply(item);
      } catch (InterruptedIOException stopping) {
        throw stopping;
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
