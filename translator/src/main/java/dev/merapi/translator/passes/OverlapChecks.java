package dev.merapi.translator.passes;

import dev.merapi.translator.analysis.Aliases;
import dev.merapi.translator.analysis.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Counting;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.LoopMark;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Builds the CHECKs that refuse, on the host, a launch whose arrays overlap or whose offsets fall
 * so that one iteration of a parallel loop writes an element that another touches.
 *
 * <p>Only affine accesses are compared. Between different arguments, clamps and tests of the
 * counters against bounds are taken to hold, as they do away from the edges of a stencil.
 */
final class OverlapChecks {
  static final Fault OVERLAP =
      new Fault(
          "java.lang.IllegalArgumentException",
          "arrays or their ranges overlap, so one iteration of a @Parallel loop would write an element"
              + " that another uses: pass a copy",
          "");

  /** The most places in one array, and pairs of arrays, that are compared. */
  private static final int PLACES = 6;

  private static final int PAIRS = 128;
  private static final int DEEPEST = 6;

  /** How many iterations a loop along a row is taken to have. */
  private static final long SHORTEST_ROW = 2;

  private record Affine(Access access, List<Polynomial> place) {}

  private final Builder builder;
  private final Rewriter rewriter;
  private final Nest nest;

  private OverlapChecks(Builder builder, Rewriter rewriter, Nest nest) {
    this.builder = builder;
    this.rewriter = rewriter;
    this.nest = nest;
  }

  /** Adds the checks for a nest that the rewriter is about to copy. */
  static void emit(Builder builder, Rewriter rewriter, Nest nest, Aliases aliases) {
    OverlapChecks checks = new OverlapChecks(builder, rewriter, nest);
    Map<Value, List<Access>> groups = nest.byArray();
    int budget = PAIRS;
    for (Map.Entry<Value, List<Access>> written : groups.entrySet()) {
      List<Affine> stores = checks.affine(written.getValue(), Access::isStore);
      for (Map.Entry<Value, List<Access>> other : groups.entrySet()) {
        if (stores.isEmpty() || budget == 0) {
          break;
        } else if (aliases.mayOverlap(written.getKey(), other.getKey())) {
          budget--;
          // Stores that meet within one array, as at the corners of a border, mostly agree.
          boolean same = other.getKey().equals(written.getKey());
          checks.compare(
              stores,
              checks.affine(
                  other.getValue(), access -> access.isLoad() || (access.isStore() && !same)));
        }
      }
    }
  }

  /** The first and last few different places that the wanted accesses have. */
  private List<Affine> affine(List<Access> accesses, Predicate<Access> wanted) {
    Map<List<Polynomial>, Affine> places = new LinkedHashMap<>();
    for (Access access : accesses) {
      if (wanted.test(access) && isRegular(access)) {
        List<Polynomial> place = new ArrayList<>();
        for (Polynomial index : nest.place(access)) {
          place.add(unclamped(index));
        }
        if (nest.isAffine(place, access.loops)) {
          places.putIfAbsent(place, new Affine(access, place));
        }
      }
    }
    List<Affine> all = new ArrayList<>(places.values());
    if (all.size() > PLACES) {
      all.subList(PLACES / 2, all.size() - PLACES / 2).clear();
    }
    return all;
  }

  private Polynomial unclamped(Polynomial index) {
    Polynomial result = index;
    for (Value atom : index.atoms()) {
      Instruction clamp =
          atom.definedBy(Opcode.MIN) == null ? atom.definedBy(Opcode.MAX) : atom.definition();
      if (clamp != null
          && nest.inside.contains(clamp.operand(0)) != nest.inside.contains(clamp.operand(1))) {
        Value free = clamp.operand(nest.inside.contains(clamp.operand(0)) ? 0 : 1);
        result = Nest.substitute(result, atom, unclamped(nest.expander.of(free)));
      }
    }
    return result;
  }

  private boolean isRegular(Access access) {
    for (Instruction loop : access.loops) {
      boolean counted =
          loop.opcode() == Opcode.PARALLEL
              || (loop.opcode() == Opcode.FOR
                  && loop.operand(2).isConstant()
                  && Long.signum(loop.operand(2).bits())
                      == (loop.attribute(Counting.class).test().isUpward() ? 1 : -1));
      if (!counted
          || loop.attribute() == LoopMark.DISJOINT
          || !(hasFixedBounds(loop) || runsAlongRow(loop))) {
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
    return Collections.disjoint(nest.inside, Flow.controls(loop));
  }

  /** Whether a loop's bounds vary only with the length of a row, as in {@code j < a[i].length}. */
  private boolean runsAlongRow(Instruction loop) {
    boolean serial = loop.opcode() == Opcode.FOR;
    Polynomial end = serial ? nest.expander.of(loop.operand(1)) : nest.count(loop);
    if (end == null || (serial && nest.inside.contains(loop.operand(0)))) {
      return false;
    }
    for (Value atom : end.atoms()) {
      if (nest.inside.contains(atom) && atom.definedBy(Opcode.LENGTH) == null) {
        return false;
      }
    }
    return true;
  }

  private boolean isBoundTest(Value condition, Access access) {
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

  private void compare(List<Affine> stores, List<Affine> others) {
    List<List<Affine>> pairs = new ArrayList<>();
    for (Affine store : stores) {
      for (Affine other : others) {
        if (isComparable(store, other)) {
          pairs.add(List.of(store, other));
        }
      }
    }
    if (pairs.isEmpty()) {
      return;
    }
    Access store = stores.get(0).access;
    Value a = rewriter.map(store.array);
    Value b = rewriter.map(others.get(0).access.array);
    builder.at(store.instruction.position());
    boolean same = a.equals(b);
    boolean flat = a.type().rank() == 1;
    builder.when(
        builder.emit(flat && !same ? Opcode.OVERLAP : Opcode.SAME, a, b),
        () -> {
          Value shift = flat && !same ? builder.sub(offset(b), offset(a)) : Value.of(0L);
          Value collides = Value.FALSE;
          for (List<Affine> pair : pairs) {
            collides = builder.or(collides, collision(pair.get(0), pair.get(1), shift));
          }
          builder.check(builder.not(collides), OVERLAP);
        });
  }

  private Value offset(Value array) {
    return builder.convert(builder.emit(Opcode.OFFSET, null, Type.I32, array), Type.I64);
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
      if (Nest.isMarked(loop) && !Nest.mentions(other.place, Set.of(Nest.counter(loop)))) {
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

  private Value collision(Affine a, Affine b, Value shift) {
    Set<Instruction> loops = new LinkedHashSet<>(a.access.loops);
    loops.addAll(b.access.loops);
    StringBuilder kinds = new StringBuilder();
    List<Value> operands = new ArrayList<>();
    operands.add(builder.add(builder.sub(start(b), start(a)), shift));
    for (Instruction loop : loops) {
      boolean inA = a.access.loops.contains(loop);
      boolean inB = b.access.loops.contains(loop);
      kinds.append(inA && inB ? (Nest.isMarked(loop) ? 'P' : 'S') : inA ? 'A' : 'B');
      operands.addAll(List.of(count(loop), stride(a, loop), stride(b, loop)));
    }
    Value collides =
        builder.emit(Opcode.COLLIDES, kinds.toString(), Type.BOOL, operands.toArray(new Value[0]));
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
    List<Value> controls = rewriter.map(Flow.controls(loop));
    if (loop.opcode() == Opcode.PARALLEL) {
      return controls.get(0);
    }
    Value span = builder.sub(wide(controls.get(1)), wide(controls.get(0)));
    long step = controls.get(2).bits();
    boolean inclusive = loop.attribute(Counting.class).test().isInclusive();
    return builder.emit(
        Opcode.DIV, builder.add(span, inclusive ? step : step - Long.signum(step)), Value.of(step));
  }

  private Value start(Affine affine) {
    List<Polynomial> first = new ArrayList<>(affine.place);
    for (Instruction loop : affine.access.loops) {
      Polynomial start =
          loop.opcode() == Opcode.FOR ? nest.expander.of(loop.operand(0)) : Polynomial.ZERO;
      first.replaceAll(index -> Nest.substitute(index, Nest.counter(loop), start));
    }
    return flatten(first);
  }

  private Value stride(Affine affine, Instruction loop) {
    List<Polynomial> strides = new ArrayList<>(affine.place);
    int step = loop.opcode() == Opcode.FOR ? (int) loop.operand(2).bits() : 1;
    strides.replaceAll(index -> index.coefficient(Nest.counter(loop)).times(step));
    return flatten(strides);
  }

  /** One number for the indices in all dimensions, as if rows were as long as they can be. */
  private Value flatten(List<Polynomial> place) {
    Value flat = Value.of(0L);
    for (Polynomial index : place) {
      Polynomial copied = index;
      for (Value atom : index.atoms()) {
        copied = rename(copied, atom);
      }
      flat = builder.add(builder.mul(flat, 1L << (62 / place.size())), wide(copied.build(builder)));
    }
    return flat;
  }

  private Polynomial rename(Polynomial polynomial, Value atom) {
    Polynomial renamed = polynomial;
    Value copy = rewriter.map(atom);
    while (!copy.equals(atom) && renamed.mentions(Set.of(atom))) {
      renamed = Nest.substitute(renamed, atom, Polynomial.atom(copy));
    }
    return renamed;
  }

  private Value wide(Value value) {
    return builder.convert(value, Type.I64);
  }
}
