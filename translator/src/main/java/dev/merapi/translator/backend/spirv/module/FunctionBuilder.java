package dev.merapi.translator.backend.spirv.module;

import static org.lwjgl.util.spvc.Spv.SpvFunctionControlMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvLoopControlMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvOpBranch;
import static org.lwjgl.util.spvc.Spv.SpvOpBranchConditional;
import static org.lwjgl.util.spvc.Spv.SpvOpExtInst;
import static org.lwjgl.util.spvc.Spv.SpvOpFunction;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionEnd;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionParameter;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLabel;
import static org.lwjgl.util.spvc.Spv.SpvOpLoopMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpPhi;
import static org.lwjgl.util.spvc.Spv.SpvOpSelect;
import static org.lwjgl.util.spvc.Spv.SpvOpSelectionMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeFunction;
import static org.lwjgl.util.spvc.Spv.SpvOpUnreachable;
import static org.lwjgl.util.spvc.Spv.SpvOpVariable;
import static org.lwjgl.util.spvc.Spv.SpvSelectionControlMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassFunction;

import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Writes one SPIR-V function, a block at a time. Methods take and return ids. */
public final class FunctionBuilder {
  private static final int NO_BLOCK = 0;

  public final ModuleBuilder module;
  public final Depth branches = new Depth();
  public final Depth loops = new Depth();

  private final int[] parameters;

  /** The signature and the variables, which must precede all code. */
  private final Words head = new Words();

  private final Words body = new Words();
  private int block;

  public FunctionBuilder(ModuleBuilder module, int id, int resultType, int... parameterTypes) {
    this.module = module;
    int type = module.type(SpvOpTypeFunction, Words.join(resultType, parameterTypes));
    head.add(SpvOpFunction, resultType, id, SpvFunctionControlMaskNone, type);
    parameters = new int[parameterTypes.length];
    for (int i = 0; i < parameters.length; i++) {
      parameters[i] = module.newId();
      head.add(SpvOpFunctionParameter, parameterTypes[i], parameters[i]);
    }
    block = module.newId();
    head.add(SpvOpLabel, block);
  }

  public int[] parameters() {
    return parameters;
  }

  public int variable(int type) {
    int pointer = module.pointerType(SpvStorageClassFunction, type);
    int id = module.newId();
    head.add(SpvOpVariable, pointer, id, SpvStorageClassFunction);
    return id;
  }

  /** Adds an instruction that has a result. */
  public int value(int opcode, int type, int... operands) {
    int id = module.newId();
    body.addValue(opcode, type, id, operands);
    return id;
  }

  /** Adds an instruction that has no result and does not end the block. */
  public void effect(int opcode, int... operands) {
    body.add(opcode, operands);
  }

  public int glsl(Glsl instruction, int type, int... operands) {
    int[] which = {module.instructionSet(Glsl.SET_NAME), instruction.number};
    return value(SpvOpExtInst, type, Words.join(which, operands));
  }

  /** Adds an instruction whose result is a boolean. */
  public int test(int opcode, int... operands) {
    return value(opcode, module.boolType(), operands);
  }

  /** Adds an instruction whose result is a 32-bit integer. */
  public int integer(int opcode, int... operands) {
    return value(opcode, module.intType(), operands);
  }

  /** Adds an instruction on a 32-bit integer and a constant. */
  public int withConstant(int opcode, int operand, int constant) {
    return integer(opcode, operand, module.intConstant(constant));
  }

  public int isNotZero(int integer) {
    return test(SpvOpINotEqual, integer, module.intConstant(0));
  }

  public int select(int type, int condition, int ifTrue, int ifFalse) {
    return value(SpvOpSelect, type, condition, ifTrue, ifFalse);
  }

  /** Whether a block is open: false between a terminator and the next {@link #begin}. */
  public boolean isReachable() {
    return block != NO_BLOCK;
  }

  public int block() {
    return block;
  }

  public void begin(int label) {
    body.add(SpvOpLabel, label);
    block = label;
  }

  public void terminate(int opcode, int... operands) {
    body.add(opcode, operands);
    block = NO_BLOCK;
  }

  public void branch(int label) {
    terminate(SpvOpBranch, label);
  }

  /** Begins code that runs only if {@code condition} holds; give the result to {@link #endIf}. */
  public int beginIf(int condition) {
    int then = module.newId();
    int merge = module.newId();
    effect(SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    terminate(SpvOpBranchConditional, condition, then, merge);
    begin(then);
    branches.enter();
    return merge;
  }

  public void endIf(int merge) {
    branches.leave();
    if (isReachable()) {
      branch(merge);
    }
    begin(merge);
  }

  /**
   * Runs one of two pieces of code, and returns the values of the one that ran. A piece that ends
   * its block gives none; if both do, so does the whole.
   */
  public int[] ifElse(
      int condition, int control, int[] types, Supplier<int[]> yes, Supplier<int[]> no) {
    int[] starts = {module.newId(), module.newId()};
    int merge = module.newId();
    effect(SpvOpSelectionMerge, merge, control);
    terminate(SpvOpBranchConditional, condition, starts[0], starts[1]);
    int[] ends = new int[2];
    int[][] values = new int[2][];
    for (int side = 0; side < 2; side++) {
      begin(starts[side]);
      branches.enter();
      values[side] = (side == 0 ? yes : no).get();
      branches.leave();
      ends[side] = block;
      if (isReachable()) {
        branch(merge);
      }
    }
    begin(merge);
    if (ends[0] == NO_BLOCK && ends[1] == NO_BLOCK) {
      terminate(SpvOpUnreachable);
    }
    if (ends[0] == NO_BLOCK || ends[1] == NO_BLOCK) {
      return values[ends[0] == NO_BLOCK ? 1 : 0];
    }
    int[] results = values[0].clone();
    for (int i = 0; i < types.length; i++) {
      if (values[0][i] != values[1][i]) {
        results[i] = value(SpvOpPhi, types[i], values[0][i], ends[0], values[1][i], ends[1]);
      }
    }
    return results;
  }

  /** Runs code on one carried value at least once, and returns the last value. */
  public int doWhile(int type, int initial, IntFunction<Repetition> step) {
    int entry = block;
    int header = module.newId();
    int start = module.newId();
    int latch = module.newId();
    int merge = module.newId();
    branch(header);
    begin(header);
    LoopPhi carried = loopPhi(type, initial, entry, latch);
    effect(SpvOpLoopMerge, merge, latch, SpvLoopControlMaskNone);
    branch(start);
    begin(start);
    Repetition repetition = step.apply(carried.id());
    setBackEdge(carried, repetition.next());
    branch(latch);
    begin(latch);
    terminate(SpvOpBranchConditional, repetition.again(), header, merge);
    begin(merge);
    return repetition.next();
  }

  /** Adds a loop header's phi, whose value on the back edge is given later. */
  public LoopPhi loopPhi(int type, int initial, int entryBlock, int continueBlock) {
    int id = value(SpvOpPhi, type, initial, entryBlock, initial, continueBlock);
    return new LoopPhi(id, body.size() - 2);
  }

  public void setBackEdge(LoopPhi phi, int value) {
    body.set(phi.backEdgeWord(), value);
  }

  /** Adds the function to its module. */
  public void finish() {
    head.append(body);
    head.add(SpvOpFunctionEnd);
    module.addFunction(head);
  }

  /** Follows the nesting of one kind of construct. */
  public static final class Depth {
    private int current;
    public int deepest;

    void enter() {
      add(1);
    }

    void leave() {
      add(-1);
    }

    public void add(int levels) {
      current += levels;
      deepest = Math.max(deepest, current);
    }

    /** Counts a function that is called here, as drivers inline it. */
    public void call(Depth callee) {
      deepest = Math.max(deepest, current + callee.deepest);
    }
  }

  public record LoopPhi(int id, int backEdgeWord) {}

  /** What a step of {@link #doWhile} gives: the carried value, and whether to go on. */
  public record Repetition(int next, int again) {}
}
