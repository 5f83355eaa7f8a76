package dev.merapi.translator.frontend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.MethodName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** What the front end refuses, and where it says so. */
class RefusalsTest {
  private static final MethodName ENTRY = new MethodName("Made", "run", "(II)J");

  @TempDir static Path folder;
  private static ClassLoader loader;

  @BeforeAll
  static void compile() throws IOException {
    Sources sources = new Sources(folder);
    sources.add("Refused", Sources.scenario("Refused"));
    sources.add("Faults", Sources.scenario("Faults"));
    loader = sources.compile("-g");
  }

  @TestFactory
  Stream<DynamicTest> eachIsRefusedAtItsLine() throws ClassNotFoundException {
    List<String> lines = Sources.scenario("Refused").lines().toList();
    return Sources.publicStaticMethods(loader.loadClass("Refused")).stream()
        .map(
            method ->
                dynamicTest(
                    method.getName(),
                    () -> {
                      TranslationException refusal =
                          refusal(() -> Interpretation.translate(method, ClassSource.of(loader)));
                      assertThat(lines.get(refusal.position().line() - 1))
                          .as(refusal.getMessage())
                          .endsWith("// " + refusal.diagnostic());
                    }));
  }

  @Test
  void aMessageHasTheLineTheCallsAndAdvice() {
    MethodName method = new MethodName("Refused", "callsRecursion", "(I)I");
    assertThat(refusal(method, ClassSource.of(loader)))
        .hasMessage(
            """
            Refused.java:18: [MERAPI010] Refused.recursion calls itself, and a GPU cannot run recursion
              kernel Refused.callsRecursion (Refused.java:22)
                calls Refused.recursion (Refused.java:18)
              Write a loop instead, and keep the values that change in local variables.""");
  }

  @Test
  void classesThatAreMissingDamagedOrTooNew() {
    MethodName method = new MethodName("Faults", "division", "(II)J");
    byte[] classFile = ClassSource.of(loader).read("Faults");
    byte[] future = classFile.clone();
    future[7] = 120;
    assertThat(refusal(method, name -> null).diagnostic()).isEqualTo(Diagnostic.CLASS_MISSING);
    assertThat(refusal(method, name -> future)).hasMessageContaining("version 120");
    for (int length : new int[] {0, 50, classFile.length - 200}) {
      assertThat(refusal(method, name -> Arrays.copyOf(classFile, length)).diagnostic())
          .isEqualTo(Diagnostic.CLASS_UNREADABLE);
    }
    MethodName absent = new MethodName("Faults", "gone", "()V");
    assertThat(refusal(absent, ClassSource.of(loader)).diagnostic())
        .isEqualTo(Diagnostic.MEMBER_MISSING);
  }

  @Test
  void aLoopWithTwoEntries() {
    ClassSource made =
        made(
            code -> {
              org.objectweb.asm.Label first = new org.objectweb.asm.Label();
              org.objectweb.asm.Label second = new org.objectweb.asm.Label();
              code.visitVarInsn(Opcodes.ILOAD, 0);
              code.visitJumpInsn(Opcodes.IFEQ, second);
              code.visitLabel(first);
              code.visitIincInsn(0, 1);
              code.visitLabel(second);
              code.visitVarInsn(Opcodes.ILOAD, 0);
              code.visitJumpInsn(Opcodes.IFLT, first);
            });
    assertThat(refusal(ENTRY, made).diagnostic()).isEqualTo(Diagnostic.UNSTRUCTURED);
  }

  @Test
  void nestingHasALimit() {
    assertThat(refusal(ENTRY, nested(3000)).diagnostic()).isEqualTo(Diagnostic.TOO_DEEP);
    assertThat(new Interpretation(Interpretation.translate(ENTRY, nested(300))).outcome(7, 0))
        .isEqualTo("7");
  }

  private static ClassSource nested(int depth) {
    return made(
        code -> {
          org.objectweb.asm.Label end = new org.objectweb.asm.Label();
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

  private static TranslationException refusal(MethodName method, ClassSource classes) {
    return refusal(() -> Interpretation.translate(method, classes));
  }

  private static TranslationException refusal(Runnable translation) {
    TranslationException refusal =
        catchThrowableOfType(TranslationException.class, translation::run);
    assertThat(refusal).as("the refusal").isNotNull();
    return refusal;
  }
}
