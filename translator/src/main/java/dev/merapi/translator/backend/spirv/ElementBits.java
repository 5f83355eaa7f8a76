package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvDecorationNoContraction;
import static org.lwjgl.util.spvc.Spv.SpvOpBitFieldInsert;
import static org.lwjgl.util.spvc.Spv.SpvOpBitFieldSExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpBitFieldUExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseOr;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpFAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpFSub;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftLeftLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpUGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;

import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.Glsl;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;

/** Converts between the values that the IR loads and stores, and the bits that an array holds. */
final class ElementBits {
  private static final int FLOAT_INFINITY = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
  private static final int HALF_INFINITY = 0x7c00;
  private static final int HALF_NAN = 0x7e00;
  private static final int HALF_SIGN = 0x8000;
  private static final int HALF_LEAST_NORMAL = 0x0400;

  /** A subnormal half counts units of 2^-24, and so does the fraction of a float just over this. */
  private static final int SHIFTER = Float.floatToRawIntBits(0.5f);

  /** How many more bits a float's fraction has than a half's. */
  private static final int DROPPED_BITS = 13;

  /** The difference of the two exponent biases, in the place of a float's exponent. */
  private static final int REBIAS = (127 - 15) << 23;

  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;

  ElementBits(ShaderEmitter shader, FunctionBuilder code) {
    this.shader = shader;
    this.code = code;
    module = shader.module;
  }

  static boolean isNarrow(Kind kind) {
    return kind.bytes() < Integer.BYTES;
  }

  /** The type of the values in an array of this kind. */
  int valueType(Kind kind) {
    return shader.type(Type.of(kind, 1).loaded());
  }

  /** The element in what was loaded from a cell of this type; a narrow one is at {@code shift}. */
  int decode(Kind kind, int content, int type, int shift) {
    if (!isNarrow(kind)) {
      return type == valueType(kind) ? content : code.value(SpvOpBitcast, valueType(kind), content);
    }
    int extract =
        kind == Kind.BYTE || kind == Kind.SHORT ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract;
    int bits = code.integer(extract, content, shift, width(kind));
    return kind == Kind.HALF ? fromHalf(bits) : bits;
  }

  private int fromHalf(int bits) {
    int real = shader.type(Type.F32);
    int pair = code.glsl(Glsl.UNPACK_HALF2X16, module.vectorType(real, 2), bits);
    int unpacked = code.value(SpvOpCompositeExtract, real, pair, 0);
    return shader.isProbe()
        ? unpacked
        : code.select(real, shader.quirk(Quirk.EXACT_HALF_CONVERSIONS), unpacked, widened(bits));
  }

  /** The value of a half, without the driver's instruction. */
  private int widened(int bits) {
    int integer = module.intType();
    int real = shader.type(Type.F32);
    int magnitude = code.withConstant(SpvOpBitwiseAnd, bits, HALF_SIGN - 1);
    int isFinite = code.test(SpvOpULessThan, magnitude, module.intConstant(HALF_INFINITY));
    int bias =
        code.select(integer, isFinite, module.intConstant(REBIAS), module.intConstant(2 * REBIAS));
    int normal =
        code.integer(
            SpvOpIAdd, code.withConstant(SpvOpShiftLeftLogical, magnitude, DROPPED_BITS), bias);
    int shifted = code.value(SpvOpBitcast, real, code.withConstant(SpvOpIAdd, magnitude, SHIFTER));
    int subnormal =
        code.value(SpvOpFSub, real, shifted, module.constant(SpvOpConstant, real, SHIFTER));
    int isSmall = code.test(SpvOpULessThan, magnitude, module.intConstant(HALF_LEAST_NORMAL));
    int size = code.select(integer, isSmall, code.integer(SpvOpBitcast, subnormal), normal);
    int sign = code.withConstant(SpvOpBitwiseAnd, bits, HALF_SIGN);
    return code.value(
        SpvOpBitcast,
        real,
        code.integer(
            SpvOpBitwiseOr, size, code.withConstant(SpvOpShiftLeftLogical, sign, Short.SIZE)));
  }

  /**
   * What to store in a cell of this type; a narrow element is in the low bits, under any others.
   */
  int encode(Kind kind, int value, int type) {
    if (kind == Kind.BOOL) {
      return code.withConstant(SpvOpBitwiseAnd, value, 1);
    } else if (kind == Kind.HALF) {
      return halfBits(value);
    }
    return isNarrow(kind) || type == valueType(kind)
        ? value
        : code.value(SpvOpBitcast, type, value);
  }

  /** A word with one narrow element replaced. */
  int insert(Kind kind, int word, int value, int shift) {
    return code.integer(
        SpvOpBitFieldInsert, word, encode(kind, value, module.intType()), shift, width(kind));
  }

  /** The value that storing this one and loading it again would give. */
  int normalise(Kind kind, int value) {
    return isNarrow(kind)
        ? decode(
            kind, encode(kind, value, module.intType()), module.intType(), module.intConstant(0))
        : value;
  }

  int width(Kind kind) {
    return module.intConstant(kind.bytes() * Byte.SIZE);
  }

  /** Rounds to the nearest half, ties to even, which no SPIR-V instruction promises everywhere. */
  private int halfBits(int value) {
    int integer = module.intType();
    int real = module.floatType(Float.SIZE);
    int bits = code.integer(SpvOpBitcast, value);
    int magnitude = code.withConstant(SpvOpBitwiseAnd, bits, Integer.MAX_VALUE);

    int odd =
        code.integer(
            SpvOpBitFieldUExtract, bits, module.intConstant(DROPPED_BITS), module.intConstant(1));
    int belowHalfway = (1 << (DROPPED_BITS - 1)) - 1;
    int rounded =
        code.integer(
            SpvOpIAdd, code.withConstant(SpvOpIAdd, magnitude, belowHalfway - REBIAS), odd);
    int normal =
        code.glsl(
            Glsl.U_MIN,
            integer,
            code.withConstant(SpvOpShiftRightLogical, rounded, DROPPED_BITS),
            module.intConstant(HALF_INFINITY));

    int smallestNormal = module.intConstant(Float.floatToRawIntBits(0x1p-14f));
    int small =
        code.value(SpvOpBitcast, real, code.glsl(Glsl.U_MIN, integer, magnitude, smallestNormal));
    int shifted = code.value(SpvOpFAdd, real, small, module.constant(SpvOpConstant, real, SHIFTER));
    module.decorate(shifted, SpvDecorationNoContraction);
    int subnormal = code.withConstant(SpvOpIAdd, code.integer(SpvOpBitcast, shifted), -SHIFTER);

    int number =
        code.select(
            integer, code.test(SpvOpULessThan, magnitude, smallestNormal), subnormal, normal);
    int isNaN = code.test(SpvOpUGreaterThan, magnitude, module.intConstant(FLOAT_INFINITY));
    int sign =
        code.withConstant(
            SpvOpBitwiseAnd,
            code.withConstant(SpvOpShiftRightLogical, bits, Short.SIZE),
            HALF_SIGN);
    return code.integer(
        SpvOpBitwiseOr, code.select(integer, isNaN, module.intConstant(HALF_NAN), number), sign);
  }
}
