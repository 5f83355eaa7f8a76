package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityDotProduct;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityDotProductInput4x8BitPacked;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityRoundingModeRTE;
import static org.lwjgl.util.spvc.Spv.SpvCapabilitySignedZeroInfNanPreserve;
import static org.lwjgl.util.spvc.Spv.SpvDecorationNoContraction;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeRoundingModeRTE;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeSignedZeroInfNanPreserve;
import static org.lwjgl.util.spvc.Spv.SpvOpBitCount;
import static org.lwjgl.util.spvc.Spv.SpvOpBitReverse;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseOr;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseXor;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertFToS;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertSToF;
import static org.lwjgl.util.spvc.Spv.SpvOpFAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpFConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpFDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpFMul;
import static org.lwjgl.util.spvc.Spv.SpvOpFNegate;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdLessThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFSub;
import static org.lwjgl.util.spvc.Spv.SpvOpFUnordNotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpISub;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalNot;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalNotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalOr;
import static org.lwjgl.util.spvc.Spv.SpvOpNot;
import static org.lwjgl.util.spvc.Spv.SpvOpSConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpSDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpSDot;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpSMulExtended;
import static org.lwjgl.util.spvc.Spv.SpvOpSNegate;
import static org.lwjgl.util.spvc.Spv.SpvOpSUDot;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftLeftLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightArithmetic;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpUDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpUDot;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpUMulExtended;
import static org.lwjgl.util.spvc.Spv.SpvPackedVectorFormatPackedVectorFormat4x8Bit;

import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.Glsl;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.backend.spirv.module.Words;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.NativeFunction;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.attribute.Signs;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.numerics.lowering.Replacement;
import java.util.EnumSet;
import java.util.Set;

/**
 * Emits arithmetic whose numbers have been lowered, so that each opcode is one SPIR-V instruction
 * or nearly. Unless its position allows fast math, a floating-point instruction is kept from being
 * fused, and asks for the device's IEEE modes.
 */
final class ArithmeticEmitter {
  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final Values values;
  private final RelatedComparisons comparisons = new RelatedComparisons();
  private final Set<Kind> typesWithModes = EnumSet.noneOf(Kind.class);

  ArithmeticEmitter(FunctionEmitter function) {
    shader = function.shader;
    module = function.module;
    code = function.code;
    values = function.values;
  }

  int emit(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (opcode.place() == Opcode.Place.HOST
        || instruction.operands().isEmpty()
        || instruction.results().size() != 1) {
      throw unsupported(instruction);
    }
    Type to = instruction.result().type();
    int[] operands = new int[instruction.operands().size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] =
          to == Type.BOOL
              ? values.comparand(instruction.operand(i))
              : values.id(instruction.operand(i));
    }
    if (opcode == Opcode.BITCAST) {
      return code.value(SpvOpBitcast, shader.type(to), operands);
    }
    Replacement replacement = Replacement.of(instruction);
    return replacement == null
        ? emit(instruction, operands)
        : shader.orReplacement(code, replacement, operands, () -> emit(instruction, operands));
  }

  private int emit(Instruction instruction, int[] operands) {
    Opcode opcode = instruction.opcode();
    Type from = instruction.operand(0).type();
    Type to = instruction.result().type();
    boolean strict = !instruction.position().fastMath();
    if (strict) {
      askForIeeeModes(from);
      askForIeeeModes(to);
    }
    if (opcode == Opcode.CONVERT) {
      int converted = convert(from, to, operands[0]);
      // Without this, Mesa joins two conversions into one, and so skips a rounding.
      if (strict && from != to && to.isFloating()) {
        module.decorate(converted, SpvDecorationNoContraction);
      }
      return converted;
    } else if (from == Type.BOOL) {
      return code.test(logical(instruction), operands);
    } else if (from.isInteger()) {
      if (to == Type.BOOL) {
        int side = instruction.operand(0).isConstant() ? 1 : 0;
        operands[side] =
            plusHiddenZeros(operands[side], from, comparisons.disguise((Ops.Compare) instruction));
      }
      return onIntegers(instruction, shader.type(to), operands);
    }
    int result = onFloats(instruction, shader.type(to), operands);
    if (strict && mayContract(instruction)) {
      module.decorate(result, SpvDecorationNoContraction);
    }
    return result;
  }

  /** A device that does not promise to round to even must show in the self-test that it does. */
  private void askForIeeeModes(Type type) {
    if (!type.isFloating() || !typesWithModes.add(type.kind())) {
      return;
    }
    int bits = type.kind().bytes() * Byte.SIZE;
    Feature rounding = type == Type.F32 ? Feature.ROUND_TO_EVEN_32 : Feature.ROUND_TO_EVEN_64;
    if (shader.has(rounding)) {
      shader.require(rounding, SpvCapabilityRoundingModeRTE);
      module.executionMode(SpvExecutionModeRoundingModeRTE, bits);
    } else if (!shader.isProbe()) {
      shader.quirk(type == Type.F32 ? Quirk.EXACT_FLOAT_ARITHMETIC : Quirk.EXACT_DOUBLE_ARITHMETIC);
    }
    Feature specials =
        type == Type.F32 ? Feature.PRESERVE_SPECIALS_32 : Feature.PRESERVE_SPECIALS_64;
    if (shader.has(specials)) {
      shader.require(specials, SpvCapabilitySignedZeroInfNanPreserve);
      module.executionMode(SpvExecutionModeSignedZeroInfNanPreserve, bits);
    }
  }

  private static boolean mayContract(Instruction instruction) {
    return switch (instruction.opcode()) {
      case ADD, SUB, MUL, NEG -> true;
      case NATIVE ->
          instruction.attribute() == NativeFunction.DIVIDE
              || instruction.attribute() == NativeFunction.FMA;
      default -> false;
    };
  }

  private int convert(Type from, Type to, int operand) {
    int type = shader.type(to);
    if (from == to) {
      return operand;
    } else if (from == Type.BOOL) {
      return code.select(type, operand, module.intConstant(1), module.intConstant(0));
    } else if (from.isFloating()) {
      return code.value(to.isFloating() ? SpvOpFConvert : SpvOpConvertFToS, type, operand);
    }
    if (to.isFloating()) {
      // A driver that unrolls a loop would otherwise make a constant 0.0 of its counter.
      return code.value(SpvOpConvertSToF, type, disguised(operand, from, Quirk.FOLDS_ZERO));
    }
    int converted = code.value(SpvOpSConvert, type, operand);
    return to == Type.I64 ? disguised(converted, to, Quirk.NARROWS_COMPARISONS) : converted;
  }

  /** The same integer, of which a driver with this quirk knows nothing. */
  private int disguised(int integer, Type type, Quirk quirk) {
    return code.value(SpvOpBitwiseXor, shader.type(type), integer, values.hiddenZero(type, quirk));
  }

  /** The same integer, which no compiler can relate to it or to a sum with another count. */
  private int plusHiddenZeros(int integer, Type type, int count) {
    if (count == 0) {
      return integer;
    }
    int zeros = code.withConstant(SpvOpIMul, shader.hiddenZero(code), count);
    int addend = type == Type.I64 ? code.value(SpvOpUConvert, shader.type(type), zeros) : zeros;
    return code.value(SpvOpIAdd, shader.type(type), integer, addend);
  }

  private static int logical(Instruction instruction) {
    return switch (instruction.opcode()) {
      case AND -> SpvOpLogicalAnd;
      case OR -> SpvOpLogicalOr;
      case NOT -> SpvOpLogicalNot;
      case XOR, NE -> SpvOpLogicalNotEqual;
      case EQ -> SpvOpLogicalEqual;
      default -> throw unsupported(instruction);
    };
  }

  private int onIntegers(Instruction instruction, int type, int[] operands) {
    return switch (instruction.opcode()) {
      case ABS -> code.glsl(Glsl.S_ABS, type, operands);
      case MIN -> code.glsl(Glsl.S_MIN, type, operands);
      case MAX -> code.glsl(Glsl.S_MAX, type, operands);
      case PACKED_DOT -> packedDot(instruction.attribute(Signs.class), operands);
      case MUL_HIGH -> highHalf(SpvOpSMulExtended, type, operands);
      case UNSIGNED_MUL_HIGH -> highHalf(SpvOpUMulExtended, type, operands);
      // Both searches give -1 for zero.
      case LEADING_ZEROS ->
          code.integer(
              SpvOpISub,
              module.intConstant(Integer.SIZE - 1),
              code.glsl(Glsl.FIND_U_MSB, type, operands));
      case TRAILING_ZEROS ->
          code.glsl(
              Glsl.U_MIN,
              type,
              code.glsl(Glsl.FIND_I_LSB, type, operands),
              module.intConstant(Integer.SIZE));
      default -> code.value(integerOpcode(instruction), type, operands);
    };
  }

  private int packedDot(Signs signs, int[] operands) {
    shader.require(Feature.INTEGER_DOT_PRODUCT, SpvCapabilityDotProduct);
    module.capability(SpvCapabilityDotProductInput4x8BitPacked, "SPV_KHR_integer_dot_product");
    int opcode =
        switch (signs) {
          case BOTH -> SpvOpSDot;
          case NEITHER -> SpvOpUDot;
          case FIRST -> SpvOpSUDot;
        };
    return code.integer(
        opcode, Words.join(operands, SpvPackedVectorFormatPackedVectorFormat4x8Bit));
  }

  private int highHalf(int opcode, int type, int[] operands) {
    int halves = code.value(opcode, module.type(SpvOpTypeStruct, type, type), operands);
    return code.value(SpvOpCompositeExtract, type, halves, 1);
  }

  private static int integerOpcode(Instruction instruction) {
    return switch (instruction.opcode()) {
      case ADD -> SpvOpIAdd;
      case SUB -> SpvOpISub;
      case MUL -> SpvOpIMul;
      case DIV -> SpvOpSDiv;
      case UNSIGNED_DIV -> SpvOpUDiv;

      case NEG -> SpvOpSNegate;
      case AND -> SpvOpBitwiseAnd;
      case OR -> SpvOpBitwiseOr;
      case XOR -> SpvOpBitwiseXor;
      case NOT -> SpvOpNot;
      case SHL -> SpvOpShiftLeftLogical;
      case SHR -> SpvOpShiftRightArithmetic;
      case UNSIGNED_SHR -> SpvOpShiftRightLogical;
      case BIT_COUNT -> SpvOpBitCount;
      case REVERSE_BITS -> SpvOpBitReverse;
      case ZERO_EXTEND -> SpvOpUConvert;
      case EQ -> SpvOpIEqual;
      case NE -> SpvOpINotEqual;
      case LT -> SpvOpSLessThan;
      case LE -> SpvOpSLessThanEqual;
      case UNSIGNED_LT -> SpvOpULessThan;
      default -> throw unsupported(instruction);
    };
  }

  private int onFloats(Instruction instruction, int type, int[] operands) {
    return switch (instruction.opcode()) {
      case ADD -> code.value(SpvOpFAdd, type, operands);
      case SUB -> code.value(SpvOpFSub, type, operands);
      case MUL -> code.value(SpvOpFMul, type, operands);

      case NEG -> code.value(SpvOpFNegate, type, operands);
      case EQ -> code.test(SpvOpFOrdEqual, operands);
      case NE -> code.test(SpvOpFUnordNotEqual, operands);
      case LT -> code.test(SpvOpFOrdLessThan, operands);
      case LE -> code.test(SpvOpFOrdLessThanEqual, operands);
      case ABS -> code.glsl(Glsl.F_ABS, type, operands);
      case NATIVE ->
          builtIn(
              instruction.attribute(NativeFunction.class), type, unfoldable(instruction, operands));
      default -> throw unsupported(instruction);
    };
  }

  /** Lavapipe rounds the product of two constants before it adds, so it is shown only one. */
  private int[] unfoldable(Instruction instruction, int[] operands) {
    if (instruction.attribute() == NativeFunction.FMA
        && instruction.operand(0).isConstant()
        && instruction.operand(1).isConstant()) {
      return new int[] {values.hidden(instruction.operand(0)), operands[1], operands[2]};
    }
    return operands;
  }

  private int builtIn(NativeFunction function, int type, int[] operands) {
    return switch (function) {
      case DIVIDE -> code.value(SpvOpFDiv, type, operands);
      case SQRT -> code.glsl(Glsl.SQRT, type, operands);
      case INVERSE_SQRT -> code.glsl(Glsl.INVERSE_SQRT, type, operands);
      case FMA -> code.glsl(Glsl.FMA, type, operands);
      case FLOOR -> code.glsl(Glsl.FLOOR, type, operands);
      case CEIL -> code.glsl(Glsl.CEIL, type, operands);
      case RINT -> code.glsl(Glsl.ROUND_EVEN, type, operands);
      case MIN -> code.glsl(Glsl.F_MIN, type, operands);
      case MAX -> code.glsl(Glsl.F_MAX, type, operands);
      case EXP2 -> code.glsl(Glsl.EXP2, type, operands);
      case LOG2 -> code.glsl(Glsl.LOG2, type, operands);
      case SIN -> code.glsl(Glsl.SIN, type, operands);
      case COS -> code.glsl(Glsl.COS, type, operands);
    };
  }

  private static IllegalArgumentException unsupported(Instruction instruction) {
    return new IllegalArgumentException("a device cannot run " + instruction);
  }
}
