package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import java.util.List;

/**
 * Whole copies of a small array. Neighbouring invocations use different ones, interleaved so that
 * they also use different memory banks.
 */
final class BinCopies extends BinTable {
  private static final int MOST_COPIES = 32;

  private final Value length;

  /** The base-two logarithm of the number of copies. */
  private final Value copyBits;

  BinCopies(Builder host, Value array, AtomicOperation operation, int capacity) {
    super(array, operation, capacity);
    length = host.length(array);
    Value spare = host.sub(Value.of(Indices.log2(capacity)), Indices.log2Up(host, length));
    copyBits = host.min(spare, Value.of(Indices.log2(MOST_COPIES)));
  }

  @Override
  Opened open(Builder device, int groupSize) {
    Value shared = device.emit(Opcode.SHARED_ARRAY, 1, array.type(), Value.of(capacity));
    share(
        device,
        device.emit(Opcode.SHL, length, copyBits),
        groupSize,
        index -> device.store(shared, index, identity()));
    return new Opened() {
      @Override
      public void update(Builder device, Value index, Value value) {
        Value own = device.and(DispatchCode.localId(device), device.add(copies(device), -1));
        accumulate(
            device, shared, device.add(device.emit(Opcode.SHL, index, copyBits), own), value);
      }

      @Override
      public void close(Builder device) {
        share(
            device, length, groupSize, index -> merge(device, index, total(device, shared, index)));
      }
    };
  }

  private Value total(Builder device, Value shared, Value index) {
    Value copies = copies(device);
    Value first = device.emit(Opcode.SHL, index, copyBits);
    Opcode combine = Opcode.valueOf(operation.name());
    return device
        .forLoop(
            Counting.BRIEF,
            Value.of(0),
            copies,
            Value.of(1),
            List.of(identity()),
            (copy, sum) -> {
              // Neighbours start at different copies, and so at different banks.
              Value rotated = device.and(device.add(copy, index), device.add(copies, -1));
              Value part = device.load(shared, device.add(first, rotated));
              return List.of(device.emit(combine, sum.get(0), part));
            })
        .get(0);
  }

  private Value copies(Builder device) {
    return device.emit(Opcode.SHL, Value.of(1), copyBits);
  }
}
