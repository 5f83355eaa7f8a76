package dev.merapi.translator.analysis.ranges;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the i32 values of a loop nest over all its iterations, by building the host code that
 * computes the bounds at launch. The bounds always hold, overflow included; they are merely wide
 * where a launch's arguments allow nothing better.
 */
public final class Ranges {
  /** How many operations one question may look through, which keeps the analysis linear. */
  private static final int EFFORT = 64;

  private static final Value ZERO = Value.of(0L);

  /**
   * Some number in the interval is congruent to the polynomial. If the polynomial is that of {@code
   * exact}, that number is its value.
   */
  private record Fact(Polynomial polynomial, Interval interval, boolean exact) {}

  private final Builder host;
  private final Set<Value> varying;
  private final Polynomial.Expander polynomials;
  private final List<Fact> facts = new ArrayList<>();
  private Value reached = Value.TRUE;
  private int effort;

  /** Ranges for the values of this region; all others are the host's. */
  public Ranges(Builder host, Region region) {
    this.host = host;
    this.varying = region.definedValues();
    this.polynomials = new Polynomial.Expander(varying);
  }

  public boolean varies(Value value) {
    return varying.contains(value);
  }

  public boolean varies(Polynomial polynomial) {
    return polynomial.mentions(varying);
  }

  public Polynomial polynomial(Value value) {
    return polynomials.of(value);
  }

  /** A host condition that holds if the instruction being visited can be reached. */
  Value reached() {
    return reached;
  }

  /** Visits every instruction, knowing the counters and the conditions around it. */
  public void walk(Region region, Consumer<Instruction> visitor) {
    int known = facts.size();
    Value outside = reached;
    for (Instruction instruction : region.instructions()) {
      visitor.accept(instruction);
      for (Region inner : instruction.regions()) {
        int before = facts.size();
        Value around = reached;
        enter(instruction, inner);
        walk(inner, visitor);
        forget(before, around);
      }
      if (instruction instanceof Ops.If branch) {
        boolean first = branch.then().yields();
        if (first != branch.otherwise().yields()) {
          assume(branch.condition(), first);
        }
      }
    }
    forget(known, outside);
  }

  /** Answers a question with the knowledge of what holds in a loop's body. */
  public <T extends @Nullable Object> T within(Instruction loop, Supplier<T> question) {
    int known = facts.size();
    Value outside = reached;
    enter(loop, loop.body());
    T answer = question.get();
    forget(known, outside);
    return answer;
  }

  private void forget(int known, Value outside) {
    facts.subList(known, facts.size()).clear();
    reached = outside;
  }

  /** Learns what holds inside one of a construct's regions. */
  public void enter(Instruction construct, Region region) {
    effort = EFFORT;
    if (construct instanceof Ops.If branch) {
      assume(branch.condition(), region == branch.then());
    } else if (construct instanceof Ops.For loop && loop.counter().type() == Type.I32) {
      enterFor(loop);
    } else if (construct instanceof Ops.Parallel loop
        && region == loop.body()
        && loop.counter().type() == Type.I32) {
      enterParallel(loop.counter(), loop.count());
    }
  }

  /** Learns that an index is below an i32 of the host, and not negative. */
  public void assumeIndex(Value index, Value extent) {
    Value last = host.add(host.wide(extent), -1);
    facts.add(new Fact(Polynomial.atom(index), new Interval(ZERO, last), true));
  }

  private void enterParallel(Value index, Value count) {
    Value most = count(count).high();
    if (most != null) {
      facts.add(new Fact(Polynomial.atom(index), new Interval(ZERO, host.add(most, -1)), false));
      Polynomial narrow = varies(count) ? narrow(count) : null;
      if (narrow != null) {
        facts.add(
            new Fact(
                narrow.minus(Polynomial.atom(index)), new Interval(Value.of(1L), most), false));
      }
    }
  }

  private void enterFor(Ops.For loop) {
    Counting.Test test = loop.test();
    Value counter = loop.counter();
    Value start = loop.start();
    Value end = loop.end();
    boolean upward = test.isUpward();
    if (loop.hasUnitStride()) {
      assumeOrder(upward ? start : counter, upward ? counter : start, 0);
    } else {
      // The counter stays on its side of the start unless a step overflows.
      Interval steps = value(loop.step());
      Interval ends = value(end);
      Interval starts = value(start);
      if (ends.isKnown() && steps.isKnown()) {
        Value onward = upward ? host.le(ZERO, steps.lowest()) : host.le(steps.highest(), ZERO);
        Interval side =
            upward ? new Interval(starts.low(), null) : new Interval(null, starts.high());
        Value safe = host.and(onward, ends.plus(host, steps).fits(host));
        facts.add(new Fact(Polynomial.atom(counter), side.onlyIf(host, safe), true));
      }
    }
    assumeOrder(upward ? counter : end, upward ? end : counter, test.isInclusive() ? 0 : 1);
  }

  private void assume(Value condition, boolean truth) {
    Instruction test = condition.definition();
    if (!varies(condition)) {
      reached = host.and(reached, truth ? condition : host.not(condition));
      return;
    }
    if (test == null || !test.opcode().isArithmetic() || effort-- < 0) {
      return;
    }
    Value a = test.operand(0);
    Value b = test.operand(test.operands().size() - 1);
    Opcode opcode = test.opcode();
    if (opcode == Opcode.NOT) {
      assume(a, !truth);
    } else if (opcode == (truth ? Opcode.AND : Opcode.OR)) {
      assume(a, truth);
      assume(b, truth);
    } else if (a.type() != Type.I32) {
      return;
    } else if (opcode == Opcode.LT || opcode == Opcode.LE) {
      assumeOrder(truth ? a : b, truth ? b : a, (opcode == Opcode.LT) == truth ? 1 : 0);
    } else if (opcode == (truth ? Opcode.EQ : Opcode.NE)) {
      assumeOrder(a, b, 0);
      assumeOrder(b, a, 0);
    } else if (opcode == (truth ? Opcode.NE : Opcode.EQ)) {
      assumeDifferent(varies(a) ? a : b, varies(a) ? b : a);
    }
  }

  /** Learns that {@code lesser + gap <= greater}. */
  private void assumeOrder(Value lesser, Value greater, long gap) {
    Interval below = value(lesser);
    Interval above = value(greater);
    if (varies(lesser) && above.high() != null) {
      learn(lesser, below.intersection(host, new Interval(null, host.add(above.highest(), -gap))));
    }
    if (varies(greater) && below.low() != null) {
      learn(greater, above.intersection(host, new Interval(host.add(below.lowest(), gap), null)));
    }
    if (varies(lesser) && varies(greater) && below.low() != null && above.high() != null) {
      Interval distance = new Interval(Value.of(gap), host.sub(above.highest(), below.lowest()));
      facts.add(new Fact(polynomial(greater).minus(polynomial(lesser)), distance, false));
    }
  }

  /** A value that differs from one of its bounds lies within it. */
  private void assumeDifferent(Value value, Value other) {
    Interval range = value(value);
    if (!varies(other) && range.isKnown()) {
      Value excluded = host.wide(other);
      Value low = range.lowest();
      Value high = range.highest();
      learn(
          value,
          new Interval(
              host.select(host.eq(low, excluded), host.add(low, 1), low),
              host.select(host.eq(high, excluded), host.add(high, -1), high)));
    }
  }

  private void learn(Value value, Interval interval) {
    facts.add(new Fact(polynomial(value), interval, true));
  }

  /** The bounds of an i32. */
  public Interval of(Value value) {
    effort = EFFORT;
    return value(value);
  }

  /** Bounds on some number that is congruent to a polynomial. */
  public Interval congruent(Polynomial polynomial) {
    effort = EFFORT;
    return sum(polynomial);
  }

  /** The bounds of a parallel loop's count, which is a sum of widened i32 values. */
  public Interval count(Value count) {
    Instruction definition = count.definition();
    if (!varies(count) || definition == null) {
      return varies(count) ? Interval.UNKNOWN : Interval.point(count);
    }
    return switch (definition.opcode()) {
      case CONVERT ->
          definition.operand(0).type() == Type.I32 ? of(definition.operand(0)) : Interval.UNKNOWN;
      case ADD, SUB ->
          count(definition.operand(0))
              .plus(
                  host,
                  count(definition.operand(1))
                      .times(
                          host,
                          Interval.point(Value.of(definition.opcode() == Opcode.ADD ? 1L : -1L))));
      default -> Interval.UNKNOWN;
    };
  }

  /** The low half of such a count. */
  private @Nullable Polynomial narrow(Value count) {
    Instruction definition = count.definition();
    if (!varies(count) || definition == null) {
      return Polynomial.atom(host.convert(count, Type.I32));
    }
    if (definition.opcode() == Opcode.CONVERT) {
      return polynomial(definition.operand(0));
    }
    Polynomial left = narrow(definition.operand(0));
    Polynomial right = narrow(definition.operand(1));
    return left == null || right == null
        ? null
        : definition.opcode() == Opcode.ADD ? left.plus(right) : left.minus(right);
  }

  private Interval value(Value value) {
    return varies(value) ? exact(polynomial(value)) : Interval.point(host.wide(value));
  }

  private Interval exact(Polynomial polynomial) {
    if (!varies(polynomial)) {
      return sum(polynomial);
    }
    Fact fact = bestFact(polynomial);
    if (fact != null && fact.exact && fact.polynomial.equals(polynomial)) {
      return fact.interval;
    }
    Value atom = firstVarying(polynomial);
    return fact == null && polynomial.equals(Polynomial.atom(atom))
        ? operation(atom)
        : sum(polynomial).wrapped(host);
  }

  /**
   * Takes the polynomial apart as {@code factor * part + rest}, with a part whose bounds are known.
   */
  private Interval sum(Polynomial polynomial) {
    if (!varies(polynomial)) {
      return Interval.point(host.wide(polynomial.build(host)));
    }
    if (effort-- < 0) {
      return Interval.UNKNOWN;
    }
    Fact fact = bestFact(polynomial);
    Value atom = firstVarying(polynomial);
    Polynomial part = fact == null ? Polynomial.atom(atom) : fact.polynomial;
    Polynomial factor = factor(polynomial, part);
    Interval product = (fact == null ? operation(atom) : fact.interval).times(host, exact(factor));
    // Wrapping large products keeps their sum within 64 bits.
    boolean small = factor.isConstant() && Math.abs((long) factor.constant()) < 1 << 20;
    return (small ? product : product.wrapped(host))
        .plus(host, sum(polynomial.minus(factor.times(part))));
  }

  /** The latest of the facts that leave the fewest varying terms to account for. */
  private @Nullable Fact bestFact(Polynomial polynomial) {
    Fact best = null;
    int fewest = polynomial.termsMentioning(varying);
    for (int i = facts.size() - 1; i >= Math.max(0, facts.size() - EFFORT); i--) {
      Fact fact = facts.get(i);
      Polynomial factor = factor(polynomial, fact.polynomial);
      if (!factor.is(0) && (fact.interval.isKnown() || fact.polynomial.equals(polynomial))) {
        int left = polynomial.minus(factor.times(fact.polynomial)).termsMentioning(varying);
        if (left < fewest) {
          best = fact;
          fewest = left;
        }
      }
    }
    return best;
  }

  /** The multiple of a part that cancels one of its atoms from the whole, or zero. */
  private Polynomial factor(Polynomial whole, Polynomial part) {
    Polynomial best = Polynomial.ZERO;
    int fewest = Integer.MAX_VALUE;
    for (Value atom : part.atoms()) {
      Polynomial unit = varies(atom) ? part.coefficient(atom) : Polynomial.ZERO;
      if (unit.is(1) || unit.is(-1)) {
        Polynomial factor = whole.coefficient(atom).times(unit);
        int left = whole.minus(factor.times(part)).termsMentioning(varying);
        if (left < fewest) {
          best = factor;
          fewest = left;
        }
      }
    }
    return best;
  }

  private Value firstVarying(Polynomial polynomial) {
    for (Value atom : polynomial.atoms()) {
      if (varies(atom)) {
        return atom;
      }
    }
    throw new IllegalArgumentException("nothing varies");
  }

  /** The bounds of an atom, from those of its operands. */
  private Interval operation(Value atom) {
    Instruction definition = atom.definition();
    if (definition == null || effort-- < 0) {
      return Interval.UNKNOWN;
    }
    if (definition instanceof Ops.Select select) {
      Value modulus = Bounds.floorModulus(select);
      return modulus != null
          ? Bounds.belowModulus(host, value(modulus))
          : arm(select, true).union(host, arm(select, false));
    }
    if (definition instanceof Ops.Length length) {
      Value rows = rowsOf(length.array());
      return rows == null ? Interval.UNKNOWN : new Interval(shortestRow(rows), null);
    }
    if (!definition.opcode().isArithmetic() || definition.operand(0).type() != Type.I32) {
      return Interval.UNKNOWN;
    }
    Interval first = value(definition.operand(0));
    Interval second = definition.operands().size() > 1 ? value(definition.operand(1)) : first;
    return Bounds.of(host, definition.opcode(), first, second);
  }

  private Interval arm(Ops.Select select, boolean truth) {
    int known = facts.size();
    Value outside = reached;
    assume(select.condition(), truth);
    Interval interval = value(truth ? select.ifTrue() : select.ifFalse());
    forget(known, outside);
    return interval;
  }

  /** The host's array of arrays of which this is a row. */
  @Nullable Value rowsOf(Value array) {
    return Aliases.hostTable(array, varying);
  }

  Value shortestRow(Value rows) {
    return host.wide(host.emit(Opcode.SHORTEST_ROW, rows));
  }
}
