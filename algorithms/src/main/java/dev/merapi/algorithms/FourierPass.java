package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;

/**
 * One trip through memory of a power-of-two transform, in Stockham's order, which needs no reversal
 * of bits.
 *
 * <p>A pass makes transforms of length 2^(done + bits) out of those of length 2^done, by a short
 * transform of each <em>column</em>: 2^bits elements spread evenly over a signal. A group takes a
 * tile of columns through that in stages of the same form, with 16 elements in each invocation's
 * registers.
 */
record FourierPass<C extends Complex<C>>(Signals signals, int done, int bits, boolean inverse) {
  private static final int RADIX_BITS = 4;
  static final int RADIX = 1 << RADIX_BITS;

  private static final int TILE_BITS = 12;
  private static final int GROUP_BITS = TILE_BITS - RADIX_BITS;

  /** Where columns are spread out, four to a tile keep each access to memory 32 bytes wide. */
  private static final int SPREAD_BITS = TILE_BITS - 2;

  /** Transforms signals whose length is a power of two, at least {@link #RADIX}. */
  static <C extends Complex<C>> void transform(
      Complex.Array<C> data, Signals signals, boolean inverse) {
    int total = Integer.numberOfTrailingZeros(signals.length());
    int passes = signals.stride() == 1 && total <= TILE_BITS ? 1 : (total - 1) / SPREAD_BITS + 1;
    int elements = signals.count() * signals.length();
    Complex.Array<C> scratch = data.allocate(passes > 1 ? elements : 0);
    Grid grid = Grid.groups(((elements - 1) >> TILE_BITS) + 1);
    Complex.Array<C> source = data;
    for (int left = passes, done = 0; left > 0; left--) {
      // The last pass writes just where it has read, so it can work in place.
      Complex.Array<C> target = left == passes && left > 1 ? scratch : data;
      FourierPass<C> pass = new FourierPass<>(signals, done, (total - done) / left, inverse);
      Gpu.launch(pass::run, grid, source, target);
      done += pass.bits;
      source = target;
    }
  }

  @Kernel(localSize = 1 << GROUP_BITS, fastMath = true, checked = false)
  void run(Grid grid, Complex.Array<C> source, Complex.Array<C> target) {
    Complex.Array<C> tile = source.allocateShared(grid, 1 << TILE_BITS);
    Complex.Array<C> values = source.allocate(RADIX);
    boolean dense = signals.stride() == 1;
    Seat seat = seat(grid, dense && signals.length() == 1 << bits);
    load(grid, seat, source, values);
    int k = column(grid, seat).number & ((1 << done) - 1);
    C common = values.rootOfUnity(k * seat.lane, 1 << (done + bits));
    int turnBits = done;
    // The first stage takes what is left over by whole stages of radix 16.
    int stageBits = (bits - 1) % RADIX_BITS + 1;
    int reached = 0;
    for (int stage = 0; stage < TILE_BITS / RADIX_BITS; stage++) {
      if (turnBits > 0) {
        twiddle(values, common, k, RADIX << turnBits);
      }
      butterflies(values, stageBits);
      if (reached + stageBits == bits) {
        break;
      }
      Seat next = seat(grid, dense && done == 0);
      exchange(grid, tile, values, seat, next, reached, stageBits);
      seat = next;
      reached += stageBits;
      stageBits = RADIX_BITS;
      turnBits = reached;
      k = seat.lane & ((1 << reached) - 1);
      common = values.rootOfUnity(0, 1);
    }
    store(grid, seat, values, target);
  }

  /** An invocation's column in the tile, and the first of its elements there. */
  private record Seat(int column, int lane) {}

  /** The distance in a column between an invocation's elements, as a power of two. */
  private int laneBits() {
    return bits - RADIX_BITS;
  }

  /** Seats neighbouring invocations along a column or across columns, as memory is contiguous. */
  private Seat seat(Grid grid, boolean along) {
    int id = grid.localX();
    int columnBits = TILE_BITS - bits;
    return new Seat(
        along ? id >> laneBits() : id & ((1 << columnBits) - 1),
        along ? id & ((1 << laneBits()) - 1) : id >> columnBits);
  }

  /** A column in memory: its signal's first element, and its number within that signal. */
  private record Column(boolean exists, int origin, int number) {}

  private Column column(Grid grid, Seat seat) {
    int index = (grid.groupX() << (TILE_BITS - bits)) + seat.column;
    int perSignal = signals.length() >> bits;
    int row = index / signals.stride();
    int number = row & (perSignal - 1);
    int origin = ((row - number) << bits) * signals.stride() + index % signals.stride();
    return new Column(index < signals.count() * perSignal, origin, number);
  }

  private void load(Grid grid, Seat seat, Complex.Array<C> source, Complex.Array<C> values) {
    Column column = column(grid, seat);
    int step = (signals.length() >> bits) * signals.stride();
    int start = column.origin + column.number * signals.stride() + seat.lane * step;
    if (column.exists) {
      for (int i = 0; i < RADIX; i++) {
        values.set(i, source.get(start + i * (step << laneBits())).swappedIf(inverse));
      }
    }
  }

  private void store(Grid grid, Seat seat, Complex.Array<C> values, Complex.Array<C> target) {
    Column column = column(grid, seat);
    int k = column.number & ((1 << done) - 1);
    int step = signals.stride() << done;
    int start =
        column.origin + (((column.number - k) << bits) + k) * signals.stride() + seat.lane * step;
    if (column.exists) {
      for (int i = 0; i < RADIX; i++) {
        C value = values.get(i).swappedIf(inverse).dividedBy(inverse ? 1 << bits : 1);
        target.set(start + i * (step << laneBits()), value);
      }
    }
  }

  /**
   * Multiplies value i by first * e^(-2 pi i k / n)^i, from two roots so that errors stay small.
   */
  private static <C extends Complex<C>> void twiddle(
      Complex.Array<C> values, C first, int k, int n) {
    C step = values.rootOfUnity(k, n);
    C leap = values.rootOfUnity(4 * k, n);
    C leading = first;
    for (int i = 0; i < RADIX; i += 4) {
      C factor = leading;
      for (int j = 0; j < 4; j++) {
        values.set(i + j, values.get(i + j).times(factor));
        factor = factor.times(step);
      }
      leading = leading.times(leap);
    }
  }

  /** Makes 16 >> bits transforms of length 2^bits, from interleaved inputs to adjacent outputs. */
  private static <C extends Complex<C>> void butterflies(Complex.Array<C> values, int bits) {
    doubleLengths(values, 0);
    if (bits > 1) {
      doubleLengths(values, 1);
    }
    if (bits > 2) {
      doubleLengths(values, 2);
    }
    if (bits > 3) {
      doubleLengths(values, 3);
    }
  }

  /** Joins transforms of length 2^level in pairs. The level is a constant, and so is every root. */
  private static <C extends Complex<C>> void doubleLengths(Complex.Array<C> values, int level) {
    C sixteenth = values.rootOfUnity(1, RADIX);
    C eighth = values.rootOfUnity(2, RADIX);
    C threeSixteenths = values.rootOfUnity(3, RADIX);
    Complex.Array<C> next = values.allocate(RADIX);
    for (int j = 0; j < RADIX / 2; j++) {
      int k = j & ((1 << level) - 1);
      int turn = k << (RADIX_BITS - 1 - level);
      C odd = values.get(j + RADIX / 2);
      odd =
          (turn & 3) == 0
              ? odd
              : odd.times((turn & 3) == 1 ? sixteenth : (turn & 3) == 2 ? eighth : threeSixteenths);
      odd = turn < 4 ? odd : odd.turned();
      next.set(2 * j - k, values.get(j).plus(odd));
      next.set(2 * j - k + (1 << level), values.get(j).minus(odd));
    }
    for (int i = 0; i < RADIX; i++) {
      values.set(i, next.get(i));
    }
  }

  /**
   * Hands a stage's outputs to the invocations that take them next: the real parts and then the
   * imaginary ones, which halves the shared memory.
   */
  private void exchange(
      Grid grid,
      Complex.Array<C> tile,
      Complex.Array<C> values,
      Seat from,
      Seat to,
      int stageDone,
      int stageBits) {
    int k = from.lane & ((1 << stageDone) - 1);
    int written = scatter((from.column << bits) + ((from.lane - k) << stageBits) + k);
    int read = scatter((to.column << bits) + to.lane);
    for (int part = 0; part < 2; part++) {
      for (int i = 0; i < RADIX; i++) {
        int output = i & ((1 << stageBits) - 1);
        int offset = ((i - output) << laneBits()) + (output << stageDone);
        tile.copyPart(written ^ scatter(offset), values, 2 * i + part);
      }
      grid.barrier();
      for (int i = 0; i < RADIX; i++) {
        values.copyPart(2 * i + part, tile, read ^ scatter(i << laneBits()));
      }
      grid.barrier();
    }
  }

  /** Spreads any power-of-two stride over the 32 banks. It distributes over exclusive or. */
  private static int scatter(int index) {
    return index ^ ((index >> 5 ^ index >> 10) & 31);
  }
}
