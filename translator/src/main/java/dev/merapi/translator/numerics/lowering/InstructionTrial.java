package dev.merapi.translator.numerics.lowering;

import dev.merapi.kernel.Half;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.attribute.NativeFunction;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.attribute.Signs;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One of the device's instructions, to be compared with Java's operation.
 *
 * @param quirk what a wrong result disproves
 * @param opcode the operation; STORE stands for a trip through an array, and CALL for a root from
 *     an estimate
 * @param attribute the opcode's own, the array's {@link Kind}, or whether to invert the root
 * @param from the operands' type
 */
record InstructionTrial(
    Quirk quirk,
    Opcode opcode,
    @Nullable Object attribute,
    Type from,
    Type to,
    List<Operand> operands) {
  /** The operands of a case in order, and then what is made from them or is constant. */
  enum Operand {
    A,
    B,
    C,
    INTEGER,
    MINUS_A,
    MAGNITUDE_OF_A,
    ONE,
    THREE
  }

  /** Builds the instruction, on a case's operands as longs. */
  Value attempt(Builder builder, List<Value> bits) {
    Value[] values = new Value[operands.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = value(builder, operands.get(i), bits);
    }
    NativeFunction function = from.isFloating() ? nativeFunction() : null;
    if (function != null) {
      return builder.emit(Opcode.NATIVE, function, to, values);
    } else if (opcode == Opcode.CALL) {
      String method = invertsRoot() ? "reciprocalOfSqrtFromEstimate" : "sqrtFromEstimate";
      return NumberLibrary.call(builder, from, "FloatShortcuts", method, to, List.of(values));
    } else if (attribute instanceof Kind kind) {
      Value array =
          builder.emit(Opcode.NEW_ARRAY, Allocation.SCRATCH, Type.of(kind, 1), Value.of(1));
      builder.store(array, Value.of(0), values[0]);
      return builder.load(array, Value.of(0));
    }
    // The count of a shift is always an int.
    if (opcode == Opcode.SHL || opcode == Opcode.SHR || opcode == Opcode.UNSIGNED_SHR) {
      values[1] = builder.convert(values[1], Type.I32);
    }
    return builder.emit(opcode, attribute, to, values);
  }

  private @Nullable NativeFunction nativeFunction() {
    return switch (opcode) {
      case DIV -> NativeFunction.DIVIDE;
      case SQRT, FMA, MIN, MAX -> NativeFunction.valueOf(opcode.name());
      case MATH -> NativeFunction.valueOf(String.valueOf(attribute));
      default -> null;
    };
  }

  private Value value(Builder builder, Operand operand, List<Value> bits) {
    return switch (operand) {
      case MINUS_A -> builder.emit(Opcode.NEG, value(builder, Operand.A, bits));
      case MAGNITUDE_OF_A -> builder.emit(Opcode.ABS, value(builder, Operand.A, bits));
      case ONE -> Value.constant(from, constant(1));
      case THREE -> Value.constant(from, constant(3));
      default -> {
        Value word = builder.convert(bits.get(operand.ordinal()), bitsOf(from));
        yield from.isFloating() ? builder.emit(Opcode.BITCAST, null, from, word) : word;
      }
    };
  }

  /** The integer type that is as wide as another. */
  static Type bitsOf(Type type) {
    return type.kind().bytes() == Long.BYTES ? Type.I64 : Type.I32;
  }

  /** The bits of the instruction's operand at an index, in the case that starts at {@code at}. */
  long operand(int index, long[] cases, int at) {
    if (index >= operands.size()) {
      return 0;
    }
    Operand operand = operands.get(index);
    return switch (operand) {
      case MINUS_A -> Arithmetic.bits(from, -Arithmetic.number(from, cases[at]));
      case MAGNITUDE_OF_A -> Arithmetic.bits(from, Math.abs(Arithmetic.number(from, cases[at])));
      case ONE -> constant(1);
      case THREE -> constant(3);
      default ->
          from == Type.I32 ? (int) cases[at + operand.ordinal()] : cases[at + operand.ordinal()];
    };
  }

  private long constant(int number) {
    return from.isFloating() ? Arithmetic.bits(from, number) : number;
  }

  /** The bits of Java's result. */
  long expected(long a, long b, long c) {
    if (opcode == Opcode.CALL) {
      float root = (float) Math.sqrt(Arithmetic.number(from, a));
      return Arithmetic.bits(to, invertsRoot() ? 1 / root : root);
    } else if (attribute == Kind.HALF) {
      return Arithmetic.bits(to, Half.toFloat(Half.fromFloat((float) Arithmetic.number(from, a))));
    } else if (attribute instanceof Kind kind) {
      return kind == Kind.BYTE ? (byte) a : (char) a;
    } else if (attribute instanceof Signs signs) {
      long sum = 0;
      for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
        sum += byteOf(a >> shift, signs != Signs.NEITHER) * byteOf(b >> shift, signs == Signs.BOTH);
      }
      return sum;
    }
    return Arithmetic.evaluate(opcode, attribute, from, to, a, b, c);
  }

  private static long byteOf(long bits, boolean signed) {
    return signed ? (byte) bits : bits & 0xff;
  }

  private boolean invertsRoot() {
    return Objects.equals(attribute, true);
  }

  /** Whether a result is as good as Java's, given what the code around the instruction repairs. */
  boolean accepts(long a, long b, long expected, long actual) {
    if (!to.isFloating()) {
      return expected == actual || (b == 0 && Reciprocal.divides(opcode, from));
    }
    double wanted = Arithmetic.number(to, expected);
    double given = Arithmetic.number(to, actual);
    if (attribute instanceof MathFunction && (wanted == given || isSubnormal(from, a))) {
      return true;
    }
    return Double.compare(wanted, given) == 0
        || (Double.isNaN(wanted) && (opcode == Opcode.MIN || opcode == Opcode.MAX));
  }

  static boolean isSubnormal(Type type, long bits) {
    double size = Math.abs(Arithmetic.number(type, bits));
    // A result may round up to the least normal number, and still be flushed first.
    return type.isFloating()
        && size != 0
        && size <= (type == Type.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL);
  }

  /** Says what went wrong in the case that starts at {@code at}. */
  String describe(long[] cases, int at, long expected, long actual) {
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      arguments.add(show(from, operand(i, cases, at)));
    }
    String name = String.valueOf(attribute instanceof MathFunction ? attribute : opcode);
    // The first use of + would cost a cold start more than the whole comparison.
    String call = String.join("", name, "(", String.join(", ", arguments), ")");
    return String.join(
        " ",
        call.toLowerCase(Locale.ROOT),
        "on",
        from.toString(),
        "gives",
        show(to, actual).concat(","),
        "not",
        show(to, expected));
  }

  private static String show(Type type, long bits) {
    return type.isFloating() ? Double.toString(Arithmetic.number(type, bits)) : Long.toString(bits);
  }
}
