package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.AccessPatterns;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.DispatchCode.Slab;
import dev.merapi.translator.schedule.nest.Flattener;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.InnerParallelism;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.nest.Serialize;
import dev.merapi.translator.schedule.nest.Weight;
import dev.merapi.translator.schedule.plan.StreamShape;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives each iteration of a nest to a team, whose invocations share the parallel loops inside it.
 * They all run the serial code around those loops, on the same values, and one of them makes its
 * stores.
 */
final class TeamMapping implements GroupMapping {
  /** An inner loop with a heavier body gets one iteration for each invocation. */
  private static final int HEAVY = 200;

  /** How many runs of adjacent iterations an invocation has in flight, or twice that of bytes. */
  private static final int DEPTH = 4;

  private final LoopNest nest;
  private final TeamMembers members;
  private final Value teams;
  private final boolean wide;
  private final List<Integer> order;
  private final List<Value> groups = new ArrayList<>();
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  /**
   * Teams for the nest; more than one to a group only if {@link InnerParallelism#canShareGroup}.
   *
   * @param wide whether adjacent accesses will be merged. If not, fewer are put in flight, to spare
   *     the cache. It never changes the order of a reduction
   */
  TeamMapping(Builder host, LoopNest nest, TeamMembers members, boolean wide) {
    this.wide = wide;
    this.teams = members.teams(host);
    this.nest = nest;
    this.members = members;
    this.order = new AccessPatterns(nest).order();
    for (int axis : order) {
      Value extent = nest.extents().get(axis);
      groups.add(groups.isEmpty() ? Indices.divideUp(host, extent, teams) : extent);
    }
  }

  @Override
  public List<Value> groups() {
    return groups;
  }

  @Override
  public int groupSize() {
    return members.groupSize();
  }

  @Override
  public Slab slab() {
    int last = order.size() - 1;
    return new Slab(last, order.get(last), last == 0 ? teams : Value.of(1), 0);
  }

  @Override
  public List<Value> run(Builder device, List<Value> group, List<Value> reduced) {
    Value index = device.add(device.mul(group.get(0), teams), members.team(device));
    Value extent = nest.extents().get(order.get(0));
    Value exists = teams.is(1) ? Value.TRUE : device.emit(Opcode.UNSIGNED_LT, index, extent);
    Together together = new Together(device, exists);
    for (int place = 0; place < order.size(); place++) {
      together.bind(
          nest.index(order.get(place)),
          place == 0 ? device.select(exists, index, device.add(extent, -1)) : group.get(place));
    }
    List<Instruction> instructions = nest.body().leading();
    List<Instruction> shared = InnerParallelism.shared(nest);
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
      return builder.and(exists, builder.eq(members.member(builder), Value.of(0)));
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
      Ops.Parallel loop = (Ops.Parallel) copyAside(original);
      NestReduction reduction = new NestReduction(loop);
      List<Value> identity = reduction.identity(builder);
      List<Value> own =
          builder.ifElse(
              exists,
              () -> new Flattener(builder, loop, null).run(identity, this::runShare),
              () -> identity);
      bind(
          original.results(),
          reduction.combine(builder, loop.initial(), members.across(builder, reduction, own)));
    }

    private List<Value> runShare(LoopNest inner, List<Value> carried) {
      LoopNest serial = Serialize.apply(inner);
      AccessPatterns accesses = new AccessPatterns(serial);
      int weight = Weight.of(serial.body());
      int lanes = weight > HEAVY ? 1 : members.interleaved() ? 8 : 4;
      int bytes = accesses.denseBytes(accesses.order().get(0));
      // Checks are left where indices come from memory, and such rows start anywhere.
      boolean adjacent =
          !members.interleaved() && bytes > 0 && !summaries.of(serial.body()).mayFault();
      int repeats = adjacent ? 1 : members.interleaved() ? lanes : Math.min(lanes, 2);
      StreamShape layout =
          StreamShape.single(accesses.order(), members.groupSize())
              .with(0, adjacent ? lanes : 1, repeats, 0);
      int affordable = Integer.highestOneBit(Weight.JAM_BUDGET / (lanes * weight));
      int depth =
          wide && adjacent && !summaries.of(serial.body()).hasLoop()
              ? Math.min(bytes == 1 ? 2 * DEPTH : DEPTH, affordable)
              : 1;
      return new StreamMapping(builder, serial, layout, members.sizeBits())
          .runAll(builder, members.member(builder), depth, carried);
    }
  }
}
