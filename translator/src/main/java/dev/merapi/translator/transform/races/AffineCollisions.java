package dev.merapi.translator.transform.races;

import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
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

/**
 * Builds the COLLIDES instructions that compare the affine accesses of a nest at launch. Between
 * different arguments, clamps and tests of the counters against bounds are taken to hold, as they
 * do away from the edges of a stencil.
 */
final class AffineCollisions {
  /** The most places in one array that are compared. */
  private static final int PLACES = 6;

  private static final int DEEPEST = 6;

  /** How many iterations a loop along a row is taken to have. */
  private static final long SHORTEST_ROW = 2;

  /** The most elements of a row that a loop may leave out for its length still to be recognised. */
  private static final int BORDER = 4;

  record Affine(NestAccess access, List<Polynomial> place) {}

  record Pair(Affine store, Affine other) {}

  private final Builder builder;
  private final Rewriter rewriter;
  private final ParallelNest nest;

  /** For a nest that the rewriter is about to copy. */
  AffineCollisions(Builder builder, Rewriter rewriter, ParallelNest nest) {
    this.builder = builder;
    this.rewriter = rewriter;
    this.nest = nest;
  }

  /** The pairs of a store and another access that can be compared. */
  List<Pair> pairs(List<NestAccess> stores, List<NestAccess> others) {
    List<Pair> pairs = new ArrayList<>();
    List<Affine> candidates = affine(others);
    for (Affine store : affine(stores)) {
      for (Affine other : candidates) {
        if (isComparable(store, other)) {
          pairs.add(new Pair(store, other));
        }
      }
    }
    return pairs;
  }

  /**
   * Builds whether any pair meets.
   *
   * @param shift how far the array of the others lies after that of the stores, as an i64
   */
  Value collides(List<Pair> pairs, Value shift) {
    Value collides = Value.FALSE;
    for (Pair pair : pairs) {
      Value distance = builder.sub(start(pair.other), start(pair.store));
      collides =
          builder.or(collides, collision(pair.store, pair.other, builder.add(distance, shift)));
    }
    return collides;
  }

  /** Builds whether an affine store has one place in two iterations. */
  Value repeats(NestAccess store) {
    Affine affine = new Affine(store, nest.place(store));
    if (!isRegular(store) || !isExact(affine) || store.loops.size() >= DEEPEST) {
      return Value.FALSE;
    }
    return collision(affine, affine, Value.of(0L));
  }

  /** Whether a place such as {@code y * width + x} plainly differs between any two iterations. */
  boolean isOneToOne(NestAccess access) {
    if (!nest.isAffine(nest.place(access), access.loops)) {
      return false;
    }
    Set<Instruction> told = new HashSet<>();
    for (Polynomial index : nest.place(access)) {
      List<Instruction> digits = new ArrayList<>();
      for (Instruction loop : access.loops) {
        if (loop.opcode() != Opcode.LOOP && index.mentions(Set.of(loop.counter()))) {
          digits.add(loop);
        }
      }
      if (areDigits(index, digits, null)) {
        told.addAll(digits);
      }
    }
    for (Instruction loop : access.loops) {
      if (ParallelNest.isMarked(loop) && !told.contains(loop)) {
        return false;
      }
    }
    return true;
  }

  /** Whether loops, in some order, each step over all that the one before covers. */
  private boolean areDigits(
      Polynomial index, List<Instruction> loops, @Nullable Instruction before) {
    for (Instruction loop : loops) {
      Polynomial stride = index.coefficient(loop.counter());
      if (before == null ? stride.isConstant() : stepsOver(stride, index, before)) {
        List<Instruction> rest = new ArrayList<>(loops);
        rest.remove(loop);
        return areDigits(index, rest, loop);
      }
    }
    return loops.isEmpty();
  }

  private boolean stepsOver(Polynomial stride, Polynomial index, Instruction loop) {
    Polynomial span = loop instanceof Ops.Parallel parallel ? nest.count(parallel) : null;
    if (loop instanceof Ops.For counted && counted.start().type() == Type.I32) {
      span = nest.expander.of(counted.end()).minus(nest.expander.of(counted.start()));
      span = counted.test() == Counting.Test.LT ? span : null;
    }
    for (int border = 0; span != null && border <= BORDER; border++) {
      if (stride.equals(index.coefficient(loop.counter()).times(span.plus(border)))) {
        return true;
      }
    }
    return false;
  }

  /** Whether an access is affine, but for clamps. */
  boolean isAffine(NestAccess access) {
    return nest.isAffine(unclamped(access), access.loops);
  }

  /** The first and last few different places that the affine accesses have. */
  private List<Affine> affine(List<NestAccess> accesses) {
    Map<List<Polynomial>, Affine> places = new LinkedHashMap<>();
    for (NestAccess access : accesses) {
      List<Polynomial> place = unclamped(access);
      if (isRegular(access) && nest.isAffine(place, access.loops)) {
        places.putIfAbsent(place, new Affine(access, place));
      }
    }
    List<Affine> all = new ArrayList<>(places.values());
    if (all.size() > PLACES) {
      all.subList(PLACES / 2, all.size() - PLACES / 2).clear();
    }
    return all;
  }

  private List<Polynomial> unclamped(NestAccess access) {
    List<Polynomial> place = new ArrayList<>();
    for (Polynomial index : nest.place(access)) {
      place.add(unclamped(index));
    }
    return place;
  }

  private Polynomial unclamped(Polynomial index) {
    Polynomial result = index;
    for (Value atom : index.atoms()) {
      Instruction clamp =
          atom.definedBy(Opcode.MIN) == null ? atom.definedBy(Opcode.MAX) : atom.definition();
      if (clamp != null
          && nest.inside.contains(clamp.operand(0)) != nest.inside.contains(clamp.operand(1))) {
        Value free = clamp.operand(nest.inside.contains(clamp.operand(0)) ? 0 : 1);
        result = ParallelNest.substitute(result, atom, unclamped(nest.expander.of(free)));
      }
    }
    return result;
  }

  private boolean isRegular(NestAccess access) {
    for (Instruction loop : access.loops) {
      if (!ParallelNest.isCounted(loop) || !(hasFixedBounds(loop) || runsAlongRow(loop))) {
        return false;
      }
    }
    for (Updates.Guard guard : access.guards) {
      if (nest.inside.contains(guard.condition()) && !isBoundTest(guard.condition(), access)) {
        return false;
      }
    }
    return !access.skippable && access.indices.size() <= 3;
  }

  private boolean hasFixedBounds(Instruction loop) {
    return Collections.disjoint(nest.inside, loop.controls());
  }

  /** Whether a loop's bounds vary only with the length of a row, as in {@code j < a[i].length}. */
  private boolean runsAlongRow(Instruction loop) {
    Polynomial end =
        loop instanceof Ops.For serial
            ? nest.expander.of(serial.end())
            : nest.count((Ops.Parallel) loop);
    if (end == null || (loop instanceof Ops.For serial && nest.inside.contains(serial.start()))) {
      return false;
    }
    for (Value atom : end.atoms()) {
      if (nest.inside.contains(atom) && atom.definedBy(Opcode.LENGTH) == null) {
        return false;
      }
    }
    return true;
  }

  private boolean isBoundTest(Value condition, NestAccess access) {
    Instruction test =
        condition.definedBy(Opcode.LT) == null
            ? condition.definedBy(Opcode.LE)
            : condition.definition();
    return test != null
        && test.operand(0).type() == Type.I32
        && nest.isAffine(
            List.of(nest.expander.of(test.operand(0)), nest.expander.of(test.operand(1))),
            access.loops);
  }

  /**
   * Within one array nothing is assumed, and a read of a fixed row or column is let pass: a sweep
   * such as Floyd-Warshall's rewrites it with the values that it already has.
   */
  private boolean isComparable(Affine store, Affine other) {
    if (store.place.size() != other.place.size()
        || store.access.loops.size() + other.access.loops.size() > 2 * DEEPEST - 2) {
      return false;
    } else if (!store.access.array.equals(other.access.array)) {
      return true;
    }
    for (Instruction loop : other.access.loops) {
      if (ParallelNest.isMarked(loop)
          && !ParallelNest.mentions(other.place, Set.of(loop.counter()))) {
        return false;
      }
    }
    return !store.place.equals(other.place) && isExact(store) && isExact(other);
  }

  private boolean isExact(Affine affine) {
    for (Instruction loop : affine.access.loops) {
      if (!hasFixedBounds(loop)) {
        return false;
      }
    }
    return affine.access.isCertain() && affine.place.equals(nest.place(affine.access));
  }

  private Value collision(Affine a, Affine b, Value distance) {
    Set<Instruction> loops = new LinkedHashSet<>(a.access.loops);
    loops.addAll(b.access.loops);
    StringBuilder kinds = new StringBuilder();
    List<Value> operands = new ArrayList<>(List.of(distance));
    for (Instruction loop : loops) {
      boolean inA = a.access.loops.contains(loop);
      boolean inB = b.access.loops.contains(loop);
      kinds.append(inA && inB ? (ParallelNest.isMarked(loop) ? 'P' : 'S') : inA ? 'A' : 'B');
      operands.addAll(List.of(count(loop), stride(a, loop), stride(b, loop)));
    }
    Value collides =
        builder.emit(Opcode.COLLIDES, kinds.toString(), Type.BOOL, operands.toArray(new Value[0]));
    // A null or empty array has an exception of its own.
    collides =
        builder.and(
            collides, builder.lt(Value.of(0), builder.length(rewriter.map(a.access.array))));
    for (Affine affine : List.of(a, b)) {
      for (Updates.Guard guard : affine.access.guards) {
        if (!nest.inside.contains(guard.condition())) {
          Value condition = rewriter.map(guard.condition());
          collides = builder.and(collides, guard.holds() ? condition : builder.not(condition));
        }
      }
    }
    return collides;
  }

  private Value count(Instruction loop) {
    if (!hasFixedBounds(loop)) {
      return Value.of(SHORTEST_ROW);
    }
    List<Value> controls = rewriter.map(loop.controls());
    if (!(loop instanceof Ops.For serial)) {
      return controls.get(0);
    }
    Value span = builder.sub(wide(controls.get(1)), wide(controls.get(0)));
    long step = controls.get(2).bits();
    boolean inclusive = serial.test().isInclusive();
    return builder.emit(
        Opcode.DIV, builder.add(span, inclusive ? step : step - Long.signum(step)), Value.of(step));
  }

  private Value start(Affine affine) {
    List<Polynomial> first = new ArrayList<>(affine.place);
    for (Instruction loop : affine.access.loops) {
      Polynomial start =
          loop instanceof Ops.For counted ? nest.expander.of(counted.start()) : Polynomial.ZERO;
      first.replaceAll(index -> ParallelNest.substitute(index, loop.counter(), start));
    }
    return flatten(first);
  }

  private Value stride(Affine affine, Instruction loop) {
    List<Polynomial> strides = new ArrayList<>(affine.place);
    int step = loop instanceof Ops.For counted ? (int) counted.step().bits() : 1;
    strides.replaceAll(index -> index.coefficient(loop.counter()).times(step));
    return flatten(strides);
  }

  private Value flatten(List<Polynomial> place) {
    List<Value> indices = new ArrayList<>();
    for (Polynomial index : place) {
      Polynomial copied = index;
      for (Value atom : index.atoms()) {
        copied = rename(copied, atom);
      }
      indices.add(copied.build(builder));
    }
    return ParallelNest.flatten(builder, indices);
  }

  private Polynomial rename(Polynomial polynomial, Value atom) {
    Polynomial renamed = polynomial;
    Value copy = rewriter.map(atom);
    while (!copy.equals(atom) && renamed.mentions(Set.of(atom))) {
      renamed = ParallelNest.substitute(renamed, atom, Polynomial.atom(copy));
    }
    return renamed;
  }

  private Value wide(Value value) {
    return builder.convert(value, Type.I64);
  }
}
