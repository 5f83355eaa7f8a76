package dev.merapi.internal.verify;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Member;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Makes a kernel tell its host where parallel loops and their iterations begin and end, and which
 * arrays are {@code @Reduce}. Each marker is a store to a static field that no class has.
 */
final class LoopMarkers extends Rewriter {
  static final Member ENTER = new Member("", "enter", "");
  static final Member NEXT = new Member("", "next", "");
  static final Member LEAVE = new Member("", "leave", "");
  static final Member REDUCED = new Member("", "reduced", "");

  private final Deque<Region> parallelBodies = new ArrayDeque<>();

  /** An invocation runs its parallel loops in order. */
  private boolean isInGrid;

  @Override
  protected void rewrite(Instruction instruction) {
    if (instruction.opcode() == Opcode.DISPATCH) {
      isInGrid = true;
      copy(instruction);
      isInGrid = false;
    } else if (instruction.isParallel() && !isInGrid) {
      mark(ENTER, Value.of(0));
      parallelBodies.push(instruction.body());
      copy(instruction);
      parallelBodies.pop();
      mark(LEAVE, Value.of(0));
    } else if (instruction instanceof Ops.Call call) {
      copy(call, new LoopMarkers().run(call.callee()));
    } else {
      if (instruction instanceof Ops.Reduced marker && marker.result().type().isArray()) {
        mark(REDUCED, map(marker.value()));
      }
      copy(instruction);
    }
  }

  @Override
  public Region rewriteRegion(Region region) {
    if (region != parallelBodies.peek()) {
      return super.rewriteRegion(region);
    }
    List<Value> parameters = Value.parametersLike(region.parameters());
    bind(region.parameters(), parameters);
    builder.begin(parameters);
    mark(NEXT, Value.of(0));
    visit(region.instructions());
    return builder.end();
  }

  private void mark(Member marker, Value operand) {
    if (!builder.isTerminated()) {
      builder.effect(Opcode.PUT_STATIC, marker, operand);
    }
  }
}
