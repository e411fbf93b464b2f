package io.dateline.drain;

import static io.dateline.drain.Site.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.dateline.api.Claim;
import io.dateline.api.Replay;
import io.dateline.api.Session;
import io.dateline.api.SessionLoop;
import io.dateline.api.Source;
import io.dateline.api.SourceContext;
import io.dateline.api.config.Problems;
import io.dateline.api.event.Batch;
import io.dateline.api.event.Event;
import io.dateline.api.event.Headers;
import io.dateline.api.event.Position;
import io.dateline.engine.route.Agent;
import io.dateline.engine.route.Plan;
import io.dateline.engine.testing.CollectingSink;
import io.dateline.engine.testing.TestAgent;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An agent takes over from Flume's own file channel, which then says what is left for it. */
class TakeoverIT {
  private static final int NEW_EVENT = 100_000;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path dir;
  private final CollectingSink sink = new CollectingSink(0);

  /** For each release, whether partitions could stop waiting for that source. */
  private final List<Boolean> endedAtRelease = new CopyOnWriteArrayList<>();

  private volatile int batchesUntilDown = Integer.MAX_VALUE;
  private volatile boolean storesTheLastBatch = true;

  @BeforeEach
  void letTheSinkGoDown() {
    sink.onCall =
        call -> {
          if (call == CollectingSink.Call.RELEASE) {
            endedAtRelease.add(sink.context().upstream().orElseThrow().hasEnded().getAsBoolean());
          } else if (call
              == (storesTheLastBatch
                  ? CollectingSink.Call.CHECKPOINTED
                  : CollectingSink.Call.CHECKPOINT)) {
            int left = batchesUntilDown - 1;
            batchesUntilDown = left;
            if (left == 0) {
              sink.down = true;
              throw new IOException("gone down");
            }
          }
        };
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "always"})
  void deliversTheBacklogFirstAndLeavesFlumeNothing(String spool) throws Exception {
    Site site = site().with("spool", spool).with("useDualCheckpoints", "true").filled(0, 50);
    Map<String, Integer> flumes = site.contents();
    Plan plan = plan(site);
    assertThat(plan.description()).contains("  delivered first: 50 events that Flume left");
    assertThat(site.contents()).isEqualTo(flumes);

    run(plan, () -> storedIds().contains(NEW_EVENT));

    assertThat(storedIds().subList(0, 50)).isEqualTo(ids(0, 50));
    assertThat(storedIds()).hasSize(51);
    assertThat(sink.events().get(7).copyHeaders())
        .isEqualTo(Map.of("timestamp", "7", "table", "表7"));
    assertThat(sink.events().get(7).timeMillis()).isEqualTo(7);
    assertThat(endedAtRelease).containsExactly(true, false);
    assertThat(site.contents()).containsAllEntriesOf(flumes);
    assertThat(plan(site).fromFlume()).isEmpty();
    assertThat(site.heldForFlume()).isEmpty();
    assertThat(site.with("useDualCheckpoints", "false").with("capacity", "2000").heldForFlume())
        .as("by a full replay")
        .isEmpty();

    site.filled(50, 80);
    runToTheEnd(site);

    assertThat(backlogStored()).isEqualTo(ids(0, 80));
    assertThat(site.heldForFlume()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 5})
  void repeatsNothingThatTheSinkStoredAndFlumeWasNotToldOf(int batches) throws Exception {
    Site site = site().filled(0, 50);

    interrupt(site, batches);

    assertThat(storedIds()).isEqualTo(ids(0, 10 * batches));
    assertThat(site.heldForFlume()).isEqualTo(ids(10 * (batches - 1), 50));
    assertThat(endedAtRelease).doesNotContain(true);
    runToTheEnd(site);
    assertThat(backlogStored()).isEqualTo(ids(0, 50));
    assertThat(site.heldForFlume()).isEmpty();
  }

  @Test
  void repeatsNothingWhereverItsTakesWereCutOff() throws Exception {
    Site site = site().filled(0, 30);
    interrupt(site, 3);
    Path takes = site.root().relativize(site.files().logs().lastEntry().getValue());
    long length = FlumeLog.open(3, site.root().resolve(takes)).orElseThrow().length();

    for (long cut = 0; cut < length; cut += 97) {
      Site killed = site.copy();
      try (RandomAccessFile log =
          new RandomAccessFile(killed.root().resolve(takes).toFile(), "rw")) {
        log.setLength(cut);
      }
      runToTheEnd(killed);

      assertThat(backlogStored()).as("cut at %d", cut).isEqualTo(ids(0, 30));
      assertThat(killed.heldForDateline()).isEmpty();
    }
  }

  @Test
  void sharesAnInterruptedBacklogWithFlume() throws Exception {
    Site site = site().filled(0, 50);
    storesTheLastBatch = false;
    interrupt(site, 3);

    try (FlumeChannel flume = site.startFlume()) {
      assertThat(flume.take(15)).isEqualTo(ids(20, 35));
      flume.put(50, 60);
    }
    runToTheEnd(site);

    assertThat(backlogStored()).containsAll(ids(0, 20)).containsAll(ids(35, 60)).hasSize(45);
    assertThat(site.heldForFlume()).isEmpty();
  }

  @Test
  void endsTheTakesThatFlumeHadOpenWhenItWasKilled() throws Exception {
    Site live = site().filled(0, 30);
    Site site;
    try (FlumeChannel flume = live.startFlume();
        FlumeChannel.Client stuck = flume.new Client()) {
      stuck.take(5);
      flume.checkpoint();
      stuck.take(20);
      site = live.copy();
    }
    storesTheLastBatch = false;

    interrupt(site, 2);
    assertThat(site.heldForFlume()).isEqualTo(ids(10, 30));
    runToTheEnd(site);

    assertThat(backlogStored()).isEqualTo(ids(0, 30));
    assertThat(site.heldForFlume()).isEmpty();
  }

  @Test
  void deliversNewLogsThatHaveTheNumbersOfWipedOnes() throws Exception {
    Site site = site().filled(0, 30);
    interrupt(site, 2);
    for (String file : site.contents().keySet()) {
      if (!file.contains("dateline-takeover")) {
        Files.delete(site.root().resolve(file));
      }
    }

    runToTheEnd(site.filled(20, 50));

    assertThat(backlogStored()).isEqualTo(ids(0, 50));
  }

  @Test
  void goesOnOnceAFailedSinkIsBack() throws Exception {
    Site site = site().filled(0, 50);
    batchesUntilDown = 2;

    run(
        plan(site),
        () -> {
          sink.down = false;
          return storedIds().contains(NEW_EVENT);
        });

    assertThat(backlogStored()).isEqualTo(ids(0, 50));
  }

  @Test
  void refusesASecondChannelInTheSameDirectories() throws Exception {
    Site site = site().filled(0, 10);
    sink.down = true;

    run(
        plan(site),
        () -> {
          assertThatThrownBy(new Agent(plan(site)).start()::join)
              .hasMessageContaining("Another channel also uses " + site.root().toRealPath());
          return true;
        });
  }

  @Test
  void namesItsNotesAsVersionOne() throws Exception {
    Site site = site().filled(0, 10);

    interrupt(site, 1);
    assertThat(notesIn(site))
        .singleElement()
        .matches(name -> name.matches("disk1/dateline-takeover-v1-[0-9a-f-]{36}\\.begun"));
    runToTheEnd(site);

    long millis = Files.getLastModifiedTime(site.root().resolve("disk1/log-3")).toMillis();
    assertThat(notesIn(site)).containsExactly("disk1/dateline-takeover-v1-3-" + millis + ".done");
  }

  @Test
  void reportsDamageAsAnErrorOfTheConfig() throws Exception {
    Site site = site().filled(0, 30);
    Files.delete(site.root().resolve("disk0/log-1"));

    Problems problems = site.agent(new OneEvent(), sink).problems;

    assertThat(problems.hasErrors()).isTrue();
    assertThat(problems.list().toString()).contains("dataDirs", "log-1, which is missing");
  }

  private Site site() throws IOException {
    return new Site(Files.createTempDirectory(dir, "site"), 2);
  }

  private static List<String> notesIn(Site site) throws IOException {
    return site.contents().keySet().stream().filter(name -> name.contains("dateline")).toList();
  }

  private List<Integer> backlogStored() {
    return storedIds().stream().filter(id -> id != NEW_EVENT).toList();
  }

  private void interrupt(Site site, int batches) {
    batchesUntilDown = batches;
    run(plan(site), () -> sink.down);
    sink.down = false;
  }

  private void runToTheEnd(Site site) {
    run(plan(site), () -> !site.files().hasBegun());
  }

  private Plan plan(Site site) {
    TestAgent agent = site.agent(new OneEvent(), sink);
    assertThat(agent.problems.list()).isEmpty();
    return agent.plan.orElseThrow();
  }

  private static void run(Plan plan, Callable<Boolean> until) {
    Agent agent = new Agent(plan);
    CompletableFuture<Void> end = agent.start();
    try {
      await().pollInterval(Duration.ofMillis(5)).atMost(PATIENCE).until(until);
    } finally {
      agent.stop();
      end.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }
  }

  private List<Integer> storedIds() {
    return sink.events().stream().map(event -> FlumeChannel.idOf(event.body())).toList();
  }

  /** Like a topic with one event. */
  private static final class OneEvent implements Source {
    @Override
    public String describe() {
      return "one event";
    }

    @Override
    public Replay replay() {
      return Replay.SHARED;
    }

    @Override
    public Reader open(SourceContext context) {
      byte[] body = ByteBuffer.allocate(Integer.BYTES).putInt(NEW_EVENT).array();
      return new SessionLoop(context) {
        private boolean isSent;

        @Override
        public boolean step() throws InterruptedException {
          return super.step() && !isSent;
        }

        @Override
        protected Optional<Claim> claim() {
          return Optional.of(Claim.resuming("topic", Set.of("0")));
        }

        @Override
        protected void start(Session session) {
          isSent = session.startPositions().get("0").offset() > 0;
        }

        @Override
        protected void read(Session session) {
          session.put(Batch.of("0", Position.at(1), List.of(Event.read(body, 0, 0, Headers.NONE))));
          isSent = true;
        }
      };
    }
  }
}
