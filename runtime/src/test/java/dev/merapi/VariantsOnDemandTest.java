package dev.merapi;

import static dev.merapi.Numbers.floats;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.translator.Target;
import dev.merapi.translator.Translator;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.program.Program;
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
    KernelSource source =
        new KernelSource(
            new MethodName("dev/merapi/VariantsOnDemandTest", "twice", "([F[F)V"),
            ClassSource.of(getClass().getClassLoader()),
            ClassOracle.UNKNOWN);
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
}
