package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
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

  private static final int COMMON_SHARED_BYTES = 32 << 10;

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

  public boolean hasLoop() {
    return new EffectSummary.Cache().of(body).hasLoop();
  }

  /** The number of iterations, as a double because it only steers choices and may be huge. */
  public Value size(Builder host) {
    Value size = host.convert(extents.get(0), Type.F64);
    for (Value extent : extents.subList(1, rank())) {
      size = host.mul(size, host.convert(extent, Type.F64));
    }
    return size;
  }

  /** The iterations for each of the device's multiprocessors, as a double. */
  public Value load(Builder host) {
    return host.emit(Opcode.DIV, size(host), host.convert(processors(host), Type.F64));
  }

  /**
   * The largest group up to this size that the device, and the reduction's shared arrays, allow.
   */
  public int groupSize(Target target, int wanted) {
    int reduced = Math.max(1, reduction.types().size());
    for (Ops.Parallel inner : body.flatten(Ops.Parallel.class)) {
      reduced += inner.results().size();
    }
    // Bins may take half. The cap gives a precompiled reduction the same tree as a device's own.
    int room = Math.min(target.sharedBytes(), COMMON_SHARED_BYTES) / 3 / (Long.BYTES * reduced);
    return Integer.highestOneBit(Math.min(Math.min(wanted, target.groupSize()), Math.max(room, 1)));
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
