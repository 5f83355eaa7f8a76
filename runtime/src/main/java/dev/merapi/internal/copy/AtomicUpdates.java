package dev.merapi.internal.copy;

import dev.merapi.GpuException;
import dev.merapi.kernel.spi.ElementLocks;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.nio.ByteBuffer;

/**
 * Copies back a range that a kernel updated atomically, as other threads may have done meanwhile.
 * Where both changed an element, the kernel's change is applied to the other's value. If the order
 * of the updates could show, there is no such change, and the launch fails.
 *
 * @param operation as {@link dev.merapi.translator.program.Argument#atomics} gives it
 */
record AtomicUpdates(Baseline baseline, AtomicOperation operation) implements SelfCopyingData {
  /** Fewer elements than this are quicker to merge than to compare in bulk first. */
  private static final int FEWEST_IN_BULK = 256;

  @Override
  public void toNative(int from, int count, long address) {
    baseline.toNative(from, count, address);
  }

  @Override
  public void fromNative(int from, int count, long address) {
    for (int done = 0; done < count; ) {
      int first = from + done;
      int part =
          Math.min(count - done, ElementLocks.BLOCK_LENGTH - first % ElementLocks.BLOCK_LENGTH);
      long source = address + (long) done * baseline.kind().bytes();
      ElementLocks.holding(first, part, () -> store(first, part, source));
      done += part;
    }
  }

  private void store(int from, int count, long address) {
    if (count >= FEWEST_IN_BULK && baseline.matchesArray(from, count)) {
      baseline.fromNative(from, count, address);
    } else {
      merge(from, count, address);
    }
  }

  private void merge(int from, int count, long address) {
    Object array = baseline.array();
    int size = baseline.kind().bytes();
    AddressWindow oldWindow = AddressWindow.at(baseline.copyOf(from));
    AddressWindow newWindow = AddressWindow.at(address);
    ByteBuffer olds = oldWindow.bytes();
    ByteBuffer news = newWindow.bytes();
    int oldAt = oldWindow.index(baseline.copyOf(from), 1);
    int newAt = newWindow.index(address, 1);
    for (int i = 0; i < count; i++) {
      long before = load(olds, oldAt + i * size);
      long after = load(news, newAt + i * size);
      if (after != before) {
        long current = HeapArrays.load(array, from + i);
        HeapArrays.store(
            array, from + i, current == before ? after : combine(from + i, current, before, after));
      }
    }
  }

  /** The bits of an element as {@link HeapArrays#load} gives them. */
  private long load(ByteBuffer bytes, int at) {
    Kind kind = baseline.kind();
    return kind == Kind.CHAR ? bytes.getChar(at) : ChangedElements.load(bytes, at, kind.bytes());
  }

  private long combine(int index, long current, long before, long after) {
    long flipped = before ^ after;
    return switch (operation) {
      case ADD -> apply(Opcode.ADD, after, apply(Opcode.SUB, current, before));
      case MIN -> apply(Opcode.MIN, current, after);
      case MAX -> apply(Opcode.MAX, current, after);
      case AND, OR -> (current & ~flipped) | (after & flipped);
      case XOR -> current ^ flipped;
      case EXCHANGE -> after;
      default ->
          throw new GpuException(
              "Another thread changed element "
                  + index
                  + " of a plain array while a kernel updated it with atomics whose order matters."
                  + " Run them one after the other, or use a device array.");
    };
  }

  private long apply(Opcode opcode, long a, long b) {
    Type type = Type.of(baseline.kind(), 0);
    return Arithmetic.evaluate(opcode, null, type, type, a, b, 0);
  }
}
