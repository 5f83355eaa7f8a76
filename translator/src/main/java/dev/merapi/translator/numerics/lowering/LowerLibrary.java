package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a method of the number library, by the rules that its package states.
 *
 * <p>Input: the front end's function.
 *
 * <p>Output: as for {@link LowerNumbers}, with no checks, and conversions left to the hardware. A
 * branch marked OUT_OF_LINE is a call, on the second side of an IF whose first only yields, and
 * every other choice between values is a SELECT.
 */
final class LowerLibrary extends Rewriter {
  /** Starts the name of a function that was a marked branch. It has no effects. */
  static final String OUT_OF_LINE = "out of line: ";

  private final IntegerLowering integers = new IntegerLowering(builder);
  private final FloatLowering floats = new FloatLowering(builder, /* hasDoubles= */ true);

  @Override
  protected void rewrite(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (instruction instanceof Ops.If branch) {
      branch(branch);
    } else if (opcode != Opcode.CHECK && opcode != Opcode.OUT_OF_LINE) {
      Value lowered = opcode.isArithmetic() ? lower(instruction) : null;
      if (lowered == null) {
        copy(instruction);
      } else {
        bind(instruction.result(), lowered);
      }
    }
  }

  private @Nullable Value lower(Instruction instruction) {
    List<Value> operands = map(instruction.operands());
    if (!operands.get(0).type().isFloating()) {
      return integers.lower(instruction.opcode(), operands);
    }
    boolean changesSign = instruction.opcode() == Opcode.NEG || instruction.opcode() == Opcode.ABS;
    return changesSign ? null : floats.lower(instruction, operands);
  }

  private void branch(Ops.If branch) {
    Value condition = map(branch.condition());
    Region yes = branch.then();
    Region no = branch.otherwise();
    if (isSpeculatable(yes) && isSpeculatable(no)) {
      List<Value> ifTrue = inline(yes, List.of());
      List<Value> ifFalse = inline(no, List.of());
      for (int i = 0; i < ifTrue.size(); i++) {
        bind(branch.results().get(i), builder.select(condition, ifTrue.get(i), ifFalse.get(i)));
      }
    } else if (isSpeculatable(yes) && isSelfContained(no)) {
      List<Value> common = inline(yes, List.of());
      bind(branch.results(), builder.ifElse(condition, () -> common, () -> side(no)));
    } else if (isSpeculatable(no) && isSelfContained(yes)) {
      List<Value> common = inline(no, List.of());
      bind(branch.results(), builder.ifElse(builder.not(condition), () -> common, () -> side(yes)));
    } else if (isSelfContained(yes) && isSelfContained(no)) {
      bind(branch.results(), builder.ifElse(condition, () -> side(yes), () -> side(no)));
    } else {
      copy(branch);
    }
  }

  private static boolean isSpeculatable(Region region) {
    for (Instruction instruction : region.flatten()) {
      Opcode opcode = instruction.opcode();
      if (!opcode.isPure() && opcode != Opcode.IF && opcode != Opcode.YIELD) {
        return false;
      }
    }
    return true;
  }

  /** Whether control always leaves the region by its end. */
  private static boolean isSelfContained(Region region) {
    Set<Label> inside = new HashSet<>();
    for (Instruction instruction : region.flatten()) {
      Label label = instruction.label();
      if (label != null && !instruction.opcode().isTerminator()) {
        inside.add(label);
      } else if (instruction.opcode() == Opcode.RETURN
          || (label != null && !inside.contains(label))) {
        return false;
      }
    }
    return region.yields();
  }

  private List<Value> side(Region region) {
    String name = outOfLineMethod(region);
    if (name == null) {
      return inline(region, List.of());
    }
    List<Value> captured = new ArrayList<>(region.freeValues());
    List<Value> parameters = Value.parametersLike(captured);
    LowerLibrary outliner = new LowerLibrary();
    outliner.bind(captured, parameters);
    outliner.builder.begin(parameters);
    List<Value> results = outliner.inline(region, List.of());
    outliner.builder.exit(Opcode.RETURN, null, results);
    Function function =
        new Function(OUT_OF_LINE.concat(name), Value.types(results), outliner.builder.end());
    return builder.instruction(Opcode.CALL, function, map(captured), function.resultTypes());
  }

  private static @Nullable String outOfLineMethod(Region region) {
    for (Instruction instruction : region.flatten()) {
      if (instruction.opcode() == Opcode.OUT_OF_LINE) {
        return instruction.position().method();
      }
    }
    return null;
  }
}
