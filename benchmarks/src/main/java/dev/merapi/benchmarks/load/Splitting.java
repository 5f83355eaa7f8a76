package dev.merapi.benchmarks.load;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.IntArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** The parts, by the device's clock, of long launches of kernels that were quick just before. */
final class Splitting {
  private static final double WATCHDOG_SECONDS = 2;

  private Splitting() {}

  static void run(Trial trial) throws IOException {
    try (IntArray data = LongKernel.newData()) {
      for (LongKernel kernel :
          trial.small()
              ? List.of(LongKernel.WIDE)
              : List.of(LongKernel.WIDE, LongKernel.REDUCTION)) {
        LongSummaryStatistics parts = parts(kernel.lasting(trial.small() ? 0.01 : 2.5, data));
        trial.report(
            "%-9s %.2f s in %d parts, the longest %.0f ms",
            kernel, parts.getSum() / 1e9, parts.getCount(), Math.max(parts.getMax(), 0) / 1e6);
        trial.expect(
            parts.getCount() > 0 && parts.getMax() / 1e9 < WATCHDOG_SECONDS / 4,
            "a part was too long");
      }
    }
  }

  private static LongSummaryStatistics parts(Call<?> call) throws IOException {
    Path file = Files.createTempFile("merapi-load", ".jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      Gpu.device().run(call);
      recording.dump(file);
      return RecordingFile.readAllEvents(file).stream()
          .filter(event -> event.getEventType().getName().equals("dev.merapi.Dispatch"))
          .mapToLong(event -> event.getDuration("time").toNanos())
          .summaryStatistics();
    } finally {
      Files.delete(file);
    }
  }
}
