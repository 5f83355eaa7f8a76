package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets independent library functions share one branch, which costs a GPU as much as half an
 * exponential. They come in runs wherever an invocation does several iterations.
 *
 * <p>Input: lowered code.
 *
 * <p>Output: a run of rare branches, none of whose results is used before the last, is one IF on
 * all their conditions, with the original branches on its rare side.
 */
final class MergeRareBranches extends Rewriter {
  /** Each waiting branch keeps its operands in registers. */
  private static final int LONGEST_RUN = 4;

  private final List<Ops.If> waiting = new ArrayList<>();

  private MergeRareBranches() {}

  static Function apply(Function function) {
    int branches = 0;
    for (Instruction instruction : function.body().flatten()) {
      branches += isRareBranch(instruction) ? 1 : 0;
    }
    return branches < 2 ? function : new MergeRareBranches().runInPlace(function);
  }

  /** Whether this yields a value that is at hand, or else calls the library for one. */
  static boolean isRareBranch(Instruction instruction) {
    if (!(instruction instanceof Ops.If branch) || instruction.results().size() != 1) {
      return false;
    }
    Region common = branch.then();
    Region rare = branch.otherwise();
    // A quirk is decided before the shader runs, and may well be decided for the call.
    return branch.condition().definedBy(Opcode.QUIRK) == null
        && common.leading().isEmpty()
        && common.yields()
        && rare.leading().size() == 1
        && rare.yields()
        && rare.leading().get(0).attribute() instanceof Function callee
        && callee.name().startsWith(LowerLibrary.OUT_OF_LINE);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    boolean rare = isRareBranch(instruction);
    boolean leavesRegion = instruction.opcode().isTerminator() || !instruction.regions().isEmpty();
    if ((leavesRegion && !rare) || waiting.size() == LONGEST_RUN || usesWaiting(instruction)) {
      release();
      builder.at(instruction.position());
    }
    if (rare) {
      waiting.add((Ops.If) instruction);
    } else {
      copy(instruction);
    }
  }

  private boolean usesWaiting(Instruction instruction) {
    for (Ops.If branch : waiting) {
      if (uses(instruction, branch.result())) {
        return true;
      }
    }
    return false;
  }

  private static boolean uses(Instruction instruction, Value value) {
    for (Region region : instruction.regions()) {
      for (Instruction inner : region.instructions()) {
        if (inner.operands().contains(value)) {
          return true;
        }
      }
    }
    return instruction.operands().contains(value);
  }

  private void release() {
    List<Ops.If> run = List.copyOf(waiting);
    waiting.clear();
    if (run.size() < 2) {
      copyAll(run);
      return;
    }
    Value allCommon = Value.TRUE;
    List<Value> common = new ArrayList<>();
    for (Ops.If branch : run) {
      allCommon = builder.and(allCommon, map(branch.condition()));
      common.add(map(branch.then().terminator().operand(0)));
    }
    List<Value> results = builder.ifElse(allCommon, () -> common, () -> copyAll(run));
    for (int i = 0; i < run.size(); i++) {
      bind(run.get(i).result(), results.get(i));
    }
  }

  private List<Value> copyAll(List<Ops.If> branches) {
    List<Value> results = new ArrayList<>();
    for (Ops.If branch : branches) {
      copy(branch);
      results.add(map(branch.result()));
    }
    return results;
  }
}
