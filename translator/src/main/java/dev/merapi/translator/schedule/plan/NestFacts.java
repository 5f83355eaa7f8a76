package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.analysis.cost.DoubleArithmetic;
import dev.merapi.translator.hardware.DeviceModel;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.schedule.nest.AccessPatterns;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.InnerParallelism;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.TileableNest;
import dev.merapi.translator.schedule.nest.TilingAnalysis;
import org.jspecify.annotations.Nullable;

/** What the {@link Candidates} and the {@link CostModel} of one nest are both worked out from. */
public final class NestFacts {
  final LoopNest nest;
  final Target target;
  final DeviceModel device;

  /** Whether a team can share the inner loops, and whether several teams can be in one group. */
  final boolean hasTeams;

  final boolean sharesGroups;

  /** Whether neighbouring teams touch neighbouring elements, as in sums of columns. */
  final boolean columns;

  /** Whether it runs doubles on integers. That dwarfs its loads, and copies only add code. */
  final boolean hasSoftwareDoubles;

  /** The nest as tiles would run it, under the assumptions, if they can. */
  final @Nullable TileableNest tiled;

  final Assumptions tileAssumptions;

  /** Analyses a nest, for tiles too if {@code tiles} is set. */
  public NestFacts(Builder host, LoopNest nest, Target target, DeviceModel device, boolean tiles) {
    this.nest = nest;
    this.target = target;
    this.device = device;
    hasSoftwareDoubles = !DoubleArithmetic.softwareLines(nest.body(), target).isEmpty();
    hasTeams = InnerParallelism.fits(nest);
    sharesGroups = hasTeams && InnerParallelism.canShareGroup(nest);
    AccessPatterns accesses = hasTeams ? new AccessPatterns(nest) : null;
    columns = accesses != null && accesses.locality(accesses.order().get(0)) > 0;
    tileAssumptions = new Assumptions(host);
    // A team for each row beats staging rows, where the source allows one.
    boolean stages = tiles && !hasSoftwareDoubles && !(hasTeams && nest.rank() == 1);
    tiled = stages ? TilingAnalysis.find(host, nest, tileAssumptions) : null;
  }

  int groupSize(int wanted) {
    return nest.groupSize(target, wanted);
  }
}
