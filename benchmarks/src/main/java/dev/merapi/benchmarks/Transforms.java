package dev.merapi.benchmarks;

import static dev.merapi.algorithms.Fourier.Direction.FORWARD;

import dev.merapi.Gpu;
import dev.merapi.algorithms.Fourier;
import dev.merapi.algorithms.Philox;
import dev.merapi.benchmarks.BreakEven.Contest;
import dev.merapi.benchmarks.BreakEven.Ways;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Fourier transforms beside cuFFT, and they and random numbers beside plain Java. */
final class Transforms {
  /** The complex numbers in a batch of 128 MB. */
  private static final int FLOAT_BATCH = 1 << 24;

  private static final int DOUBLE_BATCH = FLOAT_BATCH / 2;

  private static final int[] LENGTHS = {
    256, 1000, 1009, 1024, 4093, 4096, 10_007, 16_384, 20_000, 44_100, 65_536
  };

  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("fft", (data, n) -> ofFloats(data, 1, n, FLOAT_BATCH), 15, LENGTHS)
              .within(1e-4),
          Workload.of(
                  "fft-double", (data, n) -> ofDoubles(data, 1, n), 15, 1000, 1009, 8192, 65_536)
              .within(1e-10),
          Workload.of("fft-2d", (data, n) -> ofFloats(data, n, n, FLOAT_BATCH), 6, 32, 1000, 4096)
              .within(1e-4),
          Workload.of("fft-2d-double", (data, n) -> ofDoubles(data, n, n), 6, 1024).within(1e-10),
          Workload.of("fft-single", Transforms::single, 37, 1000, 1_000_003, 1 << 20, 1 << 23)
              .within(1e-4));

  static final List<Contest> CONTESTS =
      List.of(
          new Contest(
              "`Fourier` of one `double` signal", "a radix-2 loop", 1 << 16, Transforms::oneSignal),
          new Contest("`Philox` normal numbers", "`SplittableRandom`", 1 << 18, Transforms::noise));

  private Transforms() {}

  /** As many signals or images as the elements hold, unless they are tiny, and at least one. */
  private static int count(int rows, int n, int elements) {
    return (int) Math.max(1, Math.min(elements / rows / n, (long) rows * n * n));
  }

  private static Job single(Data data, int n) {
    return ofFloats(data, 1, n, n);
  }

  private static Job ofFloats(Data data, int rows, int n, int elements) {
    int count = count(rows, n, elements);
    int size = 2 * rows * n;
    FloatArray values = data.result(data.floats(size * count));
    return Job.calling(() -> Fourier.transform(values, FORWARD, rows, n))
        .besideSampledRows(
            count,
            index -> {
              float[] all = values.asArray();
              double[] one = new double[size];
              Arrays.setAll(one, i -> all[index * size + i]);
              transformOnJvm(one, rows, n);
              for (int i = 0; i < size; i++) {
                all[index * size + i] = (float) one[i];
              }
            });
  }

  private static Job ofDoubles(Data data, int rows, int n) {
    int count = count(rows, n, DOUBLE_BATCH);
    int size = 2 * rows * n;
    DoubleArray values = data.result(data.doubles(size * count));
    return Job.calling(() -> Fourier.transform(values, FORWARD, rows, n))
        .besideSampledRows(
            count,
            index -> {
              double[] one = Arrays.copyOfRange(values.asArray(), index * size, (index + 1) * size);
              transformOnJvm(one, rows, n);
              System.arraycopy(one, 0, values.asArray(), index * size, size);
            });
  }

  private static void transformOnJvm(double[] values, int rows, int n) {
    if (rows == 1) {
      new PlainFourier(n).transform(values);
    } else {
      new PlainFourier(n).transformImage(values);
    }
  }

  /** Zeros take as long as any numbers, and do not overflow when transformed again and again. */
  private static Ways oneSignal(Data data, int n) {
    double[] values = new double[2 * n];
    DoubleArray onDevice = data.of(values);
    PlainFourier plain = new PlainFourier(n);
    return new Ways(
        () -> plain.transform(values),
        () -> Fourier.transform(values, FORWARD, n),
        () -> Fourier.transform(onDevice, FORWARD, n));
  }

  private static Ways noise(Data data, int n) {
    float[] values = new float[n];
    FloatArray onDevice = data.of(values);
    SplittableRandom random = new SplittableRandom(1);
    Runnable loop =
        () -> {
          for (int i = 0; i < n; i++) {
            values[i] = (float) random.nextGaussian();
          }
        };
    return new Ways(
        loop,
        () -> Gpu.forEach(n, i -> values[i] = new Philox(1, i).nextGaussianFloat()),
        () -> Gpu.forEach(n, i -> onDevice.set(i, new Philox(1, i).nextGaussianFloat())));
  }
}
