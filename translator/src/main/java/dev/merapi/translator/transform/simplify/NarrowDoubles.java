package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes the doubles out of arithmetic on floats, where {@link Math}'s signatures or a literal put
 * them.
 *
 * <p>Output: a cast, or a comparison, of an operation on doubles that hold floats is that operation
 * on floats. The bits are the same, since a double has over twice a float's digits; only an inexact
 * function changes, to its float form, and only if every use casts it. Under fast math any
 * expression of floats and constants is narrowed. A square by {@code pow} is a product. What this
 * makes unused is left for dead-code removal.
 */
public final class NarrowDoubles extends Rewriter {
  /** The largest whole exponent that fast math turns into products. */
  private static final int MULTIPLIED_POWER = 16;

  /** How a float stands for a double, best first. */
  private enum Match {
    EQUAL,
    /** It may be the result of casting the double. */
    ROUNDED,
    /** Fast math takes it for the double. */
    APPROXIMATE
  }

  private record Twin(Value value, Match match) {}

  /** By the doubles of the input. */
  private final Map<Value, Twin> twins = new NodeMap<>();

  private final Set<Value> usedAsDouble = new NodeSet<>();

  private NarrowDoubles(Function function) {
    for (Instruction instruction : function.body().flatten()) {
      if (instruction.opcode() != Opcode.CONVERT || instruction.result().type() != Type.F32) {
        for (Value operand : instruction.operands()) {
          if (operand.type() == Type.F64) {
            usedAsDouble.add(operand);
          }
        }
      }
    }
  }

  public static Function apply(Function function) {
    return new NarrowDoubles(function).runInPlace(function);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Value replacement =
        switch (instruction.opcode()) {
          case CONVERT -> convert(instruction);
          case EQ, NE, LT, LE -> compare((Ops.Compare) instruction);
          case MATH -> power(instruction, map(instruction.operand(0)));
          default -> null;
        };
    if (replacement == null) {
      copy(instruction);
    } else {
      bind(instruction.result(), replacement);
    }
    if (instruction.opcode().isArithmetic() && instruction.result().type() == Type.F64) {
      addTwin(instruction);
    }
  }

  private @Nullable Value convert(Instruction cast) {
    Twin twin = twins.get(cast.operand(0));
    Type to = cast.result().type();
    boolean serves =
        twin != null && (twin.match == Match.EQUAL || (to == Type.F32 && allows(twin)));
    return twin != null && serves ? builder.convert(twin.value, to) : null;
  }

  private boolean allows(Twin twin) {
    return twin.match != Match.APPROXIMATE || builder.position().fastMath();
  }

  private @Nullable Value compare(Ops.Compare comparison) {
    if (comparison.left().type() != Type.F64) {
      return null;
    }
    Value left = comparand(comparison, 0);
    Value right = comparand(comparison, 1);
    return left == null || right == null ? null : builder.emit(comparison.opcode(), left, right);
  }

  private @Nullable Value comparand(Ops.Compare comparison, int side) {
    Value operand = comparison.operand(side);
    Twin twin = twin(operand);
    Opcode opcode = comparison.opcode();
    boolean ordering = opcode == Opcode.LT || opcode == Opcode.LE;
    if (twin == null || twin.match == Match.EQUAL) {
      return twin == null ? null : twin.value;
    }
    if (!operand.isConstant() || !ordering) {
      return ordering && builder.position().fastMath() ? twin.value : null;
    }
    // No float lies between the constant and either of its neighbours, so one of them divides
    // the floats in the same way.
    double limit = Arithmetic.number(Type.F64, operand.bits());
    float below = (float) limit < limit ? (float) limit : Math.nextDown((float) limit);
    return Value.of((opcode == Opcode.LT) == (side == 1) ? Math.nextUp(below) : below);
  }

  /** A constant power of the base as products or a root, or null if that would not do. */
  private @Nullable Value power(Instruction function, Value base) {
    if (function.attribute() != MathFunction.POW || !function.operand(1).isConstant()) {
      return null;
    }
    double exponent = Arithmetic.number(function.operand(1).type(), function.operand(1).bits());
    boolean fast = builder.position().fastMath();
    if (fast && exponent == 0.5) {
      return builder.emit(Opcode.SQRT, base);
    }
    int whole = (int) exponent;
    if (whole != exponent || whole < 1 || whole > (fast ? MULTIPLIED_POWER : 2)) {
      return null;
    }
    Value product = base;
    for (int bit = Integer.highestOneBit(whole) >> 1; bit > 0; bit >>= 1) {
      product = builder.mul(product, product);
      product = (whole & bit) == 0 ? product : builder.mul(product, base);
    }
    return product;
  }

  private void addTwin(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (opcode == Opcode.CONVERT || opcode == Opcode.BITCAST) {
      if (instruction.operand(0).type() == Type.F32) {
        twins.put(instruction.result(), new Twin(map(instruction.operand(0)), Match.EQUAL));
      }
      return;
    }
    Match match = match(instruction);
    List<Value> operands = new ArrayList<>();
    for (Value operand : instruction.operands()) {
      Twin twin = operand.type() == Type.BOOL ? new Twin(map(operand), Match.EQUAL) : twin(operand);
      if (twin == null || !allows(twin)) {
        return;
      }
      match = twin.match == Match.EQUAL ? match : worse(match, twin.match, opcode);
      operands.add(twin.value);
    }
    if (match != Match.APPROXIMATE || builder.position().fastMath()) {
      Value value = power(instruction, operands.get(0));
      if (value == null) {
        value =
            builder.emit(opcode, instruction.attribute(), Type.F32, operands.toArray(new Value[0]));
      }
      twins.put(instruction.result(), new Twin(value, match));
    }
  }

  /** The match of a result, given an operand whose twin is not equal to it. */
  private static Match worse(Match result, Match operand, Opcode opcode) {
    boolean commutesWithRounding =
        switch (opcode) {
          case NEG, ABS, MIN, MAX, SELECT -> true;
          default -> false;
        };
    return commutesWithRounding && result != Match.APPROXIMATE ? operand : Match.APPROXIMATE;
  }

  /** How the instruction on floats would match it on doubles that equal them. */
  private Match match(Instruction instruction) {
    return switch (instruction.opcode()) {
      case NEG, ABS, MIN, MAX, REM, SELECT -> Match.EQUAL;
      case ADD, SUB, MUL, DIV, SQRT -> Match.ROUNDED;
      case MATH ->
          switch (instruction.attribute(MathFunction.class)) {
            case FLOOR, CEIL, RINT, IEEE_REMAINDER -> Match.EQUAL;
            default ->
                usedAsDouble.contains(instruction.result()) ? Match.APPROXIMATE : Match.ROUNDED;
          };
      default -> Match.APPROXIMATE;
    };
  }

  private @Nullable Twin twin(Value value) {
    if (!value.isConstant()) {
      return twins.get(value);
    }
    double number = Arithmetic.number(Type.F64, value.bits());
    float rounded = (float) number;
    if (Double.compare(rounded, number) == 0) {
      return new Twin(Value.of(rounded), Match.EQUAL);
    }
    boolean inRange = Math.abs(rounded) >= Float.MIN_NORMAL && Float.isFinite(rounded);
    return inRange ? new Twin(Value.of(rounded), Match.ROUNDED) : null;
  }
}
