package dev.merapi.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** What {@code mvn install} leaves in a repository. */
class ArtifactsIT {
  private static final String GROUP = "dev/merapi";

  @Test
  void aCloneOfAGitUrlInstallsTheSameBytes() throws Exception {
    Path origin = Checkout.copy("", Installation.newFolder("origin"));
    Shell shell = new Shell(origin, Shell.OWN_JDK, Installation.newRepository());
    shell.run("git init --quiet");
    shell.run("git add .");
    shell.run(
        "git -c user.name=Test -c user.email=test@example.com -c commit.gpgSign=false commit --quiet -m Test");
    shell.run("git clone --quiet file://$PWD clone");
    shell.in("clone").run(Installation.INSTALL);

    List<Path> artifacts = artifacts(Installation.repository());
    assertThat(artifacts(shell.repository())).isNotEmpty().isEqualTo(artifacts);
    for (Path artifact : artifacts) {
      assertThat(shell.repository().resolve(artifact))
          .hasSameBinaryContentAs(Installation.repository().resolve(artifact));
    }
  }

  @Test
  void eachJarHasSourcesAndJavadoc() throws Exception {
    List<String> artifacts =
        artifacts(Installation.repository()).stream().map(Path::toString).toList();
    assertThat(artifacts)
        .filteredOn(name -> name.endsWith("SNAPSHOT.jar"))
        .hasSizeGreaterThanOrEqualTo(5)
        .allSatisfy(
            jar ->
                assertThat(artifacts)
                    .contains(
                        jar.replace(".jar", "-sources.jar"), jar.replace(".jar", "-javadoc.jar")));
    assertThat(entriesOfRuntime("sources")).contains("dev/merapi/Gpu.java");
    assertThat(entriesOfRuntime("javadoc"))
        .anyMatch(name -> name.endsWith("dev/merapi/Gpu.html"))
        .noneMatch(name -> name.contains("/internal/"));
  }

  private static List<Path> artifacts(Path repository) throws IOException {
    return Checkout.files(repository.resolve(GROUP)).stream()
        .filter(file -> file.toString().matches(".*[.](jar|pom)"))
        .map(repository::relativize)
        .toList();
  }

  private static List<String> entriesOfRuntime(String classifier) throws Exception {
    String jar =
        "/merapi-runtime/0.1.0-SNAPSHOT/merapi-runtime-0.1.0-SNAPSHOT-" + classifier + ".jar";
    try (ZipFile zip = new ZipFile(Installation.repository().resolve(GROUP + jar).toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }
}
