package io.dateline.chaos.fault;

import io.dateline.chaos.rig.Breakdown;
import io.dateline.chaos.rig.Node;
import io.dateline.chaos.rig.Wait;
import java.io.IOException;
import java.util.function.Consumer;

/** Kills, stops and freezes processes, and brings them back after a fault's hold. */
record Signals(Fault fault, Consumer<String> journal) {
  /** What happens while a process is down. */
  interface Step {
    void take() throws IOException, InterruptedException;
  }

  boolean kill(Node node) throws IOException, InterruptedException {
    return kill(node, () -> {});
  }

  boolean kill(Node node, Step meanwhile) throws IOException, InterruptedException {
    node.kill();
    journal.accept("killed " + node.name());
    meanwhile.take();
    return startAgain(node);
  }

  boolean terminate(Node node) throws IOException, InterruptedException {
    stop(node);
    return startAgain(node);
  }

  void stop(Node node) throws IOException, InterruptedException {
    journal.accept("stopping " + node.name());
    int code = node.terminate();
    journal.accept(node.name() + " exited with " + code);
    // 1 says that it could not publish everything, which another fault of the round can cause.
    if (code > 1) {
      throw new Breakdown(
          "%s exited with %d on SIGTERM. See %s".formatted(node.name(), code, node.logFile()));
    }
  }

  boolean startAgain(Node node) throws IOException, InterruptedException {
    Thread.sleep(fault.holdMillis());
    node.startAgain();
    journal.accept("started " + node.name() + ", with " + node.logFile().getFileName());
    return true;
  }

  boolean freeze(Node node) throws IOException, InterruptedException {
    stall(node);
    return thaw(node);
  }

  void stall(Node node) throws IOException, InterruptedException {
    node.freeze();
    journal.accept("froze " + node.name());
  }

  boolean thaw(Node node) throws IOException, InterruptedException {
    Thread.sleep(fault.holdMillis());
    node.thaw();
    journal.accept("thawed " + node.name());
    return true;
  }

  /** Takes a step, and waits until an agent has logged its answer to it. */
  void provoke(Node node, Step step, String answer) throws IOException, InterruptedException {
    Node.Log log = node.logFromNow();
    step.take();
    Wait.until(
        node.name() + " to log \"" + answer + "\"",
        () -> {
          node.requireAlive();
          return log.contains(answer);
        });
    journal.accept(node.name() + " has logged: " + answer);
  }
}
