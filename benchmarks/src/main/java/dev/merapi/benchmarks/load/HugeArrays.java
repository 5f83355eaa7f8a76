package dev.merapi.benchmarks.load;

import static dev.merapi.benchmarks.load.Trial.check;

import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.stream.IntStream;

/** The longest array of floats that a JVM allows, streamed and on the device. */
final class HugeArrays {
  private static final int LONGEST = Integer.MAX_VALUE - 8;
  private static final int PERIOD = 1001;

  private HugeArrays() {}

  @Kernel
  private static void fill(float[] x) {
    for (@Parallel int i = 0; i < x.length; i++) {
      x[i] = i % PERIOD;
    }
  }

  @Kernel
  private static void negate(float[] x) {
    for (@Parallel int i = 0; i < x.length; i++) {
      x[i] = -x[i];
    }
  }

  @Kernel
  private static int countDifferent(float[] x, int sign) {
    @Reduce int count = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      count += x[i] == sign * (i % PERIOD) ? 0 : 1;
    }
    return count;
  }

  static void stream(Trial trial) {
    float[] x = new float[trial.size(1 << 18, LONGEST)];
    int rounds = trial.size(1, 3);
    time(trial, "written", x, rounds, () -> Gpu.launch(HugeArrays::fill, x));
    time(
        trial,
        "read by a reduction",
        x,
        rounds,
        () -> check(Gpu.launch(HugeArrays::countDifferent, x, 1) == 0, "the count is wrong"));
    time(trial, "read and written", x, rounds, () -> Gpu.launch(HugeArrays::negate, x));
    check(
        IntStream.range(0, x.length).parallel().allMatch(i -> x[i] == -(i % PERIOD)),
        "an element is wrong");
  }

  private static void time(Trial trial, String use, float[] x, int rounds, Runnable launch) {
    double best =
        IntStream.range(0, rounds).mapToDouble(round -> Trial.seconds(launch)).min().orElseThrow();
    trial.report("%,d floats %s at %.1f GB/s", x.length, use, 1e-9 * Float.BYTES * x.length / best);
  }

  static void keepOnDevice(Trial trial) {
    int length = trial.size(1 << 18, LONGEST);
    try (FloatArray x = Gpu.floats(length)) {
      check(Gpu.launch(() -> countDifferent(x.asArray(), 0)) == 0, "a new array is not zero");
      Gpu.launch(() -> fill(x.asArray()));
      check(Gpu.launch(() -> countDifferent(x.asArray(), 1)) == 0, "an element is wrong");
      check(x.get(length - 1) == (length - 1) % PERIOD, "the host sees a wrong element");
    }
    trial.report("a device array of %,d floats was zeroed, written and read", length);
  }
}
