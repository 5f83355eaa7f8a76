package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.generate.DeferredNest;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.plan.CostModel;
import dev.merapi.translator.schedule.plan.Schedule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the host code that picks one of a nest's schedules at launch, and runs its variant. */
final class Selector {
  /** Tuning may try a schedule whose estimate is up to so many times the least. */
  private static final double RIVAL = 3;

  private final Builder host;
  private final LoopNest nest;
  private final CostModel costs;
  private final DeferredNest source;
  private final int site;

  /** A selector whose number tells it from the kernel's others. */
  Selector(Builder host, LoopNest nest, CostModel costs, DeferredNest source, int site) {
    this.host = host;
    this.nest = nest;
    this.costs = costs;
    this.source = source;
    this.site = site;
  }

  /** Runs the cheapest schedule of the first tier that pays, and gives its number of groups. */
  List<Value> select(List<List<Schedule>> tiers, @Nullable Schedule forced) {
    if (forced != null) {
      return host.ifElse(costs.applies(forced), () -> run(forced), () -> select(tiers, null));
    }
    List<Schedule> tier = tiers.get(0);
    return host.ifElse(
        host.and(costs.applies(tier.get(0)), costs.pays(tier.get(0))),
        () -> runCheapest(tier, tiers.size()),
        () -> select(tiers.subList(1, tiers.size()), null));
  }

  private List<Value> runCheapest(List<Schedule> tier, int tierNumber) {
    if (tier.size() == 1) {
      return run(tier.get(0));
    }
    List<Schedule> possible = new ArrayList<>();
    List<Value> estimates = new ArrayList<>();
    for (Schedule schedule : tier) {
      Value estimate = costs.cost(schedule);
      if (!estimate.equals(CostModel.NEVER)) {
        possible.add(schedule);
        estimates.add(estimate);
      }
    }
    return run(possible, 0, choose(possible, estimates, tierNumber));
  }

  /**
   * The number of the cheapest schedule, the first among equals, or of one that was timed faster.
   */
  private Value choose(List<Schedule> tier, List<Value> estimates, int tierNumber) {
    Value choice = Value.of(0);
    Value least = estimates.get(0);
    for (int i = 1; i < tier.size(); i++) {
      choice = host.select(host.lt(estimates.get(i), least), Value.of(i), choice);
      least = host.min(least, estimates.get(i));
    }
    // A body without loops runs at the memory's speed, or too briefly to time.
    if (choice.isConstant() || !nest.hasLoop()) {
      return choice;
    }
    Value bound = host.mul(least, Value.of(RIVAL));
    Value rivals = Value.of(0);
    for (int i = 0; i < tier.size(); i++) {
      if (costs.isExact(tier.get(i))) {
        rivals =
            host.or(
                rivals,
                host.select(host.le(estimates.get(i), bound), Value.of(1 << i), Value.of(0)));
      }
    }
    return rivals.is(0)
        ? choice
        : host.emit(
            Opcode.TUNING, site << 3 | tierNumber, Type.I32, nest.size(host), choice, rivals);
  }

  private List<Value> run(List<Schedule> tier, int first, Value choice) {
    return host.ifElse(
        first == tier.size() - 1 ? Value.TRUE : host.eq(choice, Value.of(first)),
        () -> run(tier.get(first)),
        () -> run(tier, first + 1, choice));
  }

  private List<Value> run(Schedule schedule) {
    return source.defer(host, schedule, costs.amount(schedule));
  }
}
