package dev.merapi.benchmarks;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.ValueKernel;
import dev.merapi.VoidKernel;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A workload bound to its arrays, with the ways to run it. */
final class Job {
  private static final int SAMPLED_ROWS = 64;

  private final Supplier<Call<?>> call;
  private final Supplier<@Nullable Number> direct;
  private @Nullable Runnable launcher;
  private @Nullable Runnable stream;
  private Runnable reset = () -> {};
  private boolean isCheckedByStream;
  private boolean hasFastMath;
  private int launches = 1;
  private Rows rows = Rows.WHOLE;

  /** Every {@code stride}th of the {@code count} equal parts of each result, and the last. */
  record Rows(int count, int stride) {
    static final Rows WHOLE = new Rows(1, 1);

    int[] chosen() {
      return IntStream.range(0, count)
          .filter(row -> row % stride == 0 || row == count - 1)
          .toArray();
    }
  }

  private Job(Supplier<Call<?>> call, Supplier<@Nullable Number> direct) {
    this.call = call;
    this.direct = direct;
  }

  static Job of(VoidKernel.Of0 body) {
    return new Job(
        () -> Call.of(body),
        () -> {
          body.run();
          return null;
        });
  }

  /** Returns a job that calls a method which launches by itself, so its stream must check it. */
  static Job calling(VoidKernel.Of0 method) {
    Job job = of(method).launchedBy(method::run);
    job.isCheckedByStream = true;
    return job;
  }

  /** Returns a job whose value is one of its results. */
  static Job returning(ValueKernel.Of0<Number> body) {
    return new Job(() -> Call.of(body), body::run);
  }

  /** Also times this job with {@code fastMath}, which reaches only loops not marked as kernels. */
  Job alsoFast() {
    hasFastMath = true;
    return this;
  }

  /** Reports the time of one of this many launches. */
  Job per(int launches) {
    this.launches = launches;
    return this;
  }

  /** Launches by other means than {@code Device.run}. */
  Job launchedBy(Runnable launcher) {
    this.launcher = launcher;
    return this;
  }

  /** Gives the same work as a parallel stream. */
  Job beside(Runnable stream) {
    this.stream = stream;
    return this;
  }

  /** Gives the same work as a parallel stream over rows. */
  Job besideRows(int count, IntConsumer row) {
    return beside(() -> IntStream.range(0, count).parallel().forEach(row));
  }

  /** As {@link #besideRows}, for work so long that the JVM checks and times only some rows. */
  Job besideSampledRows(int count, IntConsumer row) {
    // An odd stride, so that the sample does not keep to one place in the device's tiles.
    rows = new Rows(count, count / SAMPLED_ROWS | 1);
    int[] chosen = rows.chosen();
    isCheckedByStream = true;
    return beside(() -> IntStream.of(chosen).parallel().forEach(row));
  }

  /** Restores the inputs, untimed, before each timed run. */
  Job resetBy(Runnable reset) {
    this.reset = reset;
    return this;
  }

  double deviceMicros(Timer timer, boolean fastMath) {
    return timer.medianMicros(reset, () -> runOnDevice(fastMath)) / launches;
  }

  @Nullable Number runOnDevice(boolean fastMath) {
    if (launcher == null) {
      Call<?> chosen = fastMath ? call.get().fastMath() : call.get();
      return (Number) Gpu.device().run(chosen);
    }
    launcher.run();
    return null;
  }

  /** Computes the {@link #rows} to check in plain Java. */
  @Nullable Number runOnJvm() {
    if (stream == null || !isCheckedByStream) {
      return direct.get();
    }
    stream.run();
    return null;
  }

  /** Returns the stream's time for all rows, or NaN if there is no stream. */
  double streamMicros(Timer timer) {
    return stream == null
        ? Double.NaN
        : timer.medianMicros(reset, stream) * rows.count() / rows.chosen().length;
  }

  boolean hasFastMath() {
    return hasFastMath;
  }

  int launches() {
    return launches;
  }

  Rows rows() {
    return rows;
  }
}
