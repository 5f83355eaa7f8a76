package dev.merapi.translator.transform.races;

import dev.merapi.translator.analysis.dependence.DependenceProblem;
import dev.merapi.translator.analysis.dependence.DependenceTable;
import dev.merapi.translator.analysis.dependence.DependenceTable.AccessPair;
import dev.merapi.translator.analysis.integer.AffineForm;
import dev.merapi.translator.analysis.integer.IntegerSolver;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.interpreter.NestArguments;
import dev.merapi.translator.interpreter.RaceTrial;
import dev.merapi.translator.interpreter.RaceTrial.Race;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides at compile time whether a pair of accesses races whatever the launch is given. The
 * <i>sizes</i> are the parameters in the bounds of its loops. It must race when they are large or
 * round, when any one is far larger than the others, and when they are the least at which two
 * iterations make the accesses; and no other parameter may have a say.
 */
final class SampleSizes {
  private static final int LARGE = 40;

  /** The second is a power of two times as large, as a side is to the strides that halve it. */
  private static final List<Integer> FAR_LARGER = List.of(1000, 32 * LARGE);

  /** Whole tiles and pixels of the usual widths fit in it, and its square is a valid length. */
  private static final int ROUND = 1024 * 3 * 7;

  private static final int LEAST_TRIED = 6;
  private static final int LONG_ARRAY = 1 << 30;

  private final DependenceTable table;
  private final AccessPair pair;
  private final List<Value> sizes = new ArrayList<>();

  SampleSizes(DependenceTable table, AccessPair pair) {
    this.table = table;
    this.pair = pair;
    List<Value> bounds = new ArrayList<>();
    for (List<Instruction> loops : List.of(pair.store().loops, pair.other().loops)) {
      for (Instruction loop : loops) {
        bounds.addAll(loop.controls());
      }
    }
    Set<Value> sources = table.sources(bounds);
    for (Value parameter : table.function.parameters()) {
      if (parameter.type().isInteger() && sources.contains(parameter)) {
        sizes.add(parameter);
      }
    }
  }

  boolean racesWhenLarge() {
    return race(all(LARGE), LARGE) != null;
  }

  /** The race at the least sizes, if there is one at all the others too. */
  @Nullable Race unavoidable() {
    if (race(all(ROUND), ROUND) == null) {
      return null;
    }
    for (Value size : sizes.size() > 1 ? sizes : List.<Value>of()) {
      for (int larger : FAR_LARGER) {
        Map<Value, AffineForm> uneven = all(LARGE);
        uneven.put(size, AffineForm.of(larger));
        if (race(uneven, LARGE) == null) {
          return null;
        }
      }
    }
    for (int size = 1; size <= LEAST_TRIED; size++) {
      DependenceProblem problem = new DependenceProblem.Poser(table, all(size), size).pose(pair);
      if (problem.mayBothHappen()) {
        Race race = race(all(size), size);
        // A meeting that is harmless, as at a clamped edge, settles nothing.
        if (race != null
            || problem.solve(IntegerSolver.Pick.LOW).outcome() != IntegerSolver.Outcome.FOUND) {
          return race;
        }
      }
    }
    return null;
  }

  private Map<Value, AffineForm> all(int size) {
    Map<Value, AffineForm> forms = new HashMap<>();
    for (Value parameter : sizes) {
      forms.put(parameter, AffineForm.of(size));
    }
    return forms;
  }

  private @Nullable Race race(Map<Value, AffineForm> known, int rowLength) {
    DependenceProblem general = new DependenceProblem.Poser(table, known, rowLength).pose(pair);
    if (!general.isExact()
        || general.solve(IntegerSolver.Pick.LOW).outcome() == IntegerSolver.Outcome.NONE) {
      return null;
    }
    // The other parameters only move both accesses alike, so any value serves.
    List<Value> parameters = table.function.parameters();
    long[] bits = new long[parameters.size()];
    for (int i = 0; i < bits.length; i++) {
      boolean isLength = i > 0 && parameters.get(i - 1).type().isArray();
      AffineForm size = known.get(parameters.get(i));
      bits[i] = size != null ? size.low() : isLength ? LONG_ARRAY : 1;
    }
    NestArguments arguments =
        new NestArguments(table, table.steering(false), bits, rowLength, null);
    DependenceProblem problem =
        new DependenceProblem.Poser(table, arguments.forms(), rowLength).pose(pair);
    for (IntegerSolver.Pick pick : IntegerSolver.Pick.values()) {
      IntegerSolver.Answer answer = problem.solve(pick);
      if (answer.outcome() != IntegerSolver.Outcome.FOUND) {
        return null;
      }
      Race race =
          new RaceTrial(new Interpreter(table.function), arguments)
              .onSamples(pair, problem.meeting(answer.solution()), true);
      if (race != null) {
        return race;
      }
    }
    return null;
  }
}
