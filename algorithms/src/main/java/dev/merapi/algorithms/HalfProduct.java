package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Factor;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.FloatMatrix;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Int4;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Layout;
import dev.merapi.kernel.MatrixHardware;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.kernel.Packed;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Subgroup;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A product of halves on matrix hardware. A group stages a strip of each operand in shared memory,
 * fetching the next into registers meanwhile, and each subgroup sums four by four matrices.
 *
 * @param side of the square matrices that the hardware multiplies
 * @param lanes in a subgroup
 * @param down subgroups in a column of a group's tile
 * @param across subgroups in a row of it
 * @param steps matrices in the depth of a strip
 */
record HalfProduct(
    int side,
    int lanes,
    int down,
    int across,
    int steps,
    int buffers,
    int high,
    int wide,
    boolean direct) {
  /** A subgroup's matrices in each direction. */
  private static final int BLOCK = 4;

  /** The halves in one wide access, and the padding that keeps staged rows in different banks. */
  private static final int RUN = 8;

  /**
   * Returns the product for the device of this launch, or null if it has no hardware that suits.
   */
  static @Nullable HalfProduct onDevice() {
    MatrixHardware hardware = MatrixHardware.of(MatrixShape.Input.HALF);
    if (hardware == null) {
      return null;
    }
    MatrixShape shape = hardware.shape();
    boolean suits =
        shape.m() == shape.k()
            && shape.n() == shape.k()
            && shape.k() <= 16
            && hardware.subgroupSize() >= shape.k()
            && hardware.subgroupSize() <= shape.k() * shape.k() / 4;
    return suits
        ? new HalfProduct(shape.k(), hardware.subgroupSize(), 2, 2, 2, 2, 4, 4, false)
        : null;
  }

  /** Returns whether a product fills enough of its tiles, and its padded operands fit in arrays. */
  boolean suits(Product p) {
    long largest =
        (long) p.batches()
            * Math.max(p.m() + (long) height(), p.n() + (long) width())
            * (p.k() + (long) depth());
    return Math.min(p.m(), p.n()) >= BLOCK * side && p.k() >= side && largest <= Integer.MAX_VALUE;
  }

  void run(HalfArray a, HalfArray b, FloatArray c, Product p) {
    int m = roundUp(p.m(), height());
    int n = roundUp(p.n(), width());
    int k = roundUp(p.k(), depth());
    Grid grid =
        Grid.groups(n / width(), m / height(), p.batches()).localSize(down * across * lanes);
    if (m == p.m() && n == p.n() && k == p.k() && !p.aTransposed() && !p.bTransposed()) {
      Gpu.launch(
          this::multiply,
          grid,
          (Elements<Int4>) at -> Packed.load(a, at),
          (Elements<Int4>) at -> Packed.load(b, at),
          c,
          p);
    } else {
      short[] left = padded(a, p.batches(), p.m(), p.k(), p.aTransposed(), m, k);
      short[] right = padded(b, p.batches(), p.k(), p.n(), p.bTransposed(), k, n);
      Gpu.launch(
          this::multiply,
          grid,
          (Elements<Int4>) at -> Packed.load(left, at),
          (Elements<Int4>) at -> Packed.load(right, at),
          c,
          p);
    }
  }

  /** Copies matrices to row-major ones of whole tiles, which costs little beside their product. */
  @Kernel(checked = false)
  private static short[] padded(
      HalfArray from,
      int batches,
      int rows,
      int columns,
      boolean transposed,
      int paddedRows,
      int paddedColumns) {
    short[] bits = new short[batches * paddedRows * paddedColumns];
    for (@Parallel int batch = 0; batch < batches; batch++) {
      for (@Parallel int row = 0; row < rows; row++) {
        for (@Parallel int column = 0; column < columns; column++) {
          int index = transposed ? column * rows + row : row * columns + column;
          bits[(batch * paddedRows + row) * paddedColumns + column] =
              Half.fromFloat(from.get(batch * rows * columns + index));
        }
      }
    }
    return bits;
  }

  @Kernel(checked = false)
  private void multiply(Grid g, Elements<Int4> a, Elements<Int4> b, FloatArray c, Product p) {
    Subgroup s = g.subgroup();
    int strips = (p.k() + depth() - 1) / depth();
    int k = strips * depth();
    int n = roundUp(p.n(), width());
    int firstRow = g.groupZ() * roundUp(p.m(), height()) + g.groupY() * height();
    Strip left = new Strip(g, a, firstRow * k, k, height(), depth());
    Strip right = new Strip(g, b, g.groupZ() * k * n + g.groupX() * width(), n, depth(), width());
    FloatMatrix[] sums = new FloatMatrix[high * wide];
    each(high, i -> each(wide, j -> sums[i * wide + j] = s.floatMatrix(shape())));
    int row = s.index() / across * high * side;
    int column = s.index() % across * wide * side;
    left.fetch(0);
    right.fetch(0);
    for (int strip = 0; strip < strips; strip++) {
      int buffer = strip & (buffers - 1);
      left.stage(buffer);
      right.stage(buffer);
      g.barrier();
      int ahead = Math.min(strip + 1, strips - 1) * depth();
      left.fetch(ahead);
      right.fetch(ahead * n);
      for (int step = 0; step < steps; step++) {
        int term = step * side;
        Factor[] columns = new Factor[wide];
        each(
            wide,
            j -> columns[j] = right.load(s.rightMatrix(shape()), buffer, term, column + j * side));
        each(
            high,
            i -> {
              Factor rows = left.load(s.leftMatrix(shape()), buffer, row + i * side, term);
              each(wide, j -> sums[i * wide + j].multiplyAdd(rows, columns[j]));
            });
      }
      if (buffers == 1) {
        g.barrier();
      }
    }
    float[] scratch = g.sharedFloats(direct ? 1 : down * across * side * side);
    each(
        high,
        i ->
            each(
                wide,
                j ->
                    store(
                        g,
                        sums[i * wide + j],
                        scratch,
                        c,
                        p,
                        g.groupY() * height() + row + i * side,
                        g.groupX() * width() + column + j * side)));
  }

  /** Goes through shared memory, since the result may have any size and alignment. */
  private void store(
      Grid g,
      FloatMatrix sum,
      float[] scratch,
      FloatArray c,
      Product p,
      int firstRow,
      int firstColumn) {
    Subgroup s = g.subgroup();
    if (direct) {
      sum.store(c, (g.groupZ() * p.m() + firstRow) * p.n() + firstColumn, p.n(), Layout.ROW_MAJOR);
      return;
    }
    int own = s.index() * side * side;
    sum.store(scratch, own, side, Layout.ROW_MAJOR);
    s.barrier();
    for (int step = 0; step < side * side / lanes; step++) {
      int element = step * lanes + s.lane();
      int row = firstRow + element / side;
      int column = firstColumn + element % side;
      if (row < p.m() && column < p.n()) {
        c.set((g.groupZ() * p.m() + row) * p.n() + column, scratch[own + element]);
      }
    }
    s.barrier();
  }

  /**
   * The part of an operand that a group works on, on its way through registers to shared memory.
   */
  private final class Strip {
    private final Elements<Int4> source;
    private final int corner;
    private final int stride;
    private final int rows;
    private final int columns;
    private final int invocation;
    private final HalfArray staged;
    private final int[] fetched;

    Strip(Grid g, Elements<Int4> source, int corner, int stride, int rows, int columns) {
      this.source = source;
      this.corner = corner;
      this.stride = stride;
      this.rows = rows;
      this.columns = columns;
      invocation = g.localIndex();
      staged = g.sharedHalves(buffers * rows * (columns + RUN));
      fetched = new int[4 * rows * columns / RUN / (down * across * lanes)];
    }

    void fetch(int offset) {
      for (int run = 0; run < fetched.length / 4; run++) {
        source.get(corner + offset + place(run, stride)).store(fetched, 4 * run);
      }
    }

    void stage(int buffer) {
      for (int run = 0; run < fetched.length / 4; run++) {
        Packed.store(
            staged,
            buffer * rows * (columns + RUN) + place(run, columns + RUN),
            Int4.load(fetched, 4 * run));
      }
    }

    Factor load(Factor factor, int buffer, int row, int column) {
      factor.load(
          staged,
          (buffer * rows + row) * (columns + RUN) + column,
          columns + RUN,
          Layout.ROW_MAJOR);
      return factor;
    }

    private int place(int run, int rowStride) {
      int runsInRow = columns / RUN;
      int row = invocation / runsInRow + run * (down * across * lanes / runsInRow);
      return row * rowStride + invocation % runsInRow * RUN;
    }
  }

  /** Unrolled by hand, because a matrix is chosen by a constant index. */
  private static void each(int count, IntConsumer body) {
    if (count > 0) {
      each(count - 1, body);
      body.accept(count - 1);
    }
  }

  private MatrixShape shape() {
    return new MatrixShape(MatrixShape.Input.HALF, side, side, side);
  }

  private int height() {
    return down * high * side;
  }

  private int width() {
    return across * wide * side;
  }

  private int depth() {
    return steps * side;
  }

  private static int roundUp(int size, int multiple) {
    return (size + multiple - 1) / multiple * multiple;
  }
}
