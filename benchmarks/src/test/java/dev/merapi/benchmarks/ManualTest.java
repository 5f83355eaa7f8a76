package dev.merapi.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compiles and runs each program in the manual: a Java block that declares the class {@code
 * Example}. It must print what its {@code // prints} comments say.
 */
class ManualTest {
  private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\\R(.*?)```");
  private static final Pattern PRINTS = Pattern.compile("// prints (.*)");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"README.md", "docs/getting-started.md", "docs/algorithms.md", "docs/migrating.md"})
  void examplesPrintWhatTheySay(String page) throws Exception {
    // Maven runs tests in the module's folder, and an IDE may run them in the root.
    Path file = Files.exists(Path.of(page)) ? Path.of(page) : Path.of("..", page);
    List<String> programs =
        matches(JAVA_BLOCK, Files.readString(file)).stream()
            .filter(block -> block.contains("class Example"))
            .toList();
    assertThat(programs).isNotEmpty();
    for (String program : programs) {
      assertThat(compileAndRun(program).lines()).isNotEmpty().isEqualTo(matches(PRINTS, program));
    }
  }

  private String compileAndRun(String program) throws IOException, InterruptedException {
    String source = Files.writeString(folder.resolve("Example.java"), program).toString();
    String classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", classPath, source))
        .isZero();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Path errors = folder.resolve("errors");
    Process process =
        new ProcessBuilder(java, "-cp", classPath, "Example")
            .redirectError(errors.toFile())
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(Files.readString(errors)).isZero();
    return output;
  }

  private static List<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
