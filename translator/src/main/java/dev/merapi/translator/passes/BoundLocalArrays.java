package dev.merapi.translator.passes;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.TranslationException;
import dev.merapi.translator.analysis.Interval;
import dev.merapi.translator.analysis.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each array that device code makes room that is known before the dispatch, or refuses it.
 *
 * <p>Output: a NEW_ARRAY in device code has a constant length within the limit, or a second operand
 * from the host, its capacity, and follows a CHECK that its length fits. A capacity is a power of
 * two, since each needs a pipeline of its own.
 */
public final class BoundLocalArrays extends Rewriter {
  /** A GPU sets this much aside for each of the many thousand invocations that it runs at once. */
  private static final int MAX_LENGTH = 16_384;

  private static final int LEAST_CAPACITY = 4;
  private static final int ROUNDS = 3;

  /** The guess for an array that gets longer with each round: the most that a loop can keep. */
  private static final Value GROWING = Value.of(256L);

  private static final Fault TOO_LONG =
      new Fault(
          Fault.LIMIT,
          "An array that a @Parallel loop or a grid kernel makes can have at most "
              + MAX_LENGTH
              + " elements in all. Allocate a larger one outside, and give each iteration a part.",
          "");

  private final Map<Instruction, Value> capacities = new HashMap<>();
  private final Set<Function> deviceFunctions = new HashSet<>();
  private boolean onDevice;

  private BoundLocalArrays() {}

  /** The rewritten function, or the same one if all its local arrays have constant lengths. */
  public static Function apply(Function kernel) {
    BoundLocalArrays pass = new BoundLocalArrays();
    return pass.check(kernel.body(), false) ? pass.run(kernel) : kernel;
  }

  /** Refuses constant lengths beyond the limit, and tells whether any length is not constant. */
  private boolean check(Region region, boolean inDeviceCode) {
    boolean varies = false;
    for (Instruction instruction : region.instructions()) {
      if (inDeviceCode && instruction.opcode() == Opcode.NEW_ARRAY) {
        Value length = instruction.operand(0);
        varies |= !length.isConstant();
        if (length.isConstant() && length.bits() > MAX_LENGTH) {
          throw new TranslationException(
              Diagnostic.ARRAY_SIZE, instruction.position(), "at most " + MAX_LENGTH + " elements");
        }
      } else if (inDeviceCode
          && instruction.attribute() instanceof Function callee
          && deviceFunctions.add(callee)) {
        check(callee.body(), true);
      }
      for (Region inner : instruction.regions()) {
        varies |= check(inner, inDeviceCode || instruction.isParallel());
      }
    }
    return varies;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Value capacity = capacities.get(instruction);
    if (capacity != null) {
      Value length = map(instruction.operand(0));
      builder.check(builder.le(length, capacity), TOO_LONG);
      Value array = instruction.result();
      bind(
          array,
          builder.emit(Opcode.NEW_ARRAY, instruction.attribute(), array.type(), length, capacity));
    } else if (instruction.isParallel() && !onDevice) {
      findCapacities(instruction);
      onDevice = true;
      copy(instruction);
      onDevice = false;
    } else {
      copy(instruction);
    }
  }

  private void findCapacities(Instruction nest) {
    // The bounds are built on the original's values, and then copied like any other code.
    Builder host = new Builder();
    Map<Instruction, Value> longest = new LinkedHashMap<>();
    host.begin(List.of());
    Ranges ranges = new Ranges(host, nest.body());
    ranges.enter(nest, nest.body());
    boundLengths(nest.body(), ranges, host);
    ranges.walk(
        nest.body(),
        step -> {
          if (step.opcode() == Opcode.NEW_ARRAY && !step.operand(0).isConstant()) {
            longest.put(step, longest(step, ranges));
          }
        });
    visit(host.end().instructions());
    builder.at(nest.position());
    longest.forEach((allocation, length) -> capacities.put(allocation, capacity(map(length))));
  }

  /** Tells the ranges how long the arrays are that differ between iterations. */
  private static void boundLengths(Region body, Ranges ranges, Builder host) {
    List<Instruction> ofJoins = new ArrayList<>();
    for (Instruction step : body.flatten()) {
      if (step.opcode() == Opcode.LENGTH && ranges.varies(step.operand(0))) {
        Instruction row = step.operand(0).definedBy(Opcode.ROW);
        if (row == null) {
          ofJoins.add(step);
          ranges.assumeIndex(step.result(), Value.of(1));
        } else if (!ranges.varies(row.operand(0))) {
          ranges.assumeIndex(
              step.result(), host.add(host.emit(Opcode.LONGEST_ROW, row.operand(0)), 1));
        }
      }
    }
    if (!ofJoins.isEmpty()) {
      guessLengths(ofJoins, new Flow(body), ranges, host);
    }
  }

  /**
   * Bounds the arrays that branches and loops hand on, by a few rounds that start from zero. The
   * CHECK at each allocation makes a guess safe.
   */
  private static void guessLengths(
      List<Instruction> lengths, Flow flow, Ranges ranges, Builder host) {
    Map<Instruction, Value> guesses = new HashMap<>();
    for (int round = 1; round <= ROUNDS; round++) {
      for (Instruction length : lengths) {
        Value guess = longestSource(length.operand(0), flow, ranges, host, new HashSet<>());
        Value before = guesses.put(length, guess);
        if (round == ROUNDS && before != null) {
          guess = host.select(host.lt(before, guess), host.max(guess, GROWING), guess);
        }
        ranges.assumeIndex(
            length.result(), host.add(host.min(guess, Value.of((long) MAX_LENGTH)), 1));
      }
    }
  }

  private static Value longestSource(
      Value array, Flow flow, Ranges ranges, Builder host, Set<Value> seen) {
    Instruction step = array.definition();
    Opcode opcode = step == null ? null : step.opcode();
    if (!ranges.varies(array)) {
      return host.convert(host.length(array), Type.I64);
    } else if (step != null && (opcode == Opcode.NEW_ARRAY || opcode == Opcode.SLICE)) {
      return ranges.of(step.operand(opcode == Opcode.SLICE ? 2 : 0)).highest();
    } else if (step != null && opcode == Opcode.ROW) {
      return ranges.varies(step.operand(0))
          ? Interval.MAX
          : host.convert(host.emit(Opcode.LONGEST_ROW, step.operand(0)), Type.I64);
    }
    Value longest = Value.of(0L);
    for (Value source :
        step != null && opcode == Opcode.SELECT ? step.operandsFrom(1) : flow.sources(array)) {
      if (seen.add(source)) {
        longest = host.max(longest, longestSource(source, flow, ranges, host, seen));
      }
    }
    return longest;
  }

  private static Value longest(Instruction allocation, Ranges ranges) {
    Value longest = ranges.of(allocation.operand(0)).high();
    if (longest == null) {
      throw new TranslationException(
          Diagnostic.ARRAY_SIZE,
          allocation.position(),
          "a bound on its length that is known before the loop starts");
    }
    return longest;
  }

  private Value capacity(Value longest) {
    Value limited = builder.convert(builder.min(longest, Value.of((long) MAX_LENGTH)), Type.I32);
    Value last = builder.add(builder.max(limited, Value.of(LEAST_CAPACITY)), -1);
    Value bits = builder.sub(Value.of(Integer.SIZE), builder.emit(Opcode.LEADING_ZEROS, last));
    return builder.emit(Opcode.SHL, Value.of(1), bits);
  }
}
