package dev.merapi.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  private static final byte[] CONTENTS = {1, 2, 3, 4, 5, 6, 7, 8, 9};

  @TempDir Path parent;

  private DiskCache cache(long capacity) {
    return new DiskCache(parent.resolve("cache"), capacity);
  }

  @Test
  void readsWhatWasWritten() {
    assertThat(cache(100).read("a")).isNull();
    cache(100).write("a", CONTENTS);
    assertThat(cache(100).read("a")).isEqualTo(CONTENTS);
  }

  @Test
  void anyDamageIsAMiss() throws IOException {
    cache(100).write("a", CONTENTS);
    Path file = parent.resolve("cache/a");
    byte[] entry = Files.readAllBytes(file);
    for (int i = 0; i < entry.length; i++) {
      byte[] flipped = entry.clone();
      flipped[i] ^= 1;
      Files.write(file, flipped);
      assertThat(cache(100).read("a")).isNull();
      Files.write(file, Arrays.copyOf(entry, i));
      assertThat(cache(100).read("a")).isNull();
    }
    Files.write(parent.resolve("cache/b"), entry);
    assertThat(cache(100).read("b")).as("another name's entry").isNull();
  }

  @Test
  void dropsTheLeastRecentlyUsedAndAbandonedDrafts() throws IOException {
    DiskCache cache = cache(40);
    cache.write("a", CONTENTS);
    cache.write("b", CONTENTS);
    Files.write(parent.resolve("cache/c.draft"), CONTENTS);
    for (String name : List.of("a", "b", "c.draft")) {
      Files.setLastModifiedTime(
          parent.resolve("cache").resolve(name),
          FileTime.fromMillis(name.charAt(0) == 'c' ? 1000 : 2000));
    }
    assertThat(cache.read("a")).isNotNull();
    cache.write("d", CONTENTS);
    assertThat(parent.resolve("cache").toFile().list()).containsExactlyInAnyOrder("a", "d");
  }

  @Test
  void aFolderThatCannotBeMadeIsAMiss() throws IOException {
    Files.write(parent.resolve("cache"), CONTENTS);
    cache(100).write("a", CONTENTS);
    assertThat(cache(100).read("a")).isNull();
  }

  @Test
  void isPrivateOrNotUsed() throws IOException {
    assumeTrue(
        parent.getFileSystem().supportedFileAttributeViews().contains("posix"),
        "this file system has no POSIX permissions");
    Path folder = parent.resolve("cache");
    cache(100).write("a", CONTENTS);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(cache(100).read("a")).isNull();
  }

  @Test
  void readersSeeWholeEntriesWhileOthersWrite() {
    cache(1 << 20).write("a", new byte[0]);
    IntStream.range(0, 100)
        .parallel()
        .forEach(
            round -> {
              cache(1 << 20).write("a", new byte[round * 100]);
              assertThat(cache(1 << 20).read("a")).isNotNull();
            });
  }
}
