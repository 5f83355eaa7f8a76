package dev.merapi.translator.transform.races;

import dev.merapi.translator.analysis.dataflow.Narrowing;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dataflow.Variation;
import dev.merapi.translator.analysis.dependence.DependenceTable;
import dev.merapi.translator.analysis.dependence.DependenceTable.AccessPair;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The updates that are refused without a witness, because only data could keep them apart: {@code
 * a[index[i]] += v}, and {@code if (x[i] > 0) a[0]++}.
 */
final class UnknownUpdates {
  private final DependenceTable table;
  private final Map<Instruction, Variation> variations = new HashMap<>();
  private @Nullable ParallelNest analysed;

  UnknownUpdates(DependenceTable table) {
    this.table = table;
  }

  private ParallelNest nest() {
    if (analysed == null) {
      Polynomial.Expander expander = new Polynomial.Expander(table.function.body().definedValues());
      analysed = new ParallelNest(table.nest, expander);
    }
    return analysed;
  }

  private Variation variation(AccessPair pair) {
    return variations.computeIfAbsent(pair.loop(), loop -> new Variation((Ops.Parallel) loop));
  }

  /** Whether a pair is such an update, should the solver not prove it independent. */
  boolean isRefusable(AccessPair pair) {
    if (!pair.other().isLoad()) {
      return false;
    }
    List<Polynomial> place = nest().place(pair.store());
    if (!place.equals(nest().place(pair.other()))) {
      return false;
    }
    Value number = pair.loop().counter();
    Variation variation = variation(pair);
    boolean exposed =
        isIndirect(pair)
            ? !isPrivate(place, number, variation)
            : !ParallelNest.mentions(place, variation.varying());
    return exposed && !isPinned(pair.store(), number, variation) && !isTestAndSet(pair.store());
  }

  private boolean isIndirect(AccessPair pair) {
    return ParallelNest.mentions(nest().place(pair.store()), variation(pair).loaded());
  }

  TranslationException refusal(AccessPair pair) {
    return isIndirect(pair)
        ? new TranslationException(Diagnostic.INDIRECT_UPDATE, pair.store().instruction.position())
        : new TranslationException(
            Diagnostic.DEPENDENCE,
            pair.store().instruction.position(),
            "any two that get here update the same element");
  }

  /**
   * Whether it does not matter how many iterations make a store after reading the old element, as
   * in {@code if (level[v] < 0) level[v] = depth}: all that follows the read stores that same value
   * to the array, or sets flags.
   */
  private boolean isTestAndSet(NestAccess store) {
    ParallelNest nest = nest();
    List<Polynomial> claimed = nest.place(store);
    boolean read = false;
    for (NestAccess access : nest.accesses) {
      List<Polynomial> place = nest.place(access);
      boolean sameArray =
          access.instruction.array().equals(store.instruction.array())
              || access.array.equals(store.array);
      if (access.isLoad()) {
        read |= sameArray && place.equals(claimed);
      } else if ((read || access.instruction == store.instruction)
          && !(access.isStore()
              && !nest.inside.contains(access.value())
              && (place.equals(claimed)
                  || !ParallelNest.mentions(place, nest.inside)
                  || (sameArray && access.value().equals(store.value()))))) {
        return false;
      }
    }
    for (Instruction around : store.loops) {
      if (around instanceof Ops.Parallel parallel && counts(parallel)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a loop has a reduction that a repeated contribution would change. */
  private static boolean counts(Ops.Parallel parallel) {
    Region combine = parallel.results().isEmpty() ? null : parallel.combine();
    return combine != null
        && (combine.contains(Opcode.ADD)
            || combine.contains(Opcode.MUL)
            || combine.contains(Opcode.XOR));
  }

  /** Whether a guard such as {@code i == 0} lets at most one iteration through. */
  private boolean isPinned(NestAccess access, Value number, Variation variation) {
    for (Updates.Guard guard : access.guards) {
      Instruction test = guard.condition().definedBy(guard.holds() ? Opcode.EQ : Opcode.NE);
      if (test != null
          && !variation.loaded().contains(guard.condition())
          && number.type() == Type.I64) {
        return true;
      }
      if (test != null
          && isOwn(
              nest().expander.of(test.operand(0)).minus(nest().expander.of(test.operand(1))),
              number,
              variation)) {
        return true;
      }
    }
    return false;
  }

  /** Whether an index is linear in the iteration's number, and varies with nothing else. */
  private static boolean isOwn(Polynomial index, Value number, Variation variation) {
    return !index.coefficient(number).is(0)
        && !index.coefficient(number).mentions(variation.varying())
        && !index.without(number).mentions(variation.varying());
  }

  /** Whether each iteration has a row, or a block that a mask keeps it within, to itself. */
  private static boolean isPrivate(List<Polynomial> place, Value number, Variation variation) {
    for (Polynomial index : place) {
      Polynomial rest = index;
      long spread = 0;
      for (Value atom : index.atoms()) {
        Narrowing range = variation.varying().contains(atom) ? Narrowing.giving(atom) : null;
        if (range != null && index.coefficient(atom).is(1)) {
          spread += range.greatest() - range.least();
          rest = rest.without(atom);
        }
      }
      Polynomial stride = rest.coefficient(number);
      if (isOwn(rest, number, variation)
          && (spread == 0 || (stride.isConstant() && stride.constant() > spread))) {
        return true;
      }
    }
    return false;
  }
}
