package dev.merapi.translator.schedule.unroll;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.Taint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs several iterations of a serial loop at once when each holds an inner loop that does not need
 * the one before, as in finding the nearest of many points. The inner loops become one, which loads
 * once what they share; whatever uses the outer loop's carried values follows, in order.
 */
public final class JamSerialLoops extends Copier {
  private static final int LANES = 8;
  private static final int HEAVIEST = 100;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  private JamSerialLoops() {}

  public static LoopNest apply(LoopNest nest) {
    return nest.with(new JamSerialLoops().rewriteRegion(nest.body()));
  }

  @Override
  protected void rewrite(Instruction instruction) {
    List<Instruction> ordered = new ArrayList<>();
    List<Instruction> free = new ArrayList<>();
    if (!(instruction instanceof Ops.For loop)
        || !loop.isCanonical()
        || !partition(loop, free, ordered)) {
      copy(instruction);
      return;
    }
    Region body = loop.body();
    Value start = map(loop.start());
    Value end = map(loop.end());
    Value span = builder.sub(builder.max(start, end), start);
    Value middle = builder.add(start, builder.and(span, Value.of(-LANES)));
    Jam jam = new Jam(builder, LANES);
    List<Value> outside = new ArrayList<>(body.freeValues());
    List<Value> state =
        builder.forLoop(
            Counting.UPWARD,
            start,
            middle,
            Value.of(LANES),
            map(loop.initial()),
            (counter, carried) -> {
              for (int lane = 0; lane < LANES; lane++) {
                jam.lane(lane).bind(outside, map(outside));
                jam.lane(lane).bind(body.parameter(0), builder.add(counter, lane));
              }
              jam.visit(free);
              List<Value> current = carried;
              for (int lane = 0; lane < LANES; lane++) {
                jam.lane(lane).bind(body.parametersFrom(1), current);
                jam.lane(lane).visit(ordered);
                current = jam.lane(lane).map(body.terminator().operands());
              }
              return current;
            });
    bind(
        loop.results(),
        builder.forLoop(
            Counting.BRIEF,
            middle,
            end,
            Value.of(1),
            state,
            (counter, carried) -> inlineTrip(loop, counter, carried)));
  }

  /** Sorts the body by whether it needs the carried values, and says if jamming would pay. */
  private boolean partition(Instruction loop, List<Instruction> free, List<Instruction> ordered) {
    EffectSummary summary = summaries.of(loop.body());
    if (!summary.has(Opcode.FOR)
        || summary.size() > HEAVIEST
        || summary.writes()
        || summary.mayFault()
        || summary.has(Opcode.LOOP)
        || !LoopForms.isSimple(loop, summaries)) {
      return false;
    }
    Taint byCounter = new Taint(loop.body(), loop.body().parameters().subList(0, 1));
    Set<Value> carried = new HashSet<>(loop.carried());
    boolean shares = false;
    for (Instruction instruction : loop.body().leading()) {
      Set<Value> used = new HashSet<>(instruction.operands());
      instruction.regions().forEach(region -> used.addAll(region.freeValues()));
      if (Collections.disjoint(used, carried)) {
        free.add(instruction);
        shares |= instruction.opcode() == Opcode.FOR && sharesLoads(instruction, byCounter);
      } else {
        ordered.add(instruction);
        carried.addAll(instruction.results());
      }
    }
    return shares;
  }

  private boolean sharesLoads(Instruction inner, Taint byCounter) {
    if (!LoopForms.isSimple(inner, summaries)
        || byCounter.uses(inner.operands().subList(0, 3), 0)) {
      return false;
    }
    for (Instruction load : inner.body().instructions()) {
      if (load.opcode() == Opcode.LOAD && !byCounter.uses(load.operands(), 0)) {
        return true;
      }
    }
    return false;
  }
}
