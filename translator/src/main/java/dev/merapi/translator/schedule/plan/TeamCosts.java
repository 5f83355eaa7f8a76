package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.hardware.DeviceModel;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.AccessPatterns;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.InnerParallelism;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import java.util.List;

/** The part of the {@link CostModel} for teams, which goes by the length of the inner loops. */
final class TeamCosts {
  /** The least of a row that should fall to an invocation, to be worth its part in combining. */
  private static final double BYTES_EACH = 48;

  /** The least iterations for an invocation where latency matters most, or none are adjacent. */
  private static final double FEWEST_EACH = 4;

  /** The fewest iterations of a split loop's part for each member, and a multiple of any run. */
  private static final int STEPS_EACH = 32;

  private final Builder host;
  private final NestFacts facts;
  private final LoopNest nest;
  private final DeviceModel device;

  /** About how many iterations the longest inner loop has. */
  private Value inner = Value.of(0.0);

  /** The size of the smallest element that an inner loop runs along, or 0 if none does. */
  private int bytes;

  TeamCosts(Builder host, NestFacts facts) {
    this.host = host;
    this.facts = facts;
    this.nest = facts.nest;
    this.device = facts.device;
    Ranges ranges = nest.ranges(host);
    ranges.walk(
        nest.body(),
        instruction -> {
          if (instruction instanceof Ops.Parallel parallel) {
            inner = host.max(inner, expectedCount(parallel, ranges));
            LoopNest row = new LoopNest(List.of(Value.of(0)), parallel.body(), NestReduction.NONE);
            int dense = new AccessPatterns(row).denseBytes(0);
            bytes = bytes == 0 || (dense > 0 && dense < bytes) ? dense : bytes;
          }
        });
  }

  private Value expectedCount(Ops.Parallel loop, Ranges ranges) {
    Value most = ranges.count(loop.count()).high();
    if (most != null) {
      return host.convert(most, Type.F64);
    }
    // Bounds read from memory usually divide up an array, as the rows of a sparse matrix do.
    Value longest = Value.of(0);
    for (Value array : loop.body().freeValues()) {
      if (array.type().isArray() && !ranges.varies(array)) {
        longest = host.max(longest, host.length(array));
      }
    }
    return longest.is(0)
        ? Value.of(64.0)
        : host.emit(Opcode.DIV, host.convert(longest, Type.F64), nest.size(host));
  }

  Value applies(Schedule schedule) {
    return schedule.split() ? host.le(splitLoop().count(), Value.of(1L << 30)) : Value.TRUE;
  }

  Value pays(Schedule schedule, TeamShape shape) {
    if (schedule.split()) {
      return host.lt(partLength(shape), LoopForms.narrowCount(host, splitLoop()));
    }
    int busy = device.busyInvocations();
    Value few = hasFewer(facts.sharesGroups ? busy : busy / (facts.columns ? 128.0 : 4.0));
    Value wide = facts.columns ? Value.FALSE : atLeast(facts.sharesGroups ? 24 : 96);
    // This spares a row that grows from launch to launch a change of shader.
    Value free =
        facts.sharesGroups && !facts.columns ? hasFewer(device.scarceTeams()) : Value.FALSE;
    return host.or(host.or(wide, free), host.and(few, atLeast(8)));
  }

  /** A whole group breaks even with smaller teams at some length of row. */
  Value cost(TeamShape shape) {
    if (shape.size() != Candidates.largestTeam(facts).size()) {
      return CostModel.USUAL;
    }
    // Narrow elements leave too little of a row to each invocation of a whole group.
    boolean narrow = facts.sharesGroups && bytes > 0 && bytes < Integer.BYTES;
    Value few = hasFewer(device.scarceTeams() / (facts.sharesGroups ? 4.0 : 1.0));
    Value even = host.select(few, Value.of(512.0), Value.of(narrow ? 16_384.0 : 2048.0));
    return host.emit(Opcode.DIV, even, inner);
  }

  /** The base-two logarithm of a {@link TeamShape#CHOSEN} size. */
  Value sizeBits() {
    Value most = host.mul(inner, Value.of(1 / FEWEST_EACH));
    Value usual = bytes == 0 ? most : host.min(most, host.mul(inner, Value.of(bytes / BYTES_EACH)));
    Value size =
        host.convert(
            host.max(usual, host.min(most, forEachIteration(device.busyInvocations()))), Type.I32);
    size =
        host.min(
            host.max(size, Value.of(TeamShape.FEWEST_CHOSEN)), Value.of(TeamShape.MOST_CHOSEN));
    return host.add(Indices.log2Up(host, host.add(size, 1)), -1);
  }

  /** The length of the parts that just fill the device. */
  Value partLength(TeamShape shape) {
    Value teams = forEachIteration(device.residentGroups() * (shape.groupSize() / shape.size()));
    Value wanted = host.max(host.convert(teams, Type.I32), Value.of(1));
    Value unit = Value.of(shape.size() * STEPS_EACH);
    Value units = Indices.divideUp(host, LoopForms.narrowCount(host, splitLoop()), unit);
    return host.mul(host.max(Indices.divideUp(host, units, wanted), Value.of(1)), unit);
  }

  private Ops.Parallel splitLoop() {
    return (Ops.Parallel) nest.body().leading().get(InnerParallelism.splittable(nest));
  }

  /** An iteration's share of something of which each multiprocessor has so many. */
  private Value forEachIteration(int each) {
    Value all = host.convert(host.mul(LoopNest.processors(host), each), Type.F64);
    return host.emit(Opcode.DIV, all, host.max(nest.size(host), Value.of(1.0)));
  }

  private Value hasFewer(double iterations) {
    return host.lt(nest.load(host), Value.of(iterations));
  }

  private Value atLeast(double count) {
    return host.le(Value.of(count), inner);
  }
}
