package dev.merapi.translator.schedule.unroll;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.Taint;
import dev.merapi.translator.schedule.nest.Weight;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Unrolls the innermost serial loops, so that the loads of several iterations are in flight
 * together, and their exits and checks cost one branch.
 *
 * <p>Each trip runs several iterations as if none of them left the loop or faulted, and only then
 * makes their stores. If one would have left, the trip is thrown away, and the original loop, which
 * follows, goes on from where that trip began. A load that an exit or a check guarded reads element
 * 0 when it would be out of bounds.
 */
public final class Unroll extends Copier {
  private static final int MOST_WITHOUT_LOADS = 8;

  /** What is left after long trips is taken in trips this many times shorter. */
  private static final int SHORTER = 4;

  private static final int LONGEST_STEP = 16;

  private final Builder host;
  private final Set<Value> varying;
  private final int most;
  private final int budget;
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  private Unroll(Builder host, Region region, int most, int budget) {
    this.host = host;
    this.varying = region.definedValues();
    this.most = most;
    this.budget = budget;
  }

  /**
   * The dispatch with such loops unrolled.
   *
   * @param most the most iterations of a loop with loads in one trip
   * @param budget the most instructions in one trip
   */
  public static DispatchCode apply(Builder host, DispatchCode dispatch, int most, int budget) {
    Region region = dispatch.body();
    boolean loops = region.contains(Opcode.FOR) || region.contains(Opcode.LOOP);
    return loops
        ? dispatch.with(new Unroll(host, region, most, budget).rewriteRegion(region))
        : dispatch;
  }

  @Override
  protected void rewrite(Instruction loop) {
    int factor = factor(loop);
    Superblock path = factor < 2 ? null : Superblock.of(loop, summaries);
    Value allowed = path == null ? Value.FALSE : path.storesCanWait(host, varying);
    if (path == null || allowed.is(0)) {
      copy(loop);
      return;
    }
    for (Value array : path.guardedArrays()) {
      allowed = builder.and(allowed, builder.lt(Value.of(0), builder.length(map(array))));
    }
    boolean counted = loop.opcode() == Opcode.FOR;
    List<Value> operands = map(loop.operands());
    List<Value> state = new ArrayList<>(operands);
    if (counted) {
      state.subList(1, 3).clear();
    }
    // Gathers are mostly short loops, in which each leftover iteration waits for memory twice.
    int shorter = factor <= 2 * SHORTER && summaries.of(loop).mayFault() ? 2 : SHORTER;
    for (int length = factor; length == factor || length >= shorter; length /= shorter) {
      state = trips(loop, path, allowed, state, length);
      if (loop instanceof Ops.For range && range.isCanonical()) {
        // This changes nothing, but lets the host bound the trips of the next loop.
        state.set(0, builder.max(state.get(0), operands.get(0)));
      }
    }
    if (counted) {
      state.addAll(1, operands.subList(1, 3));
    }
    Label label = relabel(Objects.requireNonNull(loop.label()));
    Region body = rewriteRegion(loop.body());
    builder.at(loop.position());
    bind(
        loop.results(),
        builder.construct(
            loop.opcode(), loop.attribute(), label, state, loop.resultTypes(), List.of(body)));
  }

  private int factor(Instruction loop) {
    if (loop instanceof Ops.For counted) {
      if (counted.counting().brief()
          || counted.step().type() != Type.I32
          || counted.stride() <= 0
          || counted.stride() > LONGEST_STEP) {
        return 1;
      }
    } else if (loop.opcode() != Opcode.LOOP) {
      return 1;
    }
    EffectSummary body = summaries.of(loop.body());
    boolean loads = body.has(Opcode.LOAD);
    if (body.hasLoop()
        || (!loads && !body.has(Opcode.STORE) && !LoopForms.isGuarded(loop, summaries))) {
      return 1;
    }
    int wanted = !loads ? MOST_WITHOUT_LOADS : chasesLoads(loop) ? Math.min(most, 2) : most;
    int affordable = budget / Weight.of(loop.body());
    // A heavy body hides its own exits, and invocations that diverge would run its copies in turn.
    return affordable < SHORTER && LoopForms.isGuarded(loop, summaries)
        ? 1
        : Integer.highestOneBit(Math.min(wanted, affordable));
  }

  /** Whether what one iteration loads decides where the next one does, as in a binary search. */
  private static boolean chasesLoads(Instruction loop) {
    Region body = loop.body();
    Instruction next = body.terminator();
    List<Value> carried = loop.carried();
    if (!loop.repeats()) {
      return false;
    }
    Taint onMemory = new Taint(body, List.of());
    Set<Value> loaded = new HashSet<>();
    for (int i = 0; i < carried.size(); i++) {
      if (onMemory.readsMemory(next.operand(i))) {
        loaded.add(carried.get(i));
      }
    }
    for (Instruction instruction : body.flatten()) {
      if (!Collections.disjoint(loaded, instruction.operands())) {
        if (instruction.opcode() == Opcode.LOAD) {
          return true;
        }
        loaded.addAll(instruction.results());
      }
    }
    return false;
  }

  /** Runs trips of this length, from and to the original's counter, if any, and carried values. */
  private List<Value> trips(
      Instruction loop, Superblock path, Value allowed, List<Value> state, int length) {
    if (!(loop instanceof Ops.For counted)) {
      return new ArrayList<>(
          builder.ifElse(allowed, () -> trips(loop, path, List.of(), state, length), () -> state));
    }
    // The last iteration of a trip must be one that the original would run.
    long step = counted.step().bits();
    Value end = map(counted.end());
    Value sooner = builder.add(end, -(length - 1) * step);
    Value exact = step > 0 ? builder.lt(sooner, end) : builder.lt(end, sooner);
    List<Value> control = List.of(state.get(0), sooner, Value.of((int) (length * step)));
    return new ArrayList<>(
        builder.ifElse(
            builder.and(allowed, exact),
            () -> trips(loop, path, control, state, length),
            () -> state));
  }

  private List<Value> trips(
      Instruction loop, Superblock path, List<Value> control, List<Value> state, int length) {
    boolean counted = !control.isEmpty();
    List<Value> before = Value.parametersLike(state);
    List<Value> parameters = new ArrayList<>(before);
    List<Value> current = new ArrayList<>(before);
    if (counted) {
      parameters.add(0, Value.parameter(Type.I32));
      current.set(0, parameters.get(0));
    }
    Label label = new Label();
    builder.begin(parameters);
    Superblock.Trip trip = path.new Trip(builder, this);
    for (int i = 1; i <= length; i++) {
      bind(loop.body().parameters(), current);
      current = trip.addIteration();
      if (counted) {
        current.add(0, builder.add(parameters.get(0), i * ((Ops.For) loop).step().bits()));
      }
    }
    builder.when(builder.not(trip.stays()), () -> builder.exit(Opcode.BREAK, label, before));
    trip.makeStores();
    builder.exit(Opcode.CONTINUE, label, current);
    Region body = builder.end();
    builder.at(loop.position());
    List<Value> operands = new ArrayList<>(control);
    operands.addAll(state);
    return builder.construct(
        loop.opcode(), loop.attribute(), label, operands, Value.types(state), List.of(body));
  }
}
