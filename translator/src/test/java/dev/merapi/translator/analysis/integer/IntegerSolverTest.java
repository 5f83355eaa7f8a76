package dev.merapi.translator.analysis.integer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.analysis.integer.IntegerSolver.Outcome;
import dev.merapi.translator.analysis.integer.IntegerSolver.Pick;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class IntegerSolverTest {
  private static final int CASES = Integer.getInteger("cases", 3000);

  /** A constraint, and the same as Java. */
  private record Both(Constraint constraint, Predicate<Map<IntegerVariable, Long>> holds) {}

  private static Both random(Random random, List<IntegerVariable> variables, int depth) {
    if (depth > 0) {
      Both a = random(random, variables, depth - 1);
      Both b = random(random, variables, random.nextInt(depth));
      return random.nextInt(4) == 0
          ? new Both(a.constraint.or(b.constraint.not()), a.holds.or(b.holds.negate()))
          : new Both(a.constraint.and(b.constraint), a.holds.and(b.holds));
    }
    AffineForm sum = AffineForm.of(random.nextInt(-20, 21));
    int steepest = random.nextBoolean() ? 3 : 14;
    for (IntegerVariable variable : variables) {
      sum = sum.plus(AffineForm.of(variable).times(random.nextInt(-steepest, steepest + 1)));
    }
    AffineForm form = sum;
    return random.nextInt(5) == 0
        ? new Both(Constraint.equal(form, AffineForm.of(0)), at -> form.at(at) == 0)
        : new Both(Constraint.atMost(form, AffineForm.of(0)), at -> form.at(at) <= 0);
  }

  private static boolean exists(
      Both problem, List<IntegerVariable> rest, Map<IntegerVariable, Long> at) {
    if (rest.isEmpty()) {
      return problem.holds.test(at);
    }
    for (long value = rest.get(0).low; value <= rest.get(0).high; value++) {
      at.put(rest.get(0), value);
      if (exists(problem, rest.subList(1, rest.size()), at)) {
        return true;
      }
    }
    return false;
  }

  @Test
  void agreesWithBruteForce() {
    int[] outcomes = new int[Outcome.values().length];
    for (int seed = 0; seed < CASES; seed++) {
      Random random = new Random(seed);
      List<IntegerVariable> variables = new ArrayList<>();
      for (int i = 1 + seed % 4; i > 0; i--) {
        variables.add(new IntegerVariable(random.nextInt(-4, 1), random.nextInt(0, 5)));
      }
      Both problem = random(random, variables, random.nextInt(5));
      IntegerSolver.Answer answer =
          new IntegerSolver(problem.constraint).solve(Pick.values()[seed % 3]);
      outcomes[answer.outcome().ordinal()]++;
      if (answer.outcome() == Outcome.FOUND) {
        assertThat(problem.holds.test(answer.solution())).as("seed %d", seed).isTrue();
        answer.solution().forEach((x, value) -> assertThat(value).isBetween(x.low, x.high));
      } else if (answer.outcome() == Outcome.NONE) {
        assertThat(exists(problem, variables, new HashMap<>())).as("seed %d", seed).isFalse();
      }
    }
    assertThat(outcomes[Outcome.NONE.ordinal()]).isGreaterThan(CASES / 10);
    assertThat(outcomes[Outcome.FOUND.ordinal()]).isGreaterThan(CASES / 10);
    assertThat(outcomes[Outcome.UNKNOWN.ordinal()]).isLessThan(CASES / 100);
  }

  @Test
  void findsNoIntegerInAThinRealRegion() {
    AffineForm x = AffineForm.of(new IntegerVariable(-1_000_000, 1_000_000));
    AffineForm y = AffineForm.of(new IntegerVariable(-1_000_000, 1_000_000));
    Constraint thin =
        between(27, x.times(11).plus(y.times(13)), 45)
            .and(between(-10, x.times(7).minus(y.times(9)), 4));
    assertThat(new IntegerSolver(thin).solve(Pick.LOW).outcome()).isEqualTo(Outcome.NONE);
  }

  private static Constraint between(long low, AffineForm form, long high) {
    return Constraint.atMost(AffineForm.of(low), form)
        .and(Constraint.atMost(form, AffineForm.of(high)));
  }
}
