package dev.merapi.translator.transform.placement;

import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The arrays that a PARALLEL or a DISPATCH makes, with bounds that the host works out. */
final class LocalArrays {
  static final int MAX_LENGTH = 1 << 20;

  private static final Value LIMIT = Value.of((long) MAX_LENGTH);
  private static final int ROUNDS = 3;

  /** The guess for an array that gets longer with each round: the most that a loop can keep. */
  private static final Value GROWING = Value.of(256L);

  /** The greatest length of each NEW_ARRAY, as an i64 within the limit. */
  final Map<Instruction, Value> longest = new LinkedHashMap<>();

  /** The greatest count of each inner PARALLEL that has a known one, as an i64. */
  final Map<Instruction, Value> widths = new HashMap<>();

  /** What gives those bounds, from values of the original function. */
  final List<Instruction> hostCode;

  private final Builder host = new Builder();
  private final Ranges ranges;

  /**
   * Bounds the arrays of a nest.
   *
   * @throws TranslationException if one has no bound, or a constant length beyond the limit
   */
  LocalArrays(Instruction nest) {
    host.begin(List.of());
    ranges = new Ranges(host, nest.body());
    ranges.enter(nest, nest.body());
    boundLengths(nest.body());
    ranges.walk(nest.body(), this::note);
    hostCode = host.end().instructions();
  }

  private void note(Instruction step) {
    Value width = step.opcode() == Opcode.PARALLEL ? ranges.count(step.operand(0)).high() : null;
    if (width != null) {
      widths.put(step, host.max(host.min(width, Interval.MAX), Value.of(1L)));
    } else if (step.opcode() == Opcode.NEW_ARRAY) {
      Value length = ranges.of(step.operand(0)).high();
      if (length == null || step.operand(0).bits() > MAX_LENGTH) {
        throw new TranslationException(
            Diagnostic.ARRAY_SIZE,
            step.position(),
            length == null
                ? "a bound on its length that is known before the loop starts"
                : "at most " + MAX_LENGTH + " elements");
      }
      longest.put(step, host.max(host.min(length, LIMIT), Value.of(1L)));
    }
  }

  /** Tells the ranges how long the arrays are that differ between iterations. */
  private void boundLengths(Region body) {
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
      guessLengths(ofJoins, new ValueFlow(body));
    }
  }

  /**
   * Bounds the arrays that branches and loops hand on, by a few rounds that start from zero. The
   * CHECK at each allocation makes a guess safe.
   */
  private void guessLengths(List<Instruction> lengths, ValueFlow flow) {
    Map<Instruction, Value> guesses = new HashMap<>();
    for (int round = 1; round <= ROUNDS; round++) {
      for (Instruction length : lengths) {
        Value guess = longestSource(length.operand(0), flow, new HashSet<>());
        Value before = guesses.put(length, guess);
        if (round == ROUNDS && before != null) {
          guess = host.select(host.lt(before, guess), host.max(guess, GROWING), guess);
        }
        ranges.assumeIndex(length.result(), host.add(host.min(guess, LIMIT), 1));
      }
    }
  }

  private Value longestSource(Value array, ValueFlow flow, Set<Value> seen) {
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
        longest = host.max(longest, longestSource(source, flow, seen));
      }
    }
    return longest;
  }
}
