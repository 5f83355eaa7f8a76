package dev.merapi.benchmarks;

import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The classic workloads, as plain loops. None is marked {@code @Kernel}, so that each takes the
 * options of the call that reaches it, and one loop serves with and without {@code fastMath}.
 */
final class PlainLoops {
  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("saxpy", PlainLoops::saxpyJob, 10_001, 1 << 26),
          Workload.of("saxpy-with-copies", PlainLoops::saxpyWithCopiesJob, 10_001, 1 << 24),
          Workload.of("sum", PlainLoops::sumJob, 10_001, 1 << 26).within(1e-3),
          Workload.of("histogram", PlainLoops::histogramJob, 10_001, 1 << 28),
          Workload.of("jacobi", PlainLoops::jacobiJob, 67, 8192),
          Workload.of("black-scholes", PlainLoops::blackScholesJob, 1001, 1 << 24).within(1e-5),
          Workload.of("mandelbrot", PlainLoops::mandelbrotJob, 131, 4096),
          Workload.of("n-body", PlainLoops::nBodyJob, 301, 32768),
          Workload.of("matmul", PlainLoops::matmulJob, 67, 4096));

  private PlainLoops() {}

  static void saxpy(float a, float[] x, float[] y) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] = a * x[i] + y[i];
    }
  }

  static Job saxpyJob(Data data, int n) {
    FloatArray x = data.floats(n);
    FloatArray y = data.result(data.floats(n));
    return Job.of(() -> saxpy(0.5f, x.asArray(), y.asArray()))
        .beside(() -> saxpyStream(0.5f, x.asArray(), y.asArray()));
  }

  private static Job saxpyWithCopiesJob(Data data, int n) {
    float[] x = data.plainFloats(n);
    float[] y = data.result(data.plainFloats(n));
    return Job.of(() -> saxpy(0.5f, x, y)).beside(() -> saxpyStream(0.5f, x, y));
  }

  static void saxpyStream(float a, float[] x, float[] y) {
    IntStream.range(0, y.length).parallel().forEach(i -> y[i] = a * x[i] + y[i]);
  }

  private static float sum(float[] x) {
    @Reduce float sum = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      sum += x[i];
    }
    return sum;
  }

  private static Job sumJob(Data data, int n) {
    FloatArray x = data.floats(n);
    float[] total = new float[1];
    return Job.returning(() -> sum(x.asArray())).beside(() -> total[0] = sumStream(x.asArray()));
  }

  private static float sumStream(float[] x) {
    return (float)
        IntStream.range(0, x.length).parallel().mapToDouble(i -> x[i]).reduce(0, Double::sum);
  }

  private static void histogram(byte[] pixels, @Reduce int[] bins) {
    for (@Parallel int i = 0; i < pixels.length; i++) {
      bins[pixels[i] & 255]++;
    }
  }

  private static Job histogramJob(Data data, int n) {
    ByteArray pixels = data.bytes(n);
    IntArray bins = data.result(data.of(new int[256]));
    return Job.of(() -> histogram(pixels.asArray(), bins.asArray()))
        .beside(
            () -> System.arraycopy(histogramStream(pixels.asArray()), 0, bins.asArray(), 0, 256));
  }

  private static int[] histogramStream(byte[] pixels) {
    return IntStream.range(0, pixels.length)
        .parallel()
        .collect(
            () -> new int[256],
            (bins, i) -> bins[pixels[i] & 255]++,
            (bins, more) -> Arrays.setAll(bins, bin -> bins[bin] + more[bin]));
  }

  static void jacobi(float[] in, float[] out, int n) {
    for (@Parallel int y = 1; y < n - 1; y++) {
      for (@Parallel int x = 1; x < n - 1; x++) {
        out[y * n + x] = neighbourhood(in, y * n + x, n);
      }
    }
  }

  private static float neighbourhood(float[] in, int i, int n) {
    return 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  }

  private static Job jacobiJob(Data data, int n) {
    FloatArray in = data.floats(n * n);
    FloatArray out = data.result(data.of(new float[n * n]));
    return Job.of(() -> jacobi(in.asArray(), out.asArray(), n))
        .besideRows(n - 2, row -> jacobiRow(in.asArray(), out.asArray(), n, row + 1));
  }

  private static void jacobiRow(float[] in, float[] out, int n, int y) {
    for (int x = 1; x < n - 1; x++) {
      out[y * n + x] = neighbourhood(in, y * n + x, n);
    }
  }

  static void blackScholes(float[] random, float[] calls, float[] puts) {
    for (@Parallel int i = 0; i < random.length; i++) {
      price(random, calls, puts, i);
    }
  }

  private static void price(float[] random, float[] calls, float[] puts, int i) {
    float r = random[i] + 0.5f;
    float spot = 10 + 90 * r;
    float strike = 100 - 80 * r;
    float years = 1 + 9 * r;
    float rate = 0.02f;
    float volatility = 0.3f;
    float spread = volatility * (float) Math.sqrt(years);
    float drift = (rate + 0.5f * volatility * volatility) * years;
    float d1 = ((float) Math.log(spot / strike) + drift) / spread;
    float discounted = strike * (float) Math.exp(-rate * years);
    float n1 = normalCdf(d1);
    float n2 = normalCdf(d1 - spread);
    calls[i] = spot * n1 - discounted * n2;
    puts[i] = discounted * (1 - n2) - spot * (1 - n1);
  }

  private static float normalCdf(float d) {
    float k = 1 / (1 + 0.2316419f * Math.abs(d));
    float series =
        0.31938154f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212559f + k * 1.3302745f)));
    float tail = 0.3989423f * (float) Math.exp(-0.5f * d * d) * k * series;
    return d > 0 ? 1 - tail : tail;
  }

  private static Job blackScholesJob(Data data, int n) {
    FloatArray random = data.floats(n);
    FloatArray calls = data.result(data.of(new float[n]));
    FloatArray puts = data.result(data.of(new float[n]));
    return Job.of(() -> blackScholes(random.asArray(), calls.asArray(), puts.asArray()))
        .alsoFast()
        .beside(() -> blackScholesStream(random.asArray(), calls.asArray(), puts.asArray()));
  }

  private static void blackScholesStream(float[] random, float[] calls, float[] puts) {
    IntStream.range(0, random.length).parallel().forEach(i -> price(random, calls, puts, i));
  }

  static void mandelbrot(int[] out, int n) {
    for (@Parallel int y = 0; y < n; y++) {
      for (@Parallel int x = 0; x < n; x++) {
        out[y * n + x] = escape(x, y, n);
      }
    }
  }

  private static int escape(int x, int y, int n) {
    float cr = -2f + 3f * x / n;
    float ci = -1.5f + 3f * y / n;
    float zr = 0;
    float zi = 0;
    int steps = 0;
    for (; steps < 1000 && zr * zr + zi * zi <= 4f; steps++) {
      float next = zr * zr - zi * zi + cr;
      zi = 2f * zr * zi + ci;
      zr = next;
    }
    return steps;
  }

  private static Job mandelbrotJob(Data data, int n) {
    IntArray out = data.result(data.of(new int[n * n]));
    return Job.of(() -> mandelbrot(out.asArray(), n))
        .alsoFast()
        .besideSampledRows(n, y -> mandelbrotRow(out.asArray(), n, y));
  }

  private static void mandelbrotRow(int[] out, int n, int y) {
    for (int x = 0; x < n; x++) {
      out[y * n + x] = escape(x, y, n);
    }
  }

  /** Each body is x, y, z and its mass. */
  static void nBody(float[] bodies, float[] forces, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      attract(bodies, forces, n, i);
    }
  }

  private static void attract(float[] bodies, float[] forces, int n, int i) {
    float x = bodies[4 * i];
    float y = bodies[4 * i + 1];
    float z = bodies[4 * i + 2];
    float fx = 0;
    float fy = 0;
    float fz = 0;
    for (int j = 0; j < n; j++) {
      float dx = bodies[4 * j] - x;
      float dy = bodies[4 * j + 1] - y;
      float dz = bodies[4 * j + 2] - z;
      float inverse = 1 / (float) Math.sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float strength = bodies[4 * j + 3] * inverse * inverse * inverse;
      fx += dx * strength;
      fy += dy * strength;
      fz += dz * strength;
    }
    forces[4 * i] = fx;
    forces[4 * i + 1] = fy;
    forces[4 * i + 2] = fz;
  }

  private static Job nBodyJob(Data data, int n) {
    FloatArray bodies = data.floats(4 * n);
    FloatArray forces = data.result(data.of(new float[4 * n]));
    return Job.of(() -> nBody(bodies.asArray(), forces.asArray(), n))
        .alsoFast()
        .besideSampledRows(n, i -> attract(bodies.asArray(), forces.asArray(), n, i));
  }

  private static void matmul(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        c[i * n + j] = rowTimesColumn(a, b, n, i, j);
      }
    }
  }

  static float rowTimesColumn(float[] a, float[] b, int n, int i, int j) {
    float sum = 0;
    for (int k = 0; k < n; k++) {
      sum += a[i * n + k] * b[k * n + j];
    }
    return sum;
  }

  private static Job matmulJob(Data data, int n) {
    FloatArray a = data.floats(n * n);
    FloatArray b = data.floats(n * n);
    FloatArray c = data.result(data.of(new float[n * n]));
    return Job.of(() -> matmul(a.asArray(), b.asArray(), c.asArray(), n))
        .alsoFast()
        .besideSampledRows(n, i -> matmulRow(a.asArray(), b.asArray(), c.asArray(), n, i));
  }

  static void matmulRow(float[] a, float[] b, float[] c, int n, int i) {
    for (int j = 0; j < n; j++) {
      c[i * n + j] = rowTimesColumn(a, b, n, i, j);
    }
  }
}
