package dev.merapi.translator.analysis.cost;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.List;
import java.util.Map;

/** Estimates how long code runs, and tells whether it can give up or waits at a barrier. */
public final class Costs {
  /**
   * About how many instructions an invocation runs between two looks at the stop word: some
   * milliseconds, on a full device.
   */
  public static final int POLL_INTERVAL = 1 << 17;

  public static final long UNKNOWN_TRIPS = -1;

  private static final int MAX_WEIGHT = 1 << 30;
  private static final int UNKNOWN_LENGTH = 1024;
  private static final int MEMORY_WEIGHT = 4;

  /** All invocations may be queueing for one address. */
  private static final int ATOMIC_WEIGHT = 256;

  private static final int BARRIER_WEIGHT = 32;
  private static final int BRIEF_TRIPS = 32;

  /** The loops of the numeric library all end soon. */
  private static final String LIBRARY = "dev.merapi.translator.numerics.library.";

  /**
   * What is known about a piece of code.
   *
   * @param weight about how many instructions it runs, with one trip of each long loop
   * @param givesUp whether it holds a check or a poll
   * @param waits whether it holds a barrier
   * @param uncounted whether it holds a loop whose trips are not known
   * @param hasLongLoop whether it holds a loop that is not provably short
   */
  public record Summary(
      int weight, boolean givesUp, boolean waits, boolean uncounted, boolean hasLongLoop) {
    private static Summary of(int weight) {
      return new Summary(weight, false, false, false, false);
    }

    private Summary then(Summary next) {
      return new Summary(
          (int) Math.min((long) weight + next.weight, MAX_WEIGHT),
          givesUp || next.givesUp,
          waits || next.waits,
          uncounted || next.uncounted,
          hasLongLoop || next.hasLongLoop);
    }
  }

  private static final Summary SIMPLE = Summary.of(1);

  private final Map<Region, Summary> regions = new NodeMap<>();
  private final boolean isBounded;

  /**
   * The costs of code whose loops poll, unless the host has bounded them: see {@link
   * dev.merapi.translator.outline.WorkBound}.
   */
  public Costs(boolean isBounded) {
    this.isBounded = isBounded;
  }

  public boolean isBounded() {
    return isBounded;
  }

  public Summary of(Region region) {
    Summary summary = regions.get(region);
    if (summary == null) {
      summary = of(region.instructions());
      regions.put(region, summary);
    }
    return summary;
  }

  public Summary of(List<Instruction> instructions) {
    Summary summary = Summary.of(0);
    for (Instruction instruction : instructions) {
      summary = summary.then(of(instruction));
    }
    return summary;
  }

  public Summary of(Instruction instruction) {
    return switch (instruction.opcode()) {
      case LOAD, STORE, LOAD_WIDE, STORE_WIDE, LOAD_WORDS, STORE_WORDS, SUBGROUP, MATRIX, ROW ->
          Summary.of(MEMORY_WEIGHT);
      case ATOMIC ->
          Summary.of(queuesWholeDevice((Ops.Atomic) instruction) ? ATOMIC_WEIGHT : BARRIER_WEIGHT);
      case NEW_ARRAY -> {
        Value length = ((Ops.NewArray) instruction).length();
        yield Summary.of(length.isConstant() ? (int) Math.max(1, length.bits()) : UNKNOWN_LENGTH);
      }
      case CHECK, CHECK_INDEX -> new Summary(2, true, false, false, false);
      case BARRIER -> new Summary(BARRIER_WEIGHT, false, true, false, false);
      case CALL -> of(((Ops.Call) instruction).callee().body());
      case IF -> of(instruction.body()).then(of(((Ops.If) instruction).otherwise()));
      case BLOCK -> of(instruction.body());
      case LOOP, FOR -> ofLoop(instruction);
      default -> SIMPLE;
    };
  }

  private static boolean queuesWholeDevice(Ops.Atomic atomic) {
    return atomic.attribute() != AtomicOperation.LOAD
        && atomic.array().definedBy(Opcode.SHARED_ARRAY) == null;
  }

  private Summary ofLoop(Instruction loop) {
    Summary body = of(loop.body());
    boolean isLong = isLong(loop);
    long counted = isLong ? 1 : shortTrips(loop);
    return new Summary(
        (int) Math.min(counted * body.weight() + 1, MAX_WEIGHT),
        body.givesUp() || polls(loop),
        body.waits(),
        body.uncounted() || isLong || trips(loop) == UNKNOWN_TRIPS,
        body.hasLongLoop() || isLong);
  }

  /** Whether a loop must look at the stop word. */
  public boolean polls(Instruction loop) {
    return !isBounded && isLong(loop);
  }

  /** Whether a loop, by itself, may run for long. */
  public boolean isLong(Instruction loop) {
    if ((loop.attribute() instanceof Counting counting && counting.brief())
        || loop.position().className().startsWith(LIBRARY)) {
      return false;
    }
    long trips = trips(loop);
    return trips == UNKNOWN_TRIPS || trips > POLL_INTERVAL / of(loop.body()).weight();
  }

  /** About how often a loop that is not long goes round. */
  public static long shortTrips(Instruction loop) {
    long trips = trips(loop);
    return trips == UNKNOWN_TRIPS ? BRIEF_TRIPS : Math.min(trips, MAX_WEIGHT);
  }

  /** How often a loop goes round at most, or {@link #UNKNOWN_TRIPS}. */
  public static long trips(Instruction instruction) {
    if (!(instruction instanceof Ops.For loop) || !isSmallConstant(loop.step())) {
      return UNKNOWN_TRIPS;
    }
    Counting.Test test = loop.test();
    int sign = test.isUpward() ? 1 : -1;
    long stride = loop.stride();
    Value start = loop.start();
    Value end = loop.end();
    Instruction sum = end.definedBy(Opcode.ADD);
    long distance;
    if (isSmallConstant(start) && isSmallConstant(end)) {
      distance = sign * (end.bits() - start.bits());
    } else if (sum != null
        && sum.operand(0) == start
        && isSmallConstant(sum.operand(1))
        && sign * sum.operand(1).bits() > 0
        && loop.hasUnitStride()) {
      // If the sum overflows, the loop does not begin.
      distance = sign * sum.operand(1).bits();
    } else {
      return UNKNOWN_TRIPS;
    }
    long last = test.isInclusive() ? distance : distance - 1;
    return stride <= 0 ? UNKNOWN_TRIPS : last < 0 ? 0 : last / stride + 1;
  }

  /** So small that the sum of two cannot overflow. */
  private static boolean isSmallConstant(Value value) {
    return value.isConstant()
        && value.bits() > Integer.MIN_VALUE / 2
        && value.bits() < Integer.MAX_VALUE / 2;
  }
}
