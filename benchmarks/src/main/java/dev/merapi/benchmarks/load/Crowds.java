package dev.merapi.benchmarks.load;

import static dev.merapi.benchmarks.load.Trial.check;
import static dev.merapi.benchmarks.load.Trial.seconds;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.IntArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Many threads, many launches and many arrays. */
final class Crowds {
  private static final int THREADS = 64;
  private static final int STAGES = 10;
  private static final double MEBIBYTE = 1 << 20;

  /** In mebibytes. */
  private record Footprint(double heap, double resident, double device) {
    static Footprint now() throws IOException {
      System.gc();
      Runtime jvm = Runtime.getRuntime();
      return new Footprint(
          (jvm.totalMemory() - jvm.freeMemory()) / MEBIBYTE,
          residentMebibytes(),
          Gpu.device().memory().reserved() / MEBIBYTE);
    }

    /** Only Linux says. */
    private static double residentMebibytes() throws IOException {
      Path status = Path.of("/proc/self/status");
      for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
        if (line.startsWith("VmRSS:")) {
          return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
        }
      }
      return 0;
    }
  }

  private Crowds() {}

  static void threads(Trial trial) {
    int each = trial.size(3, 300);
    double seconds = seconds(() -> Mix.onThreads(THREADS, each, trial.size(10, 20)));
    trial.report("%d threads made %d launches each in %.1f s, all right", THREADS, each, seconds);
  }

  /** A leak of a few bytes a launch would show in the second half, when the JIT has settled. */
  static void launches(Trial trial) throws IOException {
    int threads = 8;
    int each = trial.size(240, 1_000_000) / STAGES / threads;
    List<Footprint> stages = new ArrayList<>();
    for (int stage = 1; stage <= STAGES; stage++) {
      Mix.onThreads(threads, each, 8);
      if (!trial.small() || stage == STAGES) {
        Footprint now = Footprint.now();
        stages.add(now);
        trial.report(
            "%,9d launches: heap %.1f MiB, process %.1f MiB, device %.1f MiB",
            stage * threads * each, now.heap(), now.resident(), now.device());
      }
    }
    Footprint half = stages.get((stages.size() - 1) / 2);
    Footprint end = stages.get(stages.size() - 1);
    trial.expect(end.heap() - half.heap() < 1, "the heap grew");
    trial.expect(end.resident() - half.resident() < 8, "the process grew");
    trial.expect(end.device() - half.device() < 1, "device memory grew");
  }

  static void arrays(Trial trial) {
    IntArray[] arrays = new IntArray[trial.size(5000, 100_000)];
    long before = Gpu.device().memory().used();
    double seconds = seconds(() -> makeAndUse(arrays, trial.size(100, 1)));
    long used = Gpu.device().memory().used() - before;
    for (IntArray array : arrays) {
      array.close();
    }
    long left = Gpu.device().memory().used() - before;
    trial.report(
        "%,d device arrays in %.1f MiB were made, launched on and checked in %.1f s; closing left %,d bytes",
        arrays.length, used / MEBIBYTE, seconds, left);
    trial.expect(left < MEBIBYTE, "closed arrays were not freed");
  }

  private static void makeAndUse(IntArray[] arrays, int launchStep) {
    Arrays.setAll(arrays, number -> Gpu.ints(1 + number % 200));
    for (int number = 0; number < arrays.length; number += launchStep) {
      IntArray array = arrays[number];
      int key = number;
      var unused = Gpu.device().submit(Call.forEach(array.length(), i -> array.set(i, key + i)));
    }
    for (int number = 0; number < arrays.length; number++) {
      int last = arrays[number].length() - 1;
      int expected = number % launchStep == 0 ? number + last : 0;
      check(arrays[number].get(last) == expected, "array " + number + " is wrong");
    }
  }
}
