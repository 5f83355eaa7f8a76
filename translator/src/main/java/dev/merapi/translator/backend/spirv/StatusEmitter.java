package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvMemoryAccessAlignedMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicCompareExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseOr;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertUToPtr;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvScopeDevice;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPhysicalStorageBuffer;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPrivate;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.program.Abi;
import java.util.ArrayList;
import java.util.List;

/**
 * The state of an invocation that gives up, and the status block in which that is reported.
 *
 * <p>Giving up only sets private variables and returns. The entry point then reports, so a check
 * costs a comparison and a branch, and the slow path exists once.
 */
final class StatusEmitter {
  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final List<Integer> operands = new ArrayList<>();
  private int site;
  private final int[] fuel = new int[2];

  StatusEmitter(ShaderEmitter shader) {
    this.shader = shader;
    module = shader.module;
  }

  /** The variable that holds zero, or one more than the index of the site that gave up. */
  int site() {
    if (site == 0) {
      site = counter(0);
    }
    return site;
  }

  int loadSite(FunctionBuilder code) {
    return code.integer(SpvOpLoad, site());
  }

  /** The variable for the bits of one of a fault's operands. */
  int operand(int index) {
    while (operands.size() <= index) {
      operands.add(module.variable(SpvStorageClassPrivate, module.intType(Long.SIZE)));
    }
    return operands.get(index);
  }

  /**
   * The variable that counts down to the next poll. Loops with barriers have their own, which is
   * the same throughout a group.
   */
  int fuel(boolean uniform) {
    int which = uniform ? 1 : 0;
    if (fuel[which] == 0) {
      fuel[which] = counter(Costs.POLL_INTERVAL);
    }
    return fuel[which];
  }

  private int counter(int initial) {
    return module.variable(SpvStorageClassPrivate, module.intType(), module.intConstant(initial));
  }

  private int pointer(FunctionBuilder code, int offset, int type) {
    int address = shader.parameters.pushed(code, Abi.STATUS_ADDRESS);
    if (offset != 0) {
      address =
          code.value(SpvOpIAdd, module.intType(Long.SIZE), address, module.longConstant(offset));
    }
    return code.value(
        SpvOpConvertUToPtr,
        module.pointerType(SpvStorageClassPhysicalStorageBuffer, type),
        address);
  }

  /** Reads a word of the status block. Unless it must be fresh, a cache may answer. */
  int word(FunctionBuilder code, int offset, boolean fresh) {
    int pointer = pointer(code, offset, module.intType());
    return fresh
        ? code.integer(SpvOpAtomicLoad, pointer, module.intConstant(SpvScopeDevice), relaxed())
        : code.integer(SpvOpLoad, pointer, SpvMemoryAccessAlignedMask, Integer.BYTES);
  }

  /** Whether the host wants a stop, or a fault has made further work pointless. */
  int shouldStop(FunctionBuilder code, boolean fresh) {
    return code.isNotZero(
        code.integer(SpvOpBitwiseOr, word(code, Abi.FAULT, fresh), word(code, Abi.STOP, fresh)));
  }

  /** Sets the stop word. */
  void stop(FunctionBuilder code) {
    int pointer = pointer(code, Abi.STOP, module.intType());
    code.effect(
        SpvOpStore, pointer, module.intConstant(1), SpvMemoryAccessAlignedMask, Integer.BYTES);
  }

  /** Writes the invocation's fault to the status block, if it has one and is the first. */
  void report(FunctionBuilder code) {
    int own = loadSite(code);
    int faulted = code.beginIf(code.isNotZero(own));
    // Looking first keeps millions of failed invocations from queueing for the exchange.
    int zero = module.intConstant(0);
    int unclaimed = code.beginIf(code.test(SpvOpIEqual, word(code, Abi.FAULT, true), zero));
    int number = code.integer(SpvOpIAdd, own, shader.parameters.pushed(code, Abi.SITE_BASE));
    int previous =
        code.integer(
            SpvOpAtomicCompareExchange,
            pointer(code, Abi.FAULT, module.intType()),
            module.intConstant(SpvScopeDevice),
            relaxed(),
            relaxed(),
            number,
            zero);
    if (!operands.isEmpty()) {
      int won = code.beginIf(code.test(SpvOpIEqual, previous, zero));
      int type = module.intType(Long.SIZE);
      for (int i = 0; i < operands.size(); i++) {
        int destination = pointer(code, Abi.FAULT_OPERANDS + i * Long.BYTES, type);
        code.effect(
            SpvOpStore,
            destination,
            code.value(SpvOpLoad, type, operands.get(i)),
            SpvMemoryAccessAlignedMask,
            Long.BYTES);
      }
      code.endIf(won);
    }
    code.endIf(unclaimed);
    code.endIf(faulted);
  }

  private int relaxed() {
    return module.intConstant(SpvMemorySemanticsMaskNone);
  }
}
