package dev.merapi.translator.frontend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.input.ClassSource;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.OfflineInstrumentationAccessGenerator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * The scenarios give the JVM's results, whichever tool made their class files. Each runs as serial
 * code and inside a parallel loop, where arrays are held differently.
 */
class ScenariosTest {
  private static final List<String> CLASSES = List.of("ControlFlow", "Values", "Faults", "Idioms");

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> fromJavacAndJacoco() throws Exception {
    ClassLoader loader = sources(CLASSES).compile("-g");
    ClassSource plain = ClassSource.of(loader);
    return Stream.concat(
        tests(CLASSES, loader, plain),
        tests(CLASSES, loader, name -> instrumented(name, plain.read(name))));
  }

  @TestFactory
  Stream<DynamicTest> withoutDebugInformationOrDynamicConcatenation() throws Exception {
    ClassLoader loader = sources(CLASSES).compile("-g:none", "-XDstringConcat=inline");
    return tests(CLASSES, loader, ClassSource.of(loader));
  }

  @TestFactory
  Stream<DynamicTest> fromEcj() throws Exception {
    Sources sources = sources(CLASSES);
    StringWriter log = new StringWriter();
    PrintWriter out = new PrintWriter(log);
    boolean compiled = BatchCompiler.compile(sources.arguments("-17"), out, out, null);
    assertThat(compiled).as(log.toString()).isTrue();
    ClassLoader loader = sources.loader();
    return tests(CLASSES, loader, ClassSource.of(loader));
  }

  @TestFactory
  Stream<DynamicTest> withPatterns() throws Exception {
    assumeTrue(Runtime.version().feature() >= 21, "record patterns need Java 21");
    ClassLoader loader = sources(List.of("Patterns")).compile();
    return tests(List.of("Patterns"), loader, ClassSource.of(loader));
  }

  private Sources sources(List<String> classes) throws IOException {
    Sources sources = new Sources(folder);
    for (String name : classes) {
      sources.add(name, Sources.scenario(name));
      StringBuilder loops = new StringBuilder("public class " + name + "Loops {\n");
      for (String method : Sources.scenarioNames(name)) {
        loops.append(
            """
            public static long %2$s(int a, int b) {
              long[] out = new long[1];
              for (@dev.merapi.kernel.Parallel int i = 0; i < 1; i++) out[i] = %1$s.%2$s(a, b);
              return out[0];
            }
            """
                .formatted(name, method));
      }
      sources.add(name + "Loops", loops + "}");
    }
    return sources;
  }

  private static Stream<DynamicTest> tests(
      List<String> classes, ClassLoader loader, ClassSource source) throws ClassNotFoundException {
    List<Method> methods = new ArrayList<>();
    for (String name : classes) {
      methods.addAll(Sources.publicStaticMethods(loader.loadClass(name)));
      methods.addAll(Sources.publicStaticMethods(loader.loadClass(name + "Loops")));
    }
    Map<String, byte[]> read = new HashMap<>();
    ClassSource cached = name -> read.computeIfAbsent(name, source::read);
    return methods.stream()
        .map(
            method ->
                dynamicTest(
                    method.getDeclaringClass().getName() + '.' + method.getName(),
                    () ->
                        Interpretation.assertAgrees(
                            Interpretation.translate(method, cached), method)));
  }

  private static byte[] instrumented(String name, byte[] classFile) {
    try {
      return JavaClass.isPlatform(name)
          ? classFile
          : new Instrumenter(new OfflineInstrumentationAccessGenerator())
              .instrument(classFile, name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
