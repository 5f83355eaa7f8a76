package dev.merapi.internal;

import dev.merapi.LoopBody;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.lang.invoke.MethodType;

/** The kernels behind {@code Gpu.forEach} and its reducing forms: loops that call a lambda. */
public final class ForEach {
  private ForEach() {}

  /** Returns which parameter of one of these kernels takes the user's loop body. */
  public static int bodyIndex(MethodType loop) {
    return loop.parameterCount() - (loop.returnType() == void.class ? 1 : 2);
  }

  /** Runs {@code body} for each index. */
  @Kernel
  public static void line(int count, LoopBody.Of1 body) {
    for (@Parallel int index = 0; index < count; index++) {
      body.run(index);
    }
  }

  /**
   * Runs {@code body} for the index 0. With the count a constant, it is seen not to race. Having no
   * {@code @Kernel}, it is not precompiled for every body.
   */
  public static void once(LoopBody.Of1 body) {
    for (@Parallel int index = 0; index < 1; index++) {
      body.run(index);
    }
  }

  /** Runs {@code body} for each point of a rectangle. */
  @Kernel
  public static void plane(int width, int height, LoopBody.Of2 body) {
    for (@Parallel int y = 0; y < height; y++) {
      for (@Parallel int x = 0; x < width; x++) {
        body.run(x, y);
      }
    }
  }

  /** Runs {@code body} for each point of a box. */
  @Kernel
  public static void volume(int width, int height, int depth, LoopBody.Of3 body) {
    for (@Parallel int z = 0; z < depth; z++) {
      for (@Parallel int y = 0; y < height; y++) {
        for (@Parallel int x = 0; x < width; x++) {
          body.run(x, y, z);
        }
      }
    }
  }

  /** Combines {@code initial} with the term at each index. */
  @Kernel
  public static int reduceInts(
      int count, int initial, LoopBody.IntTerm term, LoopBody.IntCombiner combiner) {
    @Reduce int total = initial;
    for (@Parallel int index = 0; index < count; index++) {
      total = combiner.combine(total, term.at(index));
    }
    return total;
  }

  /** Combines {@code initial} with the term at each index. */
  @Kernel
  public static long reduceLongs(
      int count, long initial, LoopBody.LongTerm term, LoopBody.LongCombiner combiner) {
    @Reduce long total = initial;
    for (@Parallel int index = 0; index < count; index++) {
      total = combiner.combine(total, term.at(index));
    }
    return total;
  }

  /** Combines {@code initial} with the term at each index. */
  @Kernel
  public static float reduceFloats(
      int count, float initial, LoopBody.FloatTerm term, LoopBody.FloatCombiner combiner) {
    @Reduce float total = initial;
    for (@Parallel int index = 0; index < count; index++) {
      total = combiner.combine(total, term.at(index));
    }
    return total;
  }

  /** Combines {@code initial} with the term at each index. */
  @Kernel
  public static double reduceDoubles(
      int count, double initial, LoopBody.DoubleTerm term, LoopBody.DoubleCombiner combiner) {
    @Reduce double total = initial;
    for (@Parallel int index = 0; index < count; index++) {
      total = combiner.combine(total, term.at(index));
    }
    return total;
  }
}
