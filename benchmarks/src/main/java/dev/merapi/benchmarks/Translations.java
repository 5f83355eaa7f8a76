package dev.merapi.benchmarks;

import dev.merapi.translator.Target;
import dev.merapi.translator.Translator;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import java.util.List;

/**
 * A program that prints the microseconds that a kernel of about 100 lines takes to translate: the
 * first time, or with the argument {@code warm-translation}. That leaves out the SPIR-V of each
 * variant, which is written when a launch first needs it. Only this class goes behind the public
 * API.
 */
public final class Translations {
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
    Translator.translate(new KernelSource(entry, classes, ClassOracle.UNKNOWN), Target.BASELINE);
  }
}
