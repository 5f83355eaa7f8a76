package dev.merapi.translator.analysis.integer;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a constraint has a solution in integers. It gives the comparisons that must all
 * hold to the {@link OmegaElimination}, and splits into cases only on a disjunction that the
 * solution breaks.
 */
public final class IntegerSolver {
  /** Which value a variable gets where it has a choice. */
  public enum Pick {
    LOW,
    MIDDLE,
    HIGH
  }

  /** Whether there is a solution. It is unknown if the work or the numbers grew too large. */
  public enum Outcome {
    NONE,
    FOUND,
    UNKNOWN
  }

  /** An outcome, with the value of each variable if a solution was found. */
  public record Answer(Outcome outcome, Map<IntegerVariable, Long> solution) {}

  private static final int MOST_VARIABLES = 96;

  /** Bounds beyond this are left out, since combining them would only overflow. */
  private static final long FAR = 1L << 40;

  private final Map<IntegerVariable, Integer> columns = new LinkedHashMap<>();
  private final List<Constraint> required = new ArrayList<>();

  public IntegerSolver(Constraint constraint) {
    required.add(constraint);
    Set<Constraint> seen = new HashSet<>();
    Deque<Constraint> pending = new ArrayDeque<>(required);
    while (!pending.isEmpty()) {
      Constraint next = pending.pop();
      if (seen.add(next)) {
        pending.addAll(next.parts);
        for (IntegerVariable variable : next.form.terms.keySet()) {
          if (columns.putIfAbsent(variable, columns.size() + 1) == null) {
            required.add(variable.definition);
            pending.add(variable.definition);
          }
        }
      }
    }
  }

  /** Those of the constraint, and of their definitions. */
  public Set<IntegerVariable> variables() {
    return columns.keySet();
  }

  public Answer solve(Pick pick) {
    if (columns.size() > MOST_VARIABLES) {
      return new Answer(Outcome.UNKNOWN, Map.of());
    }
    long[] point;
    try {
      List<long[]> bounds = new ArrayList<>();
      for (IntegerVariable variable : columns.keySet()) {
        if (variable.low > -FAR) {
          bounds.add(row(AffineForm.of(variable).plus(-variable.low)));
        }
        if (variable.high < FAR) {
          bounds.add(row(AffineForm.of(variable).times(-1).plus(variable.high)));
        }
      }
      point =
          search(
              new OmegaElimination(columns.size() + 1, pick),
              required,
              List.of(),
              bounds,
              List.of());
    } catch (ArithmeticException tooLarge) {
      return new Answer(Outcome.UNKNOWN, Map.of());
    }
    if (point == null) {
      return new Answer(Outcome.NONE, Map.of());
    }
    Map<IntegerVariable, Long> solution = new HashMap<>();
    for (Map.Entry<IntegerVariable, Integer> column : columns.entrySet()) {
      solution.put(column.getKey(), point[column.getValue()]);
    }
    return new Answer(Outcome.FOUND, solution);
  }

  /**
   * Adds constraints to the equalities, inequalities and disjunctions so far, and solves them all.
   */
  private long @Nullable [] search(
      OmegaElimination test,
      List<Constraint> added,
      List<long[]> knownZero,
      List<long[]> knownNotNegative,
      List<Constraint> knownChoices) {
    List<long[]> zero = new ArrayList<>(knownZero);
    List<long[]> notNegative = new ArrayList<>(knownNotNegative);
    List<Constraint> choices = new ArrayList<>(knownChoices);
    Set<Constraint> seen = new HashSet<>();
    Deque<Constraint> pending = new ArrayDeque<>(added);
    while (!pending.isEmpty()) {
      Constraint next = pending.pop();
      if (next == Constraint.FALSE) {
        return null;
      } else if (seen.add(next)) {
        switch (next.shape) {
          case ZERO -> zero.add(row(next.form));
          case NOT_NEGATIVE -> notNegative.add(row(next.form));
          case ALL -> pending.addAll(next.parts);
          case ANY -> choices.add(next);
        }
      }
    }
    long[] point = test.solve(zero, notNegative);
    for (int i = 0; point != null && i < choices.size(); i++) {
      if (!holds(test, choices.get(i), point)) {
        for (Constraint part : choices.remove(i).parts) {
          long[] found = search(test, List.of(part), zero, notNegative, choices);
          if (found != null) {
            return found;
          }
        }
        return null;
      }
    }
    return point;
  }

  private boolean holds(OmegaElimination test, Constraint constraint, long[] point) {
    test.spend(1);
    if (constraint.shape == Constraint.Shape.ZERO
        || constraint.shape == Constraint.Shape.NOT_NEGATIVE) {
      long value = OmegaElimination.dot(row(constraint.form), point);
      return constraint.shape == Constraint.Shape.ZERO ? value == 0 : value >= 0;
    }
    boolean any = constraint.shape == Constraint.Shape.ANY;
    for (Constraint part : constraint.parts) {
      if (holds(test, part, point) == any) {
        return any;
      }
    }
    return !any;
  }

  private long[] row(AffineForm form) {
    long[] row = new long[columns.size() + 1];
    row[0] = form.constant;
    for (Map.Entry<IntegerVariable, Long> term : form.terms.entrySet()) {
      row[columns.getOrDefault(term.getKey(), 0)] = term.getValue();
    }
    return row;
  }
}
