package dev.merapi.internal.classes;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/** Proves from time stamps that a file has been as it is since before this process started. */
final class FileAges {
  /** Linux rounds this down, by up to a second, which errs on the safe side. */
  private static final FileTime START =
      FileTime.from(ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH));

  private FileAges() {}

  /** Returns whether a resource is in the runtime image, or in a file that is known to be old. */
  static boolean predatesProcess(URL resource) {
    String address = resource.toString();
    if (address.startsWith("jrt:")) {
      return true;
    }
    if (address.startsWith("jar:")) {
      // The outermost jar counts. Spring Boot writes jar:nested:/app.jar/!BOOT-INF/lib/a.jar!/A.
      String jar = address.substring("jar:".length(), address.indexOf('!'));
      address = jar.startsWith("nested:") ? "file:".concat(jar.substring("nested:".length())) : jar;
    }
    try {
      return address.startsWith("file:") && predates(Path.of(URI.create(address)), START);
    } catch (IOException | IllegalArgumentException unknown) {
      return false;
    }
  }

  /** Returns whether a path has led to the same, unchanged file since some time. */
  static boolean predates(Path file, FileTime time) throws IOException {
    Path real = file.toRealPath();
    return Files.getLastModifiedTime(real).compareTo(time) < 0
        && !(hasChangeTimes(real) && mayHaveChanged(real, time))
        && !mayHaveMoved(real, time)
        && (real.equals(file) || !mayHaveMoved(file, time));
  }

  /** Putting a file, folder or link in another's place changes both it and the folder around it. */
  private static boolean mayHaveMoved(Path path, FileTime since) throws IOException {
    Path folder = path.getParent();
    return folder != null
        && ((Files.getLastModifiedTime(folder).compareTo(since) >= 0 && mayHaveChanged(path, since))
            || mayHaveMoved(folder, since));
  }

  /** Copying can keep a file's time of modification, but not its time of change. */
  private static boolean mayHaveChanged(Path path, FileTime since) throws IOException {
    return !hasChangeTimes(path)
        || since.compareTo(
                (FileTime) Files.getAttribute(path, "unix:ctime", LinkOption.NOFOLLOW_LINKS))
            <= 0;
  }

  private static boolean hasChangeTimes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }
}
