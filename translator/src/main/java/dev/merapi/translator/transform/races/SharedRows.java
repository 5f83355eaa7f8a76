package dev.merapi.translator.transform.races;

import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.Set;

/**
 * Builds the CHECKs that refuse, on the host, a launch in which each iteration updates a row of its
 * own, as in {@code m[i][j] += v}, but two of those rows are one array.
 */
final class SharedRows {
  private static final Fault SHARED =
      new Fault(
          "java.lang.IllegalArgumentException",
          "rows overlap: two are one array, which different iterations of a @Parallel loop would"
              + " update: give each row an array of its own",
          "");

  private SharedRows() {}

  /** Adds the checks for a nest that the rewriter is about to copy. */
  static void emit(Builder builder, Rewriter rewriter, ParallelNest nest) {
    Ops.Parallel loop = nest.loop;
    if (loop.attribute() != LoopMark.PARALLEL) {
      return;
    }
    for (List<NestAccess> accesses : nest.byArray().values()) {
      for (NestAccess store : accesses) {
        if (updatesOwnRow(nest, store, accesses)) {
          builder.at(store.instruction.position());
          Value table = rewriter.map(store.array);
          Value first = Value.of(nest.place(store).get(0).constant());
          Value count = rewriter.map(loop.count());
          Value shared = builder.emit(Opcode.SHARES_ROWS, null, Type.BOOL, table, first, count);
          builder.check(builder.not(shared), SHARED);
          break;
        }
      }
    }
  }

  private static boolean updatesOwnRow(
      ParallelNest nest, NestAccess store, List<NestAccess> accesses) {
    if (!store.isStore() || store.indices.size() != 2 || !store.isCertain()) {
      return false;
    }
    Value number = nest.loop.counter();
    List<Polynomial> place = nest.place(store);
    if (!place.get(0).minus(Polynomial.atom(number)).isConstant()
        || !nest.isAffine(place, store.loops)
        || place.get(1).mentions(Set.of(number))) {
      return false;
    }
    for (NestAccess access : accesses) {
      if (access.isLoad() && nest.place(access).equals(place)) {
        return true;
      }
    }
    return false;
  }
}
