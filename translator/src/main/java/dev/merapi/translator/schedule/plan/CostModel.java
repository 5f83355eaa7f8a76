package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.hardware.DeviceModel;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.nest.Serialize;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds the host code that judges a nest's schedules at launch, when sizes are known.
 *
 * <p>Costs compare only within a tier of the {@link Candidates}. Those of tiles are cycles. Others
 * are relative to the tier's usual schedule, and reach 1 at the size where the two break even.
 */
public final class CostModel {
  public static final Value NEVER = Value.of(Double.POSITIVE_INFINITY);
  static final Value USUAL = Value.of(1.0);

  /**
   * Below this many iterations for each element of bins, clearing and merging them does not pay.
   */
  private static final int ITERATIONS_FOR_EACH_BIN = 16;

  private final Builder host;
  private final NestFacts facts;
  private final LoopNest nest;
  private final @Nullable TileCosts tiles;
  private final @Nullable TeamCosts teams;

  public CostModel(Builder host, NestFacts facts) {
    this.host = host;
    this.facts = facts;
    this.nest = facts.nest;
    this.tiles = facts.tiled == null ? null : new TileCosts(host, facts.tiled, facts.device);
    this.teams = facts.hasTeams ? new TeamCosts(host, facts) : null;
  }

  /** A condition under which a schedule, and any other of its tier, gives the right result. */
  public Value applies(Schedule schedule) {
    if (schedule.shape() instanceof TileShape) {
      return host.and(facts.tileAssumptions.condition(), tiles().applies());
    } else if (schedule.shape() instanceof TeamShape) {
      return teams().applies(schedule);
    }
    return schedule.bins() == Schedule.Bins.GLOBAL ? Value.TRUE : bins(schedule).fit(host);
  }

  /** A condition under which a schedule's tier beats those after it. */
  public Value pays(Schedule schedule) {
    if (schedule.shape() instanceof TileShape) {
      return tiles().pays(facts.hasTeams);
    } else if (schedule.shape() instanceof TeamShape shape) {
      return teams().pays(schedule, shape);
    } else if (schedule.bins() == Schedule.Bins.GLOBAL) {
      return Value.TRUE;
    }
    Value least = host.mul(bins(schedule).elements(host), ITERATIONS_FOR_EACH_BIN);
    return host.le(host.convert(least, Type.F64), nest.size(host));
  }

  /** A schedule's cost, as an f64. */
  public Value cost(Schedule schedule) {
    DeviceModel device = facts.device;
    if (schedule.shape() instanceof TileShape shape) {
      return nest.rank() > 1
          ? tiles().cost(schedule, shape)
          : shape.laneCount() > 1 ? betterFrom(device.busyInvocations()) : USUAL;
    } else if (schedule.shape() instanceof TeamShape shape) {
      return teams().cost(shape);
    } else if (schedule.unroll() >= StreamCandidates.DEEP_UNROLL) {
      Value fullness = host.mul(nest.load(host), Value.of(1.0 / device.scarceIterations()));
      return host.select(hasLongLoop(), fullness, NEVER);
    } else if (!nest.hasLoop()) {
      return schedule.widening() == Schedule.Widening.ALIGNED
          ? betterFrom(device.scarceIterations())
          : USUAL;
    }
    return ((StreamShape) schedule.shape()).lanes() > 1
        ? betterFrom(device.ampleIterations())
        : USUAL;
  }

  /**
   * The i32 that a schedule leaves to the host: the length of a split loop's parts, or the base-two
   * logarithm of a {@link TeamShape#CHOSEN} size.
   */
  public Value amount(Schedule schedule) {
    if (schedule.shape() instanceof TeamShape shape) {
      return schedule.split()
          ? teams().partLength(shape)
          : shape.size() == TeamShape.CHOSEN ? teams().sizeBits() : Value.of(0);
    }
    return schedule.split() ? tiles().partLength((TileShape) schedule.shape()) : Value.of(0);
  }

  /** Whether a schedule leaves no mark on the bits of any floating-point reduction. */
  public boolean isExact(Schedule schedule) {
    boolean reorders = schedule.split() || schedule.shape() instanceof TeamShape;
    for (Instruction loop : reorders ? nest.body().flatten() : List.<Instruction>of()) {
      boolean shared = schedule.split() ? loop.opcode().isLoop() : loop.opcode() == Opcode.PARALLEL;
      if (shared && new NestReduction(loop).isInexact()) {
        return false;
      }
    }
    return !nest.reduction().isInexact();
  }

  /** The cost of a schedule that wins from so many iterations for each multiprocessor. */
  private Value betterFrom(double iterations) {
    return host.emit(Opcode.DIV, Value.of(iterations), nest.load(host));
  }

  /** A host condition that some serial loop is long enough for deep unrolling. */
  private Value hasLongLoop() {
    LoopNest serial = Serialize.apply(nest);
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    Ranges ranges = serial.ranges(host);
    List<Value> found = new ArrayList<>(List.of(Value.FALSE));
    ranges.walk(
        serial.body(),
        loop -> {
          if (loop instanceof Ops.For counted
              && counted.isCanonical()
              && !summaries.of(loop.body()).hasLoop()) {
            Value start = ranges.of(counted.start()).low();
            Value end = ranges.of(counted.end()).high();
            if (start != null && end != null) {
              found.set(0, host.or(found.get(0), host.le(Value.of(128L), host.sub(end, start))));
            }
          }
        });
    return found.get(0);
  }

  private BinSizes bins(Schedule schedule) {
    return BinSizes.of(schedule.bins(), nest, facts.target);
  }

  private TileCosts tiles() {
    return Objects.requireNonNull(tiles, "the nest cannot be tiled");
  }

  private TeamCosts teams() {
    return Objects.requireNonNull(teams, "the nest has no loop for a team");
  }
}
