package dev.merapi.benchmarks;

import static dev.merapi.benchmarks.PlainLoops.rowTimesColumn;

import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;
import java.util.List;

/** Loop nests over dense and sparse matrices, each at a small, a large and an odd size. */
final class MatrixNests {
  private static final int FEATURES = 64;

  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("2mm", MatrixNests::twoProductsJob, 37, 128, 1024, 1001),
          Workload.of("syrk", MatrixNests::syrkJob, 37, 128, 1024, 1001),
          Workload.of("covariance", MatrixNests::covarianceJob, 37, 128, 1024, 1001),
          Workload.of("atax", MatrixNests::ataxJob, 67, 256, 4096, 4001),
          Workload.of("floyd-warshall", MatrixNests::floydWarshallJob, 19, 128, 1024, 1001),
          Workload.of("transpose", MatrixNests::transposeJob, 67, 256, 8192, 5003),
          Workload.of("distances", MatrixNests::distancesJob, 67, 256, 4096, 3001),
          Workload.of("spmv", MatrixNests::spmvJob, 1001, 4096, 1 << 21, 1_000_003),
          Workload.of("min-plus", MatrixNests::minPlusJob, 37, 128, 1024, 1001),
          Workload.of("batched-product", MatrixNests::batchedProductJob, 3, 16, 16384, 10_001),
          Workload.of("gesummv", MatrixNests::gesummvJob, 67, 256, 4096, 4001),
          Workload.of("lu", MatrixNests::luJob, 19, 128, 1536, 1001));

  private MatrixNests() {}

  private static void twoProducts(float[] a, float[] b, float[] c, float[] d, int n) {
    float[] ab = new float[n * n];
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        ab[i * n + j] = 1.5f * rowTimesColumn(a, b, n, i, j);
      }
    }
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        d[i * n + j] = 0.5f * d[i * n + j] + rowTimesColumn(ab, c, n, i, j);
      }
    }
  }

  private static Job twoProductsJob(Data data, int n) {
    FloatArray a = data.floats(n * n);
    FloatArray b = data.floats(n * n);
    FloatArray c = data.floats(n * n);
    FloatArray d = data.result(data.floats(n * n));
    return Job.of(() -> twoProducts(a.asArray(), b.asArray(), c.asArray(), d.asArray(), n));
  }

  /** Updates the lower triangle of {@code c} with {@code a} times its own transpose. */
  private static void syrk(double[] a, double[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j <= i; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) {
          sum += a[i * n + k] * a[j * n + k];
        }
        c[i * n + j] = 0.5 * c[i * n + j] + 1.5 * sum;
      }
    }
  }

  private static Job syrkJob(Data data, int n) {
    DoubleArray a = data.doubles(n * n);
    DoubleArray c = data.result(data.doubles(n * n));
    return Job.of(() -> syrk(a.asArray(), c.asArray(), n));
  }

  private static void covariance(double[] samples, double[] out, int n) {
    double[] means = new double[n];
    for (@Parallel int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) {
        sum += samples[k * n + j];
      }
      means[j] = sum / n;
    }
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) {
          sum += (samples[k * n + i] - means[i]) * (samples[k * n + j] - means[j]);
        }
        out[i * n + j] = sum / (n - 1);
      }
    }
  }

  private static Job covarianceJob(Data data, int n) {
    DoubleArray samples = data.doubles(n * n);
    DoubleArray out = data.result(data.of(new double[n * n]));
    return Job.of(() -> covariance(samples.asArray(), out.asArray(), n));
  }

  /** Multiplies by {@code a}, and then by its transpose. */
  private static void atax(float[] a, float[] x, float[] y, int n) {
    float[] ax = new float[n];
    for (@Parallel int i = 0; i < n; i++) {
      float sum = 0;
      for (int j = 0; j < n; j++) {
        sum += a[i * n + j] * x[j];
      }
      ax[i] = sum;
    }
    for (@Parallel int j = 0; j < n; j++) {
      float sum = 0;
      for (int i = 0; i < n; i++) {
        sum += a[i * n + j] * ax[i];
      }
      y[j] = sum;
    }
  }

  private static Job ataxJob(Data data, int n) {
    FloatArray a = data.floats(n * n);
    FloatArray x = data.floats(n);
    FloatArray y = data.result(data.of(new float[n]));
    return Job.of(() -> atax(a.asArray(), x.asArray(), y.asArray(), n));
  }

  /** With no negative length, step {@code k} never writes the row and the column that it reads. */
  private static void floydWarshall(int[] lengths, int[] paths, int n) {
    for (@Parallel int i = 0; i < n * n; i++) {
      paths[i] = lengths[i] + 1;
    }
    for (int k = 0; k < n; k++) {
      for (@Parallel int i = 0; i < n; i++) {
        for (@Parallel int j = 0; j < n; j++) {
          int detour = paths[i * n + k] + paths[k * n + j];
          if (detour < paths[i * n + j]) {
            paths[i * n + j] = detour;
          }
        }
      }
    }
  }

  private static Job floydWarshallJob(Data data, int n) {
    IntArray lengths = data.ints(n * n, 10_000);
    IntArray paths = data.result(data.of(new int[n * n]));
    return Job.of(() -> floydWarshall(lengths.asArray(), paths.asArray(), n));
  }

  private static void transpose(int[] in, int[] out, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        out[j * n + i] = in[i * n + j];
      }
    }
  }

  private static Job transposeJob(Data data, int n) {
    IntArray in = data.ints(n * n, 1 << 24);
    IntArray out = data.result(data.of(new int[n * n]));
    return Job.of(() -> transpose(in.asArray(), out.asArray(), n));
  }

  private static void distances(float[] p, float[] q, float[] out, int n, int features) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < features; k++) {
          float gap = p[i * features + k] - q[j * features + k];
          sum += gap * gap;
        }
        out[i * n + j] = (float) Math.sqrt(sum);
      }
    }
  }

  private static Job distancesJob(Data data, int n) {
    FloatArray p = data.floats(n * FEATURES);
    FloatArray q = data.floats(n * FEATURES);
    FloatArray out = data.result(data.of(new float[n * n]));
    return Job.of(() -> distances(p.asArray(), q.asArray(), out.asArray(), n, FEATURES));
  }

  private static void spmv(int[] starts, int[] columns, float[] values, float[] x, float[] y) {
    for (@Parallel int row = 0; row < y.length; row++) {
      float sum = 0;
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        sum += values[entry] * x[columns[entry]];
      }
      y[row] = sum;
    }
  }

  /** A banded matrix whose rows have 9 to 23 entries. */
  private static Job spmvJob(Data data, int n) {
    int[] rowStarts = new int[n + 1];
    Arrays.setAll(rowStarts, row -> 16 * row + Data.noise(0, row) % 8);
    int[] entryColumns = new int[16 * n + 8];
    Arrays.parallelSetAll(entryColumns, entry -> (entry / 16 + Data.noise(0, entry) % 512) % n);
    IntArray starts = data.of(rowStarts);
    IntArray columns = data.of(entryColumns);
    FloatArray values = data.floats(entryColumns.length);
    FloatArray x = data.floats(n);
    FloatArray y = data.result(data.of(new float[n]));
    return Job.of(
        () ->
            spmv(starts.asArray(), columns.asArray(), values.asArray(), x.asArray(), y.asArray()));
  }

  private static void minPlus(int[] a, int[] b, int[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        int least = Integer.MAX_VALUE;
        for (int k = 0; k < n; k++) {
          least = Math.min(least, a[i * n + k] + b[k * n + j]);
        }
        c[i * n + j] = least;
      }
    }
  }

  private static Job minPlusJob(Data data, int n) {
    IntArray a = data.ints(n * n, 10_000);
    IntArray b = data.ints(n * n, 10_000);
    IntArray c = data.result(data.of(new int[n * n]));
    return Job.of(() -> minPlus(a.asArray(), b.asArray(), c.asArray(), n));
  }

  private static void batchedProduct(float[] a, float[] b, float[] c, int batches, int n) {
    for (@Parallel int batch = 0; batch < batches; batch++) {
      for (@Parallel int i = 0; i < n; i++) {
        for (@Parallel int j = 0; j < n; j++) {
          int start = batch * n * n;
          float sum = 0;
          for (int k = 0; k < n; k++) {
            sum += a[start + i * n + k] * b[start + k * n + j];
          }
          c[start + i * n + j] = sum;
        }
      }
    }
  }

  private static Job batchedProductJob(Data data, int batches) {
    FloatArray a = data.floats(batches * 32 * 32);
    FloatArray b = data.floats(batches * 32 * 32);
    FloatArray c = data.result(data.of(new float[batches * 32 * 32]));
    return Job.of(() -> batchedProduct(a.asArray(), b.asArray(), c.asArray(), batches, 32));
  }

  /** Adds up two matrices times one vector. */
  private static void gesummv(double[] a, double[] b, double[] x, double[] y, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      double ax = 0;
      double bx = 0;
      for (int j = 0; j < n; j++) {
        ax += a[i * n + j] * x[j];
        bx += b[i * n + j] * x[j];
      }
      y[i] = 1.5 * ax + 0.5 * bx;
    }
  }

  private static Job gesummvJob(Data data, int n) {
    DoubleArray a = data.doubles(n * n);
    DoubleArray b = data.doubles(n * n);
    DoubleArray x = data.doubles(n);
    DoubleArray y = data.result(data.of(new double[n]));
    return Job.of(() -> gesummv(a.asArray(), b.asArray(), x.asArray(), y.asArray(), n));
  }

  /** Factors {@code a} plus n times the identity, which needs no pivoting. */
  private static void lu(double[] a, double[] factors, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        factors[i * n + j] = a[i * n + j] + (i == j ? n : 0);
      }
    }
    for (int k = 0; k < n - 1; k++) {
      for (@Parallel int i = k + 1; i < n; i++) {
        factors[i * n + k] /= factors[k * n + k];
      }
      for (@Parallel int i = k + 1; i < n; i++) {
        for (@Parallel int j = k + 1; j < n; j++) {
          factors[i * n + j] -= factors[i * n + k] * factors[k * n + j];
        }
      }
    }
  }

  private static Job luJob(Data data, int n) {
    DoubleArray a = data.doubles(n * n);
    DoubleArray factors = data.result(data.of(new double[n * n]));
    return Job.of(() -> lu(a.asArray(), factors.asArray(), n));
  }
}
