package dev.merapi.translator.schedule;

import dev.merapi.translator.analysis.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.List;

/** Chooses at launch whether, and how widely, to share the parallel loops inside a nest. */
final class Teams {
  /** From this many outer iterations, one invocation for each keeps a multiprocessor busy. */
  private static final double MANY = 1024;

  private static final int GROUP_SIZE = 256;

  private final Builder host;
  private final Launcher launcher;
  private final Nest nest;
  private final boolean sharesGroups;

  /** Whether neighbouring outer iterations touch neighbouring elements, as in sums of columns. */
  private final boolean columns;

  /** About how many iterations the longest inner loop has. */
  private Value inner = Value.of(0.0);

  Teams(Builder host, Launcher launcher, Nest nest) {
    this.host = host;
    this.launcher = launcher;
    this.nest = nest;
    this.sharesGroups = Team.canShareGroup(nest);
    Accesses accesses = new Accesses(nest);
    this.columns = accesses.locality(accesses.order().get(0)) > 0;
    Ranges ranges = nest.ranges(host);
    ranges.walk(
        nest.body(),
        instruction -> {
          if (instruction.opcode() == Opcode.PARALLEL) {
            inner = host.max(inner, expectedCount(instruction, ranges));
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
    return host.or(wide, host.and(few, atLeast(8)));
  }

  private Value atLeast(double count) {
    return host.le(Value.of(count), inner);
  }

  /** One small variant, for launches that defeat the others. */
  List<Value> placePlain() {
    return launcher.place(() -> dispatch(crew(32)));
  }

  /** The crew for inner loops of many thousand iterations. */
  Crew largest() {
    int groupSize = launcher.groupSize(GROUP_SIZE);
    return columns && sharesGroups
        ? new Crew(groupSize, Math.max(1, groupSize / 32), true)
        : Crew.whole(groupSize);
  }

  List<Value> place() {
    if (columns && sharesGroups) {
      return launcher.place(() -> dispatch(largest()));
    }
    Value few = host.not(nest.fills(host, 32));
    return host.ifElse(
        host.or(atLeast(2048), host.and(atLeast(512), few)),
        () -> placeWith(largest()),
        () ->
            host.ifElse(
                sharesGroups ? atLeast(128) : Value.TRUE,
                () -> placeWith(crew(32)),
                () -> placeWith(crew(8))));
  }

  private Crew crew(int size) {
    int groupSize = launcher.groupSize(sharesGroups ? 128 : size);
    return new Crew(groupSize, Math.min(size, groupSize), false);
  }

  List<Value> placeWith(Crew crew) {
    return launcher.placeWide(() -> dispatch(crew));
  }

  private Dispatch dispatch(Crew crew) {
    launcher.remark(
        "teams of " + crew.size() + " invocations share the inner loops of each iteration");
    return launcher.dispatch(new Team(host, nest, crew), null);
  }
}
