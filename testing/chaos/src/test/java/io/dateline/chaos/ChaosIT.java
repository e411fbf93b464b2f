package io.dateline.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS;

import io.dateline.chaos.fault.Kind;
import io.dateline.chaos.rig.Setup;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChaosIT {
  @Test
  void aMinuteOfFaultsBreaksNoGuarantee(@TempDir(cleanup = ON_SUCCESS) Path dir) throws Exception {
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);

    Report report =
        Campaign.run(
            new Goal(
                Setup.PLAIN,
                EnumSet.allOf(Kind.class),
                1,
                Duration.ofMinutes(1),
                15,
                200_000,
                Goal.DEFAULT_RATE),
            dir,
            out);

    report.print(out);
    assertThat(report.violations().counts())
        .as("%s; the journal is in %s", report.violations().examples(), dir)
        .isEmpty();
    assertThat(report.faults()).isGreaterThanOrEqualTo(15);
    assertThat(report.markers()).isGreaterThanOrEqualTo(8);
    assertThat(report.lateEvents()).isPositive();
  }
}
