package dev.merapi.internal.classes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no times of change")
class FileAgesTest {
  @TempDir Path folder;
  private Path file;
  private FileTime start;

  @BeforeEach
  void installTwoVersions() throws IOException {
    for (String version : new String[] {"one", "two"}) {
      Files.writeString(Files.createDirectory(folder.resolve(version)).resolve("A"), version);
    }
    file = Files.createSymbolicLink(folder.resolve("current"), Path.of("one")).resolve("A");
    Path clock = folder.resolve("clock");
    FileTime installed = Files.getLastModifiedTime(Files.writeString(clock, "tick"));
    do {
      start = Files.getLastModifiedTime(Files.writeString(clock, "tock"));
    } while (start.equals(installed));
  }

  @Test
  void trustsAFileThatWasLeftAlone() throws IOException {
    Files.writeString(file.resolveSibling("neighbour"), "new");
    assertThat(FileAges.predates(file, start)).isTrue();
  }

  @Test
  void doubtsAFileThatKeptItsDate() throws IOException {
    Files.setLastModifiedTime(Files.writeString(file, "new"), FileTime.fromMillis(0));
    assertThat(FileAges.predates(file, start)).isFalse();
  }

  @Test
  void doubtsAFolderThatWasSwapped() throws IOException {
    Files.move(folder.resolve("one"), folder.resolve("old"));
    Files.move(folder.resolve("two"), folder.resolve("one"));
    assertThat(FileAges.predates(file, start)).isFalse();
  }

  @Test
  void doubtsALinkThatWasRedirected() throws IOException {
    Files.delete(file.getParent());
    Files.createSymbolicLink(file.getParent(), Path.of("two"));
    assertThat(FileAges.predates(file, start)).isFalse();
  }
}
