package dev.merapi.translator.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The catalogue agrees with its page in the docs, and with the tests. */
class DiagnosticTest {
  private static final Path PAGE = Path.of("docs", "diagnostics.md");
  private static final Path ROOT = Path.of(Files.exists(PAGE) ? "." : "..");

  @Test
  void eachCodeHasOneRowInTheDocs() throws IOException {
    Stream<String> rows =
        Pattern.compile("(?<=\\| )MERAPI\\d+")
            .matcher(Files.readString(ROOT.resolve(PAGE)))
            .results()
            .map(MatchResult::group);
    assertThat(rows)
        .doesNotHaveDuplicates()
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Diagnostic.values()).map(Diagnostic::code).toList());
  }

  @Test
  void eachCodeIsExpectedByATest() throws IOException {
    StringBuilder tests = new StringBuilder();
    for (String module : List.of("translator", "runtime")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve("src/test"))) {
        for (Path file : files.filter(path -> path.toString().contains(".java")).toList()) {
          tests.append(Files.readString(file));
        }
      }
    }
    assertThat(Diagnostic.values())
        .filteredOn(each -> tests.indexOf(each.code()) < 0 && tests.indexOf(each.name()) < 0)
        .isEmpty();
  }
}
