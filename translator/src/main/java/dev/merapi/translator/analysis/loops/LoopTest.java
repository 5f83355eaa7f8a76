package dev.merapi.translator.analysis.loops;

import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A comparison at the top level of a LOOP that ends it, between an invariant and a value that
 * follows a counter.
 *
 * @param comparison the instruction that makes it
 * @param goesOn the comparison's result while the loop goes on
 * @param exit the IF that leaves the loop once it has the other result
 * @param counter the carried parameter to which each iteration adds an invariant
 * @param increment the ADD or SUB that does so
 * @param tested the counter, or the affine function of it that is compared
 * @param test how {@code tested} compares with {@code end} while the loop goes on; null for unequal
 */
public record LoopTest(
    Ops.Compare comparison,
    boolean goesOn,
    Ops.If exit,
    Value counter,
    Instruction increment,
    Value tested,
    Counting.@Nullable Test test,
    Value end) {

  /** The first such comparison, in a loop whose invariants are hoisted and exits structured. */
  public static @Nullable LoopTest find(Instruction loop) {
    List<LoopTest> tests = findAll(loop);
    return tests.isEmpty() ? null : tests.get(0);
  }

  /**
   * The first, and the other bounds on its counter: in its exit, as in {@code a && b}, and in exits
   * right after that, as in {@code if (i >= limit) return}.
   */
  public static List<LoopTest> findAll(Instruction loop) {
    List<LoopTest> tests = new ArrayList<>();
    if (!loop.repeats()) {
      return tests;
    }
    Set<Value> varying = varying(loop);
    for (Instruction step : loop.body().leading()) {
      int known = tests.size();
      if (step instanceof Ops.If exit
          && exit.then().yields() != exit.otherwise().yields()
          && (known == 0 || leaves(exit))) {
        collect(exit.condition(), exit.then().yields(), exit, loop, varying, tests);
      }
      if (known > 0 && known == tests.size() && !step.opcode().isPure()) {
        break;
      }
    }
    return tests;
  }

  /** Whether an exit breaks or returns, as opposed to throwing or going round again. */
  private static boolean leaves(Ops.If exit) {
    Opcode jump = exit.side(!exit.then().yields()).terminator().opcode();
    return jump == Opcode.BREAK || jump == Opcode.RETURN;
  }

  /** The values that the top level of a loop's body defines. */
  public static Set<Value> varying(Instruction loop) {
    Set<Value> varying = new HashSet<>(loop.body().parameters());
    for (Instruction instruction : loop.body().leading()) {
      varying.addAll(instruction.results());
    }
    return varying;
  }

  /** Searches what must hold for {@code condition} to have the value {@code needed}. */
  private static void collect(
      Value condition,
      boolean needed,
      Ops.If exit,
      Instruction loop,
      Set<Value> varying,
      List<LoopTest> tests) {
    Instruction test = condition.definition();
    if (test == null || !varying.contains(condition)) {
      return;
    }
    switch (test.opcode()) {
      case NOT -> collect(test.operand(0), !needed, exit, loop, varying, tests);
      case AND, OR -> {
        for (int side = 0; side < 2 && needed == (test.opcode() == Opcode.AND); side++) {
          collect(test.operand(side), needed, exit, loop, varying, tests);
        }
      }
      case IF -> {
        Ops.If branch = (Ops.If) test;
        for (boolean side : new boolean[] {true, false}) {
          if (branch.side(side).yields() && branch.yielded(side, condition).is(needed ? 0 : 1)) {
            collect(branch.condition(), !side, exit, loop, varying, tests);
            Region second = branch.side(!side);
            if (!tests.isEmpty() && second.yields()) {
              Set<Value> more = second.definedValues();
              more.addAll(varying);
              collect(branch.yielded(!side, condition), needed, exit, loop, more, tests);
            }
          }
        }
      }
      case LT, LE, EQ, NE -> {
        LoopTest found = compare((Ops.Compare) test, needed, exit, loop, varying);
        if (found != null && (tests.isEmpty() || found.agreesWith(tests.get(0)))) {
          tests.add(found);
        }
      }
      default -> {}
    }
  }

  private boolean agreesWith(LoopTest other) {
    return counter.equals(other.counter)
        && test != null
        && other.test != null
        && test.isUpward() == other.test.isUpward();
  }

  private static @Nullable LoopTest compare(
      Ops.Compare comparison, boolean goesOn, Ops.If exit, Instruction loop, Set<Value> varying) {
    boolean left = varying.contains(comparison.left());
    Value tested = left ? comparison.left() : comparison.right();
    Value end = left ? comparison.right() : comparison.left();
    Opcode opcode = comparison.opcode();
    Value counter = followed(tested, varying);
    int slot = loop.body().parameters().indexOf(counter);
    boolean whileEqual = opcode == (goesOn ? Opcode.EQ : Opcode.NE);
    // Every int is a double, so an order between them is one between whole numbers.
    boolean whole =
        tested.type().isInteger()
            || (tested.type() == Type.F64
                && goesOn
                && opcode != Opcode.NE
                && !unwidened(tested).equals(tested));
    if (slot < 0 || varying.contains(end) || !whole || whileEqual) {
      return null;
    }
    Value next = loop.body().terminator().operand(slot);
    Value source = soleSource(next);
    Instruction increment = source.definition();
    if (increment == null
        || !steps(increment, counter, source == next ? varying : loop.body().definedValues())) {
      return null;
    }
    Counting.Test test = null;
    if (opcode == Opcode.LT || opcode == Opcode.LE) {
      boolean inclusive = (opcode == Opcode.LE) == goesOn;
      Counting.Test upward = inclusive ? Counting.Test.LE : Counting.Test.LT;
      test = left == goesOn ? upward : inclusive ? Counting.Test.GE : Counting.Test.GT;
    }
    return new LoopTest(comparison, goesOn, exit, counter, increment, tested, test, end);
  }

  /** What a block gives if it has one way to end, as when its other ways lead to a throw. */
  private static Value soleSource(Value value) {
    Instruction block = value.definedBy(Opcode.BLOCK);
    List<Value> sources = block == null ? List.of() : new ValueFlow(block).sources(value);
    return sources.size() == 1 ? soleSource(sources.get(0)) : value;
  }

  /** What is left of a value without a widening, and the invariants that offset or scale it. */
  private static Value followed(Value tested, Set<Value> varying) {
    Value value = unwidened(tested);
    while (true) {
      Instruction definition = value.definition();
      Opcode opcode = definition == null ? null : definition.opcode();
      if (definition == null
          || (opcode != Opcode.ADD && opcode != Opcode.SUB && opcode != Opcode.MUL)
          || varying.contains(definition.operand(0)) == varying.contains(definition.operand(1))) {
        return value;
      }
      value = definition.operand(varying.contains(definition.operand(0)) ? 0 : 1);
    }
  }

  /** The int behind a wider number, or else the value itself. */
  public static Value unwidened(Value value) {
    return Objects.requireNonNullElse(value.widenedFrom(), value);
  }

  /** Whether an instruction adds an invariant to a counter, or subtracts one. */
  public static boolean steps(Instruction increment, Value counter, Set<Value> varying) {
    if (increment.opcode() != Opcode.ADD && increment.opcode() != Opcode.SUB) {
      return false;
    }
    Value a = increment.operand(0);
    Value b = increment.operand(1);
    return (a.equals(counter) && !varying.contains(b))
        || (increment.opcode() == Opcode.ADD && b.equals(counter) && !varying.contains(a));
  }

  /** Builds what each iteration adds to the counter. */
  public Value step(Rewriter rewriter, Builder builder) {
    return step(increment, counter, rewriter, builder);
  }

  public static Value step(
      Instruction increment, Value counter, Rewriter rewriter, Builder builder) {
    Value amount = rewriter.map(increment.operand(increment.operand(0).equals(counter) ? 1 : 0));
    return increment.opcode() == Opcode.SUB ? builder.emit(Opcode.NEG, amount) : amount;
  }

  /** The counter's place among the carried values. */
  public int slot(Instruction loop) {
    return loop.body().parameters().indexOf(counter);
  }

  /** The instructions of the loop's body up to the exit, which run once more than the others. */
  public List<Instruction> header(Instruction loop) {
    List<Instruction> code = loop.body().instructions();
    return code.subList(0, code.indexOf(exit) + 1);
  }
}
