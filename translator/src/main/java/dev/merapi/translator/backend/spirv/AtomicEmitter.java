package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityAtomicFloat32AddEXT;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt64Atomics;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicCompareExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicFAddEXT;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicOr;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicSMax;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicSMin;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicXor;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseOr;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseXor;
import static org.lwjgl.util.spvc.Spv.SpvOpFAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpFMul;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpSGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftLeftLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightArithmetic;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpUGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;

import dev.merapi.translator.backend.spirv.module.Cell;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.Glsl;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;

/** Emits one relaxed atomic update: by the device's own instruction, or by compare-and-swap. */
final class AtomicEmitter {
  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final ElementBits elements;
  private final ArrayAccess array;
  private final Kind kind;
  private final AtomicOperation operation;
  private final int type;
  private final int expected;
  private final int value;

  /** {@code operands} are the expected value, if the operation compares, and the new one. */
  AtomicEmitter(
      FunctionEmitter function, ArrayAccess array, AtomicOperation operation, int[] operands) {
    this.array = array;
    this.operation = operation;
    shader = function.shader;
    module = function.module;
    code = function.code;
    elements = new ElementBits(shader, code);
    kind = array.kind;
    type = elements.valueType(kind);
    // A load has neither, and uses neither.
    expected = operands.length == 0 ? 0 : operands[0];
    value = operands.length == 0 ? 0 : operands[operands.length - 1];
  }

  /** Returns the element's old value. */
  int emit(int index) {
    if (array.isLocal()) {
      int old = array.load(index);
      array.store(index, combine(old));
      return old;
    }
    Cell floats = operation == AtomicOperation.ADD ? array.floatAdditionCell(index) : null;
    if (floats != null) {
      shader.require(
          floats.isShared() ? Feature.SHARED_FLOAT32_ATOMIC_ADD : Feature.BUFFER_FLOAT32_ATOMIC_ADD,
          SpvCapabilityAtomicFloat32AddEXT);
      module.extension("SPV_EXT_shader_atomic_float_add");
      return floats.atomic(module, code, SpvOpAtomicFAddEXT, value);
    }
    Cell cell = array.atomicCell(index);
    if (kind.bytes() == Long.BYTES) {
      shader.require(
          cell.isShared() ? Feature.SHARED_INT64_ATOMICS : Feature.BUFFER_INT64_ATOMICS,
          SpvCapabilityInt64Atomics);
    }
    return decode(cell, update(cell));
  }

  /** Whether the device cannot do this to a long at once, but can to each of its halves. */
  boolean needsHalves() {
    return kind == Kind.I64
        && array.isGlobal()
        && !shader.has(Feature.BUFFER_INT64_ATOMICS)
        && switch (operation) {
          case ADD, AND, OR, XOR -> true;
          default -> false;
        };
  }

  /** The element is right once all updates are done, but there is no old value to return. */
  int emitByHalves(int index) {
    int low = code.integer(SpvOpUConvert, value);
    int high =
        code.integer(
            SpvOpUConvert,
            code.value(SpvOpShiftRightLogical, type, value, module.intConstant(Integer.SIZE)));
    int old = array.half(index, 0).atomic(module, code, integerOpcode(), low);
    if (operation == AtomicOperation.ADD) {
      int carries = code.test(SpvOpULessThan, code.integer(SpvOpIAdd, old, low), low);
      high = code.select(module.intType(), carries, code.withConstant(SpvOpIAdd, high, 1), high);
    }
    array.half(index, 1).atomic(module, code, integerOpcode(), high);
    return module.undefined(type);
  }

  /** Returns the cell's old content. */
  private int update(Cell cell) {
    if (operation == AtomicOperation.LOAD) {
      return cell.atomic(module, code, SpvOpAtomicLoad);
    } else if (cell.isPacked()) {
      return retry(cell);
    } else if (operation == AtomicOperation.EXCHANGE) {
      return cell.atomic(module, code, SpvOpAtomicExchange, encode(cell, value));
    } else if (operation == AtomicOperation.COMPARE_AND_EXCHANGE) {
      return compareAndSwap(cell, encode(cell, expected), encode(cell, value));
    } else if (isFloating() || operation == AtomicOperation.MUL) {
      return retry(cell);
    }
    return cell.atomic(module, code, integerOpcode(), value);
  }

  private int integerOpcode() {
    return switch (operation) {
      case ADD -> SpvOpAtomicIAdd;
      case MIN -> SpvOpAtomicSMin;
      case MAX -> SpvOpAtomicSMax;
      case AND -> SpvOpAtomicAnd;
      case OR -> SpvOpAtomicOr;
      case XOR -> SpvOpAtomicXor;
      default -> throw new IllegalArgumentException("no instruction does " + operation);
    };
  }

  private int retry(Cell cell) {
    shader.noteUncountedLoop();
    return code.doWhile(
        cell.type(),
        cell.atomic(module, code, SpvOpAtomicLoad),
        assumed -> {
          int combined = combine(decode(cell, assumed));
          int replacement =
              cell.isPacked()
                  ? elements.insert(kind, assumed, combined, cell.shift())
                  : encode(cell, combined);
          int seen = compareAndSwap(cell, assumed, replacement);
          return new FunctionBuilder.Repetition(seen, code.test(SpvOpINotEqual, seen, assumed));
        });
  }

  private int compareAndSwap(Cell cell, int comparand, int replacement) {
    int onFailure = module.intConstant(SpvMemorySemanticsMaskNone);
    return cell.atomic(module, code, SpvOpAtomicCompareExchange, onFailure, replacement, comparand);
  }

  /** The element's new value. */
  private int combine(int old) {
    return switch (operation) {
      case ADD -> code.value(isFloating() ? SpvOpFAdd : SpvOpIAdd, type, old, value);
      case MUL -> code.value(isFloating() ? SpvOpFMul : SpvOpIMul, type, old, value);
      case MIN ->
          isFloating() ? extreme(old, SpvOpSLessThan) : code.glsl(Glsl.S_MIN, type, old, value);
      case MAX ->
          isFloating() ? extreme(old, SpvOpSGreaterThan) : code.glsl(Glsl.S_MAX, type, old, value);
      case AND -> code.value(SpvOpBitwiseAnd, type, old, value);
      case OR -> code.value(SpvOpBitwiseOr, type, old, value);
      case XOR -> code.value(SpvOpBitwiseXor, type, old, value);
      case EXCHANGE -> value;
      case LOAD -> old;
      case COMPARE_AND_EXCHANGE ->
          code.select(type, code.test(SpvOpIEqual, bits(old), bits(expected)), value, old);
    };
  }

  /** Java's minimum or maximum of floats, on the bits: NaN wins, and -0 is below +0. */
  private int extreme(int old, int better) {
    int ordered = code.select(type, code.test(better, rank(value), rank(old)), value, old);
    return code.select(type, isNaN(old), old, code.select(type, isNaN(value), value, ordered));
  }

  /** An integer that is ordered as the number is. */
  private int rank(int number) {
    int bits = bits(number);
    int sign =
        code.value(SpvOpShiftRightArithmetic, bitsType(), bits, module.intConstant(width() - 1));
    return code.value(
        SpvOpBitwiseXor,
        bitsType(),
        bits,
        code.value(SpvOpShiftRightLogical, bitsType(), sign, module.intConstant(1)));
  }

  private int isNaN(int number) {
    int infinity =
        kind == Kind.F64
            ? module.longConstant(Double.doubleToRawLongBits(Double.POSITIVE_INFINITY) << 1)
            : module.intConstant(Float.floatToRawIntBits(Float.POSITIVE_INFINITY) << 1);
    int unsigned =
        code.value(SpvOpShiftLeftLogical, bitsType(), bits(number), module.intConstant(1));
    return code.test(SpvOpUGreaterThan, unsigned, infinity);
  }

  private int bits(int number) {
    return isFloating() ? code.value(SpvOpBitcast, bitsType(), number) : number;
  }

  private int bitsType() {
    return module.intType(width());
  }

  private int width() {
    return Math.max(kind.bytes(), Integer.BYTES) * Byte.SIZE;
  }

  private boolean isFloating() {
    return Type.of(kind, 1).loaded().isFloating();
  }

  private int decode(Cell cell, int content) {
    return elements.decode(kind, content, cell.type(), cell.shift());
  }

  private int encode(Cell cell, int element) {
    return elements.encode(kind, element, cell.type());
  }
}
