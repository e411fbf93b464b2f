package io.dateline.chaos.fault;

import io.dateline.chaos.rig.Extra;
import io.dateline.chaos.rig.Setup;

/** The kinds of fault. */
public enum Kind {
  KILL_LANDER(Target.LANDER, 3, "kill -9 of a landing agent"),
  FREEZE_LANDER(Target.LANDER, 1, "freeze of a landing agent"),
  FENCE_LANDER(Target.LANDER, 2, "freeze of a landing agent until it is taken over"),
  RELOAD_LANDER(Target.LANDER, 1, "reload of a landing agent"),
  LEAVE_AND_JOIN(Target.LANDER, 1, "a landing agent leaves and joins"),
  KILL_TAILER(Target.TAILER, 3, "kill -9 of a tailer"),
  FREEZE_TAILER(Target.TAILER, 2, "freeze of a tailer"),
  RELOAD_TAILER(Target.TAILER, 1, "reload of a tailer"),
  RESTART_TAILER(Target.TAILER, 1, "SIGTERM and restart of a tailer"),
  RENAME_LOG(Target.LOG, 1, "log rotation by renaming"),
  TRUNCATE_LOG(Target.LOG, 1, "log rotation by copy and truncate"),
  KILL_BROKER(Target.BROKER, 2, "kill -9 and restart of a broker"),
  FREEZE_BROKER(Target.BROKER, 1, "freeze of a broker"),
  KILL_DATA_NODE(Target.DATA_NODE, 2, "kill -9 and restart of a DataNode"),
  FREEZE_DATA_NODE(Target.DATA_NODE, 1, "freeze of a DataNode"),
  KILL_NAME_NODE(Target.NAME_NODE, 2, "kill -9 and restart of the active NameNode"),
  FREEZE_NAME_NODE(Target.NAME_NODE, 1, "freeze of the active NameNode"),
  SAFE_MODE(Target.NAME_NODE, 2, "safe mode"),
  LOST_PERMISSION(Target.DIRECTORY, 2, "lost permission"),
  NAME_QUOTA(Target.DIRECTORY, 2, "exhausted name quota"),
  SPACE_QUOTA(Target.DIRECTORY, 2, "exhausted space quota"),
  KILL_CATALOG(Target.CATALOG, 3, "kill -9 and restart of the catalog"),
  FREEZE_CATALOG(Target.CATALOG, 2, "freeze of the catalog"),
  LOST_ANSWERS(Target.CATALOG, 3, "commits whose answers are lost"),
  FREEZE_BUCKET(Target.BUCKET, 3, "freeze of the S3 server"),
  REPAIR(Target.OPERATOR, 1, "a repair that nothing calls for"),
  DELETE_AND_REPAIR(Target.OPERATOR, 1, "a published file is deleted, and repaired"),
  FAIL_OVER(Target.NAME_NODE, 2, "failover of the NameNodes by hand"),
  FENCE_NAME_NODE(
      Target.NAME_NODE, 1, "freeze of the active NameNode until it is killed and replaced"),
  KILL_STANDBY(Target.NAME_NODE, 1, "kill -9 and restart of the standby NameNode"),
  FREEZE_STANDBY(Target.NAME_NODE, 1, "freeze of the standby NameNode"),
  EXPIRE_COLLECTOR(Target.LANDER, 1, "freeze of a collector until its writer has expired"),
  JUMP_LANDER_CLOCK(Target.LANDER_CLOCK, 1, "a landing agent's clock jumps"),
  JUMP_TAILER_CLOCK(Target.TAILER_CLOCK, 1, "a tailer's clock jumps"),
  FILL_LANDER_DISK(Target.LANDER_DISK, 1, "full disk under a channel or spool"),
  FILL_TAILER_DISK(Target.TAILER_DISK, 1, "full disk under a position file"),
  FORGET_ZONE(Target.LANDER, 1, "a start with no time zone, on a host in another"),
  WRONG_ZONE(Target.LANDER, 1, "a reload with another time zone"),
  BREAK_CONFIG(Target.LANDER, 1, "a reload with a typing error"),
  DAMAGE_POSITIONS(Target.TAILER, 1, "kill -9 of a tailer, and a damaged position file"),
  RECOVER(Target.OPERATOR, 1, "a recover while the agents run"),
  DELETE_STAGING(Target.PIPELINE, 1, "the staged files are deleted"),
  DELETE_STATE(Target.PIPELINE, 1, "_dateline is deleted"),
  TEST_IN_GROUP(Target.PIPELINE, 1, "a test with another path joins the group"),
  RENAME_GROUP(Target.PIPELINE, 1, "the group is renamed"),
  MOVE_ROOT(Target.PIPELINE, 1, "the root is moved after kill -9"),
  CLONE_TAILER(Target.PIPELINE, 1, "a tailer's position files are cloned");

  /** What a fault is aimed at. */
  enum Target {
    LANDER,
    TAILER,
    LOG,
    BROKER,
    DATA_NODE,
    NAME_NODE,
    DIRECTORY,
    CATALOG,
    BUCKET,
    OPERATOR,
    LANDER_CLOCK,
    TAILER_CLOCK,
    LANDER_DISK,
    TAILER_DISK,
    /** All of it, so that such a fault comes alone. */
    PIPELINE
  }

  private final Target target;
  private final int weight;
  private final String title;

  Kind(Target target, int weight, String title) {
    this.target = target;
    this.weight = weight;
    this.title = title;
  }

  public String title() {
    return title;
  }

  public boolean deletesState() {
    return this == DELETE_STAGING || this == DELETE_STATE;
  }

  boolean isPossibleIn(Setup setup) {
    return switch (this) {
      case FENCE_LANDER -> !setup.has(Extra.COLLECTORS);
      case EXPIRE_COLLECTOR -> setup.has(Extra.COLLECTORS);
      case FAIL_OVER, FENCE_NAME_NODE, KILL_STANDBY, FREEZE_STANDBY ->
          setup.has(Extra.REPLICATED_HDFS);
      case FORGET_ZONE, WRONG_ZONE, BREAK_CONFIG, DAMAGE_POSITIONS -> setup.has(Extra.SLIPS);
      default -> true;
    };
  }

  Target target() {
    return target;
  }

  int weight() {
    return weight;
  }
}
