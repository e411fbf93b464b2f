package io.dateline.chaos.fault;

/**
 * One planned fault.
 *
 * @param victim which of the agents, logs, directories or replicas
 * @param startMillis since the start of its round
 * @param holdMillis how long a process stays down or frozen, or HDFS or a disk goes on refusing
 * @param skewSeconds how far ahead of the true time a clock is set
 */
public record Fault(Kind kind, int victim, int startMillis, int holdMillis, int skewSeconds) {
  Fault(Kind kind, int victim, int startMillis, int holdMillis) {
    this(kind, victim, startMillis, holdMillis, 0);
  }
}
