package dev.merapi.translator.passes;

import dev.merapi.translator.analysis.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Counting;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.LoopMark;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An outermost PARALLEL, and its accesses with their indices as polynomials. */
final class Nest {
  final Instruction loop;
  final Set<Value> inside;
  final List<Access> accesses;
  final Polynomial.Expander expander;

  /**
   * Analyses a loop.
   *
   * @param expander one that looks into every value of the function
   */
  Nest(Instruction loop, Polynomial.Expander expander) {
    this.loop = loop;
    this.inside = loop.body().definedValues();
    this.accesses = Access.within(loop, inside);
    this.expander = expander;
  }

  List<Polynomial> place(Access access) {
    List<Polynomial> place = new ArrayList<>();
    for (Value index : access.indices) {
      place.add(expander.of(index));
    }
    return place;
  }

  /** The accesses to each array. */
  Map<Value, List<Access>> byArray() {
    Map<Value, List<Access>> groups = new LinkedHashMap<>();
    for (Access access : accesses) {
      groups.computeIfAbsent(access.array, key -> new ArrayList<>()).add(access);
    }
    return groups;
  }

  /** Whether the source marks this loop as parallel. */
  static boolean isMarked(Instruction loop) {
    return loop.opcode() == Opcode.PARALLEL && loop.attribute() != LoopMark.SERIAL;
  }

  /** Whether a loop is a PARALLEL, or a FOR whose constant step leads towards its bound. */
  static boolean isCounted(Instruction loop) {
    return loop.opcode() == Opcode.PARALLEL
        || (loop.opcode() == Opcode.FOR
            && loop.operand(2).isConstant()
            && Long.signum(loop.operand(2).bits())
                == (loop.attribute(Counting.class).test().isUpward() ? 1 : -1));
  }

  static Value counter(Instruction loop) {
    return loop.body().parameter(0);
  }

  /** The count of a PARALLEL over ints with a step of one, or else null. */
  @Nullable Polynomial count(Instruction parallel) {
    return asInt(parallel.operand(0));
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
  static Polynomial substitute(Polynomial polynomial, Value atom, Polynomial replacement) {
    return polynomial.without(atom).plus(polynomial.coefficient(atom).times(replacement));
  }

  /** Whether a place is linear in the counters of these loops, and otherwise invariant. */
  boolean isAffine(List<Polynomial> place, List<Instruction> loops) {
    Set<Value> others = new HashSet<>();
    for (Polynomial index : place) {
      others.addAll(index.atoms());
    }
    for (Instruction around : loops) {
      if (around.opcode() == Opcode.LOOP) {
        continue;
      }
      others.remove(counter(around));
      for (Polynomial index : place) {
        if (!Collections.disjoint(inside, index.coefficient(counter(around)).atoms())) {
          return false;
        }
      }
    }
    return Collections.disjoint(inside, others);
  }

  static boolean mentions(List<Polynomial> place, Set<Value> values) {
    for (Polynomial index : place) {
      if (index.mentions(values)) {
        return true;
      }
    }
    return false;
  }

  /** One i64 for the indices in all dimensions, as if rows were as long as they can be. */
  static Value flatten(Builder builder, List<Value> indices) {
    Value flat = Value.of(0L);
    for (Value index : indices) {
      flat =
          builder.add(
              builder.mul(flat, 1L << (62 / indices.size())), builder.convert(index, Type.I64));
    }
    return flat;
  }

  /** Whether the place of an access follows from the counter of each parallel loop around it. */
  boolean movesWithEveryLoop(Access access) {
    Set<Value> sources = sources(access.indices, Set.of());
    for (Instruction around : access.loops) {
      if (isMarked(around) && !sources.contains(counter(around))) {
        return false;
      }
    }
    return true;
  }

  /** Whether what a store writes follows from its place alone, as in {@code a[i / 2] = i / 2}. */
  boolean storesByPlace(Access store) {
    Set<Value> given = new HashSet<>(store.indices);
    for (Polynomial index : place(store)) {
      for (Value atom : index.atoms()) {
        if (atom.definition() != null) {
          given.add(atom);
        }
      }
    }
    Set<Value> sources = sources(List.of(store.instruction.operand(2)), given);
    for (Instruction around : store.loops) {
      if (isMarked(around) && sources.contains(counter(around))) {
        return false;
      }
    }
    return true;
  }

  /** Whether a place puts two varying numbers in order, as that in a symmetric matrix does. */
  boolean isSymmetric(Access access) {
    for (Value source : sources(access.indices, Set.of())) {
      Instruction step = source.definition();
      Opcode opcode = step == null ? null : step.opcode();
      boolean orders =
          opcode == Opcode.MIN
              || opcode == Opcode.MAX
              || opcode == Opcode.LT
              || opcode == Opcode.LE;
      if (step != null && orders && inside.containsAll(step.operands())) {
        return true;
      }
    }
    return false;
  }

  /** The values of the nest that some are computed from, not looking into the given ones. */
  private Set<Value> sources(List<Value> values, Set<Value> given) {
    Set<Value> sources = new HashSet<>();
    Deque<Value> pending = new ArrayDeque<>(values);
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      Instruction definition = value.definition();
      if (inside.contains(value)
          && !given.contains(value)
          && sources.add(value)
          && definition != null) {
        pending.addAll(inputs(definition));
      }
    }
    return sources;
  }

  /** The operands of an instruction, and what its regions use from outside. */
  static Set<Value> inputs(Instruction instruction) {
    Set<Value> inputs = new LinkedHashSet<>(instruction.operands());
    for (Region region : instruction.regions()) {
      inputs.addAll(region.freeValues());
    }
    return inputs;
  }
}
