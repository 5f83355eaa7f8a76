package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds how much of a nest's body the iterations of a tile can run in lockstep, and which loads can
 * be staged on the way.
 *
 * <p>Lockstep goes on through whatever cannot fault or leave: arithmetic, loads, stores outside
 * loops, and counted loops at any depth. An innermost loop is staged if none of the loads that move
 * with its counter depends on both the row and the column. If its bounds vary, the group runs over
 * all that its iterations need, which the host must prove to be within the arrays.
 */
public final class TilingAnalysis {
  /** Each counter takes a bit of a {@link Taint}. */
  private static final int MOST_SEEDS = 24;

  /** The most elements that one fetch takes. */
  private static final int RUN = 4;

  private final Builder host;
  private final LoopNest nest;
  private final List<Integer> order;
  private final Set<Value> varying;
  private final List<Value> seeds;
  private final Taint taint;
  private final Ranges ranges;
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Map<Instruction, StagedLoop> staged = new LinkedHashMap<>();
  private Value unsharedSteps = Value.of(0.0);

  private TilingAnalysis(Builder host, LoopNest nest, List<Integer> order) {
    this.host = host;
    this.nest = nest;
    this.order = order;
    this.varying = nest.body().definedValues();
    this.seeds = new ArrayList<>(nest.body().parameters());
    for (Ops.For loop : nest.body().flatten(Ops.For.class)) {
      if (seeds.size() < MOST_SEEDS) {
        seeds.add(loop.counter());
      }
    }
    this.taint = new Taint(nest.body(), seeds);
    this.ranges = nest.ranges(host);
  }

  /** The nest as tiles would run it, if they can under the assumptions that this adds. */
  public static @Nullable TileableNest find(
      Builder host, LoopNest written, Assumptions assumptions) {
    if (!written.hasLoop() || !written.body().yields()) {
      return null;
    }
    LoopNest nest = CanonicalLoops.apply(host, Serialize.apply(written), assumptions);
    List<Integer> order = new AccessPatterns(nest).order();
    boolean reduces = isFirstLoopParallel(written);
    TileableNest found = findInEitherOrder(host, nest, order, false, reduces);
    if ((found == null || !found.masks().isEmpty()) && nest.body().contains(Opcode.IF)) {
      // Masked iterations run as far as the epilogue, where nothing has proved their loads in
      // bounds.
      LoopNest clamped = ClampLoads.apply(host, nest, assumptions);
      found = clamped == null ? null : findInEitherOrder(host, clamped, order, true, reduces);
    }
    if (found != null) {
      TileSafety.requireUnwritten(host, found, assumptions);
      if (found.strays() && !found.clamped()) {
        assumptions.require(TileSafety.areInBounds(host, found.nest(), found.staged()));
      }
    }
    return assumptions.condition().is(0) ? null : found;
  }

  private static boolean isFirstLoopParallel(LoopNest nest) {
    for (Instruction instruction : nest.body().flatten()) {
      if (instruction.opcode().isLoop()) {
        return instruction.opcode() == Opcode.PARALLEL;
      }
    }
    return false;
  }

  private static @Nullable TileableNest findInEitherOrder(
      Builder host, LoopNest nest, List<Integer> order, boolean clamped, boolean reduces) {
    TileableNest found = new TilingAnalysis(host, nest, order).analyse(clamped, reduces);
    return found != null || order.size() < 3
        ? found
        : new TilingAnalysis(host, nest, List.of(order.get(0), order.get(2), order.get(1)))
            .analyse(clamped, reduces);
  }

  private @Nullable TileableNest analyse(boolean clamped, boolean reduces) {
    List<TileableNest.Mask> masks = new ArrayList<>();
    List<Instruction> prologue = new ArrayList<>();
    List<Instruction> rest = nest.body().leading();
    while (!rest.isEmpty()) {
      Instruction next = rest.get(0);
      Region guarded = rest.size() == 1 && nest.reduction().isEmpty() ? onlyBranch(next) : null;
      if (guarded != null) {
        masks.add(new TileableNest.Mask(((Ops.If) next).condition(), guarded == next.body()));
        rest = guarded.leading();
      } else if (isStraight(next) && !summaries.of(next).writes()) {
        prologue.add(next);
        rest = rest.subList(1, rest.size());
      } else {
        break;
      }
    }
    Map<Instruction, StagedLoop> kept = new LinkedHashMap<>();
    Value unshared = unsharedSteps;
    int end = 0;
    // With one axis no load is reused from registers, which leaves too little to gain from more
    // loops.
    int most = nest.rank() == 1 ? Math.min(1, rest.size()) : rest.size();
    for (int i = 0; i < most && (isStore(rest.get(i)) || follow(rest.get(i), Value.of(1.0))); i++) {
      if (staged.size() > kept.size()) {
        kept.putAll(staged);
        unshared = unsharedSteps;
        end = i + 1;
      }
    }
    if (!clamped) {
      align(kept);
    }
    for (StagedLoop main : kept.values()) {
      List<Instruction> lockstep = rest.subList(0, end);
      boolean simple =
          lockstep.equals(List.of(main.loop())) && main.isFixed() && nest.reduction().isEmpty();
      if (nest.rank() == 1 ? simple : main.stages(0) && main.stages(1)) {
        return new TileableNest(
            nest,
            order,
            taint,
            masks,
            prologue,
            lockstep,
            rest.subList(end, rest.size()),
            kept,
            main,
            unshared,
            clamped,
            simple ? main.operators(reduces) : List.of());
      }
    }
    return null;
  }

  /**
   * Widens the ranges of loops whose bounds vary to whole runs, where the arrays reach that far.
   */
  private void align(Map<Instruction, StagedLoop> loops) {
    for (Map.Entry<Instruction, StagedLoop> entry : loops.entrySet()) {
      StagedLoop loop = entry.getValue();
      if (!loop.isFixed()) {
        Value first =
            varying.contains(loop.loop().start())
                ? host.and(loop.first(), Value.of(-RUN))
                : loop.first();
        Value end =
            host.add(
                first, host.and(host.add(host.sub(loop.end(), first), RUN - 1), Value.of(-RUN)));
        Value fits = TileSafety.areInBounds(host, nest, Map.of(loop.loop(), loop.over(first, end)));
        entry.setValue(
            loop.over(host.select(fits, first, loop.first()), host.select(fits, end, loop.end())));
      }
    }
  }

  /** The branch of an IF that does nothing otherwise. */
  private static @Nullable Region onlyBranch(Instruction instruction) {
    if (!(instruction instanceof Ops.If branch) || !branch.bothYield()) {
      return null;
    }
    return branch.otherwise().leading().isEmpty()
        ? branch.then()
        : branch.then().leading().isEmpty() ? branch.otherwise() : null;
  }

  private boolean isStraight(Instruction instruction) {
    EffectSummary summary = summaries.of(instruction);
    return !(summary.mayFault()
        || summary.escapes()
        || summary.has(Opcode.NEW_ARRAY)
        || summary.hasLoop());
  }

  /** Whether this does nothing but store, so that the iterations outside the nest can skip it. */
  private boolean isStore(Instruction instruction) {
    EffectSummary summary = summaries.of(instruction);
    return isStraight(instruction)
        && summary.has(Opcode.STORE)
        && instruction.results().isEmpty()
        && !summary.has(Opcode.ATOMIC)
        && !summary.has(Opcode.CALL);
  }

  /** Whether lockstep can go on through an instruction that runs so many times. Notes its loops. */
  private boolean follow(Instruction instruction, Value trips) {
    EffectSummary summary = summaries.of(instruction);
    if (summary.writes() || !summary.hasLoop()) {
      return !summary.writes() && isStraight(instruction);
    }
    if (!(instruction instanceof Ops.For loop)
        || !loop.isCanonical()
        || !LoopForms.isSimple(instruction, summaries)
        || !seeds.contains(instruction.counter())) {
      return false;
    }
    Value first = hull(loop.start(), true);
    Value end = hull(loop.end(), false);
    if (first == null || end == null) {
      return false;
    }
    boolean raggedStart = !isUniform(loop.start());
    boolean raggedEnd = !isUniform(loop.end());
    boolean ragged = raggedStart || raggedEnd;
    Value length = host.sub(end, first);
    if (!ragged && (varying.contains(loop.start()) || varying.contains(loop.end()))) {
      // Bounds that move with the loops around usually divide the range into blocks.
      length = host.convert(host.emit(Opcode.DIV, host.convert(length, Type.F64), trips), Type.I32);
    }
    Value steps = host.mul(trips, host.convert(host.max(length, Value.of(1)), Type.F64));
    if (!ranges.within(instruction, () -> followAll(instruction.body().leading(), steps))) {
      return false;
    } else if (summaries.of(instruction.body()).hasLoop()) {
      return !ragged;
    }
    List<StagedLoop.Load> loads = stage(loop);
    // A band is mostly narrower than a tile, which would then spend its time on masked steps.
    if (loads.isEmpty() || (raggedStart && raggedEnd)) {
      unsharedSteps = host.add(unsharedSteps, steps);
      return !ragged;
    }
    staged.put(instruction, new StagedLoop(loop, loads, first, end, ragged, trips, length));
    return true;
  }

  private boolean followAll(List<Instruction> instructions, Value trips) {
    for (Instruction instruction : instructions) {
      if (!follow(instruction, trips)) {
        return false;
      }
    }
    return true;
  }

  /** The least or the greatest that a bound can be, as an i32 of the host, if that is known. */
  private @Nullable Value hull(Value bound, boolean least) {
    if (!varying.contains(bound)) {
      return bound;
    }
    Interval range = ranges.of(bound);
    return range.isKnown()
        ? host.convert(least ? range.lowest() : range.highest(), Type.I32)
        : null;
  }

  /** Whether a value is the same in all the iterations of a tile. */
  private boolean isUniform(Value value) {
    return taint.isBySeeds(List.of(value)) && !dependsOn(value, 0) && !dependsOn(value, 1);
  }

  private boolean dependsOn(Value value, int place) {
    return place < order.size() && taint.uses(List.of(value), order.get(place));
  }

  /** The loads to stage, or none if staging would not pay. */
  private List<StagedLoop.Load> stage(Ops.For loop) {
    Value counter = loop.counter();
    List<StagedLoop.Load> loads = new ArrayList<>();
    for (Instruction instruction : loop.body().instructions()) {
      if (!(instruction instanceof Ops.Load load)
          || !taint.uses(load.results(), seeds.indexOf(counter))) {
        continue;
      }
      boolean byColumn = dependsOn(load.result(), 0);
      boolean byRow = dependsOn(load.result(), 1);
      if ((taint.of(load.result()) & Taint.CONTROL) != 0 || (byColumn && byRow)) {
        // Whatever else is staged, such a load would set the pace.
        return List.of();
      }
      Set<Instruction> slice = new LinkedHashSet<>();
      LoopForms.slice(load.result(), varying, slice);
      Ops.Select clamp = load.index().definedBy(Ops.Select.class);
      Polynomial index = ranges.polynomial(clamp == null ? load.index() : clamp.ifTrue());
      Polynomial step = index.coefficient(counter);
      if (order.size() == 1 && step.is(1) && index.coefficient(nest.index(0)).is(1)) {
        // A sliding window: neighbours find each other's elements in the cache.
        return List.of();
      }
      loads.add(
          new StagedLoop.Load(
              List.copyOf(slice), byColumn ? 0 : byRow ? 1 : -1, step.isConstant() && !step.is(0)));
    }
    return loads;
  }
}
