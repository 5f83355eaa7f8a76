package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.loops.LoopTest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An outermost PARALLEL, and its accesses with their indices as polynomials. */
public final class ParallelNest {
  public final Ops.Parallel loop;
  public final Set<Value> inside;
  public final List<NestAccess> accesses;
  public final Polynomial.Expander expander;

  /**
   * Analyses a loop.
   *
   * @param expander one that looks into every value of the function
   */
  public ParallelNest(Ops.Parallel loop, Polynomial.Expander expander) {
    this.loop = loop;
    this.inside = loop.body().definedValues();
    this.accesses = NestAccess.within(loop, inside, false);
    this.expander = expander;
  }

  public List<Polynomial> place(NestAccess access) {
    List<Polynomial> place = new ArrayList<>();
    for (Value index : access.indices) {
      place.add(expander.of(index));
    }
    return place;
  }

  /** The accesses to each array. */
  public Map<Value, List<NestAccess>> byArray() {
    Map<Value, List<NestAccess>> groups = new LinkedHashMap<>();
    for (NestAccess access : accesses) {
      groups.computeIfAbsent(access.array, key -> new ArrayList<>()).add(access);
    }
    return groups;
  }

  /** Whether the source marks this loop as parallel. */
  public static boolean isMarked(Instruction loop) {
    return loop.opcode() == Opcode.PARALLEL && loop.attribute() != LoopMark.SERIAL;
  }

  /** Whether a loop is a PARALLEL, or a FOR whose constant step leads towards its bound. */
  public static boolean isCounted(Instruction loop) {
    return loop.opcode() == Opcode.PARALLEL
        || (loop instanceof Ops.For serial && serial.stride() > 0);
  }

  /** The count of a PARALLEL over ints with a step of one, or else null. */
  public @Nullable Polynomial count(Ops.Parallel parallel) {
    return asInt(parallel.count());
  }

  private @Nullable Polynomial asInt(Value wide) {
    Value narrow = LoopTest.unwidened(wide);
    Instruction step = wide.definition();
    if (wide.isConstant()) {
      return wide.bits() == (int) wide.bits() ? Polynomial.of((int) wide.bits()) : null;
    } else if (narrow.type() == Type.I32) {
      return expander.of(narrow);
    } else if (step == null || (step.opcode() != Opcode.ADD && step.opcode() != Opcode.SUB)) {
      return null;
    }
    Polynomial a = asInt(step.operand(0));
    Polynomial b = asInt(step.operand(1));
    return a == null || b == null ? null : step.opcode() == Opcode.ADD ? a.plus(b) : a.minus(b);
  }

  /** A polynomial with another in place of one of its atoms, in which it is linear. */
  public static Polynomial substitute(Polynomial polynomial, Value atom, Polynomial replacement) {
    return polynomial.without(atom).plus(polynomial.coefficient(atom).times(replacement));
  }

  /** Whether a place is linear in the counters of these loops, and otherwise invariant. */
  public boolean isAffine(List<Polynomial> place, List<? extends Instruction> loops) {
    Set<Value> others = new HashSet<>();
    for (Polynomial index : place) {
      others.addAll(index.atoms());
    }
    for (Instruction around : loops) {
      if (around.opcode() == Opcode.LOOP) {
        continue;
      }
      others.remove(around.counter());
      for (Polynomial index : place) {
        if (!Collections.disjoint(inside, index.coefficient(around.counter()).atoms())) {
          return false;
        }
      }
    }
    return Collections.disjoint(inside, others);
  }

  public static boolean mentions(List<Polynomial> place, Set<Value> values) {
    for (Polynomial index : place) {
      if (index.mentions(values)) {
        return true;
      }
    }
    return false;
  }

  /** The operands of an instruction, and what its regions use from outside. */
  public static Set<Value> inputs(Instruction instruction) {
    Set<Value> inputs = new LinkedHashSet<>(instruction.operands());
    for (Region region : instruction.regions()) {
      inputs.addAll(region.freeValues());
    }
    return inputs;
  }
}
