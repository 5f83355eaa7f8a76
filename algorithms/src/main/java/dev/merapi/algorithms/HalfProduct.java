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
 */
record HalfProduct(int side, int lanes) {
  /** A group's subgroups in each direction. */
  private static final int SUBGROUPS = 2;

  /** The matrices in the depth of a strip. */
  private static final int STEPS = 2;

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
    return suits ? new HalfProduct(shape.k(), hardware.subgroupSize()) : null;
  }

  /** Returns whether a product fills enough of its tiles, and its padded operands fit in arrays. */
  boolean suits(Product p) {
    long largest =
        (long) p.batches() * (Math.max(p.m(), p.n()) + (long) tile()) * (p.k() + (long) depth());
    return Math.min(p.m(), p.n()) >= BLOCK * side && p.k() >= side && largest <= Integer.MAX_VALUE;
  }

  void run(HalfArray a, HalfArray b, FloatArray c, Product p) {
    int m = roundUp(p.m(), tile());
    int n = roundUp(p.n(), tile());
    int k = roundUp(p.k(), depth());
    Grid grid = Grid.groups(n / tile(), m / tile(), p.batches()).localSize(groupSize());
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
    int n = roundUp(p.n(), tile());
    int firstRow = g.groupZ() * roundUp(p.m(), tile()) + g.groupY() * tile();
    Strip left = new Strip(g, a, firstRow * k, k, tile(), depth());
    Strip right = new Strip(g, b, g.groupZ() * k * n + g.groupX() * tile(), n, depth(), tile());
    FloatMatrix[] sums = new FloatMatrix[BLOCK * BLOCK];
    eachOfBlock(i -> eachOfBlock(j -> sums[i * BLOCK + j] = s.floatMatrix(shape())));
    int row = s.index() / SUBGROUPS * BLOCK * side;
    int column = s.index() % SUBGROUPS * BLOCK * side;
    left.fetch(0);
    right.fetch(0);
    for (int strip = 0; strip < strips; strip++) {
      left.stage();
      right.stage();
      g.barrier();
      int ahead = Math.min(strip + 1, strips - 1) * depth();
      left.fetch(ahead);
      right.fetch(ahead * n);
      for (int step = 0; step < STEPS; step++) {
        int term = step * side;
        Factor[] columns = new Factor[BLOCK];
        eachOfBlock(j -> columns[j] = right.load(s.rightMatrix(shape()), term, column + j * side));
        eachOfBlock(
            i -> {
              Factor rows = left.load(s.leftMatrix(shape()), row + i * side, term);
              eachOfBlock(j -> sums[i * BLOCK + j].multiplyAdd(rows, columns[j]));
            });
      }
      g.barrier();
    }
    float[] scratch = g.sharedFloats(SUBGROUPS * SUBGROUPS * side * side);
    eachOfBlock(
        i ->
            eachOfBlock(
                j ->
                    store(
                        g,
                        sums[i * BLOCK + j],
                        scratch,
                        c,
                        p,
                        g.groupY() * tile() + row + i * side,
                        g.groupX() * tile() + column + j * side)));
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
    private final int columns;
    private final int invocation;
    private final HalfArray staged;
    private final int[] fetched;

    Strip(Grid g, Elements<Int4> source, int corner, int stride, int rows, int columns) {
      this.source = source;
      this.corner = corner;
      this.stride = stride;
      this.columns = columns;
      invocation = g.localIndex();
      staged = g.sharedHalves(rows * (columns + RUN));
      fetched = new int[4 * rows * columns / RUN / groupSize()];
    }

    void fetch(int offset) {
      for (int run = 0; run < fetched.length / 4; run++) {
        source.get(corner + offset + place(run, stride)).store(fetched, 4 * run);
      }
    }

    void stage() {
      for (int run = 0; run < fetched.length / 4; run++) {
        Packed.store(staged, place(run, columns + RUN), Int4.load(fetched, 4 * run));
      }
    }

    Factor load(Factor factor, int row, int column) {
      factor.load(staged, row * (columns + RUN) + column, columns + RUN, Layout.ROW_MAJOR);
      return factor;
    }

    private int place(int run, int rowStride) {
      int runsInRow = columns / RUN;
      int row = invocation / runsInRow + run * (groupSize() / runsInRow);
      return row * rowStride + invocation % runsInRow * RUN;
    }
  }

  /** Unrolled by hand, because a matrix is chosen by a constant index. */
  private static void eachOfBlock(IntConsumer body) {
    body.accept(0);
    body.accept(1);
    body.accept(2);
    body.accept(3);
  }

  private MatrixShape shape() {
    return new MatrixShape(MatrixShape.Input.HALF, side, side, side);
  }

  private int groupSize() {
    return SUBGROUPS * SUBGROUPS * lanes;
  }

  /** The rows, and the columns, of a group's part of the result. */
  private int tile() {
    return SUBGROUPS * BLOCK * side;
  }

  private int depth() {
    return STEPS * side;
  }

  private static int roundUp(int size, int multiple) {
    return (size + multiple - 1) / multiple * multiple;
  }
}
