package io.dateline.taildir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class FlumePositionsTest {
  @Test
  void aDamagedNameIsRefusedWhateverWasReadBefore() throws IOException {
    String file = "[{\"inode\":7,\"pos\":0,\"file\":\"/logs/a.log\"}]";
    byte[] damaged = file.replace("pos", "\u00ffpos").getBytes(ISO_8859_1);

    assertThat(FlumePositions.decode(file.getBytes(ISO_8859_1))).hasSize(1);
    assertThatIOException().isThrownBy(() -> FlumePositions.decode(damaged));
  }
}
