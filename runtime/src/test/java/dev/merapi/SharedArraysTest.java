package dev.merapi;

import dev.merapi.kernel.Grid;
import org.junit.jupiter.api.Test;

/** Each call that makes a shared array gives one of its own. */
class SharedArraysTest {
  private static final int SIDE = 4;
  private static final Grid TILES = Grid.groups(2, 1).localSize(SIDE, SIDE);

  private static float[][] tile(Grid g) {
    float[][] rows = new float[SIDE][];
    for (int row = 0; row < rows.length; row++) {
      rows[row] = g.sharedFloats(SIDE);
    }
    return rows;
  }

  static void transpose(Grid g, float[] data, int rounds) {
    int at = g.y() * 2 * SIDE + g.x();
    for (int round = 0; round < rounds; round++) {
      float[][] first = tile(g);
      float[][] second = tile(g);
      first[g.localY()][g.localX()] += data[at] + at;
      second[g.localY()][g.localX()] -= round + g.localX();
      g.barrier();
      data[at] = first[g.localX()][g.localY()] + second[g.localX()][g.localY()];
    }
  }

  @Test
  void rowsMadeInALoopFormATile() {
    Oracle.check(Call.of(SharedArraysTest::transpose, TILES, new float[2 * SIDE * SIDE], 2));
  }

  static void keepOne(Grid g, int[] out) {
    int[] kept = null;
    for (int step = 0; step < 3; step++) {
      int[] fresh = g.sharedInts(2);
      fresh[g.x()] = 10 * step + g.x();
      if (step == out.length - 1) {
        kept = fresh;
      }
    }
    g.barrier();
    out[g.x()] = kept[1 - g.x()];
  }

  @Test
  void anArrayOutlivesItsIteration() {
    Oracle.check(Call.of(SharedArraysTest::keepOne, Grid.groups(1).localSize(2), new int[2]));
  }

  static void swapInside(Grid g, int[] out, int rounds) {
    for (int round = 0; round < rounds; round++) {
      int[] from = g.sharedInts(2);
      int[] to = g.sharedInts(2);
      for (int step = 0; step < rounds; step++) {
        to[g.x()] = from[1 - g.x()] + g.x() + 1;
        g.barrier();
        int[] old = from;
        from = to;
        to = old;
      }
      out[g.x()] += from[g.x()];
    }
  }

  @Test
  void anInnerLoopSwapsTheArraysOfAnOuterOne() {
    Oracle.check(Call.of(SharedArraysTest::swapInside, Grid.groups(1).localSize(2), new int[2], 3));
  }
}
