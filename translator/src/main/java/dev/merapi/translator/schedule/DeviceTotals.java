package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Allocation;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Leaves on the device the floating-point reductions that only later parallel loops need, as a norm
 * that scales a vector, so that the host does not wait for them.
 *
 * <p>Output: such a loop's results are unused, and whoever schedules it must leave its totals,
 * without the initial values, in its {@link #cells}. A loop that needs one loads it, combines it
 * with the initial value, and repeats the little arithmetic that the host would have done on it.
 */
final class DeviceTotals extends Rewriter {
  /** Every invocation repeats the arithmetic, so there must be little. */
  private static final int MOST_STEPS = 16;

  /** For each host value that is computed from reductions, their loops. */
  private final Map<Value, Set<Instruction>> origins = new HashMap<>();

  private final Map<Instruction, Integer> steps = new HashMap<>();

  /** The loops whose results the host can do without. */
  private final Set<Instruction> kept = new HashSet<>();

  /** The cells of those loops, both as they were and as they are rewritten. */
  private final Map<Instruction, List<Value>> cells = new HashMap<>();

  private @Nullable Region consumer;
  private boolean onDevice;

  /** The rewritten function, or the same one if the host needs all its reductions. */
  Function apply(Function function) {
    survey(function.body());
    return kept.isEmpty() ? function : run(function);
  }

  /**
   * An array of one element for each result of a rewritten loop, or null if the host takes them.
   */
  @Nullable List<Value> cells(Instruction loop) {
    return cells.get(loop);
  }

  private void survey(Region host) {
    for (Instruction instruction : host.instructions()) {
      Set<Instruction> loops = new HashSet<>();
      for (Value operand : instruction.operands()) {
        loops.addAll(origins.getOrDefault(operand, Set.of()));
      }
      for (Instruction loop : loops) {
        if (!canFollow(instruction, loop) || steps.merge(loop, 1, Integer::sum) > MOST_STEPS) {
          kept.remove(loop);
        }
      }
      if (instruction.opcode() == Opcode.PARALLEL) {
        surveyLoop(instruction);
      } else if (instruction.opcode().isArithmetic() && !loops.isEmpty()) {
        origins.put(instruction.result(), loops);
      } else {
        instruction.regions().forEach(this::survey);
      }
    }
  }

  private void surveyLoop(Instruction loop) {
    // The code that combines results runs on the host too.
    loop.regions().subList(1, loop.regions().size()).forEach(this::survey);
    for (Value result : loop.results()) {
      if (!result.type().isFloating()) {
        return;
      }
    }
    for (Value result : loop.results()) {
      origins.put(result, Set.of(loop));
      kept.add(loop);
    }
  }

  /**
   * Integers stay with the host, which proves checks by them, and so do the JVM's own functions.
   */
  private static boolean canFollow(Instruction step, Instruction loop) {
    if (!step.opcode().isArithmetic() || step.opcode() == Opcode.MATH) {
      return false;
    }
    Type type = step.result().type();
    boolean doubles = type == Type.F64 || Value.types(step.operands()).contains(Type.F64);
    return (type.isFloating() || type == Type.BOOL)
        && (!doubles || Value.types(loop.results()).contains(Type.F64));
  }

  private boolean isOnDevice(Value value) {
    for (Instruction loop : origins.getOrDefault(value, Set.of())) {
      if (kept.contains(loop)) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (onDevice || instruction.results().isEmpty() || !isOnDevice(instruction.results().get(0))) {
      copyConsuming(instruction);
    } else if (instruction.opcode() == Opcode.PARALLEL) {
      keep(instruction);
    }
  }

  private void copyConsuming(Instruction instruction) {
    if (onDevice || instruction.opcode() != Opcode.PARALLEL) {
      copy(instruction);
      return;
    }
    onDevice = true;
    consumer = instruction.body();
    copy(instruction);
    onDevice = false;
  }

  private void keep(Instruction loop) {
    List<Value> own =
        new Reduction(loop).allocate(builder, Opcode.NEW_ARRAY, Allocation.SCRATCH, Value.of(1));
    copyConsuming(loop);
    cells.put(loop, own);
    cells.put(Objects.requireNonNull(map(loop.results().get(0)).definition()), own);
  }

  @Override
  public Region rewriteRegion(Region region) {
    if (region != consumer) {
      return super.rewriteRegion(region);
    }
    List<Value> parameters = Value.parametersLike(region.parameters());
    bind(region.parameters(), parameters);
    builder.begin(parameters);
    Set<Instruction> done = new HashSet<>();
    for (Value free : region.freeValues()) {
      compute(free, done);
    }
    visit(region.instructions());
    return builder.end();
  }

  private void compute(Value value, Set<Instruction> done) {
    Instruction definition = value.definition();
    if (definition == null || !isOnDevice(value) || !done.add(definition)) {
      return;
    }
    List<Value> own = cells.get(definition);
    if (own == null) {
      definition.operands().forEach(operand -> compute(operand, done));
      visit(definition);
      return;
    }
    builder.at(definition.position());
    List<Value> both = new ArrayList<>(map(definition.operandsFrom(1)));
    both.addAll(new Reduction(definition).load(builder, own, Value.of(0)));
    bind(definition.results(), inline(definition.regions().get(2), both));
  }
}
