package dev.merapi.benchmarks;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * A matrix product, spelt in ways that should not matter. The strided and the triangular one do
 * half the arithmetic of the others.
 */
final class Spellings {
  private static final int BLOCK = 64;

  /** Computes one element of a result. */
  private interface Element extends Serializable {
    void compute(float[] a, float[] b, float[] c, int n, int i, int j);
  }

  static final List<Workload> WORKLOADS =
      List.of(
          product(
              "plain",
              (a, b, c, n, i, j) -> c[i * n + j] = PlainLoops.rowTimesColumn(a, b, n, i, j)),
          product("inclusive", Spellings::inclusive),
          product("downward", Spellings::downward),
          product("in-pairs", Spellings::inPairs),
          product("strided", Spellings::strided),
          product("triangular", Spellings::triangular),
          product("nested", Spellings::nested),
          product("blocked", Spellings::blocked),
          product("loop-first", Spellings::loopFirst),
          product("store-first", Spellings::storeFirst),
          Workload.of("product-reduced", Spellings::reducedJob, BLOCK, 1024, 4096).withoutCuda());

  private Spellings() {}

  private static void inclusive(float[] a, float[] b, float[] c, int n, int i, int j) {
    float sum = 0;
    for (int k = 0; k <= n - 1; k++) {
      sum += a[i * n + k] * b[k * n + j];
    }
    c[i * n + j] = sum;
  }

  private static void downward(float[] a, float[] b, float[] c, int n, int i, int j) {
    float sum = 0;
    for (int k = n - 1; k >= 0; k--) {
      sum += a[i * n + k] * b[k * n + j];
    }
    c[i * n + j] = sum;
  }

  private static void inPairs(float[] a, float[] b, float[] c, int n, int i, int j) {
    float sum = 0;
    for (int k = 0; k < n; k += 2) {
      sum += a[i * n + k] * b[k * n + j];
      sum += a[i * n + k + 1] * b[(k + 1) * n + j];
    }
    c[i * n + j] = sum;
  }

  private static void strided(float[] a, float[] b, float[] c, int n, int i, int j) {
    float sum = 0;
    for (int k = 0; k < n; k += 2) {
      sum += a[i * n + k] * b[k * n + j];
    }
    c[i * n + j] = sum;
  }

  private static void triangular(float[] a, float[] b, float[] c, int n, int i, int j) {
    float sum = 0;
    for (int k = 0; k < i; k++) {
      sum += a[i * n + k] * b[k * n + j];
    }
    c[i * n + j] = sum;
  }

  private static void nested(float[] a, float[] b, float[] c, int n, int i, int j) {
    float sum = 0;
    for (int block = 0; block < n / BLOCK; block++) {
      for (int k = 0; k < BLOCK; k++) {
        sum += a[i * n + block * BLOCK + k] * b[(block * BLOCK + k) * n + j];
      }
    }
    c[i * n + j] = sum;
  }

  private static void blocked(float[] a, float[] b, float[] c, int n, int i, int j) {
    float sum = 0;
    for (int first = 0; first < n; first += BLOCK) {
      for (int k = first; k < Math.min(first + BLOCK, n); k++) {
        sum += a[i * n + k] * b[k * n + j];
      }
    }
    c[i * n + j] = sum;
  }

  private static void loopFirst(float[] a, float[] b, float[] c, int n, int i, int j) {
    float squares = 0;
    for (int k = 0; k < n; k++) {
      squares += a[i * n + k] * a[i * n + k];
    }
    c[i * n + j] = PlainLoops.rowTimesColumn(a, b, n, i, j) / squares;
  }

  private static void storeFirst(float[] a, float[] b, float[] c, int n, int i, int j) {
    float before = c[i * n + j];
    c[i * n + j] = 0;
    float sum = PlainLoops.rowTimesColumn(a, b, n, i, j);
    if (sum > before) {
      c[i * n + j] = sum;
    }
  }

  private static void forEach(Element element, float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        element.compute(a, b, c, n, i, j);
      }
    }
  }

  private static Workload product(String name, Element element) {
    return Workload.of("product-" + name, (data, n) -> job(element, data, n), BLOCK, 1024, 4096)
        .withoutCuda();
  }

  private static Job job(Element element, Data data, int n) {
    FloatArray a = data.floats(n * n);
    FloatArray b = data.floats(n * n);
    FloatArray c = data.result(data.of(new float[n * n]));
    IntConsumer row =
        i -> {
          for (int j = 0; j < n; j++) {
            element.compute(a.asArray(), b.asArray(), c.asArray(), n, i, j);
          }
        };
    return Job.of(() -> forEach(element, a.asArray(), b.asArray(), c.asArray(), n))
        .besideSampledRows(n, row);
  }

  /** Also finds the largest element. The JVM has too few rows to check that. */
  private static void reduced(float[] a, float[] b, float[] c, float[] largest, int n) {
    @Reduce float most = 0;
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        c[i * n + j] = PlainLoops.rowTimesColumn(a, b, n, i, j);
        most = Math.max(most, c[i * n + j]);
      }
    }
    largest[0] = most;
  }

  private static Job reducedJob(Data data, int n) {
    FloatArray a = data.floats(n * n);
    FloatArray b = data.floats(n * n);
    FloatArray c = data.result(data.of(new float[n * n]));
    FloatArray largest = data.floats(1);
    return Job.of(() -> reduced(a.asArray(), b.asArray(), c.asArray(), largest.asArray(), n))
        .besideSampledRows(
            n, i -> PlainLoops.matmulRow(a.asArray(), b.asArray(), c.asArray(), n, i));
  }
}
