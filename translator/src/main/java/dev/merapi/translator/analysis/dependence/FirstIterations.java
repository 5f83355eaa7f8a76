package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the first few iterations of a parallel loop on {@link SampleValues}, to find one that reads
 * what another writes. That sees through the tests, clamps and wrapping at the edges of an array,
 * and through inner bounds that follow the counter. Code that depends on data is left out.
 */
final class FirstIterations {
  private static final int SAMPLES = 4;
  private static final int INNER_SAMPLES = 2;

  /** The most instructions that are run. */
  private static final int BUDGET = 3000;

  private record Touch(NestAccess access, int iteration) {}

  private final Map<Instruction, NestAccess> accesses = new NodeMap<>();
  private final Map<List<Object>, List<Touch>> touches = new HashMap<>();
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Instruction examined;
  private final List<Instruction> around;
  private final SampleValues values;
  private int iteration = -1;
  private int budget = BUDGET;
  private @Nullable NestAccess racing;

  private FirstIterations(ParallelNest nest, Instruction examined, List<NestAccess> compared) {
    for (NestAccess access : compared) {
      accesses.put(access.instruction, access);
    }
    List<Instruction> loops = compared.get(0).loops;
    this.examined = examined;
    this.around = loops.subList(0, loops.indexOf(examined));
    this.values = new SampleValues(nest.inside);
  }

  /**
   * A store that another iteration is seen to read, or null.
   *
   * @param compared some loads and stores inside the loop, at least one
   */
  static @Nullable NestAccess racingStore(
      ParallelNest nest, Instruction loop, List<NestAccess> compared) {
    FirstIterations run = new FirstIterations(nest, loop, compared);
    run.construct(nest.loop);
    return run.racing;
  }

  /** Gives the exit that leaves a region, or null if the way through it is not known. */
  private @Nullable Instruction run(Region region) {
    for (Instruction instruction : region.leading()) {
      NestAccess access = accesses.get(instruction);
      if (--budget < 0) {
        return null;
      } else if (access != null) {
        touch(access);
      }
      if (instruction.regions().isEmpty()) {
        values.run(instruction);
        continue;
      }
      Instruction exit = construct(instruction);
      if (exit != instruction) {
        return exit;
      }
    }
    return region.terminator();
  }

  /** Gives the construct itself if the code after it runs, and otherwise as {@link #run} does. */
  private @Nullable Instruction construct(Instruction construct) {
    for (Value result : construct.results()) {
      values.set(result, null);
    }
    Region taken = construct.opcode() == Opcode.BLOCK ? construct.body() : null;
    if (construct instanceof Ops.If branch) {
      Polynomial condition = values.get(branch.condition());
      taken = condition == null ? null : branch.side(!condition.is(0));
    } else if (construct.opcode() == Opcode.FOR || construct.opcode() == Opcode.PARALLEL) {
      loop(construct);
    }
    Instruction exit = taken == null ? null : run(taken);
    if (exit == null) {
      return summaries.of(construct).escapes() ? null : construct;
    } else if (exit.opcode() != Opcode.YIELD
        && !(exit.opcode() == Opcode.BREAK && Objects.equals(exit.label(), construct.label()))) {
      return exit;
    }
    for (int i = 0; i < construct.results().size(); i++) {
      values.set(construct.results().get(i), values.get(exit.operand(i)));
    }
    return construct;
  }

  private @Nullable Polynomial count(Instruction loop, Polynomial start) {
    if (!(loop instanceof Ops.For counted)) {
      return values.get(((Ops.Parallel) loop).count());
    }
    Polynomial end =
        counted.step().is(1) && counted.stride() == 1 ? values.get(counted.end()) : null;
    return end == null ? null : end.minus(start).plus(counted.hasUnitStride() ? 0 : 1);
  }

  private void loop(Instruction loop) {
    boolean serial = loop instanceof Ops.For;
    Polynomial start =
        loop instanceof Ops.For counted ? values.get(counted.start()) : Polynomial.ZERO;
    Polynomial count = start == null ? null : count(loop, start);
    if (start == null || count == null) {
      return;
    }
    int most = loop == examined ? SAMPLES : INNER_SAMPLES;
    if (count.isConstant()) {
      most = Math.min(most, count.constant());
    } else {
      values.assumeLarge(count);
    }
    // A loop around the examined one runs once, past any border.
    for (int number = around.contains(loop) ? Math.max(most - 1, 0) : 0; number < most; number++) {
      iteration = loop == examined ? number : iteration;
      values.set(loop.counter(), start.plus(number));
      Instruction exit = run(loop.body());
      boolean goesOn =
          exit != null
              && exit.opcode() == Opcode.CONTINUE
              && Objects.equals(exit.label(), loop.label());
      if (serial && !goesOn) {
        return;
      }
    }
  }

  private void touch(NestAccess access) {
    List<Object> place = new ArrayList<>(List.of(access.array));
    for (Value index : access.indices) {
      Polynomial sample = values.get(index);
      if (sample == null) {
        return;
      }
      place.add(sample);
    }
    List<Touch> earlier = touches.computeIfAbsent(place, key -> new ArrayList<>());
    for (Touch other : earlier) {
      if (other.iteration != iteration && other.access.isStore() != access.isStore()) {
        racing = access.isStore() ? access : other.access;
      }
    }
    earlier.add(new Touch(access, iteration));
  }
}
