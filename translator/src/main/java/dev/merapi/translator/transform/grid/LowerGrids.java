package dev.merapi.translator.transform.grid;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.transform.simplify.DeadCode;
import java.util.HashSet;
import java.util.Set;

/**
 * Finishes the DISPATCH of each grid kernel.
 *
 * <p>Input: such a dispatch holds a GRID; its shared arrays count as zeroed, its wide accesses may
 * be unaligned, and its invocations may lie beyond the grid.
 *
 * <p>Output: none of that is left, and each subgroup operation says whether it is divergent. A
 * kernel with barriers checks on the host that the grid is whole groups. One whose wide accesses
 * depend on host values has a second dispatch for when these are not aligned.
 */
public final class LowerGrids extends Rewriter {
  private static final Fault PARTIAL_GROUP =
      new Fault(
          "java.lang.IllegalArgumentException",
          "A kernel with barriers needs whole groups, but "
              + Fault.ARGUMENT
              + " invocations are no multiple of the local size "
              + Fault.ARGUMENT,
          "II");

  private LowerGrids() {}

  /**
   * Lowers every grid kernel in a function.
   *
   * @throws TranslationException if invocations may fail to meet where they must
   */
  public static Function apply(Function function) {
    return function.body().contains(Opcode.GRID)
        ? DeadCode.remove(new LowerGrids().run(function))
        : function;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (instruction instanceof Ops.Dispatch dispatch) {
      for (Instruction inner : dispatch.body().instructions()) {
        if (inner instanceof Ops.Grid header) {
          lower(new GridKernel(dispatch, header));
          return;
        }
      }
    }
    copy(instruction);
  }

  private void lower(GridKernel kernel) {
    for (int axis = 0; axis < 3 && kernel.meeting != null; axis++) {
      Value size = map(kernel.header.invocations(axis));
      Value groupSize = map(kernel.groupSize(axis));
      builder.at(kernel.meeting);
      builder.check(
          builder.eq(builder.emit(Opcode.REM, size, groupSize), Value.of(0)),
          PARTIAL_GROUP,
          size,
          groupSize);
    }
    builder.at(kernel.dispatch.position());
    WideAccesses wide = new WideAccesses(kernel);
    Value aligned = Value.TRUE;
    Set<Value> conditions = new HashSet<>();
    for (WideAccesses.Assumption assumption : wide.assumptions) {
      Value holds = GridBody.isMultiple(builder, map(assumption.value()), assumption.factor());
      aligned = conditions.add(holds) ? builder.and(aligned, holds) : aligned;
    }
    builder.ifElse(
        aligned,
        () -> new GridBody(this, kernel, wide, true).dispatch(),
        () -> new GridBody(this, kernel, wide, false).dispatch());
  }
}
