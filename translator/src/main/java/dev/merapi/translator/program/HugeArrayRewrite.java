package dev.merapi.translator.program;

import static org.lwjgl.util.spvc.Spv.SpvDecorationArrayStride;
import static org.lwjgl.util.spvc.Spv.SpvOpAccessChain;
import static org.lwjgl.util.spvc.Spv.SpvOpCodeMask;
import static org.lwjgl.util.spvc.Spv.SpvOpConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertUToPtr;
import static org.lwjgl.util.spvc.Spv.SpvOpDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeInt;
import static org.lwjgl.util.spvc.Spv.SpvOpTypePointer;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvWordCountShift;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Rewrites a module so that it is right for arrays of any size.
 *
 * <p>An access chain is the fastest way to an element, but a driver may compute its offset in 32
 * bits. Each chain into an array therefore becomes a 64-bit addition to the array's address and a
 * chain to element 0. This works on the binary so that it serves stored programs too.
 */
final class HugeArrayRewrite {
  private static final int HEADER_WORDS = 5;
  private static final int ID_BOUND = 3;

  /** An upper bound on how many times its own size an instruction grows to. */
  private static final int GROWTH = 6;

  private final int[] module;
  private final IntBuffer out;

  /** By id: the element size of an array type, of its block, and of a pointer type to that. */
  private final int[] strides;

  /** By id: where the instruction is that made this pointer from an address. */
  private final int[] conversions;

  /** By element size: its id as a 64-bit constant. */
  private final Map<Integer, Integer> strideConstants = new LinkedHashMap<>();

  private int longType;
  private int nextId;

  private HugeArrayRewrite(int[] module) {
    this.module = module;
    out = IntBuffer.allocate(GROWTH * module.length);
    nextId = module[ID_BOUND];
    strides = new int[nextId];
    conversions = new int[nextId];
  }

  static int[] rewrite(int[] module) {
    return new HugeArrayRewrite(module).rewrite();
  }

  private int[] rewrite() {
    out.put(module, 0, HEADER_WORDS);
    for (int at = HEADER_WORDS; at < module.length; at += size(at)) {
      if (opcode(at) == SpvOpAccessChain && conversions[module[at + 3]] != 0) {
        addInSixtyFourBits(at);
      } else {
        out.put(module, at, size(at));
        note(at);
      }
    }
    out.put(ID_BOUND, nextId);
    return Arrays.copyOf(out.array(), out.position());
  }

  private void note(int at) {
    switch (opcode(at)) {
      case SpvOpDecorate -> {
        if (module[at + 2] == SpvDecorationArrayStride) {
          strides[module[at + 1]] = module[at + 3];
          strideConstants.putIfAbsent(module[at + 3], nextId++);
        }
      }
      case SpvOpTypeInt -> {
        if (module[at + 2] == Long.SIZE) {
          longType = module[at + 1];
          strideConstants.forEach((stride, id) -> add(SpvOpConstant, longType, id, stride, 0));
        }
      }
      case SpvOpTypeStruct -> strides[module[at + 1]] = strides[module[at + 2]];
      case SpvOpTypePointer -> strides[module[at + 1]] = strides[module[at + 3]];
      case SpvOpConvertUToPtr ->
          conversions[module[at + 2]] = strides[module[at + 1]] == 0 ? 0 : at;
      default -> {}
    }
  }

  /** Replaces the chain (type, result, block pointer, 0, index). */
  private void addInSixtyFourBits(int at) {
    int conversion = conversions[module[at + 3]];
    int pointerType = module[conversion + 1];
    int stride = Objects.requireNonNull(strideConstants.get(strides[pointerType]));
    int index = value(SpvOpUConvert, longType, module[at + 5]);
    int offset = value(SpvOpIMul, longType, index, stride);
    int address = value(SpvOpIAdd, longType, module[conversion + 3], offset);
    int pointer = value(SpvOpConvertUToPtr, pointerType, address);
    int zero = module[at + 4];
    add(SpvOpAccessChain, module[at + 1], module[at + 2], pointer, zero, zero);
  }

  private int value(int opcode, int type, int... operands) {
    out.put((operands.length + 3) << SpvWordCountShift | opcode)
        .put(type)
        .put(nextId)
        .put(operands);
    return nextId++;
  }

  private void add(int opcode, int... operands) {
    out.put((operands.length + 1) << SpvWordCountShift | opcode).put(operands);
  }

  private int opcode(int at) {
    return module[at] & SpvOpCodeMask;
  }

  private int size(int at) {
    return module[at] >>> SpvWordCountShift;
  }
}
