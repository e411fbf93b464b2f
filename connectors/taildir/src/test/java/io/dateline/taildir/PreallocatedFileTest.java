package io.dateline.taildir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreallocatedFileTest {
  @TempDir Path dir;

  @Test
  void takesTurnsBetweenTwoFilesThatHaveRoomForMore() throws IOException {
    Set<Object> inodes = new HashSet<>();
    for (int length : new int[] {50_000, 10, 3, 9000, 20}) {
      replace("x".repeat(length));

      assertThat(Files.readString(dir.resolve("state")).stripTrailing()).hasSize(length);
      assertThat(Files.size(dir.resolve("state"))).isEqualTo(length + (16 << 10));
      inodes.add(Files.getAttribute(dir.resolve("state"), "unix:ino"));
    }
    assertThat(inodes).hasSize(2);
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("state", "state.spare");
  }

  @Test
  void aFailedVersionLeavesTheLastOneAlsoAfterACrashAtTheLink() throws IOException {
    replace("one");
    Files.createLink(dir.resolve("state.former"), dir.resolve("state"));
    replace("two");

    assertThatIOException()
        .isThrownBy(
            () ->
                new PreallocatedFile(dir.resolve("state"))
                    .replace(
                        out -> {
                          out.write('t');
                          throw new IOException("injected fault");
                        }));

    assertThat(Files.readString(dir.resolve("state")).strip()).isEqualTo("two");
  }

  private void replace(String text) throws IOException {
    new PreallocatedFile(dir.resolve("state")).replace(out -> out.write(text.getBytes(UTF_8)));
  }

  @Test
  void takesUpTheSpareAfterACrashBetweenTheMoves() throws IOException {
    replace("one");
    replace("two");
    Path former = Files.move(dir.resolve("state.spare"), dir.resolve("state.former"));
    Path sameBlocks = Files.createLink(dir.resolve("other name"), former);

    replace("three");

    assertThat(Files.readString(sameBlocks).strip()).isEqualTo("three");
  }
}
