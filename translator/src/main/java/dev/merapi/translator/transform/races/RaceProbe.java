package dev.merapi.translator.transform.races;

import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds a RACES instruction: cuts out of a nest the code that gives the places of some accesses,
 * so that the host can work them out for any iteration.
 */
final class RaceProbe {
  private static final int DEPTH = 3;
  private static final int PERIODS = 2;

  /** The most instructions that are cut out for one access. */
  private static final int SIZE = 100;

  private final ParallelNest nest;
  private final Builder host;
  private final Rewriter outer;
  private final boolean mayLoad;
  private final Builder builder = new Builder();
  private final Rewriter copier = new Rewriter(builder);
  private final List<Value> numbers = Value.parametersLike(Collections.nCopies(4, Value.of(0L)));
  private final Map<Value, Value> inputs = new LinkedHashMap<>();
  private final List<Value> periods = new ArrayList<>();

  /** For each value of the nest that has been copied, whether Java would get as far as that. */
  private final Map<Value, Value> reached = new NodeMap<>();

  private int budget;
  private int shared;

  /**
   * A probe for a nest that {@code outer} is about to copy to {@code host}.
   *
   * @param mayLoad whether the host may read indices from arrays, which can make it wait
   */
  RaceProbe(ParallelNest nest, Builder host, Rewriter outer, boolean mayLoad) {
    this.nest = nest;
    this.host = host;
    this.outer = outer;
    this.mayLoad = mayLoad;
  }

  /** Those of the accesses whose place, and whether they happen, the host can work out. */
  List<NestAccess> known(List<NestAccess> accesses) {
    List<NestAccess> known = new ArrayList<>();
    for (NestAccess access : accesses) {
      List<Value> needed = new ArrayList<>(access.indices);
      boolean counted = !access.skippable && access.indices.size() <= DEPTH;
      for (Updates.Guard guard : access.guards) {
        needed.add(guard.condition());
      }
      for (Instruction loop : access.loops) {
        counted &= ParallelNest.isCounted(loop);
        needed.addAll(loop.controls());
      }
      budget = SIZE;
      if (counted && areKnown(needed, access, new HashSet<>())) {
        known.add(access);
      }
    }
    return known;
  }

  private boolean areKnown(Collection<Value> values, NestAccess access, Set<Value> visited) {
    for (Value value : values) {
      if (nest.inside.contains(value) && visited.add(value) && loopOf(value, access) == null) {
        Instruction step = value.definition();
        if (step == null
            || !(isArithmetic(step) || isFirstRead(step))
            || !areKnown(ParallelNest.inputs(step), access, visited)) {
          return false;
        }
      }
    }
    return true;
  }

  private static @Nullable Instruction loopOf(Value counter, NestAccess access) {
    for (Instruction loop : access.loops) {
      if (loop.counter().equals(counter)) {
        return loop;
      }
    }
    return null;
  }

  private boolean isArithmetic(Instruction step) {
    for (Instruction part : new Region(List.of(), List.of(step)).flatten()) {
      Opcode opcode = part.opcode();
      if (--budget < 0
          || !(opcode.isArithmetic() || opcode == Opcode.IF || opcode == Opcode.YIELD)) {
        return false;
      }
    }
    return !step.result().type().isReference();
  }

  /** Whether an instruction loads what an array held before the iteration. */
  private boolean isFirstRead(Instruction step) {
    if (!mayLoad || !(step instanceof Ops.Load load) || nest.inside.contains(load.array())) {
      return false;
    }
    int index = 0;
    while (nest.accesses.get(index).instruction != step) {
      index++;
    }
    List<Instruction> loops = nest.accesses.get(index).loops;
    for (NestAccess other : nest.accesses) {
      Instruction innermost = other.loops.get(other.loops.size() - 1);
      boolean earlier =
          index-- > 0 || (innermost.opcode() != Opcode.PARALLEL && loops.contains(innermost));
      if (earlier && !other.isLoad() && other.array.type() == load.array().type()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Builds whether one of the stores is found to meet one of the others in another iteration, or
   * one of the stores if there are no others. All are {@link #known}, and this is a probe's only
   * use.
   *
   * @param shift how far the array of the others lies after that of the stores, as an i64
   */
  Value races(List<NestAccess> stores, List<NestAccess> others, Value shift) {
    List<NestAccess> all = new ArrayList<>(stores);
    all.addAll(others);
    List<Instruction> loops = stores.get(0).loops;
    while (shared < Math.min(DEPTH, loops.size()) && isShared(loops.get(shared), all)) {
      shared++;
    }
    builder.begin(List.of());
    List<Value> places = new ArrayList<>();
    for (NestAccess access : all) {
      places.add(place(access, places.size() < stores.size() ? Value.of(0L) : input(shift)));
    }
    builder.exit(Opcode.RETURN, null, places);
    List<Value> parameters = new ArrayList<>(numbers);
    parameters.addAll(inputs.values());
    Region body = new Region(parameters, builder.end().instructions());

    List<Value> operands = new ArrayList<>(List.of(Value.of(stores.size()), room(stores.get(0))));
    for (int depth = 0; depth < DEPTH; depth++) {
      operands.add(depth < shared ? count((Ops.Parallel) loops.get(depth)) : Value.of(1L));
    }
    for (int i = 0; i < PERIODS; i++) {
      operands.add(i < periods.size() ? periods.get(i) : Value.of(-1L));
    }
    operands.addAll(inputs.keySet());
    Function function = new Function("probe", Value.types(places), body);
    return host.instruction(Opcode.RACES, function, operands, List.of(Type.BOOL)).get(0);
  }

  private static boolean isShared(Instruction loop, List<NestAccess> accesses) {
    for (NestAccess access : accesses) {
      if (!access.loops.contains(loop)) {
        return false;
      }
    }
    return ParallelNest.isMarked(loop);
  }

  private Value count(Ops.Parallel loop) {
    return nest.inside.contains(loop.count()) ? Value.of(2L) : outer.map(loop.count());
  }

  private Value room(NestAccess store) {
    return store.isCertain() && store.indices.size() == 1
        ? host.convert(length(store.array), Type.I64)
        : Value.of(Long.MAX_VALUE);
  }

  private Value length(Value array) {
    return host.length(outer.map(array));
  }

  /** The parameter that takes a value of the host. */
  private Value input(Value value) {
    if (!value.isConstant() && !inputs.containsKey(value)) {
      inputs.put(value, Value.parameter(value.type()));
    }
    return inputs.getOrDefault(value, value);
  }

  private Value place(NestAccess access, Value shift) {
    Value happens = Value.TRUE;
    for (int depth = 0; depth < access.loops.size(); depth++) {
      Value number = numbers.get(depth < shared ? depth : DEPTH);
      happens = builder.and(happens, enter(access.loops.get(depth), number));
    }
    for (Updates.Guard guard : access.guards) {
      happens = builder.and(happens, copy(List.of(guard.condition())));
      Value condition = copier.map(guard.condition());
      happens = builder.and(happens, guard.holds() ? condition : builder.not(condition));
    }
    happens = builder.and(happens, copy(access.indices));
    List<Value> indices = copier.map(access.indices);
    happens = builder.and(happens, isInside(indices.get(0), access.array));
    return builder.select(
        happens, builder.add(ParallelNest.flatten(builder, indices), shift), Value.of(-1L));
  }

  private Value isInside(Value index, Value array) {
    return builder.and(builder.le(Value.of(0), index), builder.lt(index, input(length(array))));
  }

  /** Gives a loop's counter its value, and tells whether the loop has that iteration. */
  private Value enter(Instruction loop, Value number) {
    Value bounded = copy(loop.controls());
    List<Value> controls = copier.map(loop.controls());
    Value counter = builder.convert(number, loop.counter().type());
    Value runs;
    if (loop.opcode() == Opcode.PARALLEL) {
      runs = builder.lt(number, controls.get(0));
    } else {
      counter = builder.add(controls.get(0), builder.mul(counter, controls.get(2)));
      runs = ((Ops.For) loop).goesOn(builder, counter, controls.get(1));
    }
    copier.bind(loop.counter(), counter);
    reached.put(loop.counter(), Value.TRUE);
    return builder.and(bounded, runs);
  }

  /** Copies the code that gives some values, and tells whether it would run without a fault. */
  private Value copy(Collection<Value> values) {
    Value all = Value.TRUE;
    for (Value value : values) {
      if (!nest.inside.contains(value)) {
        copier.bind(value, input(outer.map(value)));
      } else if (!reached.containsKey(value)) {
        copy(Objects.requireNonNull(value.definition()));
      }
      all = builder.and(all, reached.getOrDefault(value, Value.TRUE));
    }
    return all;
  }

  private void copy(Instruction step) {
    Value safe = copy(ParallelNest.inputs(step));
    if (step instanceof Ops.Load load) {
      safe = builder.and(safe, isInside(copier.map(load.index()), load.array()));
      Value array = copier.map(load.array());
      Value index = copier.map(load.index());
      List<Value> none = List.of(Value.zero(load.result().type()));
      copier.bind(
          load.results(),
          builder.ifElse(safe, () -> List.of(builder.load(array, index)), () -> none));
    } else {
      copier.copy(step);
    }
    Opcode opcode = step.opcode();
    boolean wraps = opcode == Opcode.REM || opcode == Opcode.UNSIGNED_REM;
    boolean divides = wraps || opcode == Opcode.DIV || opcode == Opcode.UNSIGNED_DIV;
    if ((divides || opcode == Opcode.AND) && step.result().type().isInteger()) {
      Value right = copier.map(step.operand(1));
      if (divides) {
        safe = builder.and(safe, builder.emit(Opcode.NE, right, Value.zero(right.type())));
      }
      if (wraps || !divides) {
        notePeriod(step, wraps ? 0 : 1);
      }
    }
    for (Value result : step.results()) {
      reached.put(result, safe);
    }
  }

  /** Notes the divisor of a remainder, or the number after a mask. */
  private void notePeriod(Instruction step, int excess) {
    for (Value operand : step.operands()) {
      if (!nest.inside.contains(operand)) {
        Value period = host.add(host.convert(outer.map(operand), Type.I64), excess);
        if (!periods.contains(period)) {
          periods.add(period);
        }
      }
    }
  }
}
