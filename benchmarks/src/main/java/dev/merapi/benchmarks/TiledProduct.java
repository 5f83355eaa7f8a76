package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import dev.merapi.kernel.Float4;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import java.util.List;

/**
 * A matrix product tiled by hand: each group computes 128 by 128 elements, each invocation 8 by 8.
 */
final class TiledProduct {
  static final List<Workload> WORKLOADS =
      List.of(Workload.of("gemm-grid", TiledProduct::job, 128, 4096).within(1e-4));

  private static final int TILE = 128;

  private static final int DEPTH = 16;

  /** The padding keeps the transposing stores in different banks. */
  private static final int LEFT_STRIDE = TILE + 4;

  private TiledProduct() {}

  private static Job job(Data data, int n) {
    FloatArray a = data.floats(n * n);
    FloatArray b = data.floats(n * n);
    FloatArray c = data.result(data.of(new float[n * n]));
    int tiles = n / TILE;
    return Job.of(
            () ->
                Gpu.launch(
                    TiledProduct::multiply,
                    Grid.groups(tiles, tiles),
                    a.asArray(),
                    b.asArray(),
                    c.asArray(),
                    tiles))
        .besideSampledRows(
            n, row -> PlainLoops.matmulRow(a.asArray(), b.asArray(), c.asArray(), n, row));
  }

  /** Four rows of four sums. */
  private record Block(Float4 first, Float4 second, Float4 third, Float4 fourth) {
    static Block zero() {
      return new Block(Float4.of(0), Float4.of(0), Float4.of(0), Float4.of(0));
    }

    Block plusOuterProduct(Float4 column, Float4 row) {
      return new Block(
          first.plus(row.times(column.x())),
          second.plus(row.times(column.y())),
          third.plus(row.times(column.z())),
          fourth.plus(row.times(column.w())));
    }

    void store(float[] c, int index, int stride) {
      first.store(c, index);
      second.store(c, index + stride);
      third.store(c, index + 2 * stride);
      fourth.store(c, index + 3 * stride);
    }
  }

  /** What one invocation moves of the next tiles, fetched while the current ones are multiplied. */
  private record Fetched(Float4 upperA, Float4 lowerA, Float4 upperB, Float4 lowerB) {
    static Fetched from(Grid g, float[] a, float[] b, int n, int k) {
      int inA = (g.groupY() * TILE + g.localX() / 4) * n + k + g.localX() % 4 * 4;
      int inB = (k + g.localX() / 32) * n + g.groupX() * TILE + g.localX() % 32 * 4;
      return new Fetched(
          Float4.load(a, inA),
          Float4.load(a, inA + 64 * n),
          Float4.load(b, inB),
          Float4.load(b, inB + 8 * n));
    }

    void stage(Grid g, float[] left, float[] right) {
      int inLeft = g.localX() % 4 * 4 * LEFT_STRIDE + g.localX() / 4;
      transpose(upperA, left, inLeft);
      transpose(lowerA, left, inLeft + 64);
      upperB.store(right, g.localX() * 4);
      lowerB.store(right, g.localX() * 4 + 8 * TILE);
    }

    private static void transpose(Float4 row, float[] left, int index) {
      left[index] = row.x();
      left[index + LEFT_STRIDE] = row.y();
      left[index + 2 * LEFT_STRIDE] = row.z();
      left[index + 3 * LEFT_STRIDE] = row.w();
    }
  }

  /** Multiplies square matrices whose side is {@code tiles} tiles. */
  @Kernel(localSize = 256, fastMath = true, checked = false)
  static void multiply(Grid g, float[] a, float[] b, float[] c, int tiles) {
    int n = tiles * TILE;
    float[] left = g.sharedFloats(DEPTH * LEFT_STRIDE);
    float[] right = g.sharedFloats(DEPTH * TILE);
    int row = g.localX() / 16 * 4;
    int column = g.localX() % 16 * 4;
    Block northWest = Block.zero();
    Block northEast = Block.zero();
    Block southWest = Block.zero();
    Block southEast = Block.zero();
    Fetched next = Fetched.from(g, a, b, n, 0);
    for (int start = 0; start < n; start += DEPTH) {
      next.stage(g, left, right);
      g.barrier();
      next = Fetched.from(g, a, b, n, Math.min(start / DEPTH + 1, n / DEPTH - 1) * DEPTH);
      for (int k = 0; k < DEPTH; k++) {
        Float4 north = Float4.load(left, k * LEFT_STRIDE + row);
        Float4 south = Float4.load(left, k * LEFT_STRIDE + row + 64);
        Float4 west = Float4.load(right, k * TILE + column);
        Float4 east = Float4.load(right, k * TILE + column + 64);
        northWest = northWest.plusOuterProduct(north, west);
        northEast = northEast.plusOuterProduct(north, east);
        southWest = southWest.plusOuterProduct(south, west);
        southEast = southEast.plusOuterProduct(south, east);
      }
      g.barrier();
    }
    int corner = (g.groupY() * TILE + row) * n + g.groupX() * TILE + column;
    northWest.store(c, corner, n);
    northEast.store(c, corner + 64, n);
    southWest.store(c, corner + 64 * n, n);
    southEast.store(c, corner + 64 * n + 64, n);
  }
}
