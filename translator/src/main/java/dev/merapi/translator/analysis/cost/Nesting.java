package dev.merapi.translator.analysis.cost;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.Map;

/**
 * Estimates how deep a shader's branches will nest once Mesa has compiled it. Its software driver
 * goes wrong, silently, beyond {@link Code#SOFTWARE_NESTING_LIMIT}.
 *
 * <p>Mesa moves what follows a conditional return, a continue or a break from a block into the
 * other side of the branch, so eighty checks in a row are enough. Only a break from a loop leaves
 * code flat. A shader that is at risk is therefore emitted in <i>flat form</i>, in which all those
 * exits, and long chains of branches too, are breaks from loops that run once. For other drivers
 * these loops fold away.
 */
public final class Nesting {
  /** Leaves room for the branches that the emitter adds. */
  private static final int SAFE_DEPTH = 56;

  /** In flat form, a branch is worth flattening if one of its sides nests deeper than this. */
  private static final int SHALLOW = 3;

  /** Mesa unrolls a loop of up to this many trips unasked, nesting each trip if it can exit. */
  public static final int UNROLLED_TRIPS = 32;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Map<Region, Integer> depths = new NodeMap<>();
  private final Costs costs;
  private final boolean flat;

  public Nesting(Function shader, Costs costs) {
    this.costs = costs;
    flat = depth(shader.body()) > SAFE_DEPTH;
  }

  public boolean isFlat() {
    return flat;
  }

  /** Whether an instruction is an IF that flat form turns into an early exit and straight code. */
  public boolean flattens(Instruction instruction) {
    return flat
        && instruction.opcode() == Opcode.IF
        && depth(instruction) > SHALLOW + 1
        && !costs.of(instruction).waits();
  }

  /** Whether even the shallower side of a flattened IF needs flat form. */
  public boolean isDeep(Region side) {
    return depth(side) > 2 * SHALLOW;
  }

  /** Whether flat form must turn the continues of a loop into breaks. */
  public boolean wrapsBody(Instruction loop) {
    if (!flat) {
      return false;
    }
    int continuing = 0;
    for (Instruction instruction : loop.body().leading()) {
      if (summaries.of(instruction).leavesBy(Opcode.CONTINUE, loop.label())) {
        continuing += depth(instruction);
      }
    }
    return continuing > SHALLOW;
  }

  /** Whether code may leave before its end, by an exit or by giving up. */
  boolean exits(Instruction instruction) {
    boolean jumps = false;
    for (Region region : instruction.regions()) {
      jumps |=
          region.contains(Opcode.BREAK)
              || region.contains(Opcode.CONTINUE)
              || region.contains(Opcode.RETURN);
    }
    return costs.of(instruction).givesUp() || (jumps && summaries.of(instruction).escapes());
  }

  /** Whether a loop may end before its last trip. */
  public boolean endsEarly(Instruction loop) {
    return exits(loop) || summaries.of(loop.body()).leavesBy(Opcode.BREAK, loop.label());
  }

  public int depth(Region region) {
    Integer known = depths.get(region);
    if (known != null) {
      return known;
    }
    int depth = 0;
    int stairs = 0;
    for (Instruction instruction : region.leading()) {
      depth = Math.max(depth, stairs + depth(instruction));
      stairs += exits(instruction) ? 1 : 0;
    }
    depth = Math.max(depth, stairs);
    depths.put(region, depth);
    return depth;
  }

  private int depth(Instruction instruction) {
    return switch (instruction.opcode()) {
      case CALL -> depth(((Ops.Call) instruction).callee().body());
      case IF -> 1 + Math.max(depth(instruction.body()), depth(((Ops.If) instruction).otherwise()));
      case BLOCK, LOOP -> 1 + depth(instruction.body());
      case FOR -> {
        long trips = Costs.trips(instruction);
        boolean unrolled = trips > 0 && trips <= UNROLLED_TRIPS && endsEarly(instruction);
        // Unrolled, each trip begins where the exits of the one before have left off.
        yield (int)
            Math.min((unrolled ? trips : 1) * (1 + depth(instruction.body())), Short.MAX_VALUE);
      }
      default -> 0;
    };
  }
}
