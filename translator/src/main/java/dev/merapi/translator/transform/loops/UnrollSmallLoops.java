package dev.merapi.translator.transform.loops;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a FOR of a few iterations, known at translation, by that many copies of its body, so
 * that its counter is a constant in each. Input: exits structured.
 */
public final class UnrollSmallLoops extends Rewriter {
  private static final int MOST_ITERATIONS = 16;

  /** The most instructions that a nest may become. */
  private static final int MOST_INSTRUCTIONS = 640;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Map<Instruction, Integer> sizes = new HashMap<>();

  private UnrollSmallLoops() {}

  /** The rewritten function, or the same one if it has no such loop. */
  public static Function apply(Function function) {
    UnrollSmallLoops pass = new UnrollSmallLoops();
    for (Instruction instruction : function.body().flatten()) {
      List<Value> counters = instruction instanceof Ops.For loop ? pass.counters(loop) : null;
      if (counters != null && pass.isWorthIt(instruction, counters.size())) {
        return pass.run(function);
      }
    }
    return function;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    List<Value> counters = instruction instanceof Ops.For loop ? counters(loop) : null;
    if (counters == null || !isWorthIt(instruction, counters.size())) {
      copy(instruction);
      return;
    }
    if (!summaries.of(instruction.body()).leavesBy(Opcode.BREAK, instruction.label())) {
      bind(instruction.results(), repeat(instruction, counters));
      return;
    }
    Label label = relabel(Objects.requireNonNull(instruction.label()));
    Region body = builder.yielding(List.of(), () -> repeat(instruction, counters));
    List<Type> types = instruction.resultTypes();
    bind(instruction.results(), builder.block(label, types, body));
  }

  private List<Value> repeat(Instruction loop, List<Value> counters) {
    List<Value> carried = map(loop.initial());
    for (int i = 0; i < counters.size() && !builder.isTerminated(); i++) {
      carried = inlineTrip(loop, counters.get(i), carried);
    }
    return carried;
  }

  /** The counter in each iteration, or null if they are many or unknown. */
  private @Nullable List<Value> counters(Ops.For loop) {
    return loop.repeats() ? counters(loop, map(loop.controls()), MOST_ITERATIONS) : null;
  }

  /** A FOR's counter in each iteration, or null if they are unknown or more than {@code most}. */
  public static @Nullable List<Value> counters(Ops.For loop, List<Value> controls, int most) {
    for (Value control : controls) {
      if (!control.isConstant()) {
        return null;
      }
    }
    List<Value> counters = new ArrayList<>();
    for (Value counter = controls.get(0);
        loop.test().holds(counter.bits(), controls.get(1).bits());
        counter = Value.constant(counter.type(), counter.bits() + controls.get(2).bits())) {
      if (counters.size() == most) {
        return null;
      }
      counters.add(counter);
    }
    return counters;
  }

  private boolean isWorthIt(Instruction loop, int iterations) {
    return iterations <= 1
        || (!summaries.of(loop).hasParallelWork()
            && !summaries.of(loop).has(Opcode.SHARED_ARRAY)
            && (long) iterations * size(loop.body()) <= MOST_INSTRUCTIONS);
  }

  /** A bound on the size once inner loops are unrolled, which any of them may be. */
  private int size(Region region) {
    long size = 0;
    for (Instruction instruction : region.instructions()) {
      size += instruction.regions().isEmpty() ? 1 : size(instruction);
    }
    return (int) Math.min(size, MOST_INSTRUCTIONS + 1);
  }

  private int size(Instruction construct) {
    Integer known = sizes.get(construct);
    if (known != null) {
      return known;
    }
    int size = 0;
    for (Region region : construct.regions()) {
      size += size(region);
    }
    if (construct.opcode().isLoop()) {
      List<Value> counters = construct instanceof Ops.For loop ? counters(loop) : null;
      size *= counters == null ? MOST_ITERATIONS : counters.size();
    }
    sizes.put(construct, size);
    return size;
  }
}
