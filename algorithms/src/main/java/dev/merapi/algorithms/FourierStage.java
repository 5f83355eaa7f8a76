package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;

/**
 * One step of a tile, which joins transforms of the length reached, {@code radix} at a time. Each
 * such <em>butterfly</em> lies in one invocation's registers. All components are constants.
 *
 * <p>In a small image, the stages that work within the rows come first. The rest are those of one
 * long signal, with the roots of a shorter one.
 *
 * @param along whether neighbouring invocations take neighbours in a column, or else in a row
 */
record FourierStage(FourierTile tile, int radix, int reached, boolean along) {
  private static final int BANKS = 32;

  /**
   * One of an invocation's butterflies. One that does not exist has the place of another, so it may
   * read.
   *
   * @param number its number in its column
   */
  record Butterfly(boolean exists, int column, int number) {}

  /** The butterflies of each invocation. Number q has the values from {@code q * radix} on. */
  int turns() {
    return Arguments.tiles(tile.columns() * perColumn(), tile.invocations());
  }

  private int perColumn() {
    return tile.length() / radix;
  }

  private boolean isWithinRows() {
    return reached < tile.width();
  }

  /** The distance in a column between neighbours along the axis of the stage. */
  int unit() {
    return isWithinRows() ? 1 : tile.width();
  }

  /** The distance in a column between a butterfly's inputs. */
  int spacing() {
    return isWithinRows() ? tile.width() / radix : perColumn();
  }

  /** The place in its column of a butterfly's first input. */
  int firstInput(Butterfly butterfly) {
    int row = spacing() == perColumn() ? 0 : Integer.divideUnsigned(butterfly.number, spacing());
    return butterfly.number + row * (tile.width() - spacing());
  }

  /** The length of the transforms that it makes. */
  int joined() {
    return reached * radix;
  }

  Butterfly butterfly(Grid grid, int turn) {
    int all = tile.columns() * perColumn();
    int wanted = turn * tile.invocations() + grid.localX();
    boolean full = (turn + 1) * tile.invocations() <= all;
    int index = full ? wanted : Math.min(wanted, all - 1);
    int width = along ? perColumn() : tile.columns();
    int slow = Integer.divideUnsigned(index, width);
    int fast = Integer.remainderUnsigned(index, width);
    return new Butterfly(full || wanted < all, along ? slow : fast, along ? fast : slow);
  }

  /** A butterfly's place in the transforms that it joins. */
  int phase(Butterfly butterfly) {
    return reached == perColumn()
        ? butterfly.number
        : Integer.remainderUnsigned(butterfly.number, reached);
  }

  /** The place in its column of a butterfly's first output. The rest are {@code reached} apart. */
  int firstOutput(Butterfly butterfly) {
    return (butterfly.number - phase(butterfly)) * radix + phase(butterfly);
  }

  /**
   * Hands this stage's outputs to the invocations that take them next. The real parts go before the
   * imaginary ones, which halves the shared memory, and a column that still does not fit goes in
   * pieces.
   */
  <R extends Real<R>> void exchange(
      Grid grid, Registers<R> values, Real.Array<R> shared, FourierStage next) {
    Registers<R> received = Registers.allocate(shared, FourierTile.MOST_VALUES);
    int inputs = tile.piece() / next.perColumn();
    for (int part = 0; part < 2; part++) {
      for (int first = 0; first < next.radix; first += inputs) {
        int end = Math.min(first + inputs, next.radix);
        send(grid, values, part, first * next.perColumn(), end * next.perColumn(), shared);
        grid.barrier();
        for (int turn = 0; turn < next.turns(); turn++) {
          Butterfly to = next.butterfly(grid, turn);
          int start = to.column * tile.pitch() + padded(next.firstInput(to));
          for (int j = first; j < end; j++) {
            R value = shared.get(start + padded((j - first) * next.spacing()));
            received.setPart(turn * next.radix + j, part, value);
          }
        }
        grid.barrier();
      }
    }
    values.copy(0, received, next.turns() * next.radix);
  }

  /** Shares one part of the outputs in a range of each column, which cuts no butterfly in two. */
  private <R extends Real<R>> void send(
      Grid grid, Registers<R> values, int part, int from, int to, Real.Array<R> shared) {
    for (int turn = 0; turn < turns(); turn++) {
      Butterfly butterfly = butterfly(grid, turn);
      int element = firstOutput(butterfly);
      int start = butterfly.column * tile.pitch() + padded(element) - padded(from);
      if (butterfly.exists
          && (from == 0 || element >= from)
          && (to == tile.length() || element < to)) {
        for (int j = 0; j < radix; j++) {
          shared.set(start + j * reached, values.part(turn * radix + j, part));
        }
      }
    }
  }

  /** Lays outputs out as if the radix were odd, so that neighbours write to different banks. */
  private int padded(int element) {
    boolean pads = radix % 2 == 0 && radix >= FourierTile.PADDED_RADIX && reached < BANKS;
    return pads ? element + Integer.divideUnsigned(element, joined()) * reached : element;
  }
}
