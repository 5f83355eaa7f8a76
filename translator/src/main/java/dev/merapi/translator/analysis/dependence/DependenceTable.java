package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The plain loads and stores of a nest that has been {@link IsolatedNest isolated}, and the pairs
 * of them that could race. It is immutable.
 */
public final class DependenceTable {
  /** The most pairs that are listed for one array, or for two. */
  private static final int MOST_PAIRS = 4096;

  /**
   * A store and another access, in different iterations of one marked loop.
   *
   * @param shift how many elements the other's array starts after that of the store
   */
  public record AccessPair(NestAccess store, NestAccess other, Instruction loop, long shift) {}

  public final Function function;
  public final Ops.Parallel nest;
  final Set<Value> inside;
  private final Map<Value, List<NestAccess>> byArray = new LinkedHashMap<>();
  private final Map<Instruction, NestAccess> byInstruction = new HashMap<>();
  private final Map<Value, Instruction> loops = new HashMap<>();

  /** The values that come from elements, from floating point or from an earlier trip of a loop. */
  private final Set<Value> data = new HashSet<>();

  /** The constructs in which such a value decides a branch. */
  private final Set<Instruction> steeredByData = new HashSet<>();

  private boolean usesAtomicResults;

  public DependenceTable(Function function) {
    this.function = function;
    List<Instruction> code = function.body().leading();
    nest = (Ops.Parallel) code.get(code.size() - 1);
    inside = nest.body().definedValues();
    findData(function.body());
    Set<List<Object>> seen = new HashSet<>();
    for (NestAccess access : NestAccess.within(nest, inside, true)) {
      if ((access.isLoad() || access.isStore())
          && !access.isVouchedFor()
          && !access.array.isConstant()) {
        byInstruction.put(access.instruction, access);
        List<Object> key =
            List.of(
                access.array,
                access.indices,
                access.instruction.values(),
                access.loops,
                access.guards,
                access.jumps);
        if (seen.add(key)) {
          byArray.computeIfAbsent(access.array, array -> new ArrayList<>()).add(access);
        }
      }
    }
  }

  /** Returns whether data decide a branch in the region. */
  private boolean findData(Region region) {
    boolean anySteered = false;
    for (Instruction step : region.instructions()) {
      boolean fromData = false;
      for (Value operand : step.operands()) {
        fromData |= data.contains(operand) || operand.type().isFloating();
        usesAtomicResults |= operand.definedBy(Opcode.ATOMIC) != null;
      }
      boolean steered = fromData && step.opcode() == Opcode.IF;
      if (step.opcode().isLoop()) {
        data.addAll(step.carried());
        fromData = true;
        steered = step.opcode() == Opcode.LOOP || !Collections.disjoint(data, step.controls());
        for (Value parameter : step.body().parameters()) {
          loops.put(parameter, step);
        }
        if (steered) {
          data.addAll(step.body().parameters());
        }
      }
      for (Region inner : step.regions()) {
        steered |= findData(inner);
        fromData |= steered || !Collections.disjoint(data, inner.terminator().operands());
      }
      if (steered) {
        steeredByData.add(step);
        anySteered = true;
      }
      Opcode opcode = step.opcode();
      if (fromData || !(opcode.isPure() || opcode == Opcode.ROW || opcode == Opcode.IF)) {
        data.addAll(step.results());
      }
    }
    return anySteered;
  }

  /** The FOR or PARALLEL whose counter this is. */
  @Nullable Instruction loopOf(Value value) {
    Instruction loop = loops.get(value);
    return loop != null && loop.opcode() != Opcode.LOOP && loop.counter().equals(value)
        ? loop
        : null;
  }

  /** The parameters whose elements, or whose rows' elements, the table lists. */
  public Set<Value> arrays() {
    return byArray.keySet();
  }

  public List<NestAccess> accessesTo(Value array) {
    return byArray.getOrDefault(array, List.of());
  }

  public @Nullable NestAccess accessBy(Instruction instruction) {
    return byInstruction.get(instruction);
  }

  public boolean usesAtomicResults() {
    return usesAtomicResults;
  }

  public boolean isWritten(Value array) {
    for (NestAccess access : accessesTo(array)) {
      if (access.isStore()) {
        return true;
      }
    }
    return false;
  }

  /** The parameter that holds an array's length. */
  public Value lengthOf(Value array) {
    return function.parameters().get(function.parameters().indexOf(array) + 1);
  }

  /** The pairs within each array. */
  public List<AccessPair> pairs() {
    List<AccessPair> pairs = new ArrayList<>();
    for (Value array : arrays()) {
      pairs.addAll(pairs(array, array, 0));
    }
    return pairs;
  }

  /** The pairs of a store to one array and an access to another, which starts that much later. */
  public List<AccessPair> pairs(Value written, Value used, long shift) {
    List<AccessPair> pairs = new ArrayList<>();
    Set<NestAccess> done = new HashSet<>();
    for (NestAccess store : accessesTo(written)) {
      if (store.isStore() && pairs.size() < MOST_PAIRS) {
        for (NestAccess other : accessesTo(used)) {
          if (!done.contains(other) && other.indices.size() == store.indices.size()) {
            addPairs(store, other, shift, pairs);
          }
        }
        done.add(store);
      }
    }
    return pairs;
  }

  private void addPairs(NestAccess store, NestAccess other, long shift, List<AccessPair> pairs) {
    if (other.isStore() && store.value().equals(other.value()) && !inside.contains(store.value())) {
      return;
    }
    for (Instruction loop : store.loops) {
      if (ParallelNest.isMarked(loop)
          && other.loops.contains(loop)
          && !(shift == 0 && shareCounter(store, other, loop))) {
        pairs.add(new AccessPair(store, other, loop, shift));
      }
    }
  }

  /** Whether both have a loop's counter as the same index, which needs no solver. */
  private static boolean shareCounter(NestAccess a, NestAccess b, Instruction loop) {
    int dimension = a.indices.indexOf(loop.counter());
    return dimension >= 0 && b.indices.get(dimension).equals(loop.counter());
  }

  /** Whether data decide where one of the two accesses falls, or whether it happens. */
  public boolean followsData(AccessPair pair) {
    return followsData(pair.store) || followsData(pair.other);
  }

  public boolean followsData(NestAccess access) {
    return !Collections.disjoint(data, access.controls())
        || !Collections.disjoint(steeredByData, access.jumps);
  }

  /** Whether every iteration of the pair's loop makes both accesses, whatever the data are. */
  public boolean isUnconditional(AccessPair pair) {
    for (NestAccess access : List.of(pair.store, pair.other)) {
      if (!access.isCertain()) {
        return false;
      }
      List<Instruction> around = access.loops;
      for (Instruction inner : around.subList(around.indexOf(pair.loop) + 1, around.size())) {
        if (steeredByData.contains(inner)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether the pair's other access is a load of a pivot: of one element in all iterations. */
  public boolean readsPivot(AccessPair pair) {
    return pair.other.isLoad()
        && pair.store.array.equals(pair.other.array)
        && !pair.store.indices.equals(pair.other.indices)
        && !sources(pair.other.indices).contains(pair.loop.counter());
  }

  /** Whether the pair is two stores that move different ways, as the sides of a border do. */
  public boolean crosses(AccessPair pair) {
    if (pair.other.isLoad()
        || pair.store == pair.other
        || !pair.store.array.equals(pair.other.array)) {
      return false;
    }
    Polynomial.Expander expander = new Polynomial.Expander(inside);
    for (int i = 0; i < pair.store.indices.size(); i++) {
      Polynomial index = expander.of(pair.store.indices.get(i));
      if (index.minus(expander.of(pair.other.indices.get(i))).mentions(inside)) {
        return true;
      }
    }
    return false;
  }

  /** The values that decide where the accesses to the written arrays, or to all, fall, and when. */
  public Set<Value> steering(boolean ofAll) {
    List<Value> needed = new ArrayList<>();
    Set<Instruction> jumps = new HashSet<>();
    for (Value array : arrays()) {
      if (!ofAll && !isWritten(array)) {
        continue;
      }
      needed.add(lengthOf(array));
      for (NestAccess access : accessesTo(array)) {
        needed.addAll(access.controls());
        jumps.addAll(access.jumps);
      }
    }
    for (Instruction jump : jumps) {
      needed.addAll(ParallelNest.inputs(jump));
    }
    return sources(needed);
  }

  /** Some values, and all that they are computed from. */
  public Set<Value> sources(Collection<Value> values) {
    Set<Value> sources = new HashSet<>();
    Set<Instruction> opened = new HashSet<>();
    Deque<Value> pending = new ArrayDeque<>(values);
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      Instruction source = loopOf(value) != null ? null : loops.get(value);
      source = source == null ? value.definition() : source;
      if (sources.add(value) && source != null && opened.add(source)) {
        pending.addAll(ParallelNest.inputs(source));
      }
    }
    return sources;
  }
}
