package dev.merapi.benchmarks;

import dev.merapi.algorithms.Matrices;
import dev.merapi.benchmarks.BreakEven.Contest;
import dev.merapi.benchmarks.BreakEven.Ways;
import dev.merapi.kernel.FloatArray;
import java.util.Arrays;
import java.util.List;

/** The methods of {@link Matrices} on n by n floats, each with the loops of one thread. */
final class MatrixContests {
  static final List<Contest> ALL =
      List.of(
          new Contest("`multiply`, n by n floats", "loops", 256, MatrixContests::multiply),
          new Contest(
              "`multiplyVector`, n by n floats", "loops", 2048, MatrixContests::multiplyVector),
          new Contest("`transpose`, n by n floats", "loops", 1024, MatrixContests::transpose));

  private MatrixContests() {}

  private static Ways multiply(Data data, int n) {
    float[] a = data.plainFloats(n * n);
    float[] b = data.plainFloats(n * n);
    float[] c = new float[n * n];
    FloatArray left = data.of(a);
    FloatArray right = data.of(b);
    FloatArray product = data.of(c);
    return new Ways(
        () -> {
          for (int i = 0; i < n; i++) {
            productRow(a, b, c, n, n, i);
          }
        },
        () -> Matrices.multiply(a, b, c, n, n, n),
        () -> Matrices.multiply(left, right, product, n, n, n));
  }

  /** One row of the product of a square matrix and one of so many columns. */
  static void productRow(float[] a, float[] b, float[] c, int n, int columns, int i) {
    Arrays.fill(c, i * columns, (i + 1) * columns, 0);
    for (int k = 0; k < n; k++) {
      float factor = a[i * n + k];
      for (int j = 0; j < columns; j++) {
        c[i * columns + j] += factor * b[k * columns + j];
      }
    }
  }

  private static Ways multiplyVector(Data data, int n) {
    float[] a = data.plainFloats(n * n);
    float[] x = data.plainFloats(n);
    float[] y = new float[n];
    FloatArray matrix = data.of(a);
    FloatArray vector = data.of(x);
    FloatArray product = data.of(y);
    return new Ways(
        () -> {
          for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
              sum += a[i * n + k] * x[k];
            }
            y[i] = sum;
          }
        },
        () -> Matrices.multiplyVector(a, x, y, n, n),
        () -> Matrices.multiplyVector(matrix, vector, product, n, n));
  }

  private static Ways transpose(Data data, int n) {
    float[] from = data.plainFloats(n * n);
    float[] to = new float[n * n];
    FloatArray source = data.of(from);
    FloatArray destination = data.of(to);
    return new Ways(
        () -> {
          for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
              to[i * n + j] = from[j * n + i];
            }
          }
        },
        () -> Matrices.transpose(from, to, n, n),
        () -> Matrices.transpose(source, destination, n, n));
  }
}
