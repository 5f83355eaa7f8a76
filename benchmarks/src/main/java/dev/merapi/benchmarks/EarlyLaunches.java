package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import java.util.Arrays;

/** A program that prints the median microseconds of launches 5 to 50, before the JIT has warmed. */
public final class EarlyLaunches {
  private static final int LAUNCHES = 50;
  private static final int SKIPPED = 4;

  private EarlyLaunches() {}

  /** Launches one small kernel repeatedly, and fails if its result is wrong. */
  public static void main(String[] arguments) {
    float[] ones = new float[1024];
    Arrays.fill(ones, 1);
    double[] micros = new double[LAUNCHES];
    try (FloatArray x = Gpu.floats(ones);
        FloatArray y = Gpu.floats(ones.length)) {
      for (int launch = 0; launch < LAUNCHES; launch++) {
        long start = System.nanoTime();
        Gpu.launch(Interfaces::saxpy, 0.5f, x, y);
        micros[launch] = (System.nanoTime() - start) / 1e3;
      }
      ColdStart.checkAllEqual(y.toArray(), 0.5f * LAUNCHES);
    }
    System.out.println(Timer.median(Arrays.copyOfRange(micros, SKIPPED, LAUNCHES)));
  }
}
