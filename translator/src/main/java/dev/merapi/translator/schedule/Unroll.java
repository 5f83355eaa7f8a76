package dev.merapi.translator.schedule;

import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Counting;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Unrolls the innermost serial loops that store nothing, so that the loads of several iterations
 * are in flight together, and their exits and checks cost one branch.
 *
 * <p>Each trip runs several iterations as if none of them left the loop or faulted. If one would
 * have, the trip is thrown away, and the original loop, which follows, goes on from where that trip
 * began. A load that an exit or a check guarded reads element 0 when it would be out of bounds.
 */
final class Unroll extends Copier {
  private static final int MOST_WITHOUT_LOADS = 8;

  private final int most;
  private final int budget;
  private final Summary.Cache summaries = new Summary.Cache();

  private Unroll(int most, int budget) {
    this.most = most;
    this.budget = budget;
  }

  /**
   * The region with such loops unrolled.
   *
   * @param most the most iterations of a loop with loads in one trip
   * @param budget the most instructions in one trip
   */
  static Region apply(Region region, int most, int budget) {
    boolean loops = region.contains(Opcode.FOR) || region.contains(Opcode.LOOP);
    return loops ? new Unroll(most, budget).rewriteRegion(region) : region;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    int factor = factor(instruction);
    List<Value> arrays = new ArrayList<>();
    if (factor < 2
        || !canSpeculate(
            instruction.body(), instruction, instruction.body().definedValues(), arrays)) {
      copy(instruction);
      return;
    }
    boolean counted = instruction.opcode() == Opcode.FOR;
    List<Value> operands = map(instruction.operands());
    List<Value> state = new ArrayList<>(operands);
    if (counted) {
      state.subList(1, 3).clear();
    }
    Value readable = Value.TRUE;
    if (guardsLoads(instruction)) {
      for (Value array : map(arrays)) {
        readable = builder.and(readable, builder.lt(Value.of(0), builder.length(array)));
      }
    }
    List<Value> resumed =
        new ArrayList<>(
            builder.ifElse(
                readable, () -> trips(instruction, operands, state, factor), () -> state));
    if (counted) {
      resumed.addAll(1, operands.subList(1, 3));
    }
    Label label = relabel(Objects.requireNonNull(instruction.label()));
    Region body = rewriteRegion(instruction.body());
    builder.at(instruction.position());
    bind(
        instruction.results(),
        builder.construct(
            instruction.opcode(),
            instruction.attribute(),
            label,
            resumed,
            Value.types(instruction.results()),
            List.of(body)));
  }

  private boolean guardsLoads(Instruction loop) {
    return summaries.of(loop).mayFault() || !Loops.isSimple(loop, summaries);
  }

  private int factor(Instruction loop) {
    if (loop.opcode() == Opcode.FOR) {
      Value step = loop.operand(2);
      Counting counting = loop.attribute(Counting.class);
      if (counting.brief()
          || !counting.test().isUpward()
          || step.type() != Type.I32
          || !step.isConstant()
          || step.bits() <= 0
          || step.bits() > 1 << 16) {
        return 1;
      }
    } else if (loop.opcode() != Opcode.LOOP) {
      return 1;
    }
    Summary body = summaries.of(loop.body());
    if (body.hasLoop() || body.writes() || (!body.has(Opcode.LOAD) && !guardsLoads(loop))) {
      return 1;
    }
    int size = Loops.weight(loop.body());
    return Integer.highestOneBit(
        Math.min(body.has(Opcode.LOAD) ? most : MOST_WITHOUT_LOADS, budget / size));
  }

  /** Whether the way through this region that stays in the loop is one line of harmless code. */
  private boolean canSpeculate(
      Region region, Instruction loop, Set<Value> inside, List<Value> arrays) {
    for (Instruction instruction : region.leading()) {
      Opcode opcode = instruction.opcode();
      Region staying = stayingBranch(instruction, loop);
      if (staying != null) {
        if (!canSpeculate(staying, loop, inside, arrays)) {
          return false;
        }
        if (staying.terminator().opcode() == Opcode.CONTINUE) {
          return true;
        }
      } else if (opcode == Opcode.LOAD && !inside.contains(instruction.operand(0))) {
        arrays.add(instruction.operand(0));
      } else if (!opcode.isPure() && opcode.effect() != Opcode.Effect.FAULTS) {
        Summary summary = summaries.of(instruction);
        boolean touchesMemory =
            summary.has(Opcode.LOAD) || summary.has(Opcode.ROW) || summary.has(Opcode.NEW_ARRAY);
        if (summary.escapes()
            || summary.mayFault()
            || summary.has(Opcode.NEW_ARRAY)
            || (touchesMemory && guardsLoads(loop))) {
          return false;
        }
      }
    }
    return region == loop.body() ? continues(region, loop) : true;
  }

  private static boolean continues(Region region, Instruction loop) {
    return region.terminator().opcode() == Opcode.CONTINUE
        && region.terminator().label() == loop.label();
  }

  /** For an IF of which one side always leaves the loop and the other stays, the latter. */
  private @Nullable Region stayingBranch(Instruction instruction, Instruction loop) {
    if (instruction.opcode() != Opcode.IF) {
      return null;
    }
    for (int side = 0; side < 2; side++) {
      Region staying = instruction.regions().get(side);
      Region leaving = instruction.regions().get(1 - side);
      if (leaving.terminator().opcode() != Opcode.YIELD
          && !summaries.of(leaving).leavesBy(Opcode.CONTINUE, loop.label())
          && (staying.terminator().opcode() == Opcode.YIELD || continues(staying, loop))) {
        return staying;
      }
    }
    return null;
  }

  /** The unrolled loop, over the original's counter, if any, and carried values. */
  private List<Value> trips(Instruction loop, List<Value> operands, List<Value> state, int factor) {
    boolean counted = loop.opcode() == Opcode.FOR;
    long step = counted ? loop.operand(2).bits() : 0;
    List<Value> inputs = new ArrayList<>(state);
    if (counted) {
      // Saturates, so that the last iteration of a trip is one that the original would run.
      long span = (factor - 1) * step;
      Value end =
          builder.add(
              builder.max(operands.get(1), Value.of((int) (Integer.MIN_VALUE + span))), -span);
      if (loop.attribute(Counting.class).test().isInclusive()) {
        end = builder.add(builder.min(end, Value.of(Integer.MAX_VALUE - 1)), 1);
        end =
            builder.select(
                builder.lt(operands.get(1), Value.of((int) (Integer.MIN_VALUE + span))),
                Value.of(Integer.MIN_VALUE),
                end);
      }
      inputs.addAll(0, List.of(operands.get(0), end, Value.of((int) (factor * step))));
    }
    List<Value> parameters = Value.parametersLike(inputs.subList(counted ? 2 : 0, inputs.size()));
    List<Value> before = parameters.subList(counted ? 1 : 0, parameters.size());
    Label label = new Label();
    builder.begin(parameters);
    List<Value> current = new ArrayList<>(before);
    if (counted) {
      current.set(0, parameters.get(0));
    }
    Trip trip = new Trip(loop);
    for (int i = 1; i <= factor; i++) {
      bind(loop.body().parameters(), current);
      current = trip.follow(loop.body());
      if (counted) {
        current.add(0, builder.add(parameters.get(0), i * step));
      }
    }
    builder.when(builder.not(trip.stays), () -> builder.exit(Opcode.BREAK, label, before));
    builder.exit(Opcode.CONTINUE, label, current);
    Region body = builder.end();
    builder.at(loop.position());
    return builder.construct(
        loop.opcode(),
        counted ? Counting.UPWARD : loop.attribute(),
        label,
        inputs,
        Value.types(state),
        List.of(body));
  }

  /** The iterations of one trip, laid out in a line. */
  private final class Trip {
    private final Instruction loop;
    private final Set<Value> checked = new HashSet<>();
    private Value stays = Value.TRUE;
    private boolean passedExit;

    Trip(Instruction loop) {
      this.loop = loop;
    }

    /** Builds the staying way through a region, and gives what it yields or continues with. */
    List<Value> follow(Region region) {
      for (Instruction instruction : region.leading()) {
        builder.at(instruction.position());
        Region staying = stayingBranch(instruction, loop);
        if (staying == null) {
          step(instruction);
          continue;
        }
        Value condition = map(instruction.operand(0));
        pass(staying == instruction.body() ? condition : builder.not(condition));
        List<Value> values = follow(staying);
        if (staying.terminator().opcode() == Opcode.CONTINUE) {
          return values;
        }
        bind(instruction.results(), values);
      }
      return map(region.terminator().operands());
    }

    private void pass(Value condition) {
      stays = builder.and(stays, condition);
      passedExit = true;
    }

    private void step(Instruction instruction) {
      List<Value> operands = map(instruction.operands());
      switch (instruction.opcode()) {
        case CHECK -> pass(operands.get(0));
        case CHECK_INDEX -> {
          checked.add(operands.get(0));
          stays =
              builder.and(
                  stays, builder.emit(Opcode.UNSIGNED_LT, operands.get(0), operands.get(1)));
        }
        case LOAD -> {
          Value index = operands.get(1);
          if (passedExit || checked.contains(index)) {
            index = Loops.safeIndex(builder, operands.get(0), index);
          }
          bind(instruction.result(), builder.load(operands.get(0), index));
        }
        default -> copy(instruction);
      }
    }
  }
}
