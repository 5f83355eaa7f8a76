package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationIndex;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicStore;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpNot;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvScopeWorkgroup;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPrivate;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassWorkgroup;

import dev.merapi.translator.backend.spirv.module.Cell;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.program.Size;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Barriers, and votes: barriers that also tell the whole group whether any invocation has given up.
 *
 * <p>A vote goes through a word of shared memory. If the kernel's own arrays leave no room for one,
 * it borrows an element of theirs, which takes more barriers.
 */
final class Votes {
  /** What the flag holds if the group is not to begin. Votes use the next odd numbers. */
  private static final int VETO = 1;

  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private int flag;
  private int lastVote;

  /** The shared array to borrow from, if there is no room for a flag. */
  private final @Nullable Value lender;

  Votes(ShaderEmitter shader, Target target) {
    this.shader = shader;
    module = shader.module;
    Value last = null;
    long bytes = Integer.BYTES;
    for (Value root : shader.provenance.allRoots()) {
      Ops.SharedArray allocation = root.definedBy(Ops.SharedArray.class);
      if (allocation != null) {
        last = root;
        bytes += ArrayVariable.constantBytes(allocation);
      }
    }
    lender = bytes > target.sharedBytes() ? last : null;
  }

  void barrier(FunctionBuilder code, boolean ordersGlobalMemory) {
    shader.memoryModel.barrier(code, SpvScopeWorkgroup, ordersGlobalMemory);
  }

  /** Returns whether any invocation of the group has given up. */
  int vote(FunctionBuilder code, boolean ordersGlobalMemory) {
    int hasGivenUp = code.isNotZero(shader.status.loadSite(code));
    return lender == null
        ? throughFlag(code, hasGivenUp, ordersGlobalMemory)
        : throughLoan(code, hasGivenUp, ordersGlobalMemory, lender);
  }

  boolean hasRoomForFlag() {
    return lender == null;
  }

  void declareFlag() {
    if (flag == 0) {
      flag = module.variable(SpvStorageClassWorkgroup, module.intType());
      lastVote =
          module.variable(SpvStorageClassPrivate, module.intType(), module.intConstant(VETO));
      shader.reserveShared(Size.of(Integer.BYTES));
    }
  }

  /** Whether the entry point must call {@link #open} first. */
  boolean needsOpening() {
    return flag != 0;
  }

  /** Sets the flag, and returns whether the group is to go on; the first invocation decides. */
  int open(FunctionBuilder code, IntSupplier shouldStop) {
    int zero = module.intConstant(0);
    int veto = module.intConstant(VETO);
    int first = code.beginIf(isFirst(code));
    int verdict = code.select(module.intType(), shouldStop.getAsInt(), veto, zero);
    code.effect(
        SpvOpAtomicStore,
        flag,
        module.intConstant(SpvScopeWorkgroup),
        module.intConstant(SpvMemorySemanticsMaskNone),
        verdict);
    code.endIf(first);
    barrier(code, false);
    return code.test(SpvOpINotEqual, flagCell().atomic(module, code, SpvOpAtomicLoad), veto);
  }

  /**
   * The flag holds the number of the vote that failed, not a boolean: a fast invocation may already
   * be voting in the next one while a slow one reads the result of this.
   */
  private int throughFlag(FunctionBuilder code, int hasGivenUp, boolean ordersGlobalMemory) {
    declareFlag();
    int number = code.withConstant(SpvOpIAdd, code.integer(SpvOpLoad, lastVote), 2);
    code.effect(SpvOpStore, lastVote, number);
    int faulted = code.beginIf(hasGivenUp);
    flagCell().atomic(module, code, SpvOpAtomicExchange, number);
    code.endIf(faulted);
    barrier(code, ordersGlobalMemory);
    return code.test(SpvOpIEqual, flagCell().atomic(module, code, SpvOpAtomicLoad), number);
  }

  /** All who store to the cell between two barriers store the same bits. */
  private int throughLoan(
      FunctionBuilder code, int hasGivenUp, boolean ordersGlobalMemory, Value array) {
    ArrayVariable variable = shader.variable(array, code);
    Cell cell = variable.element(code, module.intConstant(0));
    int bitsType =
        module.intType(variable.elementsPerCell * array.type().kind().bytes() * Byte.SIZE);
    int no = module.zero(bitsType);
    int first = isFirst(code);
    barrier(code, ordersGlobalMemory);
    int borrowed = cell.load(code);
    barrier(code, false);
    storeIf(code, first, cell, code.value(SpvOpBitcast, cell.type(), no));
    barrier(code, false);
    storeIf(
        code,
        hasGivenUp,
        cell,
        code.value(SpvOpBitcast, cell.type(), code.value(SpvOpNot, bitsType, no)));
    barrier(code, false);
    int failed = code.test(SpvOpINotEqual, code.value(SpvOpBitcast, bitsType, cell.load(code)), no);
    barrier(code, false);
    storeIf(code, first, cell, borrowed);
    barrier(code, false);
    return failed;
  }

  private static void storeIf(FunctionBuilder code, int condition, Cell cell, int value) {
    int merge = code.beginIf(condition);
    cell.store(code, value);
    code.endIf(merge);
  }

  private int isFirst(FunctionBuilder code) {
    int index =
        code.integer(SpvOpLoad, module.builtIn(SpvBuiltInLocalInvocationIndex, module.intType()));
    return code.test(SpvOpIEqual, index, module.intConstant(0));
  }

  private Cell flagCell() {
    return new Cell(flag, module.intType(), SpvStorageClassWorkgroup, 0, 0);
  }
}
