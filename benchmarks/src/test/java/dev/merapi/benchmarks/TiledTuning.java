package dev.merapi.benchmarks;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Grid;
import java.util.Arrays;

/** Times the tiled product under the translator's switches. */
final class TiledTuning {
  private TiledTuning() {}

  public static void main(String[] arguments) {
    int t = Integer.parseInt(arguments[0]);
    Data data = Data.onDevice();
    FloatArray a = data.floats(t * t * 16384);
    FloatArray c = data.floats(t * t * 16384);
    time(
        0,
        Call.of(
            () ->
                Gpu.launch(
                    TiledProduct::multiply,
                    Grid.groups(t, t),
                    a.asArray(),
                    a.asArray(),
                    c.asArray(),
                    t)));
  }

  private static void time(int knobs, Call<?> call) {
    System.setProperty("merapi.tune.grid", "" + knobs);
    long[] nanos = new long[11];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      Gpu.device().run(call);
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    System.out.println("tiled " + knobs + ": " + nanos[5] / 1000);
  }
}
