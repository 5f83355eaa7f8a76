package dev.merapi.algorithms;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** Times tilings of the product of halves on the default device, at the size given. */
final class HalfProductTuning {
  private HalfProductTuning() {}

  public static void main(String[] arguments) {
    int n = Integer.parseInt(arguments[0]);
    System.setProperty("merapi.warmUp", "false");
    float[] values = new float[n * n];
    Random random = new Random(1);
    for (int i = 0; i < values.length; i++) values[i] = random.nextFloat() - 0.5f;
    HalfArray a = Gpu.halves(values);
    HalfArray b = Gpu.halves(values);
    FloatArray c = Gpu.floats(n * n);
    Map<String, Call<?>> calls = new LinkedHashMap<>();
    calls.put("2,2,2,2,4,4,true", Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true)));
    calls.put("2,2,2,2,4,4,false", Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, false)));
    calls.put("2,2,2,1,4,4,false", Call.of(() -> run(a, b, c, n, 2, 2, 2, 1, 4, 4, false)));
    calls.put("2,2,1,2,4,4,false", Call.of(() -> run(a, b, c, n, 2, 2, 1, 2, 4, 4, false)));
    calls.put("2,4,2,1,4,4,false", Call.of(() -> run(a, b, c, n, 2, 4, 2, 1, 4, 4, false)));
    calls.put("2,4,2,1,4,4,true", Call.of(() -> run(a, b, c, n, 2, 4, 2, 1, 4, 4, true)));
    calls.put("4,2,2,1,4,4,false", Call.of(() -> run(a, b, c, n, 4, 2, 2, 1, 4, 4, false)));
    calls.put("2,4,1,2,4,4,false", Call.of(() -> run(a, b, c, n, 2, 4, 1, 2, 4, 4, false)));
    calls.put("4,2,1,2,4,4,false", Call.of(() -> run(a, b, c, n, 4, 2, 1, 2, 4, 4, false)));
    calls.put("2,4,2,2,4,2,false", Call.of(() -> run(a, b, c, n, 2, 4, 2, 2, 4, 2, false)));
    calls.put("4,2,2,2,2,4,false", Call.of(() -> run(a, b, c, n, 4, 2, 2, 2, 2, 4, false)));
    calls.put("2,4,4,1,4,2,false", Call.of(() -> run(a, b, c, n, 2, 4, 4, 1, 4, 2, false)));
    calls.put("4,4,2,1,4,2,true", Call.of(() -> run(a, b, c, n, 4, 4, 2, 1, 4, 2, true)));
    calls.values().parallelStream().forEach(Gpu.device()::run);
    System.setProperty("merapi.tune.grid", "2");
    calls.put("brief 2,2,2,2,4,4,false", Call.of(() -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, false)));
    calls.put("brief 2,4,2,1,4,4,false", Call.of(() -> run(a, b, c, n, 2, 4, 2, 1, 4, 4, false)));
    calls.put("brief 2,4,1,2,4,4,false", Call.of(() -> run(a, b, c, n, 2, 4, 1, 2, 4, 4, false)));
    calls.values().parallelStream().forEach(Gpu.device()::run);
    for (int round = 0; round < 4; round++) {
      for (var call : calls.entrySet()) {
        long[] nanos = new long[21];
        for (int i = 0; i < nanos.length; i++) {
          long start = System.nanoTime();
          Gpu.device().run(call.getValue());
          nanos[i] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        if (round > 1) System.out.println("half " + call.getKey() + ": " + nanos[10] / 1000);
      }
    }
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
}
