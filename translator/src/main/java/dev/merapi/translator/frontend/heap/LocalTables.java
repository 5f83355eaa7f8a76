package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.control.RangeLoop;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.Retry;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Rectangular arrays of arrays that device code makes. All rows lie in one local array, of which
 * each is a slice. A table is a {@link Frozen} of that array, the start of each row if the kernel
 * exchanges rows, its own start, and its lengths.
 */
final class LocalTables {
  private static final int STORAGE = 0;
  private static final int ROW_STARTS = 1;
  private static final int START = 2;
  private static final int LENGTHS = 3;

  private static final Fault TOO_LARGE =
      new Fault(
          Fault.LIMIT, "An array of arrays that device code makes has more than 2^31 elements", "");

  private final HeapMachine machine;
  private boolean madeAny;

  LocalTables(HeapMachine machine) {
    this.machine = machine;
  }

  /** A table of primitives, given the lengths of all its dimensions. */
  JavaValue allocate(String className, List<Value> lengths) {
    madeAny = true;
    JavaValue rowStarts = Null.NULL;
    if (machine.findings.exchangesRows && lengths.size() == 2) {
      Array starts = machine.allocations.inMemory("[I", lengths.get(0));
      RangeLoop.build(
          machine,
          Value.of(0),
          lengths.get(0),
          LoopMark.SERIAL,
          row ->
              machine.builder.store(starts.value(), row, machine.builder.mul(row, lengths.get(1))));
      rowStarts = starts;
    }
    Value size = lengths.get(0);
    for (Value length : lengths.subList(1, lengths.size())) {
      Builder builder = machine.builder;
      Value exact = builder.mul(builder.convert(size, Type.I64), builder.convert(length, Type.I64));
      builder.check(builder.le(exact, Value.of((long) Integer.MAX_VALUE)), TOO_LARGE);
      size = builder.mul(size, length);
    }
    Array storage = machine.allocations.inMemory(className.substring(lengths.size() - 1), size);
    return table(className, storage, rowStarts, Value.of(0), lengths);
  }

  private static JavaValue table(
      String className, JavaValue storage, JavaValue rowStarts, Value start, List<Value> lengths) {
    List<JavaValue> parts = new ArrayList<>(List.of(storage, rowStarts, new Primitive(start)));
    parts.addAll(JavaValue.primitives(lengths));
    return new Frozen(className, parts, null);
  }

  /** Has the next translation give each row an array of its own, if any shared one. */
  void giveUp() {
    machine.findings.separatesRows |= madeAny;
  }

  static Value length(Frozen table) {
    return JavaValue.valueOf(table.parts().get(LENGTHS));
  }

  /** An element of a table, at an index that has been checked. */
  JavaValue row(Frozen table, Value index) {
    Builder builder = machine.builder;
    List<JavaValue> parts = table.parts();
    List<Value> lengths = JavaValue.values(parts.subList(LENGTHS + 1, parts.size()));
    Value offset = index;
    for (Value length : lengths) {
      offset = builder.mul(offset, length);
    }
    Value start =
        parts.get(ROW_STARTS) == Null.NULL
            ? builder.add(JavaValue.valueOf(parts.get(START)), offset)
            : machine.control.test(
                parts.get(ROW_STARTS), starts -> builder.load(((Array) starts).value(), index));
    String className = Descriptors.element(table.className());
    if (lengths.size() > 1) {
      return table(className, parts.get(STORAGE), Null.NULL, start, lengths);
    }
    Value end = builder.add(start, lengths.get(0));
    return machine.control.dispatch(
        parts.get(STORAGE),
        storage ->
            new Array(
                className,
                builder.emit(Opcode.SLICE, ((Array) storage).value(), start, end),
                true));
  }

  /** Stores one of a table's own rows, at an index that has been checked. */
  void store(Frozen table, Value index, JavaValue row) {
    Ops.Slice slice = row instanceof Array array ? array.value().definedBy(Ops.Slice.class) : null;
    if (slice != null
        && table.parts().get(STORAGE) instanceof Array storage
        && storage.value().equals(slice.array())
        && table.parts().get(ROW_STARTS) instanceof Array starts) {
      machine.builder.store(starts.value(), index, slice.from());
      return;
    }
    machine.findings.separatesRows |= machine.findings.exchangesRows;
    machine.findings.exchangesRows = true;
    throw new Retry();
  }
}
