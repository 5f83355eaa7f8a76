package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.NativeFunction;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.attribute.Signs;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands in for an instruction that Vulkan defines exactly, on a driver that the self-test
 * catches getting it wrong. A module holds both, and the quirk picks one when it is compiled.
 *
 * @param quirk says that the driver's instruction is right
 * @param method the name of the replacement in the library's {@code SoftwareInstructions}
 * @param operands values of the types that it takes
 */
public record Replacement(Quirk quirk, String method, Type result, List<Value> operands) {
  /** The replacement for a lowered arithmetic instruction, if it has one. */
  public static @Nullable Replacement of(Instruction instruction) {
    return switch (instruction.opcode()) {
      case NATIVE -> ofRounding(instruction);
      case CONVERT -> ofConversion(instruction);
      case DIV -> ofDivision(instruction, "divide");
      case UNSIGNED_DIV -> ofDivision(instruction, "divideUnsigned");
      case MUL_HIGH -> by(instruction, Quirk.EXACT_HIGH_PRODUCTS, "multiplyHigh");
      case UNSIGNED_MUL_HIGH -> by(instruction, Quirk.EXACT_HIGH_PRODUCTS, "multiplyHighUnsigned");
      case PACKED_DOT ->
          by(instruction, Quirk.EXACT_DOT_PRODUCTS, dot(instruction.attribute(Signs.class)));
      case BIT_COUNT -> by(instruction, Quirk.EXACT_BIT_OPERATIONS, "bitCount");
      case LEADING_ZEROS -> by(instruction, Quirk.EXACT_BIT_OPERATIONS, "leadingZeros");
      case TRAILING_ZEROS -> by(instruction, Quirk.EXACT_BIT_OPERATIONS, "trailingZeros");
      case REVERSE_BITS -> by(instruction, Quirk.EXACT_BIT_OPERATIONS, "reverse");
      default -> null;
    };
  }

  /** The lowered code, which is pure and has no branch. */
  public Function function() {
    return NumberLibrary.software(method, result, operands);
  }

  static String conversionTo(Type type) {
    return type == Type.F32
        ? "toFloat"
        : type == Type.F64 ? "toDouble" : type == Type.I64 ? "toLong" : "toInt";
  }

  private static @Nullable Replacement ofRounding(Instruction instruction) {
    Quirk quirk =
        instruction.result().type() == Type.F32
            ? Quirk.EXACT_FLOAT_ROUNDING
            : Quirk.EXACT_DOUBLE_ROUNDING;
    return switch (instruction.attribute(NativeFunction.class)) {
      case FLOOR -> by(instruction, quirk, "floor");
      case CEIL -> by(instruction, quirk, "ceil");
      case RINT -> by(instruction, quirk, "rint");
      default -> null;
    };
  }

  private static @Nullable Replacement ofConversion(Instruction instruction) {
    Type from = instruction.operand(0).type();
    Type to = instruction.result().type();
    if (from == to || from == Type.BOOL || !(from.isFloating() || to.isFloating())) {
      return null;
    }
    boolean wide = from == Type.F64 || to == Type.F64;
    Quirk quirk = wide ? Quirk.EXACT_DOUBLE_CONVERSIONS : Quirk.EXACT_FLOAT_CONVERSIONS;
    return by(instruction, quirk, conversionTo(to));
  }

  /** Every driver shifts to divide by a power of two. */
  private static @Nullable Replacement ofDivision(Instruction instruction, String method) {
    Value divisor = instruction.operand(1);
    return divisor.isConstant() && Long.bitCount(divisor.bits()) == 1
        ? null
        : by(instruction, Quirk.EXACT_INTEGER_DIVISION, method);
  }

  private static String dot(Signs signs) {
    return switch (signs) {
      case BOTH -> "dotSigned";
      case NEITHER -> "dotUnsigned";
      case FIRST -> "dotMixed";
    };
  }

  private static Replacement by(Instruction instruction, Quirk quirk, String method) {
    return new Replacement(quirk, method, instruction.result().type(), instruction.operands());
  }
}
