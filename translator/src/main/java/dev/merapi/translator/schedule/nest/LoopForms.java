package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;

/** Questions about single loops, and the building of common ones. */
public final class LoopForms {
  private LoopForms() {}

  /** Whether every iteration runs the body to its end, and nothing else ends the loop. */
  public static boolean isSimple(Instruction loop, EffectSummary.Cache summaries) {
    return loop.repeats() && runsToEnd(loop.body(), summaries);
  }

  /** Whether an exit or a check may keep an iteration from running the whole body. */
  public static boolean isGuarded(Instruction loop, EffectSummary.Cache summaries) {
    return summaries.of(loop).mayFault() || !isSimple(loop, summaries);
  }

  /** Whether nothing but a fault leaves the region before its terminator. */
  private static boolean runsToEnd(Region region, EffectSummary.Cache summaries) {
    for (Instruction instruction : region.leading()) {
      if (!instruction.regions().isEmpty() && summaries.of(instruction).escapes()) {
        return false;
      }
    }
    return true;
  }

  /** A parallel loop's count, clamped to the natural ints. */
  public static Value narrowCount(Builder builder, Ops.Parallel loop) {
    return builder.convert(
        builder.min(builder.max(loop.count(), Value.of(0L)), Interval.MAX), Type.I32);
  }

  /** A FOR from zero, by one. */
  public static List<Value> repeat(
      Builder builder, Value count, List<Value> initial, Builder.LoopBody body) {
    return builder.range(Value.zero(count.type()), count, initial, body);
  }

  /**
   * Nested loops over a box, each from its first to its end by its step. All are i32, and not
   * negative.
   */
  public static List<Value> sweep(
      Builder builder,
      List<Value> firsts,
      List<Value> ends,
      List<Value> steps,
      List<Value> initial,
      BinaryOperator<List<Value>> body) {
    if (firsts.isEmpty()) {
      return body.apply(List.of(), initial);
    }
    int last = firsts.size() - 1;
    Value trips =
        Indices.divideUp(builder, builder.sub(ends.get(last), firsts.get(last)), steps.get(last));
    return repeat(
        builder,
        trips,
        initial,
        (trip, carried) -> {
          Value point = builder.add(builder.mul(trip, steps.get(last)), firsts.get(last));
          return sweep(
              builder,
              firsts.subList(0, last),
              ends,
              steps,
              carried,
              (inner, values) -> body.apply(plus(inner, point), values));
        });
  }

  /**
   * Adds, in order, the instructions that compute a value from those outside a set, and says
   * whether they could as well run outside it: they need none of its parameters, and read only
   * tables of rows.
   */
  public static boolean slice(Value value, Set<Value> within, Set<Instruction> slice) {
    Instruction definition = value.definition();
    if (definition == null || !within.contains(value) || slice.contains(definition)) {
      return definition != null || !within.contains(value);
    }
    boolean movable = definition.opcode().isPure() || definition.opcode() == Opcode.ROW;
    for (Value operand : definition.operands()) {
      movable &= slice(operand, within, slice);
    }
    slice.add(definition);
    return movable;
  }

  /** A list with one more value. */
  public static List<Value> plus(List<Value> values, Value last) {
    List<Value> all = new ArrayList<>(values);
    all.add(last);
    return all;
  }
}
