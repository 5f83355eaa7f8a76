package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.Polynomial;
import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A nest whose iterations all run the same serial loop, in which neighbours load the same elements:
 * a matrix product with any inner operation, distances between points, a sum over all bodies.
 *
 * @param order the nest's axes: that of columns, then any of rows, then any of batches
 * @param masks conditions that must all have their truth for an iteration to have any effect
 * @param prologue what comes before the loop, which neither stores nor faults
 * @param staged the loop's loads that a group can fetch once for all its iterations
 * @param strays whether it may load elements that the source does not
 * @param reduces whether the loop was a parallel one, whose order the source leaves open
 */
public record Contraction(
    LoopNest nest,
    List<Integer> order,
    List<Mask> masks,
    List<Instruction> prologue,
    Instruction loop,
    List<Instruction> epilogue,
    List<Staged> staged,
    boolean strays,
    boolean reduces) {
  public record Mask(Value condition, boolean truth) {}

  /**
   * A load whose address depends on the loop's counter, and on at most one of columns and rows.
   *
   * @param slice the instructions that compute it, in order, ending with the load
   * @param place 0 if it depends on the column, 1 on the row, or -1
   * @param alongLoop whether consecutive iterations of the loop read adjacent elements
   */
  public record Staged(List<Instruction> slice, int place, boolean alongLoop) {
    public Instruction load() {
      return slice.get(slice.size() - 1);
    }

    public Type type() {
      return load().result().type();
    }
  }

  /** The extent of the columns, rows or batches: place 0, 1 or 2. */
  public Value extent(int place) {
    return nest.extents().get(order.get(place));
  }

  public Value index(int place) {
    return nest.index(order.get(place));
  }

  /** How often the loop runs, if it does. */
  public Value length(Builder host) {
    return host.sub(loop.operand(1), loop.operand(0));
  }

  /** About how many instructions one iteration runs for a step, once its loads are staged. */
  public int stepWeight() {
    Set<Instruction> fetching = new HashSet<>();
    for (Staged load : staged) {
      fetching.addAll(load.slice);
    }
    int weight = 0;
    for (Instruction instruction : loop.body().leading()) {
      boolean fuses = instruction.opcode() == Opcode.MUL && instruction.position().fastMath();
      weight += fuses || fetching.contains(instruction) ? 0 : Weight.of(instruction);
    }
    return weight;
  }

  /**
   * For each value that the loop carries, the ADD, MIN or MAX by which it takes in terms in any
   * order; or none at all, if the order matters to one of them.
   */
  public List<Opcode> operators() {
    Region body = loop.body();
    List<Value> used = new ArrayList<>();
    for (Instruction instruction : body.flatten()) {
      used.addAll(instruction.operands());
    }
    List<Opcode> operators = new ArrayList<>();
    for (int i = 0; i < loop.results().size(); i++) {
      Value before = body.parameter(i + 1);
      Value after = body.terminator().operand(i);
      Instruction update = after.definition();
      Opcode operator = update == null ? null : operator(update, before);
      if (operator == null
          || Collections.frequency(used, before) != 1
          || Collections.frequency(used, after) != 1) {
        return List.of();
      }
      operators.add(operator);
    }
    return operators;
  }

  private @Nullable Opcode operator(Instruction update, Value total) {
    int place = update.operands().indexOf(total);
    boolean reorders =
        place >= 0 && (reduces || !total.type().isFloating() || update.position().fastMath());
    return switch (update.opcode()) {
      case MIN, MAX -> place >= 0 ? update.opcode() : null;
      case ADD -> reorders ? Opcode.ADD : null;
      case SUB -> reorders && place == 0 ? Opcode.ADD : null;
      case FMA -> reorders && place == 2 ? Opcode.ADD : null;
      default -> null;
    };
  }

  /** Whether this is one parallel loop whose iterations each read their own row of a matrix. */
  public boolean readsRows() {
    for (Staged load : staged) {
      if (load.place == 0) {
        return nest.rank() == 1;
      }
    }
    return false;
  }

  /** A host condition for wide fetches: runs divide the columns, and what each load runs along. */
  public Value divides(Builder host, int run) {
    Value extents = extent(0);
    for (Staged load : staged) {
      extents =
          host.or(extents, load.alongLoop || load.place < 0 ? length(host) : extent(load.place));
    }
    return host.eq(Indices.remainder(host, extents, run), Value.of(0));
  }

  public Value counter() {
    return loop.body().parameter(0);
  }

  /** The nest as a contraction, if it is one under the assumptions that this adds. */
  public static @Nullable Contraction find(
      Builder host, LoopNest written, Assumptions assumptions) {
    LoopNest nest = Serialize.apply(written);
    if (!nest.reduction().isEmpty() || !nest.body().contains(Opcode.FOR)) {
      return null;
    }
    List<Integer> order = new AccessPatterns(nest).order();
    boolean reduces = isFirstLoopParallel(written);
    Contraction found = matchInEitherOrder(nest, order, false, reduces);
    if ((found != null && found.masks.isEmpty()) || !nest.body().contains(Opcode.IF)) {
      return found;
    }
    // Masked iterations run as far as the epilogue, where nothing has proved their loads in bounds.
    LoopNest clamped = ClampLoads.apply(host, nest, assumptions);
    return clamped == null ? null : matchInEitherOrder(clamped, order, true, reduces);
  }

  private static boolean isFirstLoopParallel(LoopNest nest) {
    for (Instruction instruction : nest.body().flatten()) {
      if (instruction.opcode().isLoop()) {
        return instruction.opcode() == Opcode.PARALLEL;
      }
    }
    return false;
  }

  private static @Nullable Contraction matchInEitherOrder(
      LoopNest nest, List<Integer> order, boolean strays, boolean reduces) {
    Contraction found = match(nest, order, strays, reduces);
    return found != null || order.size() < 3
        ? found
        : match(nest, List.of(order.get(0), order.get(2), order.get(1)), strays, reduces);
  }

  private static @Nullable Contraction match(
      LoopNest nest, List<Integer> order, boolean strays, boolean reduces) {
    Summary.Cache summaries = new Summary.Cache();
    List<Mask> masks = new ArrayList<>();
    List<Instruction> prologue = new ArrayList<>();
    List<Instruction> rest = nest.body().leading();
    while (!rest.isEmpty()) {
      Instruction next = rest.get(0);
      Summary summary = summaries.of(next);
      rest = rest.subList(1, rest.size());
      Region guarded = rest.isEmpty() ? onlyBranch(next) : null;
      if (guarded != null) {
        masks.add(new Mask(next.operand(0), guarded == next.body()));
        rest = guarded.leading();
      } else if (summary.writes()
          || summary.mayFault()
          || summary.escapes()
          || summary.has(Opcode.NEW_ARRAY)
          || summary.has(Opcode.LOOP)) {
        return null;
      } else if (!summary.hasLoop()) {
        prologue.add(next);
      } else {
        boolean plain =
            LoopForms.countsByOne(next)
                && LoopForms.isSimple(next, summaries)
                && !summaries.of(next.body()).hasLoop();
        List<Staged> staged = plain ? stage(nest, order, next) : List.of();
        return staged.isEmpty()
            ? null
            : new Contraction(nest, order, masks, prologue, next, rest, staged, strays, reduces);
      }
    }
    return null;
  }

  /** The branch of an IF that does nothing otherwise. */
  private static @Nullable Region onlyBranch(Instruction branch) {
    if (branch.opcode() != Opcode.IF) {
      return null;
    }
    for (int side = 0; side < 2; side++) {
      Region other = branch.regions().get(1 - side);
      Region taken = branch.regions().get(side);
      if (other.leading().isEmpty()
          && other.terminator().opcode() == Opcode.YIELD
          && taken.terminator().opcode() == Opcode.YIELD) {
        return taken;
      }
    }
    return null;
  }

  /** The loads to stage, or none if staging would not pay. */
  private static List<Staged> stage(LoopNest nest, List<Integer> order, Instruction loop) {
    Set<Value> varying = nest.body().definedValues();
    if (varying.contains(loop.operand(0)) || varying.contains(loop.operand(1))) {
      return List.of();
    }
    Value counter = loop.body().parameter(0);
    List<Value> seeds = new ArrayList<>(nest.body().parameters());
    seeds.add(counter);
    Taint dependence = new Taint(nest.body(), seeds);
    Polynomial.Expander polynomials = new Polynomial.Expander(varying);
    List<Staged> staged = new ArrayList<>();
    Set<Integer> places = new HashSet<>();
    for (Instruction load : loop.body().instructions()) {
      int bits = load.opcode() == Opcode.LOAD ? dependence.of(load.result()) : 0;
      if ((bits & 1 << nest.rank()) == 0) {
        continue;
      }
      boolean byColumn = (bits & 1 << order.get(0)) != 0;
      boolean byRow = order.size() > 1 && (bits & 1 << order.get(1)) != 0;
      if ((bits & Taint.CONTROL) != 0 || (byColumn && byRow)) {
        // Whatever else is staged, such a load would set the pace.
        return List.of();
      }
      Set<Instruction> slice = new LinkedHashSet<>();
      LoopForms.slice(load.result(), varying, slice);
      Instruction clamp = load.operand(1).definedBy(Opcode.SELECT);
      Polynomial index = polynomials.of(clamp == null ? load.operand(1) : clamp.operand(1));
      Polynomial step = index.coefficient(counter);
      if (order.size() == 1 && step.is(1) && index.coefficient(nest.index(0)).is(1)) {
        // A sliding window: neighbours find each other's elements in the cache.
        return List.of();
      }
      staged.add(
          new Staged(
              List.copyOf(slice), byColumn ? 0 : byRow ? 1 : -1, step.isConstant() && !step.is(0)));
      places.add(staged.get(staged.size() - 1).place);
    }
    return order.size() == 1 || (places.contains(0) && places.contains(1)) ? staged : List.of();
  }
}
