package dev.merapi.translator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.ir.Parser;
import dev.merapi.translator.ir.Printer;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs the {@code .ir} files of a folder of test resources. A file's first line is {@code // pass:}
 * and the names of the passes to run, and its next ones say what it shows. Then come a function and
 * either {@code // expect:} with the result, or {@code // refused:} with a diagnostic's name.
 *
 * <p>With {@code -Dmerapi.updateFileTests=<resources folder>}, the results are written there
 * instead.
 */
public final class FileTests {
  private static final String PASS = "// pass:";
  private static final String EXPECT = "// expect:\n";
  private static final String REFUSED = "// refused:";

  private FileTests() {}

  /** One test for each file, for a {@code @TestFactory} to return. */
  public static List<DynamicTest> in(String folder, Map<String, UnaryOperator<Function>> passes)
      throws IOException, URISyntaxException {
    try (Stream<Path> files =
        Files.list(Path.of(FileTests.class.getResource("/" + folder).toURI()))) {
      List<DynamicTest> tests =
          files
              .sorted()
              .map(
                  file ->
                      DynamicTest.dynamicTest(
                          file.getFileName().toString(), () -> run(folder, file, passes)))
              .toList();
      assertThat(tests).isNotEmpty();
      return tests;
    }
  }

  private static void run(String folder, Path file, Map<String, UnaryOperator<Function>> passes)
      throws IOException {
    String text = Files.readString(file).replace("\r\n", "\n");
    assertThat(text).startsWith(PASS).containsAnyOf(EXPECT, REFUSED);
    String[] names = text.substring(PASS.length(), text.indexOf('\n')).strip().split("[, ]+");
    assertThat(passes).containsKeys(names);
    int split = text.indexOf(text.contains(REFUSED) ? REFUSED : EXPECT);
    Function input = IrVerifier.verify(Parser.parse(withoutComments(text.substring(0, split))));
    if (text.contains(REFUSED)) {
      Diagnostic expected = Diagnostic.valueOf(text.substring(split + REFUSED.length()).strip());
      assertThatThrownBy(() -> apply(input, names, passes))
          .isInstanceOfSatisfying(
              TranslationException.class, e -> assertThat(e.diagnostic()).isEqualTo(expected));
      return;
    }
    String actual = Printer.print(apply(input, names, passes));
    String resources = System.getProperty("merapi.updateFileTests");
    if (resources != null) {
      Path source = Path.of(resources, folder).resolve(file.getFileName());
      Files.writeString(source, text.substring(0, split) + EXPECT + actual);
      return;
    }
    assertThat(actual)
        .isEqualTo(Printer.print(Parser.parse(withoutComments(text.substring(split)))));
  }

  private static Function apply(
      Function input, String[] names, Map<String, UnaryOperator<Function>> passes) {
    Function function = input;
    for (String name : names) {
      function = IrVerifier.verify(passes.get(name).apply(function));
    }
    return function;
  }

  private static String withoutComments(String text) {
    return text.replaceAll("(?m)^\\s*//.*$", "");
  }
}
