package dev.merapi.benchmarks;

import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.util.List;

/** Stencils, windows and element-wise loops, each at a small, a large and an odd size. */
final class StencilNests {
  private static final int STEPS = 10;
  private static final int WINDOW = 7;
  private static final int CHANNELS = 32;

  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("fdtd-2d", StencilNests::fdtdJob, 37, 256, 4096, 3001),
          Workload.of("heat-3d", StencilNests::heatJob, 13, 32, 256, 201),
          Workload.of("convolution-2d", StencilNests::convolveJob, 37, 256, 4096, 3001),
          Workload.of(
              "element-wise", StencilNests::elementWiseJob, 1001, 1 << 16, 1 << 25, 20_000_003),
          Workload.of("fir", StencilNests::firJob, 1001, 1 << 16, 1 << 24, 10_000_019),
          Workload.of("life", StencilNests::lifeJob, 37, 256, 8192, 5003),
          Workload.of("max-pool", StencilNests::maxPoolJob, 37, 128, 4096, 3001),
          Workload.of("convolution-layer", StencilNests::layerJob, 7, 32, 256, 201));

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

  private static void fir(float[] signal, float[] taps, float[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      float sum = 0;
      for (int tap = 0; tap < taps.length; tap++) {
        sum += taps[tap] * signal[i + tap];
      }
      out[i] = sum;
    }
  }

  private static Job firJob(Data data, int n) {
    FloatArray signal = data.floats(n + 62);
    FloatArray taps = data.floats(63);
    FloatArray out = data.result(data.of(new float[n]));
    return Job.of(() -> fir(signal.asArray(), taps.asArray(), out.asArray()));
  }

  /** One generation of the game of life, on a torus. */
  private static void life(int[] cells, int[] next, int n) {
    for (@Parallel int y = 0; y < n; y++) {
      for (@Parallel int x = 0; x < n; x++) {
        int alive = 0;
        for (int dy = -1; dy <= 1; dy++) {
          for (int dx = -1; dx <= 1; dx++) {
            alive += cells[(y + dy + n) % n * n + (x + dx + n) % n];
          }
        }
        next[y * n + x] = alive == 3 ? 1 : alive == 4 ? cells[y * n + x] : 0;
      }
    }
  }

  private static Job lifeJob(Data data, int n) {
    IntArray cells = data.ints(n * n, 2);
    IntArray next = data.result(data.of(new int[n * n]));
    return Job.of(() -> life(cells.asArray(), next.asArray(), n));
  }

  /** Halves a picture to n by n. */
  private static void maxPool(float[] in, float[] out, int n) {
    for (@Parallel int y = 0; y < n; y++) {
      for (@Parallel int x = 0; x < n; x++) {
        int at = 4 * y * n + 2 * x;
        out[y * n + x] =
            Math.max(Math.max(in[at], in[at + 1]), Math.max(in[at + 2 * n], in[at + 2 * n + 1]));
      }
    }
  }

  private static Job maxPoolJob(Data data, int n) {
    FloatArray in = data.floats(4 * n * n);
    FloatArray out = data.result(data.of(new float[n * n]));
    return Job.of(() -> maxPool(in.asArray(), out.asArray(), n));
  }

  /** A network's layer of 3 by 3 filters, from planes with a border to n by n planes. */
  private static void layer(float[] in, float[] filters, float[] out, int n, int channels) {
    for (@Parallel int filter = 0; filter < channels; filter++) {
      for (@Parallel int y = 0; y < n; y++) {
        for (@Parallel int x = 0; x < n; x++) {
          float sum = 0;
          for (int channel = 0; channel < channels; channel++) {
            for (int tap = 0; tap < 9; tap++) {
              sum +=
                  filters[(filter * channels + channel) * 9 + tap]
                      * in[(channel * (n + 2) + y + tap / 3) * (n + 2) + x + tap % 3];
            }
          }
          out[(filter * n + y) * n + x] = Math.max(sum, 0);
        }
      }
    }
  }

  private static Job layerJob(Data data, int n) {
    FloatArray in = data.floats(CHANNELS * (n + 2) * (n + 2));
    FloatArray filters = data.floats(CHANNELS * CHANNELS * 9);
    FloatArray out = data.result(data.of(new float[CHANNELS * n * n]));
    return Job.of(() -> layer(in.asArray(), filters.asArray(), out.asArray(), n, CHANNELS));
  }
}
