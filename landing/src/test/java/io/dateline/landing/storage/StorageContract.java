package io.dateline.landing.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the ledger assumes of every {@link Storage}. */
public abstract class StorageContract {
  protected abstract Storage storage();

  /** An absolute directory of this test's own. */
  protected abstract String root();

  protected String write(String name, String text) throws IOException {
    Storage.Output output = storage().create(root() + name);
    output.write(text.getBytes(UTF_8), 0, text.length());
    output.finish();
    return root() + name;
  }

  protected String read(String name) throws IOException {
    try (InputStream in = storage().open(root() + name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  public void createNeverOverwrites() throws IOException {
    String path = write("/file", "kept");
    assertThatThrownBy(() -> write("/file", "other"))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(path);
    assertThat(read("/file")).isEqualTo("kept");
  }

  @Test
  public void whatIsMissingIsEmptyOrNamed() throws IOException {
    storage().delete(root() + "/missing");
    assertThat(storage().list(root() + "/missing")).isEmpty();
    assertThatThrownBy(() -> read("/missing"))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("/missing");
  }

  @Test
  public void aFileExistsUntilItIsDeleted() throws IOException {
    String path = write("/d/file", "");
    assertThat(storage().exists(path)).isTrue();

    storage().delete(path);

    assertThat(storage().exists(path)).isFalse();
  }

  @Test
  public void onlyFilesHaveLengths() throws IOException {
    write("/d/file", "four");
    write("/d/empty", "");
    write("/d/below/file", "1");
    assertThat(storage().lengths(root() + "/d")).isEqualTo(Map.of("file", 4L, "empty", 0L));
    assertThat(storage().lengths(root() + "/missing")).isEmpty();
  }

  @Test
  public void aMoveMakesParentsAndIsHarmlessToRepeatAfterTheTargetIsTakenAway() throws IOException {
    String staged = write("/staging/file", "events");
    String name = "/table=a%2Fb #1/day/file";
    storage().move(staged, root() + name);
    assertThat(read(name)).isEqualTo("events");
    assertThat(storage().list(root())).contains("table=a%2Fb #1");

    storage().delete(root() + name);
    storage().move(staged, root() + name);
    assertThatThrownBy(() -> read(name)).isInstanceOf(NoSuchFileException.class);
  }
}
