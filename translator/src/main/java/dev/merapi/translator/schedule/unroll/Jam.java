package dev.merapi.translator.schedule.unroll;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.LoopForms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Unroll-and-jam: builds several independent iterations, its lanes, at once, instruction by
 * instruction, so that their loads are in flight together, lie side by side for {@link Widen}, and
 * share what they have in common.
 *
 * <p>A loop with the same bounds in every lane becomes one loop, and likewise a branch. Any other
 * construct is copied for each lane in turn.
 */
public final class Jam {
  private final Builder device;
  private final List<Rewriter> lanes = new ArrayList<>();
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  public Jam(Builder device, int count) {
    this.device = device;
    for (int lane = 0; lane < count; lane++) {
      lanes.add(new Rewriter(device));
    }
  }

  private Jam(Builder device, List<Rewriter> lanes) {
    this.device = device;
    this.lanes.addAll(lanes);
  }

  public Rewriter lane(int lane) {
    return lanes.get(lane);
  }

  /** Some of the lanes, with all that they have bound. */
  public Jam lanes(List<Integer> numbers) {
    List<Rewriter> some = new ArrayList<>();
    for (int number : numbers) {
      some.add(lanes.get(number));
    }
    return new Jam(device, some);
  }

  /** The given values of each lane, one lane after another. */
  public List<Value> map(List<Value> originals) {
    List<Value> all = new ArrayList<>();
    for (Rewriter lane : lanes) {
      all.addAll(lane.map(originals));
    }
    return all;
  }

  /** The reverse of {@link #map}. */
  public void bind(List<Value> originals, List<Value> all) {
    int size = originals.size();
    for (int lane = 0; lane < lanes.size(); lane++) {
      lanes.get(lane).bind(originals, all.subList(lane * size, (lane + 1) * size));
    }
  }

  /**
   * Builds a region, which must run to its end, and gives its terminator's operands in each lane.
   */
  public List<Value> inline(Region region) {
    visit(region.leading());
    return map(region.terminator().operands());
  }

  public void visit(List<Instruction> instructions) {
    for (Instruction instruction : instructions) {
      device.at(instruction.position());
      Opcode opcode = instruction.opcode();
      if (opcode == Opcode.LOAD || opcode == Opcode.ROW) {
        load(instruction);
      } else if (instruction instanceof Ops.For loop
          && agree(loop.operands().subList(0, 3))
          && LoopForms.isSimple(loop, summaries)) {
        loop(loop);
      } else if (instruction instanceof Ops.If branch
          && agree(branch.operands())
          && isSimpleBranch(branch)) {
        bind(branch.results(), branch(branch));
      } else {
        lanes.forEach(lane -> lane.visit(instruction));
      }
    }
  }

  // No iteration writes what another reads, so one load serves every lane that has its address.
  private void load(Instruction load) {
    Map<List<Value>, Value> loaded = new HashMap<>();
    for (Rewriter lane : lanes) {
      List<Value> address = lane.map(load.operands());
      Value value = loaded.get(address);
      if (value == null) {
        value = device.emit(load.opcode(), address.get(0), address.get(1));
        loaded.put(address, value);
      }
      lane.bind(load.result(), value);
    }
  }

  private boolean agree(List<Value> originals) {
    List<Value> first = lanes.get(0).map(originals);
    for (Rewriter lane : lanes) {
      if (!lane.map(originals).equals(first)) {
        return false;
      }
    }
    return true;
  }

  private void loop(Ops.For loop) {
    Region body = loop.body();
    List<Value> bounds = lanes.get(0).map(loop.operands());
    bind(
        loop.results(),
        device.forLoop(
            loop.counting(),
            bounds.get(0),
            bounds.get(1),
            bounds.get(2),
            map(loop.initial()),
            (counter, carried) -> {
              bind(body.parameters().subList(0, 1), Collections.nCopies(lanes.size(), counter));
              bind(body.parametersFrom(1), carried);
              return inline(body);
            }));
  }

  private boolean isSimpleBranch(Instruction branch) {
    return !summaries.of(branch).escapes() && !summaries.of(branch).has(Opcode.UNREACHABLE);
  }

  private List<Value> branch(Ops.If branch) {
    return device.ifElse(
        lanes.get(0).map(branch.condition()),
        () -> inline(branch.then()),
        () -> inline(branch.otherwise()));
  }
}
