package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.function.Consumer;

/** Matrix products, as plain loops that the translator tiles, unless matrix hardware takes them. */
final class Multiplication {
  private Multiplication() {}

  /**
   * Where an operand keeps the terms of its lines: the rows of the left one, and the columns of the
   * right one. Each way is a class, so that a launch is translated for just that way.
   */
  private interface Order {
    int index(int batch, int line, int term);

    /** A kernel that knows the way only at launch gets loops of its own for each. */
    static void with(boolean areTermsAdjacent, int lines, int terms, Consumer<Order> body) {
      if (areTermsAdjacent) {
        body.accept(new TermsAdjacent(lines, terms));
      } else {
        body.accept(new LinesAdjacent(lines, terms));
      }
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

  static void run(Object a, Object b, Object c, Product p) {
    Arguments.checkHolds("a", Arguments.length(a), p.batches(), p.m(), p.k());
    Arguments.checkHolds("b", Arguments.length(b), p.batches(), p.k(), p.n());
    Arguments.checkHolds("c", Arguments.length(c), p.batches(), p.m(), p.n());
    Arguments.checkApart(a, c);
    Arguments.checkApart(b, c);
    if (p.n() == 1) {
      launchTimesVector(a, !p.aTransposed(), b, c, p.batches(), p.m(), p.k());
    } else if (p.m() == 1) {
      // A row is also a column, so this is the transposed product, whose result lies alike.
      launchTimesVector(b, p.bTransposed(), a, c, p.batches(), p.n(), p.k());
    } else if (Halves.areIn(a)) {
      Gpu.launch(() -> multiplyHalves(a, b, c, p));
    } else {
      launchTiles(a, b, c, p);
    }
  }

  private static void multiplyHalves(Object a, Object b, Object c, Product p) {
    HalfProduct hardware = HalfProduct.onDevice();
    if (hardware != null && hardware.suits(p)) {
      float[] sums = c instanceof FloatArray device ? device.asArray() : (float[]) c;
      hardware.run(Halves.of(a), Halves.of(b), sums, p);
    } else {
      launchTiles(a, b, c, p);
    }
  }

  private static void launchTiles(Object a, Object b, Object c, Product p) {
    Order.with(
        !p.aTransposed(),
        p.m(),
        p.k(),
        rows ->
            Order.with(
                p.bTransposed(),
                p.n(),
                p.k(),
                columns ->
                    Gpu.launch(
                        () -> byTiles(a, rows, b, columns, c, p.batches(), p.m(), p.n(), p.k()))));
  }

  private static void launchTimesVector(
      Object a, boolean areTermsAdjacent, Object x, Object y, int batches, int m, int k) {
    Order.with(
        areTermsAdjacent || m == 1,
        m,
        k,
        rows -> Gpu.launch(() -> timesVector(a, rows, x, y, batches, m, k)));
  }

  @Kernel(fastMath = true)
  private static <T> void byTiles(
      Object a, Order rows, Object b, Order columns, Object c, int batches, int m, int n, int k) {
    if (Fallback.applies()) {
      boolean aTransposed = rows instanceof LinesAdjacent;
      boolean bTransposed = columns instanceof TermsAdjacent;
      JvmProduct.run(a, b, c, new Product(m, n, k, aTransposed, bTransposed, batches));
      return;
    }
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
      Object a, Order rows, Object x, Object y, int batches, int m, int k) {
    if (Fallback.applies()) {
      if (rows instanceof TermsAdjacent) {
        JvmProduct.run(a, x, y, Product.of(m, 1, k).withBatches(batches));
      } else {
        JvmProduct.run(x, a, y, Product.of(1, m, k).withBatches(batches));
      }
      return;
    }
    Numbers<T> out = Numbers.of(y);
    for (@Parallel int batch = 0; batch < batches; batch++) {
      for (@Parallel int i = 0; i < m; i++) {
        Elements<T> row = line(a, rows, batch, i);
        Elements<T> vector = line(x, new TermsAdjacent(1, k), batch, 0);
        out.set(batch * m + i, out.sum(k, term -> out.multiply(row.get(term), vector.get(term))));
      }
    }
  }

  @SuppressWarnings("unchecked") // Halves are read as floats, and only a float result takes them.
  private static <T> Elements<T> line(Object matrix, Order order, int batch, int line) {
    Elements<T> elements =
        Halves.areIn(matrix) ? (Elements<T>) Halves.of(matrix) : Numbers.of(matrix);
    return term -> elements.get(order.index(batch, line, term));
  }
}
