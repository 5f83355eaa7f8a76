package dev.merapi.integration;

import static dev.merapi.integration.Runs.assertPrecompiled;
import static dev.merapi.integration.Runs.changeHelper;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The application, built by Gradle. */
class GradleIT {
  private static final String START = "-cp build/install/application/lib/* example.Main";

  @Test
  void theProcessorWorksUnderIncrementalCompilation() throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "gradle"))),
        "Gradle is not on the PATH");
    Shell shell = Installation.consumers(Shell.OWN_JDK).in("gradle");
    Checkout.copy("consumers/java/src", shell.folder().resolve("src"));
    shell.run("gradle installDist");
    assertPrecompiled(shell, START);

    changeHelper(shell, ".");
    assertThat(shell.run("gradle --info installDist")).contains("Incremental compilation of");
    assertPrecompiled(shell, START);
  }
}
