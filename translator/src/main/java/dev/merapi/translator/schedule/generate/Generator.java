package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.nest.Serialize;
import dev.merapi.translator.schedule.nest.TileableNest;
import dev.merapi.translator.schedule.nest.TilingAnalysis;
import dev.merapi.translator.schedule.plan.BinSizes;
import dev.merapi.translator.schedule.plan.Candidates;
import dev.merapi.translator.schedule.plan.Schedule;
import dev.merapi.translator.schedule.plan.Schedule.Widening;
import dev.merapi.translator.schedule.plan.StreamShape;
import dev.merapi.translator.schedule.plan.TeamShape;
import dev.merapi.translator.schedule.plan.TileShape;
import dev.merapi.translator.schedule.prepare.DivideByConstants;
import dev.merapi.translator.schedule.unroll.JamSerialLoops;
import dev.merapi.translator.schedule.unroll.Unroll;
import dev.merapi.translator.schedule.unroll.Widen;
import dev.merapi.translator.transform.simplify.DeadCode;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds the dispatches that run a nest under a {@link Schedule}. It makes no choices by size: all
 * that it leaves to the launch is whether the arrays allow wide accesses.
 */
public final class Generator {
  /** The instructions that a trip of an unrolled loop may have, for each iteration in it. */
  private static final int ITERATION_BUDGET = 48;

  /** The same for a whole trip of a tile's loop. */
  private static final int TILE_TRIP_BUDGET = 640;

  private final Builder host = new Builder();
  private final Value amount = Value.parameter(Type.I32);
  private final Target target;
  private final DeferredNest source;
  private final LoopNest written;
  private final PartialResults results;
  private boolean announcesFootprints;
  private @Nullable TileableNest tiled;
  private @Nullable TileSplit parts;

  private Generator(Deferred variant, Target target) {
    this.target = target;
    source = new DeferredNest(variant.nest(), variant.inputs(), variant.terms().written());
    List<Instruction> code = variant.nest().body().leading();
    Instruction nest = code.get(code.size() - 1);
    int rank = nest.body().parameters().size();
    int totals = rank + 1 + nest.results().size();
    written = new LoopNest(nest.operands().subList(0, rank), nest.body(), new NestReduction(nest));
    results =
        new PartialResults(
            written.reduction(),
            nest.operand(rank),
            nest.operands().subList(rank + 1, totals),
            nest.operandsFrom(totals));
    announcesFootprints = nest.attribute(Boolean.class) && !written.reduction().readsMemory();
    host.at(nest.position());
  }

  /** The host function that a DEFERRED instruction stands for, which may defer another in turn. */
  public static Function generate(Deferred variant, Target target) {
    Generator generator = new Generator(variant, target);
    Builder host = generator.host;
    host.begin(LoopForms.plus(variant.inputs(), generator.amount));
    host.exit(Opcode.RETURN, null, generator.run(Schedule.parse(variant.terms().schedule())));
    Function variantCode = new Function("variant", List.of(Type.I32), host.end());
    // Dispatches were built apart. This lets them use what the host has computed already.
    return DeadCode.remove(IrVerifier.checked(new Rewriter().runInPlace(variantCode)));
  }

  /** The function with every variant generated in its place. */
  public static Function generateAll(Function function, Target target) {
    return new Rewriter() {
      @Override
      protected void rewrite(Instruction instruction) {
        if (instruction.attribute() instanceof Deferred variant) {
          Region code = generate(variant, target).body();
          bind(instruction.results(), inlineLeading(code, map(instruction.operands())));
        } else {
          copy(instruction);
        }
      }
    }.run(function);
  }

  private List<Value> run(Schedule schedule) {
    LoopNest nest = DivideByConstants.apply(host, written);
    if (schedule.shape() instanceof TileShape) {
      TileableNest found =
          Objects.requireNonNull(TilingAnalysis.find(host, nest, new Assumptions(host)));
      tiled = found;
      announcesFootprints &= !found.strays();
      if (schedule.split()) {
        TileSplit split = new TileSplit(host, found, amount);
        parts = split;
        place(nest, split.first(), schedule);
        LoopNest second = split.second();
        StreamShape shape = StreamShape.single(found.order(), second.groupSize(target, 128));
        return place(second, second, Schedule.of(shape, 32, Widening.NONE));
      }
    } else if (schedule.split()) {
      List<LoopNest> nests = new TeamSplit(host, nest, amount).nests();
      place(nests.get(0), nests.get(0), schedule);
      return place(nests.get(1), nests.get(1), Candidates.plainTeams(nests.get(1), target));
    }
    return place(nest, written, schedule);
  }

  /**
   * Places a nest's dispatch, which touches what another nest does, and gives its number of groups.
   */
  private List<Value> place(LoopNest nest, LoopNest touching, Schedule schedule) {
    DispatchCode code = build(nest, schedule);
    if (schedule.widening() != Widening.ALIGNED) {
      return place(schedule.widening() == Widening.SAFE ? widenSafely(code) : code, touching);
    }
    Schedule unaligned = schedule.whenUnaligned();
    Assumptions aligned = new Assumptions(host);
    Region wide = Widen.apply(host, code.body(), aligned, true);
    // Any merge of global accesses assumes something, if only that the array is aligned.
    if (aligned.condition().is(1)) {
      boolean same = schedule.shape() instanceof StreamShape && schedule.unaligned() == null;
      return same ? place(widenSafely(code), touching) : place(nest, touching, unaligned);
    }
    if (tiled != null && schedule.shape() instanceof TileShape shape) {
      aligned.require(tiled.divides(host, shape.wide()));
    }
    // A split loop's scratch arrays are made here, and a deferred variant would make them again.
    return host.ifElse(
        aligned.condition(),
        () -> place(code.with(wide), touching),
        () ->
            schedule.split()
                ? place(nest, touching, unaligned)
                : source.defer(host, unaligned, amount));
  }

  private DispatchCode widenSafely(DispatchCode code) {
    return code.with(Widen.apply(host, code.body(), new Assumptions(host), false));
  }

  private List<Value> place(DispatchCode code, LoopNest touching) {
    code.place(
        host, announcesFootprints ? FootprintHints.of(host, touching, code.slab()) : List.of());
    return List.of(Indices.product(host, code.groups()));
  }

  private DispatchCode build(LoopNest nest, Schedule schedule) {
    SharedBins bins =
        schedule.bins() == Schedule.Bins.GLOBAL
            ? null
            : new SharedBins(host, nest, BinSizes.of(schedule.bins(), nest, target));
    DispatchCode code =
        new Launcher(host, nest.reduction(), results).dispatch(map(nest, schedule), bins);
    int unroll = schedule.unroll();
    int budget =
        schedule.shape() instanceof TileShape ? TILE_TRIP_BUDGET : ITERATION_BUDGET * unroll;
    return unroll == 1 ? code : Unroll.apply(host, code, unroll, budget);
  }

  private GroupMapping map(LoopNest nest, Schedule schedule) {
    boolean wide = schedule.widening() == Widening.ALIGNED;
    if (schedule.shape() instanceof TileShape shape) {
      TileableNest found = Objects.requireNonNull(tiled);
      // Masks may differ within a run of lanes.
      return new TileMapping(
          host, found, wide && !found.clamped() ? shape.withWideFetches() : shape, parts);
    } else if (schedule.shape() instanceof TeamShape shape) {
      Value sizeBits =
          shape.size() == TeamShape.CHOSEN ? amount : Value.of(Indices.log2(shape.size()));
      return new TeamMapping(
          host, nest, new TeamMembers(shape.groupSize(), sizeBits, shape.interleaved()), wide);
    }
    LoopNest serial = Serialize.apply(nest);
    return new StreamMapping(
        host,
        schedule.jam() ? JamSerialLoops.apply(serial) : serial,
        (StreamShape) schedule.shape());
  }
}
