package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.function.Predicate;

/** Turns the parallel loops left inside a nest into counted loops of one invocation. */
public final class Serialize extends Copier {
  private final Predicate<Instruction> chosen;

  private Serialize(Predicate<Instruction> chosen) {
    this.chosen = chosen;
  }

  /**
   * Only the loops that were serial in the source and may fault: their first fault is the JVM's.
   */
  public static Ops.Parallel whereOrderMatters(Ops.Parallel outer) {
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    Predicate<Instruction> ordered =
        loop ->
            loop != outer && loop.attribute() == LoopMark.SERIAL && summaries.of(loop).mayFault();
    return outer.body().contains(Opcode.PARALLEL) ? new Serialize(ordered).rewritten(outer) : outer;
  }

  public static LoopNest apply(LoopNest nest) {
    return nest.body().contains(Opcode.PARALLEL)
        ? nest.with(new Serialize(loop -> true).rewriteRegion(nest.body()))
        : nest;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (!(instruction instanceof Ops.Parallel loop) || !chosen.test(loop)) {
      copy(instruction);
      return;
    }

    Value count = map(loop.count());
    Type type = loop.counter().type();
    Value first = Value.zero(type);
    Value end = count;
    if (type == Type.I32) {
      // A count up to 2^32 - 1 is that of some loop between two ints.
      Value narrow = count.widenedFrom();
      Instruction difference = count.definedBy(Opcode.SUB);
      Value start = difference == null ? null : difference.operand(1).widenedFrom();
      Value stop = difference == null ? null : difference.operand(0).widenedFrom();
      if (narrow != null) {
        end = narrow;
      } else if (start != null && stop != null) {
        first = start;
        end = stop;
      } else {
        first = Value.of(Integer.MIN_VALUE);
        end = builder.add(builder.convert(builder.max(count, Value.of(0L)), Type.I32), first);
      }
    }
    Value offset = first;
    List<Value> controls = List.of(first, end, Value.constant(type, 1));
    bind(
        loop.results(),
        recount(loop, controls, map(loop.initial()), counter -> builder.sub(counter, offset)));
  }
}
