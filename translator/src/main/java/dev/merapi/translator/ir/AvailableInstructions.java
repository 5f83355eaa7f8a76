package dev.merapi.translator.ir;

import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.collect.FixedList;
import dev.merapi.translator.ir.type.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The pure instructions and checks in scope, by what they compute. It is a chained hash table whose
 * entries are a stack, numbered from 1, so that leaving a region pops them.
 */
final class AvailableInstructions {
  private Instruction[] entries = new Instruction[32];
  private int[] hashes = new int[entries.length];

  /** The latest entry of each bucket, and the one before each entry in its bucket. */
  private int[] latest = new int[entries.length];

  private int[] previous = new int[entries.length];
  private int size;

  static int hash(Opcode opcode, FixedList<Value> operands) {
    int hash = opcode.ordinal();
    for (int i = opcode == Opcode.CHECK ? 0 : operands.size() - 1; i >= 0; i--) {
      hash = 31 * hash + operands.get(i).hashCode();
    }
    return hash ^ hash >>> 16;
  }

  @Nullable Instruction find(
      int hash,
      Opcode opcode,
      @Nullable Object attribute,
      FixedList<Value> operands,
      FixedList<Type> types,
      Position position) {
    for (int entry = latest[hash & (latest.length - 1)]; entry > 0; entry = previous[entry]) {
      Instruction known = entries[entry];
      if (hashes[entry] != hash || known.opcode() != opcode) {
        continue;
      }
      // A check after one of the same condition cannot fail, whatever it would throw.
      if (opcode == Opcode.CHECK
          ? known.operand(0).equals(operands.get(0))
          : known.has(opcode, attribute, operands, types)
              && (known.position().fastMath() == position.fastMath()
                  || operands.isEmpty()
                  || !operands.get(0).type().isFloating())) {
        return known;
      }
    }
    return null;
  }

  void add(int hash, Instruction instruction) {
    if (++size == entries.length) {
      entries = Arrays.copyOf(entries, 4 * size);
      hashes = Arrays.copyOf(hashes, entries.length);
      latest = new int[entries.length];
      previous = new int[entries.length];
      for (int entry = 1; entry < size; entry++) {
        link(entry);
      }
    }
    entries[size] = instruction;
    hashes[size] = hash;
    link(size);
  }

  private void link(int entry) {
    int bucket = hashes[entry] & (latest.length - 1);
    previous[entry] = latest[bucket];
    latest[bucket] = entry;
  }

  int size() {
    return size;
  }

  /** Forgets all that was added since the table had this size. */
  void truncate(int earlierSize) {
    for (; size > earlierSize; size--) {
      latest[hashes[size] & (latest.length - 1)] = previous[size];
    }
  }
}
