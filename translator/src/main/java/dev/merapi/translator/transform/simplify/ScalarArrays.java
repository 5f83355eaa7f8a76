package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.Narrowing;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Replaces a small new array by one value for each element, if it is only ever loaded and stored at
 * constant indices, and no parallel loop or dispatch that it is outside of stores to it.
 */
public final class ScalarArrays extends CarriedVariables {
  private static final int MOST_ELEMENTS = 64;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  /** The arrays to replace, each with the number of parallel constructs around its allocation. */
  private final Map<Value, Integer> candidates = new HashMap<>();

  private final Map<Value, List<Variable>> elements = new HashMap<>();

  private final int mostElements;

  private ScalarArrays(int mostElements) {
    this.mostElements = mostElements;
  }

  /** The rewritten function, or the same one if it has no such array. */
  public static Function apply(Function function) {
    return apply(function, MOST_ELEMENTS);
  }

  /** As {@link #apply(Function)}, for arrays of up to this length. */
  static Function apply(Function function, int mostElements) {
    ScalarArrays pass = new ScalarArrays(mostElements);
    pass.survey(function.body(), 0);
    return pass.candidates.isEmpty() ? function : pass.run(function);
  }

  private void survey(Region region, int depth) {
    for (Instruction instruction : region.instructions()) {
      if (isSmallAllocation(instruction)) {
        candidates.put(instruction.result(), depth);
      }
      for (Value operand : instruction.operands()) {
        Integer home = operand.type().isArray() ? candidates.get(operand) : null;
        if (home != null
            && !(instruction instanceof Ops.LoadOrStore access
                && (access instanceof Ops.Load || home == depth)
                && operand.equals(access.array())
                && access.index().isConstant())) {
          candidates.remove(operand);
        }
      }
      for (Region inner : instruction.regions()) {
        survey(inner, instruction.isParallel() ? depth + 1 : depth);
      }
    }
  }

  private boolean isSmallAllocation(Instruction instruction) {
    if (!(instruction instanceof Ops.NewArray allocation)) {
      return false;
    }
    Value length = allocation.length();
    Type type = instruction.result().type();
    return length.isConstant()
        && length.bits() <= mostElements
        && !type.loaded().isReference()
        && type.kind() != Kind.HALF;
  }

  @Override
  public List<Variable> assignedIn(Instruction construct) {
    List<Variable> assigned = new ArrayList<>();
    for (Value array : summaries.of(construct).writtenArrays()) {
      assigned.addAll(elements.getOrDefault(array, List.of()));
    }
    return assigned;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (instruction instanceof Ops.NewArray allocation
        && candidates.containsKey(allocation.result())) {
      List<Variable> variables = new ArrayList<>();
      for (int i = 0; i < allocation.length().bits(); i++) {
        variables.add(new Variable(Value.zero(allocation.result().type().loaded())));
      }
      elements.put(allocation.result(), variables);
    } else if (instruction instanceof Ops.LoadOrStore access
        && elements.containsKey(access.array())) {
      access(access, Objects.requireNonNull(elements.get(access.array())));
    } else {
      super.rewrite(instruction);
    }
  }

  private void access(Ops.LoadOrStore access, List<Variable> variables) {
    Type type = access.array().type();
    long index = access.index().bits();
    // Out of range, the check before it has failed, and any element serves.
    Variable element =
        index >= 0 && index < variables.size()
            ? variables.get((int) index)
            : new Variable(Value.zero(type.loaded()));
    if (!(access instanceof Ops.Store store)) {
      bind(access.result(), element.value);
      return;
    }
    Value value = map(store.value());
    Narrowing narrowing = Narrowing.of(type.kind());
    element.value =
        narrowing == null || narrowing.keeps(value) ? value : narrowing.apply(builder, value);
  }
}
