package dev.merapi.translator.backend.spirv.module;

import static org.lwjgl.util.spvc.Spv.SpvMemoryAccessAlignedMask;
import static org.lwjgl.util.spvc.Spv.SpvMemoryAccessNonPrivatePointerMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvScopeDevice;
import static org.lwjgl.util.spvc.Spv.SpvScopeWorkgroup;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassWorkgroup;

/**
 * The unit of memory that holds an array's element.
 *
 * @param type the type that {@code pointer} points to
 * @param alignment of the pointer in bytes, or zero outside global memory
 * @param shift the id of the element's first bit in a word that it shares with others, or zero
 */
public record Cell(int pointer, int type, int storageClass, int alignment, int shift) {
  public boolean isPacked() {
    return shift != 0;
  }

  public boolean isShared() {
    return storageClass == SpvStorageClassWorkgroup;
  }

  public int load(FunctionBuilder code) {
    return code.value(SpvOpLoad, type, withAccess(code, pointer));
  }

  public void store(FunctionBuilder code, int value) {
    code.effect(SpvOpStore, withAccess(code, pointer, value));
  }

  /** Adds a relaxed atomic instruction; {@code operands} are those after the semantics. */
  public int atomic(ModuleBuilder module, FunctionBuilder code, int opcode, int... operands) {
    int scope = module.intConstant(isShared() ? SpvScopeWorkgroup : SpvScopeDevice);
    int[] head = {pointer, scope, module.intConstant(SpvMemorySemanticsMaskNone)};
    return code.value(opcode, type, Words.join(head, operands));
  }

  /** The operands of a load or a store, followed by those that describe the access. */
  public int[] withAccess(FunctionBuilder code, int... operands) {
    boolean seenByOthers = code.module.hasVulkanMemoryModel() && (isShared() || alignment != 0);
    int mask = seenByOthers ? SpvMemoryAccessNonPrivatePointerMask : 0;
    if (alignment != 0) {
      return Words.join(operands, mask | SpvMemoryAccessAlignedMask, alignment);
    }
    return seenByOthers ? Words.join(operands, mask) : operands;
  }
}
