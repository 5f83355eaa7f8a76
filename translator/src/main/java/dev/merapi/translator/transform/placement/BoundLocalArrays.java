package dev.merapi.translator.transform.placement;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Gives each array that device code makes room that is known before the dispatch, or refuses it.
 *
 * <p>Output: a NEW_ARRAY in device code has a constant length, or a second operand from the host,
 * its capacity, and follows a CHECK that its length fits. A capacity is a power of two, since each
 * needs a pipeline of its own. Arrays too large for an invocation's own memory are {@link
 * SpilledArrays}.
 */
public final class BoundLocalArrays extends Rewriter {
  static final Fault TOO_LONG =
      new Fault(
          Fault.LIMIT,
          "An array that a @Parallel loop or a grid kernel makes can have at most "
              + LocalArrays.MAX_LENGTH
              + " elements in all. Allocate a larger one outside, and give each iteration a part.",
          "");

  /** NVIDIA's driver builds a pipeline with 12,000 bytes of arrays, and none with 16,000. */
  private static final long PRIVATE_BYTES = 8192;

  private static final int LEAST_CAPACITY = 4;

  private final Map<Instruction, Value> capacities = new HashMap<>();
  private boolean placing;

  private BoundLocalArrays() {}

  /** The rewritten function, or the same one if its local arrays are small and constant. */
  public static Function apply(Function kernel) {
    return needsRoom(kernel.body()) ? new BoundLocalArrays().run(kernel) : kernel;
  }

  private static boolean needsRoom(Region host) {
    for (Instruction instruction : host.instructions()) {
      for (Region inner : instruction.regions()) {
        if (instruction.isParallel() ? hasLargeArrays(inner) : needsRoom(inner)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean hasLargeArrays(Region device) {
    long bytes = 0;
    for (Ops.NewArray allocation : device.flatten(Ops.NewArray.class)) {
      Value length = allocation.length();
      bytes += length.isConstant() ? length.bits() * cellBytes(allocation) : PRIVATE_BYTES + 1;
    }
    return bytes > PRIVATE_BYTES;
  }

  /** An invocation's own memory has no narrow elements. */
  private static int cellBytes(Instruction allocation) {
    return allocation.result().type().loaded().kind().bytes();
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Value capacity = capacities.get(instruction);
    if (capacity != null) {
      Value length = map(((Ops.NewArray) instruction).length());
      builder.check(builder.le(length, capacity), TOO_LONG);
      Value array = instruction.result();
      bind(
          array,
          builder.emit(Opcode.NEW_ARRAY, instruction.attribute(), array.type(), length, capacity));
    } else if (!placing && instruction.isParallel() && hasLargeArrays(instruction.body())) {
      placing = true;
      place(instruction);
      placing = false;
    } else {
      copy(instruction);
    }
  }

  private void place(Instruction nest) {
    LocalArrays arrays = new LocalArrays(nest);
    visit(arrays.hostCode);
    builder.at(nest.position());
    Value bytes = Value.of(0L);
    for (Map.Entry<Ops.NewArray, Value> array : arrays.longest.entrySet()) {
      Value room = array.getKey().length();
      if (!room.isConstant()) {
        room = capacity(map(array.getValue()));
        capacities.put(array.getKey(), room);
      }
      bytes = builder.add(bytes, builder.mul(builder.wide(room), cellBytes(array.getKey())));
    }
    Supplier<List<Value>> inPrivate =
        () -> {
          copy(nest);
          return map(nest.results());
        };
    SpilledArrays spilled = new SpilledArrays(this, nest, arrays);
    Value fits = spilled.canSpill() ? builder.le(bytes, Value.of(PRIVATE_BYTES)) : Value.TRUE;
    bind(nest.results(), builder.ifElse(fits, inPrivate, spilled::build));
  }

  private Value capacity(Value longest) {
    Value last =
        builder.add(builder.max(builder.convert(longest, Type.I32), Value.of(LEAST_CAPACITY)), -1);
    Value bits = builder.sub(Value.of(Integer.SIZE), builder.emit(Opcode.LEADING_ZEROS, last));
    return builder.emit(Opcode.SHL, Value.of(1), bits);
  }
}
