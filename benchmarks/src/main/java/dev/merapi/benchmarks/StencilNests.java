package dev.merapi.benchmarks;

import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Parallel;
import java.util.List;

/** Stencils, windows and element-wise loops, each at a small, a large and an odd size. */
final class StencilNests {
  private static final int STEPS = 10;
  private static final int WINDOW = 7;

  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("fdtd-2d", StencilNests::fdtdJob, 37, 256, 4096, 3001),
          Workload.of("heat-3d", StencilNests::heatJob, 13, 32, 256, 201),
          Workload.of("convolution-2d", StencilNests::convolveJob, 37, 256, 4096, 3001),
          Workload.of(
              "element-wise", StencilNests::elementWiseJob, 1001, 1 << 16, 1 << 25, 20_000_003));

  private StencilNests() {}

  private static void fdtd(float[] ex, float[] ey, float[] hz, int n) {
    for (int step = 0; step < STEPS; step++) {
      for (@Parallel int i = 1; i < n; i++) {
        for (@Parallel int j = 0; j < n; j++) {
          ey[i * n + j] -= 0.5f * (hz[i * n + j] - hz[(i - 1) * n + j]);
        }
      }
      for (@Parallel int i = 0; i < n; i++) {
        for (@Parallel int j = 1; j < n; j++) {
          ex[i * n + j] -= 0.5f * (hz[i * n + j] - hz[i * n + j - 1]);
        }
      }
      for (@Parallel int i = 0; i < n - 1; i++) {
        for (@Parallel int j = 0; j < n - 1; j++) {
          int at = i * n + j;
          hz[at] -= 0.7f * (ex[at + 1] - ex[at] + ey[at + n] - ey[at]);
        }
      }
    }
  }

  private static Job fdtdJob(Data data, int n) {
    FloatArray ex = data.floats(n * n);
    FloatArray ey = data.floats(n * n);
    FloatArray hz = data.result(data.floats(n * n));
    return Job.of(() -> fdtd(ex.asArray(), ey.asArray(), hz.asArray(), n));
  }

  private static void heat(double[] a, double[] b, int n) {
    for (int step = 0; step < STEPS; step += 2) {
      diffuse(a, b, n);
      diffuse(b, a, n);
    }
  }

  private static void diffuse(double[] in, double[] out, int n) {
    for (@Parallel int z = 1; z < n - 1; z++) {
      for (@Parallel int y = 1; y < n - 1; y++) {
        for (@Parallel int x = 1; x < n - 1; x++) {
          int at = (z * n + y) * n + x;
          double around =
              in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n];
          out[at] = in[at] + 0.125 * (around - 6 * in[at]);
        }
      }
    }
  }

  private static Job heatJob(Data data, int n) {
    DoubleArray a = data.result(data.doubles(n * n * n));
    DoubleArray b = data.doubles(n * n * n);
    return Job.of(() -> heat(a.asArray(), b.asArray(), n));
  }

  private static void convolve(float[] in, float[] weights, float[] out, int n, int window) {
    for (@Parallel int y = 0; y <= n - window; y++) {
      for (@Parallel int x = 0; x <= n - window; x++) {
        float sum = 0;
        for (int dy = 0; dy < window; dy++) {
          for (int dx = 0; dx < window; dx++) {
            sum += weights[dy * window + dx] * in[(y + dy) * n + x + dx];
          }
        }
        out[y * n + x] = sum;
      }
    }
  }

  private static Job convolveJob(Data data, int n) {
    FloatArray in = data.floats(n * n);
    FloatArray weights = data.floats(WINDOW * WINDOW);
    FloatArray out = data.result(data.of(new float[n * n]));
    return Job.of(() -> convolve(in.asArray(), weights.asArray(), out.asArray(), n, WINDOW));
  }

  private static void elementWise(float[] x, float[] bias, float[] out) {
    float[] scaled = new float[x.length];
    float[] rectified = new float[x.length];
    for (@Parallel int i = 0; i < x.length; i++) {
      scaled[i] = 1.5f * x[i] + bias[i];
    }
    for (@Parallel int i = 0; i < x.length; i++) {
      rectified[i] = Math.max(scaled[i], 0);
    }
    for (@Parallel int i = 0; i < x.length; i++) {
      out[i] = rectified[i] * rectified[i] + x[i];
    }
  }

  private static Job elementWiseJob(Data data, int n) {
    FloatArray x = data.floats(n);
    FloatArray bias = data.floats(n);
    FloatArray out = data.result(data.of(new float[n]));
    return Job.of(() -> elementWise(x.asArray(), bias.asArray(), out.asArray()));
  }
}
