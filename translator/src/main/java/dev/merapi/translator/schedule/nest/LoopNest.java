package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.List;

/**
 * Parallel loops, nested, seen as one box of iterations.
 *
 * @param extents the number of iterations along each axis, outermost first: i32 values, not
 *     negative, from outside the body
 * @param body takes an index along each axis, and yields what that iteration adds to the reduction
 */
public record LoopNest(List<Value> extents, Region body, NestReduction reduction) {
  public static final int MAX_RANK = 3;

  public static Value processors(Builder host) {
    return host.emit(Opcode.PROCESSORS, null, Type.I32);
  }

  public int rank() {
    return extents.size();
  }

  public Value index(int axis) {
    return body.parameter(axis);
  }

  public LoopNest with(Region changed) {
    return new LoopNest(extents, changed, reduction);
  }

  /** The number of iterations, as a double because it only steers choices and may be huge. */
  public Value size(Builder host) {
    Value size = host.convert(extents.get(0), Type.F64);
    for (Value extent : extents.subList(1, rank())) {
      size = host.mul(size, host.convert(extent, Type.F64));
    }
    return size;
  }

  /** Whether there are at least this many iterations for each of the device's multiprocessors. */
  public Value fills(Builder host, double each) {
    return fills(host, each, processorCount(host));
  }

  /** As {@link #fills}, but by {@link #tunedCount}. */
  public Value fillsAsTuned(Builder host, double each) {
    return fills(host, each, tunedCount(host));
  }

  private Value fills(Builder host, double each, Value processors) {
    return host.le(host.mul(processors, Value.of(each)), size(host));
  }

  public Value processorCount(Builder host) {
    return host.convert(processors(host), Type.F64);
  }

  /**
   * The number of multiprocessors that the runtime has measured it best to plan for. A
   * floating-point reduction's tree must never move, so it gets the real one.
   */
  public Value tunedCount(Builder host) {
    return reduction.isInexact()
        ? processorCount(host)
        : host.mul(processorCount(host), host.emit(Opcode.TUNING, null, Type.F64, size(host)));
  }

  /** Ranges for the body, which know the extents. */
  public Ranges ranges(Builder host) {
    Ranges ranges = new Ranges(host, body);
    for (int axis = 0; axis < rank(); axis++) {
      ranges.assumeIndex(index(axis), extents.get(axis));
    }
    return ranges;
  }
}
