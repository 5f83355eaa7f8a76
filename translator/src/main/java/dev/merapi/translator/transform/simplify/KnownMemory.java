package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Member;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest few elements and fields whose values are at hand. */
final class KnownMemory {
  /** Bounds the work of each lookup, which keeps translation linear. */
  private static final int CAPACITY = 48;

  /**
   * @param access the original instruction, for what it may alias
   * @param place the rewritten array and index, or object
   */
  private record Entry(Instruction access, List<Value> place, Value value) {}

  private final Aliases aliases;
  private final List<Entry> entries;

  KnownMemory(Aliases aliases) {
    this(aliases, List.of());
  }

  private KnownMemory(Aliases aliases, List<Entry> entries) {
    this.aliases = aliases;
    this.entries = new ArrayList<>(entries);
  }

  KnownMemory copy() {
    return new KnownMemory(aliases, entries);
  }

  @Nullable Value find(Instruction read, List<Value> place) {
    for (Entry entry : entries) {
      if (entry.place.equals(place) && isSameField(entry.access, read)) {
        return entry.value;
      }
    }
    return null;
  }

  private static boolean isSameField(Instruction a, Instruction b) {
    return !(a.attribute() instanceof Member first && b.attribute() instanceof Member second)
        || (first.name().equals(second.name()) && first.owner().equals(second.owner()));
  }

  void remember(Instruction access, List<Value> place, Value value) {
    if (entries.size() == CAPACITY) {
      entries.remove(0);
    }
    entries.add(new Entry(access, place, value));
  }

  /** Drops what the summarised code may change. */
  void forget(EffectSummary code) {
    if (code.writes()) {
      entries.removeIf(entry -> mayChange(entry.access, code));
    }
  }

  /** Drops what a store to this rewritten array and index may change. */
  void forget(Ops.Store store, Value array, Value index) {
    entries.removeIf(
        entry ->
            entry.access instanceof Ops.Access known
                && aliases.mayOverlap(known.array(), store.array())
                && !(entry.place.get(0).equals(array) && differ(entry.place.get(1), index)));
  }

  private boolean mayChange(Instruction access, EffectSummary code) {
    return access instanceof Ops.Field field
        ? code.writesField(field.member())
        : code.mayWrite(((Ops.Access) access).array(), aliases);
  }

  /** Whether two indices are different constant distances from one value. */
  private static boolean differ(Value a, Value b) {
    return !a.equals(b) && base(a).equals(base(b)) && offset(a) != offset(b);
  }

  private static Value base(Value index) {
    Instruction sum = index.definedBy(Opcode.ADD);
    if (sum != null && sum.operand(1).isConstant()) {
      return sum.operand(0);
    }
    return index.isConstant() ? Value.of(0) : index;
  }

  private static long offset(Value index) {
    Instruction sum = index.definedBy(Opcode.ADD);
    return (sum != null && sum.operand(1).isConstant() ? sum.operand(1) : index).bits();
  }
}
