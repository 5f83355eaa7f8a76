package dev.merapi.translator.analysis.cost;

import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.type.Type;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the code that computes with doubles, and so is slow on a device that has none. */
public final class DoubleArithmetic {
  private DoubleArithmetic() {}

  /** Whether an instruction does more with a double than move it. Regions and callees aside. */
  public static boolean isIn(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    boolean computes;
    if (instruction.attribute() instanceof AtomicOperation operation) {
      computes = operation.compareTo(AtomicOperation.MAX) <= 0;
    } else if (instruction.attribute() instanceof SubgroupOperation operation) {
      computes = operation.action().compareTo(SubgroupOperation.Action.REDUCE) >= 0;
    } else {
      computes =
          opcode == Opcode.NATIVE
              || (opcode.isArithmetic() && opcode != Opcode.SELECT && opcode != Opcode.BITCAST);
    }
    return computes
        && (instruction.result().type() == Type.F64 || instruction.operand(0).type() == Type.F64);
  }

  /** The user's lines, in some code and what it calls, whose doubles a target runs on integers. */
  public static List<String> softwareLines(Region code, Target target) {
    Set<String> lines = new LinkedHashSet<>();
    if (!target.has(Feature.FLOAT64)) {
      addLines(code, lines, new HashSet<>());
    }
    return List.copyOf(lines);
  }

  private static void addLines(Region code, Set<String> lines, Set<Function> seen) {
    for (Instruction instruction : code.flatten()) {
      if (isIn(instruction)) {
        Position line = instruction.position().outsideKernelApi();
        lines.add(line.location());
      } else if (instruction instanceof Ops.Call call && seen.add(call.callee())) {
        addLines(call.callee().body(), lines, seen);
      }
    }
  }
}
