package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.DispatchCode;
import java.util.List;
import java.util.function.Consumer;

/** How a group gathers, in shared memory, its updates of one array: see {@link SharedBins}. */
abstract class BinTable {
  final Value array;
  final AtomicOperation operation;

  /** The elements that its shared memory has room for, a power of two. */
  final int capacity;

  BinTable(Value array, AtomicOperation operation, int capacity) {
    this.array = array;
    this.operation = operation;
    this.capacity = capacity;
  }

  /** The shared arrays of one dispatch. */
  interface Opened {
    void update(Builder device, Value index, Value value);

    /** Merges what was gathered into the array, after a barrier. */
    void close(Builder device);
  }

  /** Makes and clears the shared arrays, before a barrier. */
  abstract Opened open(Builder device, int groupSize);

  Value identity() {
    return Arithmetic.neutral(Opcode.valueOf(operation.name()), array.type().loaded());
  }

  void accumulate(Builder device, Value target, Value index, Value value) {
    device.emit(Opcode.ATOMIC, operation, value.type(), target, index, value);
  }

  /** Updates the array itself, unless the total is still the identity. */
  void merge(Builder device, Value index, Value total) {
    Type bits = total.type().kind().bytes() == 4 ? Type.I32 : Type.I64;
    Value changed =
        device.emit(
            Opcode.NE,
            device.emit(Opcode.BITCAST, null, bits, total),
            Value.constant(bits, identity().bits()));
    device.when(changed, () -> accumulate(device, array, index, total));
  }

  /** Shares the indices below a count among the group. */
  static void share(Builder device, Value count, int groupSize, Consumer<Value> body) {
    device.forLoop(
        Counting.BRIEF,
        DispatchCode.localId(device),
        count,
        Value.of(groupSize),
        List.of(),
        (index, none) -> {
          body.accept(index);
          return none;
        });
  }
}
