package dev.merapi.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times one saxpy through each way to launch it, with the heap that a launch allocates. */
final class Interfaces {
  private static final String LAYOUT = "| %-24s | %10s | %10s | %10s | %10s |%n";
  private static final List<Integer> SIZES = List.of(1 << 10, 1 << 16, 1 << 20, 1 << 24);
  private static final int COUNTED_LAUNCHES = 20;

  private Interfaces() {}

  @Kernel
  static void saxpy(float a, FloatArray x, FloatArray y) {
    for (@Parallel int i = 0; i < y.length(); i++) {
      y.set(i, a * x.get(i) + y.get(i));
    }
  }

  private static Map<String, Runnable> ways(float[] x, float[] y, FloatArray u, FloatArray v) {
    int n = x.length;
    Map<String, Runnable> ways = new LinkedHashMap<>();
    ways.put("launch, device arrays", () -> Gpu.launch(Interfaces::saxpy, 0.5f, u, v));
    ways.put("launch, plain arrays", () -> Gpu.launch(ColdStart::saxpy, 0.5f, x, y));
    ways.put(
        "lambda, asArray()",
        () -> Gpu.launch(() -> ColdStart.saxpy(0.5f, u.asArray(), v.asArray())));
    ways.put(
        "forEach, device arrays", () -> Gpu.forEach(n, i -> v.set(i, 0.5f * u.get(i) + v.get(i))));
    ways.put("forEach, plain arrays", () -> Gpu.forEach(n, i -> y[i] = 0.5f * x[i] + y[i]));
    ways.put(
        "submit, device arrays",
        () -> Gpu.device().submit(Call.of(Interfaces::saxpy, 0.5f, u, v)).join());
    ways.put(
        "submit, plain arrays",
        () -> Gpu.device().submit(Call.of(ColdStart::saxpy, 0.5f, x, y)).join());
    ways.put("Gpu.jvm()", () -> Gpu.jvm().run(Call.of(ColdStart::saxpy, 0.5f, x, y)));
    ways.put("parallel stream", () -> PlainLoops.saxpyStream(0.5f, x, y));
    return ways;
  }

  static void run(Timer timer, boolean small, PrintWriter out) {
    out.printf(LAYOUT, "interface", "elements", "first", "median", "heap bytes");
    out.printf(LAYOUT, "--", "--:", "--:", "--:", "--:");
    for (int n : small ? SIZES.subList(0, 1) : SIZES) {
      try (Data data = Data.onDevice()) {
        ways(data.plainFloats(n), data.plainFloats(n), data.floats(n), data.floats(n))
            .forEach((name, launch) -> printRow(name, n, launch, timer, out));
      }
    }
    out.printf(
        "%nMicroseconds on %s. A kernel's first launch includes its translation.%n", Gpu.device());
  }

  private static void printRow(String name, int n, Runnable launch, Timer timer, PrintWriter out) {
    long start = System.nanoTime();
    launch.run();
    String first = Table.micros((System.nanoTime() - start) / 1e3);
    out.printf(
        LAYOUT,
        name,
        n,
        first,
        Table.micros(timer.medianMicros(() -> {}, launch)),
        heapBytes(launch));
  }

  /** Returns what all threads together allocate for one launch. */
  private static long heapBytes(Runnable launch) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long[] ids = threads.getAllThreadIds();
    long[] before = threads.getThreadAllocatedBytes(ids);
    for (int i = 0; i < COUNTED_LAUNCHES; i++) {
      launch.run();
    }
    long[] after = threads.getThreadAllocatedBytes(ids);
    // A thread that has ended reads as -1.
    Arrays.setAll(after, i -> Math.max(0, after[i] - before[i]));
    return Arrays.stream(after).sum() / COUNTED_LAUNCHES;
  }
}
