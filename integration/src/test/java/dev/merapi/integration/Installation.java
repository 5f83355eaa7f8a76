package dev.merapi.integration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Merapi's packaged artifacts, in a Maven repository of the tests' own. */
final class Installation {
  /** Leaves out the modules that no application depends on, and the compiling of tests. */
  static final String INSTALL =
      "mvn install -Prelease -Dmaven.test.skip --projects algorithms,processor --also-make";

  private static Path work;
  private static Path repository;

  private Installation() {}

  /** The repository into which a copy of the checkout is installed, at the first call. */
  static synchronized Path repository() throws IOException, InterruptedException {
    if (repository == null) {
      Path fresh = newRepository();
      new Shell(Checkout.copy("", newFolder("checkout")), Shell.OWN_JDK, fresh).run(INSTALL);
      repository = fresh;
    }
    return repository;
  }

  /** A shell in a new copy of the folder {@code consumers}. */
  static Shell consumers(Path jdk) throws IOException, InterruptedException {
    return new Shell(Checkout.copy("consumers", newFolder("consumers")), jdk, repository());
  }

  /** A repository without Merapi. Its other groups are links to the user's, to share downloads. */
  static Path newRepository() throws IOException {
    Path usual = Path.of(System.getProperty("user.home"), ".m2", "repository");
    Path shared = Path.of(System.getProperty("maven.repo.local", usual.toString()));
    Path fresh = newFolder("repository");
    try (Stream<Path> groups = Files.list(shared.toAbsolutePath())) {
      for (Path group : groups.filter(path -> !path.endsWith("dev")).toList()) {
        Files.createSymbolicLink(fresh.resolve(group.getFileName()), group);
      }
    }
    return fresh;
  }

  /** A new folder, which is kept to be looked at until the next {@code mvn clean}. */
  static synchronized Path newFolder(String name) throws IOException {
    if (work == null) {
      Path target = Files.createDirectories(Checkout.ROOT.resolve("integration/target"));
      work = Files.createTempDirectory(target, "work");
    }
    return Files.createTempDirectory(work, name);
  }

  /** This JDK, and those that the property {@code merapi.jdks} lists between commas. */
  static List<Path> jdks() {
    Stream<Path> others =
        Stream.of(System.getProperty("merapi.jdks", "").split(","))
            .filter(home -> !home.isEmpty())
            .map(Path::of);
    return Stream.concat(Stream.of(Shell.OWN_JDK), others).toList();
  }
}
