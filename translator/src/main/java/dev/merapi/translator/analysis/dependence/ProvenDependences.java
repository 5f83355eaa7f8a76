package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.dataflow.Narrowing;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dataflow.Variation;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a parallel loop whose iterations are shown to depend on each other through one array, for
 * any sizes at which the loop is worth writing, or that updates it at an index read from memory.
 */
public final class ProvenDependences {
  /** The farthest apart that two iterations may be for both to be taken to run. */
  private static final int NEAR = 8;

  /** The most different places of one array that are compared, which keeps the work linear. */
  private static final int COMPARED = 32;

  /** An access whose index in each dimension is {@code start + stride * number}. */
  private record Line(NestAccess access, List<Polynomial> start, List<Polynomial> stride) {}

  private final Map<List<Polynomial>, List<List<Polynomial>>> distances = new HashMap<>();
  private final ParallelNest nest;
  private final Ops.Parallel loop;
  private final Value number;
  private final Variation variation;
  private final long iterations;

  private ProvenDependences(ParallelNest nest, Ops.Parallel loop) {
    this.nest = nest;
    this.loop = loop;
    this.number = loop.counter();
    this.variation = new Variation(loop);
    this.iterations = loop.count().isConstant() ? loop.count().bits() : NEAR + 1;
  }

  public static void refuse(ParallelNest nest) {
    Set<Instruction> loops = new LinkedHashSet<>();
    for (NestAccess access : nest.accesses) {
      loops.addAll(access.isStore() ? access.loops : List.of());
    }
    for (Instruction around : loops) {
      if (around instanceof Ops.Parallel loop && ParallelNest.isMarked(loop)) {
        new ProvenDependences(nest, loop).examine();
      }
    }
  }

  private void examine() {
    if (iterations < 2) {
      return;
    }
    List<NestAccess> doubtful = new ArrayList<>();
    for (List<NestAccess> all : nest.byArray().values()) {
      doubtful.addAll(doubtful(all));
      Set<List<Polynomial>> loads = new HashSet<>();
      Map<List<Object>, Line> lines = new LinkedHashMap<>();
      List<NestAccess> stores = new ArrayList<>();
      for (NestAccess access : all) {
        if (access.loops.contains(loop) && access.instruction.opcode() != Opcode.ATOMIC) {
          if (access.isStore()) {
            stores.add(access);
          } else {
            loads.add(nest.place(access));
          }
          // A long body may have its first store at its very end.
          boolean room = lines.size() < COMPARED || (access.isStore() && stores.size() == 1);
          Line line = room && isRegular(access) ? line(access) : null;
          if (line != null) {
            lines.putIfAbsent(List.of(access.isStore(), nest.place(access)), line);
          }
        }
      }
      for (NestAccess store : stores) {
        examineAlone(store, loads.contains(nest.place(store)));
      }
      for (Line line : lines.values()) {
        for (Line other : line.access.isStore() ? lines.values() : List.<Line>of()) {
          if (meet(line, other)
              && !(other.access.isStore() && storeAlike(line.access, other.access))) {
            throw dependence(line.access, other.access.isLoad());
          }
        }
      }
    }
    NestAccess racing =
        doubtful.isEmpty() ? null : FirstIterations.racingStore(nest, loop, doubtful);
    if (racing != null) {
      throw dependence(racing, true);
    }
  }

  /** The loop's accesses to one array, if it is read and written at other than one linear place. */
  private List<NestAccess> doubtful(List<NestAccess> all) {
    List<NestAccess> plain = new ArrayList<>();
    Set<List<Polynomial>> places = new HashSet<>();
    int stores = 0;
    for (NestAccess access : all) {
      if (access.loops.contains(loop) && (access.isLoad() || access.isStore())) {
        plain.add(access);
        places.add(nest.place(access));
        stores += access.isStore() ? 1 : 0;
      }
    }
    boolean safe =
        stores == 0
            || stores == plain.size()
            || loop.attribute() == LoopMark.DISJOINT
            || (places.size() == 1 && line(plain.get(0)) != null);
    return safe ? List.of() : plain;
  }

  /** Whether the access runs in every iteration, and in the same inner ones. */
  private boolean isRegular(NestAccess access) {
    for (Instruction inner :
        access.loops.subList(access.loops.indexOf(loop) + 1, access.loops.size())) {
      if (!Collections.disjoint(variation.varying(), inner.controls())) {
        return false;
      }
    }
    return access.isCertain();
  }

  private boolean storeAlike(NestAccess a, NestAccess b) {
    Value value = a.value();
    return value.equals(b.value()) && !variation.varying().contains(value);
  }

  private static TranslationException dependence(NestAccess store, boolean read) {
    return new TranslationException(
        Diagnostic.DEPENDENCE, store.instruction.position(), read ? "reads" : "writes too");
  }

  /** Examines a store against itself in other iterations. */
  private void examineAlone(NestAccess store, boolean updates) {
    List<Polynomial> place = nest.place(store);
    boolean racy = updates && !store.isVouchedFor() && !isPinned(store);
    if (racy
        && ParallelNest.mentions(place, variation.loaded())
        && !isPrivate(place)
        && !isIdempotent(store)) {
      throw new TranslationException(Diagnostic.INDIRECT_UPDATE, store.instruction.position());
    }
    boolean matters = updates || variation.varying().contains(store.value());
    boolean shared = !ParallelNest.mentions(place, variation.varying());
    if (shared
        ? racy || (matters && isRegular(store))
        : matters
            && isRegular(store)
            && (repeats(store) || slides(store))
            && (updates || !nest.storesByPlace(store))) {
      throw dependence(store, updates);
    }
  }

  /**
   * Whether it does not matter how many iterations make a store after reading the old element, as
   * in {@code if (level[v] < 0) level[v] = depth}: all that follows the read only sets flags.
   */
  private boolean isIdempotent(NestAccess store) {
    List<Polynomial> claimed = nest.place(store);
    boolean read = false;
    for (NestAccess access : nest.accesses) {
      List<Polynomial> place = nest.place(access);
      if (access.isLoad()) {
        read |= access.array.equals(store.array) && place.equals(claimed);
      } else if ((read || access == store)
          && !(access.isStore()
              && !nest.inside.contains(access.value())
              && (place.equals(claimed) || !ParallelNest.mentions(place, nest.inside)))) {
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

  /** Whether an inner loop moves a place as the next iteration does, as in {@code c[i + j]}. */
  private boolean slides(NestAccess store) {
    Line line = line(store);
    if (line == null
        || line.stride.equals(Collections.nCopies(line.stride.size(), Polynomial.ZERO))) {
      return false;
    }
    for (Instruction inner :
        store.loops.subList(store.loops.indexOf(loop) + 1, store.loops.size())) {
      int step =
          inner instanceof Ops.For serial
              ? (int) serial.step().bits()
              : inner instanceof Ops.Parallel parallel && !parallel.count().is(1) ? 1 : 0;
      if (step != 0) {
        for (int sign = -1; sign <= 1; sign += 2) {
          List<Polynomial> stride = new ArrayList<>();
          for (Polynomial index : line.start) {
            stride.add(index.coefficient(inner.counter()).times(sign * step));
          }
          if (stride.equals(line.stride)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Whether a guard such as {@code i == 0} lets at most one iteration through. */
  private boolean isPinned(NestAccess access) {
    for (Updates.Guard guard : access.guards) {
      Instruction test = guard.condition().definedBy(guard.holds() ? Opcode.EQ : Opcode.NE);
      if (test != null
          && !variation.loaded().contains(guard.condition())
          && number.type() == Type.I64) {
        return true;
      }
      if (test != null
          && isOwn(nest.expander.of(test.operand(0)).minus(nest.expander.of(test.operand(1))))) {
        return true;
      }
    }
    return false;
  }

  /** Whether an index is linear in the iteration's number, and varies with nothing else. */
  private boolean isOwn(Polynomial index) {
    return !index.coefficient(number).is(0) && isLinear(index);
  }

  private boolean isLinear(Polynomial index) {
    return !index.coefficient(number).mentions(variation.varying())
        && !index.without(number).mentions(variation.varying());
  }

  /** Whether each iteration has a row, or a block that a mask keeps it within, to itself. */
  private boolean isPrivate(List<Polynomial> place) {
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
      if (isOwn(rest) && (spread == 0 || (stride.isConstant() && stride.constant() > spread))) {
        return true;
      }
    }
    return false;
  }

  /** Whether an index such as {@code i / 2} is the same in two of the first iterations. */
  private boolean repeats(NestAccess store) {
    Set<List<Value>> seen = new HashSet<>();
    for (long k = 0; k < Math.min(iterations, NEAR + 1); k++) {
      List<Value> place = new ArrayList<>();
      for (Value index : store.indices) {
        Value sample = sample(index, k, 0);
        if (sample == null) {
          return false;
        }
        place.add(sample);
      }
      if (!seen.add(place)) {
        return true;
      }
    }
    return false;
  }

  /** The value in one iteration, if it is an invariant or follows from the number alone. */
  private @Nullable Value sample(Value value, long k, int depth) {
    Instruction step = value.definition();
    if (value.equals(number) || !variation.varying().contains(value)) {
      return value.equals(number) ? Value.constant(value.type(), k) : value;
    } else if (step == null
        || !step.opcode().isArithmetic()
        || step.operands().size() > 2
        || depth > NEAR) {
      return null;
    }
    Value a = sample(step.operand(0), k, depth + 1);
    Value b = step.operands().size() == 1 ? a : sample(step.operand(1), k, depth + 1);
    if (a == null || b == null || !a.isConstant() || !b.isConstant()) {
      return null;
    }
    return Value.constant(
        value.type(),
        Arithmetic.evaluate(
            step.opcode(), step.attribute(), a.type(), value.type(), a.bits(), b.bits(), b.bits()));
  }

  private @Nullable Line line(NestAccess access) {
    Line line = new Line(access, new ArrayList<>(), new ArrayList<>());
    for (Polynomial index : nest.place(access)) {
      if (!isLinear(index)) {
        return null;
      }
      line.start.add(index.without(number));
      line.stride.add(index.coefficient(number));
    }
    return line;
  }

  /**
   * Whether the first iteration of one access has the place of a near, or the last, of the other.
   */
  private boolean meet(Line a, Line b) {
    return a != b && a.start.size() == b.start.size() && (startsOn(a, b) || startsOn(b, a));
  }

  private boolean startsOn(Line fixed, Line moving) {
    List<Polynomial> gaps = new ArrayList<>();
    for (int i = 0; i < fixed.start.size(); i++) {
      gaps.add(fixed.start.get(i).minus(moving.start.get(i)));
    }
    if (fixed.stride.equals(moving.stride) && fixed.start.equals(moving.start)) {
      return false;
    }
    for (List<Polynomial> distance : distances.computeIfAbsent(moving.stride, this::multiples)) {
      if (gaps.equals(distance)) {
        return true;
      }
    }
    return false;
  }

  /** How far a place moves by each of the near iterations, and by the last. */
  private List<List<Polynomial>> multiples(List<Polynomial> stride) {
    List<Polynomial> numbers = new ArrayList<>();
    for (int k = 1; k < Math.min(iterations, NEAR + 1); k++) {
      numbers.add(Polynomial.of(k));
    }
    Polynomial count = nest.count(loop);
    if (count != null) {
      numbers.add(count.plus(-1));
    }
    List<List<Polynomial>> multiples = new ArrayList<>();
    for (Polynomial k : numbers) {
      List<Polynomial> multiple = new ArrayList<>(stride);
      multiple.replaceAll(k::times);
      multiples.add(multiple);
    }
    return multiples;
  }
}
