package dev.merapi.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.annotation.processing.Processor;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A user's project in a folder: sources that javac compiles, and classes that can then be run. */
final class Project {
  static final String CLASS_PATH = System.getProperty("java.class.path");

  private static final String IMPORTS = "import dev.merapi.*; import dev.merapi.kernel.*; ";

  /** Whether javac succeeded, and what it printed. */
  record Compilation(boolean succeeded, String output) {}

  private final Path sources;
  private final Path classes;
  private final Set<Path> changed = new LinkedHashSet<>();

  Project(Path folder) throws IOException {
    sources = Files.createDirectories(folder.resolve("src"));
    classes = Files.createDirectories(folder.resolve("classes"));
  }

  Path classes() {
    return classes;
  }

  /** Writes a class of the unnamed package, with Merapi's imports added to its first line. */
  Project write(String className, String source) throws IOException {
    changed.add(Files.writeString(sources.resolve(className + ".java"), IMPORTS + source));
    return this;
  }

  /** Writes the class {@code Main}, a {@link Callable} that has these members and statements. */
  Project writeMain(String members, String statements) throws IOException {
    return write(
        "Main",
        """
        public class Main implements java.util.concurrent.Callable<Object> {
        %s
          public Object call() throws Exception { %s }
          public static void main(String[] arguments) throws Exception {
            System.out.println("result " + new Main().call());
          }
        }
        """
            .formatted(members, statements));
  }

  /** Compiles the sources written since the last time, with a processor or, for null, none. */
  Compilation compile(Processor processor, String... options) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    List<String> all = new ArrayList<>(List.of(options));
    all.addAll(List.of("-d", classes.toString(), "-cp", classes + File.pathSeparator + CLASS_PATH));
    StringWriter output = new StringWriter();
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
      JavaCompiler.CompilationTask task =
          javac.getTask(output, files, null, all, null, files.getJavaFileObjectsFromPaths(changed));
      task.setProcessors(processor == null ? List.of() : List.of(processor));
      changed.clear();
      return new Compilation(task.call(), output.toString().replace(sources + File.separator, ""));
    }
  }

  /** Compiles, and asserts that javac has nothing to say. */
  Project build(Processor processor, String... options) throws IOException {
    assertThat(compile(processor, options)).isEqualTo(new Compilation(true, ""));
    return this;
  }

  List<Path> programs() throws IOException {
    try (Stream<Path> files = Files.walk(classes)) {
      return files.filter(file -> file.toString().endsWith(".kernel")).sorted().toList();
    }
  }

  URLClassLoader newLoader() throws IOException {
    return new URLClassLoader(new URL[] {classes.toUri().toURL()}, Project.class.getClassLoader());
  }

  /** Calls {@code Main} in a class loader of its own. */
  Object call() throws Exception {
    try (URLClassLoader loader = newLoader()) {
      return call(loader);
    }
  }

  static Object call(ClassLoader loader) throws Exception {
    return ((Callable<?>) loader.loadClass("Main").getConstructor().newInstance()).call();
  }

  /** Runs {@code Main} in a new JVM, asserts that it exits with 0, and returns what it printed. */
  String runInNewJvm(String... options) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+SuppressFatalErrorMessage"));
    command.add("-Dmerapi.cache=off");
    command.addAll(List.of(options));
    command.addAll(List.of("-cp", classes + File.pathSeparator + CLASS_PATH, "Main"));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
