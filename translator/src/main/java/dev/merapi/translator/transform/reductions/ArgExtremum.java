package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Variables that are assigned together whenever a {@link ExtremumTest} is won, such as a maximum
 * and its index.
 *
 * <p>Each iteration starts from the variables' initial values, and so proposes a candidate of its
 * own. Candidates carry a rank, made from the iteration's number, that breaks ties as running in
 * order would: the higher unsigned rank wins, and rank zero means that nothing was assigned.
 */
final class ArgExtremum {
  private final ExtremumTest contest;
  private final Set<Value> versions;
  private final Set<Value> inside;

  /** The variables' places among the carried values, the contest's own first. */
  private final List<Integer> slots = new ArrayList<>();

  private int tieSlot;

  /** The updates of the variable that starts from "none yet". */
  private @Nullable Updates sentinel;

  /** Whether it matters which of the plain extreme's candidates came first. */
  private boolean ordered;

  private ArgExtremum(ExtremumTest contest, Set<Value> versions, Set<Value> inside) {
    this.contest = contest;
    this.versions = versions;
    this.inside = inside;
  }

  /**
   * The winner that one variable decides, with those that follow it.
   *
   * @param updates those of each carried value; null where they are of no known form
   */
  static @Nullable ArgExtremum of(
      Region body, PartialValues partials, List<@Nullable Updates> updates, int slot) {
    Updates own = updates.get(slot);
    ExtremumTest contest = own == null ? null : onlyContest(own, partials);
    if (own == null || contest == null) {
      return null;
    }
    ArgExtremum winner = new ArgExtremum(contest, own.versions(), body.definedValues());
    winner.slots.add(slot);
    for (ExtremumTest each : ExtremumTest.allOf(own, partials)) {
      winner.ordered |=
          each.mayTakeNaN()
              || (each.isExact()
                  && SpecialValues.mayBeNegativeZero(each.challenger(), partials.flow()));
    }
    List<Value> next = body.terminator().operands();
    for (int other = 0; other < updates.size(); other++) {
      Updates following = updates.get(other);
      if (other != slot
          && following != null
          && winner.inStep(next.get(slot), next.get(other), following, partials, new HashMap<>())) {
        winner.slots.add(other);
      }
    }
    return contest.isInvariant(winner.inside) && winner.explainsAlternative(updates)
        ? winner
        : null;
  }

  /** Whether a sentinel or a tie's test is on one of the variables, and finds the latter's. */
  private boolean explainsAlternative(List<@Nullable Updates> updates) {
    ExtremumTest.Comparison tie = contest.tie();
    for (int slot : slots) {
      List<Updates.Assignment> assignments =
          Objects.requireNonNull(updates.get(slot)).assignments();
      Updates.Assignment only = assignments.size() == 1 ? assignments.get(0) : null;
      Value old = only == null ? null : PartialValues.unmarked(only.old());
      if (only != null && tie != null && PartialValues.unmarked(tie.held()).equals(old)) {
        tieSlot = slot;
        return tie.challenging().equals(only.value());
      } else if (old != null && old.equals(contest.sentinel())) {
        sentinel = updates.get(slot);
        // A key may well be negative itself, and would then be taken for none.
        return slot != slots.get(0) || !contest.isOwnKey();
      }
    }
    return tie == null && contest.sentinel() == null;
  }

  private static @Nullable ExtremumTest onlyContest(Updates updates, PartialValues partials) {
    ExtremumTest first = null;
    for (Updates.Assignment assignment : updates.assignments()) {
      ExtremumTest contest = ExtremumTest.deciding(assignment, partials::isPartial);
      first = first == null ? contest : first;
      if (contest == null
          || first == null
          || !first.agreesWith(contest)
          || first.strict() != contest.strict()
          || first.negated() != contest.negated()
          || first.takesNaN() != contest.takesNaN()
          || (contest != first && (contest.sentinel() != null || contest.tie() != null))) {
        return null;
      }
    }
    return updates.operators().isEmpty() ? first : null;
  }

  /** Whether another variable is assigned exactly when the contest's own is. */
  private boolean inStep(
      Value marked,
      Value markedOther,
      Updates other,
      PartialValues partials,
      Map<Value, Value> paired) {
    Value own = PartialValues.unmarked(marked);
    Value follower = PartialValues.unmarked(markedOther);
    if (!versions.contains(own) || !other.versions().contains(follower)) {
      return versions.contains(own) == other.versions().contains(follower);
    }
    Value earlier = paired.putIfAbsent(own, follower);
    if (earlier != null) {
      return earlier.equals(follower);
    }
    PartialValues.Choice first = PartialValues.choice(own);
    PartialValues.Choice second = PartialValues.choice(follower);
    if (first != null && second != null) {
      return first.condition().equals(second.condition())
          && inStep(first.yes(), second.yes(), other, partials, paired)
          && inStep(first.no(), second.no(), other, partials, paired);
    }
    ValueFlow flow = partials.flow();
    List<Value> sources = flow.sources(own);
    List<Value> otherSources = flow.sources(follower);
    boolean same = flow.owner(own) == flow.owner(follower) && sources.size() == otherSources.size();
    for (int i = 0; same && i < sources.size(); i++) {
      same = inStep(sources.get(i), otherSources.get(i), other, partials, paired);
    }
    return same;
  }

  List<Integer> slots() {
    return slots;
  }

  /** The values that the contest's own variable has within the body. */
  Set<Value> versions() {
    return versions;
  }

  /** Has any index that starts from "none yet" checked, unless it takes the iteration's number. */
  void watchSentinel(SentinelChecks checks, Value number) {
    if (sentinel != null && !sentinel.assignments().get(0).value().equals(number)) {
      Value none = Objects.requireNonNull(contest.otherwise()).condition();
      checks.watch(sentinel, Objects.requireNonNull(none.definition()));
    }
  }

  /** Whether this is a minimum or maximum alone, whose ties do not matter. */
  boolean isPlain() {
    return slots.size() == 1 && contest.isPlain() && !ordered;
  }

  /** Whether a partial value is only ever used to find the key of one that has won before. */
  boolean excuses(Instruction check, PartialValues partials, Value parameter) {
    for (Value operand : check.operands()) {
      if (partials.isPartial(operand)
          && (partials.dependsOnSeveral(operand) || !partials.dependsOn(operand, parameter))) {
        return false;
      }
    }
    return !contest.isOwnKey()
        && (!(check instanceof Ops.Check other)
            || other.fault().exception().equals(Fault.NULL_POINTER));
  }

  /** Builds an iteration's rank, given an int that is not zero if it assigned the variables. */
  Value rank(Builder builder, Value number, Value assigned) {
    Value rank = contest.strict() ? builder.emit(Opcode.NOT, number) : builder.add(number, 1);
    return builder.select(builder.eq(assigned, Value.of(0)), Value.zero(number.type()), rank);
  }

  /**
   * Builds whether the second of two candidates wins.
   *
   * @param rank the place of the rank among each one's values
   */
  Value secondWins(Builder builder, List<Value> first, List<Value> second, int rank) {
    Value byRank = builder.emit(Opcode.UNSIGNED_LT, first.get(rank), second.get(rank));
    Value none = Value.zero(first.get(rank).type());
    Value unopposed =
        builder.or(builder.eq(first.get(rank), none), builder.eq(second.get(rank), none));
    Supplier<List<Value>> byKey =
        () -> {
          Value a = contest.keyOf(builder, first.get(slots.get(0)), inside);
          Value b = contest.keyOf(builder, second.get(slots.get(0)), inside);
          Value level = builder.not(contest.beats(builder, a, b));
          Value byTie = breakTie(builder, first.get(tieSlot), second.get(tieSlot), byRank);
          return List.of(builder.or(contest.beats(builder, b, a), builder.and(level, byTie)));
        };
    if (contest.isOwnKey() && contest.sentinel() == null && !contest.negated()) {
      // Any candidate has already beaten the initial key, which those of rank zero hold.
      return byKey.get().get(0);
    }
    return contest.isOwnKey()
        ? builder.select(unopposed, byRank, byKey.get().get(0))
        : builder.ifElse(unopposed, () -> List.of(byRank), byKey).get(0);
  }

  private Value breakTie(Builder builder, Value a, Value b, Value byRank) {
    ExtremumTest.Comparison tie = contest.tie();
    if (tie == null) {
      return byRank;
    }
    return builder.select(
        builder.eq(a, b),
        byRank,
        tie.operator() == Opcode.MAX ? builder.lt(a, b) : builder.lt(b, a));
  }
}
