package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives a {@link Dataflow} an edge for each way in which an array or an object passes on unchanged:
 * into a join, through a SELECT, or to or from a function that is called.
 */
public final class ReferenceFlow {
  private final Dataflow<? super Value, ?> facts;
  private final boolean isForward;
  private final List<Instruction> all = new ArrayList<>();
  private final Map<Function, List<Instruction>> returns = new HashMap<>();

  private ReferenceFlow(Region code, Dataflow<? super Value, ?> facts, boolean isForward) {
    this.facts = facts;
    this.isForward = isForward;
    trace(code);
  }

  /** Adds the edges, and gives all instructions, with each callee's after its first call. */
  static List<Instruction> forward(Region code, Dataflow<? super Value, ?> facts) {
    return new ReferenceFlow(code, facts, true).all;
  }

  /** As {@link #forward}, but facts flow from each value to those that it came from. */
  public static List<Instruction> backward(Region code, Dataflow<? super Value, ?> facts) {
    return new ReferenceFlow(code, facts, false).all;
  }

  /** Gives the code's RETURNs. */
  private List<Instruction> trace(Region code) {
    List<Instruction> own = new ArrayList<>();
    boolean hasJoins = false;
    for (Instruction instruction : code.flatten()) {
      all.add(instruction);
      if (instruction instanceof Ops.Call call) {
        if (!returns.containsKey(call.callee())) {
          returns.put(call.callee(), trace(call.callee().body()));
        }
        pass(call.operands(), call.callee().parameters());
        for (Instruction exit : returns.get(call.callee())) {
          pass(exit.operands(), call.results());
        }
      } else if (instruction instanceof Ops.Select select) {
        pass(select.ifTrue(), select.result());
        pass(select.ifFalse(), select.result());
      } else if (instruction.opcode() == Opcode.RETURN) {
        own.add(instruction);
      } else if (instruction.opcode().isTerminator() || instruction.opcode().isLoop()) {
        for (Value operand : instruction.operands()) {
          hasJoins |= operand.type().isReference();
        }
      }
    }
    if (hasJoins) {
      ValueFlow flow = new ValueFlow(code);
      for (Value join : flow.joins()) {
        for (Value source : flow.sources(join)) {
          pass(source, join);
        }
      }
    }
    return own;
  }

  private void pass(List<Value> from, List<Value> to) {
    for (int i = 0; i < to.size(); i++) {
      pass(from.get(i), to.get(i));
    }
  }

  private void pass(Value from, Value to) {
    if (from.type().isReference()) {
      facts.flow(isForward ? from : to, isForward ? to : from);
    }
  }
}
