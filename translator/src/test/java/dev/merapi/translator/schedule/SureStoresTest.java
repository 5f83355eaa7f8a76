package dev.merapi.translator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.Translator;
import dev.merapi.translator.VariantCompiler;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.FootprintOperands;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.program.Program;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which kernels tell the runtime that they store all of a square of elements. */
class SureStoresTest {
  private static final int SIDE = 256;

  static void update(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n * n; i++) y[i] = 2 * y[i] + 1;
  }

  static void backwards(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n * n; i++) y[n * n - 1 - i]++;
  }

  static void pairs(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n * n / 2; i++) {
      y[2 * i]++;
      y[2 * i + 1]--;
    }
  }

  static void eitherWay(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n * n; i++) {
      if (y[i] < 0) y[i] = 0;
      else y[i] = (float) Math.exp(y[i]);
    }
  }

  static void runningSums(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      float sum = 0;
      for (int j = 0; j < n; j++) y[i * n + j] = sum += y[i * n + j];
    }
  }

  static void normalise(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      @Reduce float sum = 0;
      for (@Parallel int j = 0; j < n; j++) sum += y[i * n + j];
      for (@Parallel int j = 0; j < n; j++) y[i * n + j] /= sum;
    }
  }

  static void allRows(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < m.length; i++) {
      for (int j = 0; j < m[i].length; j++) m[i][j]++;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "update",
        "backwards",
        "pairs",
        "eitherWay",
        "runningSums",
        "normalise",
        "allRows"
      })
  void fills(String kernel) {
    assertThat(filledElements(kernel)).isEqualTo(SIDE * SIDE);
  }

  static void evens(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n * n / 2; i++) y[2 * i]++;
  }

  static void oneWay(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n * n; i++) if (y[i] < 0) y[i] = 0;
  }

  static void skipping(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        if (y[i * n + j] < 0) break;
        y[i * n + j]++;
      }
    }
  }

  static void narrower(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n; i++) for (int j = 1; j < n; j++) y[i * n + j]++;
  }

  static void triangle(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n; i++) for (int j = 0; j <= i; j++) m[i][j]++;
  }

  static void diagonal(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n; i++) m[i][i]++;
  }

  static void never(float[] y, float[][] m, int n) {
    for (@Parallel int i = 0; i < n * n; i++) for (int k = n; k < SIDE; k++) y[i] *= y[i];
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"evens", "oneWay", "skipping", "narrower", "triangle", "diagonal", "never"})
  void mayLeaveGaps(String kernel) {
    assertThat(filledElements(kernel)).isZero();
  }

  private static long filledElements(String kernel) {
    String owner = SureStoresTest.class.getName().replace('.', '/');
    KernelSource source =
        new KernelSource(
            new MethodName(owner, kernel, "([F[[FI)V"),
            ClassSource.of(SureStoresTest.class.getClassLoader()),
            ClassOracle.UNKNOWN);
    Program program = Translator.translateOnDemand(source, Target.BASELINE);
    Interpreter plan = new Interpreter(program.plan());
    Frame frame = plan.newFrame();
    frame.setParameter(0, new float[SIDE * SIDE]);
    frame.setParameter(1, new float[SIDE][SIDE]);
    frame.setParameter(2, SIDE);
    Listener listener = new Listener(program);
    plan.run(frame, listener);
    return listener.filled;
  }

  private static final class Listener implements Host {
    private final Program program;
    private final VariantCompiler compiler;
    long filled;

    Listener(Program program) {
      this.program = program;
      this.compiler = new VariantCompiler(program);
    }

    @Override
    public Function build(Deferred variant) {
      return compiler.compile(variant);
    }

    @Override
    public void execute(Instruction instruction, Frame frame) {
      switch (instruction.opcode()) {
        case LENGTH -> frame.setResult(frame.object(0) instanceof float[] ? SIDE * SIDE : SIDE);
        case SHORTEST_ROW, LONGEST_ROW, PROCESSORS -> frame.setResult(SIDE);
        case TUNING -> frame.setResult(frame.integer(1));
        case LAUNCH -> {
          int first =
              3 + program.shaders().get(instruction.attribute(Integer.class)).arguments().size();
          for (int at = first; at < instruction.operands().size(); at += FootprintOperands.COUNT) {
            long range = frame.bits(at + 4) - frame.bits(at + 3);
            filled +=
                frame.bits(at + 1)
                    * range
                    * (frame.object(at) instanceof float[] ? 1 : frame.bits(at + 8));
          }
        }
        default -> instruction.results().forEach(result -> frame.setResult(0));
      }
    }

    @Override
    public Throwable fault(Fault fault, Position position, long[] arguments) {
      return new AssertionError(fault + " at " + position);
    }
  }
}
