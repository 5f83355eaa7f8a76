package dev.merapi.translator.backend.spirv;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.analysis.cost.Nesting;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.program.ShaderSize;
import java.util.HashMap;
import java.util.Map;

/** Finds a shader's {@link ShaderSize}. The weights fit the times that lavapipe takes. */
final class SizeEstimator {
  /** What lavapipe does one lane at a time: an access to memory, or a division of integers. */
  private static final int BY_LANE = 40;

  /** A division by a constant, which becomes a product and shifts. */
  private static final int BY_CONSTANT = 10;

  private static final int BRANCH = 25;
  private static final int LOOP = 500;

  /** A driver unrolls a loop whose trips are known, if they come to no more instructions. */
  private static final int UNROLLED = 1024;

  private final Map<Function, Integer> callees = new HashMap<>();

  private SizeEstimator() {}

  static ShaderSize estimate(Function shader) {
    int arguments = BY_LANE * shader.parameters().size();
    return new ShaderSize(sum(arguments, new SizeEstimator().of(shader.body()), 1));
  }

  private int of(Region region) {
    int size = 0;
    for (Instruction instruction : region.leading()) {
      size = sum(size, of(instruction), 1);
    }
    return size;
  }

  private int of(Instruction instruction) {
    return switch (instruction.opcode()) {
      case LOAD, STORE, LOAD_WIDE, STORE_WIDE, LOAD_WORDS, STORE_WORDS -> BY_LANE;
      case ROW, NEW_ARRAY, SUBGROUP, MATRIX, BARRIER -> BY_LANE;
      case ATOMIC -> 2 * BY_LANE;
      case DIV, REM -> ofDivision(instruction);
      case CHECK, CHECK_INDEX -> BRANCH;
      case BLOCK -> sum(BRANCH, of(instruction.body()), 1);
      case IF -> ofBranch((Ops.If) instruction);
      case LOOP, FOR -> ofLoop(instruction);
      case CALL -> ofCallee(((Ops.Call) instruction).callee());
      default -> 1;
    };
  }

  private static int ofDivision(Instruction division) {
    if (division.result().type().isFloating()) {
      return 1;
    }
    return division.operand(1).isConstant() ? BY_CONSTANT : BY_LANE;
  }

  private int ofBranch(Ops.If branch) {
    int yes = of(branch.then());
    int no = of(branch.otherwise());
    if (branch.condition().definedBy(Opcode.QUIRK) != null) {
      // A driver keeps one side, and mostly has no need of the longer.
      return Math.min(yes, no);
    }
    return sum(BRANCH, sum(yes, no, 1), 1);
  }

  private int ofLoop(Instruction loop) {
    int body = of(loop.body());
    long trips = Costs.trips(loop);
    if (trips != Costs.UNKNOWN_TRIPS
        && trips <= Nesting.UNROLLED_TRIPS
        && trips * loop.body().size() <= UNROLLED
        && !loop.body().contains(Opcode.CALL)
        && !loop.body().contains(Opcode.FOR)
        && !loop.body().contains(Opcode.LOOP)) {
      return sum(0, body, trips);
    }
    return sum(LOOP, body, 1);
  }

  private int ofCallee(Function callee) {
    Integer size = callees.get(callee);
    if (size == null) {
      size = of(callee.body());
      callees.put(callee, size);
    }
    return size;
  }

  private static int sum(int first, int second, long copiesOfSecond) {
    return (int) Math.min(first + copiesOfSecond * second, Integer.MAX_VALUE);
  }
}
