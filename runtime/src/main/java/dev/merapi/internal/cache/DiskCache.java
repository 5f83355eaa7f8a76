package dev.merapi.internal.cache;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Named byte strings in a folder that several processes may share.
 *
 * <p>An entry is written under another name and then renamed, and starts with a checksum of its
 * name and contents, so a reader sees all of it or nothing. Drivers trust what they are handed from
 * here, so a folder that another user could write to is not used. Every failure is a miss.
 */
public final class DiskCache {
  private static final long DEFAULT_CAPACITY = 128L << 20;
  private static final int CHECKSUM_BYTES = Long.BYTES;

  private final @Nullable Path folder;
  private final long capacity;

  /** A cache of so many bytes in a folder, or with none, one that holds nothing. */
  public DiskCache(@Nullable Path folder, long capacity) {
    this.folder = folder;
    this.capacity = capacity;
  }

  /** The cache under the folder that {@code merapi.cache} names, or the system's usual one. */
  public static DiskCache standard() {
    String setting = System.getProperty("merapi.cache");
    if ("off".equals(setting)) {
      return new DiskCache(null, 0);
    }
    try {
      Path parent = setting == null ? systemFolder().resolve("merapi") : Path.of(setting);
      return new DiskCache(parent.resolve("devices"), DEFAULT_CAPACITY);
    } catch (InvalidPathException e) {
      return new DiskCache(null, 0);
    }
  }

  private static Path systemFolder() {
    String system = System.getProperty("os.name", "");
    String variable =
        System.getenv(system.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
    if (variable != null && !variable.isEmpty()) {
      return Path.of(variable);
    }
    String home = System.getProperty("user.home", "");
    return Path.of(home, system.startsWith("Mac") ? "Library/Caches" : ".cache");
  }

  /** Whether it may hold anything. */
  public boolean isOn() {
    return folder != null;
  }

  /** What was last written under this name, or null. */
  public byte @Nullable [] read(String name) {
    if (folder == null) {
      return null;
    }
    File file = folder.resolve(name).toFile();
    try {
      if (!file.isFile() || file.length() > capacity || !isPrivate(folder)) {
        return null;
      }
      byte[] entry = Files.readAllBytes(file.toPath());
      if (entry.length < CHECKSUM_BYTES) {
        return null;
      }
      byte[] contents = Arrays.copyOfRange(entry, CHECKSUM_BYTES, entry.length);
      if (ByteBuffer.wrap(entry).getLong() != checksum(name, contents)) {
        return null;
      }
      file.setLastModified(System.currentTimeMillis());
      return contents;
    } catch (IOException | SecurityException e) {
      return null;
    }
  }

  /** Stores an entry if it can, and drops the least recently used ones beyond the capacity. */
  public void write(String name, byte[] contents) {
    if (folder == null) {
      return;
    }
    ByteBuffer entry = ByteBuffer.allocate(CHECKSUM_BYTES + contents.length);
    entry.putLong(checksum(name, contents)).put(contents);
    try {
      create(folder);
      if (!isPrivate(folder)) {
        return;
      }
      Path draft = Files.createTempFile(folder, name, ".draft");
      try {
        Files.write(draft, entry.array());
        Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      trim(folder);
    } catch (IOException | SecurityException e) {
      // A full disk or a read-only folder only costs the next run some time.
    }
  }

  private static long checksum(String name, byte[] contents) {
    CRC32 checksum = new CRC32();
    checksum.update(name.getBytes(StandardCharsets.UTF_8));
    checksum.update(contents);
    return (long) contents.length << Integer.SIZE | checksum.getValue();
  }

  private static void create(Path folder) throws IOException {
    if (hasPermissions(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectories(folder);
    }
  }

  private static boolean isPrivate(Path folder) throws IOException {
    if (!hasPermissions(folder)) {
      return true;
    }
    PosixFileAttributes attributes = Files.readAttributes(folder, PosixFileAttributes.class);
    return attributes.owner().getName().equals(System.getProperty("user.name"))
        && !attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)
        && !attributes.permissions().contains(PosixFilePermission.OTHERS_WRITE);
  }

  private static boolean hasPermissions(Path folder) {
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** Also disposes, in time, of the drafts of processes that were killed while writing. */
  private void trim(Path folder) {
    record Entry(File file, long used, long size) {}
    File[] files = folder.toFile().listFiles();
    List<Entry> entries = new ArrayList<>();
    for (File file : files == null ? new File[0] : files) {
      entries.add(new Entry(file, file.lastModified(), file.length()));
    }
    entries.sort(Comparator.comparingLong(Entry::used).reversed());
    long total = 0;
    for (Entry entry : entries) {
      total += entry.size();
      if (total > capacity) {
        entry.file().delete();
      }
    }
  }
}
