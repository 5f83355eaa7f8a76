package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.schedule.nest.InnerParallelism;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.plan.Schedule.Bins;
import dev.merapi.translator.schedule.plan.Schedule.Widening;
import java.util.ArrayList;
import java.util.List;

/**
 * Lists the schedules that a nest can have, in tiers. The schedules of a tier apply to the same
 * launches, and the {@link CostModel} compares them with each other. A launch takes the first tier
 * that pays, and the last always does.
 */
public final class Candidates {
  private static final int LARGEST_TEAM = 256;
  private static final int USUAL_TEAM = 32;

  private Candidates() {}

  /** The tiers for launches that meet the assumptions of a prepared nest. */
  public static List<List<Schedule>> all(NestFacts facts) {
    List<List<Schedule>> tiers = new ArrayList<>();
    if (facts.tiled != null) {
      tiers.add(new TileCandidates(facts, facts.tiled).all());
    }
    if (facts.hasTeams) {
      Schedule largest = Schedule.of(largestTeam(facts), 1, Widening.ALIGNED);
      if (InnerParallelism.splittable(facts.nest) >= 0) {
        tiers.add(List.of(largest.withSplit()));
      }
      TeamShape small =
          TeamShape.of(
              facts.nest, facts.target, facts.sharesGroups ? TeamShape.CHOSEN : USUAL_TEAM);
      tiers.add(
          facts.columns && facts.sharesGroups
              ? List.of(Schedule.of(largest.shape(), 1, Widening.NONE))
              : List.of(largest, Schedule.of(small, 1, Widening.ALIGNED)));
    }
    StreamCandidates streams = new StreamCandidates(facts);
    if (!BinSizes.of(Bins.COPIES, facts.nest, facts.target).arrays().isEmpty()) {
      tiers.add(streams.all(Bins.COPIES));
      // Caches give each group a fixed share of the iterations, which inner loops may make uneven.
      tiers.add(facts.nest.hasLoop() ? List.of() : streams.all(Bins.CACHE));
    }
    tiers.add(streams.all(Bins.GLOBAL));
    tiers.removeIf(List::isEmpty);
    return tiers;
  }

  /** Small schedules that assume nothing, for a nest as it is written. */
  public static List<List<Schedule>> plain(NestFacts facts) {
    List<Schedule> streams = List.of(new StreamCandidates(facts).plain());
    return facts.hasTeams
        ? List.of(List.of(plainTeams(facts.nest, facts.target)), streams)
        : List.of(streams);
  }

  /** Teams that suit any inner loop tolerably. */
  public static Schedule plainTeams(LoopNest nest, Target target) {
    return Schedule.of(TeamShape.of(nest, target, USUAL_TEAM), 1, Widening.NONE);
  }

  /** The teams for inner loops of many thousand iterations. */
  static TeamShape largestTeam(NestFacts facts) {
    int groupSize = facts.groupSize(LARGEST_TEAM);
    return facts.columns && facts.sharesGroups
        ? new TeamShape(groupSize, Math.max(1, groupSize / USUAL_TEAM), true)
        : new TeamShape(groupSize, groupSize, false);
  }
}
