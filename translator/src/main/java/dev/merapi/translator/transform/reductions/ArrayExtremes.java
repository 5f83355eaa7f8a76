package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a nest in order if atomic minima and maxima will not do for its comparisons with the
 * floating-point elements of {@code @Reduce} arrays: where the order of updates decides between 0.0
 * and -0.0, or where a negated test meets NaN.
 *
 * <p>A nest that only updates small arrays runs atomically, watching for such values, and is undone
 * if they mattered. Any other has its data searched first.
 */
final class ArrayExtremes {
  /** An array is small if it has at most this many elements, or one for every eight iterations. */
  private static final long SMALL = 4096;

  private static final long ITERATIONS_PER_ELEMENT = 8;

  /** The elements of {@link #found}. */
  private static final Value NEEDS_ORDER = Value.of(0);

  private static final Value MET_NEGATIVE_ZERO = Value.of(1);

  private final Builder builder;
  private final Rewriter outer;
  private final ParallelNest nest;
  private final Set<Value> arrays;
  private final Set<Instruction> accesses = new HashSet<>();

  /** The instructions that compare an element with a candidate, and which of the two they keep. */
  private final Map<Instruction, Opcode> comparisons = new HashMap<>();

  private boolean spelledOut;
  private boolean negated;

  /** Whether all are strict minima of candidates that are never -0.0, such as distances. */
  private boolean commutes = true;

  /** Where the atomic run notes what it meets, if it can be undone. */
  private @Nullable Value found;

  /** Analyses the updates that a nest is to make atomically, once a rewriter copies it. */
  ArrayExtremes(
      Builder builder, Rewriter outer, ParallelNest nest, Map<Value, ArrayUpdates> reduced) {
    this.builder = builder;
    this.outer = outer;
    this.nest = nest;
    arrays = reduced.keySet();
    for (ArrayUpdates array : reduced.values()) {
      for (ArrayUpdates.Update update : array.updates()) {
        Instruction load = update.load().instruction;
        accesses.add(load);
        accesses.add(update.store().instruction);
        if (load.result().type().isFloating()
            && !load.position().fastMath()
            && (update.operator() == Opcode.MIN || update.operator() == Opcode.MAX)) {
          note(update, array.partials());
        }
      }
    }
  }

  private void note(ArrayUpdates.Update update, PartialValues partials) {
    List<Instruction> tests = new ArrayList<>();
    for (ExtremumTest contest : update.contests()) {
      spelledOut = true;
      negated |= contest.negated();
      commutes &= contest.strict() && !contest.negated();
      tests.add(Objects.requireNonNull(contest.wins().condition().definition()));
    }
    for (Value version : partials.derivedFrom(update.load().instruction.result())) {
      Instruction call = version.definedBy(update.operator());
      if (call != null) {
        tests.add(call);
      }
    }
    for (Instruction test : tests) {
      comparisons.put(test, update.operator());
      commutes &= update.operator() == Opcode.MIN;
      for (Value operand : test.operands()) {
        commutes &=
            partials.isPartial(operand)
                || !SpecialValues.mayBeNegativeZero(operand, partials.flow());
      }
    }
  }

  /** Builds the nest from its two forms, and gives its results. */
  List<Value> emit(Supplier<List<Value>> atomically, Supplier<List<Value>> inOrder) {
    if (!spelledOut || commutes) {
      return atomically.get();
    } else if (!onlyUpdatesFlatArrays()) {
      return builder.ifElse(searchFirst(), inOrder, atomically);
    }
    List<Value> own = outer.map(List.copyOf(arrays));
    Value small = areSmall(own);
    Value skips =
        builder.ifElse(small, () -> List.of(Value.FALSE), () -> List.of(searchFirst())).get(0);
    Value notes = newNotes();
    found = notes;
    SavedArrays saved = new SavedArrays(builder, own, small);
    List<Value> results = builder.ifElse(skips, () -> outer.map(nest.loop.initial()), atomically);
    Value needsOrder =
        builder.ifElse(small, () -> List.of(wentWrong(saved, notes)), () -> List.of(skips)).get(0);
    return builder.ifElse(
        needsOrder,
        () -> {
          saved.restore();
          return inOrder.get();
        },
        () -> results);
  }

  private boolean onlyUpdatesFlatArrays() {
    for (Value array : arrays) {
      if (array.type().rank() > 1 || nest.inside.contains(array)) {
        return false;
      }
    }
    return new ReadOnlyRun(nest.loop.body(), List.of(), accesses::contains).writesOnly(accesses);
  }

  private Value areSmall(List<Value> own) {
    Value share =
        builder.emit(Opcode.DIV, outer.map(nest.loop.count()), Value.of(ITERATIONS_PER_ELEMENT));
    Value most = builder.max(share, Value.of(SMALL));
    Value small = Value.TRUE;
    for (Value array : own) {
      small = builder.and(small, builder.le(builder.wide(builder.length(array)), most));
    }
    return small;
  }

  /** Builds what the atomic run notes about an instruction that it is about to copy. */
  void watch(Instruction instruction) {
    if (found != null && comparisons.containsKey(instruction)) {
      for (Value operand : outer.map(instruction.operands())) {
        noteIf(SpecialValues.isNegativeZero(builder, operand), found, MET_NEGATIVE_ZERO);
        noteIf(upsetsTest(operand), found, NEEDS_ORDER);
      }
    }
  }

  /** Builds whether the order may have mattered to the atomic run. */
  private Value wentWrong(SavedArrays saved, Value notes) {
    Value verdict = newNotes();
    saved.forEach(
        (array, index, old) -> {
          if (old.type().isFloating()) {
            Value signed =
                builder.or(
                    isNoted(notes, MET_NEGATIVE_ZERO), SpecialValues.isNegativeZero(builder, old));
            Value zero = builder.eq(builder.load(array, index), Value.zero(old.type()));
            Value upset = builder.or(upsetsTest(old), isNoted(notes, NEEDS_ORDER));
            noteIf(builder.or(upset, builder.and(signed, zero)), verdict, NEEDS_ORDER);
          }
        });
    return isNoted(verdict, NEEDS_ORDER);
  }

  /** Builds whether the nest must run in order, from its data. */
  private Value searchFirst() {
    List<Value> compared = new ArrayList<>();
    comparisons.keySet().forEach(comparison -> compared.addAll(comparison.operands()));
    ReadOnlyRun run = new ReadOnlyRun(nest.loop.body(), compared, accesses::contains);
    // The test is built on the original's values, and then copied like any other code.
    Builder scratch = new Builder();
    Region test = scratch.yielding(List.of(), () -> List.of(run.isRightBefore(scratch)));
    Value right = outer.inline(test, List.of()).get(0);
    return builder.ifElse(right, () -> List.of(search(run)), () -> List.of(Value.TRUE)).get(0);
  }

  private Value search(ReadOnlyRun run) {
    Value notes = newNotes();
    Rewriter copier =
        run.new Copier(builder) {
          @Override
          protected void rewrite(Instruction instruction) {
            Opcode operator = comparisons.get(instruction);
            if (operator != null) {
              Value doubt =
                  dependsOnOrder(
                      operator, map(instruction.operand(0)), map(instruction.operand(1)));
              noteIf(doubt, notes, NEEDS_ORDER);
            }
            super.rewrite(instruction);
          }
        };
    ParallelNest.inputs(nest.loop).forEach(input -> copier.bind(input, outer.map(input)));
    copier.visit(nest.loop);
    return isNoted(notes, NEEDS_ORDER);
  }

  private Value dependsOnOrder(Opcode operator, Value a, Value b) {
    Value kept = builder.emit(operator, a, b);
    Value signed =
        builder.or(
            SpecialValues.isNegativeZero(builder, a), SpecialValues.isNegativeZero(builder, b));
    return builder.or(
        builder.and(signed, builder.eq(kept, Value.zero(kept.type()))), upsetsTest(kept));
  }

  private Value upsetsTest(Value compared) {
    return negated ? SpecialValues.isNaN(builder, compared) : Value.FALSE;
  }

  private Value newNotes() {
    return builder.emit(Opcode.NEW_ARRAY, Allocation.ZEROED, Type.I32.array(), Value.of(2));
  }

  private void noteIf(Value condition, Value notes, Value which) {
    builder.when(condition, () -> builder.store(notes, which, Value.of(1)));
  }

  private Value isNoted(Value notes, Value which) {
    return builder.eq(builder.load(notes, which), Value.of(1));
  }
}
