package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.algorithms.FourierStage.Butterfly;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;

/**
 * One trip through memory of a transform, in Stockham's order, which needs no reversal of digits.
 *
 * <p>A pass makes longer transforms out of those of length {@code done}, by a short transform of
 * each <em>column</em>: elements spread evenly over a signal. A group takes a tile of columns
 * through that in stages of the same form. The kernel is compiled for each shape, so all its loops
 * are unrolled.
 *
 * @param backwards whether the groups take the tiles from the last to the first
 */
record FourierPass<R extends Real<R>>(
    Signals signals, int done, FourierTile tile, FourierEnds<R> ends, boolean backwards) {
  /** The pass that takes up transforms of length {@code done}. */
  static <R extends Real<R>> FourierPass<R> of(
      Signals signals, int done, FourierEnds<R> ends, FourierTiling tiling, boolean backwards) {
    int rest = signals.length() / done;
    int length = Factors.first(rest, tiling.longest(signals));
    boolean twice = ends.turnsBack() && length == rest;
    boolean dense = signals.stride() == 1;
    FourierTile tile =
        tiling.tile(
            length,
            Math.min(length, signals.width()),
            dense && length == signals.length(),
            dense && (done == 1 || twice),
            twice);
    return new FourierPass<>(signals, done, tile, ends, backwards);
  }

  /** Whether the pass ends a transform, and makes the first step of the one back. */
  boolean turnsBack() {
    return ends.turnsBack() && done * tile.length() == signals.length();
  }

  /** The length of the transforms that the pass leaves. */
  int joined() {
    return outputStep() * tile.length();
  }

  private int outputStep() {
    return turnsBack() ? 1 : done;
  }

  private int inputStep() {
    return signals.length() / tile.length();
  }

  private int allColumns() {
    return signals.count() * inputStep();
  }

  /** Runs the pass. The arrays may be one if it is a transform's last. */
  void launch(Real.Array<R> source, Real.Array<R> target) {
    int groups = Arguments.tiles(allColumns(), tile.columns());
    Gpu.launch(this::specialize, Grid.groups(groups).localSize(tile.invocations()), source, target);
  }

  @Kernel(fastMath = true, checked = false)
  private void specialize(Grid grid, Real.Array<R> source, Real.Array<R> target) {
    Signals shape =
        new Signals(
            signals.count(), grid.constant(signals.length()), grid.constant(signals.stride()));
    new FourierPass<>(
            shape, grid.constant(done), tile.constant(grid), ends.constant(grid), backwards)
        .run(grid, source, target);
  }

  private void run(Grid grid, Real.Array<R> source, Real.Array<R> target) {
    Real.Array<R> shared = source.shared(grid, tile.columns() * tile.pitch());
    Registers<R> values = Registers.allocate(source, FourierTile.MOST_VALUES);
    boolean readsAlong = signals.stride() == 1 && inputStep() == 1;
    boolean writesAlong = signals.stride() == 1 && outputStep() == 1;
    FourierStage stage = new FourierStage(tile, tile.radices().first(), 1, readsAlong);
    load(grid, stage, source, values);
    boolean filters = turnsBack();
    int earlier = done;
    for (Radices rest = tile.radices().rest(); ; rest = rest.rest()) {
      transform(grid, stage, earlier, values);
      if (rest.isEmpty()) {
        break;
      }
      boolean restarts = filters && stage.joined() == tile.length();
      boolean along = rest.rest().isEmpty() ? writesAlong : readsAlong;
      FourierStage next =
          new FourierStage(tile, rest.first(), restarts ? 1 : stage.joined(), along);
      if (restarts) {
        filter(grid, stage, values);
        filters = false;
      }
      if (!restarts || next.along() != stage.along()) {
        stage.exchange(grid, values, shared, next);
      }
      stage = next;
      earlier = 1;
    }
    if (tile.radices().rest().isEmpty()) {
      // With no exchange, nothing has yet kept the stores behind the loads of idle invocations.
      grid.barrier();
    }
    store(grid, stage, values, target);
  }

  /**
   * A column in memory. One that does not exist has the place of another, so it may be read.
   *
   * @param bundle which of the sets of interleaved signals it lies in
   * @param signal which of these
   * @param number its number in that signal, which is also the place of its first input
   */
  private record Column(boolean exists, int bundle, int signal, int number) {}

  private Column column(Grid grid, Butterfly butterfly) {
    int group = backwards ? grid.groupCountX() - 1 - grid.groupX() : grid.groupX();
    int wanted = group * tile.columns() + butterfly.column();
    int index = Math.min(wanted, allColumns() - 1);
    int row = Integer.divideUnsigned(index, signals.stride());
    return new Column(
        wanted == index,
        Integer.divideUnsigned(row, inputStep()),
        Integer.remainderUnsigned(index, signals.stride()),
        Integer.remainderUnsigned(row, inputStep()));
  }

  /** The index of an element of a column's signal, in an array of signals of this length. */
  private int index(Column column, int length, int element) {
    return (column.bundle * length + element) * signals.stride() + column.signal;
  }

  private void load(Grid grid, FourierStage stage, Real.Array<R> source, Registers<R> values) {
    int step = stage.spacing() * inputStep();
    for (int turn = 0; turn < stage.turns(); turn++) {
      Butterfly butterfly = stage.butterfly(grid, turn);
      Column column = column(grid, butterfly);
      int element = column.number + stage.firstInput(butterfly) * inputStep();
      int start = index(column, done == 1 ? ends.length() : signals.length(), element);
      for (int j = 0; j < stage.radix(); j++) {
        int index = start + j * step * signals.stride();
        values.set(
            turn * stage.radix() + j,
            done == 1
                ? ends.read(source, index, element + j * step, signals.length())
                : source.load(index));
      }
    }
  }

  /**
   * Runs a stage's butterflies.
   *
   * @param earlier the length of the transforms of earlier passes, whose roots are still due, or 1
   */
  private void transform(Grid grid, FourierStage stage, int earlier, Registers<R> values) {
    for (int turn = 0; turn < stage.turns(); turn++) {
      Butterfly butterfly = stage.butterfly(grid, turn);
      int from = turn * stage.radix();
      boolean inner = earlier == 1;
      int k = Integer.remainderUnsigned(column(grid, butterfly).number, earlier);
      int step =
          inner
              ? Integer.divideUnsigned(stage.phase(butterfly), stage.unit())
              : k * stage.spacing();
      int n = inner ? stage.joined() / stage.unit() : earlier * tile.length();
      if (butterfly.exists()) {
        if (!inner || stage.reached() > stage.unit()) {
          values.twiddle(from, stage.radix(), k * butterfly.number(), step, n, inner);
        }
        values.transform(from, stage.radix());
      }
    }
  }

  private void filter(Grid grid, FourierStage stage, Registers<R> values) {
    for (int turn = 0; turn < stage.turns(); turn++) {
      Butterfly butterfly = stage.butterfly(grid, turn);
      int first = column(grid, butterfly).number + butterfly.number() * done;
      for (int j = 0; j < stage.radix(); j++) {
        int slot = turn * stage.radix() + j;
        values.set(slot, ends.filtered(values.get(slot), first + j * stage.reached() * done));
      }
    }
  }

  private void store(Grid grid, FourierStage stage, Registers<R> values, Real.Array<R> target) {
    boolean last = joined() == signals.length();
    int step = stage.reached() * outputStep();
    for (int turn = 0; turn < stage.turns(); turn++) {
      Butterfly butterfly = stage.butterfly(grid, turn);
      Column column = column(grid, butterfly);
      int k = Integer.remainderUnsigned(column.number, outputStep());
      int element = (column.number - k) * tile.length() + k + butterfly.number() * outputStep();
      int start = index(column, last ? ends.length() : signals.length(), element);
      if (butterfly.exists() && column.exists) {
        for (int j = 0; j < stage.radix(); j++) {
          int index = start + j * step * signals.stride();
          Complex<R> value = values.get(turn * stage.radix() + j);
          if (last) {
            ends.write(target, index, element + j * step, value);
          } else {
            target.store(index, value);
          }
        }
      }
    }
  }
}
