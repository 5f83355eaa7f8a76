package dev.merapi.internal.classes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.input.ClassSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.OfflineInstrumentationAccessGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;

/** Compares class files with what the JVM shows of the classes that it has loaded. */
class JvmToolInterfaceTest {
  @TempDir Path folder;

  private static final class Definer extends ClassLoader {
    Class<?> define(byte[] classFile) {
      return defineClass(null, classFile, 0, classFile.length);
    }
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        Pattern.class,
        Collectors.class,
        ConcurrentHashMap.class,
        List.class,
        Object.class
      })
  void findsLargeClassesUnchanged(Class<?> type) {
    assertThat(JvmToolInterface.codeOf(type).differenceFrom(fileOf(type), true)).isNull();
  }

  @ParameterizedTest
  @ValueSource(classes = {ClassReader.class, ClassSource.class, FileAges.class})
  void overlooksJaCoCosProbes(Class<?> type) throws Exception {
    byte[] instrumented =
        new Instrumenter(new OfflineInstrumentationAccessGenerator()).instrument(fileOf(type), "");
    Class<?> loaded = new Definer().define(instrumented);
    assertThat(JvmToolInterface.codeOf(loaded).differenceFrom(fileOf(type), false)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int f(int a, int b) { return %s; } | a - b | b - a",
        "int f(int a) { return a %s 0 ? 1 : 2; } | < | >=",
        "void f(int a) { while (a-- > 0) if (a == 3) { %s; } else a--; } | break | continue",
        "float f() { return %s; } | 0.5f | 0.25f",
        "int f(int a) { switch (a) { case %s: return 1; default: return 2; } } | 5 | 6",
        "String f(int a) { return %s; } | \"x\" + a | a + \"x\"",
        "void f(Operator[] o) { %s } | o[0] = Math::min; o[1] = Math::max; | o[0] = Math::max; o[1] = Math::min;",
        "void f(Operator[] o) { o[0] = Math::min; o[1] = Math::max; o[2] = Math::%s; } | min | max",
        "int f() { return 1; } %s | public int hashCode() { return 1; } | ;"
      })
  void noticesAnEdit(String members, String before, String after) throws Exception {
    byte[] original = compile(members.formatted(before));
    Class<?> loaded = new Definer().define(original);
    byte[] edited = compile(members.formatted(after));
    assertThat(JvmToolInterface.codeOf(loaded).differenceFrom(original, false)).isNull();
    assertThat(JvmToolInterface.codeOf(loaded).differenceFrom(edited, false)).isNotNull();
  }

  @Test
  void namesAFileThatIsHalfWritten() {
    byte[] half = Arrays.copyOf(fileOf(FileAges.class), 500);
    assertThat(JvmToolInterface.codeOf(FileAges.class).differenceFrom(half, false))
        .isEqualTo("it is damaged");
  }

  private static byte[] fileOf(Class<?> type) {
    return ClassSource.of(type.getClassLoader()).read(type.getName().replace('.', '/'));
  }

  private byte[] compile(String members) throws Exception {
    String text = "class Edited { %s }".formatted(members);
    Path source =
        Files.writeString(
            folder.resolve("Edited.java"),
            text.replace("Operator", "java.util.function.IntBinaryOperator"));
    String[] arguments = {"-proc:none", "-cp", folder.toString(), source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    return Files.readAllBytes(folder.resolve("Edited.class"));
  }
}
