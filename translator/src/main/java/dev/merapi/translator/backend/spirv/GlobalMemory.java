package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvDecorationArrayStride;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBlock;
import static org.lwjgl.util.spvc.Spv.SpvDecorationCoherent;
import static org.lwjgl.util.spvc.Spv.SpvDecorationNonWritable;
import static org.lwjgl.util.spvc.Spv.SpvDecorationOffset;
import static org.lwjgl.util.spvc.Spv.SpvDecorationRestrict;
import static org.lwjgl.util.spvc.Spv.SpvOpAccessChain;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertUToPtr;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeRuntimeArray;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPhysicalStorageBuffer;

import dev.merapi.translator.backend.spirv.module.Cell;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.program.Argument;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes pointers into the arrays that a shader is given by address. */
final class GlobalMemory {
  /** What a driver is told about an array. */
  enum Sharing {
    /** Nothing writes it while the shader runs, so loads may be moved and cached freely. */
    UNCHANGING,
    ORDINARY,
    /** One invocation may read, after a barrier, what another wrote. */
    COHERENT
  }

  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final Map<Value, Sharing> sharing = new HashMap<>();

  /** Pointer types of blocks, by their content, stride and sharing. */
  private final Map<List<Integer>, Integer> blocks = new HashMap<>();

  GlobalMemory(ShaderEmitter shader, BitSet unchanging) {
    this.shader = shader;
    module = shader.module;
    boolean ordered = ordersGlobalMemory(shader.body);
    for (int i = 0; i < shader.body.parameters().size(); i++) {
      Argument argument = shader.signature.arguments().get(i);
      boolean coherent = ordered && argument.reads() && argument.writes();
      sharing.put(
          shader.body.parameters().get(i),
          unchanging.get(i) ? Sharing.UNCHANGING : coherent ? Sharing.COHERENT : Sharing.ORDINARY);
    }
  }

  private static boolean ordersGlobalMemory(Function body) {
    for (Instruction instruction : body.body().flatten()) {
      boolean lanesMeet =
          instruction.attribute() instanceof SubgroupOperation operation
              && operation.action() == SubgroupOperation.Action.BARRIER;
      if (lanesMeet
          || instruction.opcode() == Opcode.FENCE
          || (instruction instanceof Ops.Barrier barrier && barrier.isFull())) {
        return true;
      }
    }
    return false;
  }

  /** The most cautious sharing of the arguments that an array may come from. */
  Sharing sharing(Value array) {
    Sharing result = Sharing.UNCHANGING;
    for (Value root : shader.provenance.roots(array)) {
      Sharing own = sharing.getOrDefault(root, result);
      result = own.compareTo(result) > 0 ? own : result;
    }
    return result;
  }

  /**
   * An element, by an access chain, which drivers make their cheapest addressing of. The form is
   * the one that {@link Code#spirvForHugeArrays} looks for.
   */
  Cell element(FunctionBuilder code, int address, int index, int type, int bytes, Sharing sharing) {
    int block = code.value(SpvOpConvertUToPtr, blockPointer(type, bytes, sharing), address);
    return cell(code, type, bytes, 0, block, module.intConstant(0), index);
  }

  /** Whatever is at an address that is a multiple of {@code alignment}. */
  Cell at(FunctionBuilder code, int address, int type, int alignment, Sharing sharing) {
    int block = code.value(SpvOpConvertUToPtr, blockPointer(type, 0, sharing), address);
    return cell(code, type, alignment, 0, block, module.intConstant(0));
  }

  /** The word that holds the byte at an address. */
  Cell wordAround(FunctionBuilder code, int address, Sharing sharing) {
    int aligned =
        code.value(
            SpvOpBitwiseAnd,
            module.intType(Long.SIZE),
            address,
            module.longConstant(-Integer.BYTES));
    int within =
        code.withConstant(SpvOpBitwiseAnd, code.integer(SpvOpUConvert, address), Integer.BYTES - 1);
    int block = code.value(SpvOpConvertUToPtr, blockPointer(module.intType(), 0, sharing), aligned);
    int shift = code.withConstant(SpvOpIMul, within, Byte.SIZE);
    return cell(code, module.intType(), Integer.BYTES, shift, block, module.intConstant(0));
  }

  /** The address of an element, computed in 64 bits. */
  int address(FunctionBuilder code, int address, int index, int bytes) {
    int wide = module.intType(Long.SIZE);
    int offset =
        code.value(
            SpvOpIMul, wide, code.value(SpvOpUConvert, wide, index), module.longConstant(bytes));
    return code.value(SpvOpIAdd, wide, address, offset);
  }

  private Cell cell(FunctionBuilder code, int type, int alignment, int shift, int... chain) {
    int pointerType = module.pointerType(SpvStorageClassPhysicalStorageBuffer, type);
    return new Cell(
        code.value(SpvOpAccessChain, pointerType, chain),
        type,
        SpvStorageClassPhysicalStorageBuffer,
        alignment,
        shift);
  }

  /**
   * A pointer to a block that holds an array of {@code type}, or just one if the stride is zero.
   */
  private int blockPointer(int type, int stride, Sharing sharing) {
    List<Integer> key = List.of(type, stride, sharing.ordinal());
    Integer pointer = blocks.get(key);
    if (pointer == null) {
      int content = type;
      if (stride != 0) {
        content = module.distinctType(SpvOpTypeRuntimeArray, type);
        module.decorate(content, SpvDecorationArrayStride, stride);
      }
      int block = module.distinctType(SpvOpTypeStruct, content);
      module.decorate(block, SpvDecorationBlock);
      module.decorateMember(block, 0, SpvDecorationOffset, 0);
      if (sharing == Sharing.UNCHANGING) {
        module.decorateMember(block, 0, SpvDecorationNonWritable);
        module.decorateMember(block, 0, SpvDecorationRestrict);
      } else if (sharing == Sharing.COHERENT && !shader.memoryModel.isVulkan) {
        module.decorateMember(block, 0, SpvDecorationCoherent);
      }
      pointer = module.pointerType(SpvStorageClassPhysicalStorageBuffer, block);
      blocks.put(key, pointer);
    }
    return pointer;
  }
}
