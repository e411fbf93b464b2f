package io.dateline.fuzz;

import io.dateline.avro.WireTarget;
import io.dateline.engine.channel.file.CursorTarget;
import io.dateline.engine.channel.file.SegmentTarget;
import io.dateline.engine.config.ConfigFileTarget;
import io.dateline.engine.plan.PlannerTarget;
import io.dateline.kafka.record.FlumeDatumTarget;
import io.dateline.kafka.sink.PositionFormatTarget;
import io.dateline.landing.ledger.RecordFormatTarget;
import io.dateline.landing.path.PathTemplateTarget;
import io.dateline.parquet.write.RegularRowsTarget;
import io.dateline.taildir.FlumePositionsTarget;
import io.dateline.taildir.SourceStateTarget;
import io.dateline.time.JsonScanTarget;
import io.dateline.time.TimeTextTarget;
import java.nio.file.Path;
import java.util.Locale;

/** Every target. Each lives in its parser's package, so that the product exposes nothing for it. */
enum Target {
  PATH_TEMPLATE(PathTemplateTarget.class),
  CHANNEL_LOG(SegmentTarget.class),
  CHANNEL_CURSOR(CursorTarget.class),
  TAILDIR_POSITIONS(SourceStateTarget.class),
  FLUME_POSITIONS(FlumePositionsTarget.class),
  KAFKA_POSITIONS(PositionFormatTarget.class),
  LEDGER_RECORD(RecordFormatTarget.class),
  TIME_TEXT(TimeTextTarget.class),
  JSON_SCAN(JsonScanTarget.class),
  PARQUET_ROWS(RegularRowsTarget.class),
  AVRO_WIRE(WireTarget.class),
  AVRO_DATUM(FlumeDatumTarget.class),
  CONFIG_FILE(ConfigFileTarget.class),
  CONFIG_CHECK(PlannerTarget.class);

  private final Class<? extends FuzzTarget> type;

  Target(Class<? extends FuzzTarget> type) {
    this.type = type;
  }

  FuzzTarget create() throws ReflectiveOperationException {
    return type.getConstructor().newInstance();
  }

  /** Jazzer puts each input that fails here, where the tests replay it from then on. */
  Path failedInputs() {
    return Workspace.checkout().resolve("testing/fuzz/failed/" + this);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
