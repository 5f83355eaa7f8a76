package dev.merapi.translator.transform.races;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Builds the CHECKs that refuse, on the host, a launch whose arguments make one iteration of a
 * parallel loop write an element that another touches: by arrays that overlap, or by offsets,
 * strides and divisors. Affine accesses go to {@link AffineCollisions}, and others to a {@link
 * RaceProbe}.
 */
final class RaceChecks {
  private static final Fault REPEAT =
      new Fault(
          Fault.OVERLAP.exception(),
          "the writes of a @Parallel loop overlap: with these arguments, two iterations store to one"
              + " element. Give each its own, or mark the array @Reduce if they accumulate into it",
          "");

  /** The most pairs of arrays that are compared, and probes that are made, for one nest. */
  private static final int PAIRS = 128;

  private static final int PROBES = 8;

  /** The most places on each side of a probe. */
  private static final int PROBED = 3;

  private final Builder builder;
  private final Rewriter rewriter;
  private final ParallelNest nest;
  private final AffineCollisions affine;
  private int probes;

  private RaceChecks(Builder builder, Rewriter rewriter, ParallelNest nest) {
    this.builder = builder;
    this.rewriter = rewriter;
    this.nest = nest;
    this.affine = new AffineCollisions(builder, rewriter, nest);
  }

  /** Adds the checks for a nest that the rewriter is about to copy. */
  static void emit(Builder builder, Rewriter rewriter, ParallelNest nest, Aliases aliases) {
    RaceChecks checks = new RaceChecks(builder, rewriter, nest);
    Map<Value, List<NestAccess>> groups = nest.byArray();
    int budget = PAIRS;
    for (List<NestAccess> written : groups.values()) {
      List<NestAccess> stores = unvouched(written, NestAccess::isStore);
      for (Map.Entry<Value, List<NestAccess>> other : groups.entrySet()) {
        if (stores.isEmpty() || budget == 0) {
          break;
        } else if (aliases.mayOverlap(stores.get(0).array, other.getKey())) {
          budget--;
          builder.at(stores.get(0).instruction.position());
          if (other.getKey().equals(stores.get(0).array)) {
            checks.withinArray(stores, unvouched(written, NestAccess::isLoad));
          } else {
            checks.betweenArrays(
                stores, unvouched(other.getValue(), each -> each.isLoad() || each.isStore()));
          }
        }
      }
    }
  }

  private static List<NestAccess> unvouched(
      List<NestAccess> accesses, Predicate<NestAccess> wanted) {
    List<NestAccess> found = new ArrayList<>();
    for (NestAccess access : accesses) {
      if (wanted.test(access) && !access.isVouchedFor()) {
        found.add(access);
      }
    }
    return found;
  }

  /** Different stores that meet, as at the corners of a border, mostly agree, and are let pass. */
  private void withinArray(List<NestAccess> stores, List<NestAccess> loads) {
    refuse(affine.collides(affine.pairs(stores, loads), Value.of(0L)), Fault.OVERLAP);
    Set<List<Polynomial>> loaded = new HashSet<>();
    for (NestAccess load : loads) {
      loaded.add(nest.place(load));
    }
    Set<List<Polynomial>> stored = new HashSet<>();
    for (NestAccess store : stores) {
      if (stored.add(nest.place(store)) && stored.size() <= PROBED) {
        builder.at(store.instruction.position());
        refuse(repeats(store, loaded.contains(nest.place(store))), REPEAT);
      }
    }
    // An update may leave an element as it was, and then others may read it.
    if (Collections.disjoint(stored, loaded)) {
      refuseMoves(known(stores, false), known(loads, false));
    }
  }

  private void refuseMoves(List<NestAccess> stores, List<NestAccess> loads) {
    for (NestAccess load : loads) {
      List<NestAccess> read = List.of(load);
      if (needsProbe(stores, read)) {
        // What several iterations read is mostly an edge, which its own iteration stores as it is.
        Value meets = probe(false).races(stores, read, Value.of(0L));
        Value isEdge = probe(false).races(read, List.of(), Value.of(0L));
        refuse(builder.and(meets, builder.not(isEdge)), Fault.OVERLAP);
      }
    }
  }

  /** Builds whether a store has one place in two iterations, if that matters. */
  private Value repeats(NestAccess store, boolean updates) {
    if (affine.isOneToOne(store) || !nest.movesWithEveryLoop(store)) {
      return Value.FALSE;
    } else if (!updates && (nest.storesByPlace(store) || nest.isSymmetric(store))) {
      return Value.FALSE;
    } else if (nest.isAffine(nest.place(store), store.loops)) {
      return affine.repeats(store);
    }
    List<NestAccess> known = known(List.of(store), false);
    return known.isEmpty() ? Value.FALSE : probe(false).races(known, List.of(), Value.of(0L));
  }

  private void betweenArrays(List<NestAccess> stores, List<NestAccess> others) {
    List<AffineCollisions.Pair> pairs = affine.pairs(stores, others);
    List<NestAccess> knownStores = known(stores, true);
    List<NestAccess> knownOthers = known(others, true);
    boolean probed = needsProbe(knownStores, knownOthers);
    if (pairs.isEmpty() && !probed) {
      return;
    }
    Value a = rewriter.map(stores.get(0).array);
    Value b = rewriter.map(others.get(0).array);
    boolean flat = a.type().rank() == 1;
    builder.when(
        builder.emit(flat ? Opcode.OVERLAP : Opcode.SAME, a, b),
        () -> {
          Value shift = flat ? builder.sub(offset(b), offset(a)) : Value.of(0L);
          refuse(affine.collides(pairs, shift), Fault.OVERLAP);
          if (probed) {
            refuse(probe(true).races(knownStores, knownOthers, shift), Fault.OVERLAP);
          }
        });
  }

  /** The first few accesses, each at another place, that a probe can take. */
  private List<NestAccess> known(List<NestAccess> accesses, boolean mayLoad) {
    Map<List<Polynomial>, NestAccess> places = new LinkedHashMap<>();
    for (int i = 0; i < accesses.size() && places.size() < PROBED && probes < PROBES; i++) {
      places.putIfAbsent(nest.place(accesses.get(i)), accesses.get(i));
    }
    return new RaceProbe(nest, builder, rewriter, mayLoad).known(List.copyOf(places.values()));
  }

  private boolean needsProbe(List<NestAccess> stores, List<NestAccess> others) {
    for (NestAccess store : stores) {
      for (NestAccess other : others) {
        if (store.indices.size() != other.indices.size()) {
          return false;
        } else if (!affine.isAffine(store) || !affine.isAffine(other)) {
          return true;
        }
      }
    }
    return false;
  }

  private RaceProbe probe(boolean mayLoad) {
    probes++;
    return new RaceProbe(nest, builder, rewriter, mayLoad);
  }

  private Value offset(Value array) {
    return builder.convert(builder.emit(Opcode.OFFSET, null, Type.I32, array), Type.I64);
  }

  private void refuse(Value races, Fault fault) {
    builder.check(builder.not(races), fault);
  }
}
