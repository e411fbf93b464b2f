package io.dateline.chaos.rig;

/** What a run may have beyond the plain pipeline and its faults. */
public enum Extra {
  COMPACT,
  REPAIR,
  REPLICATED_KAFKA,
  REPLICATED_HDFS,
  COLLECTORS,
  CLOCKS,
  FULL_DISKS,
  SLIPS,
  DENSE
}
