package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.Narrowing;
import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A reduction of one variable, whose body needs no change. */
final class Accumulator {
  private static final Fault OUT_OF_RANGE =
      new Fault(
          "java.lang.IllegalArgumentException",
          "a @Reduce variable starts at "
              + Fault.ARGUMENT
              + ", outside the range that its loop gives it",
          "J");

  /** Combines partial values, or is null where any one that is not the identity serves. */
  private final @Nullable Opcode operator;

  private final Value identity;
  private final @Nullable Narrowing narrowing;

  /** Whether the operator alone would not leave a value as it is on meeting the identity. */
  private final boolean testsIdentity;

  private Accumulator(
      @Nullable Opcode operator,
      Value identity,
      @Nullable Narrowing narrowing,
      boolean testsIdentity) {
    this.operator = operator;
    this.identity = identity;
    this.narrowing = narrowing;
    this.testsIdentity = testsIdentity;
  }

  /** The reduction that these updates make, if they make one on their own. */
  static @Nullable Accumulator of(Updates updates, PartialValues partials, Value initial) {
    Opcode operator = soleOperator(updates, partials);
    if (operator == null) {
      boolean number = initial.type().isInteger() || initial.type().isFloating();
      return number && setsFlag(updates, partials)
          ? new Accumulator(null, initial, null, true)
          : null;
    }
    // A comparison keeps a NaN or a zero of either sign that the variable starts with.
    if (initial.type().isFloating() && !updates.assignments().isEmpty()) {
      boolean lenient = false;
      for (Updates.Assignment assignment : updates.assignments()) {
        ExtremumTest contest =
            Objects.requireNonNull(ExtremumTest.deciding(assignment, partials::isPartial));
        lenient |= contest.takesNaN() || !contest.strict();
      }
      return new Accumulator(operator, initial, null, lenient);
    }
    Narrowing narrowing = updates.narrowing();
    return new Accumulator(
        operator, identity(operator, initial.type(), narrowing), narrowing, false);
  }

  /** The one operator of these updates, which a comparison may spell; or else null. */
  static @Nullable Opcode soleOperator(Updates updates, PartialValues partials) {
    Set<Opcode> operators = EnumSet.copyOf(updates.operators());
    for (Updates.Assignment assignment : updates.assignments()) {
      ExtremumTest contest = ExtremumTest.deciding(assignment, partials::isPartial);
      if (contest != null && contest.isPlain()) {
        operators.add(contest.operator());
      } else if (!absorbs(assignment.value(), updates)
          || isDecidedByPartial(assignment, partials)) {
        return null;
      }
    }
    if (operators.isEmpty()) {
      // What is left of adding zero.
      return Opcode.ADD;
    }
    return operators.size() == 1 ? operators.iterator().next() : null;
  }

  /** Whether assigning this value is the same as applying an operator to it, as zero for MUL. */
  private static boolean absorbs(Value value, Updates updates) {
    Set<Opcode> operators = updates.operators();
    long ones = identity(Opcode.AND, Type.I64, updates.narrowing()).bits();
    boolean zero =
        value.is(0) && (operators.contains(Opcode.MUL) || operators.contains(Opcode.AND));
    return value.type().isInteger() && (zero || (value.is(ones) && operators.contains(Opcode.OR)));
  }

  private static boolean isDecidedByPartial(Updates.Assignment assignment, PartialValues partials) {
    for (Updates.Guard guard : assignment.guards()) {
      if (partials.isPartial(guard.condition())) {
        return true;
      }
    }
    return false;
  }

  /** The reduction of a boolean by AND, OR or XOR. */
  static Accumulator ofBoolean(Opcode operator, Type type) {
    Value identity = Value.constant(type, operator == Opcode.AND ? 1 : 0);
    return new Accumulator(
        operator, identity, type == Type.BOOL ? null : Narrowing.of(Kind.BOOL), false);
  }

  /** Whether the updates do no more than assign one constant, whatever the partial value is. */
  private static boolean setsFlag(Updates updates, PartialValues partials) {
    for (Updates.Assignment assignment : updates.assignments()) {
      Value value = assignment.value();
      if (!value.isConstant()
          || !value.equals(updates.assignments().get(0).value())
          || isDecidedByPartial(assignment, partials)) {
        return false;
      }
    }
    return updates.operators().isEmpty() && updates.narrowing() == null;
  }

  /** The value that an operator leaves any other unchanged by. */
  static Value identity(Opcode operator, Type type, @Nullable Narrowing narrowing) {
    if (type.isFloating()) {
      double identity =
          switch (operator) {
            case MUL -> 1;
            case MIN -> Double.POSITIVE_INFINITY;
            case MAX -> Double.NEGATIVE_INFINITY;
            default -> -0.0;
          };
      return type == Type.F32 ? Value.of((float) identity) : Value.of(identity);
    }
    long greatest = type == Type.I32 ? Integer.MAX_VALUE : Long.MAX_VALUE;
    return Value.constant(
        type,
        switch (operator) {
          case MUL -> 1;
          case AND ->
              type == Type.BOOL
                  ? 1
                  : narrowing == null || narrowing.least() < 0 ? -1 : narrowing.greatest();
          case MIN -> narrowing == null ? greatest : narrowing.greatest();
          case MAX -> narrowing == null ? ~greatest : narrowing.least();
          default -> 0;
        });
  }

  Value identity() {
    return identity;
  }

  /** Bytecode does not say that a local is narrow, so what is assumed of it is checked. */
  void checkInitial(Builder builder, Value initial) {
    if (narrowing != null && !narrowing.keeps(initial)) {
      builder.check(
          builder.eq(narrowing.apply(builder, initial), initial),
          OUT_OF_RANGE,
          builder.wide(initial));
    }
  }

  Value combine(Builder builder, Value a, Value b) {
    Value both = operator == null ? a : builder.emit(operator, a, b);
    if (narrowing != null && (operator == Opcode.ADD || operator == Opcode.MUL)) {
      return narrowing.apply(builder, both);
    }
    if (!testsIdentity) {
      return both;
    }
    return builder.select(
        isIdentity(builder, a), b, builder.select(isIdentity(builder, b), a, both));
  }

  private Value isIdentity(Builder builder, Value value) {
    return builder.eq(builder.bits(value), builder.bits(identity));
  }
}
