package dev.merapi.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every example on every page of the manual is run. One that declares the class {@code Example} is
 * a program, which must print what its {@code // prints} comments say. Any other must be an excerpt
 * from a test, such as {@link ExcerptsTest}, or from a project in {@code consumers}.
 */
class ManualTest {
  private static final Pattern BLOCK =
      Pattern.compile("(?s)```(?:java|kotlin|scala|groovy|xml)\\R(.*?)```");
  private static final Pattern PRINTS = Pattern.compile("// prints (.*)");

  private record Example(Path page, String code) {
    boolean isProgram() {
      return code.contains("class Example");
    }

    /** Its paragraphs, or the single lines of one that is no list of Java statements. */
    Stream<String> parts() {
      return Stream.of(code.split("\\R\\R"))
          .flatMap(
              part -> part.contains(";") || part.startsWith("<") ? Stream.of(part) : part.lines());
    }

    @Override
    public String toString() {
      return page.getFileName().toString();
    }
  }

  private static List<Example> examples() throws IOException {
    List<Example> examples = new ArrayList<>();
    List<Path> files = new ArrayList<>(Checkout.files(Checkout.ROOT.resolve("docs")));
    files.add(Checkout.ROOT.resolve("README.md"));
    for (Path file : files) {
      if (file.toString().endsWith(".md")) {
        matches(BLOCK, Files.readString(file))
            .forEach(code -> examples.add(new Example(file, code)));
      }
    }
    return examples;
  }

  static Stream<Example> programs() throws IOException {
    return examples().stream().filter(Example::isProgram);
  }

  @ParameterizedTest
  @MethodSource("programs")
  void aProgramPrintsWhatItSays(Example example, @TempDir Path folder) throws Exception {
    String source = Files.writeString(folder.resolve("Example.java"), example.code()).toString();
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source))
        .isZero();
    assertThat(run(folder).lines()).isNotEmpty().isEqualTo(matches(PRINTS, example.code()));
  }

  private static String run(Path folder) throws Exception {
    PrintStream console = System.out;
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    System.setOut(new PrintStream(output, true, UTF_8));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader
          .loadClass("Example")
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    } finally {
      System.setOut(console);
    }
    return output.toString(UTF_8);
  }

  @Test
  void theRestAreExcerptsFromCodeThatIsRun() throws IOException {
    StringBuilder tested = new StringBuilder();
    for (Path file : Checkout.files(Checkout.ROOT)) {
      if (file.startsWith(Checkout.ROOT.resolve("consumers"))
          || file.toString().endsWith("Test.java")) {
        tested.append(essence(Files.readString(file)));
      }
    }
    List<String> untested = new ArrayList<>();
    for (Example example : examples()) {
      example
          .parts()
          .filter(part -> !example.isProgram() && tested.indexOf(essence(part)) < 0)
          .forEach(part -> untested.add(example + ": " + part));
    }
    assertThat(untested).isEmpty();
  }

  /** Code without its comments and spaces. */
  private static String essence(String code) {
    return code.replaceAll("//.*|\\s+", "");
  }

  private static List<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
