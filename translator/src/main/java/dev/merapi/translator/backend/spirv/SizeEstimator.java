package dev.merapi.translator.backend.spirv;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.analysis.cost.Nesting;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.program.ShaderSize;
import java.util.HashMap;
import java.util.Map;

/** Finds a shader's {@link ShaderSize}. The weights fit the times that lavapipe takes. */
final class SizeEstimator {
  /** What lavapipe does one lane at a time: an access to memory, or a division of integers. */
  private static final int BY_LANE = 40;

  private static final int BRANCH = 25;
  private static final int LOOP = 500;

  /** A driver unrolls a loop whose trips are known, if they come to no more instructions. */
  private static final int UNROLLED = 1024;

  private final Map<Function, ShaderSize> callees = new HashMap<>();

  private SizeEstimator() {}

  static ShaderSize estimate(Function shader) {
    ShaderSize arguments = operations(BY_LANE * shader.parameters().size());
    return sum(arguments, new SizeEstimator().of(shader.body()), 1);
  }

  private ShaderSize of(Region region) {
    ShaderSize size = operations(0);
    for (Instruction instruction : region.leading()) {
      size = sum(size, of(instruction), 1);
    }
    return size;
  }

  private ShaderSize of(Instruction instruction) {
    return switch (instruction.opcode()) {
      case LOAD, STORE, LOAD_WIDE, STORE_WIDE, LOAD_WORDS, STORE_WORDS -> operations(BY_LANE);
      case ROW, NEW_ARRAY, SUBGROUP, MATRIX, BARRIER -> operations(BY_LANE);
      case ATOMIC -> operations(2 * BY_LANE);
      case DIV, REM -> operations(instruction.result().type().isFloating() ? 1 : BY_LANE);
      case CHECK, CHECK_INDEX -> operations(BRANCH);
      case BLOCK -> sum(operations(BRANCH), of(instruction.body()), 1);
      case IF -> ofBranch(instruction);
      case LOOP, FOR -> ofLoop(instruction);
      case CALL -> ofCallee(instruction.attribute(Function.class));
      default -> operations(1);
    };
  }

  private ShaderSize ofBranch(Instruction branch) {
    ShaderSize yes = of(branch.regions().get(0));
    ShaderSize no = of(branch.regions().get(1));
    if (branch.operand(0).definedBy(Opcode.QUIRK) != null) {
      // A driver keeps one side, and mostly has no need of the longer.
      return yes.operations() < no.operations() ? yes : no;
    }
    return sum(operations(BRANCH), sum(yes, no, 1), 1);
  }

  private ShaderSize ofLoop(Instruction loop) {
    ShaderSize body = of(loop.body());
    long trips = Costs.trips(loop);
    if (trips != Costs.UNKNOWN_TRIPS
        && trips <= Nesting.UNROLLED_TRIPS
        && trips * loop.body().size() <= UNROLLED
        && !loop.body().contains(Opcode.CALL)
        && !loop.body().contains(Opcode.FOR)
        && !loop.body().contains(Opcode.LOOP)) {
      return sum(operations(0), body, trips);
    }
    return sum(new ShaderSize(LOOP, loop.opcode() == Opcode.FOR ? 1 : 0), body, 1);
  }

  private ShaderSize ofCallee(Function callee) {
    ShaderSize size = callees.get(callee);
    if (size == null) {
      size = of(callee.body());
      callees.put(callee, size);
    }
    return size;
  }

  private static ShaderSize operations(int count) {
    return new ShaderSize(count, 0);
  }

  private static ShaderSize sum(ShaderSize first, ShaderSize second, long copiesOfSecond) {
    return new ShaderSize(
        (int)
            Math.min(first.operations() + copiesOfSecond * second.operations(), Integer.MAX_VALUE),
        (int)
            Math.min(
                first.countedLoops() + copiesOfSecond * second.countedLoops(), Integer.MAX_VALUE));
  }
}
