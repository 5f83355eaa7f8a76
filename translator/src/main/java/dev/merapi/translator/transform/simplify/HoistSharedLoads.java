package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * In {@code if (at < 0 || x[i] > best) best = x[i]}, where {@code at} is a {@code @Reduce}
 * variable, loads the element once, before the test. One of the two loads is sure to run, and a
 * reduction is recognised only if it assigns the very value that it compared.
 *
 * <p>Input: simplified. Output: the loads and checks that both make are also before them, so that
 * simplifying removes them there.
 */
public final class HoistSharedLoads extends Rewriter {
  /** The code to put before each IF that computes such a condition. */
  private final Map<Instruction, List<Instruction>> preludes = new NodeMap<>();

  private HoistSharedLoads() {}

  /** The rewritten function, or the same one if it has no such condition. */
  public static Function apply(Function function) {
    HoistSharedLoads pass = new HoistSharedLoads();
    pass.plan(function.body());
    return pass.preludes.isEmpty() ? function : pass.run(function);
  }

  private void plan(Region region) {
    Instruction previous = null;
    for (Instruction instruction : region.instructions()) {
      if (previous instanceof Ops.If first
          && instruction instanceof Ops.If second
          && second.condition().definition() == first
          && testsReduced(first.condition())) {
        plan(first, second);
      }
      previous = instruction.opcode().isPure() ? previous : instruction;
      for (Region inner : instruction.regions()) {
        plan(inner);
      }
    }
  }

  private static boolean testsReduced(Value condition) {
    Instruction test = condition.definition();
    for (Value operand : test == null ? List.<Value>of() : test.operands()) {
      if (operand.definedBy(Opcode.REDUCED) != null) {
        return true;
      }
    }
    return false;
  }

  private void plan(Ops.If condition, Ops.If branch) {
    for (boolean side : new boolean[] {true, false}) {
      Region shortcut = condition.side(side);
      if (shortcut.leading().isEmpty() && shortcut.yields()) {
        Value outcome = condition.yielded(side, branch.condition());
        List<Instruction> shared = sharedStart(condition.side(!side), branch.side(!outcome.is(0)));
        if (outcome.isConstant() && !shared.isEmpty()) {
          preludes.put(condition, shared);
        }
      }
    }
  }

  /** The start of the test, up to its last load or check that the branch is sure to repeat. */
  private static List<Instruction> sharedStart(Region test, Region branch) {
    List<Instruction> code = test.leading();
    Map<Value, Value> twins = new NodeMap<>();
    int end = 0;
    for (int i = 0; i < code.size() && onlyReads(code.get(i)); i++) {
      Instruction own = code.get(i);
      Instruction twin = findTwin(own, branch, twins);
      if (twin != null && own.results().size() == 1) {
        twins.put(own.result(), twin.result());
      }
      if (!own.opcode().isPure()) {
        if (twin == null) {
          break;
        }
        end = i + 1;
      }
    }
    return code.subList(0, end);
  }

  private static @Nullable Instruction findTwin(
      Instruction own, Region branch, Map<Value, Value> twins) {
    List<Value> operands = new ArrayList<>();
    for (Value operand : own.operands()) {
      operands.add(twins.getOrDefault(operand, operand));
    }
    for (Instruction other : branch.leading()) {
      if (!onlyReads(other)) {
        break;
      } else if (other.opcode() == own.opcode()
          && Objects.equals(other.attribute(), own.attribute())
          && other.resultTypes().equals(own.resultTypes())
          && other.operands().equals(operands)) {
        return other;
      }
    }
    return null;
  }

  private static boolean onlyReads(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    return opcode.isPure()
        || opcode == Opcode.LOAD
        || opcode == Opcode.ROW
        || opcode.effect() == Opcode.Effect.FAULTS;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    for (Instruction shared : preludes.getOrDefault(instruction, List.of())) {
      builder.at(shared.position());
      copy(shared);
    }
    builder.at(instruction.position());
    copy(instruction);
  }
}
