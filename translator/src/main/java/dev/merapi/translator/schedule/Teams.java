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
  private static final double MANY = 256;

  private final Builder host;
  private final Launcher launcher;
  private final Nest nest;
  private final Value size;
  private Value inner = Value.of(0.0);

  Teams(Builder host, Launcher launcher, Nest nest) {
    this.host = host;
    this.launcher = launcher;
    this.nest = nest;
    this.size = nest.size(host);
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
        : host.emit(Opcode.DIV, host.convert(longest, Type.F64), size);
  }

  /** A host condition under which a group for each iteration beats an invocation for each. */
  Value pay() {
    Accesses accesses = new Accesses(nest);
    boolean columns = accesses.locality(accesses.order().get(0)) > 0;
    Value few = host.not(nest.fills(host, columns ? MANY / 32 : MANY));
    Value wide = columns ? Value.FALSE : atLeast(Knob.of("teamInner", 24));
    return host.or(wide, host.and(few, atLeast(8)));
  }

  private Value atLeast(double count) {
    return host.le(Value.of(count), inner);
  }

  /** One small variant, for launches that defeat the others. */
  List<Value> placePlain() {
    return launcher.place(dispatch(128, 1));
  }

  List<Value> place() {
    Value large =
        host.or(
            atLeast(Knob.of("teamLarge", 4096)),
            host.and(atLeast(512), host.not(nest.fills(host, 16))));
    return host.ifElse(
        large,
        () -> launcher.placeWide(dispatch(Knob.of("teamSize", 256), 4)),
        () ->
            host.ifElse(
                atLeast(192),
                () -> launcher.placeWide(dispatch(Knob.of("teamMiddle", 64), 4)),
                () -> launcher.place(dispatch(32, 1))));
  }

  private Dispatch dispatch(int groupSize, int run) {
    launcher.remark("a group for each iteration, which shares its inner loops");
    Dispatch dispatch = launcher.dispatch(new Team(nest, launcher.groupSize(groupSize), run), null);
    return dispatch.with(Unroll.apply(dispatch.body(), Knob.of("teamUnroll", 1), 200));
  }
}
