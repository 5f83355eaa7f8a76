package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A nest whose iterations can run in lockstep through serial loops in which neighbours load the
 * same elements: a matrix product with any inner operation, distances between points, a sum over
 * all bodies. {@link TilingAnalysis} finds it.
 *
 * @param order the nest's axes: that of columns, then any of rows, then any of batches
 * @param masks conditions that must all have their truth for an iteration to have any effect
 * @param prologue what comes before any loop or store
 * @param lockstep what follows, up to the last staged loop
 * @param main the loop whose loads are reused most
 * @param unsharedSteps about how many trips the loops that are not staged make, as an f64 of the
 *     host
 * @param clamped whether loads out of bounds read element 0, so that masked iterations can run
 * @param operators how the parts of the main loop would combine; none if it cannot be split
 */
public record TileableNest(
    LoopNest nest,
    List<Integer> order,
    Taint taint,
    List<Mask> masks,
    List<Instruction> prologue,
    List<Instruction> lockstep,
    List<Instruction> epilogue,
    Map<Instruction, StagedLoop> staged,
    StagedLoop main,
    Value unsharedSteps,
    boolean clamped,
    List<Opcode> operators) {
  /** A condition around the rest of the body, and the truth under which that runs. */
  public record Mask(Value condition, boolean truth) {}

  /** The extent of the columns, rows or batches: place 0, 1 or 2. */
  public Value extent(int place) {
    return nest.extents().get(order.get(place));
  }

  public Value index(int place) {
    return nest.index(order.get(place));
  }

  /** Whether an outermost loop's results differ along the columns or the rows: place 0 or 1. */
  public boolean varies(Instruction loop, int place) {
    return place < nest.rank() && taint.uses(loop.results(), order.get(place));
  }

  /** Whether all that the tile does together is one loop with fixed bounds. */
  public boolean isSimple() {
    return lockstep.equals(List.of(main.loop())) && main.isFixed() && nest.reduction().isEmpty();
  }

  /** Whether it may load elements that the source does not. */
  public boolean strays() {
    boolean strays = clamped;
    for (StagedLoop loop : staged.values()) {
      strays |= !loop.isFixed();
    }
    return strays;
  }

  /** Whether this is one parallel loop whose iterations each read their own row of a matrix. */
  public boolean readsRows() {
    return nest.rank() == 1 && main.stages(0);
  }

  public List<StagedLoop.Load> loads() {
    List<StagedLoop.Load> loads = new ArrayList<>();
    for (StagedLoop loop : staged.values()) {
      loads.addAll(loop.loads());
    }
    return loads;
  }

  /** The 32-bit registers that each iteration of a block carries through the loops. */
  public int registers() {
    Set<Value> counted = new HashSet<>();
    int words = 0;
    for (Ops.For loop : new Region(List.of(), lockstep).flatten(Ops.For.class)) {
      boolean everyLane =
          loop == main.loop() || !lockstep.contains(loop) || (varies(loop, 0) && varies(loop, 1));
      if (everyLane) {
        for (Value initial : loop.initial()) {
          words += counted.contains(initial) ? 0 : Math.max(1, initial.type().kind().bytes() / 4);
        }
        counted.addAll(loop.carried());
        counted.addAll(loop.results());
      }
    }
    return words;
  }

  /** A host condition for wide fetches: runs divide the columns, and what each load runs along. */
  public Value divides(Builder host, int run) {
    Value extents = extent(0);
    for (StagedLoop loop : staged.values()) {
      for (StagedLoop.Load load : loop.loads()) {
        extents =
            host.or(
                extents,
                load.alongLoop() || load.place() < 0 ? loop.span(host) : extent(load.place()));
      }
    }
    return host.eq(Indices.remainder(host, extents, run), Value.of(0));
  }
}
