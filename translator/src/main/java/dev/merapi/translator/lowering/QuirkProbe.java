package dev.merapi.translator.lowering;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.NativeFunction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Quirk;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a driver's quirks in one precision, by trying its instructions on operands that are hard to
 * get right. Its function takes {@link #operands()} and an array of {@link #resultCount()} longs.
 */
public final class QuirkProbe {
  private static final int GROUP_SIZE = 64;

  /** The groups in the dispatch. */
  public static final int GROUPS = HardOperands.COUNT / GROUP_SIZE;

  /** What is tried on three operands, and the quirk that it is evidence for in each precision. */
  private enum Trial {
    FMA(Quirk.FUSED_FLOAT_FMA, Quirk.FUSED_DOUBLE_FMA),
    DIVIDE(Quirk.EXACT_FLOAT_DIVISION, Quirk.EXACT_DOUBLE_DIVISION),
    // A compiler may take a short cut when it sees a constant.
    RECIPROCAL(Quirk.EXACT_FLOAT_DIVISION, Quirk.EXACT_DOUBLE_DIVISION),
    THIRD(Quirk.EXACT_FLOAT_DIVISION, Quirk.EXACT_DOUBLE_DIVISION),
    SQRT(Quirk.EXACT_FLOAT_SQRT, Quirk.EXACT_DOUBLE_SQRT),
    SQRT_FROM_ESTIMATE(Quirk.FLOAT_SQRT_FROM_ESTIMATE, null),
    RECIPROCAL_OF_SQRT(Quirk.FLOAT_SQRT_FROM_ESTIMATE, null),
    MIN(Quirk.MIN_ORDERS_ZEROS, Quirk.MIN_ORDERS_ZEROS),
    MAX(Quirk.MIN_ORDERS_ZEROS, Quirk.MIN_ORDERS_ZEROS),
    ADD(Quirk.KEEPS_SUBNORMALS, Quirk.KEEPS_SUBNORMALS),
    MUL(Quirk.KEEPS_SUBNORMALS, Quirk.KEEPS_SUBNORMALS),
    COMPARE(Quirk.KEEPS_SUBNORMALS, Quirk.KEEPS_SUBNORMALS),
    THROUGH_FLOAT(null, Quirk.KEEPS_SUBNORMALS);

    final @Nullable Quirk ofFloats;
    final @Nullable Quirk ofDoubles;

    Trial(@Nullable Quirk ofFloats, @Nullable Quirk ofDoubles) {
      this.ofFloats = ofFloats;
      this.ofDoubles = ofDoubles;
    }
  }

  private final Type type;
  private final Map<Trial, Quirk> trials = new EnumMap<>(Trial.class);
  private final double[] numbers;

  /** A probe of f32 or of f64. */
  public QuirkProbe(Type type) {
    this.type = type;
    this.numbers = new HardOperands(type).triples();
    for (Trial trial : Trial.values()) {
      Quirk quirk = type == Type.F32 ? trial.ofFloats : trial.ofDoubles;
      if (quirk != null) {
        trials.put(trial, quirk);
      }
    }
  }

  public long[] operands() {
    long[] bits = new long[numbers.length];
    for (int i = 0; i < bits.length; i++) {
      bits[i] = Arithmetic.bits(type, numbers[i]);
    }
    return bits;
  }

  public int resultCount() {
    return HardOperands.COUNT * trials.size();
  }

  /** One DISPATCH, which tests no quirk. */
  public Function function() {
    Value operands = Value.parameter(Type.I64.array());
    Value results = Value.parameter(Type.I64.array());
    Builder builder = new Builder();
    builder.begin(List.of(operands, results));
    Region body = builder.yielding(List.of(), () -> tryAll(builder, operands, results));
    Value one = Value.of(1);
    List<Value> shape = List.of(Value.of(GROUPS), one, one, Value.of(GROUP_SIZE), one, one);
    builder.construct(Opcode.DISPATCH, null, new Label(), shape, List.of(), List.of(body));
    builder.exit(Opcode.RETURN, null, List.of());
    return new Function("selfTest", List.of(), builder.end());
  }

  private List<Value> tryAll(Builder builder, Value operands, Value results) {
    Type integer = type == Type.F32 ? Type.I32 : Type.I64;
    Value group = builder.emit(Opcode.GROUP_ID, 0, Type.I32);
    Value index =
        builder.add(builder.mul(group, GROUP_SIZE), builder.emit(Opcode.LOCAL_ID, 0, Type.I32));
    Value[] triple = new Value[3];
    for (int i = 0; i < triple.length; i++) {
      Value bits = builder.load(operands, builder.add(builder.mul(index, 3), i));
      triple[i] = builder.emit(Opcode.BITCAST, null, type, builder.convert(bits, integer));
    }
    Value slot = builder.mul(index, trials.size());
    for (Trial trial : trials.keySet()) {
      Value result = attempt(builder, trial, triple[0], triple[1], triple[2]);
      builder.store(
          results,
          slot,
          builder.convert(builder.emit(Opcode.BITCAST, null, integer, result), Type.I64));
      slot = builder.add(slot, 1);
    }
    return List.of();
  }

  private Value attempt(Builder builder, Trial trial, Value a, Value b, Value c) {
    return switch (trial) {
      case FMA -> builder.emit(Opcode.NATIVE, NativeFunction.FMA, type, a, b, c);
      case DIVIDE -> builder.emit(Opcode.NATIVE, NativeFunction.DIVIDE, type, a, b);
      case RECIPROCAL -> builder.emit(Opcode.NATIVE, NativeFunction.DIVIDE, type, constant(1), b);
      case THIRD -> builder.emit(Opcode.NATIVE, NativeFunction.DIVIDE, type, a, constant(3));
      case SQRT -> builder.emit(Opcode.NATIVE, NativeFunction.SQRT, type, a);
      case SQRT_FROM_ESTIMATE ->
          Library.call(builder, type, "Arithmetic", "sqrtFromEstimate", type, List.of(a));
      case RECIPROCAL_OF_SQRT ->
          Library.call(
              builder, type, "Arithmetic", "reciprocalOfSqrtFromEstimate", type, List.of(a));
      case MIN -> builder.emit(Opcode.NATIVE, NativeFunction.MIN, type, a, b);
      case MAX -> builder.emit(Opcode.NATIVE, NativeFunction.MAX, type, a, b);
      case ADD -> builder.add(a, b);
      case MUL -> builder.mul(a, b);
      case COMPARE -> builder.select(builder.lt(a, b), constant(2), constant(3));
      case THROUGH_FLOAT -> builder.convert(builder.convert(a, Type.F32), type);
    };
  }

  private Value constant(double number) {
    return Value.constant(type, Arithmetic.bits(type, number));
  }

  private double expected(Trial trial, double a, double b, double c) {
    return switch (trial) {
      case FMA -> type == Type.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c);
      case DIVIDE -> a / b;
      case RECIPROCAL -> 1 / b;
      case THIRD -> a / 3;
      case SQRT, SQRT_FROM_ESTIMATE -> Math.sqrt(a);
      case RECIPROCAL_OF_SQRT -> 1 / (float) Math.sqrt(a);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case ADD -> a + b;
      case MUL -> a * b;
      case COMPARE -> a < b ? 2 : 3;
      case THROUGH_FLOAT -> (float) a;
    };
  }

  /**
   * The quirks that the results disprove. An instruction that is wrong only on subnormals is still
   * used, and then the driver does not keep them.
   */
  public Set<Quirk> disproved(long[] results) {
    Set<Quirk> wrong = EnumSet.noneOf(Quirk.class);
    Set<Quirk> flushing = EnumSet.noneOf(Quirk.class);
    int slot = 0;
    for (int i = 0; i < numbers.length; i += 3) {
      double a = numbers[i];
      double b = numbers[i + 1];
      double c = numbers[i + 2];
      for (Map.Entry<Trial, Quirk> trial : trials.entrySet()) {
        double expected =
            Arithmetic.number(type, Arithmetic.bits(type, expected(trial.getKey(), a, b, c)));
        double actual = Arithmetic.number(type, results[slot++]);
        boolean unspecified = trial.getValue() == Quirk.MIN_ORDERS_ZEROS && Double.isNaN(expected);
        if (Double.compare(expected, actual) != 0 && !unspecified) {
          boolean subnormal =
              isSubnormal(a) || isSubnormal(b) || isSubnormal(c) || isSubnormal(expected);
          (subnormal ? flushing : wrong).add(trial.getValue());
        }
      }
    }
    if (!wrong.containsAll(flushing)) {
      wrong.add(Quirk.KEEPS_SUBNORMALS);
    }
    return wrong;
  }

  private boolean isSubnormal(double x) {
    // A result may round up to the least normal number, and still be flushed first.
    return x != 0 && Math.abs(x) <= (type == Type.F32 ? Float.MIN_NORMAL : Double.MIN_NORMAL);
  }

  /** The quirks that this probe has evidence for. */
  public Set<Quirk> tested() {
    return EnumSet.copyOf(trials.values());
  }
}
