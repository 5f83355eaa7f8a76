package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalNot;
import static org.lwjgl.util.spvc.Spv.SpvOpUnreachable;
import static org.lwjgl.util.spvc.Spv.SpvSelectionControlDontFlattenMask;
import static org.lwjgl.util.spvc.Spv.SpvSelectionControlMaskNone;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.analysis.cost.Nesting;
import dev.merapi.translator.backend.spirv.module.Exits;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Emits regions, branches and exits.
 *
 * <p>An invocation that gives up must not leave its group waiting at a barrier. So while a barrier
 * is still to come, the code between barriers is a block at whose end the whole group gathers,
 * those that gave up included, and votes on whether to go on. The vote is the barrier itself where
 * one comes next. Code that cannot give up needs none.
 */
final class ControlEmitter {
  private static final int[] NOTHING = {};

  private final FunctionEmitter function;
  private final Costs costs;
  private final Nesting nesting;
  private final FunctionBuilder code;
  private final Values values;
  private final Exits exits;
  private final LoopEmitter loops;
  private final Map<Label, Exits.Exit> ends = new NodeMap<>();
  private final Map<Label, Exits.Exit> nextTrips = new NodeMap<>();

  /** Whether a barrier may be reached after the instruction being emitted. */
  private boolean barrierFollows;

  ControlEmitter(FunctionEmitter function) {
    this.function = function;
    costs = function.shader.costs;
    nesting = function.shader.nesting;
    code = function.code;
    values = function.values;
    exits = function.exits;
    loops = new LoopEmitter(function, this);
  }

  void emit(Instruction instruction) {
    switch (instruction.opcode()) {
      case IF -> {
        if (nesting.flattens(instruction)) {
          flatChoice((Ops.If) instruction);
        } else {
          choice((Ops.If) instruction);
        }
      }
      case BLOCK -> block(instruction);
      case LOOP, FOR -> {
        boolean outside = barrierFollows;
        barrierFollows |= costs.of(instruction.body()).waits();
        define(instruction.results(), loops.emit(instruction));
        barrierFollows = outside;
      }
      case BREAK -> jump(ends.get(instruction.label()), instruction);
      case CONTINUE -> jump(nextTrips.get(instruction.label()), instruction);
      case RETURN -> jump(exits.functionEnd(), instruction);
      default -> code.terminate(SpvOpUnreachable);
    }
  }

  /** Says where a loop's BREAK and CONTINUE go. */
  void label(Instruction loop, Exits.Exit end, Exits.Exit nextTrip) {
    ends.put(loop.label(), end);
    nextTrips.put(loop.label(), nextTrip);
  }

  private void jump(Exits.@Nullable Exit exit, Instruction instruction) {
    exits.jump(Objects.requireNonNull(exit), values.ids(instruction.operands()));
  }

  private void define(List<Value> results, int[] ids) {
    if (code.isReachable()) {
      values.define(results, ids);
    }
  }

  private void choice(Ops.If choice) {
    Region yes = choice.then();
    Region no = choice.otherwise();
    int condition = values.id(choice.condition());
    int control =
        calls(yes) || calls(no) ? SpvSelectionControlDontFlattenMask : SpvSelectionControlMaskNone;
    int[] types = function.shader.typesOf(choice.results());
    define(
        choice.results(),
        code.ifElse(condition, control, types, () -> region(yes), () -> region(no)));
  }

  /** A call is mostly a rare, slow path, which a driver should not run just in case. */
  private static boolean calls(Region region) {
    for (Instruction instruction : region.instructions()) {
      if (instruction.opcode() == Opcode.CALL) {
        return true;
      }
    }
    return false;
  }

  private void block(Instruction block) {
    int[] types = function.shader.typesOf(block.results());
    if (nesting.isFlat()) {
      Exits.Once once = exits.openOnce(types, false);
      ends.put(block.label(), once.end());
      flatly(block.body(), once);
    } else {
      Exits.Exit end = exits.openBlock(types, false);
      ends.put(block.label(), end);
      leave(end, region(block.body()));
    }
    define(block.results(), exits.close(null));
  }

  private void flatChoice(Ops.If choice) {
    Exits.Once once = exits.openOnce(function.shader.typesOf(choice.results()), false);
    flatly(shallowSide(choice, once.end()), once);
    define(choice.results(), exits.close(null));
  }

  /** Emits the shallower side of an IF as an early exit, and returns the other. */
  private Region shallowSide(Ops.If choice, Exits.Exit end) {
    Region yes = choice.then();
    Region no = choice.otherwise();
    boolean yesFirst = nesting.depth(yes) <= nesting.depth(no);
    int condition = values.id(choice.condition());
    int merge = code.beginIf(yesFirst ? condition : code.test(SpvOpLogicalNot, condition));
    Region side = yesFirst ? yes : no;
    if (nesting.isDeep(side)) {
      // Before a plain exit, Mesa would nest this side's own exits again.
      flatly(side, exits.openOnce(function.shader.typesOf(choice.results()), false));
      leave(end, exits.close(null));
    } else {
      leave(end, region(side));
    }
    code.endIf(merge);
    return yesFirst ? no : yes;
  }

  /**
   * Emits a region as the whole body of a loop that runs once, and follows a chain of IFs in it.
   */
  private void flatly(Region first, Exits.Once once) {
    Region region = first;
    while (code.isReachable() && endsInChain(region)) {
      List<Instruction> leading = region.leading();
      sequence(leading.subList(0, leading.size() - 1));
      if (code.isReachable()) {
        region = shallowSide((Ops.If) leading.get(leading.size() - 1), once.end());
      }
    }
    // The last way out must look conditional, or the driver removes the loop.
    List<Instruction> all = region.instructions();
    boolean waits = costs.of(region).waits();
    int last =
        Math.max(
            0, all.size() - (region.terminator().opcode() == Opcode.UNREACHABLE && !waits ? 2 : 1));
    if (waits) {
      withBarriers(region);
    } else {
      sequence(all.subList(0, last));
    }
    Region rest = new Region(List.of(), all.subList(last, all.size()));
    finish(once, () -> leave(once.end(), region(rest)));
  }

  private boolean endsInChain(Region region) {
    if (region.leading().isEmpty() || costs.of(region).waits()) {
      return false;
    }
    Instruction last = region.leading().get(region.leading().size() - 1);
    Instruction exit = region.terminator();
    return nesting.flattens(last)
        && exit.opcode() == Opcode.YIELD
        && exit.operands().equals(last.results());
  }

  private void finish(Exits.Once once, Runnable lastWayOut) {
    if (code.isReachable()) {
      int zero = values.hiddenZero(Type.I32, Quirk.CAPS_NESTING);
      int merge = code.beginIf(code.test(SpvOpIEqual, zero, function.module.intConstant(0)));
      lastWayOut.run();
      code.endIf(merge);
    }
    exits.repeat(once);
  }

  private void leave(Exits.Exit end, int[] yielded) {
    if (code.isReachable()) {
      exits.jump(end, yielded);
    }
  }

  /** Emits the body of a function or a loop, inside a loop that runs once if it is {@code flat}. */
  void body(Region region, boolean flat) {
    if (flat) {
      flatly(region, exits.openOnce(NOTHING, false));
      exits.close(null);
    } else {
      region(region);
    }
  }

  /** Emits a region, and returns what it yields. If it ends otherwise, so does the block. */
  private int[] region(Region region) {
    if (costs.of(region).waits()) {
      withBarriers(region);
    } else {
      sequence(region.leading());
    }
    Instruction terminator = region.terminator();
    if (code.isReachable() && terminator.opcode() == Opcode.YIELD) {
      return values.ids(terminator.operands());
    }
    sequence(List.of(terminator));
    return NOTHING;
  }

  /** Emits instructions, as far as they can be reached. */
  void sequence(List<Instruction> instructions) {
    for (int i = 0; i < instructions.size() && code.isReachable(); i++) {
      function.emit(instructions.get(i));
    }
  }

  private void withBarriers(Region region) {
    List<Instruction> instructions = region.leading();
    Map<Value, Integer> lastUses = costs.of(region).givesUp() ? lastUses(region) : Map.of();
    boolean afterRegion = barrierFollows;
    int lastWaiting = instructions.size() - 1;
    while (!costs.of(instructions.get(lastWaiting)).waits()) {
      lastWaiting--;
    }
    int start = 0;
    for (int end = 0; end <= instructions.size() && code.isReachable(); end++) {
      Instruction next = end < instructions.size() ? instructions.get(end) : null;
      if (next != null && !costs.of(next).waits()) {
        continue;
      }
      List<Instruction> stretch = instructions.subList(start, end);
      start = end + 1;
      boolean gathers = (next != null || afterRegion) && costs.of(stretch).givesUp();
      Ops.Barrier barrier = gathers && next instanceof Ops.Barrier found ? found : null;
      if (gathers) {
        gather(stretch, lastUses, end, barrier != null && barrier.isFull());
      } else {
        sequence(stretch);
      }
      if (next != null && barrier == null) {
        barrierFollows = afterRegion || end < lastWaiting;
        sequence(List.of(next));
      }
    }
    barrierFollows = afterRegion;
  }

  /** For each value, the index of the region's last instruction that uses it at any depth. */
  private static Map<Value, Integer> lastUses(Region region) {
    Map<Value, Integer> lastUses = new HashMap<>();
    for (int i = 0; i < region.instructions().size(); i++) {
      for (Instruction user :
          new Region(List.of(), region.instructions().subList(i, i + 1)).flatten()) {
        for (Value operand : user.operands()) {
          lastUses.put(operand, i);
        }
      }
    }
    return lastUses;
  }

  /** Emits the instructions before index {@code end} of a region, and then a vote. */
  private void gather(
      List<Instruction> stretch,
      Map<Value, Integer> lastUses,
      int end,
      boolean ordersGlobalMemory) {
    List<Instruction> guarded = new ArrayList<>();
    Set<Value> inside = new HashSet<>();
    List<Value> outliving = new ArrayList<>();
    for (Instruction instruction : stretch) {
      if (makesMatrix(instruction)
          || (instruction.opcode().isPure()
              && Collections.disjoint(inside, instruction.operands()))) {
        // Ahead of the block it needs no phi, so the driver still sees what it is.
        function.emit(instruction);
        continue;
      }
      guarded.add(instruction);
      for (Value result : instruction.results()) {
        inside.add(result);
        if (lastUses.getOrDefault(result, 0) >= end) {
          outliving.add(result);
        }
      }
    }
    int[] types = function.shader.typesOf(outliving);
    if (nesting.isFlat()) {
      Exits.Once once = exits.openOnce(types, true);
      sequence(guarded);
      finish(once, () -> exits.jump(once.end(), values.ids(outliving)));
    } else {
      Exits.Exit gathering = exits.openBlock(types, true);
      sequence(guarded);
      if (code.isReachable()) {
        exits.jump(gathering, values.ids(outliving));
      }
    }
    define(outliving, exits.close(() -> function.faults.leaveTogether(ordersGlobalMemory)));
  }

  /** A matrix is a variable, which no phi can carry. */
  private static boolean makesMatrix(Instruction instruction) {
    return instruction.attribute() instanceof MatrixOperation operation
        && operation.action() == MatrixOperation.Action.NEW;
  }
}
