package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.bytecode.Comparisons;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Operators;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.type.Type;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@link Math}, {@link StrictMath} and the boxes that are instructions. The others
 * are plain Java on top of these, and are inlined from the JDK with their own exceptions.
 */
final class MathIntrinsics {
  private MathIntrinsics() {}

  static @Nullable JavaValue expand(CallSite call) {
    for (JavaValue argument : call.arguments()) {
      if (!(argument instanceof Primitive)) {
        return null;
      }
    }
    Value[] operands = JavaValue.values(call.arguments()).toArray(new Value[0]);
    if (call.name().equals("toString") && operands.length == 1) {
      return call.machine().messages.expand(call);
    } else if (call.name().equals("log") && call.method().owner().equals("java/lang/StrictMath")) {
      return Substitutes.inline(call, "JdkStrictMath", call.descriptor());
    } else if (call.name().equals("divideUnsigned") || call.name().equals("remainderUnsigned")) {
      Operators.checkDivisor(call.machine(), operands[1]);
    }
    Value result =
        operands.length == 0
            ? null
            : expand(call.builder(), call.method().owner(), call.name(), operands);
    return result == null ? null : new Primitive(result);
  }

  private static @Nullable Value expand(
      Builder builder, String owner, String name, Value[] operands) {
    return switch (owner) {
      case "java/lang/Math" -> math(builder, name, operands, false);
      case "java/lang/StrictMath" -> math(builder, name, operands, true);
      case "java/lang/Integer", "java/lang/Long" -> integer(builder, name, operands);
      case "java/lang/Float", "java/lang/Double" -> floating(builder, name, operands);
      default -> null;
    };
  }

  private static @Nullable Value math(
      Builder builder, String name, Value[] operands, boolean strict) {
    return switch (name) {
      case "abs" -> builder.emit(Opcode.ABS, operands);
      case "min" -> builder.emit(Opcode.MIN, operands);
      case "max" -> builder.emit(Opcode.MAX, operands);
      case "sqrt" -> builder.emit(Opcode.SQRT, operands);
      case "fma" -> builder.emit(Opcode.FMA, operands);
      case "multiplyHigh" -> builder.emit(Opcode.MUL_HIGH, operands);
      case "unsignedMultiplyHigh" -> builder.emit(Opcode.UNSIGNED_MUL_HIGH, operands);
      case "round" -> round(builder, operands[0]);
      case "scalb" -> scalb(builder, operands[0], operands[1]);
      case "ulp" -> ulp(builder, operands[0]);
      case "floor", "ceil", "rint" -> function(builder, name, operands);
      case "IEEEremainder" -> function(builder, "ieee_remainder", operands);
      case "exp",
          "expm1",
          "log",
          "log10",
          "log1p",
          "pow",
          "cbrt",
          "hypot",
          "sin",
          "cos",
          "tan",
          "asin",
          "acos",
          "atan",
          "atan2",
          "sinh",
          "cosh",
          "tanh" -> {
        if (strict) {
          throw new Refusal(Diagnostic.STRICT_MATH, name);
        }
        yield function(builder, name, operands);
      }
      default -> null;
    };
  }

  private static Value function(Builder builder, String name, Value... operands) {
    MathFunction function = MathFunction.valueOf(name.toUpperCase(Locale.ROOT));
    return builder.emit(Opcode.MATH, function, operands[0].type(), operands);
  }

  // Not floor(x + 0.5), whose sum rounds up for the number just below one half.
  private static Value round(Builder builder, Value x) {
    boolean single = x.type() == Type.F32;
    Value floor = function(builder, "floor", x);
    Value up = builder.le(single ? Value.of(0.5f) : Value.of(0.5), builder.sub(x, floor));
    Value above = builder.add(floor, single ? Value.of(1f) : Value.of(1.0));
    return builder.convert(builder.select(up, above, floor), single ? Type.I32 : Type.I64);
  }

  /** Three products cover the whole range, and only the last can round. */
  private static Value scalb(Builder builder, Value x, Value exponent) {
    Value most = Value.of(bias(x.type()));
    Value least = Value.of(1 - bias(x.type()));
    Value downwards = builder.add(least, fractionBits(x.type()) + 1);
    Value result = x;
    Value rest = exponent;
    for (int i = 0; i < 2; i++) {
      Value upwards = builder.select(builder.lt(most, rest), most, Value.of(0));
      Value step = builder.select(builder.lt(rest, least), downwards, upwards);
      result = builder.mul(result, powerOfTwo(builder, x.type(), step));
      rest = builder.sub(rest, step);
    }
    return builder.mul(
        result, powerOfTwo(builder, x.type(), builder.max(least, builder.min(rest, most))));
  }

  private static Value powerOfTwo(Builder builder, Type type, Value exponent) {
    Value field = builder.convert(builder.add(exponent, bias(type)), bitsType(type));
    return builder.emit(
        Opcode.BITCAST, null, type, builder.emit(Opcode.SHL, field, Value.of(fractionBits(type))));
  }

  private static Value ulp(Builder builder, Value x) {
    Type type = x.type();
    Value magnitude = builder.emit(Opcode.ABS, x);
    Value bits = builder.emit(Opcode.BITCAST, null, bitsType(type), magnitude);
    Value width = Value.of(fractionBits(type));
    Value field = builder.convert(builder.emit(Opcode.SHR, bits, width), Type.I32);
    Value normal = powerOfTwo(builder, type, builder.add(field, -bias(type) - fractionBits(type)));
    Value place = builder.max(builder.add(field, -1), Value.of(0));
    Value subnormal = builder.emit(Opcode.SHL, Value.constant(bitsType(type), 1), place);
    Value finite =
        builder.select(
            builder.lt(width, field), normal, builder.emit(Opcode.BITCAST, null, type, subnormal));
    return builder.select(builder.le(field, Value.of(2 * bias(type))), finite, magnitude);
  }

  private static int bias(Type type) {
    return type == Type.F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
  }

  private static int fractionBits(Type type) {
    return type == Type.F32 ? 23 : 52;
  }

  private static Type bitsType(Type type) {
    return type == Type.F32 ? Type.I32 : Type.I64;
  }

  private static @Nullable Value integer(Builder builder, String name, Value[] operands) {
    return switch (name) {
      case "compare" -> Comparisons.order(builder, operands[0], operands[1]);
      case "compareUnsigned" -> {
        Value sign =
            operands[0].type() == Type.I32 ? Value.of(Integer.MIN_VALUE) : Value.of(Long.MIN_VALUE);
        yield Comparisons.order(
            builder,
            builder.emit(Opcode.XOR, operands[0], sign),
            builder.emit(Opcode.XOR, operands[1], sign));
      }
      case "bitCount" -> builder.emit(Opcode.BIT_COUNT, operands);
      case "numberOfLeadingZeros" -> builder.emit(Opcode.LEADING_ZEROS, operands);
      case "numberOfTrailingZeros" -> builder.emit(Opcode.TRAILING_ZEROS, operands);
      case "reverse" -> builder.emit(Opcode.REVERSE_BITS, operands);
      case "toUnsignedLong" -> builder.emit(Opcode.ZERO_EXTEND, operands);
      case "divideUnsigned" -> builder.emit(Opcode.UNSIGNED_DIV, operands);
      case "remainderUnsigned" -> builder.emit(Opcode.UNSIGNED_REM, operands);
      default -> null;
    };
  }

  private static @Nullable Value floating(Builder builder, String name, Value[] operands) {
    Value x = operands[0];
    return switch (name) {
      case "compare" -> Comparisons.order(builder, rank(builder, x), rank(builder, operands[1]));
      case "floatToRawIntBits" -> builder.emit(Opcode.BITCAST, null, Type.I32, x);
      case "doubleToRawLongBits" -> builder.emit(Opcode.BITCAST, null, Type.I64, x);
      case "intBitsToFloat" -> builder.emit(Opcode.BITCAST, null, Type.F32, x);
      case "longBitsToDouble" -> builder.emit(Opcode.BITCAST, null, Type.F64, x);
      case "isNaN" -> builder.convert(builder.emit(Opcode.NE, x, x), Type.I32);
      default -> null;
    };
  }

  /** An integer that is ordered as {@code Float.compare} orders numbers. */
  private static Value rank(Builder builder, Value x) {
    Value bits = SubgroupIntrinsics.bits(builder, x);
    boolean single = x.type() == Type.F32;
    Value greatest = single ? Value.of(Integer.MAX_VALUE) : Value.of(Long.MAX_VALUE);
    Value infinity =
        single ? Value.of(Float.POSITIVE_INFINITY) : Value.of(Double.POSITIVE_INFINITY);
    Value isNaN =
        builder.lt(SubgroupIntrinsics.bits(builder, infinity), builder.and(bits, greatest));
    return builder.select(isNaN, greatest, SubgroupIntrinsics.reorder(builder, bits));
  }
}
