package dev.merapi.translator.schedule;

import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Gives each iteration of a nest to a whole group, whose invocations share the parallel loops
 * inside it. They all run the serial code around those loops, on the same values, and one of them
 * makes its stores.
 */
final class Team implements Work {
  private final Nest nest;
  private final int groupSize;
  private final int run;
  private final Summary.Cache summaries = new Summary.Cache();

  /** A team whose invocations each take {@code run} adjacent iterations of an inner loop. */
  Team(Nest nest, int groupSize, int run) {
    this.nest = nest;
    this.groupSize = groupSize;
    this.run = run;
  }

  /** Whether the nest has inner parallel loops, and serial code that a group can run as one. */
  static boolean fits(Nest nest) {
    List<Instruction> shared = nest.body().leading().subList(0, suffixStart(nest));
    return !shared.isEmpty() && canRepeat(shared, new Summary.Cache());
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

  /** Where the code after the last parallel loop starts, which one invocation runs alone. */
  private static int suffixStart(Nest nest) {
    List<Instruction> instructions = nest.body().leading();
    Summary.Cache summaries = new Summary.Cache();
    int start = instructions.size();
    while (start > 0 && !summaries.of(instructions.get(start - 1)).has(Opcode.PARALLEL)) {
      start--;
    }
    return start;
  }

  @Override
  public List<Value> groups() {
    List<Value> groups = new ArrayList<>(nest.extents());
    Collections.reverse(groups);
    return groups;
  }

  @Override
  public int groupSize() {
    return groupSize;
  }

  @Override
  public Slab slab() {
    return new Slab(nest.rank() - 1, 0, Value.of(1), 0);
  }

  @Override
  public List<Value> run(Builder device, List<Value> group, List<Value> reduced) {
    List<Value> indices = new ArrayList<>(group);
    Collections.reverse(indices);
    List<Instruction> instructions = nest.body().leading();
    int suffix = suffixStart(nest);
    Together together = new Together(device);
    together.bind(nest.body().parameters(), indices);
    together.visit(instructions.subList(0, suffix));
    Dispatch.barrier(device);
    together.alone = true;
    return device.ifElse(
        isLeader(device),
        () -> {
          together.visit(instructions.subList(suffix, instructions.size()));
          return nest.reduction()
              .combine(device, reduced, together.map(nest.body().terminator().operands()));
        },
        () -> reduced);
  }

  private static Value isLeader(Builder device) {
    return device.eq(Dispatch.localId(device), Value.of(0));
  }

  private final class Together extends Rewriter {
    /** Whether the code in hand is run by one invocation, and so is copied as it is. */
    private boolean alone;

    Together(Builder device) {
      super(device);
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
        builder.when(isLeader(builder), () -> copy(instruction));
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
      alone = true;
      builder.begin(List.of());
      copy(original);
      Instruction loop = builder.end().terminator();
      alone = false;
      Reduction reduction = new Reduction(loop);
      List<Value> own =
          new Flattener(builder, loop, null)
              .run(
                  reduction.identity(builder),
                  (inner, carried) -> {
                    Nest serial = Serialize.apply(inner);
                    int lanes = Loops.weight(serial.body()) > 200 ? 1 : run;
                    Layout layout =
                        Layout.single(new Accesses(serial).order(), groupSize).with(0, lanes, 1, 0);
                    return new Mapping(builder, serial, layout).runAll(builder, carried);
                  });
      bind(
          original.results(),
          reduction.combine(
              builder, loop.operandsFrom(1), reduction.acrossGroup(builder, groupSize, own)));
    }
  }
}
