package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.nest.Weight;
import java.util.ArrayList;
import java.util.Collection;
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
 * with the initial value, and repeats the little arithmetic that the host would have done on it. If
 * the loop only reads, and just the next one needs it, then for short launches both are inside a
 * loop of one iteration instead, which becomes one dispatch.
 */
public final class DeviceTotals extends Rewriter {
  /** Every invocation repeats the arithmetic, so there must be little. */
  private static final int MOST_STEPS = 16;

  /** One group runs two loops of up to so many iterations sooner than a second dispatch starts. */
  private static final long SHORT = 4096;

  /** That holds for bodies up to this weight. */
  private static final int LIGHT = 64;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  /** For each host value that is computed from reductions, their loops. */
  private final Map<Value, Set<Instruction>> origins = new HashMap<>();

  private final Map<Instruction, Integer> steps = new HashMap<>();

  /** The loops whose results the host can do without. */
  private final Set<Instruction> kept = new HashSet<>();

  /** The cells of those loops, both as they were and as they are rewritten. */
  private final Map<Instruction, List<Value>> cells = new HashMap<>();

  /** The parallel loops that need each loop's results. */
  private final Map<Instruction, Set<Instruction>> consumers = new HashMap<>();

  /** For a loop that could run inside one iteration with the one before, that one. */
  private final Map<Instruction, Ops.Parallel> predecessors = new HashMap<>();

  /** The loop that the code in hand runs itself, and does not find in its cells. */
  private @Nullable Instruction joined;

  private @Nullable Region consumer;
  private boolean onDevice;

  /** The rewritten function, or the same one if the host needs all its reductions. */
  public Function apply(Function function) {
    survey(function.body());
    return kept.isEmpty() ? function : run(function);
  }

  /**
   * An array of one element for each result of a rewritten loop, or null if the host takes them.
   */
  public @Nullable List<Value> cells(Instruction loop) {
    return cells.get(loop);
  }

  private void survey(Region host) {
    Ops.Parallel delayable = null;
    for (Instruction instruction : host.instructions()) {
      Set<Instruction> loops = originsOf(instruction.operands());
      for (Instruction loop : loops) {
        if (!canFollow(instruction, loop) || steps.merge(loop, 1, Integer::sum) > MOST_STEPS) {
          kept.remove(loop);
        }
      }
      if (instruction instanceof Ops.Parallel parallel) {
        surveyLoop(parallel, delayable);
      } else if (instruction.opcode().isArithmetic() && !loops.isEmpty()) {
        origins.put(instruction.result(), loops);
      } else {
        instruction.regions().forEach(this::survey);
      }
      if (kept.contains(instruction)) {
        delayable = summaries.of(instruction).writes() ? null : (Ops.Parallel) instruction;
      } else if (delayable != null && !canPrecede(instruction)) {
        delayable = null;
      }
    }
  }

  private Set<Instruction> originsOf(Collection<Value> values) {
    Set<Instruction> loops = new HashSet<>();
    for (Value value : values) {
      loops.addAll(origins.getOrDefault(value, Set.of()));
    }
    return loops;
  }

  /** Whether this may move ahead of a loop that only reads, and whose fault would come first. */
  private boolean canPrecede(Instruction instruction) {
    EffectSummary summary = summaries.of(instruction);
    for (Instruction part : new Region(List.of(), List.of(instruction)).flatten()) {
      boolean faults =
          part.opcode().effect() == Opcode.Effect.FAULTS || part.opcode() == Opcode.CALL;
      if (faults && part.attribute() != Fault.OVERLAP && part.opcode() != Opcode.CHECK_RACES) {
        return false;
      }
    }
    return !(summary.writes() || summary.escapes() || summary.hasLoop());
  }

  private boolean isLight(Instruction loop) {
    return !summaries.of(loop.body()).hasLoop() && Weight.of(loop.body()) <= LIGHT;
  }

  private void surveyLoop(Ops.Parallel loop, Ops.@Nullable Parallel before) {
    for (Instruction origin : kept.isEmpty() ? kept : originsOf(loop.body().freeValues())) {
      consumers.computeIfAbsent(origin, key -> new HashSet<>()).add(loop);
    }
    if (before != null
        && loop.results().isEmpty()
        && loop.count().equals(before.count())
        && isLight(before)
        && isLight(loop)) {
      predecessors.put(loop, before);
    }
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
   * Whether the device can repeat a step. Integers stay on the host, which needs them to prove
   * checks, and so do Math's functions, which must give the JVM's bits.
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
    Ops.Parallel before = predecessors.get(instruction);
    if (onDevice) {
      copy(instruction);
    } else if (instruction.opcode() != Opcode.PARALLEL) {
      if (instruction.results().isEmpty() || !isOnDevice(instruction.results().get(0))) {
        copy(instruction);
      }
    } else if (kept.contains(instruction)) {
      keep(instruction);
    } else if (before != null && joins(before)) {
      builder.when(isShort(before), () -> join(before, instruction));
      builder.when(builder.not(isShort(before)), () -> copyConsuming(instruction));
    } else {
      copyConsuming(instruction);
    }
  }

  /** Whether a kept loop runs with its only consumer in short launches. */
  private boolean joins(Instruction loop) {
    Set<Instruction> all = consumers.getOrDefault(loop, Set.of());
    return kept.contains(loop)
        && all.size() == 1
        && predecessors.get(all.iterator().next()) == loop;
  }

  private Value isShort(Ops.Parallel loop) {
    return builder.le(map(loop.count()), Value.of(SHORT));
  }

  private void copyConsuming(Instruction loop) {
    onDevice = true;
    consumer = loop.body();
    copy(loop);
    onDevice = false;
  }

  private void keep(Instruction loop) {
    List<Value> own =
        new NestReduction(loop)
            .allocate(builder, Opcode.NEW_ARRAY, Allocation.SCRATCH, Value.of(1));
    cells.put(loop, own);
    builder.when(
        joins(loop) ? builder.not(isShort((Ops.Parallel) loop)) : Value.TRUE,
        () -> {
          copyConsuming(loop);
          cells.put(Objects.requireNonNull(map(loop.results().get(0)).definition()), own);
        });
  }

  private void join(Instruction first, Instruction second) {
    Label label = new Label();
    onDevice = true;
    joined = first;
    builder.begin(List.of(Value.parameter(Type.I32)));
    computeFor(second.body(), new HashSet<>());
    visit(second);
    builder.exit(Opcode.CONTINUE, label, List.of());
    List<Region> body = List.of(builder.end());
    joined = null;
    onDevice = false;
    builder.construct(
        Opcode.PARALLEL, LoopMark.PARALLEL, label, List.of(Value.of(1L)), List.of(), body);
  }

  @Override
  public Region rewriteRegion(Region region) {
    if (region != consumer) {
      return super.rewriteRegion(region);
    }
    consumer = null;
    List<Value> parameters = Value.parametersLike(region.parameters());
    bind(region.parameters(), parameters);
    builder.begin(parameters);
    computeFor(region, new HashSet<>());
    visit(region.instructions());
    return builder.end();
  }

  private void computeFor(Region code, Set<Instruction> done) {
    for (Value free : code.freeValues()) {
      compute(free, done);
    }
  }

  private void compute(Value value, Set<Instruction> done) {
    Instruction definition = value.definition();
    if (definition == null || !isOnDevice(value) || !done.add(definition)) {
      return;
    }
    List<Value> own = cells.get(definition);
    if (own == null || definition == joined) {
      definition.operands().forEach(operand -> compute(operand, done));
      definition.regions().forEach(region -> computeFor(region, done));
      visit(definition);
      return;
    }
    builder.at(definition.position());
    List<Value> both = new ArrayList<>(map(definition.initial()));
    both.addAll(new NestReduction(definition).load(builder, own, Value.of(0)));
    bind(definition.results(), inline(((Ops.Parallel) definition).combine(), both));
  }
}
