package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Indices;
import java.util.List;

/**
 * Some elements of a large array. This is a direct-mapped cache that never evicts: the first index
 * that hashes to a slot keeps it, and others update the array itself. Frequent indices, whose
 * atomics would contend, tend to come first.
 */
final class BinCache extends BinTable {
  private static final Value FREE = Value.of(-1);

  /** Multiplying by this spreads any run of indices over the high bits. */
  private static final Value GOLDEN_RATIO = Value.of(0x9E3779B9);

  BinCache(Value array, AtomicOperation operation, int capacity) {
    super(array, operation, capacity);
  }

  @Override
  Opened open(Builder device, int groupSize) {
    Value slots = Value.of(capacity);
    Value totals = device.emit(Opcode.SHARED_ARRAY, 1, array.type(), slots);
    Value owners = device.emit(Opcode.SHARED_ARRAY, 1, Type.I32.array(), slots);
    share(
        device,
        slots,
        groupSize,
        slot -> {
          device.store(totals, slot, identity());
          device.store(owners, slot, FREE);
        });
    return new Opened() {
      @Override
      public void update(Builder device, Value index, Value value) {
        Value slot = slot(device, index);
        Value owns = claim(device, owners, slot, index);
        device.when(owns, () -> accumulate(device, totals, slot, value));
        device.when(device.not(owns), () -> accumulate(device, array, index, value));
      }

      @Override
      public void close(Builder device) {
        share(
            device,
            slots,
            groupSize,
            slot -> merge(device, device.load(owners, slot), device.load(totals, slot)));
      }
    };
  }

  private Value slot(Builder device, Value index) {
    Value hash = device.mul(index, GOLDEN_RATIO);
    return device.emit(Opcode.UNSIGNED_SHR, hash, Value.of(Integer.SIZE - Indices.log2(capacity)));
  }

  /** Whether an index owns its slot, which it takes if that is free. */
  private static Value claim(Builder device, Value owners, Value slot, Value index) {
    Value seen = device.emit(Opcode.ATOMIC, AtomicOperation.LOAD, Type.I32, owners, slot);
    AtomicOperation swap = AtomicOperation.COMPARE_AND_EXCHANGE;
    Value earlier =
        device
            .ifElse(
                device.eq(seen, FREE),
                () ->
                    List.of(device.emit(Opcode.ATOMIC, swap, Type.I32, owners, slot, FREE, index)),
                () -> List.of(seen))
            .get(0);
    return device.or(device.eq(earlier, index), device.eq(earlier, FREE));
  }
}
