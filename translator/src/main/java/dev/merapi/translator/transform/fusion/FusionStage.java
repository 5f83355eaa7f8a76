package dev.merapi.translator.transform.fusion;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dependence.MixedRadix;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.analysis.ranges.Proof;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A perfect nest of parallel loops over a box, whose every access is known: one that may fuse. */
final class FusionStage {

  final ParallelNest nest;

  /** The loops, outermost first. */
  final List<Ops.Parallel> levels;

  final EffectSummary innermost;

  private FusionStage(ParallelNest nest, List<Ops.Parallel> levels, EffectSummary innermost) {
    this.nest = nest;
    this.levels = levels;
    this.innermost = innermost;
  }

  static @Nullable FusionStage of(
      Ops.Parallel loop, Polynomial.Expander expander, EffectSummary.Cache summaries) {
    ParallelNest nest = new ParallelNest(loop, expander);
    List<Ops.Parallel> levels = new ArrayList<>();
    for (Ops.Parallel level = loop; level != null; level = onlyLoop(level.body())) {
      if (nest.inside.contains(level.count())
          || level.body().terminator().opcode() != Opcode.CONTINUE) {
        return null;
      }
      levels.add(level);
    }
    EffectSummary innermost = summaries.of(levels.get(levels.size() - 1).body());
    return innermost.hasParallelWork() || !isFullyKnown(nest)
        ? null
        : new FusionStage(nest, levels, innermost);
  }

  /** The parallel loop that is all that a body does, besides finding rows and indices. */
  private static Ops.@Nullable Parallel onlyLoop(Region body) {
    Instruction only = null;
    for (Instruction instruction : body.leading()) {
      Opcode opcode = instruction.opcode();
      boolean prepares = opcode == Opcode.ROW || opcode.effect() == Opcode.Effect.FAULTS;
      if (only == null && ParallelNest.isMarked(instruction)) {
        only = instruction;
      } else if (!opcode.isPure() && !(prepares && only == null)) {
        return null;
      }
    }
    return (Ops.Parallel) only;
  }

  private static boolean isFullyKnown(ParallelNest nest) {
    int touches = 0;
    for (Instruction instruction : nest.loop.body().flatten()) {
      boolean passive = instruction.opcode().isPure() || instruction.opcode() == Opcode.ROW;
      for (Value operand : passive ? List.<Value>of() : instruction.operands()) {
        boolean local =
            operand.definedBy(Opcode.NEW_ARRAY) != null && nest.inside.contains(operand);
        touches += operand.type().isArray() && !local ? 1 : 0;
      }
    }
    return touches == nest.accesses.size();
  }

  boolean reduces() {
    return !nest.loop.results().isEmpty();
  }

  boolean hasShapeOf(FusionStage other) {
    boolean same = levels.size() == other.levels.size();
    for (int i = 0; same && i < levels.size(); i++) {
      Value count = levels.get(i).count();
      Value otherCount = other.levels.get(i).count();
      same =
          levels.get(i).counter().type() == other.levels.get(i).counter().type()
              && (count.equals(otherCount) || !count.isConstant() || !otherCount.isConstant());
    }
    return same;
  }

  /**
   * An access's place in terms of another stage's counters, if that is one element for each
   * iteration and moves with every loop; or else null. See {@link #isOneToOne}.
   */
  @Nullable List<Polynomial> ownPlace(NestAccess access, FusionStage terms) {
    List<Polynomial> place = nest.place(access);
    if (!nest.isAffine(place, levels) || access.instruction.opcode() == Opcode.ATOMIC) {
      return null;
    }
    for (int i = 0; i < levels.size(); i++) {
      Value counter = levels.get(i).counter();
      Polynomial renamed = Polynomial.atom(terms.levels.get(i).counter());
      if (!ParallelNest.mentions(place, Set.of(counter))) {
        return null;
      }
      place.replaceAll(index -> ParallelNest.substitute(index, counter, renamed));
    }
    return place;
  }

  /**
   * Builds a host condition under which no two iterations have the same element at an {@link
   * #ownPlace}. Being parallel does not show it: many iterations may store one value to an element.
   */
  Value isOneToOne(Builder host, Value array, List<Polynomial> place) {
    Value distinct = Value.TRUE;
    for (Polynomial index : place) {
      distinct = host.and(distinct, MixedRadix.separates(host, index, levels));
    }
    if (place.size() > 1) {
      Value rows = host.wide(host.length(array));
      Value shared = host.emit(Opcode.SHARES_ROWS, null, Type.BOOL, array, Value.of(0), rows);
      distinct = host.and(distinct, host.not(shared));
    }
    return distinct;
  }

  /** Builds a host condition under which no check of the nest fails; false if there is none. */
  Value faultless(Builder host) {
    Ranges ranges = new Ranges(host, nest.loop.body());
    List<Value> proofs = new ArrayList<>();
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    ranges.enter(nest.loop, nest.loop.body());
    ranges.walk(
        nest.loop.body(),
        step -> {
          if (step.opcode().effect() == Opcode.Effect.FAULTS) {
            proofs.add(Proof.of(host, ranges, step));
          } else if (step.opcode() == Opcode.CALL) {
            proofs.add(Value.of(!summaries.of(step).mayFault()));
          }
        });
    Value all = Value.TRUE;
    for (Value proof : proofs) {
      all = host.and(all, proof);
    }
    return all;
  }
}
