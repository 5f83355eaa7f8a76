package dev.merapi.integration;

import static dev.merapi.integration.Runs.classPath;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels in Kotlin and Scala. Each project prints a line for any idiom that goes wrong. */
class LanguagesIT {
  @ParameterizedTest
  @CsvSource({"kotlin, example.MainKt", "scala, example.Main", "scala3, example.Main"})
  void everyIdiomAgreesWithTheJvm(String project, String mainClass) throws Exception {
    Shell shell = Installation.consumers(Shell.OWN_JDK);
    shell.run("mvn package --projects " + project);
    assertThat(shell.run("java " + classPath(project) + mainClass))
        .doesNotContain("differs", "Exception")
        .contains("40 and 13.0", "agrees");
  }
}
