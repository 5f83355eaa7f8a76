package dev.merapi.translator.schedule;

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
record Nest(List<Value> extents, Region body, Reduction reduction) {
  static final int MAX_RANK = 3;

  static Value processors(Builder host) {
    return host.emit(Opcode.PROCESSORS, null, Type.I32);
  }

  int rank() {
    return extents.size();
  }

  Value index(int axis) {
    return body.parameter(axis);
  }

  Nest with(Region changed) {
    return new Nest(extents, changed, reduction);
  }

  /** The number of iterations, as a double because it only steers choices and may be huge. */
  Value size(Builder host) {
    Value size = host.convert(extents.get(0), Type.F64);
    for (Value extent : extents.subList(1, rank())) {
      size = host.mul(size, host.convert(extent, Type.F64));
    }
    return size;
  }

  /** Whether there are at least this many iterations for each of the device's multiprocessors. */
  Value fills(Builder host, double each) {
    return fills(host, each, host.convert(processors(host), Type.F64));
  }

  /**
   * As {@link #fills}, but with the line moved to wherever the runtime has measured it to be best.
   * A floating-point reduction's tree must never move, so its line stays.
   */
  Value fillsAsTuned(Builder host, double each) {
    if (reduction.isInexact()) {
      return fills(host, each);
    }
    Value scale = host.emit(Opcode.TUNING, null, Type.F64, size(host));
    return fills(host, each, host.mul(host.convert(processors(host), Type.F64), scale));
  }

  private Value fills(Builder host, double each, Value processors) {
    return host.le(host.mul(processors, Value.of(each)), size(host));
  }

  /** Ranges for the body, which know the extents. */
  Ranges ranges(Builder host) {
    Ranges ranges = new Ranges(host, body);
    for (int axis = 0; axis < rank(); axis++) {
      ranges.assumeIndex(index(axis), extents.get(axis));
    }
    return ranges;
  }
}
