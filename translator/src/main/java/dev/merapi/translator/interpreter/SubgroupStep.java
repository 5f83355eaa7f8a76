package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.type.Type;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One SUBGROUP instruction, on the lanes of one subgroup. */
final class SubgroupStep {
  private final PlanStep step;
  private final SubgroupOperation operation;
  private final @Nullable Frame[] frames;
  private final BitSet active = new BitSet();

  /** Each lane's first operand. */
  private final long[] values;

  /** Takes each lane's frame, or null for a lane that is not active. */
  SubgroupStep(PlanStep step, @Nullable Frame[] frames) {
    this.step = step;
    this.operation = ((Ops.Subgroup) step.instruction).operation();
    this.frames = frames;
    values = new long[frames.length];
    for (int lane = 0; lane < frames.length; lane++) {
      Frame frame = frames[lane];
      if (frame != null) {
        active.set(lane);
        values[lane] = step.operands.length == 0 ? 0 : frame.bits[step.operands[0]];
      }
    }
  }

  void take() {
    for (int lane = 0; lane < frames.length; lane++) {
      Frame frame = frames[lane];
      for (int result = 0; frame != null && result < step.results.length; result++) {
        int second = step.operands.length > 1 ? (int) frame.bits[step.operands[1]] : 0;
        frame.bits[step.results[result]] = result(result, lane, second);
      }
    }
  }

  private long result(int result, int lane, int second) {
    int size = frames.length;
    return switch (operation.action()) {
      case BARRIER, AGREE -> 0;
      case ELECT -> lane == active.nextSetBit(0) ? 1 : 0;
      case ALL -> active.stream().allMatch(each -> values[each] != 0) ? 1 : 0;
      case ANY -> active.stream().anyMatch(each -> values[each] != 0) ? 1 : 0;
      case BALLOT ->
          active.stream()
              .filter(each -> each / Integer.SIZE == result && values[each] != 0)
              .map(each -> 1 << each)
              .sum();
      case FIRST -> values[active.nextSetBit(0)];
      case SHUFFLE -> values[second & (size - 1)];
      case SHUFFLE_XOR -> values[(lane ^ second) & (size - 1)];
      case REDUCE -> combine(0, size);
      case INCLUSIVE_SCAN -> combine(0, lane + 1);
      case EXCLUSIVE_SCAN -> combine(0, lane);
      case CLUSTERED_REDUCE -> combine(lane & -second, (lane & -second) + second);
    };
  }

  private long combine(int from, int to) {
    Opcode opcode = Opcode.valueOf(operation.combiner().name());
    Type type = step.resultType;
    return active.stream()
        .filter(lane -> from <= lane && lane < to)
        .mapToLong(lane -> values[lane])
        .reduce(
            Arithmetic.neutral(opcode, type).bits(),
            (a, b) -> Arithmetic.evaluate(opcode, null, type, type, a, b, 0));
  }
}
