package dev.merapi;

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

  static void search(int[] sorted, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int low = 0;
      int high = 4096;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (sorted[middle] < (i & 4095)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      out[i] = low;
    }
  }

  static void taps(int[] in, int[] out, int taps) {
    for (@Parallel int i = 0; i < out.length - 64; i++) {
      int sum = 0;
      for (int k = 0; k < taps; k++) {
        sum += in[i + k];
      }
      out[i] = sum;
    }
  }

  static void compare(String name, Call<?>... calls) {
    long[][] times = new long[calls.length][101];
    for (int round = 0; round < 101; round++) {
      for (int mode = 0; mode < calls.length; mode++) {
        System.setProperty("merapi.knob.poll", "" + mode);
        long start = System.nanoTime();
        Gpu.device().run(calls[mode]);
        times[mode][round] = System.nanoTime() - start;
      }
    }
    System.out.print("poll " + name);
    for (long[] row : times) {
      Arrays.sort(row);
      System.out.print(" " + row[50] / 1000);
    }
    System.out.println();
  }

  public static void main(String[] arguments) {
    IntArray out = Gpu.ints(1 << 24);
    IntArray in = Gpu.ints(1 << 24);
    int three = 3 + arguments.length;
    Gpu.forEach(1 << 24, i -> in.set(i, i));
    compare(
        "collatz",
        Call.of(() -> collatz(out.asArray())),
        Call.of(() -> collatz(out.asArray())),
        Call.of(() -> collatz(out.asArray())),
        Call.of(() -> collatz(out.asArray())),
        Call.of(() -> collatz(out.asArray())));
    compare(
        "search",
        Call.of(() -> search(in.asArray(), out.asArray())),
        Call.of(() -> search(in.asArray(), out.asArray())),
        Call.of(() -> search(in.asArray(), out.asArray())),
        Call.of(() -> search(in.asArray(), out.asArray())),
        Call.of(() -> search(in.asArray(), out.asArray())));
    compare(
        "taps",
        Call.of(() -> taps(in.asArray(), out.asArray(), three)),
        Call.of(() -> taps(in.asArray(), out.asArray(), three)),
        Call.of(() -> taps(in.asArray(), out.asArray(), three)),
        Call.of(() -> taps(in.asArray(), out.asArray(), three)),
        Call.of(() -> taps(in.asArray(), out.asArray(), three)));
  }
}
