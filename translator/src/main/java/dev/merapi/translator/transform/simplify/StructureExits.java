package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns jumps into nesting.
 *
 * <p>Output: a loop has at most one CONTINUE and a function one RETURN, as its terminator. A BLOCK
 * remains only where IF and YIELD would need code twice, and starts as late as it can. A loop that
 * ends a block is left by its own BREAK.
 */
public final class StructureExits extends Rewriter {
  /** The most pure instructions that are repeated in both branches of an IF. */
  private static final int REPEATED = 3;

  /** The exit that is to become falling off the end, and the types that it carries. */
  private static final class Goal {
    final Opcode exit;
    final @Nullable Label label;
    final List<Type> types;

    /** The construct that stands in for the goal, while code inside one is copied. */
    @Nullable Label standIn;

    /** Where each of the goal's values goes among the stand-in's results. */
    List<Integer> slots = List.of();

    List<Type> standInTypes = List.of();

    Goal(Opcode exit, @Nullable Label label, List<Type> types) {
      this.exit = exit;
      this.label = label;
      this.types = types;
    }

    boolean isReachedBy(Instruction instruction) {
      return instruction.opcode() == exit && Objects.equals(instruction.label(), label);
    }
  }

  /** What runs once a construct has given {@code results}: some code, and then what follows it. */
  private record Rest(List<Value> results, List<Instruction> code, @Nullable Rest outer) {}

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Deque<Goal> goals = new ArrayDeque<>();

  private StructureExits() {}

  /** The rewritten function, or the same one if it has no jump but at the end of its target. */
  public static Function apply(Function function) {
    return hasJump(function.body(), null) ? new StructureExits().run(function) : function;
  }

  private static boolean hasJump(Region region, @Nullable Instruction parent) {
    for (Instruction instruction : region.instructions()) {
      boolean jumps =
          switch (instruction.opcode()) {
            case BLOCK -> true;
            case RETURN -> parent != null;
            case CONTINUE -> parent == null || !Objects.equals(parent.label(), instruction.label());
            default -> false;
          };
      for (Region inner : instruction.regions()) {
        jumps = jumps || hasJump(inner, instruction);
      }
      if (jumps) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Function run(Function function) {
    Goal goal = new Goal(Opcode.RETURN, null, function.resultTypes());
    return new Function(
        function.name(), function.resultTypes(), close(function.body(), goal, Opcode.RETURN, null));
  }

  @Override
  protected void rewrite(Instruction instruction) {
    switch (instruction.opcode()) {
      case BLOCK -> {
        Goal goal = new Goal(Opcode.BREAK, instruction.label(), instruction.resultTypes());
        bind(instruction.results(), reach(goal, instruction.body().instructions(), null));
      }
      case LOOP, FOR ->
          bind(
              instruction.results(),
              loop(instruction, fresh(instruction), instruction.resultTypes()));
      case BREAK, CONTINUE, RETURN -> exit(instruction);
      default -> copy(instruction);
    }
  }

  private Label fresh(Instruction loop) {
    return relabel(Objects.requireNonNull(loop.label()));
  }

  private void exit(Instruction exit) {
    for (Goal goal : goals) {
      if (goal.isReachedBy(exit)) {
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < goal.standInTypes.size(); i++) {
          int slot = goal.slots.isEmpty() ? i : goal.slots.indexOf(i);
          boolean given = slot >= 0 && slot < goal.types.size();
          values.add(given ? map(exit.operand(slot)) : Value.zero(goal.standInTypes.get(i)));
        }
        builder.exit(Opcode.BREAK, goal.standIn, values);
        return;
      }
    }
    copy(exit);
  }

  private List<Value> loop(Instruction loop, Label label, List<Type> resultTypes) {
    List<Value> operands = map(loop.operands());
    Goal goal = new Goal(Opcode.CONTINUE, loop.label(), Value.types(loop.carried()));
    Region body = close(loop.body(), goal, Opcode.CONTINUE, label);
    builder.at(loop.position());
    return builder.construct(
        loop.opcode(), loop.attribute(), label, operands, resultTypes, List.of(body));
  }

  /** A copy of a region that reaches its goal only by its terminator. */
  private Region close(Region region, Goal goal, Opcode exit, @Nullable Label label) {
    begin(region.parameters());
    List<Value> values = reach(goal, region.instructions(), null);
    if (!builder.isTerminated()) {
      builder.exit(exit, label, values);
    }
    return builder.end();
  }

  /** Copies code and its rest, and gives the goal's values, unless the region gets terminated. */
  private List<Value> reach(Goal goal, List<Instruction> code, @Nullable Rest rest) {
    for (int i = 0; !builder.isTerminated(); i++) {
      Instruction instruction = code.get(i);
      if (instruction.opcode() == Opcode.YIELD && rest != null) {
        bind(rest.results, map(instruction.operands()));
        return reach(goal, rest.code, rest.outer);
      } else if (instruction.opcode() == Opcode.YIELD || goal.isReachedBy(instruction)) {
        return map(instruction.operands());
      } else if (!instruction.regions().isEmpty()
          && summaries.of(instruction).leavesBy(goal.exit, goal.label)
          && goal.standIn == null) {
        builder.at(instruction.position());
        return absorb(goal, code.subList(i, code.size()), rest);
      }
      visit(instruction);
    }
    return List.of();
  }

  /** As {@link #reach}, for code that starts with a construct from which the goal is reached. */
  private List<Value> absorb(Goal goal, List<Instruction> code, @Nullable Rest outer) {
    Instruction first = code.get(0);
    Rest rest = new Rest(first.results(), code.subList(1, code.size()), outer);
    if (first instanceof Ops.If branch && (!branch.bothYield() || isShort(rest))) {
      return builder.choose(
          map(branch.condition()),
          () -> reach(goal, branch.then().instructions(), rest),
          () -> reach(goal, branch.otherwise().instructions(), rest));
    }
    boolean endless =
        first.opcode() == Opcode.LOOP
            && !summaries.of(first.body()).leavesBy(Opcode.BREAK, first.label());
    List<Integer> slots = endless ? List.of() : forwardedResults(goal, first, rest);
    if (slots != null) {
      Label label = fresh(first);
      List<Type> types = endless ? goal.types : first.resultTypes();
      List<Value> results = standIn(goal, label, types, slots, () -> loop(first, label, types));
      if (endless) {
        return results;
      }
      bind(first.results(), results);
      return reach(goal, rest.code, outer);
    }
    Label label = new Label();
    Region body = builder.yielding(List.of(), () -> enclose(goal, label, code, rest));
    return builder.block(label, goal.types, body);
  }

  /** Copies code into a block that stands in for the goal. */
  private List<Value> enclose(Goal goal, Label block, List<Instruction> code, Rest rest) {
    Instruction first = code.get(0);
    if (first.opcode() != Opcode.FOR) {
      return standIn(goal, block, goal.types, List.of(), () -> reach(goal, code, rest.outer));
    }
    // What follows a FOR is absorbed afresh, which often leaves nothing to need the block.
    Supplier<List<Value>> loop = () -> loop(first, fresh(first), first.resultTypes());
    bind(first.results(), standIn(goal, block, goal.types, List.of(), loop));
    return reach(goal, rest.code, rest.outer);
  }

  private List<Value> standIn(
      Goal goal, Label label, List<Type> types, List<Integer> slots, Supplier<List<Value>> build) {
    goal.standIn = label;
    goal.standInTypes = types;
    goal.slots = slots;
    goals.push(goal);
    List<Value> built = build.get();
    goals.pop();
    goal.standIn = null;
    return built;
  }

  /** Which of a loop's results the goal takes, if all that follows the loop is to hand them on. */
  private static @Nullable List<Integer> forwardedResults(Goal goal, Instruction loop, Rest rest) {
    Instruction next = rest.code.get(0);
    boolean ends = goal.isReachedBy(next) || (next.opcode() == Opcode.YIELD && rest.outer == null);
    if (!ends || (loop.opcode() != Opcode.LOOP && loop.opcode() != Opcode.FOR)) {
      return null;
    }
    List<Integer> slots = new ArrayList<>();
    for (Value operand : next.operands()) {
      int slot = loop.results().indexOf(operand);
      if (slot < 0 || slots.contains(slot)) {
        return null;
      }
      slots.add(slot);
    }
    return slots;
  }

  private static boolean isShort(Rest rest) {
    int budget = REPEATED;
    for (Rest part = rest; part != null; part = part.outer) {
      for (Instruction instruction : part.code) {
        Opcode opcode = instruction.opcode();
        if (opcode.isTerminator() ? opcode != Opcode.YIELD : !opcode.isPure() || --budget < 0) {
          return opcode.isTerminator();
        }
      }
    }
    return true;
  }
}
