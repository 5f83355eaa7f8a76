package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a dispatch, one group after another. A group's invocations take each step together, and
 * rejoin after each construct, which is all that barriers and subgroups need. A construct that has
 * neither is left to the {@link Interpreter}, one invocation at a time.
 */
final class Lockstep {
  /** Ends a list of one step. */
  private static final PlanStep END =
      new PlanStep(
          Instruction.of(
              Opcode.YIELD, null, null, List.of(), List.of(), List.of(), Position.UNKNOWN),
          new int[0],
          new int[0]);

  private final Interpreter interpreter;
  private final PlanStep dispatch;
  private final Frame outer;
  private final GridHost host;

  /** A grid kernel's first instruction, which gives its size. */
  private final @Nullable PlanStep header;

  private final int subgroupSize;
  private final IdentityHashMap<PlanStep, Boolean> collective = new IdentityHashMap<>();
  private int groupBarriers;
  private int[] subgroupBarriers = {};

  /** One invocation, which answers the instructions that only it can. */
  private final class Lane implements Host {
    final Frame frame = outer.copy();
    final int[] id = new int[3];
    final long group;
    final int index;

    /** The exit that it is taking, if any. */
    @Nullable PlanStep exit;

    Lane(long group, int index) {
      this.group = group;
      this.index = index;
      long groupRest = group;
      int localRest = index;
      for (int axis = 0; axis < 3; axis++) {
        frame.ids[axis] = (int) (groupRest % operand(axis));
        frame.ids[3 + axis] = localRest % operand(3 + axis);
        id[axis] = frame.ids[axis] * operand(3 + axis) + frame.ids[3 + axis];
        groupRest /= operand(axis);
        localRest /= operand(3 + axis);
      }
    }

    boolean isInsideGrid() {
      PlanStep grid = header;
      return grid == null
          || Stream.of(0, 1, 2).allMatch(axis -> id[axis] < outer.bits[grid.operands[axis]]);
    }

    int subgroup() {
      return index / subgroupSize;
    }

    void take(PlanStep step) {
      host.switchTo(
          new GridHost.Point(
              Lockstep.this, group, groupBarriers, subgroup(), subgroupBarriers[subgroup()], id));
      PlanStep taken = interpreter.run(new PlanStep[] {step, END}, frame, this);
      exit = taken == END ? null : taken;
    }

    @Override
    public void execute(Instruction instruction, Frame running) {
      switch (instruction.opcode()) {
        case GRID -> {}
        case LOCAL_INDEX -> running.setResult(index);
        case SPECIALIZED -> running.setResult(running.bits(0));
        default -> host.execute(instruction, running);
      }
    }

    @Override
    public Throwable fault(Fault fault, Position position, long[] arguments) {
      return host.fault(fault, position, arguments);
    }

    @Override
    public void poll() {
      host.poll();
    }
  }

  Lockstep(Interpreter interpreter, PlanStep dispatch, Frame outer, GridHost host) {
    this.interpreter = interpreter;
    this.dispatch = dispatch;
    this.outer = outer;
    this.host = host;
    header =
        Stream.of(dispatch.regions[0])
            .filter(step -> step.opcode == Opcode.GRID)
            .findFirst()
            .orElse(null);
    subgroupSize =
        header == null ? 1 : Math.max(1, ((Ops.Grid) header.instruction).subgroups().size());
  }

  void run() {
    long groups = (long) operand(0) * operand(1) * operand(2);
    int groupSize = operand(3) * operand(4) * operand(5);
    for (long group = 0; group < groups; group++) {
      subgroupBarriers = new int[groupSize];
      List<Lane> lanes = new ArrayList<>();
      for (int index = 0; index < groupSize; index++) {
        lanes.add(new Lane(group, index));
      }
      run(dispatch.regions[0], lanes.stream().filter(Lane::isInsideGrid).toList());
      host.poll();
    }
    host.switchTo(null);
  }

  private int operand(int index) {
    return (int) outer.bits[dispatch.operands[index]];
  }

  /** Runs a region until each lane has an exit from it. */
  private void run(PlanStep[] steps, List<Lane> entering) {
    List<Lane> lanes = new ArrayList<>(entering);
    for (int next = 0; !lanes.isEmpty(); next++) {
      PlanStep step = steps[next];
      lanes.forEach(lane -> lane.exit = null);
      if (isCollective(step)) {
        takeTogether(step, lanes);
      } else {
        lanes.forEach(lane -> lane.take(step));
      }
      lanes.removeIf(lane -> lane.exit != null && lane.exit.target != step);
    }
  }

  private boolean isCollective(PlanStep step) {
    Boolean known = collective.get(step);
    if (known == null) {
      known =
          step.opcode == Opcode.BARRIER
              || step.opcode == Opcode.SUBGROUP
              || step.opcode == Opcode.SHARED_ARRAY
              || Stream.of(step.regions).flatMap(Stream::of).anyMatch(this::isCollective);
      collective.put(step, known);
    }
    return known;
  }

  private void takeTogether(PlanStep step, List<Lane> lanes) {
    switch (step.opcode) {
      case BARRIER -> groupBarriers++;
      case SHARED_ARRAY -> {
        Lane first = lanes.get(0);
        first.take(step);
        lanes.forEach(lane -> lane.frame.move(first.frame, step.results[0], step.results[0]));
      }
      case SUBGROUP ->
          lanes.stream()
              .collect(Collectors.groupingBy(Lane::subgroup))
              .values()
              .forEach(subgroup -> across(step, subgroup));
      case IF -> {
        Map<Boolean, List<Lane>> sides =
            lanes.stream()
                .collect(Collectors.partitioningBy(lane -> lane.frame.bits[step.operands[0]] != 0));
        sides.forEach((holds, side) -> run(step.regions[holds ? 0 : 1], side));
      }
      case BLOCK -> run(step.regions[0], lanes);
      case LOOP, FOR -> loop(step, lanes);
      default -> throw new IllegalStateException("Lanes cannot take " + step.opcode + " together");
    }
  }

  private void across(PlanStep step, List<Lane> subgroup) {
    if (((Ops.Subgroup) step.instruction).operation().action()
        == SubgroupOperation.Action.BARRIER) {
      subgroupBarriers[subgroup.get(0).subgroup()]++;
    }
    @Nullable Frame[] frames = new Frame[subgroupSize];
    subgroup.forEach(lane -> frames[lane.index % subgroupSize] = lane.frame);
    new SubgroupStep(step, frames).take();
  }

  private void loop(PlanStep loop, List<Lane> entering) {
    boolean counted = loop.opcode == Opcode.FOR;
    int[] parameters = loop.parameters[0];
    for (Lane lane : entering) {
      for (int i = 0; i < parameters.length; i++) {
        // A counted loop's end and step come between its start and its initial values.
        lane.frame.move(lane.frame, loop.operands[counted && i > 0 ? i + 2 : i], parameters[i]);
      }
    }
    List<Lane> lanes = new ArrayList<>(entering);
    while (!lanes.isEmpty()) {
      lanes.removeIf(lane -> counted && hasEnded(loop, lane));
      run(loop.regions[0], lanes);
      lanes.removeIf(
          lane ->
              lane.exit == null || lane.exit.target != loop || lane.exit.opcode != Opcode.CONTINUE);
      for (Lane lane : counted ? lanes : List.<Lane>of()) {
        long next = lane.frame.bits[parameters[0]] + lane.frame.bits[loop.operands[2]];
        lane.frame.bits[parameters[0]] = loop.operandType == Type.I32 ? (int) next : next;
      }
      host.poll();
    }
  }

  /** Whether a lane's counter has passed its end, in which case this gives the loop its results. */
  private static boolean hasEnded(PlanStep loop, Lane lane) {
    int[] parameters = loop.parameters[0];
    Counting.Test test = ((Ops.For) loop.instruction).test();
    if (test.holds(lane.frame.bits[parameters[0]], lane.frame.bits[loop.operands[1]])) {
      return false;
    }
    for (int i = 0; i < loop.results.length; i++) {
      lane.frame.move(lane.frame, parameters[i + 1], loop.results[i]);
    }
    lane.exit = null;
    return true;
  }
}
