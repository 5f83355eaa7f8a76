package dev.merapi.translator.transform.loops;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.loops.LoopTest;
import dev.merapi.translator.analysis.loops.TripCount;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.transform.reductions.ExactExtremes;
import dev.merapi.translator.transform.reductions.LoopReductions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Makes a PARALLEL of each loop marked parallel, or refuses it.
 *
 * <p>Input: simplified, with invariants hoisted. Output: the counter is {@code k * step + start}
 * for the iteration's number k, and every carried value is one of the {@link
 * dev.merapi.translator.transform.reductions.LoopReductions}. A FOR inside a PARALLEL that only
 * reduces becomes one too, marked {@link LoopMark#SERIAL}. A marked loop that only one invocation
 * can run, in a grid kernel or over its local array, turns serial.
 */
public final class RecognizeParallelLoops extends LoopSplitter {
  private static final int DEEPEST = 3;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  /** What the PARALLELs around the instruction in hand carry. */
  private final List<Value> reduced = new ArrayList<>();

  private int depth;
  private boolean confined;

  /** Whether the loops in hand are left for the next run, which sees them in a PARALLEL. */
  private boolean postponing;

  private boolean postponed;

  private RecognizeParallelLoops() {}

  /** Works from the outside in, so that a reduction is recognised through serial inner loops. */
  public static Function apply(Function function) {
    RecognizeParallelLoops pass = new RecognizeParallelLoops();
    Function converted = pass.run(function);
    return pass.postponed ? apply(converted) : converted;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    switch (instruction.opcode()) {
      case PARALLEL, DISPATCH -> {
        boolean wasConfined = confined;
        int nested = instruction.attribute() == LoopMark.SERIAL ? 0 : 1;
        confined |= instruction.opcode() == Opcode.DISPATCH;
        depth += nested;
        int known = reduced.size();
        reduced.addAll(instruction.carried());
        copy(instruction);
        reduced.subList(known, reduced.size()).clear();
        depth -= nested;
        confined = wasConfined;
      }
      case FOR -> {
        boolean candidate =
            !confined && (postponing || depth > 0) && onlyReduces((Ops.For) instruction);
        postponed |= candidate && postponing;
        if (!candidate || postponing || !spread((Ops.For) instruction)) {
          copy(instruction);
        }
      }
      case NEW_ARRAY -> {
        confined |= depth > 0 && !postponing;
        copy(instruction);
      }
      default -> super.rewrite(instruction);
    }
  }

  @Override
  void rewriteLoop(Instruction loop) {
    if (!loop.isParallel() || postponing) {
      postponed |= loop.isParallel();
      copy(loop);
    } else if (confined || !summaries.of(loop.body()).leavesBy(Opcode.CONTINUE, loop.label())) {
      // A loop that never goes round is one whose first iteration is sure to throw.
      Label label = relabel(Objects.requireNonNull(loop.label()));
      List<Region> body = List.of(rewriteRegion(loop.body()));
      builder.at(loop.position());
      List<Type> types = loop.resultTypes();
      bind(
          loop.results(),
          builder.construct(
              Opcode.LOOP, LoopMark.SERIAL, label, map(loop.operands()), types, body));
    } else {
      List<LoopTest> tests = LoopTest.findAll(loop);
      if (tests.isEmpty() || depth == DEEPEST) {
        throw new TranslationException(
            tests.isEmpty() ? Diagnostic.PARALLEL_FORM : Diagnostic.PARALLEL_DEPTH,
            loop.position());
      }
      replace(loop, tests, () -> convert(loop, tests));
    }
  }

  private boolean isReducedOutside(Value initial) {
    return map(reduced).contains(PartialValues.unmarked(initial));
  }

  private List<Value> emit(
      LoopReductions reductions, LoopMark mark, Value count, List<Value> initial) {
    return new ExactExtremes(builder, mark, count, initial, this::isReducedOutside, depth == 0)
        .emit(reductions);
  }

  private List<Value> convert(Instruction loop, List<LoopTest> tests) {
    LoopTest test = tests.get(0);
    int slot = test.slot(loop);
    List<Value> initial = map(loop.operands());
    Value start = initial.remove(slot);
    Value step = test.step(this, builder);
    Value count = count(loop, test, start, step);
    for (LoopTest other : tests.subList(1, tests.size())) {
      count = builder.min(count, count(loop, other, start, step));
    }
    Region body =
        body(
            start,
            step,
            initial,
            (counter, carried) -> {
              List<Value> values = new ArrayList<>(carried);
              values.add(slot, counter);
              List<Value> next = new ArrayList<>(iteration(loop, tests, values));
              if (!next.isEmpty()) {
                next.remove(slot);
              }
              return next;
            });
    refuseExits(body);
    builder.at(loop.position());
    LoopReductions reductions = LoopReductions.recognise(body, initial, loop.position());
    List<Value> last =
        new ArrayList<>(emit(reductions, loop.attribute(LoopMark.class), count, initial));
    Value done = builder.convert(builder.max(count, Value.of(0L)), start.type());
    last.add(slot, builder.add(builder.mul(done, step), start));
    return last;
  }

  private Value count(Instruction loop, LoopTest test, Value start, Value step) {
    Value tested = LoopTest.unwidened(test.tested());
    Value first = at(tested, test.counter(), start);
    Value stride = slope(tested, test.counter(), step);
    Counting.Test comparison = test.test();
    Value end = map(test.end());
    if (comparison != null && end.type() == Type.F64) {
      end = TripCount.wholeEnd(builder, comparison, end);
    }
    TripCount count = new TripCount(builder, first, end, stride);
    if (comparison == null && !stride.isConstant()) {
      throw new TranslationException(Diagnostic.PARALLEL_FORM, loop.position());
    }
    return comparison == null ? count.untilEqual() : count.whileHolds(comparison);
  }

  /** An affine function of the counter, for this value of it. */
  private Value at(Value function, Value counter, Value argument) {
    if (!follows(function, counter)) {
      return map(function);
    }
    Instruction last = function.definition();
    return last == null
        ? argument
        : builder.emit(
            last.opcode(),
            at(last.operand(0), counter, argument),
            at(last.operand(1), counter, argument));
  }

  private Value slope(Value function, Value counter, Value step) {
    Instruction last = function.definition();
    if (last == null) {
      return step;
    }
    boolean left = follows(last.operand(0), counter);
    Value inner = slope(last.operand(left ? 0 : 1), counter, step);
    if (last.opcode() == Opcode.MUL) {
      return builder.mul(inner, map(last.operand(left ? 1 : 0)));
    }
    return last.opcode() == Opcode.SUB && !left ? builder.emit(Opcode.NEG, inner) : inner;
  }

  /** What is outside the loop has been copied by now, and what follows the counter has not. */
  private boolean follows(Value value, Value counter) {
    return value.equals(counter) || (!value.isConstant() && map(value).equals(value));
  }

  /** A region over the iteration's number and the carried values, which ends in a CONTINUE. */
  private Region body(Value start, Value step, List<Value> initial, Builder.LoopBody iteration) {
    Value number = Value.parameter(start.type());
    List<Value> carried = Value.parametersLike(initial);
    List<Value> parameters = new ArrayList<>(List.of(number));
    parameters.addAll(carried);
    builder.begin(parameters);
    postponing = true;
    List<Value> next = iteration.build(builder.add(builder.mul(number, step), start), carried);
    postponing = false;
    if (!builder.isTerminated()) {
      builder.exit(Opcode.CONTINUE, new Label(), next);
    }
    return builder.end();
  }

  private void refuseExits(Region body) {
    Set<Label> inside = new HashSet<>();
    for (Instruction instruction : body.flatten()) {
      Label label = instruction.label();
      boolean last = instruction == body.terminator();
      if (!instruction.opcode().isTerminator()) {
        inside.add(label);
      } else if (last
          ? instruction.opcode() != Opcode.CONTINUE
          : instruction.opcode() == Opcode.RETURN || (label != null && !inside.contains(label))) {
        throw new TranslationException(Diagnostic.PARALLEL_EXIT, instruction.position());
      }
    }
  }

  private boolean onlyReduces(Ops.For loop) {
    EffectSummary summary = summaries.of(loop);
    if (!summary.has(Opcode.REDUCED) || loop.results().isEmpty()) {
      return false;
    }
    return loop.alwaysEnds()
        && loop.start().type() == Type.I32
        && loop.body().terminator().opcode() == Opcode.CONTINUE
        && !summaries.of(loop.body()).leavesBy(Opcode.BREAK, loop.label())
        && !(summary.escapes() || summary.writes() || summary.hasParallelWork());
  }

  /** Builds a PARALLEL for a FOR, unless some carried value is no reduction. */
  private boolean spread(Ops.For loop) {
    List<Value> controls = map(loop.controls());
    List<Value> initial = map(loop.initial());
    boolean wasPostponed = postponed;
    Region body =
        body(
            controls.get(0),
            controls.get(2),
            initial,
            (counter, carried) -> inlineTrip(loop, counter, carried));
    builder.at(loop.position());
    LoopReductions reductions;
    try {
      reductions = LoopReductions.recognise(body, initial, loop.position());
    } catch (TranslationException e) {
      // A serial loop may use its partial values as it likes.
      postponed = wasPostponed;
      return false;
    }
    Value count =
        new TripCount(builder, controls.get(0), controls.get(1), controls.get(2))
            .whileHolds(loop.test());
    bind(loop.results(), emit(reductions, LoopMark.SERIAL, count, initial));
    return true;
  }
}
