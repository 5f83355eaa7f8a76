package dev.merapi.integration;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** The repository that the tests run in. */
final class Checkout {
  /** Maven runs tests in the module's folder, and an IDE may run them in the root. */
  static final Path ROOT =
      Path.of(Files.exists(Path.of("consumers")) ? "" : "..").toAbsolutePath().normalize();

  private Checkout() {}

  /** The files under a folder, less what a build or git made. */
  static List<Path> files(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
            return inner.equals(folder) || isSource(inner)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() && isSource(file)) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    files.sort(null);
    return files;
  }

  private static boolean isSource(Path path) {
    String name = path.getFileName().toString();
    return name.equals(".mvn") || !(name.equals("target") || name.startsWith("."));
  }

  /** Copies a folder of the repository, and returns the copy. */
  static Path copy(String folder, Path destination) throws IOException {
    Path source = ROOT.resolve(folder);
    for (Path file : files(source)) {
      Path copy = destination.resolve(source.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    return destination;
  }
}
