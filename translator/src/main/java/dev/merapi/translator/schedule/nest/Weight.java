package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.type.Type;
import java.util.EnumSet;
import java.util.Set;

/** The size of code, for deciding how many copies of it to make. */
public final class Weight {
  /** The most instructions that the iterations of one invocation may add up to. */
  public static final int JAM_BUDGET = 1200;

  private static final Set<MathFunction> CHEAP =
      EnumSet.of(
          MathFunction.FLOOR,
          MathFunction.CEIL,
          MathFunction.RINT,
          MathFunction.EXP,
          MathFunction.LOG,
          MathFunction.TANH);

  private Weight() {}

  /** Roughly how many machine instructions one stands for, not counting its regions. */
  public static int of(Instruction instruction) {
    return switch (instruction.opcode()) {
      case MATH ->
          instruction.result().type() == Type.F32
                  && CHEAP.contains(instruction.attribute(MathFunction.class))
              ? 20
              : 80;
      case CALL -> 80;
      case SQRT, DIV, REM -> 8;
      default -> 1;
    };
  }

  public static int of(Region region) {
    int weight = 0;
    for (Instruction instruction : region.flatten()) {
      weight += of(instruction);
    }
    return weight;
  }
}
