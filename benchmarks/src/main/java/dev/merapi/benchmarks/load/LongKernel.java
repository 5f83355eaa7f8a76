package dev.merapi.benchmarks.load;

import dev.merapi.Call;
import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Locale;

/** Kernels whose time grows with a number of steps, so that each ends by itself when it should. */
enum LongKernel {
  /** Arithmetic in a few invocations, which leave most of the device idle. */
  NARROW,
  /** Arithmetic in many times more invocations than the device runs at once. */
  WIDE,
  REDUCTION,
  /** Loads from all over an array, each of which waits for the last. */
  SCATTERED,
  BARRIERS,
  /** A serial loop around a parallel one, which has no loop that could poll. */
  REPEATED,
  /** The same, around a loop that the host finds short enough not to poll. */
  BOUNDED;

  private static final double TRIAL_SECONDS = 0.02;

  /** Elements for the kernels to work on, fewer for a software driver. */
  static IntArray newData() {
    return Gpu.ints(Gpu.device().kind() == Device.Kind.GPU ? 1 << 24 : 1 << 14);
  }

  /** A call that takes about so long. Finding it makes quick launches of the same kernel first. */
  Call<?> lasting(double seconds, IntArray data) {
    Gpu.device().run(call(1, data));
    for (int steps = 1; ; steps *= 2) {
      Call<?> call = call(steps, data);
      // The quicker of two, since the first may compile a variant.
      double taken = Math.min(time(call), time(call));
      if (taken > Math.min(seconds, TRIAL_SECONDS)) {
        return call((int) Math.min(steps * seconds / taken, Integer.MAX_VALUE), data);
      }
    }
  }

  private static double time(Call<?> call) {
    return Trial.seconds(() -> Gpu.device().run(call));
  }

  private Call<?> call(int steps, IntArray data) {
    int part = data.length() / 16;
    return switch (this) {
      case NARROW -> Call.forEach(32, i -> data.set(i, churn(i, steps)));
      case WIDE -> Call.forEach(data.length(), i -> data.set(i, churn(i, steps)));
      case REDUCTION -> Call.of(LongKernel::sumChurned, data.length(), steps);
      case SCATTERED -> Call.of(LongKernel::chase, data, part, steps);
      case BARRIERS -> Call.of(LongKernel::passRound, Grid.of(part), data, steps);
      case BOUNDED -> Call.of(LongKernel::repeatBounded, data, data.length() / 64, 100_000, steps);
      case REPEATED -> Call.of(LongKernel::repeat, data, steps);
    };
  }

  private static int churn(int seed, int steps) {
    int hash = seed;
    for (int step = 0; step < steps; step++) {
      hash = hash * 31 + (step ^ hash >>> 7);
    }
    return hash;
  }

  @Kernel
  private static int sumChurned(int count, int steps) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < count; i++) {
      sum += churn(i, steps);
    }
    return sum;
  }

  @Kernel
  private static int chase(IntArray data, int count, int steps) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < count; i++) {
      int at = i;
      for (int step = 0; step < steps; step++) {
        at = at * 1664525 + 1013904223 + data.get(at >>> 8 & data.length() - 1);
      }
      sum += at;
    }
    return sum;
  }

  @Kernel(localSize = 128)
  private static void passRound(Grid g, IntArray data, int steps) {
    int[] shared = g.sharedInts(128);
    int value = g.x();
    for (int step = 0; step < steps; step++) {
      shared[g.localX()] = value;
      g.barrier();
      value += shared[(g.localX() + 1) % 128];
      g.barrier();
    }
    data.set(g.x(), value);
  }

  @Kernel
  private static void repeat(IntArray data, int steps) {
    for (int step = 0; step < steps; step++) {
      for (@Parallel int i = 0; i < data.length(); i++) {
        data.set(i, churn(data.get(i), 1000));
      }
    }
  }

  @Kernel
  private static void repeatBounded(IntArray data, int count, int length, int steps) {
    for (int step = 0; step < steps; step++) {
      for (@Parallel int i = 0; i < count; i++) {
        data.set(i, churn(data.get(i), length));
      }
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
