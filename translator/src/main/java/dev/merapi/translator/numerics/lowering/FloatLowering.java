package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.attribute.NativeFunction;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses between the hardware and the library for each floating-point instruction. */
final class FloatLowering {
  private final Builder builder;
  private final boolean hasDoubles;

  /** The argument of each square root that has been lowered. */
  private final Map<Value, Value> radicands = new NodeMap<>();

  /**
   * For each negation or magnitude that was taken by bits, the instruction's opcode and operand.
   */
  private final Map<Value, SignChange> signChanges = new NodeMap<>();

  /** For each reused divisor of the input, what makes dividing by it cheaper. */
  private final Map<Value, Value> reciprocals = new NodeMap<>();

  /** The parts of each minimum and maximum, so that a chain of them chooses NaN only once. */
  private final Map<Value, Extreme> extremes = new NodeMap<>();

  private record SignChange(Opcode opcode, Value operand) {}

  private record Extreme(Value ifNumber, Value isNumber) {}

  FloatLowering(Builder builder, boolean hasDoubles) {
    this.hasDoubles = hasDoubles;
    this.builder = builder;
  }

  /** The lowered instruction's result, or null if it can stay. */
  @Nullable Value lower(Instruction instruction, List<Value> operands) {
    Opcode opcode = instruction.opcode();
    boolean fast = builder.position().fastMath();
    Value a = operands.get(0);
    Value b = operands.get(operands.size() - 1);
    return switch (opcode) {
      case ADD, SUB, MUL, EQ, NE, LT, LE ->
          builder.emit(opcode, forArithmetic(a), forArithmetic(b));
      case NEG, ABS -> fast ? null : changeSign(opcode, a);
      case DIV -> fast ? divideFast(a, b) : divide(a, b, reciprocals.get(instruction.operand(1)));
      case REM -> library("ExactArithmetic", "remainder", operands);
      case MIN, MAX ->
          fast
              ? hardware(opcode == Opcode.MIN ? NativeFunction.MIN : NativeFunction.MAX, a, b)
              : extreme(opcode, a, b);
      case SQRT -> {
        Value root =
            fast ? hardware(NativeFunction.SQRT, a) : library("ExactArithmetic", "sqrt", operands);
        radicands.put(root, a);
        yield root;
      }
      case FMA ->
          fast
              ? hardware(NativeFunction.FMA, a, operands.get(1), b)
              : library(
                  "ExactArithmetic",
                  "fma",
                  List.of(forArithmetic(a), forArithmetic(operands.get(1)), forArithmetic(b)));
      case MATH -> {
        MathFunction function = instruction.attribute(MathFunction.class);
        Value approximation = fast ? approximate(function, operands) : null;
        yield approximation != null ? approximation : function(function, operands);
      }
      default -> null;
    };
  }

  /** By bits, since the instructions may flush a subnormal where Java only touches the sign. */
  private Value changeSign(Opcode opcode, Value x) {
    Type integer = x.type() == Type.F32 ? Type.I32 : Type.I64;
    long sign = integer == Type.I32 ? Integer.MIN_VALUE : Long.MIN_VALUE;
    Value bits = builder.emit(Opcode.BITCAST, null, integer, x);
    Value changed =
        opcode == Opcode.NEG
            ? builder.emit(Opcode.XOR, bits, Value.constant(integer, sign))
            : builder.and(bits, Value.constant(integer, ~sign));
    Value result = builder.emit(Opcode.BITCAST, null, x.type(), changed);
    if (isMadeFrom(changed, bits)) {
      signChanges.put(result, new SignChange(opcode, x));
    }
    return result;
  }

  /** Arithmetic would flush alike, and the hardware changes its operands' signs for free. */
  private Value forArithmetic(Value x) {
    SignChange change = signChanges.get(x);
    return change == null ? x : builder.emit(change.opcode, change.operand);
  }

  /** Builds, here, the reciprocal for later divisions by a value of the input. */
  void prepareDivisor(Value original, Value divisor) {
    if (!isSoftware(divisor)) {
      reciprocals.put(original, library("ExactArithmetic", "reusableReciprocal", List.of(divisor)));
    }
  }

  /** On integers, a division costs less than the fused steps that would replace it. */
  private boolean isSoftware(Value x) {
    return !hasDoubles && x.type() == Type.F64;
  }

  private Value divide(Value a, Value b, @Nullable Value prepared) {
    Value radicand = radicands.get(b);
    if (radicand != null && a.equals(Value.of(1f))) {
      return library("FloatShortcuts", "reciprocalOfSqrt", List.of(radicand));
    }
    Value reciprocal = b.isConstant() ? normalReciprocal(b) : prepared;
    if (reciprocal == null && a.equals(Value.of(1f))) {
      return library("FloatShortcuts", "reciprocal", List.of(b));
    }
    if (reciprocal == null) {
      return library("ExactArithmetic", "divide", List.of(a, b));
    }
    boolean powerOfTwo =
        b.isConstant() && Math.abs(number(b)) == Math.scalb(1.0, Math.getExponent(number(b)));
    return powerOfTwo
        ? builder.mul(a, reciprocal)
        : isSoftware(b)
            ? hardware(NativeFunction.DIVIDE, a, b)
            : library("ExactArithmetic", "divideAgain", List.of(a, b, reciprocal));
  }

  private Value divideFast(Value a, Value b) {
    Value radicand = radicands.get(b);
    Value reciprocal =
        radicand != null ? hardware(NativeFunction.INVERSE_SQRT, radicand) : normalReciprocal(b);
    if (reciprocal == null) {
      return hardware(NativeFunction.DIVIDE, a, b);
    }
    return a.isConstant() && number(a) == 1 ? reciprocal : builder.mul(a, reciprocal);
  }

  /** The reciprocal of a constant, unless it is out of the normal range. */
  private static @Nullable Value normalReciprocal(Value x) {
    double least = x.type() == Type.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    boolean normal =
        x.isConstant() && Math.abs(number(x)) >= least && Math.abs(number(x)) <= 1 / least;
    return normal ? Value.constant(x.type(), Arithmetic.bits(x.type(), 1 / number(x))) : null;
  }

  /** Against a constant, one comparison is enough: it fails for NaN, which so stays. */
  private Value extreme(Opcode opcode, Value x, Value limit) {
    boolean least = opcode == Opcode.MIN;
    if (!limit.isConstant() || Double.isNaN(number(limit))) {
      Extreme a = extremeOf(x);
      Extreme b = extremeOf(limit);
      Extreme both =
          new Extreme(
              library("ExactArithmetic", least ? "min" : "max", List.of(a.ifNumber, b.ifNumber)),
              builder.and(a.isNumber, b.isNumber));
      Value nan = Value.constant(x.type(), Arithmetic.bits(x.type(), Double.NaN));
      Value result = builder.select(both.isNumber, both.ifNumber, nan);
      if (isMadeFrom(result, both.isNumber)) {
        extremes.put(result, both);
      }
      return result;
    }
    boolean winsTies = number(limit) == 0 && (limit.bits() < 0) == least;
    Value beyond =
        builder.emit(winsTies ? Opcode.LE : Opcode.LT, least ? limit : x, least ? x : limit);
    return builder.select(beyond, limit, x);
  }

  /** False for a result that was folded, and so may be used where its parts are out of scope. */
  private static boolean isMadeFrom(Value result, Value part) {
    Instruction definition = result.definition();
    return definition != null && definition.operands().contains(part);
  }

  private Extreme extremeOf(Value x) {
    Extreme known = extremes.get(x);
    return known != null ? known : new Extreme(x, builder.eq(x, x));
  }

  private @Nullable Value approximate(MathFunction function, List<Value> operands) {
    Value x = operands.get(0);
    boolean single = x.type() == Type.F32;
    return switch (function) {
      case FLOOR -> hardware(NativeFunction.FLOOR, x);
      case CEIL -> hardware(NativeFunction.CEIL, x);
      case RINT -> hardware(NativeFunction.RINT, x);
      case SIN -> single ? hardware(NativeFunction.SIN, x) : null;
      case COS -> single ? hardware(NativeFunction.COS, x) : null;
      case EXP, LOG, LOG10, POW, TAN, TANH, HYPOT ->
          single
              ? NumberLibrary.callFast(
                  builder, "FastFunctions", methodName(function), Type.F32, operands)
              : null;
      default -> null;
    };
  }

  private Value function(MathFunction function, List<Value> operands) {
    String owner =
        switch (function) {
          case FLOOR, CEIL, RINT -> "Rounding";
          case EXP, EXPM1, SINH, COSH, TANH -> "Exponential";
          case LOG, LOG10, LOG1P, POW -> "Logarithm";
          case CBRT, HYPOT -> "Roots";
          case SIN, COS, TAN -> "Trigonometry";
          case ASIN, ACOS, ATAN, ATAN2 -> "InverseTrigonometry";
          case IEEE_REMAINDER -> "ExactArithmetic";
        };
    return library(owner, methodName(function), operands);
  }

  private static String methodName(MathFunction function) {
    return function == MathFunction.IEEE_REMAINDER
        ? "ieeeRemainder"
        : function.name().toLowerCase(Locale.ROOT);
  }

  private Value library(String owner, String method, List<Value> operands) {
    Type type = operands.get(0).type();
    return NumberLibrary.call(builder, type, owner, method, type, operands);
  }

  private Value hardware(NativeFunction function, Value... operands) {
    return builder.emit(Opcode.NATIVE, function, operands[0].type(), operands);
  }

  private static double number(Value constant) {
    return Arithmetic.number(constant.type(), constant.bits());
  }
}
