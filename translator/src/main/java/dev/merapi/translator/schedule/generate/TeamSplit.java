package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.InnerParallelism;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.NestReduction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Cuts the one inner reduction of a nest into parts, when the nest has too few iterations to fill
 * the device. A first nest reduces each part, and a second is the original with its loop running
 * over the parts' results.
 */
final class TeamSplit {
  private final Builder host;
  private final LoopNest nest;
  private final int place;
  private final Ops.Parallel loop;
  private final NestReduction reduction;
  private final Value count;
  private final Value length;
  private final Value parts;

  /** Cuts the loop into parts of this many iterations. */
  TeamSplit(Builder host, LoopNest nest, Value length) {
    this.host = host;
    this.nest = nest;
    this.place = InnerParallelism.splittable(nest);
    this.loop = (Ops.Parallel) nest.body().leading().get(place);
    this.reduction = new NestReduction(loop);
    this.count = LoopForms.narrowCount(host, loop);
    this.length = length;
    this.parts = Indices.divideUp(host, count, length);
  }

  /** Allocates the parts' results, and gives the two nests in order. */
  List<LoopNest> nests() {
    Value size = host.mul(parts, Indices.product(host, nest.extents()));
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
              List<Value> identity = rewriter.inline(loop.identity(), List.of());
              List<Value> totals =
                  rewriter.recount(
                      loop, List.of(device.wide(steps)), identity, step -> device.add(start, step));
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
        rewriter.loopLike(
            loop,
            List.of(device.wide(parts)),
            rewriter.map(loop.initial()),
            parameters -> {
              Label label = rewriter.map(Objects.requireNonNull(loop.label()));
              List<Value> both = new ArrayList<>(parameters.subList(1, parameters.size()));
              both.addAll(
                  reduction.load(device, results, slot(device, indices, parameters.get(0))));
              device.exit(Opcode.CONTINUE, label, rewriter.inline(loop.combine(), both));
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
