package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The test in {@code if (key(value) > key(best)) best = value}, in any direction and spelling. The
 * key is the value itself, or something like {@code Math.abs(value)} or {@code x[value]}.
 *
 * @param operator MIN or MAX, for the key that wins
 * @param strict whether the earlier of two equal keys wins
 * @param wins the comparison of the keys, and its outcome that makes the assignment
 * @param otherwise the test of the sentinel or the tie, and its outcome that does too
 * @param key the key of {@code holder}
 * @param holder the value that the variable has before the assignment
 * @param sentinel a variable whose being negative, for "none yet", also makes the assignment
 * @param tie a comparison of another variable that decides between equal keys
 */
record ExtremumTest(
    Opcode operator,
    boolean strict,
    Updates.Guard wins,
    Updates.@Nullable Guard otherwise,
    Value key,
    Value holder,
    @Nullable Value sentinel,
    @Nullable Comparison tie) {
  /**
   * A test that {@code challenging} is beyond {@code held}, a partial value, as the operator says.
   */
  record Comparison(Opcode operator, boolean strict, Value held, Value challenging) {
    static @Nullable Comparison of(Updates.Guard guard, Predicate<Value> isPartial) {
      if (!(guard.condition().definition() instanceof Ops.Compare test)
          || (test.opcode() != Opcode.LT && test.opcode() != Opcode.LE)) {
        return null;
      }
      boolean heldIsLeft = isPartial.test(test.left());
      return heldIsLeft == isPartial.test(test.right())
          ? null
          : new Comparison(
              heldIsLeft == guard.holds() ? Opcode.MAX : Opcode.MIN,
              (test.opcode() == Opcode.LT) == guard.holds(),
              heldIsLeft ? test.left() : test.right(),
              heldIsLeft ? test.right() : test.left());
    }
  }

  /** The contest that decides an assignment, if no other of its guards uses a partial value. */
  static @Nullable ExtremumTest deciding(
      Updates.Assignment assignment, Predicate<Value> isPartial) {
    ExtremumTest found = null;
    for (Updates.Guard guard : assignment.guards()) {
      if (isPartial.test(guard.condition())) {
        found = found == null ? of(guard, assignment, isPartial) : null;
        if (found == null) {
          return null;
        }
      }
    }
    return found;
  }

  /** The contests that decide the assignments among some updates. */
  static List<ExtremumTest> allOf(Updates updates, PartialValues partials) {
    List<ExtremumTest> contests = new ArrayList<>();
    for (Updates.Assignment assignment : updates.assignments()) {
      ExtremumTest contest = deciding(assignment, partials::isPartial);
      if (contest != null) {
        contests.add(contest);
      }
    }
    return contests;
  }

  private static @Nullable ExtremumTest of(
      Updates.Guard guard, Updates.Assignment assignment, Predicate<Value> isPartial) {
    List<Updates.Guard> refusals = new ArrayList<>();
    Updates.addGuards(guard.condition(), !guard.holds(), refusals);
    Value old = PartialValues.unmarked(assignment.old());
    for (int i = 0; i < refusals.size() && refusals.size() <= 2; i++) {
      Updates.Guard wins = refusals.get(i).negated();
      Comparison main = Comparison.of(wins, isPartial);
      if (main != null && mirrors(main.held, old, main.challenging, assignment.value())) {
        Updates.Guard otherwise = refusals.size() == 1 ? null : refusals.get(1 - i).negated();
        Value sentinel = otherwise == null ? null : sentinel(otherwise);
        Comparison tie = otherwise == null ? null : tie(otherwise, main, isPartial);
        return otherwise != null && sentinel == null && tie == null
            ? null
            : new ExtremumTest(
                main.operator, main.strict, wins, otherwise, main.held, old, sentinel, tie);
      }
    }
    return null;
  }

  /** The variable in {@code index < 0} or {@code index == -1}. */
  private static @Nullable Value sentinel(Updates.Guard guard) {
    if (!(guard.condition().definition() instanceof Ops.Compare test)
        || !test.left().type().isInteger()) {
      return null;
    }
    Value a = test.left();
    Value b = test.right();
    boolean negative =
        guard.holds()
            ? (test.opcode() == Opcode.LT && b.is(0)) || (test.opcode() == Opcode.EQ && b.is(-1))
            : (test.opcode() == Opcode.LE && a.is(0)) || (test.opcode() == Opcode.NE && b.is(-1));
    return negative ? PartialValues.unmarked(a.isConstant() ? b : a) : null;
  }

  /** The second test in {@code value == best && i < index}. */
  private static @Nullable Comparison tie(
      Updates.Guard guard, Comparison main, Predicate<Value> isPartial) {
    List<Updates.Guard> both = new ArrayList<>();
    Updates.addGuards(guard.condition(), guard.holds(), both);
    for (int i = 0; i < 2 && both.size() == 2 && main.strict; i++) {
      Instruction equal =
          both.get(i).condition().definedBy(both.get(i).holds() ? Opcode.EQ : Opcode.NE);
      if (equal != null && equal.operands().containsAll(List.of(main.held, main.challenging))) {
        Comparison tie = Comparison.of(both.get(1 - i), isPartial);
        return tie != null && tie.strict && tie.held.type().isInteger() ? tie : null;
      }
    }
    return null;
  }

  /** Whether {@code a} and {@code b} are one expression, of {@code from} and of {@code to}. */
  private static boolean mirrors(Value a, Value from, Value b, Value to) {
    if (PartialValues.unmarked(a).equals(from)) {
      return PartialValues.unmarked(b).equals(PartialValues.unmarked(to));
    }
    Instruction first = a.definition();
    Instruction second = b.definition();
    if (a.equals(b) || first == null || second == null) {
      return a.equals(b);
    }
    if (first.opcode() != second.opcode()
        || !isKeyStep(first)
        || a.type() != b.type()
        || !Objects.equals(first.attribute(), second.attribute())) {
      return false;
    }
    for (int i = 0; i < first.operands().size(); i++) {
      if (!mirrors(first.operand(i), from, second.operand(i), to)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isKeyStep(Instruction step) {
    Opcode opcode = step.opcode();
    return opcode.isPure() || opcode == Opcode.LOAD || opcode == Opcode.ROW;
  }

  private Ops.Compare comparison() {
    return Objects.requireNonNull(wins.condition().definedBy(Ops.Compare.class));
  }

  /** The key of the value that would be assigned. */
  Value challenger() {
    return comparison().left().equals(key) ? comparison().right() : comparison().left();
  }

  /** Whether the keys are floating-point numbers whose NaN and zeros must behave as the JVM's. */
  boolean isExact() {
    return key.type().isFloating() && !comparison().position().fastMath();
  }

  /** Whether a NaN on either side makes the assignment. */
  boolean negated() {
    return key.type().isFloating() && !wins.holds();
  }

  /** Whether a NaN could win, by a negated test or as the first. */
  boolean takesNaN() {
    return negated() || (key.type().isFloating() && sentinel != null);
  }

  /** Whether a NaN may come and win. */
  boolean mayTakeNaN() {
    return isExact() && takesNaN() && SpecialValues.mayBeNaN(challenger());
  }

  /** Whether it is a minimum or maximum, and no more. */
  boolean isPlain() {
    return isOwnKey() && sentinel == null && tie == null;
  }

  boolean isOwnKey() {
    return PartialValues.unmarked(key).equals(holder);
  }

  boolean agreesWith(ExtremumTest other) {
    return operator == other.operator && mirrors(key, holder, other.key, other.holder);
  }

  /** Whether the key is the same function of the variable in every iteration. */
  boolean isInvariant(Set<Value> inside) {
    return isInvariant(key, inside);
  }

  private boolean isInvariant(Value part, Set<Value> inside) {
    if (PartialValues.unmarked(part).equals(holder) || !inside.contains(part)) {
      return true;
    }
    Instruction step = part.definition();
    if (step == null || !isKeyStep(step)) {
      return false;
    }
    for (Value operand : step.operands()) {
      if (!isInvariant(operand, inside)) {
        return false;
      }
    }
    return true;
  }

  /** Builds the key of a value that has won before, so that any load in it is within bounds. */
  Value keyOf(Builder builder, Value value, Set<Value> inside) {
    return rebuild(builder, key, value, inside, false);
  }

  /** Builds the key of any value, taking zero for what lies outside an array. */
  Value guardedKeyOf(Builder builder, Value value, Set<Value> inside) {
    return rebuild(builder, key, value, inside, true);
  }

  private Value rebuild(
      Builder builder, Value part, Value value, Set<Value> inside, boolean guarded) {
    if (PartialValues.unmarked(part).equals(holder)) {
      return value;
    }
    Instruction step = part.definition();
    if (step == null || !inside.contains(part)) {
      return part;
    }
    List<Value> operands = new ArrayList<>();
    for (Value operand : step.operands()) {
      operands.add(rebuild(builder, operand, value, inside, guarded));
    }
    Value exists =
        guarded && !step.opcode().isPure()
            ? builder.isIndex(operands.get(1), builder.length(operands.get(0)))
            : Value.TRUE;
    return builder
        .ifElse(
            exists,
            () ->
                builder.instruction(
                    step.opcode(), step.attribute(), operands, List.of(part.type())),
            () -> List.of(Value.zero(part.type())))
        .get(0);
  }

  /** Builds whether the first key is strictly better. */
  Value beats(Builder builder, Value a, Value b) {
    return operator == Opcode.MAX ? builder.lt(b, a) : builder.lt(a, b);
  }
}
