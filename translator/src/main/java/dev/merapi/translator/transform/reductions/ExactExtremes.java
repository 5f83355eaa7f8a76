package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Builds a parallel loop that carries a {@link FragileExtreme}, so that it gives the JVM's result.
 *
 * <p>The loop runs with NaN taken for an infinity, which shows in the result. Only then is the
 * extreme found again, by a {@link ReadOnlyRun}. A loop that overwrites what it reads has the
 * extreme found before it, and one that reads its own writes runs in order.
 */
public final class ExactExtremes {
  private final Builder builder;
  private final LoopMark mark;
  private final Value count;
  private final List<Value> initial;
  private final Predicate<Value> isPartialOutside;
  private final boolean onHost;
  private final Position position;

  /**
   * Prepares to build a loop as {@link LoopReductions#emit} does.
   *
   * @param onHost whether no parallel loop is around it
   */
  public ExactExtremes(
      Builder builder,
      LoopMark mark,
      Value count,
      List<Value> initial,
      Predicate<Value> isPartialOutside,
      boolean onHost) {
    this.builder = builder;
    this.mark = mark;
    this.count = count;
    this.initial = initial;
    this.isPartialOutside = isPartialOutside;
    this.onHost = onHost;
    position = builder.position();
  }

  /** Builds the loop, and gives the reduced values. */
  public List<Value> emit(LoopReductions loop) {
    if (loop.fragile().isEmpty()) {
      return run(loop, count);
    }
    ReadOnlyRun repeat = new ReadOnlyRun(loop.body(), List.of(), load -> false);
    LoopReductions readOnly = recognise(repeat.body(builder), initial);
    Supplier<List<Value>> extremesFirst =
        () -> {
          List<Value> exact = runAndRepair(readOnly, readOnly);
          List<Value> results = new ArrayList<>(runWithoutNaN(loop));
          for (FragileExtreme extreme : loop.fragile()) {
            extreme.slots().forEach(slot -> results.set(slot, exact.get(slot)));
          }
          return results;
        };
    return builder.ifElse(
        decidable(repeat.isRightAfter(builder)),
        () -> runAndRepair(loop, readOnly),
        () ->
            builder.ifElse(
                decidable(repeat.isRightBefore(builder)), extremesFirst, () -> inOrder(loop)));
  }

  private Value decidable(Value hostCondition) {
    return onHost || hostCondition.isConstant() ? hostCondition : Value.FALSE;
  }

  private List<Value> runWithoutNaN(LoopReductions loop) {
    return run(recognise(NaNAsInfinity.copy(builder, loop.body(), loop.fragile()), initial), count);
  }

  private List<Value> runAndRepair(LoopReductions loop, LoopReductions readOnly) {
    List<Value> found = runWithoutNaN(loop);
    List<Value> results = new ArrayList<>(found);
    Set<Value> inside = readOnly.body().definedValues();
    for (FragileExtreme extreme : readOnly.fragile()) {
      List<Value> repaired =
          builder.ifElse(
              extreme.isInDoubt(builder, initial, found, inside),
              () -> onHost && extreme.uniform() ? fromPivot(readOnly, extreme) : inOrder(readOnly),
              () -> found);
      extreme.slots().forEach(slot -> results.set(slot, repaired.get(slot)));
    }
    return results;
  }

  /**
   * Finds the extreme again from the pivot, the iteration that decides it, as by taking the last
   * NaN. That runs alone, and then the later iterations in any order.
   */
  private List<Value> fromPivot(LoopReductions loop, FragileExtreme extreme) {
    Value pivot = pivot(loop, extreme);
    Value after = builder.min(builder.add(pivot, 1), count);
    return builder.forLoop(
        Counting.BRIEF,
        Value.of(0),
        Value.of(2),
        Value.of(1),
        initial,
        (round, state) -> {
          Value alone = builder.eq(round, Value.of(0));
          Value start = builder.select(alone, builder.max(pivot, Value.of(0L)), after);
          Value length = builder.sub(builder.select(alone, after, count), start);
          Value offset = builder.convert(start, loop.body().parameter(0).type());
          Region shifted =
              body(
                  offset.type(),
                  state,
                  (number, carried) ->
                      new Rewriter(builder)
                          .inlineLeading(
                              loop.body(), arguments(builder.add(number, offset), carried)));
          return run(recognise(shifted, state), length);
        });
  }

  /**
   * Finds the last iteration in which a negated test takes a NaN, or -1; or else the first that
   * ends "none yet", or the count.
   */
  private Value pivot(LoopReductions loop, FragileExtreme extreme) {
    boolean negated = extreme.contests().get(0).negated();
    Value none = negated ? Value.of(-1L) : count;
    Value own = Value.parameter(loop.body().parameter(0).type());
    Region assigns =
        builder.yielding(
            List.of(own),
            () -> {
              AssignmentFlags flags =
                  negated
                      ? new AssignmentsOfNaN(builder, loop.partials(), extreme)
                      : new AssignmentFlags(
                          builder, loop.partials().flow(), extreme.updates().versions());
              flags.inlineLeading(loop.body(), arguments(own, initial));
              return List.of(flags.flag(loop.body().terminator().operand(extreme.slots().get(0))));
            });
    Region search =
        body(
            own.type(),
            List.of(none),
            (number, carried) -> {
              Value assigned = new InOrder(builder).inline(assigns, List.of(number)).get(0);
              Value wide =
                  number.type() == Type.I32 ? builder.emit(Opcode.ZERO_EXTEND, number) : number;
              Value candidate = builder.select(builder.eq(assigned, Value.of(0)), none, wide);
              Value held = builder.emit(Opcode.REDUCED, "pivot", Type.I64, carried.get(0));
              return List.of(builder.emit(negated ? Opcode.MAX : Opcode.MIN, held, candidate));
            });
    return run(recognise(search, List.of(none)), count).get(0);
  }

  /** Flags only the assignments that a negated test makes because the candidate is NaN. */
  private static final class AssignmentsOfNaN extends AssignmentFlags {
    private final PartialValues partials;
    private final List<ExtremumTest> contests;

    AssignmentsOfNaN(Builder builder, PartialValues partials, FragileExtreme extreme) {
      super(builder, partials.flow(), extreme.updates().versions());
      this.partials = partials;
      contests = extreme.contests();
    }

    @Override
    protected void rewrite(Instruction instruction) {
      if (instruction.opcode().effect() == Opcode.Effect.FAULTS
          && partials.isPartial(instruction.operand(0))) {
        // It guards the key of the best so far, which is no longer read.
        return;
      }
      super.rewrite(instruction);
      for (ExtremumTest contest : contests) {
        Updates.Guard otherwise = contest.otherwise();
        if (instruction.results().contains(contest.wins().condition())) {
          Value challenger = map(contest.challenger());
          bind(contest.wins().condition(), builder.eq(challenger, challenger));
        } else if (otherwise != null && instruction.results().contains(otherwise.condition())) {
          bind(otherwise.condition(), Value.of(!otherwise.holds()));
        }
      }
    }
  }

  private Region body(Type counter, List<Value> carriedLike, Builder.LoopBody iteration) {
    Value number = Value.parameter(counter);
    List<Value> carried = Value.parametersLike(carriedLike);
    builder.begin(arguments(number, carried));
    builder.exit(Opcode.CONTINUE, new Label(), iteration.build(number, carried));
    return builder.end();
  }

  private static List<Value> arguments(Value number, List<Value> carried) {
    List<Value> arguments = new ArrayList<>(List.of(number));
    arguments.addAll(carried);
    return arguments;
  }

  private LoopReductions recognise(Region body, List<Value> start) {
    return LoopReductions.recognise(body, start, position);
  }

  private List<Value> run(LoopReductions loop, Value iterations) {
    builder.at(position);
    return loop.emit(builder, mark, iterations, isPartialOutside);
  }

  private List<Value> inOrder(LoopReductions loop) {
    builder.at(position);
    InOrder serial = new InOrder(builder);
    return onHost
        ? serial.batches(loop.body(), count, initial)
        : serial.loop(loop.body(), count, initial);
  }
}
