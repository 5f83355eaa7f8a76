package dev.merapi.internal.jvm;

import dev.merapi.internal.launch.RaceCheck;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;

/**
 * Runs a parallel loop as consecutive parts on all cores. The parts depend only on the number of
 * iterations and of cores, and are merged in order, so a sum has the same bits on every run.
 */
public final class SplitLoop {
  /** Takes the locals, which it updates, the counter's first value, and its bound. */
  static final MethodType PART =
      MethodType.methodType(void.class, Object[].class, long.class, long.class);

  /** Evens out iterations of unequal cost. */
  private static final int PARTS_PER_CORE = 8;

  private final MethodHandle part;
  private final JumpTest test;
  private final long largest;
  private final List<Reduction> reductions;
  private final int[] exposed;

  SplitLoop(MethodHandle part, ParallelLoop loop) {
    this.part = part;
    test = loop.counting().test();
    // A quarter of a long's range keeps the arithmetic below from overflowing.
    largest = loop.counting().isLong() ? Long.MAX_VALUE / 4 : Integer.MAX_VALUE;
    reductions = loop.reductions();
    exposed = loop.exposedLocals();
  }

  /** Runs the whole loop, and leaves its reductions in {@code locals}. */
  public void run(Object[] locals, long start, long bound, long step) {
    JvmLaunch launch = JvmLaunch.running();
    long count = count(start, bound, step);
    if (count < 2
        || launch.isSerial()
        || RaceCheck.overlap(
            Arrays.stream(exposed).mapToObj(slot -> locals[slot]).toArray(), new Object[0])) {
      runPart(locals, start, bound);
      return;
    }
    int parts =
        (int)
            Math.min(
                count, (long) JvmLaunch.CORES * (privatisesArray(locals) ? 1 : PARTS_PER_CORE));
    Object[][] results = new Object[parts][];
    launch.forEach(
        parts,
        JvmLaunch.CORES,
        index -> {
          Object[] own = locals.clone();
          if (index > 0) {
            reductions.forEach(reduction -> reduction.start(own));
          }
          long first = start + step * iterationsBefore(index, parts, count);
          long next = start + step * iterationsBefore(index + 1, parts, count);
          runPart(own, first, test.holds(0) ? next - step : next);
          results[(int) index] = own;
        });
    System.arraycopy(results[0], 0, locals, 0, locals.length);
    for (int index = 1; index < parts; index++) {
      for (Reduction reduction : reductions) {
        reduction.merge(locals, results[index]);
      }
    }
  }

  private static long iterationsBefore(long part, int parts, long count) {
    return count / parts * part + Math.min(part, count % parts);
  }

  /** Returns the number of iterations, or 0 if the counter might wrap before the loop ends. */
  private long count(long start, long bound, long step) {
    int direction = Long.signum(step);
    boolean approaches =
        test.holds(-direction) && direction != 0 && Long.compare(bound, start) == direction;
    if (!approaches || !fits(start) || !fits(bound) || !fits(step)) {
      return 0;
    }
    long count = (bound - start - (test.holds(0) ? 0 : direction)) / step + 1;
    long after = start + count * step;
    return fits(after) && !test.holds(Long.compare(after, bound)) ? count : 0;
  }

  private boolean fits(long value) {
    return -largest <= value && value <= largest;
  }

  private boolean privatisesArray(Object[] locals) {
    return reductions.stream()
        .anyMatch(
            reduction ->
                reduction instanceof Reduction.Folding folding
                    && !(locals[folding.local()] instanceof Number));
  }

  private void runPart(Object[] locals, long first, long bound) {
    try {
      part.invokeExact(locals, first, bound);
    } catch (Throwable thrown) {
      throw Twins.unchecked(thrown);
    }
  }
}
