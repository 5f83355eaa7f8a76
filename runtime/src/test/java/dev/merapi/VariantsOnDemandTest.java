package dev.merapi;

import static dev.merapi.Numbers.floats;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.translator.StoredEmitter;
import dev.merapi.translator.Translator;
import dev.merapi.translator.VariantCompiler;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.ProgramFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A loop's variants are built as launches pick them. */
class VariantsOnDemandTest {
  @Kernel
  static void twice(float[] in, float[] out) {
    for (@Parallel int i = 0; i < out.length; i++) out[i] = 2 * in[i];
  }

  @Test
  void noneIsBuiltBeforeALaunch() {
    KernelSource source = source("twice", "([F[F)V");
    Program program = Translator.translateOnDemand(source, Target.BASELINE);
    assertThat(program.shaders()).isEmpty();
    assertThat(program.runsOn(Target.BASELINE)).isTrue();
    assertThat(program.runsOn(Target.MINIMAL)).isFalse();
    assertThat(Translator.translate(source, Target.BASELINE).shaders()).hasSizeGreaterThan(2);
  }

  @Test
  void threadsMayPickDifferentOnesAtOnce() {
    IntStream.of(3, 40_000, 5, 40_001, 0, 7)
        .parallel()
        .forEach(n -> Oracle.check(Call.of(VariantsOnDemandTest::twice, floats(n), floats(n))));
  }

  @Kernel
  static void throughTemporary(float[] sizer, float[] out, int n, int shift) {
    float[] temporary = new float[sizer.length];
    for (@Parallel int i = 0; i < n; i++) temporary[i] = i;
    for (@Parallel int i = 0; i < n; i++) out[i] = i + shift < n ? temporary[i + shift] : 0;
  }

  @Test
  void oneMayNeedWhatGaveATemporaryItsLength() {
    Oracle.check(
        Call.of(VariantsOnDemandTest::throughTemporary, floats(9000), floats(9000), 9000, 3));
  }

  @Kernel
  static void product(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }

  @Test
  void aSmallProgramIsPrecompiledWhole() {
    assertThat(
            Translator.precompile(source("twice", "([F[F)V"), TranslationObserver.NONE).unbuilt())
        .isNull();
  }

  @Test
  void aLargeOneIsStoredUnbuiltAndGivesTheSameShaders() throws IOException {
    Program program =
        Translator.precompile(source("product", "([F[F[FI)V"), TranslationObserver.NONE);
    byte[] file = ProgramFile.write(program);
    assertThat(file.length).isLessThan(150 << 10);
    Program read = ProgramFile.read(file, StoredEmitter.INSTANCE);
    assertThat(read.shaders()).isEmpty();
    assertThat(read.runsOn(Target.MINIMAL)).isFalse();
    assertThat(read.unbuilt().needs().features()).doesNotContain(Feature.SHARED_INT64_ATOMICS);
    assertThat(modules(read)).hasSizeGreaterThan(9).containsExactlyElementsOf(modules(program));
  }

  private static List<String> modules(Program program) {
    VariantCompiler compiler = new VariantCompiler(program);
    for (Instruction instruction : program.plan().body().flatten()) {
      if (instruction.attribute() instanceof Deferred variant) {
        compiler.compile(variant);
      }
    }
    return program.shaders().stream()
        .map(shader -> Arrays.toString(shader.code().spirv()) + shader.code().faultSites())
        .toList();
  }

  private static KernelSource source(String method, String descriptor) {
    return new KernelSource(
        new MethodName("dev/merapi/VariantsOnDemandTest", method, descriptor),
        ClassSource.of(VariantsOnDemandTest.class.getClassLoader()),
        ClassOracle.UNKNOWN);
  }
}
