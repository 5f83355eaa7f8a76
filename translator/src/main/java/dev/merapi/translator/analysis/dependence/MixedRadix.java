package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Host conditions under which an index differs in every iteration, as {@code i * n + j} does while
 * {@code j < n}. They take a few multiplications, where the solver takes tens of microseconds.
 */
public final class MixedRadix {
  /** The distance at which two indices are the same int. */
  private static final Value WRAP = Value.of(1L << Integer.SIZE);

  private MixedRadix() {}

  /**
   * Builds a condition under which each iteration of a nest has elements of its own in every array
   * that it stores to. It is false unless all accesses to such an array have one affine index.
   */
  public static Value ownsElements(Builder host, ParallelNest nest) {
    Value all = Value.TRUE;
    for (List<NestAccess> accesses : nest.byArray().values()) {
      Polynomial index = null;
      List<Instruction> loops = List.of();
      for (NestAccess store : accesses) {
        if (store.isStore() && index == null) {
          index = nest.place(store).get(0);
          loops = loopsIn(index, store, nest);
        }
      }
      if (index == null) {
        continue;
      }
      for (NestAccess access : accesses) {
        if (!isAt(access, index, loops, nest)) {
          return Value.FALSE;
        }
      }
      all = host.and(all, separates(host, index, loops));
    }
    return all;
  }

  /** The loops around an access that move an index, and whose bounds the host knows. */
  private static List<Instruction> loopsIn(Polynomial index, NestAccess access, ParallelNest nest) {
    List<Instruction> loops = new ArrayList<>();
    for (Instruction loop : access.loops) {
      if ((loop instanceof Ops.Parallel || (loop instanceof Ops.For serial && serial.isCanonical()))
          && index.mentions(Set.of(loop.counter()))
          && Collections.disjoint(nest.inside, loop.controls())) {
        loops.add(loop);
      }
    }
    return loops;
  }

  /** Whether an access has an index, in these loops or in serial ones with the same bounds. */
  private static boolean isAt(
      NestAccess access, Polynomial index, List<Instruction> loops, ParallelNest nest) {
    if (access.array.type().rank() != 1 || access.array.definedBy(Opcode.ROW) != null) {
      return false;
    }
    Polynomial own = nest.place(access).get(0);
    List<Instruction> ownLoops = loopsIn(own, access, nest);
    if (ownLoops.size() != loops.size() || !nest.isAffine(List.of(own), ownLoops)) {
      return false;
    }
    for (Instruction around : access.loops) {
      if (!access.isLoad() && ParallelNest.isMarked(around) && !ownLoops.contains(around)) {
        return false;
      }
    }
    for (int level = 0; level < loops.size(); level++) {
      Instruction ownLoop = ownLoops.get(level);
      boolean standsIn =
          ownLoop instanceof Ops.For && ownLoop.controls().equals(loops.get(level).controls());
      if (ownLoop != loops.get(level) && !standsIn) {
        return false;
      }
      Polynomial counter = Polynomial.atom(loops.get(level).counter());
      own = ParallelNest.substitute(own, ownLoop.counter(), counter);
    }
    return own.equals(index);
  }

  /**
   * Builds whether each loop's stride exceeds the span of the loops with smaller strides.
   *
   * @param loops each a PARALLEL or a FOR that counts up by one, whose bounds the host knows
   */
  public static Value separates(Builder host, Polynomial index, List<? extends Instruction> loops) {
    if (loops.size() == 1) {
      Polynomial only = index.coefficient(loops.get(0).counter());
      if (only.is(1) || only.is(-1)) {
        return Value.TRUE;
      }
    }
    List<Value> strides = new ArrayList<>();
    List<Value> steps = new ArrayList<>();
    for (Instruction loop : loops) {
      if (index.mentions(Set.of(loop.counter()))) {
        Value stride = index.coefficient(loop.counter()).build(host);
        Value count =
            loop instanceof Ops.For serial
                ? host.sub(host.wide(serial.end()), host.wide(serial.start()))
                : ((Ops.Parallel) loop).count();
        strides.add(host.emit(Opcode.ABS, host.wide(stride)));
        steps.add(host.max(host.add(host.min(count, WRAP), -1), Value.of(0L)));
      }
    }
    Value all = Value.TRUE;
    for (int level = 0; level < strides.size(); level++) {
      Value stride = strides.get(level);
      Value covered = Value.of(0L);
      for (int other = 0; other < strides.size(); other++) {
        if (other != level) {
          Value span = host.min(host.mul(strides.get(other), steps.get(other)), WRAP);
          Value finer = host.le(strides.get(other), stride);
          covered = host.add(covered, host.select(finer, span, Value.of(0L)));
        }
      }
      Value reach = host.add(host.min(host.mul(stride, steps.get(level)), WRAP), covered);
      Value clears = host.and(host.lt(covered, stride), host.lt(reach, WRAP));
      all = host.and(all, host.or(host.eq(steps.get(level), Value.of(0L)), clears));
    }
    return all;
  }
}
