package dev.merapi.algorithms;

import static dev.merapi.algorithms.FourierEnds.BACK;
import static dev.merapi.algorithms.FourierEnds.DIRECT;
import static dev.merapi.algorithms.FourierEnds.FILTER;
import static dev.merapi.algorithms.FourierEnds.PADDED;

import dev.merapi.kernel.GroupLimits;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;

/**
 * The passes of a transform, and the arrays between them. Loops bring them all through one call of
 * the kernel, so that it is translated once.
 */
final class FourierPlan {
  /** The most complex numbers that an array of their parts can hold. */
  private static final int CAPACITY = Integer.MAX_VALUE / 2;

  private FourierPlan() {}

  /** Transforms whole images, of which there is at least one. */
  @Kernel(checked = false)
  static <R extends Real<R>> void transform(
      Real.Array<R> data, boolean inverse, int rows, int columns) {
    FourierTiling tiling = new FourierTiling(GroupLimits.ofDevice(), data.bytes());
    int size = rows * columns;
    boolean together = size <= tiling.capacity() && columns > 1 && Factors.isSmooth(size);
    boolean backwards = false;
    for (int axis = 0; axis < (together || rows == 1 ? 1 : 2); axis++) {
      int length = together ? size : axis == 0 ? columns : rows;
      int count = data.length() / 2 / length;
      Signals signals =
          axis == 0 ? new Signals(count, length, 1, columns) : new Signals(count, length, columns);
      backwards = alongAxis(data, signals, inverse, tiling, backwards);
    }
  }

  /**
   * Each pass starts at the end of the data that the one before has left in the cache.
   *
   * @return whether the next pass should go backwards
   */
  private static <R extends Real<R>> boolean alongAxis(
      Real.Array<R> data,
      Signals signals,
      boolean inverse,
      FourierTiling tiling,
      boolean backwards) {
    int n = signals.length();
    boolean direct = Factors.isSmooth(n);
    Signals padded = direct ? signals : padded(signals);
    int m = padded.length();
    Real.Array<R> chirp = direct ? data : chirp(data, n);
    Real.Array<R> filter = direct ? data : data.scratch(2 * m);
    boolean onePass = m <= tiling.longest(padded);
    Real.Array<R> spare = onePass ? data : data.scratch(2 * padded.count() * m);
    Real.Array<R> latest = onePass || direct ? data : data.scratch(2 * padded.count() * m);

    int phase = direct ? DIRECT : FILTER;
    for (int done = 1; done < m; backwards = !backwards) {
      boolean filtering = phase == FILTER;
      R sign = data.zero().of(inverse && !filtering ? -1 : 1);
      R scale = data.zero().of(1.0 / (filtering ? m : inverse ? n : 1));
      FourierEnds<R> ends = new FourierEnds<>(phase, n, sign, scale, chirp, filter);
      FourierPass<R> pass =
          FourierPass.of(filtering ? new Signals(1, m, 1) : padded, done, ends, tiling, backwards);
      boolean last = pass.joined() == m;
      Real.Array<R> target = !last ? spare : filtering ? filter : data;
      pass.launch(done == 1 ? data : latest, target);
      if (!last) {
        spare = latest;
        latest = target;
      }
      phase = filtering && last ? PADDED : pass.turnsBack() ? BACK : phase;
      done = filtering && last ? 1 : pass.joined();
    }
    return backwards;
  }

  /** The chirp is symmetric, so its two ends may share the middle element. */
  private static Signals padded(Signals signals) {
    int least = 2 * signals.length() - 2;
    int length = least > CAPACITY ? least : Factors.roundUp(least);
    if ((long) signals.count() * length > CAPACITY) {
      throw new IllegalArgumentException(
          signals.count() + " signals of length " + signals.length() + " are too many to pad");
    }
    return new Signals(signals.count(), length, signals.stride());
  }

  private static <R extends Real<R>> Real.Array<R> chirp(Real.Array<R> precision, int n) {
    Real.Array<R> chirp = precision.scratch(2 * n);
    for (@Parallel int j = 0; j < n; j++) {
      chirp.store(j, Complex.rootOfUnity((int) ((long) j * j % (2L * n)), 2 * n, chirp.zero()));
    }
    return chirp;
  }
}
