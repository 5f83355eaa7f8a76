package dev.merapi;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;

/** Temporary: measures what polling costs on a GPU. */
public final class BackendProbe {
  private BackendProbe() {}

  static void mandelbrot(int[] out, int n, int limit) {
    for (@Parallel int y = 0; y < n; y++) {
      for (@Parallel int x = 0; x < n; x++) {
        float a = x * (3f / 4096) - 2;
        float b = y * (3f / 4096) - 1.5f;
        float u = 0;
        float v = 0;
        int k = 0;
        while (k < limit && u * u + v * v <= 4) {
          float t = u * u - v * v + a;
          v = 2 * u * v + b;
          u = t;
          k++;
        }
        out[y * n + x] = k;
      }
    }
  }

  static void blur(float[] in, float[] out, int taps) {
    for (@Parallel int i = 0; i < out.length - 64; i++) {
      float sum = 0;
      for (int k = 0; k < taps; k++) {
        sum += in[i + k];
      }
      out[i] = sum;
    }
  }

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

  static void gather(int[] indices, float[] in, float[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      float sum = 0;
      for (int k = 0; k < 16; k++) {
        sum += in[indices[(i + k) & 0xffffff] + i];
      }
      out[i] = sum;
    }
  }

  static void spin(int[] out, int trips) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int s = i;
      for (int k = 0; k < trips; k++) {
        s = s * s + k;
      }
      out[i] = s;
    }
  }

  static void time(String name, Runnable launch) {
    long[] times = new long[15];
    for (int i = 0; i < times.length; i++) {
      long start = System.nanoTime();
      launch.run();
      times[i] = System.nanoTime() - start;
    }
    Arrays.sort(times);
    System.out.print(name + " " + times[7] / 1000 + "; ");
  }

  public static void main(String[] arguments) {
    IntArray ints = Gpu.ints(1 << 24);
    IntArray zeros = Gpu.ints(1 << 24);
    FloatArray a = Gpu.floats(1 << 24);
    FloatArray b = Gpu.floats(1 << 24);
    int limit = 1000 + arguments.length / 9;
    int taps = 3 + arguments.length / 9;
    time("mandelbrot", () -> Gpu.launch(() -> mandelbrot(ints.asArray(), 4096, limit)));
    time("blur3", () -> Gpu.launch(() -> blur(a.asArray(), b.asArray(), taps)));
    time("blur48", () -> Gpu.launch(() -> blur(a.asArray(), b.asArray(), 16 * taps)));
    time("collatz", () -> Gpu.launch(() -> collatz(ints.asArray())));
    time("gather", () -> Gpu.launch(() -> gather(zeros.asArray(), a.asArray(), b.asArray())));
    time("spin", () -> Gpu.launch(() -> spin(ints.asArray(), limit)));
    if (arguments.length > 0) {
      for (int n : new int[] {500_000_000, 1_000_000_000}) {
        try (IntArray big = Gpu.ints(n)) {
          time("huge" + n, () -> Gpu.forEach(n, i -> big.set(i, big.get(i) + i)));
          System.out.print((big.get(n - 1) == 15 * (n - 1)) + "; ");
        }
      }
      // Finite: about two seconds if it is not stopped.
      System.setProperty("merapi.timeout", "0.05");
      long start = System.nanoTime();
      try {
        Gpu.launch(() -> spin(ints.asArray(), 1000 * limit));
      } catch (GpuException e) {
        System.out.print(
            "stopped (50 ms + compiling) after " + (System.nanoTime() - start) / 1000000);
      }
    }
    System.out.println();
  }
}
