package dev.merapi.algorithms;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import java.util.Arrays;
import java.util.Random;

/** Times tilings of the product of halves on the default device, at the size given. */
final class HalfProductTuning {
  private HalfProductTuning() {}

  public static void main(String[] arguments) {
    int n = Integer.parseInt(arguments[0]);
    System.out.println(Gpu.device().matrixShapes());
    float[] values = new float[n * n];
    Random random = new Random(1);
    for (int i = 0; i < values.length; i++) values[i] = random.nextFloat() - 0.5f;
    HalfArray a = Gpu.halves(values);
    HalfArray b = Gpu.halves(values);
    FloatArray c = Gpu.floats(n * n);
    time("2 2 2 1", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 1)));
    time("2 2 2 2", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2)));
    time("2 2 4 1", c, Call.of(() -> run(a, b, c, n, 2, 2, 4, 1)));
    time("2 4 2 1", c, Call.of(() -> run(a, b, c, n, 2, 4, 2, 1)));
    time("4 2 2 1", c, Call.of(() -> run(a, b, c, n, 4, 2, 2, 1)));
    time("2 4 1 2", c, Call.of(() -> run(a, b, c, n, 2, 4, 1, 2)));
    time("4 2 1 2", c, Call.of(() -> run(a, b, c, n, 4, 2, 1, 2)));
  }

  private static void run(
      HalfArray a, HalfArray b, FloatArray c, int n, int down, int across, int steps, int buffers) {
    HalfProduct base = HalfProduct.onDevice();
    new HalfProduct(base.side(), base.lanes(), down, across, steps, buffers)
        .run(a, b, c, Product.of(n, n, n));
  }

  private static void time(String name, FloatArray c, Call<?> call) {
    try {
      long[] nanos = new long[21];
      for (int i = 0; i < nanos.length; i++) {
        long start = System.nanoTime();
        Gpu.device().run(call);
        nanos[i] = System.nanoTime() - start;
      }
      Arrays.sort(nanos);
      System.out.println(name + ": " + nanos[10] / 1000 + " us, " + c.get(12345));
    } catch (RuntimeException e) {
      System.out.println(name + ": " + e);
    }
  }
}
