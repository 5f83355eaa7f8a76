package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;

/** A program that prints the microseconds from the start of {@code main} to its first result. */
public final class ColdStart {
  private ColdStart() {}

  @Kernel
  static void saxpy(float a, float[] x, float[] y) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] = a * x[i] + y[i];
    }
  }

  /** Launches one small kernel, and fails if its result is wrong. */
  public static void main(String[] arguments) {
    long start = System.nanoTime();
    float[] x = new float[1024];
    float[] y = new float[1024];
    Arrays.fill(x, 3);
    Gpu.launch(ColdStart::saxpy, 0.5f, x, y);
    long micros = (System.nanoTime() - start) / 1000;
    checkAllEqual(y, 1.5f);
    System.out.println(micros);
  }

  static void checkAllEqual(float[] values, float expected) {
    for (float value : values) {
      if (value != expected) {
        throw new AssertionError("saxpy gave " + value + ", not " + expected);
      }
    }
  }
}
