package dev.merapi.translator.frontend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;

/**
 * Java sources that a test compiles. Those in the resources' {@code scenarios} folder are written
 * as users write, so they stay out of reach of the formatter and the linter.
 */
public final class Sources {
  /** The arguments of the scenarios: every pair of these. */
  public static final List<Integer> ARGUMENTS =
      List.of(0, 1, 2, 3, 5, 33, 700, -1, -7, 1 << 31, (1 << 31) - 1);

  private final Path folder;
  private final List<String> files = new ArrayList<>();

  public Sources(Path folder) {
    this.folder = folder;
  }

  public static String scenario(String className) {
    try (InputStream in =
        Sources.class.getResourceAsStream("/scenarios/" + className + ".java.txt")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The names of a class's scenarios, each a {@code long} function of two ints. */
  public static List<String> scenarioNames(String className) {
    return Pattern.compile("public static long (\\w+)")
        .matcher(scenario(className))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  public static List<Method> publicStaticMethods(Class<?> type) {
    return Arrays.stream(type.getMethods())
        .filter(method -> Modifier.isStatic(method.getModifiers()))
        .sorted(Comparator.comparing(Method::getName))
        .toList();
  }

  public void add(String className, String source) throws IOException {
    Files.createDirectories(folder);
    files.add(Files.writeString(folder.resolve(className + ".java"), source).toString());
  }

  /** A compiler's command line. */
  public String[] arguments(String... options) {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-proc:none", "-nowarn", "-d", folder.toString()));
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
    arguments.addAll(files);
    return arguments.toArray(String[]::new);
  }

  public ClassLoader compile(String... options) throws IOException {
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments(options)))
        .as("javac's status")
        .isZero();
    return loader();
  }

  public ClassLoader loader() throws IOException {
    URL[] path = {folder.toUri().toURL()};
    ClassLoader loader = new URLClassLoader(path, Sources.class.getClassLoader());
    loader.setDefaultAssertionStatus(true);
    return loader;
  }
}
