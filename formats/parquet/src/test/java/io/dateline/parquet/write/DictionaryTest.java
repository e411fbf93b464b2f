package io.dateline.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DictionaryTest {
  /**
   * Few different bytes, among them those that a key uses for a length, make values that are nearly
   * alike.
   */
  private static final byte[] ALPHABET = {0, 7, -128};

  @Test
  void givesValuesTheSameIdOnlyIfTheyAreTheSame() {
    Random random = new Random(1);
    for (int fixedLength : new int[] {0, 4, 8, 12}) {
      Dictionary dictionary = new Dictionary(fixedLength == 0 ? Integer.BYTES : 0);
      Map<String, Integer> expected = new HashMap<>();
      ColumnRun run = new ColumnRun();
      byte[] bytes = new byte[13];
      for (int i = 0; i < 5000; i++) {
        for (int at = 0; at < bytes.length; at++) {
          bytes[at] = ALPHABET[random.nextInt(4) == 0 ? random.nextInt(ALPHABET.length) : 0];
        }
        int end = 1 + (fixedLength == 0 ? random.nextInt(bytes.length) : fixedLength);
        expected.putIfAbsent(HexFormat.of().formatHex(bytes, 1, end), expected.size());

        run.clear();
        run.addValue(1, end);
        dictionary.lookUp(run, bytes);

        assertThat(run.ids[0]).isEqualTo(expected.get(HexFormat.of().formatHex(bytes, 1, end)));
      }
    }
  }
}
