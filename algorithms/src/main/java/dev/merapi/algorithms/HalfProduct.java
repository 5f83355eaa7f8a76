package dev.merapi.algorithms;

import static dev.merapi.algorithms.HalfTiling.BLOCK;
import static dev.merapi.kernel.Layout.COLUMN_MAJOR;
import static dev.merapi.kernel.Layout.ROW_MAJOR;

import dev.merapi.Gpu;
import dev.merapi.kernel.Factor;
import dev.merapi.kernel.Float4;
import dev.merapi.kernel.FloatMatrix;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.MatrixHardware;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.kernel.Scratch;
import dev.merapi.kernel.Subgroup;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A product of halves on matrix hardware. A group stages a strip of each operand in shared memory,
 * fetching the next into registers meanwhile, and each subgroup sums a block of matrices.
 *
 * @param side of the square matrices that the hardware multiplies
 * @param lanes in a subgroup
 */
record HalfProduct(int side, int lanes) {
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

  /** Returns whether a product fills enough of a matrix, and its padded operands fit in arrays. */
  boolean suits(Product p) {
    int longer = Math.max(p.m(), p.n());
    long padded = (long) p.batches() * (longer + 8L * side) * (p.k() + 8L * side);
    return p.batches() > 0
        && Math.min(p.m(), p.n()) > 0
        && Math.min(longer, p.k()) >= side
        && padded <= Integer.MAX_VALUE;
  }

  @Kernel(checked = false)
  void run(Halves a, Halves b, float[] c, Product p) {
    HalfTiling tiling = HalfTiling.of(p, side);
    int parts = tiling.parts();
    int size = p.batches() * p.m() * p.n();
    float[] partial = Scratch.floats(parts == 1 ? 0 : parts * size);
    Grid grid =
        Grid.groups(
            Arguments.tiles(p.n(), tiling.columns() * side) * parts,
            Arguments.tiles(p.m(), tiling.rows() * side),
            p.batches());
    Gpu.launch(
        this::multiply,
        grid.localSize(tiling.subgroups() * lanes),
        HalfOperand.of(a, p.batches(), p.m(), p.k(), !p.aTransposed()),
        HalfOperand.of(b, p.batches(), p.n(), p.k(), p.bTransposed()),
        parts == 1 ? c : partial,
        p,
        tiling);
    if (parts > 1) {
      addUp(partial, parts, c, size);
    }
  }

  private static void addUp(float[] partial, int parts, float[] c, int size) {
    for (@Parallel int i = 0; i < size; i++) {
      @Reduce float sum = 0;
      for (@Parallel int part = 0; part < parts; part++) {
        sum += partial[part * size + i];
      }
      c[i] = sum;
    }
  }

  @Kernel(checked = false)
  private void multiply(
      Grid g, HalfOperand a, HalfOperand b, float[] out, Product p, HalfTiling tiling) {
    int part = g.groupX() & (tiling.parts() - 1);
    int firstRow = g.groupY() * tiling.rows() * side;
    int firstColumn =
        (g.groupX() >> Integer.numberOfTrailingZeros(tiling.parts())) * tiling.columns() * side;
    int depth = tiling.steps() * side;
    int reach = tiling.parts() * tiling.partLength();
    HalfOperand.Strip left = a.new Strip(g, firstRow, tiling.rows() * side, depth, reach);
    HalfOperand.Strip right = b.new Strip(g, firstColumn, tiling.columns() * side, depth, reach);
    Block block = new Block(g.subgroup(), tiling.in(g));
    int start = part * tiling.partLength();
    left.fetch(start);
    right.fetch(start);
    for (int term = 0; term < tiling.partLength(); term += depth) {
      left.stage();
      right.stage();
      g.sharedBarrier();
      left.fetch(start + term + depth);
      right.fetch(start + term + depth);
      for (int step = 0; step < g.constant(tiling.steps()); step++) {
        block.addProducts(left, right, step * side);
      }
      g.sharedBarrier();
    }
    int firstOfBatch = (part * p.batches() + g.groupZ()) * p.m();
    block.store(
        Scratch.sharedFloats(g, tiling.subgroups() * side * side),
        (row, column, sums) -> {
          if (firstRow + row < p.m()) {
            store(
                g, sums, out, (firstOfBatch + firstRow + row) * p.n(), firstColumn + column, p.n());
          }
        });
  }

  /** Stores those of four sums that lie within their row. */
  private static void store(Grid g, Float4 sums, float[] out, int row, int column, int n) {
    if (g.constant(n % 4 != 0)) {
      float[] each = {sums.x(), sums.y(), sums.z(), sums.w()};
      for (int i = 0; i < each.length; i++) {
        if (column + i < n) {
          out[row + column + i] = each[i];
        }
      }
    } else if (column < n) {
      // The mask only tells the translator that the index is aligned.
      sums.store(out, (row + column) & -4);
    }
  }

  /** Takes the sums of a group's tile, four of a row at a time. */
  @FunctionalInterface
  private interface Tile {
    void set(int row, int column, Float4 sums);
  }

  /** A subgroup's part of a tile. */
  private final class Block {
    private final Subgroup s;
    private final int rows;
    private final int columns;
    private final int firstRow;
    private final int firstColumn;
    private final Factor[] lefts = new Factor[BLOCK];
    private final Factor[] rights = new Factor[BLOCK];
    private final FloatMatrix[] sums = new FloatMatrix[BLOCK * BLOCK];

    Block(Subgroup s, HalfTiling tiling) {
      this.s = s;
      rows = tiling.rows() / tiling.subgroupsDown();
      columns = tiling.columns() / tiling.subgroupsAcross();
      firstRow = s.index() / tiling.subgroupsAcross() * rows * side;
      firstColumn = (s.index() & (tiling.subgroupsAcross() - 1)) * columns * side;
      MatrixShape shape = new MatrixShape(MatrixShape.Input.HALF, side, side, side);
      upTo(BLOCK, i -> lefts[i] = s.leftMatrix(shape));
      upTo(BLOCK, j -> rights[j] = s.rightMatrix(shape));
      upTo(BLOCK, i -> upTo(BLOCK, j -> sums[i * BLOCK + j] = s.floatMatrix(shape)));
    }

    void addProducts(HalfOperand.Strip left, HalfOperand.Strip right, int term) {
      upTo(
          columns,
          j -> right.load(rights[j], firstColumn + j * side, term, COLUMN_MAJOR, ROW_MAJOR));
      upTo(rows, i -> left.load(lefts[i], firstRow + i * side, term, ROW_MAJOR, COLUMN_MAJOR));
      upTo(rows, i -> upTo(columns, j -> sums[i * BLOCK + j].multiplyAdd(lefts[i], rights[j])));
    }

    void store(float[] scratch, Tile tile) {
      upTo(rows, i -> upTo(columns, j -> store(i, j, scratch, tile)));
    }

    /** Goes through shared memory, since the result may have any size and alignment. */
    private void store(int i, int j, float[] scratch, Tile tile) {
      int own = s.index() * side * side;
      sums[i * BLOCK + j].store(scratch, own, side, ROW_MAJOR);
      s.barrier();
      for (int step = 0; step < side * side / lanes / 4; step++) {
        int element = 4 * (step * lanes + s.lane());
        tile.set(
            firstRow + i * side + (element >> Integer.numberOfTrailingZeros(side)),
            firstColumn + j * side + (element & (side - 1)),
            Float4.load(scratch, own + element));
      }
      s.barrier();
    }
  }

  /**
   * Counts to 1, 2 or 4. It is unrolled by hand, because a matrix is chosen by a constant index.
   */
  private static void upTo(int count, IntConsumer body) {
    body.accept(0);
    if (count > 1) {
      body.accept(1);
    }
    if (count > 2) {
      body.accept(2);
      body.accept(3);
    }
  }
}
