package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Rewrites counted loops to count up by one, short of their end, which is the form that the other
 * analyses know. Each trip keeps its place in the order.
 *
 * <p>A loop that counts down runs over {@code -1 - k}, which cannot overflow and keeps aligned runs
 * aligned. One with a longer step runs over the number of its trip. The result is right only under
 * the assumptions that this adds: that the counter reaches its end without overflow.
 */
public final class CanonicalLoops extends Copier {
  private final Builder host;
  private final Ranges ranges;
  private final Set<Instruction> chosen = new HashSet<>();

  private CanonicalLoops(Builder host, Ranges ranges) {
    this.host = host;
    this.ranges = ranges;
  }

  /**
   * Only the loops with a constant step and the host's bounds, whose assumptions all but never
   * fail.
   */
  public static Instruction apply(Builder host, Instruction parallel, Assumptions assumptions) {
    if (!parallel.body().contains(Opcode.FOR)) {
      return parallel;
    }
    CanonicalLoops pass = new CanonicalLoops(host, new Ranges(host, parallel.body()));
    for (Instruction loop : parallel.body().flatten()) {
      if (isOther(loop) && loop.operand(2).isConstant() && pass.isByHost(loop)) {
        pass.choose(loop, assumptions);
      }
    }
    return pass.chosen.isEmpty() ? parallel : pass.rewritten(parallel);
  }

  /** Every loop whose bounds the host can bound. */
  static LoopNest apply(Builder host, LoopNest nest, Assumptions assumptions) {
    CanonicalLoops pass = new CanonicalLoops(host, nest.ranges(host));
    pass.ranges.walk(
        nest.body(),
        loop -> {
          if (isOther(loop) && !pass.ranges.varies(loop.operand(2))) {
            pass.choose(loop, assumptions);
          }
        });
    return pass.chosen.isEmpty() ? nest : nest.with(pass.rewriteRegion(nest.body()));
  }

  /** A loop with another exit may have a bound that it never means to reach. */
  private static boolean isOther(Instruction loop) {
    return loop.opcode() == Opcode.FOR
        && loop.operand(0).type() == Type.I32
        && !loop.attribute(Counting.class).brief()
        && !LoopForms.countsByOne(loop)
        && LoopForms.isSimple(loop, new EffectSummary.Cache());
  }

  private boolean isByHost(Instruction loop) {
    return !ranges.varies(loop.operand(0)) && !ranges.varies(loop.operand(1));
  }

  private void choose(Instruction loop, Assumptions assumptions) {
    Interval starts = ranges.of(loop.operand(0));
    Interval ends = ranges.of(loop.operand(1));
    if (!starts.isKnown() || !ends.isKnown()) {
      return;
    }
    Interval step = ranges.of(loop.operand(2));
    boolean upward = loop.attribute(Counting.class).test().isUpward();
    Value stride = host.mul(step.lowest(), upward ? 1 : -1);
    Value farthest =
        host.max(
            host.sub(ends.highest(), starts.lowest()), host.sub(starts.highest(), ends.lowest()));
    Value safe = host.and(host.lt(Value.of(0L), stride), ends.plus(host, step).fits(host));
    if (!stride.is(1)) {
      safe = host.and(safe, host.le(host.add(farthest, stride), Interval.MAX));
    }
    if (!safe.is(0)) {
      assumptions.require(safe);
      chosen.add(loop);
    }
  }

  @Override
  protected void rewrite(Instruction loop) {
    if (!chosen.contains(loop)) {
      copy(loop);
      return;
    }
    Counting.Test test = loop.attribute(Counting.class).test();
    Builder forStart = ranges.varies(loop.operand(0)) ? builder : host;
    Builder forEnd = ranges.varies(loop.operand(1)) ? builder : host;
    Builder forBoth = isByHost(loop) ? host : builder;
    Value start = orient(forStart, test, map(loop.operand(0)));
    Value end = forEnd.add(orient(forEnd, test, map(loop.operand(1))), test.isInclusive() ? 1 : 0);
    Value step = host.mul(loop.operand(2), test.isUpward() ? 1 : -1);
    boolean unit = step.is(1);
    if (!unit) {
      end =
          forBoth.emit(Opcode.DIV, forBoth.add(forBoth.sub(end, start), host.add(step, -1)), step);
    }
    bind(
        loop.results(),
        builder.forLoop(
            Counting.UPWARD,
            unit ? start : Value.of(0),
            end,
            Value.of(1),
            map(loop.operandsFrom(3)),
            (trip, carried) -> {
              Value counter = unit ? trip : builder.add(builder.mul(trip, step), start);
              bind(loop.body().parameter(0), orient(builder, test, counter));
              bind(loop.body().parametersFrom(1), carried);
              return inlineLeading(loop.body(), List.of());
            }));
  }

  private static Value orient(Builder builder, Counting.Test test, Value counter) {
    return test.isUpward() ? counter : builder.sub(Value.of(-1), counter);
  }
}
