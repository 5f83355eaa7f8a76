package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.function.Function;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Classes that are rebuilt or redefined while the JVM runs. */
class StaleCodeTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  /** Given null, it calls the kernel directly, which loads both classes. */
  private static final String PROGRAM =
      """
      import dev.merapi.*;
      import dev.merapi.kernel.*;
      public class Plugin implements java.util.function.Function<Device, Integer> {
        static void fill(int[] values) {
          int shared = Helper.value(values.length);
          for (@Parallel int i = 0; i < values.length; i++) values[i] = shared + %d;
        }
        public Integer apply(Device device) {
          int[] values = new int[4];
          if (device == null) fill(values); else device.run(Call.of(Plugin::fill, values));
          return values[3];
        }
      }
      class Helper {
        static int value(int n) { return n * %d; }
        static void mentionMerapi(Grid grid) {}
      }
      """;

  @TempDir Path folder;

  static Stream<Device> devices() {
    return Stream.of(Gpu.device(), Gpu.jvm());
  }

  @ParameterizedTest
  @MethodSource("devices")
  void refusesAKernelThatWasRebuilt(Device device) throws Exception {
    Function<Device, Integer> plugin = load(build(1, 2));
    build(3, 2);
    assertIsRefused(plugin, device, "Plugin", "fill");
    assertThat(load(folder.resolve("classes")).apply(device)).isEqualTo(11);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void refusesAHelperThatWasRebuilt(Device device) throws Exception {
    Function<Device, Integer> plugin = load(build(1, 2));
    build(1, 3);
    assertIsRefused(plugin, device, "Helper", "value");
  }

  @ParameterizedTest
  @MethodSource("devices")
  void acceptsARebuildThatChangesNoCode(Device device) throws Exception {
    Function<Device, Integer> plugin = load(build(1, 2));
    compile("\n// Every line moves.\n" + PROGRAM.formatted(1, 2));
    assertThat(plugin.apply(device)).isEqualTo(9);
  }

  @Test
  void keepsTheCodeThatALaunchHasSeen() throws Exception {
    Function<Device, Integer> plugin = load(build(1, 2));
    assertThat(plugin.apply(Gpu.device())).isEqualTo(9);
    build(3, 4);
    assertThat(plugin.apply(Gpu.device())).isEqualTo(9);
    assertThat(plugin.apply(Gpu.jvm())).isEqualTo(9);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void refusesAJarThatWasReplacedByOneThatLooksOld(Device device) throws Exception {
    Path jar = pack(build(1, 2), "plugin.jar");
    Path other = Files.setLastModifiedTime(pack(build(3, 2), "other.jar"), FileTime.fromMillis(0));
    Function<Device, Integer> plugin = load(jar);
    Files.move(other, jar, StandardCopyOption.REPLACE_EXISTING);
    assertIsRefused(plugin, device, "Plugin", "fill");
  }

  @Test
  void aNewLoaderRunsAJarThatWasRedeployed() throws Exception {
    Path jar = pack(build(1, 2), "plugin.jar");
    assertThat(load(jar).apply(Gpu.device())).isEqualTo(9);
    Files.move(pack(build(3, 4), "next.jar"), jar, StandardCopyOption.REPLACE_EXISTING);
    assertThat(load(jar).apply(Gpu.device())).isEqualTo(19);
    assertThat(load(jar).apply(Gpu.jvm())).isEqualTo(19);
  }

  @Test
  void followsRedefinitionsInJShell() {
    try (JShell shell =
        JShell.builder()
            .remoteVMOptions("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED")
            .build()) {
      shell.addToClasspath(CLASS_PATH);
      evaluate(shell, "import dev.merapi.*;");
      evaluate(shell, "import dev.merapi.kernel.*;");
      evaluate(shell, "int scale(int x) { return 2 * x; }");
      String kernel =
          "void fill(int[] a) { for (@Parallel int i = 0; i < a.length; i++) a[i] = scale(i) + %d; }";
      evaluate(shell, kernel.formatted(0));
      evaluate(shell, "VoidKernel.Of1<int[]> kernel = a -> fill(a);");
      evaluate(
          shell, "int on(Device d) { int[] a = {0, 0}; d.run(Call.of(kernel, a)); return a[1]; }");
      String both = "on(Gpu.device()) + \" \" + on(Gpu.jvm())";
      assertThat(evaluate(shell, both)).isEqualTo("\"2 2\"");
      evaluate(shell, "int scale(int x) { return 3 * x; }");
      assertThat(evaluate(shell, both)).isEqualTo("\"3 3\"");
      evaluate(shell, kernel.formatted(100_000));
      assertThat(evaluate(shell, both)).isEqualTo("\"100003 100003\"");
    }
  }

  private static String evaluate(JShell shell, String code) {
    SnippetEvent event = shell.eval(code).get(0);
    assertThat(event.status()).as(code).isEqualTo(Snippet.Status.VALID);
    assertThat(event.exception()).as(code).isNull();
    return event.value();
  }

  private static void assertIsRefused(
      Function<Device, Integer> plugin, Device device, String type, String method) {
    assertThatExceptionOfType(KernelCompileException.class)
        .isThrownBy(() -> plugin.apply(device))
        .withMessageContainingAll("class file of " + type, "method " + method, "rebuilt");
  }

  private Path build(int addend, int factor) throws IOException {
    return compile(PROGRAM.formatted(addend, factor));
  }

  private Path compile(String program) throws IOException {
    Path source = Files.writeString(folder.resolve("Plugin.java"), program);
    Path classes = folder.resolve("classes");
    run("javac", "-proc:none", "-cp", CLASS_PATH, "-d", classes, source);
    return classes;
  }

  private Path pack(Path classes, String name) {
    run("jar", "--create", "--file", folder.resolve(name), "-C", classes, ".");
    return folder.resolve(name);
  }

  private static void run(String tool, Object... arguments) {
    String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  @SuppressWarnings("unchecked")
  private static Function<Device, Integer> load(Path location) throws Exception {
    ClassLoader loader =
        new URLClassLoader(
            new URL[] {location.toUri().toURL()}, StaleCodeTest.class.getClassLoader());
    Function<Device, Integer> plugin =
        (Function<Device, Integer>) loader.loadClass("Plugin").getConstructor().newInstance();
    assertThat(plugin.apply(null)).isPositive();
    return plugin;
  }
}
