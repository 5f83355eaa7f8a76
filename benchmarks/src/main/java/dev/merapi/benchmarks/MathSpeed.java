package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import dev.merapi.benchmarks.Accuracy.Formula;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;

/** Prints how many billion times a second the default device evaluates each function of Math. */
public final class MathSpeed {
  private static final int LENGTH = 1 << 22;
  private static final int REPEATS = 512;

  private MathSpeed() {}

  public static void main(String[] arguments) {
    System.out.printf("%s%n%-9s %8s %8s%n", Gpu.device(), "function", "float", "double");
    try (FloatArray floats = Gpu.floats(LENGTH);
        DoubleArray doubles = Gpu.doubles(LENGTH)) {
      print("x + y", (x, y) -> x + y, floats, doubles);
      for (Accuracy.Case timed : Accuracy.CASES) {
        print(timed.name(), timed.formula(), floats, doubles);
      }
    }
  }

  private static void print(String name, Formula formula, FloatArray floats, DoubleArray doubles) {
    double ofFloats = rate(() -> Gpu.launch(MathSpeed::sumFloats, formula, floats));
    double ofDoubles = rate(() -> Gpu.launch(MathSpeed::sumDoubles, formula, doubles));
    System.out.printf("%-9s %8.0f %8.0f%n", name, ofFloats, ofDoubles);
  }

  private static double rate(Runnable launch) {
    long best = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      long start = System.nanoTime();
      launch.run();
      best = Math.min(best, System.nanoTime() - start);
    }
    return (double) LENGTH * REPEATS / (double) best;
  }

  @Kernel
  static void sumFloats(Formula formula, FloatArray sums) {
    for (@Parallel int i = 0; i < sums.length(); i++) {
      float x = 0.1f + 1e-7f * i;
      float sum = 0;
      for (int k = 0; k < REPEATS; k++) {
        float y = x;
        x += 0.0005f;
        sum += (float) formula.applyAsDouble(x, y);
      }
      sums.set(i, sum);
    }
  }

  @Kernel
  static void sumDoubles(Formula formula, DoubleArray sums) {
    for (@Parallel int i = 0; i < sums.length(); i++) {
      double x = 0.1 + 1e-7 * i;
      double sum = 0;
      for (int k = 0; k < REPEATS; k++) {
        double y = x;
        x += 0.0005;
        sum += formula.applyAsDouble(x, y);
      }
      sums.set(i, sum);
    }
  }
}
