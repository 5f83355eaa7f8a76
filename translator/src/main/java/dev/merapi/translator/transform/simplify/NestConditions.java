package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.UseCounts;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Turns {@code if (a && b) x} into {@code if (a) if (b) x}, and likewise for {@code ||}, where the
 * right side loads an element. That is then still at hand in {@code x}.
 *
 * <p>A branch is copied only if it does nothing but leave.
 */
public final class NestConditions extends Rewriter {
  /** The instructions that only compute the condition of the IF right after them. */
  private final Set<Instruction> absorbed = new NodeSet<>();

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final UseCounts uses;

  private NestConditions(Function function) {
    uses = new UseCounts(function.body().instructions());
    plan(function.body());
  }

  /** The rewritten function, or the same one if it has no such condition. */
  public static Function apply(Function function) {
    NestConditions pass = new NestConditions(function);
    return pass.absorbed.isEmpty() ? function : pass.run(function);
  }

  private void plan(Region region) {
    List<Instruction> code = region.instructions();
    for (int i = code.size() - 1; i >= 0; i--) {
      Instruction instruction = code.get(i);
      if (instruction instanceof Ops.If branch && !absorbed.contains(branch)) {
        boolean yes = branch.then().leading().isEmpty();
        boolean no = branch.otherwise().leading().isEmpty();
        if (summaries.of(branch).has(Opcode.LOAD)) {
          absorb(branch.condition(), code.subList(0, i), yes, no);
        }
      }
      instruction.regions().forEach(this::plan);
    }
  }

  /**
   * Absorbs the last instruction of some code, if it gives the condition.
   *
   * @param yes whether the code for a true condition may be copied, and likewise {@code no}
   */
  private void absorb(Value condition, List<Instruction> before, boolean yes, boolean no) {
    Instruction last = before.isEmpty() ? null : before.get(before.size() - 1);
    if (last == null || !last.results().equals(List.of(condition)) || uses.of(condition) > 1) {
      return;
    }
    List<Instruction> earlier = before.subList(0, before.size() - 1);
    if (last.opcode() == Opcode.NOT) {
      absorb(last.operand(0), earlier, no, yes);
      if (absorbed.contains(last.operand(0).definition())) {
        absorbed.add(last);
      }
      return;
    }
    if (!(last instanceof Ops.If branch) || !summaries.of(branch).has(Opcode.LOAD)) {
      return;
    }
    PartialValues.Choice choice = PartialValues.choice(condition);
    for (int side = 0; choice != null && side < 2; side++) {
      Value outcome = side == 0 ? choice.yes() : choice.no();
      if (outcome.isConstant()
          && (outcome.is(1) ? yes : no)
          && branch.side(side == 0).leading().isEmpty()) {
        Region other = branch.side(side != 0);
        absorbed.add(branch);
        absorb(branch.condition(), earlier, side == 0, side == 1);
        absorb(other.terminator().operand(0), other.leading(), yes, no);
        return;
      }
    }
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (absorbed.contains(instruction)) {
      return;
    }
    if (!(instruction instanceof Ops.If branch)
        || !absorbed.contains(branch.condition().definition())) {
      copy(instruction);
      return;
    }
    bind(
        instruction.results(),
        branch(
            branch.condition(),
            () -> inline(branch.then(), List.of()),
            () -> inline(branch.otherwise(), List.of())));
  }

  private List<Value> branch(Value condition, Supplier<List<Value>> yes, Supplier<List<Value>> no) {
    Instruction test = condition.definition();
    if (test == null || !absorbed.contains(test)) {
      return builder.choose(map(condition), yes, no);
    }
    return test instanceof Ops.If inner
        ? branch(
            inner.condition(),
            () -> side(inner.then(), yes, no),
            () -> side(inner.otherwise(), yes, no))
        : branch(test.operand(0), no, yes);
  }

  private List<Value> side(Region region, Supplier<List<Value>> yes, Supplier<List<Value>> no) {
    visit(region.leading());
    return builder.isTerminated() ? List.of() : branch(region.terminator().operand(0), yes, no);
  }
}
