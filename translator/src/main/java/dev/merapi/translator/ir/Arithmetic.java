package dev.merapi.translator.ir;

import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.type.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The meaning of the arithmetic opcodes, on bits held as {@link Value} describes. */
public final class Arithmetic {
  private Arithmetic() {}

  /**
   * An arithmetic instruction's result.
   *
   * @param type the first operand's type
   * @param a the first operand; those that the opcode lacks are ignored
   */
  public static long evaluate(
      Opcode opcode, @Nullable Object attribute, Type type, Type result, long a, long b, long c) {
    return switch (opcode) {
      case SELECT -> a != 0 ? b : c;
      case BITCAST -> a;
      case ZERO_EXTEND -> Integer.toUnsignedLong((int) a);
      case CONVERT -> convert(type, result, a);
      default -> {
        if (type.isFloating()) {
          yield floating(
              opcode, attribute, type, number(type, a), number(type, b), number(type, c));
        }
        yield type == Type.I64 ? onLongs(opcode, a, b) : onInts(opcode, type, (int) a, (int) b);
      }
    };
  }

  private static long convert(Type from, Type to, long bits) {
    if (from.isFloating()) {
      double number = number(from, bits);
      return to == Type.I32 ? (int) number : to == Type.I64 ? (long) number : bits(to, number);
    }
    if (to == Type.F32) {
      return Float.floatToRawIntBits((float) bits);
    }
    return to == Type.I32 ? (int) bits : to == Type.I64 ? bits : bits(to, (double) bits);
  }

  private static long onInts(Opcode opcode, Type type, int a, int b) {
    return switch (opcode) {
      case UNSIGNED_DIV, UNSIGNED_REM ->
          (int) onLongs(opcode, Integer.toUnsignedLong(a), Integer.toUnsignedLong(b));
      case MUL_HIGH -> (long) a * b >> 32;
      case UNSIGNED_MUL_HIGH -> Integer.toUnsignedLong(a) * Integer.toUnsignedLong(b) >> 32;
      case NOT -> type == Type.BOOL ? a ^ 1 : ~a;
      case SHL -> (long) (a << b);
      case SHR -> a >> b;
      case UNSIGNED_SHR -> a >>> b;
      case BIT_COUNT -> Integer.bitCount(a);
      case LEADING_ZEROS -> Integer.numberOfLeadingZeros(a);
      case TRAILING_ZEROS -> Integer.numberOfTrailingZeros(a);
      case REVERSE_BITS -> Integer.reverse(a);
      default -> (int) onLongs(opcode, a, b);
    };
  }

  private static long onLongs(Opcode opcode, long a, long b) {
    return switch (opcode) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> b == 0 ? 0 : a / b;
      case REM -> b == 0 ? 0 : a % b;
      case UNSIGNED_DIV -> b == 0 ? 0 : Long.divideUnsigned(a, b);
      case UNSIGNED_REM -> b == 0 ? 0 : Long.remainderUnsigned(a, b);
      case MUL_HIGH -> Math.multiplyHigh(a, b);
      case UNSIGNED_MUL_HIGH -> Math.multiplyHigh(a, b) + (a >> 63 & b) + (b >> 63 & a);
      case NEG -> -a;
      case ABS -> a < 0 ? -a : a;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case NOT -> ~a;
      case SHL -> a << b;
      case SHR -> a >> b;
      case UNSIGNED_SHR -> a >>> b;
      case BIT_COUNT -> Long.bitCount(a);
      case LEADING_ZEROS -> Long.numberOfLeadingZeros(a);
      case TRAILING_ZEROS -> Long.numberOfTrailingZeros(a);
      case REVERSE_BITS -> Long.reverse(a);
      case EQ -> a == b ? 1 : 0;
      case NE -> a != b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      case UNSIGNED_LT -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
      default -> throw new IllegalArgumentException(opcode + " takes no integers");
    };
  }

  // A double has over twice a float's digits, so rounding twice is harmless except in fma.
  private static long floating(
      Opcode opcode, @Nullable Object attribute, Type type, double a, double b, double c) {
    return switch (opcode) {
      case ADD -> bits(type, a + b);
      case SUB -> bits(type, a - b);
      case MUL -> bits(type, a * b);
      case DIV -> bits(type, a / b);
      case REM -> bits(type, a % b);
      case NEG -> bits(type, -a);
      case ABS -> bits(type, Math.abs(a));
      case MIN -> bits(type, Math.min(a, b));
      case MAX -> bits(type, Math.max(a, b));
      case SQRT -> bits(type, Math.sqrt(a));
      case FMA ->
          bits(
              type,
              type == Type.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
      case MATH -> bits(type, ((MathFunction) Objects.requireNonNull(attribute)).apply(a, b));
      case EQ -> a == b ? 1 : 0;
      case NE -> a != b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      default -> throw new IllegalArgumentException(opcode + " takes no floating-point numbers");
    };
  }

  /** The operand that changes nothing, for ADD, MUL, MIN, MAX, AND, OR and XOR on numbers. */
  public static Value neutral(Opcode opcode, Type type) {
    double number =
        switch (opcode) {
          case MUL -> 1;
          case MIN -> Double.POSITIVE_INFINITY;
          case MAX -> Double.NEGATIVE_INFINITY;
          case AND -> -1;
          default -> -0.0;
        };
    return Value.constant(type, convert(Type.F64, type, bits(Type.F64, number)));
  }

  /** The number that the bits of an f32 or f64 stand for. */
  public static double number(Type type, long bits) {
    return type == Type.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  /** The bits of a number rounded to f32 or f64. */
  public static long bits(Type type, double number) {
    return type == Type.F32
        ? Float.floatToRawIntBits((float) number)
        : Double.doubleToRawLongBits(number);
  }
}
