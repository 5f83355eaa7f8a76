package dev.merapi.benchmarks;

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
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.program.Program;
import java.util.List;

/**
 * A program that prints the microseconds that a kernel of about 100 lines takes to translate: the
 * first time, or with the argument {@code warm-translation}. That includes the SPIR-V of the
 * variants that a large launch picks, but not the driver's work on it. Only this class goes behind
 * the public API.
 */
public final class Translations {
  private static final int ARRAYS = 4;
  private static final int SIDE = 4096;
  private static final int MULTIPROCESSORS = 132;

  private Translations() {}

  static void kernel(float[] a, float[] b, float[] c, int[] pixels, int n) {
    PlainLoops.blackScholes(a, b, c);
    PlainLoops.mandelbrot(pixels, n);
    PlainLoops.nBody(a, b, n);
    PlainLoops.jacobi(b, c, n);
  }

  /** Times the translation of {@link #kernel}. */
  public static void main(String[] arguments) {
    if (List.of(arguments).contains(FreshProcess.WARM_TRANSLATION.label())) {
      System.out.println(new Timer(1).medianMicros(() -> {}, Translations::translate));
    } else {
      long start = System.nanoTime();
      translate();
      System.out.println((System.nanoTime() - start) / 1000);
    }
  }

  private static void translate() {
    MethodName entry =
        new MethodName(Translations.class.getName().replace('.', '/'), "kernel", "([F[F[F[II)V");
    ClassSource classes = ClassSource.of(Translations.class.getClassLoader());
    Program program =
        Translator.translateOnDemand(
            new KernelSource(entry, classes, ClassOracle.UNKNOWN), Target.BASELINE);
    Interpreter plan = new Interpreter(program.plan());
    Frame frame = plan.newFrame();
    for (int array = 0; array < ARRAYS; array++) {
      frame.setParameter(array, new Object());
    }
    frame.setParameter(ARRAYS, SIDE);
    plan.run(frame, new LargeLaunch(program, new VariantCompiler(program)));
  }

  /** Answers a plan as for large, separate arrays, and emits each shader instead of running it. */
  private record LargeLaunch(Program program, VariantCompiler compiler) implements Host {
    @Override
    public Function build(Deferred variant) {
      return compiler.compile(variant);
    }

    @Override
    public void execute(Instruction instruction, Frame frame) {
      switch (instruction.opcode()) {
        case LENGTH -> frame.setResult(SIDE * SIDE);
        case ALIGNED -> frame.setResult(true);
        case OVERLAP, SAME -> frame.setResult(frame.object(0) == frame.object(1));
        case OFFSET -> frame.setResult(0);
        case PROCESSORS -> frame.setResult(MULTIPROCESSORS);
        case TUNING -> frame.setResult(frame.integer(1));

        case LAUNCH -> program.shaders().get(instruction.attribute(Integer.class)).code();
        default -> throw new IllegalStateException("unexpected " + instruction);
      }
    }

    @Override
    public Throwable fault(Fault fault, Position position, long[] arguments) {
      return new IllegalStateException(fault + " at " + position);
    }
  }
}
