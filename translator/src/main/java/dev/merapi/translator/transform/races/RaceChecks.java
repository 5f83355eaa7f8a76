package dev.merapi.translator.transform.races;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dependence.DependenceProblem;
import dev.merapi.translator.analysis.dependence.DependenceTable;
import dev.merapi.translator.analysis.dependence.DependenceTable.AccessPair;
import dev.merapi.translator.analysis.dependence.IsolatedNest;
import dev.merapi.translator.analysis.dependence.MixedRadix;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.integer.IntegerSolver;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.interpreter.RaceTrial.Race;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Proves a nest independent, refuses it, or leaves a CHECK_RACES for the launch: one for the pairs
 * within an array that are still open, and one for arrays that turn out to overlap.
 */
final class RaceChecks {
  /** The most pairs that are tried at compile time. The launch decides the others. */
  private static final int SOLVED = 32;

  private static final int SAMPLED = 12;

  /** The most pairs of arrays that are tested for overlap. */
  private static final int OVERLAPS = 128;

  private final Builder builder;
  private final Rewriter rewriter;
  private final IsolatedNest isolated;
  private final DependenceTable table;
  private final List<Value> parameters;
  private final Map<Value, Boolean> waits = new HashMap<>();
  private boolean isOpen;
  private boolean isSuspect;
  private boolean mayReadData;
  private boolean readsPivot;

  private RaceChecks(Builder builder, Rewriter rewriter, IsolatedNest isolated) {
    this.builder = builder;
    this.rewriter = rewriter;
    this.isolated = isolated;
    table = new DependenceTable(isolated.function());
    parameters = table.function.parameters();
  }

  /** Adds the checks for a nest that the rewriter is about to copy. */
  static void emit(Builder builder, Rewriter rewriter, ParallelNest nest, Aliases aliases) {
    boolean stores = false;
    for (NestAccess access : nest.accesses) {
      stores |= access.isStore() && !access.isVouchedFor();
    }
    IsolatedNest isolated =
        stores ? new IsolatedNest(nest.loop, !aliases.storesReferences()) : null;
    if (isolated != null && isolated.hasLoop()) {
      RaceChecks checks = new RaceChecks(builder, rewriter, isolated);
      checks.decide();
      builder.at(nest.loop.position());
      if (checks.isOpen) {
        Builder aside = new Builder();
        Region test =
            aside.yielding(List.of(), () -> List.of(MixedRadix.ownsElements(aside, nest)));
        Value isPlain = rewriter.inline(test, List.of()).get(0);
        builder.at(nest.loop.position());
        builder.when(builder.not(isPlain), () -> checks.check(List.of()));
      }
      checks.checkOverlaps(aliases);
    }
  }

  private void decide() {
    DependenceProblem.Poser poser = new DependenceProblem.Poser(table, Map.of());
    UnknownUpdates updates = new UnknownUpdates(table);
    int solved = 0;
    int sampled = 0;
    for (AccessPair pair : table.pairs()) {
      boolean unknown = table.followsData(pair);
      boolean refusable = unknown && updates.isRefusable(pair);
      if (solved++ < SOLVED || refusable) {
        IntegerSolver.Outcome outcome = poser.pose(pair).solve(IntegerSolver.Pick.LOW).outcome();
        if (outcome == IntegerSolver.Outcome.NONE) {
          continue;
        } else if (refusable) {
          throw updates.refusal(pair);
        } else if (outcome == IntegerSolver.Outcome.UNKNOWN) {
          // The other pairs would use up the budget too, and are far easier with numbers.
          solved = SOLVED;
        }
      }
      isOpen = true;
      mayReadData |= unknown || (pair.other().isStore() && pair.other() != pair.store());
      readsPivot |= !unknown && !readsPivot && table.readsPivot(pair);
      SampleSizes samples = unknown || sampled++ >= SAMPLED ? null : new SampleSizes(table, pair);
      if (samples != null && samples.racesWhenLarge()) {
        Race race = table.crosses(pair) ? null : samples.unavoidable();
        if (race != null) {
          throw new TranslationException(Diagnostic.DEPENDENCE, race.position(), race.describe());
        }
        isSuspect = true;
      }
    }
  }

  private void checkOverlaps(Aliases aliases) {
    List<List<Value>> rivals = new ArrayList<>();
    Value any = Value.FALSE;
    for (Value written : table.arrays()) {
      for (Value used : table.isWritten(written) ? table.arrays() : Set.<Value>of()) {
        if (!written.equals(used)
            && rivals.size() < OVERLAPS
            && aliases.mayOverlap(original(written), original(used))) {
          rivals.add(List.of(written, used));
          any = builder.or(any, overlap(written, used));
        }
      }
    }
    if (!rivals.isEmpty()) {
      builder.when(any, () -> check(rivals));
    }
  }

  private Value original(Value parameter) {
    return isolated.original(parameters.indexOf(parameter));
  }

  private Value overlap(Value a, Value b) {
    Opcode test = a.type().rank() == 1 ? Opcode.OVERLAP : Opcode.SAME;
    return builder.emit(test, rewriter.map(original(a)), rewriter.map(original(b)));
  }

  private Value shift(Value a, Value b) {
    Value apart = Value.of(Ops.CheckRaces.APART);
    if (a.type().rank() > 1) {
      return builder.select(overlap(a, b), Value.of(0L), apart);
    }
    return builder
        .ifElse(
            overlap(a, b), () -> List.of(builder.sub(offset(b), offset(a))), () -> List.of(apart))
        .get(0);
  }

  private Value offset(Value array) {
    Value offset = builder.emit(Opcode.OFFSET, null, Type.I32, rewriter.map(original(array)));
    return builder.convert(offset, Type.I64);
  }

  /**
   * Builds a CHECK_RACES. It is not given what it can do without if that would cost speed: a
   * temporary that fusion could remove, or a number that could otherwise stay on the device.
   */
  private void check(List<List<Value>> rivals) {
    boolean between = !rivals.isEmpty();
    Set<Value> steering = table.steering(between);
    List<Value> operands = new ArrayList<>();
    boolean complete = true;
    for (int i = 0; i < parameters.size(); i++) {
      Value original = isolated.original(i);
      Type type = parameters.get(i).type();
      Value argument = rewriter.map(original);
      if (type.isArray()) {
        boolean mayRead =
            readsPivot
                || isSuspect
                || ((mayReadData || between) && original.definedBy(Opcode.NEW_ARRAY) == null);
        argument = mayRead || type.rank() > 1 ? argument : Value.zero(type);
      } else if (original.type().isArray()) {
        argument = builder.length(argument);
      } else if (waitsForDevice(original, 0)
          && (type.isFloating() || !steering.contains(parameters.get(i)))) {
        argument = type == Type.BOOL ? Value.TRUE : builder.convert(Value.of(1), type);
        complete = false;
      }
      operands.add(argument);
    }
    operands.addAll(0, List.of(Value.of(isSuspect), Value.of(complete)));
    for (List<Value> rival : rivals) {
      operands.add(Value.of(parameters.indexOf(rival.get(0))));
      operands.add(Value.of(parameters.indexOf(rival.get(1))));
      operands.add(shift(rival.get(0), rival.get(1)));
    }
    builder.effect(Opcode.CHECK_RACES, table.function, operands.toArray(new Value[0]));
  }

  /** Whether a value may come from an element or a reduction. */
  private boolean waitsForDevice(Value value, int depth) {
    Instruction step = value.definition();
    Boolean known = step == null || value.type().isReference() ? Boolean.FALSE : waits.get(value);
    if (known == null && step != null) {
      boolean found = step instanceof Ops.Load || step.opcode().isLoop() || depth > SOLVED;
      for (Value input : found ? Set.<Value>of() : ParallelNest.inputs(step)) {
        found = found || waitsForDevice(input, depth + 1);
      }
      known = found;
      waits.put(value, found);
    }
    return Boolean.TRUE.equals(known);
  }
}
