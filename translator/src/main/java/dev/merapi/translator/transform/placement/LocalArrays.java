package dev.merapi.translator.transform.placement;

import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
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
  final Map<Ops.NewArray, Value> longest = new LinkedHashMap<>();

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
    Value width =
        step instanceof Ops.Parallel parallel ? ranges.count(parallel.count()).high() : null;
    if (width != null) {
      widths.put(step, host.max(host.min(width, Interval.MAX), Value.of(1L)));
    } else if (step instanceof Ops.NewArray allocation) {
      Value length = ranges.of(allocation.length()).high();
      if (length == null || allocation.length().bits() > MAX_LENGTH) {
        throw new TranslationException(
            Diagnostic.ARRAY_SIZE,
            allocation.position(),
            length == null
                ? "a bound on its length that is known before the loop starts"
                : "at most " + MAX_LENGTH + " elements");
      }
      longest.put(allocation, host.max(host.min(length, LIMIT), Value.of(1L)));
    }
  }

  /** Tells the ranges how long the arrays are that differ between iterations. */
  private void boundLengths(Region body) {
    List<Ops.Length> ofJoins = new ArrayList<>();
    for (Instruction step : body.flatten()) {
      if (step instanceof Ops.Length length && ranges.varies(length.array())) {
        Ops.Row row = length.array().definedBy(Ops.Row.class);
        if (row == null) {
          ofJoins.add(length);
          ranges.assumeIndex(length.result(), Value.of(1));
        } else if (!ranges.varies(row.array())) {
          ranges.assumeIndex(
              length.result(), host.add(host.emit(Opcode.LONGEST_ROW, row.array()), 1));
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
  private void guessLengths(List<Ops.Length> lengths, ValueFlow flow) {
    Map<Instruction, Value> guesses = new HashMap<>();
    for (int round = 1; round <= ROUNDS; round++) {
      for (Ops.Length length : lengths) {
        Value guess = longestSource(length.array(), flow, new HashSet<>());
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

    if (!ranges.varies(array)) {
      return host.wide(host.length(array));
    } else if (step instanceof Ops.NewArray made) {
      return ranges.of(made.length()).highest();
    } else if (step instanceof Ops.Slice slice) {
      return ranges.of(slice.to()).highest();
    } else if (step instanceof Ops.Row row) {
      return ranges.varies(row.array())
          ? Interval.MAX
          : host.wide(host.emit(Opcode.LONGEST_ROW, row.array()));
    }
    Value longest = Value.of(0L);
    for (Value source :
        step instanceof Ops.Select select
            ? List.of(select.ifTrue(), select.ifFalse())
            : flow.sources(array)) {
      if (seen.add(source)) {
        longest = host.max(longest, longestSource(source, flow, seen));
      }
    }
    return longest;
  }
}
