package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;

/**
 * One trip through memory of a transform whose length has no prime factor above 7. It has the form
 * of a {@link FourierPass}, but its stages work between two shared arrays, so any radix fits.
 *
 * @param done the length of the transforms that earlier passes made
 * @param length the length of a column
 */
record MixedRadixPass<C extends Complex<C>>(
    Signals signals, int done, int length, boolean inverse) {
  private static final int GROUP_SIZE = 128;
  private static final int TILE = 1024;

  /** Where columns are spread out, four to a tile keep each access to memory 32 bytes wide. */
  private static final int SPREAD_LENGTH = TILE / 4;

  /** The bits of a reciprocal by which one number below {@link #TILE} divides another exactly. */
  private static final int RECIPROCAL_BITS = 20;

  static boolean takes(int length) {
    int rest = length;
    while (rest % radix(rest) == 0) {
      rest /= radix(rest);
    }
    return rest == 1;
  }

  private static int radix(int n) {
    return n % 4 == 0 ? 4 : n % 2 == 0 ? 2 : n % 3 == 0 ? 3 : n % 5 == 0 ? 5 : 7;
  }

  static <C extends Complex<C>> void transform(
      Complex.Array<C> data, Signals signals, boolean inverse) {
    int n = signals.length();
    int longest = signals.stride() == 1 && n <= TILE ? n : SPREAD_LENGTH;
    int elements = signals.count() * n;
    Complex.Array<C> source = data;
    Complex.Array<C> spare = data.allocate(n > longest ? elements : 0);
    for (int done = 1; done < n; ) {
      int length = Math.min(longest, n / done);
      while (n / done % length != 0) {
        length--;
      }
      MixedRadixPass<C> pass = new MixedRadixPass<>(signals, done, length, inverse);
      done *= length;
      // The last pass writes just where it has read, so it can work in place.
      Complex.Array<C> target = done == n ? data : spare;
      Gpu.launch(
          pass::run, Grid.groups((elements / length - 1) / pass.columns() + 1), source, target);
      spare = source;
      source = target;
    }
  }

  /** The columns in a tile: a power of two, so that an invocation can keep to one. */
  private int columns() {
    return Integer.highestOneBit(Math.min(TILE / length, GROUP_SIZE));
  }

  @Kernel(localSize = GROUP_SIZE, fastMath = true, checked = false)
  void run(Grid grid, Complex.Array<C> source, Complex.Array<C> target) {
    Complex.Array<C> tiles = source.allocateShared(grid, 2 * 2 * TILE);
    load(grid, source, tiles);
    grid.barrier();
    int from = 0;
    for (int stage = 0, reached = 1;
        stage < Integer.numberOfTrailingZeros(TILE) && reached < length;
        stage++) {
      int radix = radix(length / reached);
      // With a constant radix, the values stay in registers.
      switch (radix) {
        case 2 -> stage(grid, tiles, from, reached, 2);
        case 3 -> stage(grid, tiles, from, reached, 3);
        case 4 -> stage(grid, tiles, from, reached, 4);
        case 5 -> stage(grid, tiles, from, reached, 5);
        default -> stage(grid, tiles, from, reached, 7);
      }
      grid.barrier();
      from = TILE - from;
      reached *= radix;
    }
    store(grid, tiles, from, target);
  }

  /** Joins transforms of the length reached, from one half of the tiles into the other. */
  private void stage(Grid grid, Complex.Array<C> tiles, int from, int reached, int radix) {
    int spacing = length / radix;
    Complex.Array<C> roots = tiles.allocate(radix);
    for (int i = 0; i < radix; i++) {
      roots.set(i, tiles.rootOfUnity(i, radix));
    }
    for (int b = grid.localX(); b < columns() * spacing; b += GROUP_SIZE) {
      int k = b - quotient(b, reached) * reached;
      int first = from + b + quotient(b, spacing) * spacing * (radix - 1);
      Complex.Array<C> values = tiles.allocate(radix);
      C step = tiles.rootOfUnity(k, reached * radix);
      C factor = step;
      values.set(0, tiles.get(first));
      for (int i = 1; i < radix; i++) {
        values.set(i, tiles.get(first + i * spacing).times(factor));
        factor = factor.times(step);
      }
      for (int j = 0; j < radix; j++) {
        C sum = values.get(0);
        for (int i = 1; i < radix; i++) {
          // Half a turn is a subtraction, and a quarter needs no product either.
          int turn = i * j % radix;
          boolean beyondHalf = radix % 2 == 0 && 2 * turn >= radix;
          int rest = beyondHalf ? turn - radix / 2 : turn;
          C value = values.get(i);
          C term = rest == 0 ? value : radix == 4 ? value.turned() : value.times(roots.get(rest));
          sum = beyondHalf ? sum.minus(term) : sum.plus(term);
        }
        tiles.set(TILE - from + (b - k) * radix + k + j * reached, sum);
      }
    }
  }

  private static int quotient(int dividend, int divisor) {
    return (dividend * ((1 << RECIPROCAL_BITS) / divisor + 1)) >> RECIPROCAL_BITS;
  }

  /**
   * The elements that one invocation moves: count of them, at even steps in the tile and in memory.
   *
   * @param element the first one's place in its column
   * @param k the column's place in the transforms that are done
   */
  private record Share(
      int count, int inTile, int tileStep, int inMemory, int memoryStep, int element, int k) {}

  private Share share(Grid grid, boolean output) {
    int allColumns = signals.count() * (signals.length() / length);
    int firstColumn = grid.groupX() * columns();
    int id = grid.localX();
    if (signals.stride() == 1 && (output ? done == 1 : length == signals.length())) {
      // The tile is one run of memory.
      int size = Math.min(columns(), allColumns - firstColumn) * length;
      int count = (size - id + GROUP_SIZE - 1) / GROUP_SIZE;
      return new Share(count, id, GROUP_SIZE, firstColumn * length + id, GROUP_SIZE, 0, 0);
    }
    int column = firstColumn + id % columns();
    int element = id / columns();
    int step = GROUP_SIZE / columns();
    int perSignal = signals.length() / length;
    int row = column / signals.stride();
    int number = row % perSignal;
    int k = number % done;
    int spacing = output ? done : perSignal;
    int start = (row - number) * length + (output ? (number - k) * length + k : number);
    return new Share(
        column < allColumns ? (length - element + step - 1) / step : 0,
        id % columns() * length + element,
        step,
        (start + element * spacing) * signals.stride() + column % signals.stride(),
        step * spacing * signals.stride(),
        element,
        k);
  }

  private void load(Grid grid, Complex.Array<C> source, Complex.Array<C> tiles) {
    Share share = share(grid, false);
    // All the loads come first, so that they wait for memory together.
    Complex.Array<C> values = source.allocate(TILE / GROUP_SIZE);
    for (int i = 0; i < TILE / GROUP_SIZE; i++) {
      if (i < share.count) {
        values.set(i, source.get(share.inMemory + i * share.memoryStep));
      }
    }
    for (int i = 0; i < TILE / GROUP_SIZE; i++) {
      if (i < share.count) {
        C value = values.get(i).swappedIf(inverse);
        int turn = share.k * (share.element + i * share.tileStep);
        value = done == 1 ? value : value.times(tiles.rootOfUnity(turn, done * length));
        tiles.set(share.inTile + i * share.tileStep, value);
      }
    }
  }

  private void store(Grid grid, Complex.Array<C> tiles, int from, Complex.Array<C> target) {
    Share share = share(grid, true);
    for (int i = 0; i < share.count; i++) {
      C value = tiles.get(from + share.inTile + i * share.tileStep);
      target.set(
          share.inMemory + i * share.memoryStep,
          value.swappedIf(inverse).dividedBy(inverse ? length : 1));
    }
  }
}
