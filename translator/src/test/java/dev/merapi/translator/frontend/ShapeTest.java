package dev.merapi.translator.frontend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The form of the front end's output, on which the passes and the size of a module depend. */
class ShapeTest {
  record Vector(float x, float y) {
    Vector plus(Vector other) {
      return new Vector(x + other.x, y + other.y);
    }
  }

  static float withRecords(float[] x, int n) {
    Vector sum = new Vector(0, 0);
    for (int i = 0; i < n; i++) {
      sum = sum.plus(x[i] > 0 ? new Vector(x[i], 1) : new Vector(1, 2));
    }
    return sum.x() * sum.y();
  }

  @Test
  void aLoopOverRecordsCarriesTheirComponentsOnly() {
    Function function = translate("withRecords");
    Instruction loop = all(function, Opcode.LOOP).get(0);
    assertThat(Value.types(loop.operands()))
        .containsExactlyInAnyOrder(Type.F32, Type.F32, Type.I32);
    List<Region> arms = loop.body().instructions().get(1).regions();
    assertThat(arms.get(0).terminator().opcode()).isEqualTo(Opcode.CONTINUE);
    assertThat(arms.get(1).terminator().opcode()).isEqualTo(Opcode.BREAK);
    assertThat(all(function, Opcode.BLOCK)).isEmpty();
  }

  static int marks(int[] starts, int[] values, @Reduce int[] bins) {
    @Reduce int sum = 0;
    for (@Parallel int value : values) {
      for (int rest = value; rest > 0; rest /= 2) {
        bins[rest & 1]++;
      }
    }
    for (int row = 0; row < starts.length; row++) {
      for (@Parallel(disjoint = true) int i = starts[row], n = values.length; i < n; i++) {
        sum += values[i];
      }
    }
    return sum;
  }

  @Test
  void annotationsReachTheirLoopsAndVariables() {
    Function function = translate("marks");
    assertThat(all(function, Opcode.LOOP).stream().map(Instruction::attribute))
        .containsExactly(LoopMark.PARALLEL, LoopMark.SERIAL, LoopMark.SERIAL, LoopMark.DISJOINT);
    assertThat(all(function, Opcode.REDUCED).stream().map(Instruction::attribute))
        .containsExactly("bins", "sum", "sum");
  }

  @Kernel(fastMath = true, checked = false)
  static float relaxed(float[] x) {
    return helper(x) * strict(x);
  }

  private static float helper(float[] x) {
    return x[0] + 1;
  }

  @Kernel
  static float strict(float[] x) {
    return x[1] - 1;
  }

  @Test
  void optionsCoverHelpersButNotOtherKernels() {
    Function function = translate("relaxed");
    assertThat(all(function, Opcode.ADD).get(0).position().fastMath()).isTrue();
    assertThat(all(function, Opcode.SUB).get(0).position().fastMath()).isFalse();
    assertThat(all(function, Opcode.CHECK_INDEX).stream().map(check -> check.position().method()))
        .containsExactly("strict");
  }

  static final class Mixer {
    long state;

    Vector next(int salt) {
      state = state * 6364136223846793005L + salt;
      return new Vector((float) (state >> 40), (float) (salt % (state | 1)));
    }
  }

  private static long once(Mixer mixer, int salt) {
    return (long) mixer.next(salt).x();
  }

  private static long times4(Mixer mixer, int salt) {
    return once(mixer, salt) + once(mixer, 1) - once(mixer, 2) + once(mixer, 3);
  }

  private static long times16(Mixer mixer, int salt) {
    return times4(mixer, salt) + times4(mixer, 1) - times4(mixer, 2) + times4(mixer, salt + 1);
  }

  private static long times64(Mixer mixer, int salt) {
    return times16(mixer, salt) + times16(mixer, 1) - times16(mixer, 2) + times16(mixer, 3);
  }

  private static long times256(Mixer mixer, int salt) {
    return times64(mixer, salt) + times64(mixer, 1) - times64(mixer, 2) + times64(mixer, 3);
  }

  private static long times1024(Mixer mixer, int salt) {
    return times256(mixer, salt) + times256(mixer, 1) - times256(mixer, 2) + times256(mixer, 3);
  }

  static long large(int a, int b) {
    Mixer mixer = new Mixer();
    mixer.state = a;
    return times1024(mixer, b) + mixer.state;
  }

  @Test
  void aLargeHelperIsShared() throws IllegalAccessException {
    Function function = translate("large");
    assertThat(all(function, Opcode.CALL)).isNotEmpty();
    assertThat(all(function, Opcode.MUL)).hasSizeLessThan(100);
    Interpretation.assertAgrees(function, method("large"));
  }

  private static List<Instruction> all(Function function, Opcode opcode) {
    return function.body().flatten().stream().filter(each -> each.opcode() == opcode).toList();
  }

  private static Method method(String name) {
    return Arrays.stream(ShapeTest.class.getDeclaredMethods())
        .filter(method -> method.getName().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static Function translate(String name) {
    return Interpretation.translate(method(name), ClassSource.of(ShapeTest.class.getClassLoader()));
  }
}
