package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.dependence.DependenceTable.AccessPair;
import dev.merapi.translator.analysis.integer.AffineForm;
import dev.merapi.translator.analysis.integer.Constraint;
import dev.merapi.translator.analysis.integer.IntegerSolver;
import dev.merapi.translator.analysis.integer.IntegerVariable;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whether a pair of accesses falls on one element, in two iterations of its loop. */
public final class DependenceProblem {
  /** Poses the problems of one nest, for one set of inputs. */
  public static final class Poser {
    private final DependenceTable table;
    private final IterationTerms first;
    private final Map<Instruction, IterationTerms> seconds = new HashMap<>();

    /** Parameters that {@code inputs} leaves out may have any value. */
    public Poser(DependenceTable table, Map<Value, AffineForm> inputs) {
      this(table, inputs, 0);
    }

    /** Also takes all rows to have this length, if it is positive. */
    public Poser(DependenceTable table, Map<Value, AffineForm> inputs, int rowLength) {
      this.table = table;
      first = new IterationTerms(table, inputs, rowLength);
    }

    public DependenceProblem pose(AccessPair pair) {
      if (!seconds.containsKey(pair.loop())) {
        seconds.put(pair.loop(), new IterationTerms(first, pair.loop()));
      }
      return new DependenceProblem(table, pair, first, seconds.getOrDefault(pair.loop(), first));
    }
  }

  /**
   * Two iterations that meet, as the counter of each loop around the store and the other access.
   *
   * @param element the store's index in each dimension
   */
  public record Meeting(
      Map<Instruction, Long> store, Map<Instruction, Long> other, List<Long> element) {}

  private final AccessPair pair;
  private final IterationTerms first;
  private final IterationTerms second;
  private final Constraint bothHappen;
  private final Constraint meet;

  private DependenceProblem(
      DependenceTable table, AccessPair pair, IterationTerms first, IterationTerms second) {
    this.pair = pair;
    this.first = first;
    this.second = second;
    Constraint happen = first.makes(pair.store()).and(second.makes(pair.other()));
    AffineForm a = first.congruent(pair.loop().counter());
    AffineForm b = second.congruent(pair.loop().counter());
    bothHappen =
        happen.and(
            pair.store() == pair.other() ? Constraint.less(a, b) : Constraint.equal(a, b).not());
    Constraint all = bothHappen;
    for (int i = 0; i < pair.store().indices.size() && all != Constraint.FALSE; i++) {
      AffineForm index = first.exact(pair.store().indices.get(i));
      AffineForm other = second.exact(pair.other().indices.get(i));
      all = all.and(Constraint.equal(index, other.plus(pair.shift())));
      all = all.and(Constraint.atMost(AffineForm.of(0), index));
      if (i == 0) {
        all =
            all.and(Constraint.less(index, first.exact(table.lengthOf(pair.store().array))))
                .and(Constraint.atMost(AffineForm.of(0), other))
                .and(Constraint.less(other, first.exact(table.lengthOf(pair.other().array))));
      }
    }
    meet = all.and(mentioned(first, pair.store())).and(mentioned(second, pair.other()));
  }

  /** Makes a solution give a value to all that {@link #meeting} reports. */
  private static Constraint mentioned(IterationTerms terms, NestAccess access) {
    Constraint all = Constraint.TRUE;
    for (Value index : access.indices) {
      all = all.and(Constraint.mentioning(terms.congruent(index)));
    }
    for (Instruction loop : access.loops) {
      if (loop.opcode() != Opcode.LOOP) {
        all = all.and(Constraint.mentioning(terms.congruent(loop.counter())));
      }
    }
    return all;
  }

  /** No solution proves independence. A solution is a real meeting if the problem is exact. */
  public IntegerSolver.Answer solve(IntegerSolver.Pick pick) {
    return new IntegerSolver(meet).solve(pick);
  }

  /** Solves for a meeting at which one of the two accesses has this iteration and place. */
  public IntegerSolver.Answer solveFrom(NestAccess access, long iteration, List<Long> element) {
    IterationTerms side = access == pair.store() ? first : second;
    Constraint all =
        meet.and(Constraint.equal(side.congruent(pair.loop().counter()), AffineForm.of(iteration)));
    for (int i = 0; i < element.size(); i++) {
      all =
          all.and(
              Constraint.equal(side.exact(access.indices.get(i)), AffineForm.of(element.get(i))));
    }
    return new IntegerSolver(all).solve(IntegerSolver.Pick.LOW);
  }

  /** Whether two iterations may make the two accesses at all, wherever those fall. */
  public boolean mayBothHappen() {
    return new IntegerSolver(bothHappen).solve(IntegerSolver.Pick.LOW).outcome()
        != IntegerSolver.Outcome.NONE;
  }

  /** Whether nothing opaque has a say, except in an offset that both accesses share. */
  public boolean isExact() {
    return isExactUnder(bothHappen);
  }

  /** Whether nothing opaque has a say in how far apart the two accesses fall. */
  public boolean hasExactDistance() {
    return isExactUnder(Constraint.TRUE);
  }

  private boolean isExactUnder(Constraint condition) {
    Constraint core = condition;
    try {
      for (int i = 0; i < pair.store().indices.size(); i++) {
        AffineForm index = first.congruent(pair.store().indices.get(i));
        AffineForm other = second.congruent(pair.other().indices.get(i));
        core = core.and(Constraint.mentioning(index.minus(other)));
      }
    } catch (ArithmeticException tooLarge) {
      return false;
    }
    return Collections.disjoint(first.opaque, new IntegerSolver(core).variables());
  }

  public Meeting meeting(Map<IntegerVariable, Long> solution) {
    List<Long> element = new ArrayList<>();
    for (Value index : pair.store().indices) {
      element.add((long) (int) first.congruent(index).at(solution));
    }
    return new Meeting(
        counters(first, pair.store(), solution), counters(second, pair.other(), solution), element);
  }

  private static Map<Instruction, Long> counters(
      IterationTerms terms, NestAccess access, Map<IntegerVariable, Long> solution) {
    Map<Instruction, Long> counters = new HashMap<>();
    for (Instruction loop : access.loops) {
      if (loop.opcode() != Opcode.LOOP) {
        counters.put(loop, terms.congruent(loop.counter()).at(solution));
      }
    }
    return counters;
  }
}
