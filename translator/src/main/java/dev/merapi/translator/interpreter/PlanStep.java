package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.type.Type;
import org.jspecify.annotations.Nullable;

/** An instruction with its values resolved to a frame's slots. */
final class PlanStep {
  final Instruction instruction;
  final Opcode opcode;
  final @Nullable Object attribute;
  final Type operandType;
  final Type resultType;
  final boolean isArithmetic;
  final boolean isBareYield;
  final int[] operands;
  final int[] results;
  final int[][] parameters;
  final PlanStep[][] regions;

  /** For an exit, the construct that it leaves or continues; for a return, itself. */
  PlanStep target = this;

  /** For an exit, the slots that take its operands. */
  int[] destinations = {};

  /** For a call, what it runs. A deferred function's is made at the first call. */
  volatile @Nullable Interpreter callee;

  /** For a call, where a frame keeps that of the callee. */
  int callSite;

  /** For the first of a run of arithmetic steps, the whole run, which it stands for. */
  @Nullable Calculation calculation;

  /** For a construct whose answers are remembered, where. */
  @Nullable PureLoop pureLoop;

  private volatile @Nullable LaunchRaceCheck raceCheck;

  PlanStep(Instruction instruction, int[] operands, int[] results) {
    this.instruction = instruction;
    this.opcode = instruction.opcode();
    this.attribute = instruction.attribute();
    this.operandType = operands.length == 0 ? Type.REF : instruction.operand(0).type();
    this.resultType = results.length == 0 ? Type.REF : instruction.result().type();
    this.operands = operands;
    this.results = results;
    this.parameters = new int[instruction.regions().size()][];
    this.regions = new PlanStep[instruction.regions().size()][];
    this.isBareYield = opcode == Opcode.YIELD && operands.length == 0;
    this.isArithmetic = opcode.isArithmetic() && !resultType.isReference();
  }

  Interpreter callee(Host host) {
    Interpreter known = callee;
    return known != null ? known : adopt(host.build(((Ops.Variant) instruction).deferred()));
  }

  private synchronized Interpreter adopt(Function function) {
    Interpreter built = callee;
    if (built == null) {
      built = new Interpreter(function);
      callee = built;
    }
    return built;
  }

  /** For a CHECK_RACES, its analysis, which is made when it is first reached. */
  LaunchRaceCheck raceCheck() {
    LaunchRaceCheck known = raceCheck;
    if (known == null) {
      known = new LaunchRaceCheck((Ops.CheckRaces) instruction);
      raceCheck = known;
    }
    return known;
  }

  /** Carries out an arithmetic step. */
  void calculate(long[] bits) {
    int last = operands.length - 1;
    bits[results[0]] =
        Arithmetic.evaluate(
            opcode,
            attribute,
            operandType,
            resultType,
            bits[operands[0]],
            bits[operands[Math.min(1, last)]],
            bits[operands[last]]);
  }
}
