package dev.merapi.translator.transform.loops;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.loops.LoopTest;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.LoopMark;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Makes a FOR of each serial LOOP that compares a counter with an invariant.
 *
 * <p>Input: exits structured and invariants hoisted. Output: the loop's other exits stay in the FOR
 * as BREAKs of a BLOCK around it, which {@link
 * dev.merapi.translator.transform.simplify.StructureExits} removes where it can.
 */
public final class CountedLoops extends LoopSplitter {
  /** The most instructions up to the exit, which are needed twice. */
  private static final int HEADER_SIZE = 32;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  public static boolean mayApply(Function function) {
    for (Instruction instruction : function.body().flatten()) {
      if (instruction.attribute() == LoopMark.SERIAL) {
        return true;
      }
    }
    return false;
  }

  private static boolean isUnitStride(Counting.Test test, Value step) {
    return !test.isInclusive() && step.is(test.isUpward() ? 1 : -1);
  }

  @Override
  void rewriteLoop(Instruction loop) {
    LoopTest found = loop.attribute() == LoopMark.SERIAL ? LoopTest.find(loop) : null;
    Counting.Test test = found == null ? null : found.test();
    if (found != null
        && test != null
        && found.tested().equals(found.counter())
        && isCheapTwice(found.header(loop))) {
      replace(loop, List.of(found), () -> count(loop, found, test));
    } else {
      copy(loop);
    }
  }

  private boolean isCheapTwice(List<Instruction> header) {
    int size = 0;
    for (Instruction instruction : header) {
      EffectSummary summary = summaries.of(instruction);
      size += summary.size();
      if (summary.hasLoop()
          || summary.has(Opcode.BARRIER)
          || summary.has(Opcode.SUBGROUP)
          || summary.has(Opcode.SHARED_ARRAY)) {
        return false;
      }
    }
    return size <= HEADER_SIZE;
  }

  private List<Value> count(Instruction loop, LoopTest found, Counting.Test test) {
    int slot = found.slot(loop);
    List<Value> initial = map(loop.operands());
    Value start = initial.get(slot);
    Value end = map(found.end());
    Value step = found.step(this, builder);
    // The counter is carried too, for code after the loop; mostly that copy turns out to be dead.
    Builder.LoopBody body =
        (counter, carried) -> {
          List<Value> values = new ArrayList<>(carried);
          if (step.is(1) || step.is(-1)) {
            follow(
                loop,
                initial,
                step.is(1) ? builder.sub(counter, start) : builder.sub(start, counter),
                values);
          }
          values.set(slot, counter);
          return iteration(loop, List.of(found), values);
        };
    List<Value> last =
        new ArrayList<>(
            builder.forLoop(new Counting(test, false), start, end, step, initial, body));
    if (isUnitStride(test, step) && !leavesEarly(loop, found)) {
      last.set(slot, test.isUpward() ? builder.max(start, end) : builder.min(start, end));
    }
    return last;
  }

  /** Replaces each carried value that grows by an invariant with a function of the iteration. */
  private void follow(Instruction loop, List<Value> initial, Value number, List<Value> carried) {
    Set<Value> varying = LoopTest.varying(loop);
    for (int i = 0; i < carried.size(); i++) {
      Value parameter = loop.body().parameter(i);
      Instruction increment = loop.body().terminator().operand(i).definition();
      if (increment != null
          && parameter.type() == number.type()
          && LoopTest.steps(increment, parameter, varying)) {
        Value stride = LoopTest.step(increment, parameter, this, builder);
        carried.set(i, builder.add(builder.mul(number, stride), initial.get(i)));
      }
    }
  }

  private boolean leavesEarly(Instruction loop, LoopTest found) {
    for (Instruction instruction : loop.body().leading()) {
      if (instruction != found.exit() && summaries.of(instruction).escapes()) {
        return true;
      }
    }
    return !found.exit().condition().equals(found.comparison().result());
  }
}
