package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Java's {@code ==} on arrays. To a device an array is an address and a length, which two views of
 * one range share, and two empty arrays too. In a kernel that compares them, each array therefore
 * carries a number: the host's for one that the launch passes, and a negative one for each place
 * that makes arrays. An array of arrays also carries a table of numbers for each level of its rows.
 */
public final class ArrayIdentities {
  private final HeapMachine machine;
  private int lastMade;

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
      identities.add(machine.host.identities(place, depth));
    }
    return array.identifiedBy(identities);
  }

  /** An array or a view that the kernel has just made. */
  public Array made(Array array) {
    return machine.findings.comparesArrays && !array.local()
        ? array.identifiedBy(List.of(Value.of(--lastMade)))
        : array;
  }

  /** The row at an index of a table. */
  Array row(Array row, Array table, Value index) {
    List<Value> identities = new ArrayList<>();
    for (int depth = 1; depth < table.identities().size(); depth++) {
      Opcode read = depth == 1 ? Opcode.LOAD : Opcode.ROW;
      identities.add(machine.builder.emit(read, table.identities().get(depth), index));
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
    Value identity = a.identities().get(0);
    return builder.and(
        builder.eq(identity, b.identities().get(0)),
        builder.or(builder.le(Value.of(0), identity), sameRange));
  }

  /** Whether serial code holds a whole plain array, as when it swaps two. */
  private boolean isHostsOwn(Array array) {
    return machine.deviceDepth == 0
        && Descriptors.isArray(array.className())
        && array.value().definedBy(Opcode.ROW) == null;
  }
}
