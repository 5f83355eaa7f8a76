package dev.merapi.benchmarks;

import static dev.merapi.benchmarks.PlainLoops.saxpy;

import dev.merapi.Call;
import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The cost of launching, on a kernel so short that nothing else counts. */
final class Launches {
  private static final int LENGTH = 1024;

  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("launch-and-wait", PlainLoops::saxpyJob, LENGTH, LENGTH),
          Workload.of("chained-in-kernel", Launches::chainedInKernel, 10, 1000),
          Workload.of("chained-submit", Launches::chainedBySubmit, 10, 1000));

  private Launches() {}

  private static void repeat(int count, float[] x, float[] y) {
    for (int step = 0; step < count; step++) {
      saxpy(0.5f, x, y);
    }
  }

  private static Job chainedInKernel(Data data, int count) {
    FloatArray x = data.floats(LENGTH);
    FloatArray y = data.result(data.floats(LENGTH));
    return Job.of(() -> repeat(count, x.asArray(), y.asArray())).per(count);
  }

  private static Job chainedBySubmit(Data data, int count) {
    FloatArray x = data.floats(LENGTH);
    FloatArray y = data.result(data.floats(LENGTH));
    return Job.of(() -> repeat(count, x.asArray(), y.asArray()))
        .launchedBy(() -> submitAll(count, x, y))
        .per(count);
  }

  private static void submitAll(int count, FloatArray x, FloatArray y) {
    Device device = Gpu.device();
    CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
    for (int step = 0; step < count; step++) {
      last = device.submit(Call.of(() -> saxpy(0.5f, x.asArray(), y.asArray())));
    }
    last.join();
  }
}
