package dev.merapi.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What javac says and writes with the processor, and what the runtime makes of that. */
class KernelProcessorTest {
  private static final String SUM =
      """
        @Kernel static int sum(int n) {
          @Reduce int sum = 0;
          for (@Parallel int i = 0; i < n; i++) sum += Helper.term(i);
          return sum;
        }
      """;
  private static final String RECURSIVE =
      """
      class Helper {
        static int term(int i) {
          return i == 0 ? 1 : i * term(i - 1);
        }
      }
      """;

  private static final String CLOCKED =
      """
      class Helper {
        static int term(int i) {
          return i * (int) System.nanoTime();
        }
      }
      """;

  private Project project;

  @BeforeEach
  void writeAKernelWithAHelper(@TempDir Path folder) throws IOException {
    project = new Project(folder);
    project.writeMain(SUM, "return Gpu.launch(Main::sum, 4);").write("Helper", helper("i"));
  }

  private static String helper(String term) {
    return "class Helper { static int term(int i) { return " + term + "; } }";
  }

  @Test
  void aRefusalIsAnErrorAtTheOffendingCall() throws IOException {
    Project.Compilation compilation =
        project.write("Helper", CLOCKED).compile(new KernelProcessor());
    assertThat(compilation.succeeded()).isFalse();
    assertThat(compilation.output().lines().map(String::stripTrailing))
        .startsWith(
            "Helper.java:3: error: [MERAPI011] System.nanoTime cannot run on a GPU",
            "    return i * (int) System.nanoTime();",
            "                                    ^");
    assertThat(compilation.output()).containsOnlyOnce("kernel Main.sum (Main.java:4)");
  }

  @Test
  void aRefusalInAnotherJarIsReportedAtTheCallIntoIt() throws IOException {
    project.write("Helper", CLOCKED).build(null).writeMain(SUM, "return null;");
    Project.Compilation compilation = project.compile(new KernelProcessor(), "-Amerapi.lenient");
    assertThat(compilation.succeeded()).isTrue();
    assertThat(compilation.output()).startsWith("Main.java:4: warning: [MERAPI011]");
  }

  @Test
  void aTrapInTheUsersSourceIsAWarning() throws Exception {
    Project.Compilation compilation =
        project.write("Helper", RECURSIVE).compile(new KernelProcessor());
    assertThat(compilation.succeeded()).isTrue();
    assertThat(compilation.output())
        .startsWith("Helper.java:3: warning: [MERAPI010] Helper.term calls itself")
        .contains("only if it reaches this line");
  }

  @Test
  void aTrapInAnotherJarIsNoWarning() throws Exception {
    project
        .write("Helper", RECURSIVE)
        .build(null)
        .writeMain(SUM, "return Gpu.launch(Main::sum, 3);");
    assertThat(project.build(new KernelProcessor(), "-Werror").programs()).isNotEmpty();
    assertThat(project.call()).isEqualTo(4);
  }

  @Test
  void throwingPathsAndReflectionsAreNoWarningAndArePrecompiled() throws Exception {
    project.write(
        "Helper",
        """
        class Helper {
          static double odd(double z) { return z < 0 ? -odd(-z) : z * z; }
          static int term(int i) {
            if (i == 3) throw new Error(String.format(java.util.Locale.ROOT, "%03d", i));
            if (i > 9) throw new Error(System.nanoTime() > 0 ? "late" : "early");
            return (int) odd(i - 2);
          }
        }
        """);
    project.writeMain(
        SUM, "try { return Gpu.launch(Main::sum, 4); } catch (Error e) { return e.getMessage(); }");
    assertThat(project.build(new KernelProcessor(), "-Werror").programs()).isNotEmpty();
    assertThat(project.call()).isEqualTo("003");
  }

  @Test
  void aRefusalInALambdaIsOnlyAWarning() throws IOException {
    project.writeMain("", "int[] a = {0}; Gpu.forEach(9, i -> a[0] += i); return null;");
    Project.Compilation compilation = project.compile(new KernelProcessor());
    assertThat(compilation.succeeded()).isTrue();
    assertThat(compilation.output()).startsWith("Main.java:3: warning: [MERAPI038]");
  }

  @Test
  void aKernelThatNeedsTheClassesOfALaunchIsLeftAlone() throws Exception {
    project.writeMain(
        """
        @Kernel static void map(int[] a, java.util.function.IntUnaryOperator f) {
          for (@Parallel int i = 0; i < a.length; i++) a[i] = f.applyAsInt(i);
        }
        """,
        "int[] a = new int[3]; Gpu.launch(Main::map, a, i -> i * i); return a[2];");
    assertThat(project.build(new KernelProcessor()).programs()).isEmpty();
    assertThat(project.call()).isEqualTo(4);
  }

  @Test
  void aKernelThatNeedsTheValuesOfALaunchIsLeftAlone() throws Exception {
    project.writeMain(
        "@Kernel static void fill(Grid g, int[] a, int n) { a[g.x()] = g.constant(n); }",
        "int[] a = new int[3]; Gpu.launch(Main::fill, Grid.of(3), a, 7); return a[2];");
    assertThat(project.build(new KernelProcessor()).programs()).isEmpty();
    assertThat(project.call()).isEqualTo(7);
  }

  @Test
  void precompiledKernelsAndLambdasRunWithoutTheTranslator() throws Exception {
    project.writeMain(
        SUM,
        """
        int[] a = new int[4];
        Gpu.forEach(4, i -> a[i] = 100 * i);
        return Gpu.launch(Main::sum, 4) + Gpu.launch(() -> sum(5))
            + Gpu.reduceInts(4, 0, i -> a[i], Integer::sum);
        """);
    assertThat(project.build(new KernelProcessor(), "-Xlint:all,-path", "-Werror").programs())
        .hasSize(4);
    // A process knows its start only to the second, and compares newer class files with its code.
    Thread.sleep(1500);
    List<String> lines = project.runInNewJvm("-verbose:class").lines().toList();
    assertThat(lines).contains("result 616");
    assertThat(lines)
        .noneMatch(
            line ->
                line.matches(
                    ".* (org.objectweb|dev.merapi.translator.(transform|frontend|backend)).*"));
  }

  @Test
  void aHelperThatChangedAloneIsNoticed() throws Exception {
    assertThat(project.build(new KernelProcessor()).call()).isEqualTo(6);
    assertThat(project.write("Helper", helper("i * i")).build(null).call()).isEqualTo(14);
  }

  @Test
  void aDamagedProgramIsMadeAgain() throws Exception {
    Path program = project.build(new KernelProcessor()).programs().get(0);
    byte[] whole = Files.readAllBytes(program);
    byte[] flipped = whole.clone();
    flipped[whole.length / 2] ^= 1;
    for (byte[] damaged : List.of(new byte[0], Arrays.copyOf(whole, whole.length - 9), flipped)) {
      Files.write(program, damaged);
      assertThat(project.call()).isEqualTo(6);
    }
  }

  @Test
  void theSameSourcesGiveTheSameBytes() throws IOException {
    Path program = project.build(new KernelProcessor()).programs().get(0);
    byte[] first = Files.readAllBytes(program);
    Files.delete(program);
    project.writeMain(SUM, "return Gpu.launch(Main::sum, 4);").build(new KernelProcessor());
    assertThat(program).hasBinaryContent(first);
  }

  @Test
  void aWrappedEnvironmentIsSeenThrough() throws IOException {
    KernelProcessor processor = new KernelProcessor();
    InvocationHandler wrapping =
        (proxy, method, arguments) -> {
          if (method.getName().equals("init")) {
            Object javac = arguments[0];
            processor.init(
                proxy(
                    ProcessingEnvironment.class,
                    (self, inner, values) -> inner.invoke(javac, values)));
            return null;
          }
          return method.invoke(processor, arguments);
        };
    assertThat(project.build(proxy(Processor.class, wrapping)).programs()).hasSize(1);
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(Project.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
