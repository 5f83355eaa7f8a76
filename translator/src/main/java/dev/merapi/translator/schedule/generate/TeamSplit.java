package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.Interval;
import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Allocation;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.plan.TeamShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Cuts the one inner reduction of a nest into parts, when the nest has too few iterations to fill
 * the device. A first nest reduces each part, and a second is the original with its loop running
 * over the parts' results.
 */
public final class TeamSplit {
  /** How many groups each multiprocessor should get. */
  private static final int GROUPS_EACH = 8;

  /** The fewest iterations of a part for each member of a team, and a multiple of any run. */
  private static final int STEPS_EACH = 32;

  private final Builder host;
  private final LoopNest nest;
  private final int place;
  private final Instruction loop;
  private final NestReduction reduction;
  private final Value count;
  private final Value length;
  private final Value parts;

  /** Plans the parts for teams like these. */
  public TeamSplit(Builder host, LoopNest nest, TeamShape crew) {
    this.host = host;
    this.nest = nest;
    this.place = find(nest);
    this.loop = nest.body().leading().get(place);
    this.reduction = new NestReduction(loop);
    this.count =
        host.convert(host.min(host.max(loop.operand(0), Value.of(0L)), Interval.MAX), Type.I32);
    Value room =
        host.convert(
            host.mul(LoopNest.processors(host), host.mul(crew.teams(host), GROUPS_EACH)), Type.F64);
    Value wanted =
        host.max(
            host.convert(
                host.emit(Opcode.DIV, room, host.max(nest.size(host), Value.of(1.0))), Type.I32),
            Value.of(1));
    Value unit = host.mul(crew.size(host), STEPS_EACH);
    this.length =
        host.mul(
            host.max(
                Indices.divideUp(host, Indices.divideUp(host, count, unit), wanted), Value.of(1)),
            unit);
    this.parts = Indices.divideUp(host, count, length);
  }

  public static boolean fits(LoopNest nest) {
    return find(nest) >= 0;
  }

  /** Where the body has its only parallel loop, if that and all before it can run twice. */
  private static int find(LoopNest nest) {
    Summary.Cache summaries = new Summary.Cache();
    List<Instruction> instructions = nest.body().leading();
    int found = -1;
    for (int i = 0; i < instructions.size(); i++) {
      Instruction instruction = instructions.get(i);
      Summary summary = summaries.of(instruction);
      boolean isLoop = found < 0 && instruction.opcode() == Opcode.PARALLEL;
      if (found < 0
          ? summary.writes() || (summary.hasLoop() && !isLoop)
          : summary.has(Opcode.PARALLEL)) {
        return -1;
      }
      found = isLoop ? i : found;
    }
    if (found < 0 || nest.rank() > 2) {
      return -1;
    }
    Instruction loop = instructions.get(found);
    boolean fixed = !nest.body().definedValues().contains(loop.operand(0));
    return fixed && !loop.results().isEmpty() && loop.body().parameter(0).type() == Type.I32
        ? found
        : -1;
  }

  /** A host condition under which splitting pays. */
  public Value pays() {
    return host.and(host.lt(Value.of(1), parts), host.le(loop.operand(0), Value.of(1L << 30)));
  }

  /** Allocates the parts' results, and gives the two nests in order. */
  public List<LoopNest> nests() {
    Value size = parts;
    for (Value extent : nest.extents()) {
      size = host.mul(size, extent);
    }
    List<Value> results = reduction.allocate(host, Opcode.NEW_ARRAY, Allocation.SCRATCH, size);
    return List.of(first(results), second(results));
  }

  private LoopNest first(List<Value> results) {
    List<Value> extents = LoopForms.plus(nest.extents(), parts);
    List<Value> indices = Value.parametersLike(extents);
    Value part = indices.get(nest.rank());
    Builder device = new Builder();
    Rewriter rewriter = new Rewriter(device);
    rewriter.bind(nest.body().parameters(), indices.subList(0, nest.rank()));
    Region body =
        device.yielding(
            indices,
            () -> {
              rewriter.visit(nest.body().leading().subList(0, place));
              Value start = device.mul(part, length);
              Value steps = device.min(length, device.sub(count, start));
              List<Value> identity = rewriter.inline(loop.regions().get(1), List.of());
              List<Value> totals =
                  LoopForms.parallelLike(
                      loop,
                      device,
                      rewriter,
                      device.convert(steps, Type.I64),
                      identity,
                      parameters -> {
                        rewriter.bind(loop.body().parameters(), parameters);
                        rewriter.bind(
                            loop.body().parameter(0), device.add(start, parameters.get(0)));
                        rewriter.visit(loop.body().instructions());
                      });
              reduction.store(device, results, slot(device, indices, part), totals);
              return List.of();
            });
    return new LoopNest(extents, body, NestReduction.NONE);
  }

  private LoopNest second(List<Value> results) {
    List<Value> indices = Value.parametersLike(nest.extents());
    List<Instruction> instructions = nest.body().instructions();
    Builder device = new Builder();
    Rewriter rewriter = new Rewriter(device);
    rewriter.bind(nest.body().parameters(), indices);
    device.begin(indices);
    rewriter.visit(instructions.subList(0, place));
    List<Value> totals =
        LoopForms.parallelLike(
            loop,
            device,
            rewriter,
            device.convert(parts, Type.I64),
            rewriter.map(loop.operandsFrom(1)),
            parameters -> {
              Label label = rewriter.map(Objects.requireNonNull(loop.label()));
              List<Value> both = new ArrayList<>(parameters.subList(1, parameters.size()));
              both.addAll(
                  reduction.load(device, results, slot(device, indices, parameters.get(0))));
              device.exit(Opcode.CONTINUE, label, rewriter.inline(loop.regions().get(2), both));
            });
    rewriter.bind(loop.results(), totals);
    rewriter.visit(instructions.subList(place + 1, instructions.size()));
    return nest.with(device.end());
  }

  private Value slot(Builder device, List<Value> indices, Value part) {
    Value slot = Value.of(0);
    for (int axis = 0; axis < nest.rank(); axis++) {
      slot = device.add(device.mul(slot, nest.extents().get(axis)), indices.get(axis));
    }
    return device.add(device.mul(slot, parts), part);
  }
}
