package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives Java's results from instructions that promise less.
 *
 * <p>Input: device code.
 *
 * <p>Output: every arithmetic instruction gives Java's result as the plain SPIR-V instruction. No
 * REM, UNSIGNED_REM, SQRT, FMA or MATH is left, nor a floating-point DIV, MIN or MAX: they are
 * NATIVE instructions, selected by QUIRK where drivers differ, or calls of pure functions. Divisors
 * are safe, shift counts are masked, conversions to integers are in range, and bits are counted
 * only in an i32. Called functions are lowered too. For a target without doubles, {@link
 * LowerDoubles} follows.
 */
public final class LowerNumbers extends Rewriter {
  private final Target target;
  private final Map<Function, Function> callees;
  private final IntegerLowering integers = new IntegerLowering(builder);
  private final FloatLowering floats;
  private final ReusedDivisors divisors;

  private LowerNumbers(Function function, Target target, Map<Function, Function> callees) {
    this.target = target;
    this.floats = new FloatLowering(builder, target.has(Feature.FLOAT64));
    this.callees = callees;
    this.divisors = new ReusedDivisors(function.body());
  }

  public static Function run(Function function, Target target) {
    Function lowered = lower(function, target, new HashMap<>());
    return target.has(Feature.FLOAT64) ? lowered : LowerDoubles.apply(lowered);
  }

  private static Function lower(Function function, Target target, Map<Function, Function> callees) {
    Function lowered = new LowerNumbers(function, target, callees).runInPlace(function);
    return IrVerifier.checked(MergeRareBranches.apply(lowered));
  }

  @Override
  public Region rewriteRegion(Region region) {
    begin(region.parameters());
    builder.at(region.instructions().get(0).position());
    prepareDivisors(region.parameters());
    visit(region.instructions());
    return builder.end();
  }

  @Override
  protected void rewrite(Instruction instruction) {
    replace(instruction);
    if (!builder.isTerminated()) {
      prepareDivisors(instruction.results());
    }
  }

  /** A reciprocal comes straight after its divisor, which is outside the loops that use it. */
  private void prepareDivisors(List<Value> defined) {
    for (Value value : defined) {
      if (divisors.contains(value)) {
        floats.prepareDivisor(value, map(value));
      }
    }
  }

  private void replace(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (instruction instanceof Ops.Call call) {
      copy(call, lowered(call.callee()));
      return;
    }
    Value lowered = opcode.isArithmetic() ? lowerArithmetic(instruction) : null;
    if (lowered == null) {
      copy(instruction);
    } else {
      bind(instruction.result(), lowered);
    }
  }

  private Function lowered(Function callee) {
    Function lowered = callees.get(callee);
    if (lowered == null) {
      lowered = lower(callee, target, callees);
      callees.put(callee, lowered);
    }
    return lowered;
  }

  private @Nullable Value lowerArithmetic(Instruction instruction) {
    List<Value> operands = map(instruction.operands());
    if (instruction.opcode() == Opcode.CONVERT) {
      return convert(operands.get(0), instruction.result().type());
    }
    if (isTestOfLowBits(instruction)) {
      Instruction remainder = Objects.requireNonNull(instruction.operand(0).definition());
      Value bits = builder.and(map(remainder.operand(0)), builder.add(remainder.operand(1), -1));
      return builder.emit(instruction.opcode(), bits, operands.get(1));
    }
    return operands.get(0).type().isFloating()
        ? floats.lower(instruction, operands)
        : integers.lower(instruction.opcode(), operands);
  }

  /** Whether this is like {@code n % 2 == 0}, where the remainder's sign does not matter. */
  private static boolean isTestOfLowBits(Instruction test) {
    Instruction remainder = test.operand(0).definedBy(Opcode.REM);
    return (test.opcode() == Opcode.EQ || test.opcode() == Opcode.NE)
        && test.operand(1).is(0)
        && remainder != null
        && remainder.result().type().isInteger()
        && remainder.operand(1).isConstant()
        && Long.bitCount(remainder.operand(1).bits()) == 1;
  }

  private @Nullable Value convert(Value value, Type to) {
    Type from = value.type();
    if (from.isFloating() && to.isInteger()) {
      String method = to == Type.I32 ? "toInt" : "toLong";
      return builder.position().fastMath()
          ? NumberLibrary.callFast(builder, "Saturation", method, to, List.of(value))
          : NumberLibrary.call(builder, from, "Saturation", method, to, List.of(value));
    }
    boolean inexact = to == Type.F32 ? from != Type.BOOL : to == Type.F64 && from == Type.I64;
    Feature rounding = to == Type.F32 ? Feature.ROUND_TO_EVEN_32 : Feature.ROUND_TO_EVEN_64;
    if (!inexact || target.has(rounding) || builder.position().fastMath()) {
      return null;
    }
    return NumberLibrary.callSoftware(builder, Replacement.conversionTo(to), to, List.of(value));
  }
}
