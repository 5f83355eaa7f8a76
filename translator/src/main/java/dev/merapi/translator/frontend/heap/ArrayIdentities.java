package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Java's {@code ==} on arrays. To a device an array is an address and a length, which two views of
 * one range share, and two empty arrays too. In a kernel that compares them, each array therefore
 * carries a long: the host's number for one that the launch passes, and a negative one for one that
 * the kernel makes. An array of arrays also carries a table of numbers for each level of its rows.
 */
public final class ArrayIdentities {
  /** More than the places in a kernel that make arrays. */
  private static final long PLACES = 1 << 24;

  private final HeapMachine machine;
  private int places;

  /** A multiple of {@link #PLACES}, to which a new array adds the number of its place. */
  private Value generation = Value.of(-PLACES);

  ArrayIdentities(HeapMachine machine) {
    this.machine = machine;
  }

  /** An array that the host holds at some place. */
  Array passed(Array array, HostObject place) {
    if (!machine.findings.comparesArrays) {
      return array;
    }
    List<Value> identities = new ArrayList<>();
    for (int depth = 0; depth < array.value().type().rank(); depth++) {
      identities.add(widened(machine.host.identities(place, depth)));
    }
    return array.identifiedBy(identities);
  }

  /** An array or a view that the kernel has just made. */
  public Array made(Array array) {
    return machine.findings.comparesArrays && !array.local()
        ? array.identifiedBy(List.of(machine.builder.add(generation, places++)))
        : array;
  }

  /**
   * Builds a loop's body, in which new arrays are numbered below all that earlier iterations left.
   *
   * @param carried the loop's parameters
   */
  public void inIteration(List<Value> carried, Runnable body) {
    Value outer = generation;
    if (machine.findings.comparesArrays) {
      for (int root = 0; root < machine.state.roots(); root++) {
        goBelow(machine.state.root(root), carried);
      }
      machine.state.heap.values().forEach(parts -> parts.forEach(part -> goBelow(part, carried)));
    }
    try {
      body.run();
    } finally {
      generation = outer;
    }
  }

  private void goBelow(@Nullable JavaValue value, List<Value> carried) {
    Builder builder = machine.builder;
    if (value instanceof Choice choice) {
      choice.options().forEach(option -> goBelow(option, carried));
    } else if (value instanceof Array array) {
      if (!array.identities().isEmpty() && carried.contains(array.identities().get(0))) {
        Value own = builder.and(array.identities().get(0), Value.of(-PLACES));
        generation = builder.min(generation, builder.add(own, -PLACES));
      }
    } else if (value instanceof Composite composite) {
      composite.parts().forEach(part -> goBelow(part, carried));
    }
  }

  private Value widened(Value number) {
    return number.type().isArray() ? number : machine.builder.convert(number, Type.I64);
  }

  /** The row at an index of a table. */
  Array row(Array row, Array table, Value index) {
    List<Value> identities = new ArrayList<>();
    for (int depth = 1; depth < table.identities().size(); depth++) {
      Opcode read = depth == 1 ? Opcode.LOAD : Opcode.ROW;
      identities.add(widened(machine.builder.emit(read, table.identities().get(depth), index)));
    }
    return row.identifiedBy(identities);
  }

  /** Compares two arrays of one class. */
  Value same(Array a, Array b) {
    Builder builder = machine.builder;
    boolean bothNew =
        a.value().definedBy(Opcode.NEW_ARRAY) != null
            && b.value().definedBy(Opcode.NEW_ARRAY) != null;
    if (bothNew || a.local() != b.local()) {
      return Value.of(a.value() == b.value());
    }
    Value sameRange = machine.prologue.ask(builder, Opcode.SAME, Type.BOOL, a.value(), b.value());
    if (a.local() || machine.prologue.contains(sameRange) || isHostsOwn(a) && isHostsOwn(b)) {
      return sameRange;
    }
    machine.findings.comparesArrays = true;
    if (a.identities().isEmpty() || b.identities().isEmpty()) {
      return sameRange;
    }
    return builder.eq(a.identities().get(0), b.identities().get(0));
  }

  /** Whether serial code holds a whole plain array, as when it swaps two. */
  private boolean isHostsOwn(Array array) {
    return machine.deviceDepth == 0
        && Descriptors.isArray(array.className())
        && array.value().definedBy(Opcode.ROW) == null;
  }
}
