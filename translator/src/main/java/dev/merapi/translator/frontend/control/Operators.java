package dev.merapi.translator.frontend.control;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import org.objectweb.asm.Opcodes;

/** The bytecodes that compute a number from numbers. */
public final class Operators {
  /** The arithmetic bytecodes come in fours: int, long, float, double. */
  private static final Opcode[] ARITHMETIC = {
    Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.DIV, Opcode.REM
  };

  /** These come in pairs: int, long. */
  private static final Opcode[] BITWISE = {
    Opcode.SHL, Opcode.SHR, Opcode.UNSIGNED_SHR, Opcode.AND, Opcode.OR, Opcode.XOR
  };

  /** The result of each conversion, from I2L to I2S. */
  private static final String CONVERSIONS = "JFDIFDIJDIJFBCS";

  private Operators() {}

  /** Pops the operands of an instruction from IADD to DCMPG, IINC aside, and gives its result. */
  public static Value apply(Machine machine, int opcode) {
    Builder builder = machine.builder;
    Value right = machine.popValue();
    if (opcode >= Opcodes.INEG && opcode <= Opcodes.DNEG) {
      return builder.emit(Opcode.NEG, right);
    } else if (opcode >= Opcodes.I2L && opcode <= Opcodes.I2S) {
      int index = opcode - Opcodes.I2L;
      return convert(builder, right, CONVERSIONS.substring(index, index + 1));
    }
    Value left = machine.popValue();
    if (opcode >= Opcodes.LCMP) {
      return sign(builder, opcode, left, right);
    } else if (opcode >= Opcodes.ISHL) {
      return builder.emit(BITWISE[(opcode - Opcodes.ISHL) / 2], left, right);
    }
    Opcode operation = ARITHMETIC[(opcode - Opcodes.IADD) / 4];
    if (opcode >= Opcodes.IDIV && right.type().isInteger()) {
      checkDivisor(machine, right);
    }
    return builder.emit(operation, left, right);
  }

  public static void checkDivisor(Machine machine, Value divisor) {
    machine.check(
        machine.builder.emit(Opcode.NE, divisor, Value.zero(divisor.type())), Fault.DIVISION);
  }

  /** Java's cast to a primitive type. */
  public static Value convert(Builder builder, Value value, String descriptor) {
    Value converted = builder.convert(value, Descriptors.type(descriptor));
    return switch (descriptor) {
      case "B" -> builder.signExtend(converted, Byte.SIZE);
      case "S" -> builder.signExtend(converted, Short.SIZE);
      case "C" -> builder.and(converted, Value.of(0xFFFF));
      case "Z" -> builder.and(converted, Value.of(1));
      default -> converted;
    };
  }

  /** A boolean as the JVM holds it. */
  public static JavaValue asInt(Builder builder, Value condition) {
    return new Primitive(builder.select(condition, Value.of(1), Value.of(0)));
  }

  /** The -1, 0 or 1 of a comparison that no jump follows. */
  static Value sign(Builder builder, int opcode, Value a, Value b) {
    boolean nanIsGreater = opcode == Opcodes.FCMPG || opcode == Opcodes.DCMPG;
    int unordered = nanIsGreater ? 1 : -1;
    return builder.select(
        nanIsGreater ? builder.lt(a, b) : builder.lt(b, a),
        Value.of(-unordered),
        builder.select(builder.eq(a, b), Value.of(0), Value.of(unordered)));
  }
}
