package dev.merapi.translator.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpBitFieldInsert;
import static org.lwjgl.util.spvc.Spv.SpvOpBitFieldSExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpBitFieldUExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseOr;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertFToU;
import static org.lwjgl.util.spvc.Spv.SpvOpFMul;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpUGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;

import dev.merapi.translator.ir.Kind;
import dev.merapi.translator.ir.Type;

/** Converts between the values that the IR loads and stores, and the bits that an array holds. */
final class Elements {
  private static final int FLOAT_INFINITY = Float.floatToRawIntBits(Float.POSITIVE_INFINITY);
  private static final int HALF_INFINITY = 0x7c00;
  private static final int HALF_NAN = 0x7e00;
  private static final int HALF_SIGN = 0x8000;

  /** How many more bits a float's fraction has than a half's. */
  private static final int DROPPED_BITS = 13;

  /** The difference of the two exponent biases, in the place of a float's exponent. */
  private static final int REBIAS = (127 - 15) << 23;

  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;

  Elements(ShaderEmitter shader, FunctionBuilder code) {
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
    if (kind != Kind.HALF) {
      return bits;
    }
    int pair = code.glsl(Glsl.UNPACK_HALF2X16, module.vectorType(valueType(kind), 2), bits);
    return code.value(SpvOpCompositeExtract, valueType(kind), pair, 0);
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

    // A subnormal half counts units of 2^-24.
    int scale = module.constant(SpvOpConstant, real, Float.floatToRawIntBits(0x1p24f));
    int smallestNormal = module.intConstant(Float.floatToRawIntBits(0x1p-14f));
    int small =
        code.value(SpvOpBitcast, real, code.glsl(Glsl.U_MIN, integer, magnitude, smallestNormal));
    int subnormal =
        code.integer(
            SpvOpConvertFToU,
            code.glsl(Glsl.ROUND_EVEN, real, code.value(SpvOpFMul, real, small, scale)));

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
