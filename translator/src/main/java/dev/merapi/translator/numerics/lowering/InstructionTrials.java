package dev.merapi.translator.numerics.lowering;

import static dev.merapi.translator.numerics.lowering.InstructionTrial.Operand.A;
import static dev.merapi.translator.numerics.lowering.InstructionTrial.Operand.B;
import static dev.merapi.translator.numerics.lowering.InstructionTrial.Operand.C;
import static dev.merapi.translator.numerics.lowering.InstructionTrial.Operand.INTEGER;
import static dev.merapi.translator.numerics.lowering.InstructionTrial.Operand.MAGNITUDE_OF_A;
import static dev.merapi.translator.numerics.lowering.InstructionTrial.Operand.MINUS_A;
import static dev.merapi.translator.numerics.lowering.InstructionTrial.Operand.ONE;
import static dev.merapi.translator.numerics.lowering.InstructionTrial.Operand.THREE;

import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.attribute.Signs;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.numerics.lowering.InstructionTrial.Operand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists every arithmetic instruction whose exact result the emitted code depends on. */
final class InstructionTrials {
  private final List<InstructionTrial> trials = new ArrayList<>();

  private InstructionTrials() {}

  static List<InstructionTrial> of(Quirk.Probe probe, Target target) {
    InstructionTrials list = new InstructionTrials();
    if (probe == Quirk.Probe.HALVES) {
      list.add(Quirk.EXACT_HALF_CONVERSIONS, Opcode.STORE, Kind.HALF, Type.F32, Type.F32, A);
    } else if (probe == Quirk.Probe.FLOATS) {
      list.onFloats();
    } else if (probe == Quirk.Probe.DOUBLES) {
      list.onDoubles();
    } else {
      list.onIntegers(target);
    }
    return list.trials;
  }

  private void onFloats() {
    Type type = Type.F32;
    arithmetic(Quirk.EXACT_FLOAT_ARITHMETIC, type);
    add(Quirk.FUSED_FLOAT_FMA, Opcode.FMA, type, A, B, C);
    division(Quirk.EXACT_FLOAT_DIVISION, type);
    add(Quirk.EXACT_FLOAT_SQRT, Opcode.SQRT, type, A);
    add(Quirk.FLOAT_SQRT_FROM_ESTIMATE, Opcode.CALL, false, type, type, A);
    add(Quirk.FLOAT_SQRT_FROM_ESTIMATE, Opcode.CALL, true, type, type, A);
    binary(Quirk.FLOAT_MIN_ORDERS_ZEROS, type, Opcode.MIN, Opcode.MAX);
    rounding(Quirk.EXACT_FLOAT_ROUNDING, type);
    conversions(Quirk.EXACT_FLOAT_CONVERSIONS, type);
  }

  private void onDoubles() {
    Type type = Type.F64;
    arithmetic(Quirk.EXACT_DOUBLE_ARITHMETIC, type);
    add(Quirk.FUSED_DOUBLE_FMA, Opcode.FMA, type, A, B, C);
    division(Quirk.EXACT_DOUBLE_DIVISION, type);
    add(Quirk.EXACT_DOUBLE_SQRT, Opcode.SQRT, type, A);
    binary(Quirk.DOUBLE_MIN_ORDERS_ZEROS, type, Opcode.MIN, Opcode.MAX);
    rounding(Quirk.EXACT_DOUBLE_ROUNDING, type);
    conversions(Quirk.EXACT_DOUBLE_CONVERSIONS, type);
    add(Quirk.EXACT_DOUBLE_CONVERSIONS, Opcode.CONVERT, null, type, Type.F32, A);
    add(Quirk.EXACT_DOUBLE_CONVERSIONS, Opcode.CONVERT, null, Type.F32, type, INTEGER);
  }

  private void arithmetic(Quirk quirk, Type type) {
    binary(quirk, type, Opcode.ADD, Opcode.MUL);
    add(quirk, Opcode.SUB, type, MAGNITUDE_OF_A, B);
    add(quirk, Opcode.MUL, type, MINUS_A, C);
    for (Opcode test : List.of(Opcode.EQ, Opcode.NE, Opcode.LT, Opcode.LE)) {
      add(quirk, test, null, type, Type.BOOL, A, B);
    }
  }

  private void division(Quirk quirk, Type type) {
    add(quirk, Opcode.DIV, type, A, B);
    // A compiler may take a short cut when it sees a constant.
    add(quirk, Opcode.DIV, type, ONE, B);
    add(quirk, Opcode.DIV, type, A, THREE);
  }

  private void rounding(Quirk quirk, Type type) {
    for (MathFunction way : List.of(MathFunction.FLOOR, MathFunction.CEIL, MathFunction.RINT)) {
      add(quirk, Opcode.MATH, way, type, type, A);
    }
  }

  private void conversions(Quirk quirk, Type type) {
    for (Type integer : List.of(Type.I32, Type.I64)) {
      add(quirk, Opcode.CONVERT, null, type, integer, A);
      add(quirk, Opcode.CONVERT, null, integer, type, INTEGER);
    }
  }

  private void onIntegers(Target target) {
    Quirk plain = Quirk.EXACT_INTEGER_ARITHMETIC;
    for (Type type : List.of(Type.I32, Type.I64)) {
      binary(plain, type, Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.MIN, Opcode.MAX);
      binary(plain, type, Opcode.AND, Opcode.OR, Opcode.XOR);
      binary(plain, type, Opcode.SHL, Opcode.SHR, Opcode.UNSIGNED_SHR);
      for (Opcode opcode : List.of(Opcode.NEG, Opcode.ABS, Opcode.NOT)) {
        add(plain, opcode, type, A);
      }
      add(plain, Opcode.EQ, null, type, Type.BOOL, A, C);
      add(plain, Opcode.LT, null, type, Type.BOOL, B, C);
      add(plain, Opcode.UNSIGNED_LT, null, type, Type.BOOL, C, INTEGER);
      binary(Quirk.EXACT_INTEGER_DIVISION, type, Opcode.DIV, Opcode.UNSIGNED_DIV);
      binary(Quirk.EXACT_HIGH_PRODUCTS, type, Opcode.MUL_HIGH, Opcode.UNSIGNED_MUL_HIGH);
    }
    Type type = Type.I32;
    add(Quirk.EXACT_INTEGER_DIVISION, Opcode.DIV, type, A, THREE);
    add(Quirk.EXACT_INTEGER_DIVISION, Opcode.UNSIGNED_DIV, type, A, THREE);
    add(plain, Opcode.ZERO_EXTEND, null, type, Type.I64, A);
    add(plain, Opcode.STORE, Kind.BYTE, type, type, A);
    add(plain, Opcode.STORE, Kind.CHAR, type, type, A);
    for (Opcode opcode :
        List.of(
            Opcode.BIT_COUNT, Opcode.LEADING_ZEROS, Opcode.TRAILING_ZEROS, Opcode.REVERSE_BITS)) {
      add(Quirk.EXACT_BIT_OPERATIONS, opcode, type, A);
    }
    if (target.has(Feature.INTEGER_DOT_PRODUCT)) {
      for (Signs signs : Signs.values()) {
        add(Quirk.EXACT_DOT_PRODUCTS, Opcode.PACKED_DOT, signs, type, type, A, B);
      }
    }
  }

  private void binary(Quirk quirk, Type type, Opcode... opcodes) {
    for (Opcode opcode : opcodes) {
      add(quirk, opcode, type, A, B);
    }
  }

  private void add(Quirk quirk, Opcode opcode, Type type, Operand... operands) {
    add(quirk, opcode, null, type, type, operands);
  }

  private void add(
      Quirk quirk,
      Opcode opcode,
      @Nullable Object attribute,
      Type from,
      Type to,
      Operand... operands) {
    trials.add(new InstructionTrial(quirk, opcode, attribute, from, to, List.of(operands)));
  }
}
