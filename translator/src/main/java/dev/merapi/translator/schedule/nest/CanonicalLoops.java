package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.type.Type;
import java.util.HashSet;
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
  public static Ops.Parallel apply(Builder host, Ops.Parallel parallel, Assumptions assumptions) {
    if (!parallel.body().contains(Opcode.FOR)) {
      return parallel;
    }
    CanonicalLoops pass = new CanonicalLoops(host, new Ranges(host, parallel.body()));
    for (Ops.For loop : parallel.body().flatten(Ops.For.class)) {
      if (isOther(loop) && loop.step().isConstant() && pass.isByHost(loop)) {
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
        step -> {
          if (step instanceof Ops.For loop && isOther(loop) && !pass.ranges.varies(loop.step())) {
            pass.choose(loop, assumptions);
          }
        });
    return pass.chosen.isEmpty() ? nest : nest.with(pass.rewriteRegion(nest.body()));
  }

  /** A loop with another exit may have a bound that it never means to reach. */
  private static boolean isOther(Ops.For loop) {
    return loop.start().type() == Type.I32
        && !loop.counting().brief()
        && !loop.isCanonical()
        && LoopForms.isSimple(loop, new EffectSummary.Cache());
  }

  private boolean isByHost(Ops.For loop) {
    return !ranges.varies(loop.start()) && !ranges.varies(loop.end());
  }

  private void choose(Ops.For loop, Assumptions assumptions) {
    Interval starts = ranges.of(loop.start());
    Interval ends = ranges.of(loop.end());
    if (!starts.isKnown() || !ends.isKnown()) {
      return;
    }
    Interval step = ranges.of(loop.step());
    boolean upward = loop.test().isUpward();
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
  protected void rewrite(Instruction instruction) {
    if (!(instruction instanceof Ops.For loop) || !chosen.contains(loop)) {
      copy(instruction);
      return;
    }
    Counting.Test test = loop.test();
    Builder forStart = ranges.varies(loop.start()) ? builder : host;
    Builder forEnd = ranges.varies(loop.end()) ? builder : host;
    Builder forBoth = isByHost(loop) ? host : builder;
    Value start = orient(forStart, test, map(loop.start()));
    Value end = forEnd.add(orient(forEnd, test, map(loop.end())), test.isInclusive() ? 1 : 0);
    Value step = host.mul(loop.step(), test.isUpward() ? 1 : -1);
    boolean unit = step.is(1);
    if (!unit) {
      end =
          forBoth.emit(Opcode.DIV, forBoth.add(forBoth.sub(end, start), host.add(step, -1)), step);
    }
    bind(
        loop.results(),
        builder.range(
            unit ? start : Value.of(0),
            end,
            map(loop.initial()),
            (trip, carried) -> {
              Value counter = unit ? trip : builder.add(builder.mul(trip, step), start);
              return inlineTrip(loop, orient(builder, test, counter), carried);
            }));
  }

  private static Value orient(Builder builder, Counting.Test test, Value counter) {
    return test.isUpward() ? counter : builder.sub(Value.of(-1), counter);
  }
}
