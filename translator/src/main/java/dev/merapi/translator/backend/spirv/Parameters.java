package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvDecorationBlock;
import static org.lwjgl.util.spvc.Spv.SpvDecorationOffset;
import static org.lwjgl.util.spvc.Spv.SpvMemoryAccessAlignedMask;
import static org.lwjgl.util.spvc.Spv.SpvOpAccessChain;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertUToPtr;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPhysicalStorageBuffer;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPushConstant;

import dev.merapi.translator.backend.spirv.module.ArrayIds;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.backend.spirv.module.Words;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Abi;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.Size;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Declares a shader's parameter block, and reads from it. {@link Abi} describes the layout. */
final class Parameters {
  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final Shader.Signature signature;

  /** From offsets to the types of what is there: in the push constants, and in a spilled block. */
  private final Map<Integer, Integer> pushed = new TreeMap<>();

  private final Map<Integer, Integer> spilled = new TreeMap<>();
  private final Map<Integer, Integer> pushedMembers = new HashMap<>();
  private final Map<Integer, Integer> spilledMembers = new HashMap<>();
  private final int pushConstants;
  private final int spillPointerType;
  private final int[] sizes;

  Parameters(ShaderEmitter shader, Shader.Signature signature) {
    this.shader = shader;
    this.signature = signature;
    module = shader.module;
    int address = module.intType(Long.SIZE);
    pushed.put(Abi.STATUS_ADDRESS, address);
    for (int offset = Abi.BASE_GROUP; offset < Abi.HEADER_BYTES; offset += Integer.BYTES) {
      pushed.put(offset, module.intType());
    }
    if (signature.spills()) {
      pushed.put(Abi.SPILL_ADDRESS, address);
    }
    placeArguments(signature.spills() ? spilled : pushed);
    pushConstants = module.variable(SpvStorageClassPushConstant, block(pushed, pushedMembers));
    spillPointerType =
        signature.spills()
            ? module.pointerType(
                SpvStorageClassPhysicalStorageBuffer, block(spilled, spilledMembers))
            : 0;
    sizes = new int[signature.sizeArguments()];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = module.specialisedSize(Abi.FIRST_SIZE_CONSTANT + i);
    }
  }

  private void placeArguments(Map<Integer, Integer> fields) {
    for (int i = 0; i < signature.arguments().size(); i++) {
      Argument argument = signature.arguments().get(i);
      // Not the argument's type, since a double may have been lowered to its bits.
      Type type = shader.body.parameters().get(i).type();
      if (argument.offset() != Argument.ABSENT) {
        fields.put(
            argument.offset(),
            shader.type(type.isArray() ? Type.I64 : type == Type.BOOL ? Type.I32 : type));
      }
      if (argument.lengthOffset() != Argument.ABSENT) {
        fields.put(argument.lengthOffset(), module.intType());
      }
    }
  }

  private int block(Map<Integer, Integer> fields, Map<Integer, Integer> members) {
    Words types = new Words();
    for (Map.Entry<Integer, Integer> field : fields.entrySet()) {
      members.put(field.getKey(), types.size());
      types.append(field.getValue());
    }
    int block = module.distinctType(SpvOpTypeStruct, types.toArray());
    module.decorate(block, SpvDecorationBlock);
    int member = 0;
    for (int offset : fields.keySet()) {
      module.decorateMember(block, member++, SpvDecorationOffset, offset);
    }
    return block;
  }

  /** Reads the push constant at this offset. */
  int pushed(FunctionBuilder code, int offset) {
    int type = Objects.requireNonNull(pushed.get(offset));
    int member = module.intConstant(Objects.requireNonNull(pushedMembers.get(offset)));
    int pointerType = module.pointerType(SpvStorageClassPushConstant, type);
    return code.value(
        SpvOpLoad, type, code.value(SpvOpAccessChain, pointerType, pushConstants, member));
  }

  private int read(FunctionBuilder code, int offset) {
    if (!signature.spills()) {
      return pushed(code, offset);
    }
    int type = Objects.requireNonNull(spilled.get(offset));
    int member = module.intConstant(Objects.requireNonNull(spilledMembers.get(offset)));
    int block = code.value(SpvOpConvertUToPtr, spillPointerType, pushed(code, Abi.SPILL_ADDRESS));
    int pointerType = module.pointerType(SpvStorageClassPhysicalStorageBuffer, type);
    int pointer = code.value(SpvOpAccessChain, pointerType, block, member);
    return code.value(
        SpvOpLoad, type, pointer, SpvMemoryAccessAlignedMask, Long.BYTES - offset % Long.BYTES);
  }

  /** Reads an argument, as the ids that {@link Values} holds for it. */
  int[] argument(FunctionBuilder code, int index) {
    if (index < sizes.length) {
      return new int[] {sizes[index]};
    }
    Argument argument = signature.arguments().get(index);
    int value = read(code, argument.offset());
    if (argument.type().isArray()) {
      boolean measured = argument.lengthOffset() != Argument.ABSENT;
      int length = measured ? read(code, argument.lengthOffset()) : module.intConstant(0);
      return ArrayIds.global(module, value, length).toArray();
    }
    return new int[] {argument.type() == Type.BOOL ? code.isNotZero(value) : value};
  }

  /** The constant, perhaps specialised, for a size whose factor is one if it has an argument. */
  int constant(Size size) {
    return size.isConstant() ? module.intConstant((int) size.factor()) : sizes[size.argument()];
  }
}
