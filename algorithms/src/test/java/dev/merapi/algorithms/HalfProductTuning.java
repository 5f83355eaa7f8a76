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
    float[] values = new float[n * n];
    Random random = new Random(1);
    for (int i = 0; i < values.length; i++) values[i] = random.nextFloat() - 0.5f;
    HalfArray a = Gpu.halves(values);
    HalfArray b = Gpu.halves(values);
    FloatArray c = Gpu.floats(n * n);
    int part = Integer.parseInt(arguments[1]);
    if (part == 0)
      time(0, "2,2,2,2,4,4,false", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, false)));
    if (part == 0)
      time(0, "2,2,2,2,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true)));
    if (part == 0)
      time(31, "2,2,2,2,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true)));
    if (part == 0)
      time(31, "2,2,2,1,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 1, 4, 4, true)));
    if (part == 0)
      time(31, "2,4,2,2,4,2,true", c, Call.of(() -> run(a, b, c, n, 2, 4, 2, 2, 4, 2, true)));
    if (part == 0)
      time(31, "2,4,2,1,4,2,true", c, Call.of(() -> run(a, b, c, n, 2, 4, 2, 1, 4, 2, true)));
    if (part == 0)
      time(31, "2,2,1,2,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 1, 2, 4, 4, true)));
    if (part == 0)
      time(31, "2,2,2,2,4,2,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 2, true)));
    if (part == 0)
      time(31, "2,4,4,1,4,2,true", c, Call.of(() -> run(a, b, c, n, 2, 4, 4, 1, 4, 2, true)));
    if (part == 0)
      time(31, "2,4,2,1,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 4, 2, 1, 4, 4, true)));
    if (part == 1)
      time(30, "2,2,2,2,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true)));
    if (part == 1)
      time(29, "2,2,2,2,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true)));
    if (part == 1)
      time(27, "2,2,2,2,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true)));
    if (part == 1)
      time(15, "2,2,2,2,4,4,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true)));
    if (part == 1)
      time(31, "2,2,2,2,4,4,false", c, Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, false)));
    if (part == 1)
      time(31, "4,2,2,2,2,4,true", c, Call.of(() -> run(a, b, c, n, 4, 2, 2, 2, 2, 4, true)));
    if (part == 1)
      time(31, "4,4,2,1,4,2,true", c, Call.of(() -> run(a, b, c, n, 4, 4, 2, 1, 4, 2, true)));
    if (part == 1)
      time(31, "2,2,4,1,4,2,true", c, Call.of(() -> run(a, b, c, n, 2, 2, 4, 1, 4, 2, true)));
    if (part == 1)
      time(0, "2,4,2,2,4,2,true", c, Call.of(() -> run(a, b, c, n, 2, 4, 2, 2, 4, 2, true)));
    if (part == 1)
      time(31, "1,2,2,2,4,4,true", c, Call.of(() -> run(a, b, c, n, 1, 2, 2, 2, 4, 4, true)));
  }

  private static void run(
      HalfArray a,
      HalfArray b,
      FloatArray c,
      int n,
      int down,
      int across,
      int steps,
      int buffers,
      int high,
      int wide,
      boolean direct) {
    HalfProduct base = HalfProduct.onDevice();
    new HalfProduct(base.side(), base.lanes(), down, across, steps, buffers, high, wide, direct)
        .run(a, b, c, Product.of(n, n, n));
  }

  private static void time(int knobs, String name, FloatArray c, Call<?> call) {
    System.setProperty("merapi.tune.grid", "" + knobs);
    try {
      long[] nanos = new long[21];
      for (int i = 0; i < nanos.length; i++) {
        long start = System.nanoTime();
        Gpu.device().run(call);
        nanos[i] = System.nanoTime() - start;
      }
      Arrays.sort(nanos);
      System.out.println(knobs + " " + name + ": " + nanos[10] / 1000 + " us, " + c.get(12345));
    } catch (RuntimeException e) {
      System.out.println(name + ": " + e);
    }
  }
}
