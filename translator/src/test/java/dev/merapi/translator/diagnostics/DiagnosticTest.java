package dev.merapi.translator.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.merapi.translator.Translator;
import dev.merapi.translator.frontend.Interpretation;
import dev.merapi.translator.frontend.Sources;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ActualClass;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderSize;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Each diagnostic is in the docs, and is raised by an example. */
class DiagnosticTest {
  private static final Path PAGE = Path.of("docs", "diagnostics.md");
  private static final Path ROOT = Path.of(Files.exists(PAGE) ? "." : "..");
  private static final MethodName ENTRY = new MethodName("Made", "run", "(II)J");
  private static final List<String> LINES = Sources.scenario("Refused").lines().toList();

  /** The translator knows a launch by its name, so the runtime's class is not needed. */
  private static final String GPU =
      """
      package dev.merapi;
      public class Gpu {
        public interface Body { void run(dev.merapi.kernel.Grid grid); }
        public static void launch(Body body, dev.merapi.kernel.Grid grid) {}
      }""";

  /** A second parameter is a lambda that its class does not hold. No other class is known. */
  private static final ClassOracle ORACLE =
      path ->
          path.parameter() == 1
              ? List.of(
                  new ActualClass(
                      "Faults",
                      new ActualClass.Lambda(
                          "java/util/function/IntUnaryOperator", List.of(), 0, null)))
              : null;

  @TempDir static Path folder;
  private static ClassLoader loader;

  @BeforeAll
  static void compile() throws IOException {
    Sources sources = new Sources(folder);
    sources.add("Gpu", GPU);
    sources.add("Refused", Sources.scenario("Refused"));
    sources.add("Faults", Sources.scenario("Faults"));
    loader = sources.compile("-g");
  }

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
  void eachIsRaisedByAnExample() throws ClassNotFoundException {
    Set<Diagnostic> raised = EnumSet.noneOf(Diagnostic.class);
    SoftAssertions softly = new SoftAssertions();
    for (Method method : Sources.publicStaticMethods(loader.loadClass("Refused"))) {
      MethodName name =
          new MethodName("Refused", method.getName(), Type.getMethodDescriptor(method));
      TranslationException refusal = refusal(name, ClassSource.of(loader));
      softly
          .assertThat(LINES.get(refusal.position().line() - 1))
          .as(refusal.getMessage())
          .endsWith("// " + refusal.diagnostic());
      raised.add(refusal.diagnostic());
    }
    softly.assertAll();
    raised.addAll(raiseByClassFiles());
    assertThat(raised).containsExactly(Diagnostic.values());
  }

  /** Raises, and returns, those that need a class file that javac does not write. */
  private static List<Diagnostic> raiseByClassFiles() {
    MethodName method = new MethodName("Faults", "division", "(II)J");
    byte[] classFile = ClassSource.of(loader).read("Faults");
    byte[] future = classFile.clone();
    future[7] = 120;
    assertThat(refusal(method, name -> future)).hasMessageContaining("version 120");
    return List.of(
        raise(Diagnostic.CLASS_MISSING, method, name -> null),
        raise(Diagnostic.CLASS_UNREADABLE, method, name -> new byte[0]),
        raise(Diagnostic.CLASS_UNREADABLE, method, name -> Arrays.copyOf(classFile, 50)),
        raise(
            Diagnostic.CLASS_UNREADABLE,
            method,
            name -> Arrays.copyOf(classFile, classFile.length - 200)),
        raise(
            Diagnostic.MEMBER_MISSING,
            new MethodName("Faults", "gone", "()V"),
            ClassSource.of(loader)),
        raise(Diagnostic.UNSTRUCTURED, ENTRY, loopWithTwoEntries()),
        raise(Diagnostic.TOO_DEEP, ENTRY, nested(3000)));
  }

  @Test
  void aMessageHasTheLineTheCallsAndAdvice() {
    MethodName method = new MethodName("Refused", "callsRecursion", "(I)I");
    assertThat(refusal(method, ClassSource.of(loader)))
        .hasMessage(
            """
            Refused.java:18: [MERAPI010] Refused.recursion calls itself more deeply than a kernel can
              kernel Refused.callsRecursion (Refused.java:22)
                calls Refused.recursion (Refused.java:18)
              Write a loop instead, or make the call the last thing that a static, private or final method does.""");
  }

  @Test
  void nestingWithinTheLimitIsTranslated() {
    assertThat(new Interpretation(Interpretation.translate(ENTRY, nested(300))).outcome(7, 0))
        .isEqualTo("7");
  }

  private static ClassSource loopWithTwoEntries() {
    return made(
        code -> {
          Label first = new Label();
          Label second = new Label();
          code.visitVarInsn(Opcodes.ILOAD, 0);
          code.visitJumpInsn(Opcodes.IFEQ, second);
          code.visitLabel(first);
          code.visitIincInsn(0, 1);
          code.visitLabel(second);
          code.visitVarInsn(Opcodes.ILOAD, 0);
          code.visitJumpInsn(Opcodes.IFLT, first);
        });
  }

  private static ClassSource nested(int depth) {
    return made(
        code -> {
          Label end = new Label();
          for (int i = 0; i < depth; i++) {
            code.visitVarInsn(Opcodes.ILOAD, 1);
            code.visitVarInsn(Opcodes.ILOAD, 0);
            code.visitJumpInsn(Opcodes.IF_ICMPEQ, end);
            code.visitIincInsn(1, 1);
          }
          code.visitLabel(end);
        });
  }

  /** A class whose entry runs some code and then returns its second argument. */
  private static ClassSource made(Consumer<MethodVisitor> body) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, ENTRY.owner(), null, Descriptors.OBJECT, null);
    MethodVisitor code =
        writer.visitMethod(Opcodes.ACC_STATIC, ENTRY.name(), ENTRY.descriptor(), null, null);
    body.accept(code);
    code.visitVarInsn(Opcodes.ILOAD, 1);
    code.visitInsn(Opcodes.I2L);
    code.visitInsn(Opcodes.LRETURN);
    code.visitMaxs(0, 0);
    return name -> writer.toByteArray();
  }

  private static Diagnostic raise(Diagnostic expected, MethodName method, ClassSource classes) {
    assertThat(refusal(method, classes).diagnostic()).isEqualTo(expected);
    return expected;
  }

  /** Translates a kernel for lavapipe, which takes the smallest shaders. */
  private static TranslationException refusal(MethodName method, ClassSource classes) {
    KernelSource source = new KernelSource(method, classes, ORACLE);
    TranslationException refusal =
        catchThrowableOfType(
            TranslationException.class,
            () -> {
              for (Shader shader : Translator.translate(source, Target.BASELINE).shaders()) {
                shader
                    .code()
                    .traits()
                    .size()
                    .requireWithin(
                        ShaderSize.SOFTWARE_LIMIT, shader.signature().position(), "lavapipe");
              }
            });
    assertThat(refusal).as("the refusal of %s", method).isNotNull();
    return refusal;
  }
}
