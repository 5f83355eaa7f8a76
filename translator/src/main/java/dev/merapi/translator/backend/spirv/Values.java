package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseXor;
import static org.lwjgl.util.spvc.Spv.SpvOpConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertUToF;
import static org.lwjgl.util.spvc.Spv.SpvOpFNegate;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;

import dev.merapi.translator.backend.spirv.module.ArrayIds;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.backend.spirv.module.Words;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Abi;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The SPIR-V ids of one function's values: one for a scalar, and {@link
 * dev.merapi.translator.backend.spirv.module.ArrayIds} for an array.
 */
final class Values {
  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final Map<Value, int[]> ids;

  /** The sums that a phi has carried out of their block, where their operands stay. */
  private final Set<Value> mergedSums = new NodeSet<>();

  /** The hidden zeros of the current block, by type and quirk. */
  private final Map<List<Object>, Integer> hiddenZeros = new HashMap<>();

  private int hiddenZerosBlock;

  Values(ShaderEmitter shader, FunctionBuilder code, int expectedSize) {
    ids = new NodeMap<>(expectedSize);
    this.shader = shader;
    this.code = code;
    module = shader.module;
  }

  void define(Value value, int... valueIds) {
    ids.put(value, valueIds);
  }

  /** Shares out ids that are listed as {@link #ids(List)} lists them. */
  void define(List<Value> values, int[] all) {
    int next = 0;
    for (Value value : values) {
      int count = value.type().isArray() ? ArrayIds.COUNT : 1;
      ids.put(value, Arrays.copyOfRange(all, next, next + count));
      next += count;
      if (value.definedBy(Opcode.ADD) != null) {
        mergedSums.add(value);
      }
    }
  }

  /** A scalar's id. It may add instructions, so it cannot be used among a block's phis. */
  int id(Value value) {
    if (!value.isConstant()) {
      return ids(value)[0];
    }
    Type type = value.type();
    if (type.isFloating() && Double.isInfinite(Arithmetic.number(type, value.bits()))) {
      return hidden(value);
    }
    if (!type.isFloating() || Arithmetic.number(type, value.bits()) != 0) {
      return literal(value);
    }
    if (value.is(0)) {
      return hiddenZero(type, Quirk.FOLDS_ZERO);
    }
    int negative = code.value(SpvOpFNegate, shader.type(type), hiddenZero(type, Quirk.FOLDS_ZERO));
    return code.select(shader.type(type), shader.quirk(Quirk.FOLDS_ZERO), negative, literal(value));
  }

  /** The ADD that gives a value, if there is one and its operands are in scope too. */
  @Nullable Instruction sum(Value value) {
    return mergedSums.contains(value) ? null : value.definedBy(Opcode.ADD);
  }

  /** As {@link #id}, for a comparison: no driver gets that wrong with a constant. */
  int comparand(Value value) {
    return value.isConstant() ? literal(value) : id(value);
  }

  ArrayIds array(Value value) {
    return ArrayIds.of(ids(value));
  }

  int[] ids(Value value) {
    if (!value.isConstant()) {
      return Objects.requireNonNull(ids.get(value), "a value is used outside its scope");
    }
    if (value.type().isArray()) {
      return ArrayIds.global(module, module.longConstant(0), module.intConstant(Abi.NULL_LENGTH))
          .toArray();
    }
    return new int[] {id(value)};
  }

  int[] ids(List<Value> values) {
    Words all = new Words();
    for (Value value : values) {
      all.append(ids(value));
    }
    return all.toArray();
  }

  private int literal(Value constant) {
    int[] known = ids.get(constant);
    if (known == null) {
      known = new int[] {declare(constant)};
      ids.put(constant, known);
    }
    return known[0];
  }

  private int declare(Value constant) {
    Type type = constant.type();
    if (type == Type.BOOL) {
      return module.boolConstant(constant.is(1));
    }
    return type.kind().bytes() == Long.BYTES
        ? module.wideConstant(shader.type(type), constant.bits())
        : module.constant(SpvOpConstant, shader.type(type), (int) constant.bits());
  }

  /** A floating-point constant that a driver which folds such wrongly cannot see to be one. */
  int hidden(Value constant) {
    Type bits = constant.type() == Type.F32 ? Type.I32 : Type.I64;
    int same =
        code.value(
            SpvOpBitwiseXor,
            shader.type(bits),
            literal(Value.constant(bits, constant.bits())),
            hiddenZero(bits, Quirk.FOLDS_ZERO));
    return code.value(SpvOpBitcast, shader.type(constant.type()), same);
  }

  /** A zero that a driver with a quirk cannot see to be one. For any other it is the constant. */
  int hiddenZero(Type type, Quirk quirk) {
    if (hiddenZerosBlock != code.block()) {
      hiddenZerosBlock = code.block();
      hiddenZeros.clear();
    }
    List<Object> key = List.of(type, quirk);
    Integer id = hiddenZeros.get(key);
    if (id == null) {
      int hidden = shader.hiddenZero(code);
      if (type != Type.I32) {
        hidden =
            code.value(
                type.isFloating() ? SpvOpConvertUToF : SpvOpUConvert, shader.type(type), hidden);
      }
      id = code.select(shader.type(type), shader.quirk(quirk), hidden, literal(Value.zero(type)));
      hiddenZeros.put(key, id);
    }
    return id;
  }
}
