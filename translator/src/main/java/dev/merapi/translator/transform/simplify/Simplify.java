package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Applies what a forward walk can know.
 *
 * <p>Output: a join that always holds one value, a condition decided by an enclosing branch or an
 * earlier check, and a read of a value that is still at hand are replaced. A branch that only
 * throws is a CHECK, and one that does little is a SELECT. Where one side of an IF leaves, the
 * other side's code follows the IF. What this makes unused is left for {@link DeadCode}.
 */
public final class Simplify extends Rewriter {
  /** The most instructions that are run needlessly to save a branch. */
  private static final int SPECULATED = 8;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Facts facts = new Facts();
  private final Copies copies;
  private KnownMemory memory;

  private Simplify(Function function) {
    copies = new Copies(function);
    memory = new KnownMemory(new Aliases(function));
  }

  public static Function apply(Function function) {
    return new Simplify(function).runInPlace(function);
  }

  @Override
  public Value map(Value value) {
    Value mapped = super.map(copies.original(value));
    return mapped.type() == Type.BOOL ? facts.resolve(mapped) : mapped;
  }

  @Override
  public Region rewriteRegion(Region region) {
    int mark = facts.mark();
    KnownMemory outside = memory;
    memory = outside.copy();
    Region rewritten = super.rewriteRegion(region);
    memory = outside;
    facts.forget(mark);
    return rewritten;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    switch (instruction.opcode()) {
      case IF -> branch((Ops.If) instruction);
      case LOAD, ROW, GET_FIELD, GET_STATIC -> read(instruction);
      case STORE, PUT_FIELD, PUT_STATIC -> write(instruction);
      case REDUCED -> {
        // A number's marker speaks of a loop's parameter, and goes when that does.
        Value marked = map(((Ops.Reduced) instruction).value());
        if (marked.type().isReference() || (marked.definition() == null && !marked.isConstant())) {
          copy(instruction);
        } else {
          bind(instruction.result(), marked);
        }
      }
      case CHECK -> {
        copy(instruction);
        facts.assume(map(((Ops.Check) instruction).condition()), true);
      }
      default -> {
        Opcode.Effect effect = instruction.opcode().effect();
        if (effect == Opcode.Effect.WRITES || effect == Opcode.Effect.REGIONS) {
          memory.forget(summaries.of(instruction));
        }
        copy(instruction);
      }
    }
  }

  private void read(Instruction read) {
    List<Value> place = map(read.operands());
    Value known = memory.find(read, place);
    if (known != null) {
      bind(read.result(), known);
      return;
    }
    copy(read);
    memory.remember(read, place, map(read.result()));
  }

  private void write(Instruction write) {
    copy(write);
    List<Value> operands = map(write.operands());
    boolean readsBack;
    if (write.attribute() instanceof Member field) {
      memory.forget(summaries.of(write));
      readsBack = !"ZBCS".contains(field.descriptor());
    } else {
      memory.forget((Ops.Store) write, operands.get(0), operands.get(1));
      // Each update of a @Reduce array must keep its own load, to be recognised.
      readsBack =
          operands.get(0).type().kind().bytes() >= Integer.BYTES
              && Aliases.marker(((Ops.Store) write).array()) == null;
    }
    int last = operands.size() - 1;
    if (readsBack) {
      memory.remember(write, operands.subList(0, last), operands.get(last));
    }
  }

  private void branch(Ops.If branch) {
    Value condition = map(branch.condition());
    Region yes = branch.then();
    Region no = branch.otherwise();
    if (onlyThrows(yes) || onlyThrows(no)) {
      boolean passes = !onlyThrows(yes);
      check(passes ? condition : builder.not(condition), passes ? no : yes);
      bind(branch.results(), inline(passes ? yes : no, List.of()));
    } else if (condition.isConstant()) {
      copy(branch);
    } else if (yes.yields() && no.yields()) {
      Region first = assuming(condition, true, yes);
      Region second = assuming(condition, false, no);
      memory.forget(summaries.of(branch));
      builder.at(branch.position());
      bind(branch.results(), merge(condition, first, second));
    } else {
      boolean stays = weight(yes) >= weight(no);
      Region leaving = assuming(condition, !stays, stays ? no : yes);
      Region empty = builder.yielding(List.of(), List::of);
      builder.at(branch.position());
      builder.join(condition, stays ? empty : leaving, stays ? leaving : empty);
      facts.assume(condition, stays);
      bind(branch.results(), inline(stays ? yes : no, List.of()));
    }
  }

  /** How strongly a branch claims to be the main path. */
  private int weight(Region region) {
    return region.yields() ? Integer.MAX_VALUE : summaries.of(region).size();
  }

  private Region assuming(Value condition, boolean holds, Region region) {
    int mark = facts.mark();
    facts.assume(condition, holds);
    Region rewritten = rewriteRegion(region);
    facts.forget(mark);
    return rewritten;
  }

  private static boolean onlyThrows(Region region) {
    List<Instruction> code = region.leading();
    if (code.isEmpty() || region.terminator().opcode() != Opcode.UNREACHABLE) {
      return false;
    }
    Instruction last = code.get(code.size() - 1);
    return last instanceof Ops.Check check
        && check.condition().is(0)
        && cost(code.subList(0, code.size() - 1)) <= SPECULATED;
  }

  private void check(Value passes, Region throwing) {
    List<Instruction> code = throwing.leading();
    Ops.Check check = (Ops.Check) code.get(code.size() - 1);
    visit(code.subList(0, code.size() - 1));
    builder.at(check.position());
    builder.check(passes, check.fault(), map(check.arguments()).toArray(new Value[0]));
    facts.assume(passes, true);
  }

  /** The results of an IF over two rewritten regions, as SELECTs where they can be. */
  private List<Value> merge(Value condition, Region yes, Region no) {
    if (!yes.yields() || !no.yields()) {
      return builder.join(condition, yes, no);
    }
    List<Value> first = yes.terminator().operands();
    List<Value> second = no.terminator().operands();
    boolean flat = cost(yes.leading()) + cost(no.leading()) <= SPECULATED;
    Set<Instruction> inside = new HashSet<>();
    List<Value> results = new ArrayList<>(first);
    if (flat) {
      yes.leading().forEach(builder::append);
      no.leading().forEach(builder::append);
    } else {
      inside.addAll(yes.instructions());
      inside.addAll(no.instructions());
      results = new ArrayList<>(builder.join(condition, yes, no));
    }
    for (int i = 0; i < results.size(); i++) {
      if (!inside.contains(first.get(i).definition())
          && !inside.contains(second.get(i).definition())) {
        results.set(i, builder.select(condition, first.get(i), second.get(i)));
      }
    }
    return results;
  }

  /** What running code needlessly costs; over the limit if that would be slow or observable. */
  private static int cost(List<Instruction> code) {
    int cost = 0;
    for (int i = 0; i < code.size() && cost <= SPECULATED; i++) {
      Instruction instruction = code.get(i);
      cost +=
          switch (instruction.opcode()) {
            case DIV, REM, UNSIGNED_DIV, UNSIGNED_REM ->
                instruction.operand(1).isConstant() && instruction.result().type() == Type.I32
                    ? 2
                    : SPECULATED + 1;
            case SQRT, MATH -> SPECULATED + 1;
            case GET_FIELD, GET_STATIC -> 1;
            default -> instruction.opcode().isPure() ? 1 : SPECULATED + 1;
          };
    }
    return cost;
  }
}
