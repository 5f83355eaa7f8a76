package dev.merapi.benchmarks.load;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.IntArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** How long short launches take while another thread keeps the device busy. */
final class Sharing {
  private Sharing() {}

  static void run(Trial trial) {
    double seconds = trial.small() ? 0.01 : 0.3;
    int[] source = new int[trial.size(1 << 18, 1 << 26)];
    try (IntArray data = LongKernel.newData();
        IntArray copy = Gpu.ints(source.length);
        IntArray own = Gpu.ints(1024)) {
      Call<?> quick = Call.forEach(own.length(), i -> own.set(i, own.get(i) + 1));
      for (int round = 0; round < trial.size(1, 20_000); round++) {
        Gpu.device().run(quick);
      }
      measure(trial, quick, "copies", () -> repeatFor(seconds, () -> copy.copyFrom(source)));
      for (LongKernel kernel :
          trial.small() ? List.of(LongKernel.WIDE) : List.of(LongKernel.NARROW, LongKernel.WIDE)) {
        Call<?> call = kernel.lasting(seconds, data);
        Runnable launch = () -> Gpu.device().run(call);
        trial.report("a %s kernel alone takes %.2f s", kernel, Trial.seconds(launch));
        measure(trial, quick, "it", launch);
      }
    }
  }

  private static void repeatFor(double seconds, Runnable work) {
    for (double left = seconds; left > 0; ) {
      left -= Trial.seconds(work);
    }
  }

  private static void measure(Trial trial, Call<?> quick, String name, Runnable other) {
    CompletableFuture<Double> busy =
        CompletableFuture.supplyAsync(() -> Trial.seconds(other), task -> new Thread(task).start());
    List<Double> micros = new ArrayList<>();
    do {
      micros.add(1e6 * Trial.seconds(() -> Gpu.device().run(quick)));
    } while (!busy.isDone());
    Collections.sort(micros);
    trial.report(
        "beside %s for %.2f s: %,d launches, median %,.0f us, longest %,.0f us",
        name,
        busy.join(),
        micros.size(),
        micros.get(micros.size() / 2),
        micros.get(micros.size() - 1));
  }
}
