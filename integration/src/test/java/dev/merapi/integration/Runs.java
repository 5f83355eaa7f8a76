package dev.merapi.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs of the consumers' application, which prints "agrees" if the device and the JVM do. */
final class Runs {
  private Runs() {}

  /** Asserts that the application agrees, without translating any of its kernels. */
  static void assertPrecompiled(Shell shell, String javaArguments)
      throws IOException, InterruptedException {
    assertThat(agreeing(shell, javaArguments))
        .containsPattern("load precompiled .* Main.sum")
        .doesNotContainPattern("(?m)^translate .* Main");
  }

  /** Asserts that the application agrees, and returns what it printed, with its profile. */
  static String agreeing(Shell shell, String javaArguments)
      throws IOException, InterruptedException {
    String output = shell.run("java -Dmerapi.profile=summary " + javaArguments);
    assertThat(output.lines()).contains("agrees");
    return output;
  }

  /** The options that put a Maven project's jar and libraries on the class path. */
  static String classPath(String project) {
    return "-cp " + project + "/target/application.jar:" + project + "/target/lib/* ";
  }

  /** Changes what the application's helper computes. */
  static void changeHelper(Shell shell, String project) throws IOException {
    Path helper = shell.folder().resolve(project + "/src/main/java/example/Helper.java");
    String source = Files.readString(helper);
    assertThat(source).contains("value * value");
    Files.writeString(helper, source.replace("value * value", "value + 1"));
  }
}
