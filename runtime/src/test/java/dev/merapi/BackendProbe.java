package dev.merapi;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;

/** Temporary: measures what polling costs on a GPU. */
public final class BackendProbe {
  private BackendProbe() {}

  static void collatz(int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int x = (i & 65535) + 1;
      int steps = 0;
      while (x != 1) {
        x = (x & 1) == 0 ? x >> 1 : 3 * x + 1;
        steps++;
      }
      out[i] = steps;
    }
  }

  static void plain(int[] columns, float[] x, float[] out, int width) {
    int n = out.length;
    for (@Parallel int i = 0; i < n; i++) {
      float sum = 0;
      int bad = 0;
      for (int k = 0; k < width; k++) {
        int j = columns[k * n + i];
        sum += x[j];
      }
      out[i] = sum + bad;
    }
  }

  static void guarded(int[] columns, float[] x, float[] out, int width) {
    int n = out.length;
    for (@Parallel int i = 0; i < n; i++) {
      float sum = 0;
      int bad = 0;
      for (int k = 0; k < width; k++) {
        int j = columns[k * n + i];
        boolean ok = j + Integer.MIN_VALUE < x.length + Integer.MIN_VALUE;
        bad |= ok ? 0 : 1;
        sum += ok ? x[j] : 1f;
      }
      out[i] = sum + bad;
    }
  }

  static void clamped(int[] columns, float[] x, float[] out, int width) {
    int n = out.length;
    for (@Parallel int i = 0; i < n; i++) {
      float sum = 0;
      int bad = 0;
      for (int k = 0; k < width; k++) {
        int j = columns[k * n + i];
        boolean ok = j + Integer.MIN_VALUE < x.length + Integer.MIN_VALUE;
        bad |= ok ? 0 : 1;
        sum += x[ok ? j : 0];
      }
      out[i] = sum + bad;
    }
  }

  static void time(String name, Runnable launch) {
    long[] times = new long[101];
    for (int i = 0; i < times.length; i++) {
      long start = System.nanoTime();
      launch.run();
      times[i] = System.nanoTime() - start;
    }
    Arrays.sort(times);
    System.out.print(name + " " + times[50] / 1000 + "; ");
  }

  public static void main(String[] arguments) {
    IntArray ints = Gpu.ints(1 << 24);
    time("collatz", () -> Gpu.launch(() -> collatz(ints.asArray())));
    IntArray columns = Gpu.ints(1 << 26);
    FloatArray x = Gpu.floats(1 << 20);
    for (int mask : new int[] {255, (1 << 20) - 1}) {
      Gpu.forEach(1 << 26, i -> columns.set(i, (i + (i >> 16) * 7919) & mask));
      for (int n : new int[] {1 << 16, 1 << 20}) {
        FloatArray out = Gpu.floats(n);
        int width = (1 << 26) / n;
        System.out.print("\nmask " + mask + " rows " + n + ": ");
        Call<Void> plain =
            Call.of(() -> plain(columns.asArray(), x.asArray(), out.asArray(), width));
        Call<Void> guarded =
            Call.of(() -> guarded(columns.asArray(), x.asArray(), out.asArray(), width));
        Call<Void> clamped =
            Call.of(() -> clamped(columns.asArray(), x.asArray(), out.asArray(), width));
        time("checked", () -> Gpu.device().run(plain));
        time("unchecked", () -> Gpu.device().run(plain.unchecked()));
        time("guarded", () -> Gpu.device().run(guarded.unchecked()));
        time("clamped", () -> Gpu.device().run(clamped.unchecked()));
      }
    }
    System.out.println();
  }
}
