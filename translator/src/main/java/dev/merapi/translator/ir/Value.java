package dev.merapi.translator.ir;

import dev.merapi.translator.ir.collect.IrNode;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A constant, a region's parameter or an instruction's result. Constants are equal by type and
 * bits, and the others only to themselves.
 *
 * <p>Bits are held the same way everywhere: 32-bit values sign-extended, floats as their raw bits,
 * booleans as 0 or 1. The only constant of a reference type is null.
 */
public final class Value extends IrNode {
  public static final Value FALSE = constant(Type.BOOL, 0);
  public static final Value TRUE = constant(Type.BOOL, 1);

  private final Type type;
  private final boolean constant;
  private final long bits;
  private final @Nullable Instruction definition;

  Value(Type type, @Nullable Instruction definition) {
    this.type = type;
    this.constant = false;
    this.bits = 0;
    this.definition = definition;
  }

  private Value(Type type, long bits) {
    super(Long.hashCode(bits) * 31 + type.kind().ordinal());
    this.type = type;
    this.constant = true;
    this.bits = bits;
    this.definition = null;
  }

  /** A new parameter, for one region. */
  public static Value parameter(Type type) {
    return new Value(type, null);
  }

  /** New parameters with the types of {@code values}. */
  public static List<Value> parametersLike(List<Value> values) {
    List<Value> parameters = new ArrayList<>(values.size());
    for (Value value : values) {
      parameters.add(parameter(value.type));
    }
    return parameters;
  }

  public static List<Type> types(List<Value> values) {
    List<Type> types = new ArrayList<>(values.size());
    for (Value value : values) {
      types.add(value.type);
    }
    return types;
  }

  public static Value constant(Type type, long bits) {
    return new Value(type, type == Type.I32 || type == Type.F32 ? (int) bits : bits);
  }

  /** Zero, false or null. */
  public static Value zero(Type type) {
    return constant(type, 0);
  }

  public static Value of(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static Value of(int value) {
    return constant(Type.I32, value);
  }

  public static Value of(long value) {
    return constant(Type.I64, value);
  }

  public static Value of(float value) {
    return constant(Type.F32, Float.floatToRawIntBits(value));
  }

  public static Value of(double value) {
    return constant(Type.F64, Double.doubleToRawLongBits(value));
  }

  public Type type() {
    return type;
  }

  public boolean isConstant() {
    return constant;
  }

  /** Whether this is the constant with these bits. */
  public boolean is(long expected) {
    return constant && bits == expected;
  }

  /** A constant's bits. */
  public long bits() {
    return bits;
  }

  /** The instruction whose result this is, if it is one. */
  public @Nullable Instruction definition() {
    return definition;
  }

  /** The defining instruction, if it has this opcode. */
  public @Nullable Instruction definedBy(Opcode opcode) {
    return definition != null && definition.opcode() == opcode ? definition : null;
  }

  /** The defining instruction, if it has this class. */
  public <T extends Instruction> @Nullable T definedBy(Class<T> type) {
    return type.isInstance(definition) ? type.cast(definition) : null;
  }

  /** The i32 that this was converted from, if it was. */
  public @Nullable Value widenedFrom() {
    Instruction widening = definedBy(Opcode.CONVERT);
    return widening != null && widening.operand(0).type() == Type.I32 ? widening.operand(0) : null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (constant
            && other instanceof Value value
            && value.constant
            && value.type == type
            && value.bits == bits);
  }

  /** A constant as a literal of the text form. */
  @Override
  public String toString() {
    if (!constant) {
      return "%" + type;
    }
    if (type.isReference()) {
      return "null:" + type;
    }
    return switch (type.kind()) {
      case BOOL -> bits != 0 ? "true" : "false";
      case I64 -> bits + "L";
      case F32 -> Float.intBitsToFloat((int) bits) + "f";
      case F64 -> Double.longBitsToDouble(bits) + "d";
      default -> Long.toString(bits);
    };
  }
}
