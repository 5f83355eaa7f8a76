package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A copy of a nest as a function of its own, which can be analysed and replayed at launch.
 *
 * <p>The integer arithmetic that was hoisted out of the nest comes with it, so that the analysis
 * sees {@code k * n} and {@code n - k} as functions of the same {@code k}. The PARALLEL is the last
 * instruction before the return. Each array parameter is followed by one for its length.
 */
public final class IsolatedNest {
  private static final int DEEPEST = 12;

  private final Builder builder = new Builder();
  private final Rewriter copier = new Rewriter(builder);
  private final Set<Value> copied = new HashSet<>();
  private final Set<Value> free = new HashSet<>();
  private final Map<Value, Value> lengths = new HashMap<>();
  private final List<Value> parameters = new ArrayList<>();
  private final List<Value> originals = new ArrayList<>();
  private final boolean rowsStay;
  private final Function function;

  /**
   * Isolates a nest.
   *
   * @param rowsStay whether a row taken before the nest is sure to be at the same index still
   */
  public IsolatedNest(Ops.Parallel nest, boolean rowsStay) {
    this.rowsStay = rowsStay;
    builder.begin(List.of());
    Set<Value> inputs = ParallelNest.inputs(nest);
    for (Value input : inputs) {
      free.add(PartialValues.unmarked(input));
    }
    for (Value input : inputs) {
      bring(input, 0);
    }
    copier.visit(nest);
    builder.exit(Opcode.RETURN, null, List.of());
    function =
        new Function("nest", List.of(), new Region(parameters, builder.end().instructions()));
  }

  public Function function() {
    return function;
  }

  /** Whether the copy still ends in its loop, which folding may have removed. */
  public boolean hasLoop() {
    List<Instruction> code = function.body().leading();
    return !code.isEmpty() && code.get(code.size() - 1) instanceof Ops.Parallel;
  }

  /** The kernel's value for a parameter; for a length, its array. */
  public Value original(int parameter) {
    return originals.get(parameter);
  }

  private void bring(Value value, int depth) {
    if (value.isConstant() || !copied.add(value)) {
      return;
    }
    Instruction step = value.definition();
    if (step instanceof Ops.Reduced marker) {
      bring(marker.value(), depth);
      copier.bind(value, copier.map(marker.value()));
    } else if (step instanceof Ops.Length length && free.contains(length.array())) {
      bring(length.array(), depth);
      Value known = lengths.get(length.array());
      copier.bind(value, known == null ? parameter(Type.I32, value) : known);
    } else if (step != null && depth < DEEPEST && comesAlong(step)) {
      for (Value operand : step.operands()) {
        bring(operand, depth + 1);
      }
      copier.visit(step);
    } else {
      copier.bind(value, parameter(value.type(), value));
      if (value.type().isArray()) {
        lengths.put(value, parameter(Type.I32, value));
      }
    }
  }

  private boolean comesAlong(Instruction step) {
    if (step instanceof Ops.Row row) {
      return rowsStay && free.contains(PartialValues.unmarked(row.array()));
    }
    for (Value operand : step.operands()) {
      if (operand.type().isFloating() || operand.type().isReference()) {
        return false;
      }
    }
    return step.opcode().isArithmetic();
  }

  private Value parameter(Type type, Value original) {
    Value parameter = Value.parameter(type);
    parameters.add(parameter);
    originals.add(original);
    return parameter;
  }
}
