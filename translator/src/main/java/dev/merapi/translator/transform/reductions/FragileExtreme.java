package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A minimum or maximum of floating-point numbers whose updates commute only on ordinary data.
 *
 * <p>A negated test, as in {@code best = best > v ? best : v}, starts afresh at each NaN. A start
 * from "none yet" keeps a NaN that comes first. Where several kinds of update meet in one variable,
 * their order also decides between 0.0 and -0.0.
 *
 * @param slots the carried values that it decides, its own first
 * @param updates those of its own variable
 * @param uniform whether it is a {@link ArgExtremum}, all of whose contests are of one kind
 */
record FragileExtreme(
    List<Integer> slots, Updates updates, List<ExtremumTest> contests, boolean uniform) {
  /** Gives null if the updates commute on any values that they can meet. */
  static @Nullable FragileExtreme of(
      List<Integer> slots, Updates updates, PartialValues partials, boolean uniform) {
    List<ExtremumTest> contests = ExtremumTest.allOf(updates, partials);
    boolean fragile = false;
    for (ExtremumTest contest : contests) {
      fragile |= uniform ? contest.mayTakeNaN() : contest.isExact() && contest.negated();
    }
    if (!uniform && !contests.isEmpty() && contests.get(0).isExact()) {
      for (Value candidate : candidates(updates, contests)) {
        fragile |= SpecialValues.mayBeNegativeZero(candidate, partials.flow());
      }
    }
    return fragile ? new FragileExtreme(slots, updates, contests, uniform) : null;
  }

  private static Set<Value> candidates(Updates updates, List<ExtremumTest> contests) {
    Set<Value> candidates = new LinkedHashSet<>(updates.operands());
    for (ExtremumTest contest : contests) {
      candidates.add(contest.challenger());
    }
    return candidates;
  }

  private boolean takesNaN() {
    for (ExtremumTest contest : contests) {
      if (contest.takesNaN()) {
        return true;
      }
    }
    return false;
  }

  /** The values whose NaN must become the unbeatable infinity, to be sure to reach the result. */
  Set<Value> compared() {
    Set<Value> compared = candidates(updates, contests);
    for (ExtremumTest contest : contests) {
      if (!contest.isOwnKey()) {
        compared.add(contest.key());
      }
    }
    return takesNaN() ? compared : Set.of();
  }

  /** Whether an instruction's operand goes to this reduction's comparisons or to its variable. */
  boolean receives(Instruction user, int operand, ValueFlow flow) {
    Opcode opcode = user.opcode();
    if (opcode == Opcode.LT || opcode == Opcode.LE || opcode == Opcode.EQ || opcode == Opcode.NE) {
      for (ExtremumTest contest : contests) {
        if (user.operands().containsAll(List.of(contest.key(), contest.challenger()))) {
          return true;
        }
      }
      return false;
    }
    List<Value> receivers = opcode.isTerminator() ? flow.receivers(user) : user.results();
    return contests.get(0).isOwnKey()
        && user.regions().isEmpty()
        && !receivers.isEmpty()
        && updates.versions().contains(receivers.get(opcode.isTerminator() ? operand : 0));
  }

  Value unbeatable(Type type) {
    return SpecialValues.unbeatable(contests.get(0).operator(), type);
  }

  /**
   * Builds whether the order may have mattered to a run in which NaN counted as {@link
   * #unbeatable}.
   *
   * @param inside the values that the loop's body defines
   */
  Value isInDoubt(Builder builder, List<Value> initial, List<Value> results, Set<Value> inside) {
    ExtremumTest contest = contests.get(0);
    Value key = contest.guardedKeyOf(builder, results.get(slots.get(0)), inside);
    Value doubt =
        takesNaN() ? builder.not(contest.beats(builder, unbeatable(key.type()), key)) : Value.FALSE;
    if (!uniform) {
      doubt = builder.or(doubt, builder.eq(key, Value.zero(key.type())));
      doubt = builder.or(doubt, SpecialValues.isNaN(builder, initial.get(slots.get(0))));
    }
    return doubt;
  }
}
