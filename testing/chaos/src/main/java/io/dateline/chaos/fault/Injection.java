package io.dateline.chaos.fault;

import io.dateline.chaos.rig.Agent;
import io.dateline.chaos.rig.NameNodes;
import io.dateline.chaos.rig.Node;
import io.dateline.chaos.rig.Rig;
import io.dateline.chaos.rig.Wait;
import io.dateline.testkit.IcebergCatalog;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** Injects one fault at its time, and ends it. The result says whether it hit. */
public final class Injection implements Callable<Boolean> {
  private static final Duration MAX_WAIT_FOR_TAKEOVER = Duration.ofSeconds(45);
  private static final Duration MAX_WAIT_FOR_NEWS = Duration.ofSeconds(5);

  /** The sinks' {@code writerTimeout}, and time for another agent to notice. */
  private static final Duration EXPIRY = Duration.ofSeconds(20);

  private static final int ANSWERS_TO_LOSE = 3;

  private final Rig rig;
  private final Operator operator;
  private final Fault fault;
  private final Consumer<String> journal;
  private final Signals signals;

  public Injection(Rig rig, Operator operator, Fault fault, Consumer<String> journal) {
    this.rig = rig;
    this.operator = operator;
    this.fault = fault;
    this.journal = entry -> journal.accept(fault.kind() + ": " + entry);
    this.signals = new Signals(fault, this.journal);
  }

  @Override
  public Boolean call() throws IOException, InterruptedException {
    Thread.sleep(fault.startMillis());
    boolean hit = inject();
    if (!hit) {
      journal.accept("missed, and does not count");
    }
    return hit;
  }

  private boolean inject() throws IOException, InterruptedException {
    return switch (fault.kind()) {
      case KILL_LANDER -> signals.kill(lander().node());
      case FREEZE_LANDER -> signals.freeze(lander().node());
      case FENCE_LANDER -> freezeUntilTakenOver(lander().node());
      case EXPIRE_COLLECTOR -> freezeUntilExpired(lander().node());
      case RELOAD_LANDER -> reload(lander());
      case LEAVE_AND_JOIN -> signals.terminate(lander().node());
      case KILL_TAILER -> signals.kill(tailer().node());
      case FREEZE_TAILER -> signals.freeze(tailer().node());
      case RELOAD_TAILER -> reload(tailer());
      case RESTART_TAILER -> signals.terminate(tailer().node());
      case RENAME_LOG -> rotated(rig.logs().get(fault.victim()).rename());
      case TRUNCATE_LOG -> rotated(rig.logs().get(fault.victim()).copyAndTruncate());
      case KILL_BROKER -> signals.kill(broker());
      case FREEZE_BROKER -> signals.freeze(broker());
      case KILL_DATA_NODE -> signals.kill(dataNode());
      case FREEZE_DATA_NODE -> signals.freeze(dataNode());
      case KILL_NAME_NODE -> killActive(nameNodes());
      case FREEZE_NAME_NODE -> signals.freeze(nameNodes().active());
      case FENCE_NAME_NODE -> freezeUntilReplaced(nameNodes());
      case KILL_STANDBY -> signals.kill(nameNodes().standby());
      case FREEZE_STANDBY -> signals.freeze(nameNodes().standby());
      case FAIL_OVER -> failOver(nameNodes());
      case SAFE_MODE -> refusals().safeMode();
      case LOST_PERMISSION -> refusals().lostPermission();
      case NAME_QUOTA -> refusals().nameQuota();
      case SPACE_QUOTA -> refusals().spaceQuota();
      case KILL_CATALOG -> signals.kill(rig.stores().catalog().server());
      case FREEZE_CATALOG -> signals.freeze(rig.stores().catalog().server());
      case LOST_ANSWERS -> loseAnswers(rig.stores().catalog().client());
      case FREEZE_BUCKET -> signals.freeze(rig.stores().bucket().server());
      case JUMP_LANDER_CLOCK -> new HostFaults(lander(), fault, journal).jumpClock();
      case JUMP_TAILER_CLOCK -> new HostFaults(tailer(), fault, journal).jumpClock();
      case FILL_LANDER_DISK -> new HostFaults(lander(), fault, journal).fillDisk();
      case FILL_TAILER_DISK -> new HostFaults(tailer(), fault, journal).fillDisk();
      case REPAIR -> operator.repairNeedlessly(lander(), journal);
      case DELETE_AND_REPAIR -> operator.deleteAndRepair(lander(), journal);
      case RECOVER -> operator.recoverNeedlessly(lander(), journal);
      case FORGET_ZONE -> new ConfigSlips(lander(), signals).forgetZone();
      case WRONG_ZONE -> new ConfigSlips(lander(), signals).setWrongZone();
      case BREAK_CONFIG -> new ConfigSlips(lander(), signals).mistype();
      case DAMAGE_POSITIONS -> new ConfigSlips(tailer(), signals).damagePositions();
      case DELETE_STAGING -> new PipelineSlips(rig, signals).deleteStaging();
      case DELETE_STATE -> new PipelineSlips(rig, signals).deleteState();
      case TEST_IN_GROUP -> new PipelineSlips(rig, signals).runTestInGroup();
      case RENAME_GROUP -> new PipelineSlips(rig, signals).renameGroup();
      case MOVE_ROOT -> new PipelineSlips(rig, signals).moveRoot();
      case CLONE_TAILER -> new PipelineSlips(rig, signals).cloneTailer();
    };
  }

  private Refusals refusals() {
    return new Refusals(rig.stores(), fault, journal);
  }

  private boolean loseAnswers(IcebergCatalog catalog) throws IOException, InterruptedException {
    catalog.loseAnswers(ANSWERS_TO_LOSE);
    journal.accept("the catalog will lose " + ANSWERS_TO_LOSE + " answers");
    Wait.until("commits whose answers are lost", () -> catalog.answersToLose() == 0);
    return true;
  }

  private boolean killActive(NameNodes nameNodes) throws IOException, InterruptedException {
    return nameNodes.hasStandby()
        ? signals.kill(nameNodes.active(), nameNodes::promoteStandby)
        : signals.kill(nameNodes.active());
  }

  /** As a failover controller does, which fences a NameNode by killing it. */
  private boolean freezeUntilReplaced(NameNodes nameNodes)
      throws IOException, InterruptedException {
    signals.stall(nameNodes.active());
    Thread.sleep(fault.holdMillis());
    return killActive(nameNodes);
  }

  private boolean failOver(NameNodes nameNodes) throws InterruptedException {
    nameNodes.failOver();
    journal.accept(nameNodes.active().name() + " is active");
    return true;
  }

  private boolean freezeUntilTakenOver(Node node) throws IOException, InterruptedException {
    signals.stall(node);
    Takeover takeover = new Takeover(node, rig.landers());
    boolean takenOver = Wait.atMost(MAX_WAIT_FOR_TAKEOVER, takeover::isComplete);
    if (takenOver) {
      journal.accept("others have claimed the partitions of " + node.name());
    }
    return signals.thaw(node) && takenOver;
  }

  /** It hits if the collector wakes to find that another has fenced it. */
  private boolean freezeUntilExpired(Node node) throws IOException, InterruptedException {
    signals.stall(node);
    Node.Log log = node.logFromNow();
    Thread.sleep(EXPIRY.toMillis());
    // It finds its staged files gone, unless it has nothing to sync before its next commit.
    return signals.thaw(node)
        && Wait.atMost(
            MAX_WAIT_FOR_NEWS,
            () -> log.contains("File does not exist") || log.contains("Another has taken over"));
  }

  private boolean reload(Agent agent) throws IOException, InterruptedException {
    signals.provoke(agent.node(), agent::changeConfig, ConfigSlips.RELOADED);
    return true;
  }

  private boolean rotated(boolean heldLines) {
    journal.accept("rotated the log of " + tailer().node().name());
    return heldLines;
  }

  private Agent lander() {
    return rig.landers().get(fault.victim());
  }

  private Agent tailer() {
    return rig.tailers().get(fault.victim());
  }

  private Node broker() {
    return rig.kafka().orElseThrow().brokers().get(fault.victim());
  }

  private Node dataNode() {
    return rig.stores().hdfs().dataNodes().get(fault.victim());
  }

  private NameNodes nameNodes() {
    return rig.stores().hdfs().nameNodes();
  }
}
