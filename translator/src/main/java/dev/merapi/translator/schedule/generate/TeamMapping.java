package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.AccessPatterns;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.DispatchCode.Slab;
import dev.merapi.translator.schedule.nest.Flattener;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.nest.Serialize;
import dev.merapi.translator.schedule.nest.Taint;
import dev.merapi.translator.schedule.nest.Weight;
import dev.merapi.translator.schedule.plan.StreamShape;
import dev.merapi.translator.schedule.plan.TeamShape;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives each iteration of a nest to a team, whose invocations share the parallel loops inside it.
 * They all run the serial code around those loops, on the same values, and one of them makes its
 * stores.
 */
public final class TeamMapping implements GroupMapping {
  /** An inner loop with a heavier body gets one iteration for each invocation. */
  private static final int HEAVY = 200;

  /** How many runs of adjacent iterations an invocation has in flight, or twice that of bytes. */
  private static final int DEPTH = 4;

  private final LoopNest nest;
  private final TeamShape crew;
  private final Value teams;
  private final boolean wide;
  private final List<Integer> order;
  private final List<Value> groups = new ArrayList<>();
  private final Summary.Cache summaries = new Summary.Cache();

  /**
   * Teams for the nest; more than one to a group only if {@link #canShareGroup}.
   *
   * @param wide whether adjacent accesses will merge, without which many in flight crowd the cache.
   *     It never changes the order of a reduction
   */
  public TeamMapping(Builder host, LoopNest nest, TeamShape crew, boolean wide) {
    this.wide = wide;
    this.teams = crew.teams(host);
    this.nest = nest;
    this.crew = crew;
    this.order = new AccessPatterns(nest).order();
    for (int axis : order) {
      Value extent = nest.extents().get(axis);
      groups.add(groups.isEmpty() ? Indices.divideUp(host, extent, teams) : extent);
    }
  }

  /** Whether the nest has inner parallel loops, and serial code that a team can run as one. */
  public static boolean fits(LoopNest nest) {
    return !shared(nest).isEmpty() && canRepeat(shared(nest), new Summary.Cache());
  }

  private static boolean canRepeat(List<Instruction> instructions, Summary.Cache summaries) {
    for (Instruction instruction : instructions) {
      Opcode opcode = instruction.opcode();
      if (opcode == Opcode.NEW_ARRAY
          || (instruction.regions().isEmpty()
              && opcode != Opcode.STORE
              && summaries.of(instruction).writes())) {
        return false;
      }
      for (Region region : instruction.regions()) {
        if (opcode != Opcode.PARALLEL && !canRepeat(region.instructions(), summaries)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * Whether several teams can be in one group: all then reach the same barriers, and one that has
   * no iteration can run the serial code of another's without faulting or running on.
   */
  public static boolean canShareGroup(LoopNest nest) {
    Summary.Cache summaries = new Summary.Cache();
    for (Instruction instruction : shared(nest)) {
      Summary summary = summaries.of(instruction);
      boolean synchronizes =
          instruction.opcode() == Opcode.PARALLEL || instruction.opcode() == Opcode.STORE;
      if (!synchronizes
          && (summary.writes()
              || summary.hasLoop()
              || (summary.mayFault() && !isRepeatableCheck(instruction, nest)))) {
        return false;
      }
    }
    return true;
  }

  /** Whether a check is of the indices alone, so that a repeat fails only if the original does. */
  private static boolean isRepeatableCheck(Instruction check, LoopNest nest) {
    Taint dependence = new Taint(nest.body(), nest.body().parameters());
    return check.regions().isEmpty()
        && check.opcode() != Opcode.CALL
        && dependence.isBySeeds(check.operands());
  }

  /** The code up to the last parallel loop. One invocation runs the rest alone. */
  private static List<Instruction> shared(LoopNest nest) {
    List<Instruction> instructions = nest.body().leading();
    Summary.Cache summaries = new Summary.Cache();
    int end = instructions.size();
    while (end > 0 && !summaries.of(instructions.get(end - 1)).has(Opcode.PARALLEL)) {
      end--;
    }
    return instructions.subList(0, end);
  }

  @Override
  public List<Value> groups() {
    return groups;
  }

  @Override
  public int groupSize() {
    return crew.groupSize();
  }

  @Override
  public Slab slab() {
    int last = order.size() - 1;
    return new Slab(last, order.get(last), last == 0 ? teams : Value.of(1), 0);
  }

  @Override
  public List<Value> run(Builder device, List<Value> group, List<Value> reduced) {
    Value index = device.add(device.mul(group.get(0), teams), crew.team(device));
    Value extent = nest.extents().get(order.get(0));
    Value exists = teams.is(1) ? Value.TRUE : device.emit(Opcode.UNSIGNED_LT, index, extent);
    Together together = new Together(device, exists);
    for (int place = 0; place < order.size(); place++) {
      together.bind(
          nest.index(order.get(place)),
          place == 0 ? device.select(exists, index, device.add(extent, -1)) : group.get(place));
    }
    List<Instruction> instructions = nest.body().leading();
    List<Instruction> shared = shared(nest);
    together.visit(shared);
    DispatchCode.barrier(device);
    together.alone = true;
    return device.ifElse(
        together.isLeader(),
        () -> {
          together.visit(instructions.subList(shared.size(), instructions.size()));
          return nest.reduction()
              .combine(device, reduced, together.map(nest.body().terminator().operands()));
        },
        () -> reduced);
  }

  private final class Together extends Rewriter {
    private final Value exists;

    /** Whether the code in hand is run by one invocation, and so is copied as it is. */
    private boolean alone;

    Together(Builder device, Value exists) {
      super(device);
      this.exists = exists;
    }

    Value isLeader() {
      return builder.and(exists, builder.eq(crew.member(builder), Value.of(0)));
    }

    @Override
    protected void rewrite(Instruction instruction) {
      Opcode opcode = instruction.opcode();
      if (alone || (opcode != Opcode.STORE && opcode != Opcode.PARALLEL)) {
        copy(instruction);
        return;
      }
      boolean writes = summaries.of(instruction).writes();
      fence(writes);
      if (opcode == Opcode.STORE) {
        builder.when(isLeader(), () -> copy(instruction));
      } else {
        share(instruction);
      }
      fence(writes);
    }

    private void fence(boolean needed) {
      if (needed) {
        builder.effect(Opcode.BARRIER, true);
      }
    }

    private void share(Instruction original) {
      Instruction loop = copyAside(original);
      NestReduction reduction = new NestReduction(loop);
      List<Value> identity = reduction.identity(builder);
      List<Value> own =
          builder.ifElse(
              exists,
              () -> new Flattener(builder, loop, null).run(identity, this::runShare),
              () -> identity);
      bind(
          original.results(),
          reduction.combine(builder, loop.operandsFrom(1), crew.across(builder, reduction, own)));
    }

    private List<Value> runShare(LoopNest inner, List<Value> carried) {
      LoopNest serial = Serialize.apply(inner);
      AccessPatterns accesses = new AccessPatterns(serial);
      int weight = Weight.of(serial.body());
      int lanes = weight > HEAVY ? 1 : crew.interleaved() ? 8 : 4;
      int bytes = accesses.denseBytes(accesses.order().get(0));
      // Checks are left where indices come from memory, and such rows start anywhere.
      boolean adjacent =
          !crew.interleaved() && bytes > 0 && !summaries.of(serial.body()).mayFault();
      int repeats = adjacent ? 1 : crew.interleaved() ? lanes : Math.min(lanes, 2);
      StreamShape layout =
          StreamShape.single(accesses.order(), crew.groupSize())
              .with(0, adjacent ? lanes : 1, repeats, 0);
      int affordable = Integer.highestOneBit(Weight.JAM_BUDGET / (lanes * weight));
      int depth =
          wide && adjacent && !summaries.of(serial.body()).hasLoop()
              ? Math.min(bytes == 1 ? 2 * DEPTH : DEPTH, affordable)
              : 1;
      return new StreamMapping(builder, serial, layout, crew.sizeBits())
          .runAll(builder, crew.member(builder), depth, carried);
    }
  }
}
