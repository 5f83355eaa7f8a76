package dev.merapi.translator.schedule;

import dev.merapi.translator.analysis.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.generate.Launcher;
import dev.merapi.translator.schedule.generate.TeamMapping;
import dev.merapi.translator.schedule.nest.AccessPatterns;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.plan.TeamShape;
import java.util.List;

/** Chooses at launch whether, and how widely, to share the parallel loops inside a nest. */
final class Teams {
  /** From this many outer iterations, one invocation for each keeps a multiprocessor busy. */
  private static final double MANY = 1024;

  /** Below this many, a multiprocessor is mostly idle even if each has a team. */
  private static final double SCARCE = 32;

  private static final int GROUP_SIZE = 256;
  private static final int SHARED_GROUP_SIZE = 128;

  /** The least of a row that should fall to an invocation, to be worth its part in combining. */
  private static final double BYTES_EACH = 48;

  /** The least iterations for an invocation where latency matters most, or none are adjacent. */
  private static final double FEWEST_EACH = 4;

  private final Builder host;
  private final Launcher launcher;
  private final LoopNest nest;
  private final boolean sharesGroups;

  /** Whether neighbouring outer iterations touch neighbouring elements, as in sums of columns. */
  private final boolean columns;

  /** About how many iterations the longest inner loop has. */
  private Value inner = Value.of(0.0);

  /** The size of the smallest element that an inner loop runs along, or 0 if none does. */
  private int bytes;

  Teams(Builder host, Launcher launcher, LoopNest nest) {
    this.host = host;
    this.launcher = launcher;
    this.nest = nest;
    this.sharesGroups = TeamMapping.canShareGroup(nest);
    AccessPatterns accesses = new AccessPatterns(nest);
    this.columns = accesses.locality(accesses.order().get(0)) > 0;
    Ranges ranges = nest.ranges(host);
    ranges.walk(
        nest.body(),
        instruction -> {
          if (instruction.opcode() == Opcode.PARALLEL) {
            inner = host.max(inner, expectedCount(instruction, ranges));
            LoopNest row =
                new LoopNest(List.of(Value.of(0)), instruction.body(), NestReduction.NONE);
            int dense = new AccessPatterns(row).denseBytes(0);
            bytes = bytes == 0 || (dense > 0 && dense < bytes) ? dense : bytes;
          }
        });
  }

  private Value expectedCount(Instruction loop, Ranges ranges) {
    Value most = ranges.count(loop.operand(0)).high();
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

  /** A host condition under which a team for each iteration beats an invocation for each. */
  Value pay() {
    Value few = host.not(nest.fills(host, sharesGroups ? MANY : MANY / (columns ? 128 : 4)));
    Value wide = columns ? Value.FALSE : atLeast(sharesGroups ? 24 : 96);
    // This spares a row that grows from launch to launch a change of shader.
    Value free = sharesGroups && !columns ? host.not(nest.fills(host, SCARCE)) : Value.FALSE;
    return host.or(host.or(wide, free), host.and(few, atLeast(8)));
  }

  private Value atLeast(double count) {
    return host.le(Value.of(count), inner);
  }

  /** One small variant, for launches that defeat the others. */
  List<Value> placePlain() {
    return launcher.place(() -> dispatch(crew(32), false));
  }

  /** The crew for inner loops of many thousand iterations. */
  TeamShape largest() {
    int groupSize = launcher.groupSize(GROUP_SIZE);
    return columns && sharesGroups
        ? new TeamShape(groupSize, Math.max(1, groupSize / 32), true)
        : TeamShape.whole(groupSize);
  }

  List<Value> place() {
    if (columns && sharesGroups) {
      return launcher.place(() -> dispatch(largest(), false));
    }
    Value few = host.not(nest.fills(host, sharesGroups ? SCARCE / 4 : SCARCE));
    // Narrow elements leave too little of a row to each invocation of a whole group.
    Value longRows = atLeast(sharesGroups && bytes > 0 && bytes < Integer.BYTES ? 16_384 : 2048);
    return host.ifElse(
        host.or(longRows, host.and(atLeast(512), few)),
        () -> placeWith(largest()),
        () -> placeWith(sharesGroups ? chosen() : crew(32)));
  }

  /** Teams whose size the host chooses, so that one shader serves rows of many lengths. */
  private TeamShape chosen() {
    int groupSize = launcher.groupSize(SHARED_GROUP_SIZE);
    if (groupSize < TeamShape.MOST_CHOSEN) {
      return crew(TeamShape.FEWEST_CHOSEN);
    }
    Value most = host.mul(inner, Value.of(1 / FEWEST_EACH));
    Value usual = bytes == 0 ? most : host.min(most, host.mul(inner, Value.of(bytes / BYTES_EACH)));
    Value room = host.mul(host.convert(LoopNest.processors(host), Type.F64), Value.of(MANY));
    Value filling = host.emit(Opcode.DIV, room, host.max(nest.size(host), Value.of(1.0)));
    Value size = host.convert(host.max(usual, host.min(most, filling)), Type.I32);
    size =
        host.min(
            host.max(size, Value.of(TeamShape.FEWEST_CHOSEN)), Value.of(TeamShape.MOST_CHOSEN));
    return new TeamShape(groupSize, host.add(Indices.log2Up(host, host.add(size, 1)), -1), false);
  }

  private TeamShape crew(int size) {
    int groupSize = launcher.groupSize(sharesGroups ? SHARED_GROUP_SIZE : size);
    return new TeamShape(groupSize, Math.min(size, groupSize), false);
  }

  List<Value> placeWith(TeamShape crew) {
    return launcher.placeWide(Value.TRUE, () -> dispatch(crew, true), () -> dispatch(crew, false));
  }

  private DispatchCode dispatch(TeamShape crew, boolean wide) {
    Value size = crew.size(host);
    launcher.remark(
        "teams of "
            + (size.isConstant()
                ? size.bits()
                : TeamShape.FEWEST_CHOSEN + " to " + TeamShape.MOST_CHOSEN)
            + " invocations share the inner loops of each iteration");
    return launcher.dispatch(new TeamMapping(host, nest, crew, wide), null);
  }
}
