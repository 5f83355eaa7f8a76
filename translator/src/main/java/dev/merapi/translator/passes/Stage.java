package dev.merapi.translator.passes;

import dev.merapi.translator.analysis.Polynomial;
import dev.merapi.translator.analysis.Proof;
import dev.merapi.translator.analysis.Ranges;
import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A perfect nest of parallel loops over a box, whose every access is known: one that may fuse. */
final class Stage {
  final Nest nest;

  /** The loops, outermost first. */
  final List<Instruction> levels;

  final Summary innermost;

  private Stage(Nest nest, List<Instruction> levels, Summary innermost) {
    this.nest = nest;
    this.levels = levels;
    this.innermost = innermost;
  }

  static @Nullable Stage of(
      Instruction loop, Polynomial.Expander expander, Summary.Cache summaries) {
    Nest nest = new Nest(loop, expander);
    List<Instruction> levels = new ArrayList<>();
    for (Instruction level = loop; level != null; level = onlyLoop(level.body())) {
      if (nest.inside.contains(level.operand(0))
          || level.body().terminator().opcode() != Opcode.CONTINUE) {
        return null;
      }
      levels.add(level);
    }
    Summary innermost = summaries.of(levels.get(levels.size() - 1).body());
    return innermost.hasParallelWork() || !isFullyKnown(nest)
        ? null
        : new Stage(nest, levels, innermost);
  }

  /** The parallel loop that is all that a body does, besides finding rows and indices. */
  private static @Nullable Instruction onlyLoop(Region body) {
    Instruction only = null;
    for (Instruction instruction : body.leading()) {
      Opcode opcode = instruction.opcode();
      boolean prepares = opcode == Opcode.ROW || opcode.effect() == Opcode.Effect.FAULTS;
      if (only == null && Nest.isMarked(instruction)) {
        only = instruction;
      } else if (!opcode.isPure() && !(prepares && only == null)) {
        return null;
      }
    }
    return only;
  }

  private static boolean isFullyKnown(Nest nest) {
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

  boolean hasShapeOf(Stage other) {
    boolean same = levels.size() == other.levels.size();
    for (int i = 0; same && i < levels.size(); i++) {
      Value count = levels.get(i).operand(0);
      Value otherCount = other.levels.get(i).operand(0);
      same =
          Nest.counter(levels.get(i)).type() == Nest.counter(other.levels.get(i)).type()
              && (count.equals(otherCount) || !count.isConstant() || !otherCount.isConstant());
    }
    return same;
  }

  /**
   * An access's place in terms of another stage's counters, if each iteration has that one element
   * to itself; or else null.
   */
  @Nullable List<Polynomial> ownPlace(Access access, Stage terms) {
    List<Polynomial> place = nest.place(access);
    if (!nest.isAffine(place, levels) || access.instruction.opcode() == Opcode.ATOMIC) {
      return null;
    }
    for (int i = 0; i < levels.size(); i++) {
      Value counter = Nest.counter(levels.get(i));
      Polynomial renamed = Polynomial.atom(Nest.counter(terms.levels.get(i)));
      if (!Nest.mentions(place, Set.of(counter))) {
        return null;
      }
      place.replaceAll(index -> Nest.substitute(index, counter, renamed));
    }
    // Unless the stride shows it, it follows from all iterations storing there without a race.
    boolean strided =
        levels.size() == 1 && place.get(0).coefficient(Nest.counter(terms.nest.loop)).isConstant();
    return strided || access.isLoad() || access.isCertain() ? place : null;
  }

  /** Builds a host condition under which no check of the nest fails; false if there is none. */
  Value faultless(Builder host) {
    Ranges ranges = new Ranges(host, nest.loop.body());
    List<Value> proofs = new ArrayList<>();
    Summary.Cache summaries = new Summary.Cache();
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
