package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;

/** Matrix products, as plain loops that the translator tiles, unless matrix hardware takes them. */
final class Multiplication {
  private Multiplication() {}

  /**
   * Where an operand keeps the terms of its lines: the rows of the left one, and the columns of the
   * right one. Each way is a class, so that a launch is translated for just that way.
   */
  private interface Order {
    int index(int batch, int line, int term);

    static Order of(boolean areTermsAdjacent, int lines, int terms) {
      return areTermsAdjacent ? new TermsAdjacent(lines, terms) : new LinesAdjacent(lines, terms);
    }
  }

  private record TermsAdjacent(int lines, int terms) implements Order {
    @Override
    public int index(int batch, int line, int term) {
      return (batch * lines + line) * terms + term;
    }
  }

  private record LinesAdjacent(int lines, int terms) implements Order {
    @Override
    public int index(int batch, int line, int term) {
      return (batch * terms + term) * lines + line;
    }
  }

  static void run(Object a, Object b, Object c, Product product) {
    int m = product.m();
    int n = product.n();
    int k = product.k();
    int batches = product.batches();
    Arguments.checkHolds("a", Arguments.length(a), batches, m, k);
    Arguments.checkHolds("b", Arguments.length(b), batches, k, n);
    Arguments.checkHolds("c", Arguments.length(c), batches, m, n);
    Arguments.checkApart(a, c);
    Arguments.checkApart(b, c);
    Order rows = Order.of(!product.aTransposed() || m == 1, m, k);
    Order columns = Order.of(product.bTransposed() || n == 1, n, k);
    if (m == 1) {
      // A row is also a column, so this is the transposed product, whose result lies alike.
      Gpu.launch(() -> Multiplication.timesVector(b, columns, a, rows, c, batches, n, k));
    } else if (n == 1) {
      Gpu.launch(() -> Multiplication.timesVector(a, rows, b, columns, c, batches, m, k));
    } else {
      Gpu.launch(
          () -> {
            if (!onMatrixHardware(a, b, c, product)) {
              Multiplication.byTiles(a, rows, b, columns, c, batches, m, n, k);
            }
          });
    }
  }

  private static boolean onMatrixHardware(Object a, Object b, Object c, Product product) {
    if (a instanceof HalfArray left
        && b instanceof HalfArray right
        && c instanceof FloatArray sums) {
      HalfProduct hardware = HalfProduct.onDevice();
      if (hardware != null && hardware.suits(product)) {
        hardware.run(left, right, sums, product);
        return true;
      }
    }
    return false;
  }

  @Kernel(fastMath = true)
  private static <T> void byTiles(
      Object a, Order rows, Object b, Order columns, Object c, int batches, int m, int n, int k) {
    Numbers<T> out = Numbers.of(c);
    for (@Parallel int batch = 0; batch < batches; batch++) {
      for (@Parallel int i = 0; i < m; i++) {
        for (@Parallel int j = 0; j < n; j++) {
          Elements<T> row = line(a, rows, batch, i);
          Elements<T> column = line(b, columns, batch, j);
          T sum = out.zero();
          for (int term = 0; term < k; term++) {
            sum = out.add(sum, out.multiply(row.get(term), column.get(term)));
          }
          out.set((batch * m + i) * n + j, sum);
        }
      }
    }
  }

  @Kernel(fastMath = true)
  private static <T> void timesVector(
      Object a, Order rows, Object x, Order column, Object y, int batches, int m, int k) {
    Numbers<T> out = Numbers.of(y);
    for (@Parallel int batch = 0; batch < batches; batch++) {
      for (@Parallel int i = 0; i < m; i++) {
        Elements<T> row = line(a, rows, batch, i);
        Elements<T> vector = line(x, column, batch, 0);
        out.set(batch * m + i, out.sum(k, term -> out.multiply(row.get(term), vector.get(term))));
      }
    }
  }

  @SuppressWarnings("unchecked") // Halves are read as floats, and only a float result takes them.
  private static <T> Elements<T> line(Object matrix, Order order, int batch, int line) {
    Elements<T> elements =
        matrix instanceof HalfArray halves
            ? (Elements<T>) (Elements<Float>) halves::get
            : Numbers.of(matrix);
    return term -> elements.get(order.index(batch, line, term));
  }
}
